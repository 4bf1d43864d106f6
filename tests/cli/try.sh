#!/bin/bash
# try keeps only what is better and right, and leaves no file and no process, however it ends
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc patch unshare
record_faults true
unshare -m true 2>/dev/null || unshare -rm true 2>/dev/null || skip "this system allows no mount namespace"
PERF_DATA_TYPE_WORKSPACE=$(mktemp -d -p /dev/shm)
export PERF_DATA_TYPE_WORKSPACE
trap 'rm -rf "$scratch" "$PERF_DATA_TYPE_WORKSPACE"' EXIT
marker=marker$$
# try would wait for each silent pipe that this test has inherited.
for fd in /proc/"$$"/fd/*; do
	fd=${fd##*/}
	[ "$fd" -le 2 ] || [ ! -p "/proc/$$/fd/$fd" ] || exec {fd}<&-
done

# Its time is all page faults. It prints its own score, so that no verdict depends on this machine.
mkdir 'my project' && cd 'my project'
cat >p.c <<'END'
#include <stdlib.h>

int finish(char **argv);

int main(int argc, char **argv)
{
	for (int round = 0; round < (getenv("PERF_BUILDID_DIR") ? 8 : 1); round++) {
		volatile char *memory = malloc(40000000 + argc);

		for (long i = 0; i < 40000000; i += getenv("PERF_BUILDID_DIR") ? 4096 : 1 << 24)
			memory[i] = 1;
		free((void *)memory);
	}
	return finish(argv);
}
END
cat >finish.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int is_edited;
__attribute__((visibility("hidden"))) int madvise(void *start, size_t size, int advice) { return is_edited = 1, 0; }

int finish(char **argv)
{
	const char *tunables = getenv("GLIBC_TUNABLES"), *act = argv[1] ? argv[1] : "";
	int keeps = tunables && strstr(tunables, "top_pad") && !strstr(tunables, "hugetlb");
	FILE *log = fopen("written", "w");
	struct timespec now;
	long sum = 0;

	for (int c; (c = getchar()) != EOF;)
		sum += c;
	fprintf(log, "%d", keeps && !strcmp(act, "writes"));
	clock_gettime(CLOCK_REALTIME, &now);
	if (getenv("LOG"))
		fprintf(fopen(getenv("LOG"), "w"), "%ld", now.tv_nsec);
	printf("input %ld\n", !strcmp(act, "varies") ? now.tv_nsec : sum + (keeps && !strcmp(act, "prints")));
	printf("score: %d\n", (keeps ? 150 : 100) * (is_edited ? 2 : 1));
	if (keeps && !strcmp(act, "crashes"))
		fputs("last words\n", stderr), abort();
	if (keeps && !strcmp(act, "grows"))
		memset(sbrk(50000000), 1, 50000000);
	if (!strcmp(act, "detaches") && !fork() && setsid())
		pause();
	if (keeps && !strcmp(act, "hangs"))
		pause();
	return keeps && !strcmp(act, "fails");
}
END
rebuild="gcc -O2 -g -o '$PWD/p' '$PWD/p.c' '$PWD/finish.c'"
sh -c "$rebuild"
echo mine >written

digest() { find . -printf '%p %y %m %T@\n' -type f -exec cksum {} + | sort; }
before=$(digest)

nothing_is_left() {
	[ -z "$(ls -A "$PERF_DATA_TYPE_WORKSPACE")" ] && ! grep -qsa "$marker" /proc/[0-9]*/cmdline
}

check_clean() {
	[ "$(digest)" = "$before" ] || fail "'$last' changed the folder: $(diff <(digest) - <<<"$before")"
	# The marker is in grep's own arguments otherwise.
	marker="[m]${marker#m}" eventually nothing_is_left || fail "'$last' left a process or a file"
}

# attempt STATUS ACT OPTION...
attempt() {
	local status=0
	last="try ${*:3} -- ./p $2"
	echo abc | "$DT" try --metric 'score: ([0-9]+)' "${@:3}" -- ./p "$2" "$marker" >../out 2>../err || status=$?
	[ $status = "$1" ] || fail "'$last' ended with status $status: $(cat ../err)"
	check_clean
}
says() { has "$1" ../out; }
warns() { has "$1" ../err; }

attempt 0 detaches -o ../kept
head -1 ../err >../first
has 'runs the command many times' ../first
warns 'at most [0-9]+:[0-9]{2} left'
says '^malloc keeps freed memory +50% better \(50 to 50\)$'
says '^Huge pages for the heap +no clear difference|Huge pages cannot work'
says '^Kept, and timed in 6 fresh pairs of runs: 50% better .*same output'
says 'With --build'
sed 's/better/faster/' ../out >../reworded
for page in README.md Documentation/tutorial.txt; do
	has "^$(grep -o 'Kept, .*' "$lib/../../../$page" | sed -E 's/[0-9]+/[0-9]+/g; s/[().]/./g')" ../reworded
done
lacks . ../kept/changes.diff
# shellcheck source=/dev/null
(set -a && . ../kept/environment && cd .. && 'my project/p') >../out
says '^score: 150$'

