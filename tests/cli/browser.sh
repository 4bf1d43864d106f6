#!/bin/bash
# the browser in a real terminal: folding, search, code, events, odd names, and leaving it
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need tmux
tmux=(tmux -S "$scratch/tmux" -f /dev/null)
trap '"${tmux[@]}" kill-server; rm -rf "$scratch"' EXIT
compile_names
synthesize --memory "$PWD/names" 'count_keys+0*60:pebs-l1' 'read_odd+0*40:pebs-l1' 'draw+0*5:pebs-store'
DT=$DT PS1='ready ' "${tmux[@]}" new-session -d -x 150 -y 24 'sh -i'

on_screen() {
	"${tmux[@]}" capture-pane -p >out && grep -Eq -- "$1" out
}

off_screen() {
	! on_screen "$1"
}

# press KEY..., then see PATTERN or see_no PATTERN.
press() {
	last="keys $*"
	"${tmux[@]}" send-keys "$@"
}

see() {
	eventually on_screen "$1" || has "$1"
}

see_no() {
	eventually off_screen "$1" || lacks "$1"
}

start() {
	press "clear; \$DT $*; echo status \$?" Enter
}

start report
see '^\+ +60.00%  struct table<script<int>, long int>$'
see '^\+ +40.00%  struct </script><!--<script>alert\(1\)</script>\\x1b\[2J'
press Enter
see '^\+ +60.00%    \+0x88 \(count\)$'
press Down Right
see 'count_keys\+0x0  names.cc:[0-9]+  long count = table->count'
press Down Enter
see '100.00% +0:  mov .*# struct table<script<int>, long int> \+0x88 \(count\)'
see 'names.cc:[0-9]+  long count'
press s
see_no 'names.cc'
press q C
see_no '\(count\)'
press / IMG Enter # in a folded row
see '\+0 \(<img src=x>'
press / nothing Enter
see '^Not found: nothing'
press p p
see '^- +40  struct </script>'
press Tab
see "of event 'mem-stores'"
see 'struct circle'
press '?'
see 'search, also in folded rows'
press x
"${tmux[@]}" resize-window -x 20 -y 2
press E End a Escape
"${tmux[@]}" resize-window -x 150 -y 24
see '\(draws\)'
press q
see '^status 0'

start annotate --data-type
see '100.00% +0x88 +0x8  long int count'
press a
see '^count_keys  in names'
press C-c
see '^status 0'
start annotate --code-with-type
see '40.00%  read_odd'
press q
see '^status 0'

synthesize --output zoom.data "$PWD/names" 'count_keys+0*6,tid=1,chain=draw+1/read_odd+1' 'read_odd+0*3,tid=2' 'jit+0,tid=2'
start report -i zoom.data
see '60.00%  struct table'
press Down t
see '^Zoomed into thread 2:'
see_no 'struct table'
see '10.00%  \(unknown\)'
press d
see_no '\(unknown\)'
see '30.00%  struct </script>'
press k
see_no 'struct </script>'
press Left
see_no 'Zoomed'
press E
see '60.00% +<- draw'
see '60.00% +<- read_odd'
press q
see '^status 0'

# The recording on the standard input leaves the keyboard to the browser.
start report '-i - -s sym <perf.data'
see 'Symbol / Data Type / Data Type Offset'
press q
see '^status 0'
start report --weights
press a
see 'Weight +Offset'
see '% +5 +0:  mov.*count'
press q q
see '^status 0'
start report --stdio
see '^# Overhead'
press "clear; TERM=dumb \$DT annotate; echo dumb \$?" Enter
see '^dumb 0'
see '^Annotate type'
refuse 'the browser needs a terminal' report --tui
refuse '--tui cannot go with --stdio' report --tui --stdio

[ -x "$BUILD/perf-data-type-sampler" ] || skip "top's part needs the sampler; the rest passed"
record_faults true
compile stats queue-stats -pthread
start top -- ./stats 100000
see '%    \+0x8 \(consumed\)'
press a
see 'lock add.*# struct queue_stats'
press q q
see '^status 0'
