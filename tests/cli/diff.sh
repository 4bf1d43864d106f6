#!/bin/bash
# diff matches types and fields by name across two layouts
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
[ "$(head -n 1 out)" = '# Faster: 50.0% less CPU time.' ] || fail "it does not lead with the result: $(cat out)"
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
