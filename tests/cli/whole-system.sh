#!/bin/bash
# record -a and top -a see the other processes, lose no samples, and leave out record's own work
# It runs alone.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ -n "${WHOLE_SYSTEM:-}" ] || skip "it records every process of the machine; set WHOLE_SYSTEM=1 on one that is yours"
"$RECORDER" record -q -N -a -o /dev/null true 2>/dev/null || skip "this user may not record the whole system"
compile particles particles

busy=''
trap 'kill $busy; rm -rf "$scratch"' EXIT
for _ in $(seq "$(nproc)"); do
	./particles 1000000 &
	busy="$busy $!"
done

last='record -a'
"$DT" record -N -a -- sh -c "echo \$PPID >pid; sleep 3" 2>err
lacks 'lost|faster than' err
run report -s type
has 'struct particle'
has 'Total Lost Samples: 0$'
run report -s pid
lacks " $(cat pid):"

run top --iterations 1 -a --comms particles
has 'struct particle'
