#!/bin/bash
# diff matches types and fields by name across two layouts, and gives a verdict only with grounds
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

cat >job.c <<'END'
typedef struct job { MEMBERS } job_t;
long read_id(JOB *job) { return job->id; }
long read_state(JOB *job) { return job->state; }
long read_other(JOB *job) { return job->OTHER; }
int main(void) { return 0; }
END
flags=(-O2 -g -fcf-protection=none job.c)
gcc "${flags[@]}" -o old '-DMEMBERS=long id, gap[9], state, legacy;' '-DJOB=struct job' -DOTHER=legacy
gcc "${flags[@]}" -o new '-DMEMBERS=long state, id, added;' -DJOB=job_t -DOTHER=added
synthesize --output perf.data.old "$PWD/old" 'read_id+0*20' 'read_state+0*70' 'read_other+0*10'
synthesize "$PWD/new" 'read_id+0*20' 'read_state+0*7' 'read_other+0*23'

run diff
is_shown perf-data-type-diff.txt Faster
[ "$(head -n 1 out)" = '# Faster: 50.0% less CPU time in this one pair of runs.' ] || fail "it does not lead with the result: $(cat out)"
has '^# To confirm it'
has '^# +Noise:  id$'
has 'In all: 0.50x$'
has '^ +100.00% +100.00% +\+0.00% +100 +50 +0.50x  job_t  size 96 -> 24$'
has '^ +70.00% +14.00% +-56.00% +70 +7 +0.10x +state  \+0x50 -> \+0$'
has '^ +20.00% +40.00% +\+20.00% +20 +20 +1.00x +id  \+0 -> \+0x8$'
has ' 10 +0 +gone +legacy '
has ' 0 +23 +new +added '
run diff -q --percent-limit 41 perf.data perf.data.old
[ "$(awk '{ printf "%s ", $7 }' out)" = 'struct state added ' ] || fail "the wrong rows or order: $(cat out)"

synthesize --output same.data "$PWD/new" 'read_id+0*24' 'read_state+0*7' 'read_other+0*23'
run diff perf.data same.data
has '^# No change that these samples can tell from noise \(\+8.0%\)'

synthesize --event timer --output timer.data "$PWD/new" 'read_id+0*20'
run diff --skid=off timer.data
has 'Ratio: none'
refuse 'cannot open absent.data' diff perf.data absent.data
refuse 'takes two recordings' diff a b c

# before ARGUMENT..., after ARGUMENT...: the old build and the new, for synthesize.
before() {
	synthesize --output perf.data.old "$PWD/old" "$@"
}

after() {
	synthesize "$PWD/new" "$@"
}

# concludes 'KIND OBSTACLE...' PATTERN [OPTION...]: the JSON and the text's first line agree.
concludes() {
	local found
	run diff --json "${@:3}"
	found=$(python3 -c 'import json; v = json.load(open("out"))["verdict"]; print(v["kind"], *v["obstacles"])')
	[ "$found" = "$1" ] || fail "the verdict is '$found', not '$1'"
	run diff "${@:3}"
	head -n 1 out >first
	has "^# $2" first
}

all='read_id+0*2000' half='read_id+0*1000'
before "$all"
after 'read_id+0*4000'
concludes slower 'Slower: 100.0% more CPU time in this one pair'
after 'read_id+0*1500'
concludes unconfirmed 'Unconfirmed: 25.0% less CPU time'
cp old copy
synthesize "$PWD/copy" "$half"
concludes same_build 'Same build: 50.0% less CPU time'
synthesize "$PWD/copy" "$half" 'jit+0*100'
concludes same_build 'Same build: 45.0% less CPU time'
# Without build ids, one path may have held two builds.
before --no-build-id "$all"
synthesize --no-build-id "$PWD/old" "$half"
concludes faster Faster

before "$all"
after --flags 0x20 "$half" # exclude_kernel
concludes 'none events' 'No verdict: the events differ'
has 'Ratio: none'
after --config1 30 "$half"
concludes 'none events' 'No verdict'
after --period 4 'read_id+0*250'
concludes 'none rate' 'No verdict: the sampling rates differ'
has 'In all: 0.50x'
after --flags 0x1000 "$half" # enable_on_exec
concludes 'none scope' 'No verdict'
after --lost 1000 "$half"
concludes 'none lost' 'No verdict: samples were lost'
after --lost 2 "$half"
concludes faster Faster
after --throttle 1 --host other "$half"
concludes 'none machine throttled' 'No verdict: the recordings are from different hosts'
has '^# Also, the kernel throttled'
after "$half" 'jit+0*3000,pid=0,tid=0'
concludes 'none idle' 'No verdict: the samples include idle CPUs'
concludes faster 'Faster: 50.0%' --comms program
concludes 'none no_samples' 'No verdict' --comms absent

# alike 'OPTION...' 'OLD SAMPLE...' 'NEW SAMPLE...'
alike() {
	local options old new
	read -ra options <<<"$1"
	read -ra old <<<"$2"
	read -ra new <<<"$3"
	before "${options[@]}" "${old[@]}"
	after "${options[@]}" "${new[@]}"
}

hybrid='--event precise --name cpu_core/cycles/pp --beside cpu_atom/cycles/pp'
alike "$hybrid" "$all $all:beside" "$half $half:beside"
concludes faster 'Faster: 50.0% less CPU time' --skid=off
alike "$hybrid" "$all read_id+0*100:beside" 'read_id+0*1050'
concludes faster 'Faster: 50.0% less CPU time' --skid=off
alike "$hybrid" "$all:beside" "$half"
concludes 'none cores' 'No verdict' --skid=off
alike '--name stalled-cycles-backend' "$all" "$half"
concludes changed 'Changed: 50.0% fewer events'
lacks 'CPU time'
alike '--name instructions --beside cache-misses' "$all $all:beside" "$half $all:beside"
concludes 'none units' 'No verdict'
concludes changed 'Changed: 50.0% fewer events' --event instructions
alike '--memory --event ibs --name ibs_op//' "$all:ibs-ram" "$half:ibs-ram"
concludes faster 'Faster: 50.0% less CPU time'
alike '--memory --event ibs --name ibs_op/cnt_ctl=1/ --config 0x80000' "$all:ibs-ram" "$half:ibs-ram"
concludes changed 'Changed: 50.0% less memory latency'
alike --memory "$all:pebs-ram $all:pebs-store" "$all:pebs-l2 $all:pebs-store"
concludes changed 'Changed: 90.0% less memory latency'
# Neither the number of memory samples nor their throttling bears on the time.
alike '--memory --beside cpu-clock --throttle 1' "$all:beside $half:pebs-ram" "$half:beside $all:pebs-ram"
concludes faster 'Faster: 50.0% less CPU time' --skid=off
