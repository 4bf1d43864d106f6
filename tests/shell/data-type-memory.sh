#!/bin/bash
# data type profiling: memory samples of Intel PEBS, AMD IBS and Arm SPE
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck source=lib/data-type.sh
. "$(dirname "$0")/lib/data-type.sh"

compile fields fields

synthesize --memory "$PWD/fields" 'set_total+0*3:pebs-hitm' 'set_owner+0*4:pebs-l1' 'set_count+0*2:pebs-store'
run report --mem-mode -n -s typeoff,mem,snoop,tlb,locked,local_weight,weight
has '^ +96.77% +3  struct account \+0x58 \(total\) +L3 hit +HitM +L1 hit +Yes +200 +600 *$'
has '^ +3.23% +4  struct account \+0x10 \(owner.id\) +L1 hit +None +L1 hit +No +5 +20 *$'

run report -n --group -s typeoff
has ' 4 +0  struct account \+0x10 \(owner.id\)$'
has ' 0 +2  tally_t \+0x4 \(count\)$'

last='mem report -T'
"$DT" mem report -T --stdio >out 2>err || fail "$last failed: $(cat err)"
has 'L3 hit +HitM +L1 hit +struct account$'

# Neither has precise_ip, and SPE's samples are not marked as exact; yet none may be moved.
synthesize --memory --event ibs "$PWD/fields" 'set_total+0:ibs-ram'
run report --mem-mode -s typeoff,mem,tlb
has 'struct account \+0x58 \(total\) +RAM hit +L2 miss'

synthesize --memory --event spe "$PWD/fields" 'set_total+0:spe-l2'
run report --mem-mode -s typeoff,mem
has 'struct account \+0x58 \(total\) +L2 hit'
