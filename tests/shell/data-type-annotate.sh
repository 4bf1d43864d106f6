#!/bin/bash
# data type profiling: annotate the members of a type
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck source=lib/data-type.sh
. "$(dirname "$0")/lib/data-type.sh"

compile fields fields
record_faults ./fields

run annotate --data-type
has "^Annotate type: 'struct account' in .*fields \(500 samples\):$"
has '^  100.00 +0 +(0x60|96)  struct account	 \{$'
has '^   40.00 +(0x)?8 +(0x10|16)      struct person	owner \{$'
has '^   40.00 +(0x10|16) +(0x)?8          long int	id;$'
has '^   60.00 +(0x58|88) +(0x)?8      long int	total;$'
has "^Annotate type: 'tally_t'"

run annotate --data-type=account -n
has '^     300 .*	total;$'
lacks tally_t

run annotate --data-type --type-stat --insn-stat
has '^Annotate data type stats:$'
has '^total [0-9]+, ok [1-9]'
has '^  movq +: +[1-9]'

record -e '{page-faults:u,minor-faults:u}' -c 1 ./fields
run annotate --data-type=account --group -n
has '^ event\[1\] = minor-faults:u$'
has '^     300     300 .*	total;$'
