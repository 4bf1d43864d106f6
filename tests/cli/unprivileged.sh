#!/bin/bash
# record and top work for a user who may sample only their own user code
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need perf setpriv
compile particles particles
cp "$DT" "$BUILD"/perf-data-type-sampler . 2>/dev/null || true
chmod 777 .
as_user=()
[ "$(id -u)" != 0 ] || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
"${as_user[@]}" perf record -q -N -e cpu-clock:u -o probe.data true 2>/dev/null ||
	skip "this kernel forbids recording; see kernel.perf_event_paranoid"

user() {
	last=$*
	"${as_user[@]}" ./perf-data-type "$@" >out 2>err || fail "'$last' failed: $(cat err)"
}

user record -N -- ./particles 200
user summary --no-cache
has 'struct particle'
[ -x perf-data-type-sampler ] || skip "top's part needs the sampler; the rest passed"
user top --no-cache --iterations 1 -- ./particles 100000
has 'struct particle'
