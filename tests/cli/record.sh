#!/bin/bash
# record picks the best events that perf can give with the user's options, and says which
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
synthesize --output hardware.data "$PWD/fields" 'set_total+0'
synthesize --output timer.data --event timer "$PWD/fields" 'set_total+0'
synthesize --output trace.data --trace --name arm_spe_0/load_filter=1/ "$PWD/fields" 'set_total+0'
mkdir mock empty
cat >mock/perf <<'END'
#!/bin/sh
# It fails, saying SAYS, if its words match REFUSES. Else it records what its events would give.
all=$*
if [ -n "$REFUSES" ] && echo "$all" | grep -Eq -- "$REFUSES"; then
	printf 'Error:\n%s\n' "${SAYS:-Not supported.}" >&2
	exit 234
fi
case $all in
inject*) result=hardware.data ;;
*arm_spe*) result=trace.data ;;
*cycles*) result=${CYCLES:-hardware.data} ;;
*mem-loads* | *ibs_op*) result=hardware.data ;;
*) result=timer.data ;;
esac
case $all in inject* | *'-- true') ;; *) printf '[%s]' "$@" ;; esac
while [ "$1" != -o ]; do shift; done
cp "$result" "$2"
END
chmod +x mock/perf

# machine NAME FILE...: a sysfs that has these files of PMUs.
machine() {
	for file in "${@:2}"; do
		install -D /dev/null "$1/bus/event_source/devices/$file"
	done
}

machine vm software/type
machine intel cpu/{format/ldlat,events/mem-{loads,stores}}
machine hybrid cpu_{core,atom}/{format/ldlat,events/mem-{loads,stores}} cpu_core/events/mem-loads-aux
machine power cpu/events/mem-{loads,stores}
machine amd ibs_op/format/swfilt
machine arm arm_spe_0/type

# mocked MACHINE ARGUMENT...
mocked() {
	last="record ${*:2} on $1"
	status=0
	SYSFS_PATH=$1 PATH=$PWD/mock:$PATH TMPDIR=$PWD/empty "$DT" record -N "${@:2}" >out 2>err || status=$?
}

# Time comes from the timer on every machine, and only the timer copies the stack.
timer='\[-e\]\[cpu-clock/call-graph=dwarf,stack-size=[0-9]+,name=cpu-clock/\]'
mocked intel ./fields 'a b'
has 'recording with the timer \(cpu-clock\), and memory samples$' err
has "^\[record\]$timer\[-e\]\[cpu/mem-loads,ldlat=30/P,cpu/mem-stores/P\].*\[--data\]\[--weight\].*\[--\]\[./fields\]\[a b\]\$"
lacks '\[--call-graph'
mocked hybrid ./fields
has '\[\{cpu_core/mem-loads-aux/,cpu_core/mem-loads,ldlat=30/\}:P,cpu_core/mem-stores/P,cpu_atom/mem-loads,ldlat=30/P,cpu_atom/mem-stores/P\]'
mocked power ./fields
has "$timer\[-e\]\[cpu/mem-loads/,cpu/mem-stores/\]"
mocked amd ./fields
has "$timer\[-e\]\[ibs_op//\]"
REFUSES=ibs_op// mocked amd ./fields
has "$timer\[-e\]\[ibs_op/swfilt=1/u\]"
mocked intel --memory-samples=off ./fields
lacks mem-loads
mocked intel --memory-samples only ./fields
has 'only memory samples, which do not measure time' err
lacks 'cpu-clock|regs|dwarf'

mocked vm ./fields -e
has 'recording with the timer \(cpu-clock\); this machine gives no memory samples' err
has '\[-e\]\[cpu-clock\].*\[--call-graph=dwarf,[0-9]+\].*\[--intr-regs=.*\[--freq=2500\].*\[./fields\]\[-e\]$'
mocked vm --stack-size 2048 -F 999 ./fields
has 'dwarf,2048'
lacks 2500
mocked vm --no-registers ./fields
lacks 'regs|dwarf'
mocked vm --no-stack ./fields
lacks dwarf
mocked vm --memory-samples=only ./fields
[ $status = 1 ] || fail "'$last' ended with $status"

# A refusal is not blamed on the machine, and the user's options are part of each trial.
REFUSES=ibs_op SAYS='Access to performance monitoring is limited.' mocked amd ./fields
has 'with the timer \(cpu-clock\); memory samples need root' err
REFUSES='(cpu-clock|:pp).* -b ' mocked amd -b ./fields
has 'recording cycles; perf refused memory samples, which may need root and -a: Not supported' err
has '\[-e\]\[cycles\]\[-b\]'
REFUSES=cpu-clock CYCLES=timer.data mocked vm ./fields # perf fell back by itself
[ $status != 0 ] || fail "the timer was taken for cycles"
REFUSES=. SAYS='No such thing.' mocked vm ./fields
has '^No such thing.$' err
[ $status = 234 ] || fail "'$last' ended with $status"

mocked arm -F 9000 ./fields
has 'with the timer \(cpu-clock\); --memory-samples=only records .*SPE' err
mocked arm --memory-samples=only -o spe.data ./fields
has '\[arm_spe_0/[^]]*,period=65537/\]'
lacks pa_enable
cmp spe.data hardware.data || fail "the trace was not decoded"
run report -i trace.data
has 'perf inject --itrace=M -i trace.data' err

# Options are read as perf reads them.
mocked intel -F 99 -ge page-faults ./fields
has 'the events that you gave' err
lacks 'cycles|mem-|cpu-clock|dwarf'
mocked vm --outp short.data --ev page-faults:u --no-inh ./fields
has '^\[record\]\[-e\]\[page-faults:u\]\[-i\]'
[ -s short.data ] || fail "an abbreviation of --output was not read"
mocked vm --from-a-newer-perf value -e faults -- ./fields
has '^\[record\]\[--from-a-newer-perf\]\[value\]\[-e\]\[faults\]'
refuse "'--s' is short for several" record --s ./fields
refuse 'option --output needs a value' record -o
refuse "there is no process '2147483647'" record -p 2147483647
for option in --threads --switch-output=1s --overwrite; do
	mocked vm $option -z -o own.data ./fields
	has '\[-z\]\[-o\]\[own.data\]'
	lacks 'regs|dwarf'
done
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

# Another recording may take the memory for large buffers after they were tried. The command still runs once.
mkdir crowded
cat >crowded/perf <<END
#!/bin/sh
case "\$*" in *--mmap-pages=*counted*) echo refused >>runs && exit 255 ;; esac
exec $(command -v perf) "\$@"
END
chmod +x crowded/perf
PATH=$PWD/crowded:$PATH "$DT" record -q -N -e cpu-clock:u -o crowded.data -- sh -c 'echo counted >>runs; ./particles 200' >/dev/null
[ "$(grep -c counted runs)" = 1 ] || fail "the command ran so: $(cat runs)"
run report -i crowded.data
has 'struct particle'
./particles 1000000 >/dev/null &
running=$!
trap 'kill $running; rm -rf "$scratch"' EXIT
PATH=$PWD/crowded:$PATH "$DT" record -q -N -e cpu-clock:u -o attached.data -p $running -- sh -c 'sleep 0.3; : counted'
run report -i attached.data
has 'struct particle'
