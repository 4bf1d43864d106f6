#!/bin/bash
# each command's --json follows the schema, which leaves none of its members out
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need python3
mkdir documents
number=0

# json EXPRESSION VALUE COMMAND...: the Python expression, of the document `d`, has that value.
json() {
	run "$3" --json "${@:4}"
	cp out documents/$((number += 1))
	value=$(python3 -c "import json; d = json.load(open('out')); print($1)") || fail "'$last' has no $1"
	[ "$value" = "$2" ] || fail "'$last' has $1 = $value, not $2"
}

compile_names
synthesize --memory --output perf.data.old "$PWD/names" 'count_keys+0*10:pebs-l1'
synthesize --memory "$PWD/names" 'count_keys+0*60:pebs-l1' 'read_odd+0*40:pebs-hitm,addr=0x1000'
row="d['groups'][0]['rows'][0]"
json "[${row}[key] for key in ('type', 'offset', 'field', 'samples', 'percent')]" \
	"['struct table<script<int>, long int>', 136, 'count', [60], [60.0]]" report
json "d['groups'][0]['rows'][1]['type'][:53]" 'struct </script><!--<script>alert(1)</script>\x1b[2J"' report
json "${row}['rows'][0]['instruction']['function']" count_keys report -H -s typecln,symoff
json "${row}['comm'], ${row}['dso'], ${row}['tid'], ${row}['mem']" 'program names 4000 L1 hit' \
	report -s comm,dso,sym,pid,tgid,cpu,mem,snoop,tlb,op,locked,weight
json "d['recording']['kernel']" 6.12.0-test report --header-only
json "d['groups'][0]['types'][0]['members'][2]['samples']" '[60]' annotate
json "d['groups'][0]['functions'][0]['instructions'][0]['field']" count annotate --code-with-type
json "d['explanations'][0]['verdict'], d['explanations'][0]['offset']" 'typed 136' explain count_keys
json "d['layouts'][1]['advice']['after']['hot_lines']" 1.0 layout --suggest
json "len(d['layouts']), len(d['other_types'])" '1 1' layout -E 1
json "d['findings'][0]['hitm']" 40 sharing
json "[d['paths'][1][key] for key in ('path', 'kind', 'samples')], d['shares']['named']['percent']" \
	"['table<script<int>, long int>.count', 'member', 60] 100.0" summary
json "${row}['path'], ${row}['srcline'][:8]" 'table<script<int>, long int>.count names.cc' \
	report -s path,srcline,caller,symbol_daddr,dcacheline
json "d['changes'][1]['fields'][0]['old']['samples'], d['changes'][0]['old']" '10 None' diff
json "d['verdict']['kind'], d['ratio_of'], d['metric']['kind']" 'same_build latency latency' diff
json "d['paths'][0]['objects']['levels']" "[{'level': 'HITM', 'samples': 40}]" summary
compile shapes shapes -fcf-protection=none
synthesize "$PWD/shapes" 'use_zoo+0' 'use_wire+0'
json "sorted(each['advice']['verdict'] for each in d['layouts'])" "['fixed', 'reorder']" layout --suggest
cp "$workloads/particle.h" "$workloads/particles.c" .
gcc -O2 -g -fcf-protection=none -o particles particles.c
seq -f 'step+0:beside,addr=%.0f' $((1 << 28)) $((512 * 31)) $((1 << 28 | 1 << 24)) | sort -R >missing
synthesize --memory --beside cpu-clock "$PWD/particles" @missing
json "d['paths'][0]['remedy']['kind']" reorder summary --skid=off
! grep -q libclang "$BUILD/flags" || json "d['patch']['items'][0]['is_changed'], d['patch']['lines'][0]" 'True --- a/particle.h' layout --patch --skid=off
"$DT" record -q -N -e cpu-clock:u -o perf.data -- ./particles 100 >/dev/null 2>err || skip "this kernel forbids recording"
json "d['command']" summary summary

compile fields fields
record_faults -g ./fields
json "${row}['chains'][0]['frames'][0]" set_total report
json "'children_period' in $row" True report -s sym
"$DT" record -q -N -m 512 -e page-faults:u -c 1 -o perf.data -- ./fields 2>err
json "d['paths'][0]['objects']['count']" 300 summary
json "d['layouts'][0]['objects']['samples']" 500 layout account
"$DT" record --json -q -N -- echo hello >documents/record 2>err
has '^hello$' err
[ ! -x "$BUILD/perf-data-type-sampler" ] || json "d['command']" top top --iterations 1 ./fields

check_schema documents/*
