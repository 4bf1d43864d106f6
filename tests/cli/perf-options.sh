#!/bin/bash
# every option of perf's report, annotate and mem report works, is accepted, or is refused with a reason
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
synthesize --memory "$PWD/fields" 'set_total+0*6:pebs-l1,chain=set_owner+1/set_count+1' 'set_owner+0*3:pebs-store' 'jit+0:pebs-l1'

# each COMMAND CHECK: runs the check with each line of the standard input as further options.
each() {
	local -a words command
	read -ra command <<<"$1"
	"$DT" "${command[@]}" >plain 2>/dev/null </dev/null
	while read -ra words; do
		"$2" "${command[@]}" "${words[@]}"
	done < <(tr '|' '\n')
}

works() {
	last=$*
	"$DT" "$@" >out 2>err </dev/null || fail "'$last' failed: $(cat err)"
}

changes_nothing() {
	works "$@"
	cmp -s out plain || fail "'$last' changes the output"
}

is_refused() {
	refuse 'is not supported.*; [a-z]' "$@"
}

each report works <<'END'
-c program|-C 0|-d fields|-F overhead,type|-g|--call-graph=flat,1,callee|--no-call-graph|-G|-H|-n|-q|-s type|-S set_total
-t ,|-U|-v|-w 9,9|--no-children|--group|--group-sort-idx 1|--header|--header-only|--max-stack 1|--mem-mode|--percent-limit 1
--percentage relative|--pid 4000|--tid 4000|--time 0,|--show-cpu-utilization|--show-total-period|--no-skip-empty
--symbol-filter set|--kallsyms /dev/null|-k fields
END
each report changes_nothing <<'END'
-f|-i perf.data|-I|-M intel|-m|-x|--no-exclude-other|--addr2line a2l|--addr2line-style libdw|--asm-raw|--children|--demangle
--demangle-kernel|--disable-order|--full-source-path|--ignore-vmlinux|--inline|--no-inline|--itrace|--itrace=M|--ns
--objdump objdump|--percent-type global-hits|--prefix /|--prefix-strip 0|--pretty raw|--raw-trace|--samples 3
--show-on-off-events|--show-ref-call-graph|--skip-empty|--source|--no-source|--stdio|--stdio-color|--stdio-color always
--stitch-lbr|--symfs /|--symfs /,hierarchy|--symfs .,flat|--time-quantum 1s|--unwind-style libdw|--no-tui|--no-branch-stack
--progress|--no-progress|--weights|--no-weights|--hybrid-merge|--no-latency|--no-threads|--sor type,typeoff|--call=graph|--inp perf.data|--skid=auto --no-verb
END
each report is_refused <<'END'
-b|--branch-history|--total-cycles|-D|--stats|--tasks|--mmaps|-p main|-T|--threads|--ignore-callees main|--latency
--parallelism 1|--socket-filter 0|--switch-on a|--switch-off b|--gtk
END
each 'annotate --data-type' works <<'END'
-C 0|-d fields|-n|-q|-s set_total|-v|--code-with-type|--group|--insn-stat|--type-stat|--percent-limit 1|--show-total-period
--skip-empty|-k fields
END
each 'annotate --data-type' changes_nothing <<'END'
-f|-i perf.data|-l|-M intel|-m|-P|--addr2line a2l|--asm-raw|--demangle|--demangle-kernel|--ignore-vmlinux|--itrace|--objdump objdump
--percent-type local-hits|--prefix /|--prefix-strip 1|--skip-missing|--source|--stdio|--stdio2|--stdio-color=never|--symfs /
END
each 'annotate --data-type' is_refused <<<'-D|--gtk'
each 'mem report' works <<<'-C 0|-f|-i perf.data|-s type|-t load|-T|-U|-v|-x ,'
each 'mem report' is_refused <<<'-D|-p|--data-page-size'
refuse "no support for perf's --sort key 'socket'" report -s type,socket

run report -U -g none -s type
lacks unknown
run report --symbol-filter _tot -g none
has total
lacks owner
run report -g folded --max-stack 2
has ' set_owner;set_total$'
run report --show-cpu-utilization -g none -s type
has '^# Overhead +sys +usr  Data Type$'
has '^ +85.71% +0.00% +85.71%  struct account$'
run report --group --group-sort-idx 1 -q -g none
head -1 out | grep -q owner || fail "the stores do not order the rows"
run report -g none -s srcfile,symbol_size --no-children --full-source-path
has " $workloads/fields.c +[0-9]+ *$"

run annotate --code-with-type set_total -M intel -l --asm-raw --percent-type global-hits
has '^ +85.71 : .* 48 c7 47 58 01 00 00 00 mov +QWORD PTR \[rdi\+0x58\],0x1.*struct account \+0x58 \(total\) // fields.c:[0-9]+$'
mkdir -p "moved/$(basename "$workloads")"
sed 's/account->total = 1/moved/' "$workloads/fields.c" >"moved/$(basename "$workloads")/fields.c"
run annotate --code-with-type set_total --prefix moved --prefix-strip $(($(tr -cd / <<<"$workloads" | wc -c) - 1))
has ' moved;$'
run annotate --code-with-type set_total --weights --event mem-loads
has '^ Percent Weight +\|'
has '^ +100.00 +5 : .*\(total\)$'
run report --progress
has ': 100%$' err
run report
lacks '%$' err
synthesize --output hybrid.data --event precise --name cpu_core/cycles/P --beside cpu_atom/cycles/P "$PWD/fields" 'set_total+0*3' 'set_total+0*2:beside' 'set_owner+0*5:beside'
run report -i hybrid.data -n --skid=off --hybrid-merge
has "^# Samples: 10 +of event 'cycles'$"
has '^ +50.00% +5 .*\(total\)$'
lacks cpu_atom

mkdir flat
mv fields flat
run report --symfs flat,flat
has 'struct account'
