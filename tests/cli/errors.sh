#!/bin/bash
# bad input gets its cause and its cure
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
refuse "cannot open perf.data: No such file.*perf record" report
: >empty.data
refuse 'empty.data is empty' report -i empty.data
refuse 'fields is not a perf recording but a program' annotate -i fields

synthesize "$PWD/fields" 'set_total+0*600'
for size in 5 50 200 3000 $(($(stat -c %s perf.data) - 9)); do
	head -c "$size" perf.data >cut.data
	refuse 'cut.data is cut short.*record again' report -i cut.data
done
cp perf.data zeroed.data
dd if=/dev/zero of=zeroed.data bs=1 seek=2000 count=200 conv=notrunc status=none
refuse 'zeroed.data is damaged at byte [0-9]+' report -i zeroed.data

refuse "unknown --sort key 'colour'; the keys are .*typeoff" report -s type,colour
refuse "unknown or ambiguous option '--frobnicate'" report --frobnicate=1
refuse "unknown option '-Z'" annotate -Z
refuse 'option --sort needs a value' report -s
refuse "unknown command 'repot'" repot
refuse "skid cannot use 'on'; give auto or off" report --skid=on
refuse "time cannot use 'noon'" report --time noon
refuse 'cannot run /no/objdump.*install binutils' report --objdump /no/objdump
refuse 'nowhere is not a folder' report --symfs nowhere
refuse "no sample .* touches a type named 'acount'" annotate --data-type=acount
refuse 'no memory samples; record with' report -s type,mem
refuse "no function 'nothing'" explain nothing+4

last='a full disk'
"$DT" report >/dev/full 2>err && fail "$last went unnoticed"
has 'cannot write the output: No space' err

compile fields fields -O1
run report
has '100.00%  \(unknown\)'
has 'fields has build id [0-9a-f]{40}, but the recording needs [0-9a-f]{40}; put the recorded build back' err

compile fields fields -g0
synthesize "$PWD/fields" 'set_total+0'
run report
has '100.0% of samples are in fields: .*has no debug info; build it with -g' err
rm fields
run report
has 'fields is not there; .*--symfs' err

compile fields fields
synthesize --arch riscv64 "$PWD/fields" 'set_total+0'
run report
has 'recorded on riscv64, which is not supported' err
synthesize "$PWD/fields" 'set_total+0'
printf '\026' | dd of=fields bs=1 seek=18 conv=notrunc status=none
run report
has 'fields is for s390, which is not supported' err

mkdir forbidding
cat >forbidding/perf <<'END'
#!/bin/sh
[ "$1" = --version ]
END
chmod +x forbidding/perf
last='the demo where recording is forbidden'
PATH=$PWD/forbidding:$PATH "$lib/../../../tools/demo" . 2>err && fail "$last succeeded"
has 'sysctl kernel.perf_event_paranoid=2' err

compile fields fields
synthesize --comm $'a\e[2Jb' "$PWD/fields" 'set_total+0'
run report -s comm,pid
has 'a\\x1b\[2Jb +4000:a\\x1b\[2Jb'
