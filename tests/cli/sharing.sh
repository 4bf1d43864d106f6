#!/bin/bash
# sharing names the fields of false and true sharing, and only suspects them without addresses
# It runs alone, since its threads must run at the same time.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile packed queue-stats -pthread
record -e cpu-clock:u ./packed 10
run sharing
has '^Suspected false sharing'
has 'struct queue_stats \+0 \(produced\)'
has 'struct queue_stats \+0x8 \(consumed\)'
has 'most in consume\+0x[0-9a-f]+ at queue-stats.c:'

cp "$workloads/queue-stats.c" .
run layout --suggest queue_stats
mv out queue-stats.h
gcc -O2 -g -pthread -o suggested queue-stats.c
compile padded queue-stats -pthread -DPADDED
for program in padded suggested; do
	record -e cpu-clock:u ./$program 10
	run report -s typeoff
	has '\+0x40 \(consumed\)'
	run sharing
	has '^No false sharing and no true sharing was found'
done

cat >pairs.c <<'END'
struct pair { long a, b, gap[5], near, far, rest[7]; };
struct cell { long n; };
long left, right;
__thread long mine, yours;
void write_a(struct pair *p) { p->a = 1; }
void write_b(struct pair *p) { p->b = 1; }
long read_a(struct pair *p) { return p->a; }
long read_b(struct pair *p) { return p->b; }
void write_near(struct pair *p) { p->near = 1; }
long read_far(struct pair *p) { return p->far; }
void write_n(struct cell *c) { c->n = 1; }
void write_left(void) { left = 1; }
long read_right(void) { return right; }
void write_mine(void) { mine = 1; }
long read_yours(void) { return yours; }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o pairs pairs.c

# timer SAMPLE...: all of them, twice, so that the threads run at the same time.
timer() {
	synthesize --event timer "$PWD/pairs" "$@" "$@"
	run sharing --skid=off
}

timer 'write_a+0*20,tid=1' 'read_b+0*20,tid=2'
has '^Suspected false sharing: 100.00%, 80 samples$'
run summary --skid=off
has 'Suspected (false|true) sharing: '
timer 'write_a+0*20,tid=1' 'read_a+0*20,tid=2'
has '^Suspected true sharing'
has '^No false sharing was found'
timer 'write_near+0*20,tid=1' 'read_far+0*20,tid=2' # at 56 and 64: in one line, unless the object starts one
has '^Suspected false sharing'
timer 'write_b+0*20,tid=1' 'read_far+0*20,tid=2' # at 8 and 64
lacks '^Suspected'
timer 'write_left+0*20,tid=1' 'read_right+0*20,tid=2'
has '^Suspected false sharing.* in 1 cache line$'
has 'long int \+0 of variable left'
has 'long int \+0 of variable right'
timer 'write_n+0*20,tid=1' 'write_n+0*20,tid=2'
lacks '^Suspected' # each may have a cell of its own
has 'Only addresses can tell'
# Threads that use a type alike may each have their own object; and each has its own TLS.
timer write_{a,b}'+0*20,tid='{1,2} 'write_mine+0*20,tid=1' 'read_yours+0*20,tid=2'
lacks '^Suspected'
timer 'write_a+0*20,tid=1' 'read_b+0*20,tid=1'
has 'fewer than two threads'
synthesize --event timer "$PWD/pairs" 'write_a+0*20,tid=1' 'write_a+0*20,tid=1' 'read_b+0*20,tid=2'
run sharing --skid=off # one ended before the other began
lacks '^Suspected'

# memory SAMPLE...: in turns, at perf's rate.
memory() {
	synthesize --memory --step 125001 --repeat 5 "$PWD/pairs" "$@"
	run sharing
}

memory 'write_a+0:pebs-store,tid=1,cpu=1,addr=0x10000' 'read_b+0*2:pebs-hitm,tid=2,cpu=2,addr=0x10008' \
	'write_a+0:pebs-store,tid=1,cpu=1,addr=0x20000' 'read_b+0:pebs-l1,tid=3,cpu=3,addr=0x20008'
has '^False sharing: 100.00%, 25 samples in 2 cache lines$'
has '^ +0 +10 +0  struct pair \+0 \(a\)$'
has '^ +15 +0 +10  struct pair \+0x8 \(b\)$'
has 'another CPU.s cache \(HITM\)'
lacks '[Ss]uspect'
memory 'write_a+0*20:pebs-store,tid=1,addr=0x10000' 'read_b+0*20:pebs-l1,tid=2,addr=0x10088' # two objects
has '^No false sharing and no true'
memory 'write_a+0*20:pebs-store,tid=1,addr=0x10038' 'read_b+0*20:pebs-l1,tid=2,addr=0x10040' # one, across two lines
has '^No false sharing and no true'
memory 'write_a+0*5:pebs-store,tid=1,addr=0x10000' 'read_a+0*5:pebs-hitm,tid=2,addr=0x10000'
has '^True sharing'
# Stores have no latency, and so next to no share beside a load from RAM.
memory 'write_n+0:pebs-store,tid=1,cpu=1,addr=0x10000' 'write_n+0:pebs-store,tid=2,cpu=2,addr=0x10008' \
	'read_a+0*9:pebs-ram,addr=0x90000'
has '^False sharing'
has 'neighbouring objects'
memory 'read_a+0*5:pebs-hitm,tid=2,addr=0x10000'
has 'the write was not sampled'
# The kernel's data is shared by CPUs, not by threads.
memory 'write_a+0:pebs-store,tid=1,cpu=0,addr=0xffff888000010000' 'read_b+0:pebs-l1,tid=2,cpu=0,addr=0xffff888000010008'
lacks '^False'
memory 'write_a+0:pebs-store,cpu=0,addr=0xffff888000010000' 'read_b+0:pebs-l1,cpu=1,addr=0xffff888000010008'
has 'by CPU 1;'

# A HITM needs no turns, so samples that are far apart will do.
synthesize --memory "$PWD/pairs" 'write_a+0*5:pebs-store,tid=1,addr=0x10000' 'read_b+0*5:pebs-hitm,tid=2,addr=0x10008'
run sharing
has '^False sharing'

# One thread fills an array, and then another reads it. Chance puts samples of both into many lines.
for load in pebs-l2 pebs-hitm; do
	RANDOM=1
	for ((i = 0; i < 1000; i++)); do
		sample="write_n+0:pebs-store,tid=1,cpu=1"
		((i < 500)) || sample="read_a+0:$load,tid=2,cpu=2"
		echo "$sample,addr=$((0x100000 + (i < 500 ? RANDOM % 500 : i - 500) * 64 + RANDOM % 2 * 8))"
	done >handed-over
	synthesize --memory --step 250000 "$PWD/pairs" @handed-over
	run sharing
	has '^No false sharing and no true'
done
# So it is for one hot line, whose hand-over gives one HITM.
synthesize --memory "$PWD/pairs" 'write_a+0*50:pebs-store,tid=1,addr=0x10000' \
	'read_b+0:pebs-hitm,tid=2,addr=0x10008' 'read_b+0*50:pebs-l1,tid=2,addr=0x10008'
run sharing
has '^No false sharing and no true'
