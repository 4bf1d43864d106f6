#!/bin/bash
# --html in a real browser: the map, a click from field to code, themes, and names that stay text
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

compile_names
synthesize --memory "$PWD/names" 'count_keys+0*60:pebs-l1' 'read_odd+0*40:pebs-l1' \
	'draw+0*5:pebs-hitm,tid=7,addr=0x100e8'
last='report --html'
"$DT" report --html page.html >out 2>err
has 'wrote page.html' err
[ ! -s out ] || fail "it also printed a report"
lacks 'https?:|<link|<img| src=.http' page.html

cp perf.data kept
refuse 'perf.data is the recording' report --html perf.data
cmp perf.data kept
refuse 'cannot write absent/page.html: No such file' layout --html absent/page.html
refuse 'cannot write /dev/full' layout --html /dev/full
refuse 'header-only reads no samples' report --header-only --html page.html
cp page.html kept
refuse "touches a type named 'nothing'" layout nothing --html page.html
cmp page.html kept

need chromium
python3 "$workloads/drive-page.py" page.html >out <<'END' || fail "the page failed: $(cat out)"
show document.querySelector("h2").textContent
show document.querySelectorAll(".map .line").length + " lines"
show document.querySelector(".cell.sampled").title
show document.querySelector("#advice").parentNode.querySelector("pre").textContent
click nav button.entry[title^="struct </script>"]
show document.querySelector("h2").textContent
click .cell.sampled
show document.querySelector("#code h3").textContent
show document.querySelector("#code mark").textContent + "|" + document.querySelector("#code .source").textContent
show document.images.length + " images, " + document.scripts.length + " scripts"
show getComputedStyle(document.body).backgroundColor
click #theme
show getComputedStyle(document.body).backgroundColor
click nav button.entry
show document.querySelector(".finding").textContent
END
last='the page'
has '^"struct table<script<int>, long int>"$'
has '^"3 lines"$'
has '^"count at byte 136: 60 reads, 0 writes"$'
has 'script<int> \*keys;.*long int count;.*char gap\[128\];'
has '^"struct </script><!--<script>alert\(1\)</script>\\\\x1b\[2J'
has '^"Code that touches <img src=x>'
has '^"mov +\(%rdi\),%rax\|names.cc:[0-9]+  return odd->'
has '^"0 images, 2 scripts"$'
has '^"rgb\(255, 255, 255\)"$'
has '^"rgb\(20, 23, 28\)"$'
has '^"Contention.*struct circle \+232 \(draws\)'
