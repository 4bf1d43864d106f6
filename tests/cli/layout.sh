#!/bin/bash
# layout lists holes, lines, reads, writes and code, and its suggestions compile and hold
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need clang g++
samples=(use_{zoo,holey,tidy,derived,wire,either,slot}'+0*40' 'read_limit+0*30' 'count_hit+0*10')
for build in 'gcc -gdwarf-4 -D_Atomic=' clang gcc; do
	$build -O2 -g -fcf-protection=none -o shapes "$workloads/shapes.c"
	synthesize "$PWD/shapes" "${samples[@]}"
	run layout --suggest --json
	[[ $build != *dwarf-4* ]] || has 'cannot say _Atomic'
	# shellcheck disable=SC2086
	python3 "$workloads/check-advice.py" out "$workloads/shapes.c" $build >checked || fail "$build: $(cat checked)"
	has '^3 suggestions hold' checked
done

run layout config
has '^struct config \{'
has 'cache line 0, from byte 0: 30 reads, 10 writes'
has 'long int limit; +/\* +0 +8 +30 +0 +75.00% \*/'
has 'long int hits; +/\* +8 +8 +0 +10 +25.00% \*/'
has '^ \* +0 +10 +count_hit  shapes.c:[0-9]+  config->hits\+\+;'
lacks 'struct zoo'
run layout struct slot
has 'XXX 7-byte hole'
has 'size: 128, alignment: 8, members: 6, cache lines: 2 \(1 sampled\), holes: 2 \(14 bytes\), padding: 0'
run layout holey_t
has 'XXX 7-byte padding'
run layout tidy # also where it is inside struct derived
has 'long int hot; .* 40 +0 +50.00%'
has 'long int cold; .* 40 +0 +50.00%'
run layout -E 2
has 'Types left out: 6'

# Members with no samples are hot if they are used beside one that has them.
run layout --suggest zoo
has 'hot cache lines +[3-9] +1$'
has 'int third; .* hot, read'
has 'unsigned char :0;'
has 'Warning: It has markers of no size, such as marker'
[ "$(grep -B1 '^}' out | grep -c 'short int tail\[\];')" = 1 ] || fail "the flexible array is not last"
run layout --suggest derived
[ "$(grep -A2 '^struct derived {' out | grep -c 'struct tidy base;')" = 1 ] || fail "the first struct moved"
run layout --suggest holey_t
has 'size in bytes +48 +32$'
has '^\} holey_t;'
run layout --suggest config
has 'Nothing is to be gained'
lacks '^struct'
run layout --suggest wire
has 'It is packed'
run layout --suggest either
has 'It is a union'

run layout --suggest --part-writes config
has 'pairs of members in false sharing +1 +0$'
has 'long int hits; +/\* +(6[4-9]|[7-9][0-9]|1[0-9][0-9]) '

# Each loop of a function is a use of its own: here each touches two lines, not four.
synthesize "$PWD/shapes" 'filling+0*40' 'summing+0*40'
run layout --suggest cell
has 'cache lines that a loop or function touches +2 +1$'

# Objects that start 48 bytes into a line: the hot members must not straddle the next.
synthesize --memory "$PWD/shapes" 'use_slot+0*40:pebs-l1,addr=0x10030' 'use_slot+0*40:pebs-l1,addr=0x100b0'
run layout --suggest slot
has 'objects start at these bytes of a line: 48 \(100%\)'
has 'hot cache lines +2 +1$'
run layout --suggest --json
python3 "$workloads/check-advice.py" out "$workloads/shapes.c" gcc >checked || fail "$(cat checked)"

# Objects that all start a line would stop doing so at a smaller size.
synthesize --memory "$PWD/shapes" 'use_ticket+0*40:pebs-l1,addr=0x10000' 'use_ticket+0*40:pebs-l1,addr=0x10080'
run layout --suggest ticket
has 'hot cache lines +2 +1$'
has 'Warning: A size of 120 changes the alignment'
has 'size in bytes +128 +128$'
run layout --suggest --json
python3 "$workloads/check-advice.py" out "$workloads/shapes.c" gcc >checked || fail "$(cat checked)"

# All that --suggest prints replaces the header as it is, and then nothing is left to gain.
cp "$workloads"/particle{s.c,.h} .
gcc -O2 -g -fcf-protection=none -o particles particles.c
synthesize "$PWD/particles" 'step+0*50'
run layout --suggest particle
has 'hot cache lines +7 +1$'
./particles 3 >before
mv out particle.h
gcc -O2 -g -fcf-protection=none -Wall -Werror -o particles particles.c
./particles 3 | cmp - before
synthesize "$PWD/particles" 'step+0*50'
run layout --suggest particle
has 'Nothing is to be gained'

g++ -std=c++17 -O2 -g -fcf-protection=none -o names "$workloads/names.cc"
synthesize "$PWD/names" 'draw+0*40'
run layout --suggest circle
has '^struct circle : shape \{'
has 'const table<char, long int> &index;'
has 'char filled; +/\* +9 ' # in the base's padding
has 'long int draws; +/\* +16 '

# Damaged DWARF, in which the base class is no type.
g++ -std=c++17 -O2 -g -dA -S -fcf-protection=none -o - "$workloads/names.cc" |
	sed '/DIE.*DW_TAG_inheritance/{n;s/0x[0-9a-f]*/0xc/}' | g++ -x assembler -o names - -lstdc++
synthesize "$PWD/names" 'draw+0*40'
run layout circle
has '^struct circle \{'

refuse "no sample of perf.data touches a type named 'nothing'" layout nothing
refuse 'has no event .x.; give --event one of: cycles:pp' layout --event x
refuse 'takes one type' layout a b
