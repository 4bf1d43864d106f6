#!/bin/bash
# top shows the hot field of a command, of a running process and of the system
# It runs alone, since its threads must run at the same time.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

has_ended() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

has_threads() {
	grep -q '^Threads:.3$' "/proc/$1/status"
}

cp "$DT" alone
DT=./alone refuse "cannot run perf-data-type-sampler.*run 'tools/install-deps top && make sampler'" top true
refuse '-p cannot go with a command' top -p 1 true
refuse 'top takes no memory samples' top -s mem
[ -x "$BUILD/perf-data-type-sampler" ] || skip "the sampler is not built; see 'make sampler'"
record_faults true # skips where this machine cannot record

compile stats queue-stats -pthread
run top -- ./stats 5
has 'struct queue_stats \+0 \(produced\)'
has '5000000 produced' err

run top --iterations 2 -d 0.3 -s comm,typeoff -- sh -c 'echo $$ >pid; exec ./stats 100000'
[ "$(grep -c '^# Samples' out)" = 2 ] || fail "not two refreshes: $(cat out)"
has 'stats +struct queue_stats \+0x8 \(consumed\)'
eventually has_ended "$(cat pid)" || fail "the command outlived top"

# Counts fade at each refresh, and their addresses with them.
run top --iterations 4 -d 0.2 -s cause,path -- ./stats 100000
has '(sharing|atomic|working\)) +struct queue_stats\.'

# A program that is rebuilt in place must not get the types of the one before.
sed 's/produced/made/g' "$workloads/queue-stats.c" >rebuilt.c
sed 's/produced/made/g' "$workloads/queue-stats.h" >queue-stats.h
gcc -O2 -g -pthread -o rebuilt rebuilt.c
cp stats program
run top -d 0.1 -- sh -c './program 5; sleep 0.3; mv rebuilt program; ./program 5'
has '\(made\)'

./stats 100000 &
target=$!
trap 'kill $target; rm -rf "$scratch"' EXIT
eventually has_threads $target
run top --iterations 1 -p $target -E 2
has 'struct queue_stats \+0 \(produced\)'
has 'struct queue_stats \+0x8 \(consumed\)'
run top --iterations 1 -p $target -s path
has 'struct queue_stats.produced'
run top --iterations 1 -p $target --json
has '^\{"schema":"perf-data-type","version":1,"command":"top",.*"field":"produced"'

refuse 'there is no process 2147483647' top -p 2147483647
refuse 'cannot run ./absent: No such file' top ./absent
refuse 'cannot sample: .*lower -F' top -F 2000000000 true
