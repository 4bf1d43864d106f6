#!/bin/bash
# summary fits a screen, and the commands that it names run; paths show in the other commands too
# It runs alone, so that perf loses no sample.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

fits() {
	(($(cat out err | wc -l) <= 40 && $(wc -L <out) <= 100)) || fail "'$last' is larger than 100 by 40:"$'\n'"$(cat out err)"
}

record_faults true
compile callers callers -pthread
"$DT" record -N -m 512 -e page-faults:u -c 1 -o "it's.data" -- ./callers 2>err || fail "$(cat err)"
last=record
has "perf data-type summary -i 'it'.''s.data'" err
run summary -i "it's.data"
fits
has '^Where the samples fell: [89][0-9]\.[0-9]% named data, .* stack, .* no memory, .* unknown'
has '% +struct conn.wrapped\[\] +\(reads: 0, writes: 150\)'
has 'in poke_last at callers.c:[0-9]+, through poke'
has 'Runs of bytes'
sed -e :a -e '/\\$/N; s/\\\n//; ta' out | sed -n 's/^ *\$ perf data-type //p' >commands
[ "$(wc -l <commands)" -ge 4 ] || fail "it names too few commands: $(cat out)"
while read -r command; do
	eval "run $command"
	has ' (work|poke_last|wrap) *$|struct account'
done <commands

cp "it's.data" perf.data
cp "it's.data" perf.data.old
run diff -s path
has 'struct conn.inbox\[\]'
run explain poke
has 'poke\(\):bytes\[\]'

compile_names
synthesize "$PWD/names" 'count_keys+0*6' 'read_odd+0*4' 'draw+0' 'jit+0*9'
run summary
fits
has '45.0% unknown'
has 'What is missing'
has '20 samples are too few'
lacks $'\x1b'
run summary -E 1
[ "$(grep -c '(reads: ' out)" = 1 ] || fail "it does not show one path: $(cat out)"
has '30.0%  table<.*count '
run summary -E 1 --json
python3 -c 'import json; d = json.load(open("out")); print(*(p["path"] for p in d["paths"]), *(f["name"] for f in d["functions"]))' >listed
has '^table<script<int>, long int>.count count_keys$' listed
run report -s path
has '45.00% +\(unknown: JIT or BPF code\)'
