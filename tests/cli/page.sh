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

seq 600 | awk '{ print "struct s" $1 " { long a, b, c, d, e, f, g, h; }; long get" $1 "(struct s" $1 " *s) { return s->c; }" }' >many.c
gcc -O2 -g -fcf-protection=none -fno-ipa-icf -shared -fPIC -o many many.c
synthesize --output many.data "$PWD/many" get{1..599}+0 'get600+0*9'
last='report --html-size 1'
"$DT" report -i many.data --html many.html --html-size 1 2>err
[ "$(stat -c %s many.html)" -le 1000000 ] || fail "$last wrote $(stat -c %s many.html) bytes"
has 'this page left out the lightest data:.* [0-9]+ layouts.*Raise --html-size' many.html
has 'struct s600 \{' many.html
"$DT" report -i many.data --html many.html 2>err
lacks 'left out the lightest' many.html

drive page.html <<'END'
show "first: " + TEXT(h2) + "|" + TEXT(.shares)
click nav a[title^="struct table"]
show TEXT(h2)
show document.querySelectorAll(".map .line").length + " lines"
show document.querySelector(".cell.sampled").title
show TEXT(.split pre.scroll)
click .copy
show "copy: " + TEXT(.copy)
click nav a[title^="struct </script>"][href^="#type"]
show TEXT(h2)
click .cell.sampled
show TEXT(#code h3)
show TEXT(#code mark) + "|" + TEXT(#code .source)
show document.images.length + " images, " + document.scripts.length + " scripts"
show getComputedStyle(document.body).backgroundColor
click #theme
visit -
show getComputedStyle(document.body).backgroundColor
click nav a[title=Sharing]
show TEXT(.finding)
END
has '^"first: Summary\|Where the latency went: 100.0% named data'
has '^"struct table<script<int>, long int>"$'
has '^"3 lines"$'
has '^"count at byte 136: 60 samples"$'
has 'script<int> \*keys;.*long int count;.*char gap\[128\];'
has '^"copy: (Copied|Selected)"$'
has '^"struct </script><!--<script>alert\(1\)</script>\\\\x1b\[2J'
has '^"Code that touches <img src=x>'
has '^"mov +\(%rdi\),%rax\|names.cc:[0-9]+  return odd->'
has '^"0 images, 2 scripts"$'
has '^"rgb\(255, 255, 255\)"$'
has '^"rgb\(20, 23, 28\)"$'
has '^"Contention.*HITM.*struct circle \+232 \(draws\)'

cat >store.c <<'END'
struct store { long hot, warm, unsampled; union { long as_number; double as_real; }; unsigned a:3, b:5; long slots[4096]; };
long read_hot(struct store *s) { return s->hot; }
long read_warm(struct store *s) { return s->warm; }
long read_number(struct store *s) { return s->as_number; }
void write_real(struct store *s, double x) { s->as_real = x; }
long sweep(struct store *s, long i) { return s->slots[i]; }
long scalar(long *counts, long i) { return counts[i]; }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o store store.c
long=$(printf 'a-long-name-%.0s' {1..12}).data
synthesize --output "$long" "$PWD/store" 'read_hot+0*40,r5=0x1000' 'read_warm+0' 'read_number+0*9' 'write_real+0*10' \
	'sweep+0*20' 'scalar+0*10' 'jit+0*10'
"$DT" report -i "$long" --html store.html 2>err
drive store.html <<'END'
type read_hot
press Enter
show "function: " + TEXT(main)
type store.c
press Enter
show "file: " + TEXT(main)
visit #type=long+int
show "scalar: " + TEXT(main)
type warm~
press Enter
visit -
show "field: " + TEXT(#code h3) + "|" + location.hash + "|" + document.title
show "shares: " + TEXT(main p) + "|" + TEXT(main thead) + "|" + document.querySelector(".pickable").textContent
show "one: " + TEXT(#code summary)
show "array: " + TEXT(.map button.hot)
show "lanes: " + ["as_number", "as_real", "a", "b"].map((name) => [...document.querySelectorAll(".cell")].find((cell) => cell.textContent.endsWith(name) && cell.textContent.length < name.length + 2).style.gridRowStart)
type unsampled
press Enter
show "cold: " + TEXT(#code)
type nothing-like-it
show "none: " + TEXT(.entries)
visit #type=struct+gone
show "gone: " + TEXT(h2)
visit #type=(unknown)
show "unknown: " + TEXT(main)
visit #
press Tab
press Enter
show "skip: " + document.activeElement.tagName
type store
press ArrowDown
press ArrowDown
press ArrowUp
show "arrows: " + document.activeElement.title + "|" + document.querySelectorAll("nav a[tabindex='0']").length
width 390
visit #type=struct+store
show "narrow: " + document.documentElement.scrollWidth
END
has '^"function: read_hot.*Data that it touches.*struct store.hot'
has '^"file: .*store.c.*read_hot.*struct store.hot.*sweep.*struct store.slots'
has '^"scalar: .*scalar\(\):counts\[\].*store.c:7'
has '^"field: Code that touches warm\|#type=struct\+store&field=warm\|struct store '
has '^"shares: 80.00% of the profile.*Share of the struct\|hot040050.00%'
has '^"one: 1 sample on a read '
has '^"array: [0-9]+ more lines of slots: 20 samples'
has '^"lanes: (1,2|2,1),(1,2|2,1)"$'
has '^"cold: .*unsampled.*no samples'
has '^"none: No match"$'
has '^"gone: Not in this profile"$'
has '^"unknown: .*JIT or BPF code.*made at run time.*What is missing'
has '^"skip: MAIN"$'
has '^"arrows: struct store\|1"$'
has '^"narrow: 390"$'
"$DT" report -i "$long" --html few.html --percent-limit 15 2>err
has 'counts' store.html
lacks 'counts\[' few.html

[ "$(uname -m)" = x86_64 ] || skip "the rest is written for x86-64"
cat >>store.c <<'END'
void _text(void) {}
void write_warm(struct store *s) { __asm__ volatile("incq %0" : "+m"(s->warm)); }
END
gcc -O2 -g -fcf-protection=none -mcmodel=kernel -fno-pie -nostdlib -static -Wl,-e,main,-T,"$CASES/support/kernel.lds" -o vmlinux store.c
synthesize --kernel --event timer --step 125000 --repeat 50 vmlinux {'read_hot+3,cpu=0','write_warm+4,cpu=1'}',r5=0xffff888000010000'
"$DT" report -k vmlinux --html kernel.html 2>err
drive kernel.html <<'END'
show "finding: " + TEXT(.finding)
visit #type=struct+store
show "objects: " + TEXT(.objects)
END
has '^"finding: False sharing.*\(hot\).*CPU 0.*read_hot'
has '^"objects: The samples fell on 1 object, in 1 cache line'
lacks HITM