attempt 0 crashes --json
mv ../out ../rejected.json
attempt 0 '' --json
python3 -c 'import json; d = json.load(open("../out")); print(round(d["choice"]["percent"]), d["choice"]["after"]["metric"], d["kept"]["environment"][0][:15])' >../listed
has '^50 150.0 GLIBC_TUNABLES=$' ../listed
check_schema ../out ../rejected.json

attempt 0 grows --minimize -q -o ../kept
says '^malloc keeps freed memory +dropped: 50% worse in 2 runs, [0-9.]+x the memory$'
says '^Nothing helped'
lacks left ../err
lacks . ../kept/environment

for pair in 'prints:the output changes' 'writes:it changes what is written to .*/my project/written$' 'fails:the command ends with status 1' \
	'hangs:the command does not end within' 'crashes:the command is killed'; do
	attempt 0 "${pair%%:*}"
	says "^malloc keeps freed memory +rejected: ${pair#*:}"
	says '^Nothing helped'
done
says '^    \| last words$'

attempt 1 varies
warns 'output differs between runs with no change.* give --test'
attempt 0 varies --test true
says '50% better \(50 to 50\), the test passes'
LOG=/tmp/log$$ attempt 1 ''
warns "/tmp/log$$ differs between runs"
LOG=run.log attempt 0 writes --test true
says 'rejected: it changes what is written to .*/written$'
says 'not compared, such as .*/run.log'
# A test sees what the run wrote and printed.
attempt 0 '' --test 'rm p.c && grep 0 written && grep "score: 100"'
says 'rejected: the test ends with status 1'
says '^Nothing helped'
attempt 1 '' --test 'echo broken; false'
warns 'with no change, the test ends with status 1'
warns '\| broken'
attempt 1 '' --metric 'absent ([0-9])'
warns 'prints no number'
attempt 129 '' --metric score
warns 'in parentheses'
attempt 1 '' -o /proc/kept
warns 'cannot write in the folder /proc/kept'
attempt 1 '' --build 'rm -r ./*; false'
warns 'with no change, the build ends with status 1'
(cd .. && refuse 'cannot run ./absent' try ./absent && refuse 'needs a command' try && refuse 'give sh -c' try 'ls | wc')
(cd .. && refuse 'ends with status 2' try ls absent && has '\| .*absent' err)

# Inputs that never come, and figures as people write them.
last='try with a silent pipe'
mkfifo ../silent
# shellcheck disable=SC2016
"$DT" try --metric 'is ([0-9,]+)' -- sh -c './p | sed -n "s/score: 1/it is 1,0/p"' <>../silent >../out 2>../err || fail "'$last' fails: $(cat ../err)"
says ' 5% better \(5 to 5\)'
says 'gave nothing, so the runs got none'
"$DT" try --metric 'score: ([0-9]+)' ./p <&- >../out 2>../err || fail "try fails with no standard input: $(cat ../err)"
says '50% better'

# script CODE OPTION...: tries a script, in which `cured` tells whether it has the setting that scores better.
mkdir -p ../files/{full/inner,empty,other} && echo mine | tee ../files/{precious,full/inner/a,other/b} >../files/log
cat >../prelude <<'END'
cured() { case ${GLIBC_TUNABLES-} in *hugetlb*) false ;; *top_pad*) ;; *) false ;; esac; }
[ -z "${PERF_BUILDID_DIR-}" ] || '../my project/p' >/dev/null
cured && echo score: 150 || echo score: 100
END
script() {
	last="try ${*:2} -- $1"
	(cd "../files" && "$DT" try -q --metric 'score: ([0-9]+)' "${@:2}" -- sh -ec ". '$scratch/prelude'; $1") >../out 2>../err
}
is_kept() {
	script "$@" || fail "'$last' fails: $(cat ../err)"
	says '^Kept, .* 50% better'
	lacks 'ends with status' ../err
}
# changes FILE CODE OPTION...
changes() {
	script "${@:2}" || fail "'$last' fails: $(cat ../err)"
	says "^malloc keeps freed memory +rejected: it changes what is written to (.*/)?$1\$"
}
is_refused() {
	! script "${@:2}" || fail "'$last' succeeds"
	warns "$1"
}

changes precious '! cured || rm precious'
changes precious 'cured || rm precious'
changes link 'cured && ln -s a link || ln -s b link'
changes empty '! cured || chmod 711 empty'
changes precious 'touch precious; ! cured || chmod +x precious'
changes full/inner/a '! cured || { rm -r full; mkdir -p full/inner; }'
changes full/inner '! cured || mkdir full/inner' --build 'rm -r full; mkdir full'
# Two ways to the same files.
is_kept 'if cured; then touch other/x; rm -r other/x full; mkdir -p full/inner; else rm full/inner/a; fi'

# Each job has descriptors of its own.
# shellcheck disable=SC2016
is_kept 'echo run >&3; [ "$(cat <&4)$(cat <&5)" = minepiped ]; echo >/dev/fd/6/new; echo run >&7' \
	--build 'echo build >&3' --test 'echo test >&3; [ "$(xargs <log)" = "mine build run test" ]' \
	3>>../files/log 4<../files/precious 5< <(echo piped) 6<../files 7> >(cat >../piped)
