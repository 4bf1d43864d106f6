#!/bin/bash
# what a program has in its registers and on its stack is in no file that record or a report leaves
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need python3 g++ clang go rustc
record_faults true # skips where this machine cannot record
cat >find.py <<'END'
"""Prints the files under a folder that have six bytes in a row of the secret, as they are or as a number."""
import gzip, pathlib, sys
secret = open("secret", "rb").read()
pieces = [secret[at:at + 6] for at in range(len(secret) - 5)]
forms = pieces + [piece[::-1].hex().encode() for piece in pieces]
forms += [str(int.from_bytes(secret[at:at + 8], "little"))[:15].encode() for at in range(0, len(secret), 8)]
for path in pathlib.Path(sys.argv[1]).rglob("*"):
    data = path.read_bytes() if path.is_file() else b""
    if any(form in (gzip.decompress(data) if path.suffix == ".gz" else data) for form in forms):
        print(path)
END
python3 -c 'import random, sys; random.seed(sys.argv[1]); open("secret", "wb").write(random.randbytes(32))' "${SEED:-1}"

cat >secret.go <<'END'
package main

import ("encoding/binary"; "io"; "os")

type mixer struct{ sum [64]uint64 }

//go:noinline
func stir(m *mixer, a, b uint64) { for i := uint64(0); i < 100000000; i++ { m.sum[i%64] += a ^ i + b } }

func main() {
	text := make([]byte, 32)
	io.ReadFull(os.Stdin, text)
	stir(new(mixer), binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[8:]))
}
END
cat >secret.rs <<'END'
use std::io::Read;
pub struct Mixer { sum: u64 }
#[inline(never)]
fn stir(m: &mut Mixer, key: &[u8; 32]) {
    for i in 0..50000000 { unsafe { std::ptr::write_volatile(&mut m.sum, m.sum * 3 + key[i % 32] as u64) } }
}
fn main() {
    let mut key = [0; 32];
    std::io::stdin().read_exact(&mut key).unwrap();
    stir(&mut Box::new(Mixer { sum: 1 }), &key);
}
END
compile optimised secrets -pthread
compile plain secrets -pthread -O0
compile static secrets -pthread -static -s
clang -O3 -g -pthread -o by-clang "$workloads/secrets.c"
g++ -xc++ -O2 -g -pthread -o as-cxx "$workloads/secrets.c"
GOCACHE=$PWD/go-cache go build -o in-go secret.go
MAKEFLAGS='' rustc -O -g -o in-rust secret.rs

# All that the tool writes goes under `left`.
mkdir -p left/tmp
tool() {
	last=$*
	HOME=$PWD/left XDG_CACHE_HOME=$PWD/left/cache TMPDIR=$PWD/left/tmp "$DT" "$@"
}

is_clean() {
	python3 find.py left >out
	[ ! -s out ] || fail "after '$last', the secret is in: $(cat out)"
}

report_all() {
	{
		tool summary -i left/perf.data --html left/page.html --pprof left/profile.gz
		tool report -i left/perf.data --stdio -g -v -s sym,path,caller,symbol_daddr
		tool report -i left/perf.data --json -g
		tool sharing -i left/perf.data -v
	} >left/reports 2>&1 </dev/null || fail "'$last' failed: $(tail -1 left/reports)"
}

for program in optimised plain static by-clang as-cxx in-go in-rust 'optimised -g' 'optimised -e task-clock -c 100000'; do
	read -r name options <<<"$program"
	last="record of $program"
	# shellcheck disable=SC2086
	tool record $options -o left/perf.data -- "./$name" <secret 2>&1 | cat >left/log
	has 'wrote [0-9]{2,} samples' left/log
	report_all
	last="record of $program"
	is_clean
done

# Whoever asks perf for the data gets it, and so the search above can find it. No report shows it.
for option in --call-graph=dwarf --intr-regs --user-regs; do
	[ "$(uname -m)" != x86_64 ] || option=${option/%regs/regs=ax,bx,cx,dx,si,di,r8,r9}
	tool record -q "$option" -o left/perf.data -- ./optimised <secret
	report_all
	python3 find.py left >out
	[ "$(cat out)" = left/perf.data ] || fail "with $option, the secret is in: $(cat out)"
	rm left/perf.data*
done

# Nothing is left of a run that is killed, and nothing of it stays open.
HOME=$PWD/left TMPDIR=$PWD/left/tmp "$DT" record -q -o left/killed.data -- sh -c 'echo $$ >pid; exec ./optimised 100000000000' <secret &
recorder=$!
eventually test -s pid
sleep 0.5
lacks 'memfd|killed' <(ls -l "/proc/$(cat pid)/fd")
kill -9 $recorder
is_gone() { [ ! -e "/proc/$(cat pid)/exe" ]; }
eventually is_gone || { kill "$(cat pid)" && fail "the command outlived record"; }
last='kill -9'
is_clean
lacks 'killed|\.tmp' <(find left)

unshare -rm true 2>/dev/null || skip "this user cannot make a mount namespace; the rest passed"
mkdir small
unshare -rm sh -c "mount -t tmpfs -o size=16k none small && echo earlier >small/perf.data &&
	! '$DT' record -q -N -o small/perf.data -- ./optimised 50000000 <secret && cp -r small left" 2>err ||
	fail "a full disk was no error: $(cat err)"
last='a full disk'
has 'cannot write small/perf.data: No space' err
[ "$(ls -A left/small)" = perf.data ] || fail "a full disk left other files"
[ "$(cat left/small/perf.data)" = earlier ] || fail "a full disk cost the earlier recording"
