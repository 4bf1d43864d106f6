#!/bin/bash
# bash completes commands, options, keys and type names, also after `perf data-type`
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile_names
synthesize "$PWD/names" 'draw+0' 'read_odd+0'
PATH=$BUILD:$PATH
perfs_own() { COMPREPLY=(from-perf); }
complete -F perfs_own perf
# shellcheck source=../../tools/completion.bash
. "$lib/../../../tools/completion.bash"

# offers EXPECTED WORD...: what Tab offers for the last word.
offers() {
	local handler
	COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2)) COMPREPLY=()
	handler=$(complete -p "$2" | sed 's/.*-F \([^ ]*\).*/\1/')
	"$handler" "$2" || true
	[ "${COMPREPLY[*]}" = "$1" ] || fail "'${*:2}' offers '${COMPREPLY[*]}', not '$1'"
}

offers 'record report' perf-data-type re
offers layout perf data-type la
offers '--suggest' perf data-type layout --su
offers '--part-writes --patch --path --percent-limit --pid --pprof --prefix --prefix-strip --progress' perf-data-type layout --p
offers '--no-part-writes --no-progress' perf-data-type layout --no-p
offers 'sym,type sym,typeoff sym,typecln' perf-data-type report -s sym,ty
offers 'auto' perf-data-type report --skid = a
offers circle perf-data-type layout -i perf.data ci
offers '' perf-data-type report -i pe # left to the shell
offers from-perf perf stat ''
COMP_WORDS=(perf-data-type layout '') COMP_CWORD=2
_perf_data_type perf-data-type
[[ ${COMPREPLY[*]} == *'\</script\>\<\!--'* ]] || fail "a name is not quoted: ${COMPREPLY[*]}"
