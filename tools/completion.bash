# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Completion for perf-data-type. Sourced from ~/.bashrc, it also serves `perf data-type`.
# The commands, options and keys come from the program's own help, so they cannot go stale.

# Offers the lines of the standard input that start with $1, after the prefix $2. Names from a
# recording are quoted, and never expanded.
_perf_data_type_offer() {
	local line
	while IFS= read -r line; do
		if [[ $line == "$1"* ]]; then
			printf -v line %q "$line"
			COMPREPLY+=("${2:-}$line")
		fi
	done
}

_perf_data_type_types() {
	local i input=perf.data
	for ((i = 1; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i - 1]} != -i && ${COMP_WORDS[i - 1]} != --input ]] || input=${COMP_WORDS[i]}
	done
	[ -f "$input" ] || return 0
	DEBUGINFOD_URLS='' perf-data-type report -q --stdio -g none -F type -i "$input" 2>/dev/null |
		sed -E 's/^ *(struct |union )?//; s/ +$//; /^(\(|$)/d'
}

_perf_data_type() {
	local first=1 word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} command
	[ "${COMP_WORDS[1]}" != data-type ] || first=2
	command=${COMP_WORDS[first]}
	[ "$word" != = ] || word=
	[ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}
	COMPREPLY=()

	if [ "$COMP_CWORD" = $first ]; then
		_perf_data_type_offer "$word" < <(perf-data-type -h | sed -n 's/^    \([a-z]*\) .*/\1/p')
		return
	fi
	case $command:$option:$word in
	*:--skid:*) _perf_data_type_offer "$word" < <(printf '%s\n' auto off) ;;
	diff:--sort:* | diff:-s:*) _perf_data_type_offer "$word" < <(printf '%s\n' path type) ;;
	*:--sort:* | *:--fields:* | report:-[sF]:* | mem:-[sF]:* | top:-s:*)
		_perf_data_type_offer "${word##*,}" "${word%"${word##*,}"}" < <(
			perf-data-type report -s '?' </dev/null 2>&1 | sed 's/.*the keys are //; s/, /\n/g')
		;;
	mem:mem:[!-]* | mem:mem:) _perf_data_type_offer "$word" <<<report ;;
	*:*:-*)
		[ "$command" != mem ] || command='mem report'
		# shellcheck disable=SC2086
		_perf_data_type_offer "$word" < <(perf-data-type $command -h 2>/dev/null |
			sed -En 's/^ +(-., )?--\[no-\]([a-z-]+).*/--\2\n--no-\2/p; t; s/^ +(-., )?(--[a-z-]+).*/\2/p' | sort)
		;;
	annotate:--data-type:* | layout:[!-]*:* | layout:--suggest:*) _perf_data_type_offer "$word" < <(_perf_data_type_types) ;;
	esac
}

complete -o default -F _perf_data_type perf-data-type

# Other commands of perf stay with perf's own completion.
_perf_with_data_type() {
	if [ "${COMP_WORDS[1]}" = data-type ] && [ "$COMP_CWORD" -gt 1 ]; then
		compopt +o nospace 2>/dev/null
		_perf_data_type
	elif [ -n "$_perf_own_completion" ]; then
		"$_perf_own_completion" "$@"
	fi
}

if ! complete -p perf >/dev/null 2>&1 && declare -F _completion_loader >/dev/null; then
	_completion_loader perf || true
fi
if [[ $(complete -p perf 2>/dev/null) != *_perf_with_data_type* ]]; then
	_perf_own_completion=$(complete -p perf 2>/dev/null | sed -n 's/.*-F \([^ ]*\).*/\1/p')
	# perf's own adds the space after a word itself.
	if [[ $(complete -p perf 2>/dev/null) == *nospace* ]]; then
		complete -o default -o nospace -F _perf_with_data_type perf
	else
		complete -o default -F _perf_with_data_type perf
	fi
fi
