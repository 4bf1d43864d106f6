#!/bin/bash
# the shim routes data-type commands, and passes on all others untouched
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
synthesize --memory "$PWD/fields" 'set_total+0*7:pebs-l1'
mkdir next twin
cat >next/perf <<'END'
#!/bin/sh
printf 'real:'
printf '[%s]' "$@"
[ "$1" != die ] || kill -TERM $$
exit 7
END
chmod +x next/perf
cp "$BUILD/shim/perf" twin/
PATH=$BUILD/shim:$PWD/twin:$PWD/next:$PATH

while read -ra words; do
	last=${words[*]}
	perf "${words[@]}" >out 2>err <perf.data || fail "'$last' failed: $(cat err)"
	has 'struct account'
done <<'END'
report -s type
report -stype
report -s path
report -ns sym,typeoff
report --sort=type
report --sor typeo --show-nr
report -s +type
report -F overhead,typecln
report --fields=+type
report -i - -s type
--no-pager --buildid-dir . report -s TYPE
annotate --data-type
annotate --data=account --stdio
annotate --code-with-type
mem report -T
mem -t load report --type-profile -x ,
mem rep -s mem,type
--debug verbose=2 -p report -s type
END

while read -ra words; do
	status=0
	answer=$(perf "${words[@]}") || status=$?
	[ "$status $answer" = "7 real:$(printf '[%s]' "${words[@]}")" ] || fail "'${words[*]}' gave $status: $answer"
done <<'END'
report
report -s sym -T
report -s type -s sym
report -i -stype
report -S type
annotate --stdio
report -s type --stats
annotate --data-type -D
mem report
mem record -T ./fields report
record -- perf report -s type
--version
END

status=0
perf die >/dev/null || status=$?
[ $status = 143 ] || fail "a signal became status $status"

DT=perf
refuse "option '--branch-history'" report -s type --branch-history

last='no other perf'
PATH=$BUILD/shim:$PWD/twin perf stat 2>err && fail "$last went unnoticed"
has 'no other perf on PATH' err
