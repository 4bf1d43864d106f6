#!/bin/bash
# script has a row for each sample, whose sums are those of report; and the keys time and cgroup
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
id=$(readelf -n fields | sed -n 's/.*Build ID: //p')
synthesize --memory --host $'web\t1' --step 60000000 "$PWD/fields" 'set_total+0:pebs-l1,addr=0x9058,tid=7,cgroup=1' \
	'set_owner+0*2:pebs-ram,addr=0x9010,period=5,cgroup=2' 'jit+0:pebs-store,cgroup=1'
touch -d @1700000000.12 perf.data
run script
has "^1.000000	web.x091	$id	7	set_total	fields.c:[0-9]+	struct account.total	struct account	total	[^	]+	0x9058$"
has '^1.120000	web.x091	-	4000	-	-	\(unknown.*	\(unknown\)	-	[^	]+	-$'
[ "$(wc -l <out)" = 4 ] || fail "there are not four rows: $(cat out)"
run script --header -F tod,event,period,weight,offset,cgroup -S set_owner
[ "$(uniq -c out | tr -s ' \t\n' ' ')" = ' 1 tod event period weight offset cgroup 2 1700000000.060000 mem-loads 5 400 16 /service2 ' ] ||
	fail "'$last' gives $(cat out)"
run script --json -F -time,-build_id,-srcline,-path,-cause,-host,+cpu --event mem-stores
has '^\{"tid":4000,"type":"\(unknown\)","cpu":0\}$'
refuse "unknown field 'size'; the fields are time, " script -F type,size
refuse 'at least one field' script -F ,
TMPDIR=/absent refuse 'cannot keep the samples in /absent' script

run report -n -s cgroup,type --event mem-loads
has ' 2  /service2 +struct account$'
has ' 1  /service1 +struct account$'
run report -q -s time,overhead,type -n --event mem-loads --time-quantum 50ms
has ' 1  1.000000 +struct account$'
has ' 2  1.050000 +struct account$'
[ "$(grep -o '1\.0.0000' out | xargs)" = '1.000000 1.050000' ] || fail "'$last' is not by time: $(cat out)"
run report -q -F time,sample --event mem-loads --ns
has '^ *1.000000000 +3$'
refuse 'time-quantum cannot use' report -s time --time-quantum 5h
synthesize "$PWD/fields" set_total+0
refuse 'does not say which cgroup.*--all-cgroups' report -s cgroup,type

# Real samples, many of which get their names from their callers.
compile callers callers
record_faults true
"$DT" record -q -e page-faults:u -c 1 --all-cgroups -- ./callers >/dev/null 2>err || fail "cannot record: $(cat err)"
"$DT" report -q -v -s sym,path,cause,cgroup --json >sums 2>err
run script --json -F sym,path,cause,cgroup,period
python3 - >compared <<'END'
import collections, json
ours, theirs = collections.Counter(), collections.Counter()
for row in map(json.loads, open("out")):
    ours[row.get("sym"), row["path"], row["cause"], row.get("cgroup", "unknown")] += row["period"]
for group in json.load(open("sums"))["groups"]:
    for row in group["rows"]:
        theirs[row["symbol"], row["full_path"], row["cause"], row["cgroup"].strip()] += row["period"][0]
print("same" if ours == theirs else (ours - theirs, theirs - ours), len(ours), min(key[3] for key in ours))
END
has '^same [0-9]+ /' compared
