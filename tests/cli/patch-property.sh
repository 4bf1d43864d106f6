#!/bin/bash
# a patch never changes what a generated program prints, and most safe ones get one; SEED=n and ROUNDS=n pick others
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc g++ patch python3
grep -q libclang "$BUILD/flags" || skip "it was built without libclang"

# property GENERATOR: each seed has a folder, where the program may keep files between its two runs.
property() {
	local safe=0 patched=0 missed=
	for ((seed = ${SEED:-1}; seed < ${SEED:-1} + ${ROUNDS:-12}; seed++)); do
		mkdir "$scratch/seed" && cd "$scratch/seed"
		if ((seed % 4)); then
			suffix=c compiler=(gcc)
		else
			suffix=cc compiler=(g++ -std=c++20)
		fi
		kind=$(python3 "$workloads/$1" "$seed" $suffix)
		compiler+=(-g -w -fno-strict-aliasing -fno-tree-vectorize -fcf-protection=none -o p ./*."$suffix")
		"${compiler[@]}" -O2
		./p >before
		if [ "$1" = generate-uses.py ]; then
			synthesize "$PWD/p" 'use+0*100'
			run layout --patch
		else
			synthesize "$PWD/p" main+0
			run patch --distance $((seed % 5 + 1)) "p.$suffix:${kind% *}"
		fi
		! grep -E 'would not compile|does not parse' err || fail "$1, seed $seed"
		if [ -s out ]; then
			patch -s -p1 <out
			{ "${compiler[@]}" -fsanitize=address && ASAN_OPTIONS=detect_leaks=0 ./p | cmp - before; } ||
				fail "$1, seed $seed: $(cat out err)"
		fi
		if [[ $kind == *safe ]]; then
			safe=$((safe + 1))
			[ -s out ] && patched=$((patched + 1)) || missed="$missed $seed"
		fi
		cd "$scratch" && rm -r seed
	done
	echo "$1: $patched of $safe safe programs were patched${missed:+; not those of the seeds$missed}"
	((safe && patched * 5 >= safe * 4)) || fail "that is too few"
}

property generate-uses.py
property generate-loops.py
