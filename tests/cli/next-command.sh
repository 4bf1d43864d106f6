#!/bin/bash
# a command that an output proposes looks at the same recording and samples
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile fields fields
synthesize --output other.data "$PWD/fields" 'set_total+0*60' 'set_count+0*40,tid=7'
mkdir bin
cat >bin/perf <<END
#!/bin/sh
[ "\$1" != --buildid-dir ] || { export PERF_BUILDID_DIR="\$2"; shift 2; }
shift
exec "$DT" "\$@"
END
chmod +x bin/perf

# Leaves the commands of the JSON in `out` in `commands`.
list_commands() {
	python3 -c 'import json; print(*(p["next"] for p in json.load(open("out"))["paths"] if p["path"][0] != "("), sep="\n")' >commands
}

propose() {
	last="summary $*"
	"$DT" summary --json "$@" >out 2>err || fail "'$last' failed: $(cat err)"
	list_commands
}

# There is no perf.data, so a command that forgets the recording fails.
follow() {
	has '^perf ' commands
	PATH=$PWD/bin:$PATH "${1:-sh}" -e commands >out 2>err || fail "$(cat commands) failed: $(cat err)"
}

propose -i other.data --tid 7
follow
has tally_t
lacks 'account'
run summary -i other.data --tid 7
sed -n 's/^ *\$ //p' out >commands
follow
lacks 'account'

for name in -new.data 'a b' "it's" "\$(touch victim)" $'caf\xe9' $'-%s\e\n\'x' $'ends\\' $'line\n'; do
	cp -- other.data "$name"
	propose -i "$name"
	follow "$([[ $name == *$'\n' ]] && echo bash || echo sh)"
	has account
done
[ ! -e victim ] || fail "a name was run"

propose -i - <other.data
has " -i $(pwd -P)/other.data" commands
follow
propose < <(cat other.data)
has ' -i -( |$)' commands
PERF_BUILDID_DIR='my files' propose -i other.data
has "^perf --buildid-dir 'my files' data-type " commands
follow

# Each option is either repeated, or is listed here as one that cannot change what is counted.
run summary -h
sed -nE 's/^ +(-., )?--(\[no-\])?([a-z-]+).*/\3/p' out >options
has '^line-size$' options
while read -r option; do
	case $option in
	entries | input | jobs | cache | cache-size | stdio | json | stdio-color | quiet | progress | verbose | html | html-size | pprof) continue ;;
	vmlinux | kallsyms | btf) continue ;; # these need a kernel, and follow
	force) words=-f ;;
	hide-unresolved) words=-U ;;
	ignore-vmlinux) words=--$option ;;
	demangle) words=--no-$option ;;
	dsos) words='-d fields' ;;
	comms) words='-c program' ;;
	cpu) words='-C 0-9' ;;
	symbols) words='-S set_total' ;;
	pid | tid) words="--$option 4000" ;;
	time) words='--time 0,' ;;
	path) words='--path tally_t.count' ;;
	event) words='--event cycles:pp' ;;
	symbol-filter) words='--symbol-filter set_' ;;
	symfs | prefix) words="--$option /" ;;
	prefix-strip) words='--prefix-strip 1' ;;
	objdump) words='--objdump objdump' ;;
	skid) words='--skid off' ;;
	line-size) words='--line-size 128' ;;
	*) fail "say here whether a next command must repeat --$option" ;;
	esac
	# shellcheck disable=SC2086
	propose -i other.data $words
	[ "$(grep -cE -- " $words( |\$)" commands)" = "$(wc -l <commands)" ] || fail "$(cat commands) drops $words"
	follow
done <options
touch symbols
propose -i other.data -k fields --kallsyms symbols --btf fields
has ' -k fields --kallsyms symbols --btf fields' commands

# The page and the notes.
run report -i other.data --symbol-filter count --html page.html
has '"next":"perf data-type [^"]* -i other.data --symbol-filter count' page.html
run annotate -i other.data set_count --html page.html
has '"next":"perf data-type [^"]* -i other.data --symbols set_count' page.html
refuse 'report -s sym -i other.data --tid 7$' annotate --code-with-type -i other.data absent --tid 7
run layout -i other.data --tid 1
has 'perf data-type report -i other.data --tid 1$' err

# `report` is one of the next commands, so it must keep to one event too.
synthesize --memory --output two.data "$PWD/fields" 'set_total+0*6:pebs-l1' 'set_count+0*4:pebs-store'
run report -i two.data
event=$(sed -n "s/^# Samples: 4 .*event '\(.*\)'$/\1/p" out)
run report -i two.data --event "$event"
has tally_t
lacks 'struct account'
refuse "has no event 'absent'" report -i two.data --event absent
