#!/bin/bash
# each command that the docs show after a "$ " works, in the order of its page
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need perf g++ rustc go patch bzip2 make unshare
record_faults true
unshare -m true 2>/dev/null || unshare -rm true 2>/dev/null || skip "this system allows no mount namespace"
top=$(cd "$lib/../../.." && pwd)
mkdir bin start start/image
PATH=$BUILD:$scratch/bin:$PATH

# The programs of the docs' readers, and what a test cannot have.
cat >start/server.c <<'END'
#include <stdio.h>
#include <stdlib.h>
struct conn { long fd; volatile char *inbox; };
__attribute__((noipa)) long parse_request(struct conn *conn)
{
	long sum = 0;
	for (long i = 0; i < 1 << 24; i += 4160)
		sum += conn->inbox[i]++ + __atomic_fetch_add(&conn->fd, 1, __ATOMIC_SEQ_CST);
	return sum;
}
int main(int argc, char **argv)
{
	struct conn conn = { 0, calloc(1, 1 << 24) };
	for (long rounds = argv[0][0] == '/' ? 1L << 40 : 2000; rounds--;)
		conn.fd += parse_request(&conn);
	return argc < 0 || puts("1 done") < 0;
}
END
cd start
gcc -O2 -g -o server server.c
printf 'server: server.c\n\tgcc -O2 -g -o $@ $<\n' >Makefile
cp "$workloads"/queue-stats.[ch] .
cp "$workloads/orders.c" .
cp "$workloads/names.cc" main.cc
cp "$workloads/ledger.go" main.go
echo 'fn main() { let v: Vec<u64> = (0..20_000_000).collect(); println!("{}", v.iter().sum::<u64>()); }' >main.rs
echo 'int spin = [] { for (volatile int i = 0; i < 50000000; i = i + 1); return 0; }();' >>main.cc
echo 'ffffffff81000000 T _text' >kallsyms
mkdir tests && ln -s "$workloads" tests/workloads
"$PWD/server" &
server=$!
trap 'kill $server; rm -rf "$scratch"' EXIT
cd ..
printf '#!/bin/sh\nexec %s 0.3\n' "$(command -v sleep)" >bin/sleep
chmod +x bin/sleep

pidof() { echo "$server"; }
sudo() { "$@"; }
docker() { if [ "$1" = inspect ]; then pidof; else tar -c "$scratch/start/server" 2>/dev/null; fi; }

apt-get() { mkdir -p libdivsufsort-2.0.1/build/examples && cp "$scratch/start/server.c" libdivsufsort-2.0.1; }
cmake() { printf 'examples/mksary: ../server.c\n\tgcc -O2 -g -o $@ $<\n' >build/Makefile; }

# Without a PMU, memory samples are synthesized. The server stands for the whole system: see whole-system.sh.
# A figure that never changes ends the trials at once.
perf() {
	case $* in
	'mem record '* | *mem-loads*) synthesize --memory "$PWD/server" 'parse_request+0:pebs-l1' ;;
	'data-type try '*) command perf data-type try --metric '([0-9]+) done' "${@:3}" ;;
	*) command perf "${@/#-a/--pid=$server}" ;;
	esac
}

# follow PAGE: in a folder that has a recording of the server, or of what the page is about.
follow() {
	local commands
	commands=$(sed -n 's/^\t\?\$ //p' "$1")
	[ -n "$commands" ] || return 0
	cp -a "$scratch/start" "$scratch/page" && cd "$scratch/page"
	gcc -O2 -g -pthread -o workers queue-stats.c
	case $1 in
	*explain.txt) gcc -O2 -g -o orders orders.c && synthesize "$PWD/orders" settle+0 ;;
	*layout.txt) perf data-type record -q -- ./workers >/dev/null ;;
	*) perf data-type record -q -- ./server >/dev/null ;;
	esac
	while read -r -u 3 last; do
		eval "$last" >"$scratch/out" 2>&1 || fail "in ${1##*/}, '$last' failed: $(tail -5 "$scratch/out")"
		ran=$((ran + 1))
	done 3<<<"$commands"
	cd "$scratch" && rm -rf page
}

set -o pipefail
ran=0
for page in "$top/README.md" "$top"/Documentation/*.txt; do
	follow "$page"
done
[ $ran -ge 40 ] || fail "only $ran commands were found"
