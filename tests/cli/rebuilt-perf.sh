#!/bin/bash
# the rebuilt perf lists our tests, links no libopcodes, and survives calls between maps
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

mkdir -p tree/tools/perf
printf 'VERSION = 5\nPATCHLEVEL = 15\n' >tree/Makefile
last='an old tree'
"$lib/../../../tools/build/make-perf" . /dev/null '' tree 2>err && fail "$last was taken"
has 'is Linux 5.15; the supported versions are 6.12, 7.2, 7.3' err

DT=$BUILD/perf
[ -x "$DT" ] || skip "'make perf' has not built it"
ldd "$DT" >out
lacks 'opcodes|libbfd'
last='perf test list'
"$DT" test list >out 2>&1
has 'data type profiling: report by type and field'

# Each call from .text to .init.text made perf 6.12 drop a reference that it never took.
{
	echo 'struct rq { long clock, nr_running; };'
	echo '__attribute__((noipa, section(".init.text"))) void setup(void) {}'
	echo 'long running(struct rq *rq) { long n = rq->nr_running;'
	for _ in $(seq 50); do echo 'setup();'; done
	printf '%s\n' 'return n; }' '__asm__(".globl _text\n_text: nop");'
} >kernel.c
gcc -O2 -g -fno-pie -no-pie -mcmodel=kernel -nostdlib -static -Wl,-Ttext=0xffffffff81000000,-e,running,--build-id -o vmlinux kernel.c
offset=$(objdump -d --no-show-raw-insn vmlinux | awk '/<running>:/ { start = $1 } /0x8\(%rdi\)/ { print "0x" substr($1, 1, 16) " - 0x" start }')
synthesize --kernel vmlinux "running+$((offset))*3"
run report -n -k vmlinux -s typeoff
has ' 3  struct rq \+0x8 \(nr_running\)'

# perf's own test of types looks for a struct of Rust without its module. 6.12 has no such view.
"$DT" annotate -h 2>&1 | grep -q code-with-type || exit 0
need rustc
echo 'pub struct Buf { pub count: u64 } #[no_mangle] pub extern "C" fn count_of(buf: &Buf) -> u64 { buf.count }' >plain.rs
rustc -O -g --crate-type cdylib -o program plain.rs
synthesize "$PWD/program" count_of+0
run annotate --code-with-type
has '# data-type: struct Buf \+0 \(count\)'
