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
has '%  Page fault: .*struct conn.wrapped\[\]'
run summary -v -E 8 -i "it's.data"
has '^Where the samples fell: [89][0-9]\.[0-9]% named data, .* stack, .* no memory, .* unknown'

has 'in poke_last at callers.c:[0-9]+, through poke'
has '^ +at callers.c:[0-9]+: .*bytes.*= 1'
run summary -v -E 4 -i "it's.data"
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
has '^Note: +20 samples are too few'
lacks $'\x1b'
run summary -E 1
[ "$(grep -c '%  ' out)" = 1 ] || fail "it does not show one path: $(cat out)"
has '30.0%  table<.*count '
run summary -E 1 --json
python3 -c 'import json; d = json.load(open("out")); print(*(p["path"] for p in d["paths"]), *(f["name"] for f in d["functions"]))' >listed
has '^table<script<int>, long int>.count count_keys$' listed
run report -s path
has '45.00% +\(unknown: JIT or BPF code\)'

# A hot instruction is shown whether or not its data has a name.
cat >hot.c <<'END'
struct job { long id, count; };
long counted(struct job *job) { return job->count; }
int untraced(long number) { return *(int *)(number * number); }
int main(void) { return 0; }
END
[ "$(uname -m)" = x86_64 ] || exit 0
gcc -O2 -g -fcf-protection=none -o hot hot.c
synthesize "$PWD/hot" 'untraced+4*80' 'counted+0*18' 'untraced+0*2'
run summary
fits
grep -A2 -m1 '%  ' out >first
has '80.0%  \(unknown: pointer not traced\)' first
has 'in untraced at hot.c:3: int untraced' first
has ' of 4 bytes' first
has '18.0%  struct job.count'
lacks ' 2.0%  '

# The line is in the user's loop: not in an accessor, and not at the call of a function with a loop.
cat >lines.c <<'END'
struct node { struct node *next; long key; };
static inline long key_of(const struct node *node) { return node->key; }
static inline long total(const struct node *node)
{
	long sum = 0;
	for (; node; node = node->next)
		sum += key_of(node);
	return sum;
}
long twice(const struct node *list) { return 2 * total(list); }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o lines lines.c
synthesize "$PWD/lines" "twice+$(objdump -d --no-show-raw-insn --disassemble=twice lines |
	awk '/>:$/ { start = "0x" $1 } /0x8\(%rdi\)/ { sub(":", "", $1); print "0x" $1 "-" start }' | { read -r sum && echo $((sum)); })*9"
run summary
has 'in twice at lines.c:7: sum \+= key_of'
run summary -v
has 'Inlined: total at lines.c:7 < twice at lines.c:10'
run summary --json
has '"inlined":"total at lines.c:7 < twice'
