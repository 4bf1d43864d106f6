#!/bin/bash
# sort keys, fields, filters and layouts
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
synthesize "$PWD/fields" 'set_total+0*6' 'set_owner+0*3' 'set_count+0'

run report -n
diff - <(sed -n '6,14p' out) <<'END' || fail "the default report differs"
# Samples: 10  of event 'cycles:pp'
# Event count (approx.): 10
#
# Overhead       Samples  Data Type  Data Type Offset
# ........  ............  .........  ................
#
    60.00%             6  struct account  struct account +0x58 (total)
    30.00%             3  struct account  struct account +0x10 (owner.id)
    10.00%             1  tally_t    tally_t +0x4 (count)
END
cp out default
for jobs in 1 5; do
	run report -n -j $jobs
	cmp out default || fail "-j $jobs changes the output"
done
run report -n --objdump "$(command -v objdump)"
cmp out default || fail "--objdump changes the output"

run report -q -s cpu,tid,pid,comm,dso,symoff
has '^    30.00%  001     4000:program     4000:program  program  fields         \[\.\] set_owner\+0x0$'
lacks '#'
run report -F sample,period,type
has '^             9             9  struct account$'
run report -s +type
has '^# Overhead  Command  Shared Object  Symbol +Data Type$'
run report -stype --show-total --percent-l=20
has ' 9  struct account$'
lacks tally_t
run report -s typeoff,sym -t '('
has '\(struct account \+0x58 \.total\)'
run report -H --percent-limit 70
has '^                  no entry >= 70.00%$'
run report -v -s dso
has "$PWD/fields"

run report -n -s type -S set_owner,set_count
has '^    30.00% +3  struct account$'
run report -n -s type -S set_owner,set_count --percentage relative
has '^    75.00% +3  struct account$'
run report -n -s type -C 1
has '^   100.00% +3  struct account$'
run report -n -s type --time 2.5,
has '^   100.00% +1  tally_t'
run report -n -s type --time 40%/1
has '^   100.00% +6  struct account$'
run report -s dso,comm,type -d fields -c program --pid 4000 --tid 4000
has '^# dso: fields$'
has '^    90.00%  struct account$'
for filter in '-d other' '-c other' '--pid 1' '--tid 1'; do
	# shellcheck disable=SC2086
	run report $filter
	lacks account
done

# A filter that leaves nothing is named as the reason, once.
for each in 'dso -d other' 'comm -c other' 'sym -S other' 'sym --symbol-filter other' 'tgid --pid 1' 'tid --tid 1' \
	'cpu -C 9' 'time --time 100,' 'path --path other' 'comm,dso -d fields -c other'; do
	# shellcheck disable=SC2086
	run report ${each#* }
	has "^perf-data-type: the filter left out all 10 samples of perf.data; without it, 'report -s ${each%% *}' lists" err
done
for command in summary layout annotate sharing script 'report --json' 'diff perf.data perf.data'; do
	# shellcheck disable=SC2086
	run $command -c other
	has 'the filter left out all 10 samples of perf.data;' err
	lacks 'the filter left'
done
refuse 'the filter left out all 10 samples' layout account -c other
refuse "in a function named 'absent'" annotate --code-with-type absent
lacks filter err
synthesize --output other.data --comm other "$PWD/fields" 'set_total+0*4'
for command in report summary layout script; do
	run $command -c neither -i perf.data -i other.data
	[ "$(grep -c 'the filter' err)" = 1 ] || fail "'$last' says: $(cat err)"
	has 'the filter left out all 14 samples of 2 recordings;' err
	run $command -c other -i perf.data -i other.data
	lacks filter err
done
run report -c program
lacks filter err
run report -q -c other
lacks . err

run annotate --code-with-type set_owner
has ' : [0-9]+ +account->owner.id = 1;$'
has '^  100.00 : +[0-9a-f]+: +movq +.0x1,0x10\(%rdi\)		# data-type: struct account \+0x10 \(owner.id\)$'
lacks set_total

"$DT" explain set_owner+0 >out
has "^  struct account \+0x10, from variable 'account' at set_owner\+0x0$"
has '^=> struct account \+0x10 \(owner.id\), written$'

synthesize --memory "$PWD/fields" 'set_total+0:pebs-l1'
run annotate --data-type --group
has 'event\[1\] = mem-stores'
run annotate --data-type --group --skip-empty
lacks mem-stores
run report -s op,type
has 'Load +struct account'

synthesize --event timer "$PWD/fields" 'set_total+8*5'
run report -s symoff,typeoff
has '^# Skid: '
has 'set_total\+0x0 +struct account'
run report -s symoff,typeoff --skid=off
lacks '^# Skid: '
has 'set_total\+0x8 +\(stack operation\)'

need g++
echo 'namespace n { struct T { long v; }; long get(T *t, int) { return t->v; } } int main() {}' >overload.cc
g++ -O2 -g -o overload overload.cc
synthesize "$PWD/overload" _ZN1n3getEPNS_1TEi+0
run report -s sym,type -S n::get,other
has '\[\.\] n::get\(n::T\*, int\) +struct n::T$'
run report -s sym --no-demangle
has _ZN1n3getEPNS_1TEi
