#!/bin/bash
# data type profiling: timer samples go to the instruction that stalled
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck source=lib/data-type.sh
. "$(dirname "$0")/lib/data-type.sh"

compile fields fields
synthesize --event timer "$PWD/fields" 'set_total+8*5'
run report -n -s typeoff
has ' 5  struct account \+0x58 \(total\)$'

compile orders orders
record -e cpu-clock:u ./orders
run report -s sym,typeoff
grep -m 1 count_orders out >top
has 'struct order \+0 \(next\)$' top
grep -m 1 settle out >top
has 'struct customer \+0x38 \(balance\)$' top
