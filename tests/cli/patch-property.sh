#!/bin/bash
# a patch never changes what a generated program prints; SEED=n and ROUNDS=n pick other programs
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc g++ patch python3
grep -q libclang "$BUILD/flags" || skip "it was built without libclang"
rounds=${ROUNDS:-12} patched=0
for ((seed = ${SEED:-1}; seed < ${SEED:-1} + rounds; seed++)); do
	if ((seed % 3)); then
		source=p.c compiler=(gcc)
	else
		source=p.cc compiler=(g++ -std=c++20)
	fi
	compiler+=(-O2 -g -w -fno-strict-aliasing -fno-tree-vectorize -fcf-protection=none -o p "$source")
	python3 "$workloads/generate-uses.py" "$seed" "${source#p.}" >$source
	"${compiler[@]}"
	./p >before
	synthesize "$PWD/p" 'use+0*100'
	run layout --patch
	lacks 'would not compile|does not parse' err
	if [ -s out ]; then
		patched=$((patched + 1))
		patch -s -p1 <out
		{ "${compiler[@]}" && ./p | cmp - before; } || fail "seed $seed: $(cat out err $source)"
	fi
	rm $source
done
((patched * 2 >= rounds)) || fail "only $patched of $rounds programs were patched"
