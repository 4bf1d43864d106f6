#!/bin/bash
# record costs no earlier recording, ends with a whole file, finds a server's workers and holds no mount
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

record_faults true # skips where this machine cannot record
compile particles particles
rm perf.data
started=''
trap 'kill $started 2>/dev/null || true; rm -rf "$scratch"' EXIT

is_whole() {
	run report -s type "$@"
	has 'struct particle'
	lacks 'not finished' err
}

"$DT" record -N -- ./particles 50 2>err | cat >log
last='record | cat'
[ "$(wc -l <log)" = 1 ] || fail "the pipe got more than the program's line"
has '^energy' log
is_whole

cp perf.data good.data
printf '#!/no/such/shell\n' >script && chmod +x script
for command in ./no-such-program no-such-program ./log . ./script 'env no-such-program' '-e no-such-event true'; do
	# shellcheck disable=SC2086
	! "$DT" record -q -N $command 2>err || fail "'$command' was recorded"
	has '^perf-data-type: ' err
	cmp -s perf.data good.data || fail "'$command' changed the earlier recording"
	[ ! -e perf.data.old ] || fail "'$command' moved the earlier recording"
done
status=0
"$DT" record -q -N -- sh -c './particles 50; exit 3' >/dev/null || status=$?
[ $status = 3 ] || fail "a command that fails gave status $status"
cmp -s perf.data.old good.data || fail "the recording of a command that fails was not kept"
run diff good.data perf.data
has 'No verdict: the command failed'
cp good.data perf.data
for _ in 1 2 3; do
	! "$DT" record -q -N -- ls --no-such-option 2>err || fail "ls took the option"
done
cmp -s perf.data good.data || cmp -s perf.data.old good.data || fail "repeated mistakes cost the good recording"

# perf's raw samples pass this limit, and it is killed.
last='ulimit -f'
(ulimit -c 0 -f 1000 && exec "$DT" record -q -N -o cut.data -- ./particles 1000 2>&1) | cat >err
has "cut short.*ulimit -f" err
run diff good.data cut.data
has 'No verdict: a recording was cut short'

"$DT" record -q -N -g --timestamp-filename -- true >/dev/null 2>err
has "may hold words of the program's data" err
refuse 'cannot write none/perf.data' record -o none/perf.data -- touch ran
[ ! -e ran ] || fail "the command ran with nowhere to record to"

# A terminal that closes sends its signal to perf too.
for target in '' -; do
	rm -f pid
	setsid "$DT" record -q -N -o hung.data -- sh -c './particles 50; echo $$ >pid; exec sleep 100' >/dev/null &
	started=$!
	eventually test -s pid
	sleep 0.2
	kill -HUP -- "$target$started"
	wait "$started" || true
	is_whole -i hung.data
	rm hung.data
done

rm pid
sh -c 'sh -c "./particles 1000000 & echo \$! >pid; wait"; true' 2>/dev/null &
server=$!
eventually test -s pid
started="$server $(cat pid)"
"$DT" record -q -N -p $server -- sleep 0.3
is_whole
"$DT" record -q -N -i -p $server -- sleep 0.3
refuse 'has no samples' report
kill "$(cat pid)"

# Not even the file system of a program that is recorded stays busy.
unshare -rm true 2>/dev/null || skip "this user cannot make a mount namespace; the rest passed"
mkdir mounted
"$DT" record -q -e cpu-clock:u -- unshare -rm sh -c \
	'mount -t tmpfs none mounted && cp particles mounted/ && { timeout 1 mounted/particles 1000000; umount mounted; }' >/dev/null 2>err ||
	fail "the recorded job could not unmount: $(cat err)"
rm particles
is_whole
