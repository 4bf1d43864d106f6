#!/bin/bash
# debug info without types says why, and .dwo files are found where a build leaves them
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need clang
cp "$workloads/fields.c" .

# lacks_types PATTERN
lacks_types() {
	synthesize "$PWD/fields" 'set_total+0'
	run report
	has '100.00% +\(unknown\)'
	has "100.0% of samples are in fields: $1" err
}

gcc -O2 -g1 -o fields fields.c
lacks_types 'its debug info has line numbers and no types.*build it with -g'
clang -O2 -gline-tables-only -o fields fields.c
lacks_types 'its debug info has line numbers and no types'
gcc -O2 -g -gsplit-dwarf -c fields.c && gcc -o fields fields.o && rm fields.dwo
lacks_types 'its types are in fields.dwo, which is missing'

mkdir obj bin elsewhere
for compiler in gcc 'gcc -gdwarf-4' clang; do
	$compiler -O2 -g -gsplit-dwarf -ffile-prefix-map="$PWD"=. -c -o obj/fields.o fields.c
	gcc -o bin/fields obj/fields.o
	synthesize --output elsewhere/perf.data "$PWD/bin/fields" 'set_total+0'
	(cd elsewhere && run report && has 'struct account')
done
mkdir build && mv obj build
(cd build && run report -i ../elsewhere/perf.data && has 'struct account')
