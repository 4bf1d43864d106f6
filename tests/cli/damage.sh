#!/bin/bash
# cut recordings and corrupted debug info never crash or hang it
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need python3 timeout
survives() {
	local status=0
	timeout 60 "$DT" "${@:2}" >out 2>err || status=$?
	[ $status -le 1 ] || fail "$1: status $status: $(head -20 err)"
	[ $status = 0 ] || [ -s err ] || fail "$1: a failure with no message"
}

gcc -O2 -g -o cases "$CASES/idioms.c"
mapfile -t places < <(nm cases | awk '$2 == "T" { print $3 "+0" }')
synthesize "$PWD/cases" "${places[@]}"

size=$(stat -c %s perf.data)
for ((i = 0; i < ${CUTS:-40}; i++)); do
	head -c $((size * i / ${CUTS:-40})) perf.data >cut.data
	survives "cut $i" report -i cut.data
	[ -s err ] || fail "cut $i went unnoticed"
done

read -r start end < <(readelf -SW cases | sed 's/.*\] //' |
	awk '$1 == ".debug_info" { start = $4 } $1 == ".symtab" { print start, $4 }')
python3 - "$((16#$start))" "$((16#$end))" "${FLIPS:-60}" <<'END'
import random, sys
start, end, count = map(int, sys.argv[1:])
whole = open("cases", "rb").read()
for seed in range(count):
    choices, data = random.Random(seed), bytearray(whole)
    for _ in range(1 + seed % 16):
        data[choices.randrange(start, end)] = choices.randrange(256)
    open(f"flipped.{seed}", "wb").write(data)
END
for ((i = 0; i < ${FLIPS:-60}; i++)); do
	mv "flipped.$i" cases
	survives "seed $i" annotate --data-type --code-with-type --no-source
done
