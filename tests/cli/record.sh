#!/bin/bash
# record picks the best event that perf can give, and says which
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
synthesize --output hardware.data "$PWD/fields" 'set_total+0'
synthesize --output timer.data --event timer "$PWD/fields" 'set_total+0'
mkdir mock empty
cat >mock/perf <<'END'
#!/bin/sh
# A trial leaves the recording that MEM or CYCLES names, or fails.
case $* in
*'-- true')
	[ "$1" = mem ] && result=$MEM || result=$CYCLES
	while [ "$1" != -o ]; do shift; done
	exec cp "$result" "$2"
	;;
'inject --itrace=M -f -i '*) exec cp hardware.data "$7" ;;
esac
printf '[%s]' "$@"
END
chmod +x mock/perf

# mocked MEM CYCLES ARGUMENT...
mocked() {
	last="record ${*:3}"
	MEM=$1 CYCLES=$2 PATH=$PWD/mock:$PATH TMPDIR=$PWD/empty "$DT" record "${@:3}" >out 2>err
	sed -i 's/\[--user-callchains\]//' out # which depends on the user and the kernel
}

mocked hardware.data hardware.data -g -- ./fields 'a b'
has 'recording memory samples' err
has '^\[mem\]\[record\]\[--\]\[--sample-cpu\]\[-g\]\[--\]\[./fields\]\[a b\]$'
mocked hardware.data none -p 1 sleep -v # perf mem has a -p and a -v of its own
has '^\[mem\]\[record\]\[--\]\[--sample-cpu\]\[--call-graph=dwarf,512\]\[-p\]\[1\]\[--\]\[sleep\]\[-v\]$'
mocked none hardware.data ./fields -e
has 'recording precise cycles' err
has '\[-e\]\[cycles:pp\].*\[./fields\]\[-e\]$'
mocked none timer.data -o e.data ./fields # perf fell back by itself
has 'recording with the timer' err
has '\[-e\]\[cpu-clock\]'
has '\[--call-graph=dwarf,512\].*\[--intr-regs='
mocked none timer.data --stack-size 2048 ./fields
has 'dwarf,2048'
mocked none timer.data --no-registers ./fields
lacks 'regs|dwarf'
mocked none timer.data --no-stack ./fields
lacks 'dwarf'
mocked hardware.data hardware.data -F 99 -ge page-faults ./fields
has 'the events that you gave' err
lacks 'cycles|mem|cpu-clock'
mkdir -p arm/bus/event_source/devices/arm_spe_0 amd/bus/event_source/devices/ibs_op
synthesize --output trace.data --trace --name arm_spe_0/load_filter=1/ "$PWD/fields" 'set_total+0'
cp trace.data spe.data
touch -d tomorrow spe.data # as if the mock had written it
SYSFS_PATH=arm mocked trace.data none -o spe.data ./fields
has 'recording memory samples.*SPE' err
has '^\[mem\]\[record\]\[--\]\[--sample-cpu\]\[-o\]'
cmp spe.data hardware.data || fail "the trace was not decoded"
SYSFS_PATH=arm mocked trace.data none -o - ./fields
has 'recording with the timer' err
run report -i trace.data
has 'perf inject --itrace=M -i trace.data' err
SYSFS_PATH=amd mocked none hardware.data ./fields
has '\[-e\]\[ibs_op/swfilt=1/u\]\[--data\]\[--weight\]'
rmdir empty || fail "a trial left files behind"

ours=$DT
DT='env' refuse 'cannot run perf: .*install linux-perf' PATH=/nonexistent "$ours" record ./fields
refuse 'record needs a command' record --

record_faults true # skips where this machine cannot record
compile particles particles
last='record ./particles'
"$DT" record -N -- ./particles 200 >out 2>err || fail "$(cat err)"
has '^perf-data-type: recording ' err
run report -s type
has 'struct particle'

# Killing the perf in front of us ends the recording, and the file is whole.
PATH=$BUILD:$PATH perf data-type record -q -N -o killed.data -e cpu-clock:u -- sh -c 'echo $$ >pid; while :; do :; done' &
eventually test -s pid
sleep 0.2
kill $!
is_gone() { ! grep -qs '^State:.[RS]' "/proc/$(cat pid)/status"; }
is_whole() { "$DT" report -i killed.data --stdio >out 2>err && ! grep -q 'not finished' err; }
eventually is_gone || { kill "$(cat pid)" && fail "the command outlived perf"; }
eventually is_whole || fail "the recording is not whole: $(cat err)"

cat >calls.c <<'END'
#include <stdlib.h>
struct job { void (*start)(void); char rest[248]; };
__attribute__((noipa)) static void nothing(void) {}
int main(void)
{
	struct job *volatile jobs = malloc(sizeof(struct job) << 19);
	for (unsigned i = 0; i < 1 << 19; i++)
		jobs[i].start = nothing;
	for (unsigned i = 0; i < 8000000; i++)
		jobs[i * 2654435761u >> 13].start();
	return 0;
}
END
if [ "$(uname -m)" = x86_64 ]; then
	gcc -O2 -g -o calls calls.c
	"$DT" record --json -q -N -- ./calls >choice
	if grep -q '"timer"' choice; then
		run report -s sym,typeoff
		has 'nothing +struct job \+0 \(start\)'
		"$DT" record -q -N --no-stack -- ./calls
		run report -s sym,typeoff
		lacks 'nothing +struct job'
	fi
fi
