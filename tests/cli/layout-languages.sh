#!/bin/bash
# suggestions for Go and Rust compile and hold, and the cures point to them
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
need go rustc objdump
export GOCACHE=$scratch/cache MAKEFLAGS=''

# at FUNCTION [N]: its first access through a pointer, or the instruction N after that.
at() {
	objdump -d --no-show-raw-insn --disassemble="$1" program | awk -v n="${2:-0}" '
		/>:$/ { print "0x" $1 } /\(%r(ax|bx|di)\)/ && !/test|nop/ { found = 1 } found && !n-- { sub(":", "", $1); print "0x" $1 }' |
		{ read -r start && read -r place && echo "$1+$((place - start))"; }
}

# use FUNCTION...: samples in each. Leaves the suggestions in `used.json`.
use() {
	local samples=()
	for function in "$@"; do
		samples+=("$(at "$function")*40")
	done
	synthesize "$PWD/program" "${samples[@]}"
	run layout --suggest --json
	mv out used.json
}

# contend FUNCTION OBJECT FUNCTION OBJECT: two threads write by turns. Adds to `shared`.
shared=()
contend() {
	synthesize --event timer --step 125000 --repeat 100 "$PWD/program" \
		"$(at "$1" 1),tid=1,cpu=1,$argument=$2" "$(at "$3" 1),tid=2,cpu=2,$argument=$4"
	run layout --suggest --json
	shared+=("shared${#shared[@]}.json")
	mv out "${shared[-1]}"
	run sharing
	has "Fix: .*'layout --suggest' shows how"
	lacks 'patch|aligned_alloc'
}

# miss FUNCTION: the samples of a walk over more objects than the first cache holds.
miss() {
	python3 -c "import random
for i in range(1000):
    print('$(at "$1"):beside,addr=%d' % (0x10000000 + random.Random(i).getrandbits(22) * 1024))" >samples
	synthesize --memory --beside cpu-clock --step 400000 --caches "$PWD/program" @samples
	run summary --skid=off
	tr -s ' \n' ' ' <out >joined
}

check() {
	last="check $1"
	python3 "$workloads/check-definitions.py" "$workloads/$1" used.json "${shared[@]}" >checked 2>&1 || fail "$(cat checked)"
	has "^$2 suggestions hold" checked
	shared=()
}

# declined TYPE PATTERN
declined() {
	run layout --suggest "$1"
	has "$2"
	lacks '^(type|#\[repr)'
}

go build -o program "$workloads/stock.go"
argument=r0
use main.use{Zoo,Pair,Marked,Open,Padded,Names,String,Unnamed,Once} "$(nm program | grep -o 'main.useShape\[go.*')"
run layout --suggest main.Zoo
has '^type Zoo struct \{'
has 'hot cache lines +3 +1$'
has $'^\t\\*Link +//'
has $'^\tsync.Mutex +//'
has $'^\tAlias +//'
has 'index +map\[string\]\*list.List +//'
has 'format +func\(int, ...time.Month\) \(bool, error\) +// +[0-9]+ +8$'
has 'literals without keys'
lacks 'layout --patch|__attribute__'
mv out first
run layout --suggest main.Zoo --no-cache
cmp out first
run layout --suggest main.Marked # a last field of no size costs a word
has 'size in bytes +40 +24$'
run layout --suggest main.Open
has 'size in bytes +40 +32$'
[ "$(grep -B1 '^}' out | grep -c 'name  *\[0\]uint8')" = 1 ] || fail "the open array is not last"
run layout --suggest 'main.Pair[int8,[]main.Base]'
has 'It is generic'
has 'next +\*Pair +//'
declined main.Padded 'Nothing is to be gained'
declined main.Names 'how Go keeps a slice'
declined string 'how Go keeps a slice'
declined 'struct { main.a int64; main.b int64 }' 'no name in the source'
declined sync.Once "Go's runtime"
contend main.writeIn 0x10000 main.writeOut 0x10000
run layout --suggest main.Stats
has $'^\t_ +\\[24\\]byte$'
contend main.writeCell 0x10000 main.writeCell 0x10004
run layout --suggest main.Cell
has 'size in bytes +4 +64$'
lacks 'aligned to'
check stock.go 7
miss main.useZoo
has 'Reorder them into 1.0. . perf data-type layout --suggest .*main.Zoo' joined

rustc -Awarnings -O -g --crate-type cdylib -o program "$workloads/stock.rs"
argument=r5
use use_{zoo,free,node,wire,tuple,packet,pair,vec,either}
run layout --suggest stock::Zoo
has '^#\[repr\(C\)\]$'
has 'hot cache lines +3 +1$'
has 'The debug info does not say whether'
has 'items: Vec<parts::Item>,'
has 'filter: Box<\(dyn Fn\(&str\) -> bool \+ Send\)>,'
has 'r#type: u128,'
run layout --suggest stock::Free
has 'rustc chose the present order'
run layout --suggest 'stock::Node<u32>'
has '^#\[repr\(C, align\(32\)\)\]$'
has 'It is generic'
declined stock::Wire 'It is packed'
declined stock::Tuple 'It is a tuple struct'
declined '(u64, u64)' 'It is a tuple'
declined stock::Packet 'size is not fixed'
declined stock::Either 'It is an enum'
declined 'alloc::vec::Vec<u8, alloc::alloc::Global>' 'standard library'
contend write_received 0x10000 write_sent 0x10000
run layout --suggest stock::Stats
has '^    _line_padding1: \[u8; 56\],$'
contend write_cell 0x10000 write_cell 0x10004
run layout --suggest stock::Cell
has '^#\[repr\(C, align\(64\)\)\]$'
check stock.rs 5
miss use_zoo
has 'Reorder them into 1.0. That takes #\[repr\(C\)\]. . perf data-type layout --suggest .*stock::Zoo' joined
