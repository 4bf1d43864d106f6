#!/bin/bash
# each form of recording gives the same rows
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
for how in --big-endian --maps-last --unknown-record '--lost 12'; do
	# shellcheck disable=SC2086
	synthesize $how "$PWD/fields" 'set_total+0*300' 'set_owner+0*200' 'set_count+0*100'
	run report -n
	has_fields
done
has '^# Total Lost Samples: 12$'

synthesize --reuse-pid 2 "$PWD/fields" 'set_total+0*3' 'set_total+0*5'
run report -n -s comm,dso,type
has ' 3  program +fields +struct account'
has ' 5  shell +\[unknown\] +\(unknown\)'

synthesize "$PWD/fields" 'jit+16*4'
mkdir -p root/tmp
echo '7f0000000000 20 LazyCompile:*draw main.js:3' >root/tmp/perf-4000.map
run report -n -s dso,sym --symfs root
has ' 4  \[JIT\] tid 4000 +\[\.\] LazyCompile:\*draw main.js:3$'
run annotate --type-stat --symfs root
has '1 : jit_code'

for how in -z --threads --buildid-mmap '--call-graph dwarf,64' '-d -W --sample-cpu --intr-regs'; do
	rm -rf perf.data
	# shellcheck disable=SC2086
	record_faults -m 128 $how ./fields
	run report -n
	has_fields
done

record_faults -o - ./fields
last='a pipe'
"$DT" report -n -i - < <(cat record.out) >out
has_fields
last='a pipe beside an older perf.data'
synthesize "$PWD/fields" 'set_count+0'
"$DT" report -n < <(cat record.out) >out
has_fields
"$DT" report -n < <(true) >out
lacks account
head -c -300 record.out >killed.data
run report -n -i killed.data
has ' 300 .*total'

record -e '{page-faults:u,minor-faults:u}' -c 1 ./fields
run report -n
has "events 'anon group \{ page-faults:u, minor-faults:u \}'"
has ' 300 +300  struct account'
run report -n --no-group
has "of event 'minor-faults:u'"

# A perf that is killed never writes the size of its data.
record_faults ./fields
size=$(od -An -j40 -N16 -tu8 perf.data | awk '{ print $1 + $2 }')
head -c $((size - 3)) perf.data >killed.data
dd if=/dev/zero of=killed.data bs=1 seek=48 count=8 conv=notrunc status=none
run report -n -i killed.data
has_fields
has 'killed.data was not finished' err
