#!/bin/bash
# only a timer or cycles are called time; memory samples add cache levels and HITM, and alone weigh their latency
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
cat >list.c <<'END'
struct node { struct node *next; long key, pad[6]; };
struct stats { long visits, limit; };
struct cfg { long scale; };
long length(struct node *n) { long i = 0; for (; n; n = n->next) i++; return i; }
long read_key(struct node *n) { return n->key; }
void visit(struct stats *s) { s->visits = 1; }
long read_limit(struct stats *s) { return s->limit; }
long scale(struct cfg *c) { return c->scale; }
long twice(long x) { return 2 * x; }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o list list.c
chase=$(objdump --disassemble=length list | awk '/<length>:/ { start = $1 } /mov +\(%rdi\)/ { print "0x" $1 "- 0x" start }' | tr -d :)
chase=length+$((chase))

# over COUNT SAMPLE [OFFSET]: 200 samples on that many nodes.
over() {
	for ((i = 0; i < 200; i++)); do
		echo "$2,addr=$((0x100000 + i % $1 * 64 + ${3:-0}))"
	done
}

summarize() {
	synthesize --caches "$PWD/list" "$@"
	run summary -v --skid=off
	tr -s '\n ' ' ' <out >joined
}

# value EXPRESSION VALUE COMMAND...: of the JSON document `d`.
value() {
	local found
	run "$3" --json --skid=off "${@:4}"
	found=$(python3 -c "import json; d = json.load(open('out')); print($1)")
	[ "$found" = "$2" ] || fail "'$last' has $1 = $found, not $2"
}

never_says_time() {
	for command in summary 'layout --suggest' sharing; do
		# shellcheck disable=SC2086
		run $command --skid=off
		lacks 'of the time|little to gain'
	done
	value "d['metric']['kind']" "$1" summary
}

# Beside a timer, as many free stores as slow loads change no share.
over 200 "$chase:pebs-ram" >misses
summarize --memory --beside cpu-clock @misses 'visit+0*200:pebs-store,addr=0x9000' 'scale+0*50:pebs-l1,addr=0x8000' \
	"$chase*70:beside" 'visit+0*5:beside' 'twice+0*25:beside'
has '100 samples of cpu-clock in perf.data, beside 450 memory samples' joined
has '^Where the time went: 75.0% named data, 0.0% stack, 25.0% no memory'
has '70.0% Cache miss: struct node.next .*Memory samples: 200 RAM\.' joined
has ' 5.0%  struct stats.visits'
value "[(t['name'], t['percent']) for t in d['layouts']]" "[('struct node', 70.0), ('struct stats', 5.0)]" layout
value "d['metric']['events'], d['metric']['kind']" "['mem-loads'] latency" summary --event mem-loads
value "d['shares']['named']['percent']" 100.0 summary --event mem-loads
value "[g['events'][0] for g in d['groups']]" "['mem-loads', 'mem-stores', 'cpu-clock']" report
value "[g['events'][0] for g in d['groups']]" "['mem-loads', 'mem-stores']" report --mem-mode

# Memory samples show the sharing, and the timer what it costs.
summarize --memory --beside cpu-clock --step 125000 --repeat 20 'visit+0:pebs-store,tid=1,cpu=1,addr=0x9000' \
	'read_limit+0:pebs-hitm,tid=2,cpu=2,addr=0x9008' 'read_limit+0*3:beside,tid=2,cpu=2' 'twice+0*7:beside,tid=1,cpu=1'
has '30.0%  False sharing: struct stats.limit and struct stats.visits'
value "d['findings'][0]['evidence'], d['findings'][0]['hitm']" 'hitm 20' sharing
# Where the timer's samples have addresses, no time counts twice.
summarize --memory --beside cpu-clock --step 125000 --repeat 20 'visit+0:pebs-store,tid=1,cpu=1,addr=0x9000' \
	'read_limit+0:pebs-hitm,tid=2,cpu=2,addr=0x9008' 'read_limit+0*3:beside,tid=2,cpu=2,addr=0x9008' 'twice+0*7:beside'
value "d['findings'][0]['percent'], len(d['findings'][0]['fields'])" '30.0 2' sharing

summarize --beside page-faults 'scale+0*30' 'twice+0*70' 'visit+0*900:beside'
has '^Where the time went: 30.0% named data'
summarize --event precise --name cpu_core/cycles/P --beside cpu_atom/cycles/P 'scale+0*30' 'twice+0*70:beside'
has '^Where the time went: 30.0% named data'

summarize --memory @misses 'visit+0*200:pebs-store,addr=0x9000,weight=0'
has '^Where the latency went'
has '99.8%  Cache miss: struct node.next'
never_says_time latency
# A sample stands for as many loads as its period.
summarize --memory 'scale+0*50:pebs-ram,period=9000' 'read_key+0*50:pebs-ram,period=1000'
has '90.0%  Cache miss: struct cfg.scale'
summarize --memory --event ibs --name ibs_op// @misses 'twice+0*6000:ibs-other' 'scale+0*4000:ibs-l1,addr=0x8000'
has '88.9%  Cache miss: struct node.next'
never_says_time latency

for options in '--name stalled-cycles-backend' '--name cache-misses' '--event watch --name mem:0x9000' \
	'--event precise --cpu-id AuthenticAMD,25,1,1'; do
	# shellcheck disable=SC2086
	summarize $options "$chase*20" 'twice+0*80'
	has '^Where the samples fell: 20.0% named data'
	never_says_time count
done

# Few lines fit in the first cache only if they are not seen to come from elsewhere.
over 8 "$chase:beside" >timed
over 8 read_key+0:beside 8 >>timed
over 8 "$chase:pebs-l1" >loads
summarize --memory --beside cpu-clock @timed @loads
has 'stay in L1' joined
for source in pebs-l2 pebs-ram; do
	over 8 "$chase:$source" >loads
	summarize --memory --beside cpu-clock @timed @loads
	has 'struct node.key'
	lacks 'stay in L1' joined
done
has 'Cache miss: struct node.next' joined
over 8 "$chase:ibs-l1" >loads
summarize --memory --event ibs @loads "$chase*3:ibs-ram,addr=0x100000"
lacks 'stay in L1' joined
# Cache misses show the lines that missed, not those in use.
over 8 "$chase" >loads
summarize --memory --name cache-misses @loads
lacks 'stay in L1' joined
