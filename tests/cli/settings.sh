#!/bin/bash
# perf's settings are honoured, and options win over them
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
synthesize "$PWD/fields" 'set_total+0*9,chain=set_owner+1' 'set_count+0'
id=$(readelf -n fields | sed -n 's/.*Build ID: //p')
install -D fields "my #cache/.build-id/${id:0:2}/${id:2}/elf"
rm fields

printf '%s\r\n' $'\xef\xbb\xbf; a comment' '[Buildid]' $'\t'"dir = \"$PWD/my #cache\"  # a comment" '[report]' 'percent-limit=20' \
	'[call-graph] print-type = folded' 'order = callee' '[annotate]' 'hide_src_code' 'show_nr_samples = yes' >.perfconfig
run report
has 'struct account'
lacks tally_t
has ' set_total;set_owner$'
[ ! -s err ] || fail "it warns: $(cat err)"
run report --percent-limit 0 -g caller
has tally_t
has ' set_owner;set_total$'
run annotate --code-with-type
has '^ +9 : .*struct account'
lacks 'account->total'
PATH=$BUILD/shim:$PATH DT=perf run report -s type
has 'struct account'

PERF_CONFIG=/dev/null run report
lacks 'struct account'
PERF_CONFIG_NOGLOBAL=1 run report
lacks 'struct account'
PERF_BUILDID_DIR=nowhere run report
lacks 'struct account'

printf '%s\n' 'what is this' '[report]' 'percent-limit = most' >>.perfconfig
run report
has "line 11 of $PWD/.perfconfig is left out" err
has "report.percent-limit in $PWD/.perfconfig is left out: 'most' is not a percentage" err
has tally_t
