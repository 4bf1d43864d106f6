#!/bin/bash
# samples by command, process, object and symbol are as perf counts them
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

rows() {
	"$1" report --stdio -q -F sample,comm,pid,dso,sym -s comm,pid,dso,sym -t ';' -w 10,20,30,40,100 |
		tr -d ' ' | grep -E 'fields|loader' | grep -v '0x0000\|@plt\|vdso' | sort
}

compile loader loader -ldl
compile fields fields
compile libfields.so fields -shared -fPIC
record_faults sh -c './fields & ./loader ./libfields.so ./fields; wait'
rows "$DT" >ours
rows "$RECORDER" >perfs
[ "$(wc -l <ours)" -ge 9 ] || fail "too few rows: $(cat ours)"
diff perfs ours || fail "the counts differ from perf's"
