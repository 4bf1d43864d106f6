#!/bin/bash
# data type profiling: report by type and field
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck source=lib/data-type.sh
. "$(dirname "$0")/lib/data-type.sh"

compile fields fields
record_faults ./fields

run report -n -s type,typeoff
has '^# Overhead +Samples +Data Type +Data Type Offset$'
has_fields

run report -n -s type
has ' 500  struct account$'

run report -n -s sym,typeoff
has ' 200  \[\.\] set_owner +struct account \+0x10 \(owner.id\)$'

run report -n -s typecln
has ' 300  struct account: cache-line 1'
has ' 200  struct account: cache-line 0'

run report -n -H -s type,typeoff
has '^    [0-9.]+% +500     struct account$'
has '^       [0-9.]+% +300     struct account \+0x58 \(total\)$'

cat >bare.c <<'END'
struct pair { long first, second; };
static char memory[64][4096] __attribute__((aligned(4096)));
__attribute__((noipa)) void set(struct pair *pair) { pair->second = 1; }
void second(void) {}
void third(void) {}
void fourth(void) {}
void _start(void)
{
	for (int i = 0; i < 9; i++)
		set((struct pair *)memory[i]);
	__asm__ volatile("mov $60,%eax; xor %edi,%edi; syscall");
}
END
# With no data but .bss, perf takes the first function for a part of the array.
gcc -O2 -g -static -nostdlib -o bare bare.c
record_faults -o bare.data ./bare
run report -i bare.data -n -s typeoff
has ' 9  struct pair \+0x8 \(second\)$'

run report -n -t ';' -w 8,12,40,40 -s type,typeoff
has '; 100 +;tally_t +;tally_t \+0x4 \(count\)$'
