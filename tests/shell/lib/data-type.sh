# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Shared by the tests. DT is the command under test: perf-data-type, the shim, or a rebuilt perf,
# which is the default so that `perf test` can run them. RECORDER is the perf that records.
set -eu

DT=${DT:-perf}
RECORDER=${RECORDER:-perf}
lib=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
workloads=${WORKLOADS:-$lib/data-type}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
exec </dev/null # a pipe there would be taken for a recording
export HOME=$scratch DEBUGINFOD_URLS='' LC_ALL=C

skip() {
	echo "SKIP: $*"
	exit 2
}

fail() {
	echo "$*"
	exit 1
}

need() {
	for tool in "$@"; do
		command -v "$tool" >/dev/null || skip "$tool is not installed"
	done
}

# compile OUTPUT WORKLOAD [FLAG...]
compile() {
	need gcc
	gcc -O2 -g -o "$1" "$workloads/$2.c" "${@:3}" || fail "cannot compile $2"
}

# record ARGUMENT...: into perf.data, unless the arguments say otherwise.
record() {
	need "$RECORDER"
	"$RECORDER" record -q -N -e page-faults:u -o /dev/null true >/dev/null 2>&1 ||
		skip "this kernel forbids recording; see kernel.perf_event_paranoid"
	"$RECORDER" record -q -N "$@" >record.out || fail "perf record $* failed"
}

record_faults() {
	record -e page-faults:u -c 1 "$@"
}

# synthesize ARGUMENT...: a recording that this machine cannot make. See synthesize.py.
synthesize() {
	need python3
	python3 "$workloads/synthesize.py" "$@" || fail "cannot synthesize a recording"
}

# run COMMAND ARGUMENT...: it must succeed. Leaves `out` and `err`.
run() {
	last="$*"
	"$DT" "$1" --stdio "${@:2}" >out 2>err </dev/null || fail "'$last' ended with status $?: $(cat err)"
}

# refuse PATTERN COMMAND ARGUMENT...: it must fail by itself, with a message that matches.
refuse() {
	local status=0
	last="${*:2}"
	"$DT" "${@:2}" >out 2>err </dev/null || status=$?
	[ $status = 1 ] || [ $status = 129 ] || fail "'$last' ended with status $status: $(cat err)"
	has "$1" err
}

# has PATTERN [FILE], lacks PATTERN [FILE]: extended regular expressions, in `out` by default.
has() {
	grep -Eq -- "$1" "${2:-out}" || fail "'$last' lacks /$1/ in:"$'\n'"$(head -40 "${2:-out}")"
}

lacks() {
	local status=0
	grep -Eq -- "$1" "${2:-out}" || status=$?
	[ $status != 0 ] || fail "'$last' has /$1/ in:"$'\n'"$(head -40 "${2:-out}")"
	[ $status = 1 ] || fail "cannot look for /$1/ in ${2:-out}"
}

# On one line, with N for each number.
mask_numbers() {
	sed -E 's/[-+]?(0x[0-9a-f]+|[0-9]+(\.[0-9]+)?)/N/g' | tr -s ' \t\n' ' '
}

# is_shown PAGE FIRST: the page's block from the line that matches, to its end or its next command. "..." stands for anything.
is_shown() {
	local block piece printed
	block=$(awk -v first="$2" '$0 ~ first { on = 1 } on && (/^[^\t]/ || /^\t\$/) { exit } on' "$lib/../../../Documentation/$1" | mask_numbers)
	[ ${#block} -gt 20 ] || fail "$1 shows no output with /$2/"
	printed=" $(cat out err | mask_numbers) "
	while read -r piece; do
		[[ $printed = *"$piece"* ]] || fail "$1 shows '$piece', and '$last' prints: $printed"
		printed=${printed#*"$piece"}
	done <<<"${block//.../$'\n'}"
}

# The rows that the `fields` workload gives with -n.
# shellcheck disable=SC2120
has_fields() {
	has " ${1:-300} .*struct account \+0x58 \(total\)"
	has " ${2:-200} .*struct account \+0x10 \(owner.id\)"
	has " ${3:-100} .*tally_t \+0x4 \(count\)"
}

# drive PAGE: the steps of drive-page.py, in which TEXT(selector) stands for an element's text.
drive() {
	need chromium python3
	# shellcheck disable=SC2016
	sed -E 's/TEXT\(([^)]*)\)/document.querySelector(`\1`).textContent/g' |
		python3 "$workloads/drive-page.py" "$1" >out || fail "$1 failed: $(cat out)"
	last=$1
}

# check_schema DOCUMENT...
check_schema() {
	for python in python3 /usr/bin/python3 ''; do
		[ -n "$python" ] || skip "python3-jsonschema is not installed"
		! "$python" -c 'import jsonschema' 2>/dev/null || break
	done
	"$python" "$workloads/check-schema.py" "$lib/../../../Documentation/schema.json" "$@"
}

# eventually COMMAND...: tries it until it succeeds, or gives up after 20 seconds.
eventually() {
	local tries
	for ((tries = 0; tries < 200; tries++)); do
		! "$@" || return 0
		sleep 0.1
	done
	return 1
}

# Builds `names`, and gives one of its structs and that one's member names that are hostile to any output.
compile_names() {
	need g++ python3
	g++ -std=c++17 -O2 -g -fcf-protection=none -o names "$workloads/names.cc"
	python3 - <<-'END'
		program = open("names", "rb").read()
		program = program.replace(b"X" * 48, b'</script><!--<script>alert(1)</script>\x1b[2J"\xff$(x)')
		open("names", "wb").write(program.replace(b"Y" * 16, b"<img src=x>*/\n&;"))
	END
}
