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
gcc -O2 -gdwarf-5 -gsplit-dwarf -fdebug-types-section -c fields.c && gcc -o fields fields.o
lacks_types 'its .dwo files have a section for each type'
clang -O2 -g -gsplit-dwarf=single -c fields.c && gcc -o fields fields.o
lacks_types 'its types were left in its object files.*-gsplit-dwarf=single'
clang -O2 -g -gdwarf-5 -mllvm -minimize-addr-in-v5=Form -o fields fields.c
lacks_types "its debug info has addresses in a form of LLVM's own"

# Few compilers write DWARF 6 yet, so this raises the version in the unit's header.
clang -O2 -gdwarf-5 -o fields fields.c
objcopy --dump-section .debug_info=info fields
printf '\6' | dd of=info bs=1 seek=4 conv=notrunc status=none
objcopy --update-section .debug_info=info fields
lacks_types 'it has DWARF newer than version 5'
objcopy --compress-debug-sections fields
lacks_types 'it has DWARF newer than version 5'

for how in Default Expressions; do
	clang -O2 -gdwarf-5 -mllvm -minimize-addr-in-v5=$how -o fields fields.c
	synthesize "$PWD/fields" {set_total,set_owner,main}+0
	run annotate --code-with-type
	has 'data-type: struct account \+0x58 \(total\)'
	mv out $how
done
diff Default Expressions || fail "addresses that are expressions change the answers"

mkdir obj bin elsewhere
for compiler in gcc 'gcc -gdwarf-4' clang; do
	$compiler -O2 -g -gsplit-dwarf -ffile-prefix-map="$PWD"=. -c -o obj/fields.o fields.c
	gcc -o bin/fields obj/fields.o
	synthesize --output elsewhere/perf.data "$PWD/bin/fields" 'set_total+0'
	(cd elsewhere && run report && has 'struct account')
done
mkdir build && mv obj build
(cd build && run report -i ../elsewhere/perf.data && has 'struct account')