[ "$(cat ../files/log ../piped)" = mine ] || fail "'$last' wrote to the real descriptors"
[ ! -e ../files/new ] || fail "'$last' wrote in the real folder"
changes 'descriptor 3' '! cured || echo x >&3' 3> >(cat)
is_refused 'the command ends with status 1' 'exit 1' --build 'sed -i 3d ../prelude' 3>>../files/log
is_refused 'descriptor 3 is a pipe for both' true 3<>../silent
is_refused 'descriptor 3 does not end' 'cat /dev/fd/3' --time 1 3< <(exec sleep 60 2>/dev/null)
kill $!
if command -v make >/dev/null; then
	last='try under make -j'
	cat >../jobs.mk <<-'END'
		all: ; +"$$DT" try --metric 'score: ([0-9]+)' --build 'make -f ../jobs.mk inner && ! echo "$$MAKEFLAGS" | grep jobserver' ./p
		inner: ; echo '$(MAKEFLAGS)' | grep -e -j2
	END
	DT=$DT MAKEFLAGS='' make -s -j2 -f ../jobs.mk >../out 2>../err || fail "'$last' fails: $(cat ../err)"
	says '^Kept, .* 50% better'
fi

# No overlay can cover the workspace.
PERF_DATA_TYPE_WORKSPACE=$scratch/files/empty is_refused 'the workspace cannot be in .*/files/empty' true
HOME=/dev/shm is_refused 'could then not write in /dev/shm;' true
if [ -w /var/tmp ]; then
	# shellcheck disable=SC2016
	(unset PERF_DATA_TYPE_WORKSPACE && HOME=/var/tmp TMPDIR=/tmp is_kept 'echo >~/result.$$; rm ~/result.$$')
fi

if grep -q libclang "$BUILD/flags"; then
	attempt 0 '' --build "$rebuild" -o ../kept
	says '^Huge pages at p.c:8 +100% better'
	says 'fresh pairs of runs: 200% better'
	lacks 'gets no edit' ../out
	cp -r . ../copy
	# shellcheck source=/dev/null
	(cd ../copy && patch -s -p1 <../kept/changes.diff && gcc -O2 -o p ./*.c && set -a && . ../kept/environment && ./p) >../out
	says '^score: 300$'
	attempt 0 '' --build "! grep -m1 -o huge_malloc p.c && $rebuild" -o ../kept
	says '^Huge pages at p.c:8 +rejected: the build ends with status 1'
	says '^    \| huge_malloc'
	says 'fresh pairs of runs: 50% better'
	lacks . ../kept/changes.diff
	attempt 0 '' --build true 3>>../files/log
	says 'rejected: the build does not notice the edit'
	attempt 0 '' --build "${rebuild/-g/}"
	says 'p gets no edit: .*-g'
fi

# A user namespace does not know the owner of the folder above, or this group.
if [ "$(id -u)" = 0 ] && setpriv --reuid 4321 --regid 4321 --clear-groups unshare -rm true 2>/dev/null; then
	last='try by a user'
	chmod 755 "$scratch" && chmod 1777 "$PERF_DATA_TYPE_WORKSPACE"
	cp -r . ../shared && cp "$DT" ../copied && chown -R 0:4322 ../shared && chmod -R g+w ../shared
	(cd ../shared && setpriv --reuid 4321 --regid 4321 --groups 4322 ../copied try --metric 'score: ([0-9]+)' \
		--build 'gcc -g -o p *.c && rm written' ./p) >../out 2>../err || fail "'$last' fails: $(cat ../err)"
	says '50% better'
	diff -r . ../shared
fi

# In the middle of a build that has changed a file. A job in the background ignores Ctrl-C unless jobs are controlled.
set -m
for signal in INT TERM HUP KILL; do
	last="try, ended by SIG$signal"
	"$DT" try -o ../never --build "echo damage >p.c; setsid sh -c 'sleep 600; : $marker' & sleep 600" -- ./p "$marker" 2>../err &
	eventually sh -c "grep -rqs damage '$PERF_DATA_TYPE_WORKSPACE'" || fail "the build did not start: $(cat ../err)"
	kill -s $signal -- -$!
	! wait $! 2>/dev/null || fail "'$last' succeeds"
	check_clean
	[ ! -e ../never ] || fail "'$last' wrote a result"
done
set +m

last='try on a full disk'
[ "$(id -u)" = 0 ] && map= || map=r
# shellcheck disable=SC2016
! unshare "-${map}m" sh -c 'mount -t tmpfs -o size=1m none "$PERF_DATA_TYPE_WORKSPACE" &&
	"$0" try --build "head -c 2000000 /dev/zero >p.c" -- ./p; status=$?; ls -A "$PERF_DATA_TYPE_WORKSPACE"; exit $status' "$DT" >../out 2>../err ||
	fail "'$last' succeeds"
warns 'the disk of .* is full'
lacks . ../out
check_clean
