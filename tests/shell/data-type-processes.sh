#!/bin/bash
# data type profiling: dlopen, fork, exec and call chains
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck source=lib/data-type.sh
. "$(dirname "$0")/lib/data-type.sh"

compile loader loader -ldl
compile libfields.so fields -shared -fPIC
compile fixed fields -no-pie -fno-pie
record_faults -d ./loader ./libfields.so ./fixed

run report -n -s comm,dso,typeoff
has ' 300  loader +libfields.so +struct account \+0x58 \(total\)$'
has ' 300  fixed +fixed +struct account \+0x58 \(total\)$'

run report -n -s typeoff
has_fields 600 400 200

compile framed fields -O0
record_faults -g ./framed
run report -n -s type,typeoff --no-children -g callee
has_fields
has '^ +---set_total$'
has '^ +main$'
