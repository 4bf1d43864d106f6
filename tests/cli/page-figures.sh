#!/bin/bash
# each figure of --html is that of report; and its links, its search, its history and its narrow and printed forms
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
cat >object.h <<'END'
typedef struct _object { long count; unsigned small:3, large:20; long *items; } Object;
static inline long count_of(struct _object *o) { long n; __asm__ volatile("mov %1, %0" : "=a"(n) : "m"(o->count)); return n; }
END
cat >main.c <<'END'
#include "object.h"
struct owner { long unused; long *numbers; };
__attribute__((noipa)) long first(long *numbers) { return *numbers; }
__attribute__((noipa)) long both(Object *o, struct owner *w) { return count_of(o) * (long)w->numbers; }
long small(Object *o) { return o->small; }
long *items(Object *o) { return o->items; }
long item(Object *o) { return *o->items; }
long hand(struct owner *w) { return first(w->numbers) + 1; }
long twice(long a) { return a * 2; }
int main(void) { return 0; }
END
# One function has the heaviest push, and another more in all.
echo '__asm__(".text; .type many, @function; many: .rept 40; push %rax; .endr; ret; .size many, 41;"
	".type single, @function; single: push %rax; ret; .size single, 2");' >>main.c
gcc -O2 -g -fcf-protection=none -o program main.c
call=$(objdump -d --no-show-raw-insn --disassemble=hand program | awk '/>:$/ { start = $1 } /call/ { sub(":", "", $1); print "0x" $1 " + 5 - 0x" start }')
synthesize --step 10000000 "$PWD/program" {'both+0*9','both+3*14','small+0*5','items+0*4','item+4*3','hand+0*3','twice+0*20'} \
	"first+0*30,chain=hand+$((call))" many+{0..39}'*2' 'single+0*7' 'jit+0*5'
"$DT" report --html page.html 2>err

for key in path type sym srcfile cause; do
	"$DT" report -q -v -s $key --full-source-path --json 2>err
done >reports
python3 - >steps <<'END'
import json, urllib.parse
for report, key, member in zip(map(json.loads, open("reports")), ("path", "type", "function", "file", "cause"),
                               ("full_path", "type", "symbol", "srcfile", "cause")):
    for row in report["groups"][0]["rows"]:
        name, share, samples = row[member], f"{row['percent'][0]:.2f}%", row["samples"][0]
        if key == "cause":
            print(f"visit #\nshow TEXT(.causes).includes({json.dumps(name.strip() + str(samples) + share)}) || {json.dumps(name)}")
        elif name and not name.startswith("??"):
            print("visit #" + urllib.parse.urlencode({key: name.strip()}))
            print(f"show TEXT(main p.faint).startsWith('{share} of the profile, {samples} sample') || TEXT(main)")
END
drive page.html <steps
lacks '^"'
(($(grep -c true out) >= 25)) || fail "only $(grep -c true out) figures were compared"

drive page.html <<END
show "shares: " + TEXT(.shares) + TEXT(header)
show "in time: " + [...document.querySelectorAll(".timeline div")].flatMap((column) => [...column.title.matchAll(/(\d+) sample/g)]).reduce((sum, found) => sum + +found[1], 0)
visit #function=hand
show "hand: " + TEXT(main)
visit #path=(stack)
show "stack: " + TEXT(tbody tr:first-child) + "|" + TEXT(tbody tr:last-child)
visit #path=(no+memory+access)
show "idle: " + TEXT(main)
show "list: " + TEXT(.entries)
type Object.count
press Enter
show "typedef: " + TEXT(h2) + "|" + TEXT(.aliases) + "|" + TEXT(#code h3)
show "holes: " + [...document.querySelectorAll(".line .hole, .line .outside")].map((node) => node.className + " " + node.style.gridArea)
type _object.count
show "tag: " + document.querySelectorAll(".entries a").length
type object.h:2
press Enter
show "line: " + TEXT(main)
type items[]
press Enter
click .types a
show "followed: " + TEXT(#code h3)
visit #type=Object&field=absent
show "absent: " + TEXT(#code)
width 1280x400
visit #path=(stack)
press PageDown
show "paged: " + (scrollY > 300)
type twice
press Enter
show "away: " + scrollY
type other
back -
show "back: " + (scrollY > 300) + "|" + document.querySelector("input").value
visit -
show "reloaded: " + (scrollY > 300) + "|" + document.querySelector("input").value
visit #
click nav a[title="(stack)"]
press PageDown
show "after a click: " + (scrollY > 300)
visit #
pages -
width 800
show "tablet: " + (document.querySelector("nav").offsetHeight < 80)
width 390
click .toggle
show "names: " + [...document.querySelectorAll("nav .name")].every((node) => node.offsetWidth && node.scrollWidth <= node.clientWidth)
visit #function=hand
show "numbers: " + [...document.querySelectorAll("td.numbers")].every((node) => node.getBoundingClientRect().right <= innerWidth)
END
has '^"shares: .*% instructions that touch no memory, 2.8% unknown data'
lacks inexact
has '^"in time: 180"$'
has '^"hand: hand1.67% of the profile, 3 samples, in its own code.*hands to other functions: 16.67% more.*struct owner.numbers\[\]'
has '^"stack: single\+0x0 *7.*\|The rest, each too light to list[0-9]+'
has '^"idle: .*12.78% of the profile, 23 samples'
lacks '^"idle: .*([rR]eads|writes)'
has '^"list: .*\(unknown, or no memory access\)15.56%'
has '^"typedef: (Object\|Also called struct _object|struct _object\|Also called Object)\|Code that touches count"$'
has '^"holes: hole 1 / 12 / span 2 / 17,outside 1 / 25 / span 2 / 65"$'
has '^"tag: 1"$'
has '^"line: .*object.h5.00% of the profile.*Line 2 in both'
lacks '^"line: .*owner'
has '^"followed: Code that touches items"$'
has '^"absent: .*has no member of that name'
for fact in 'paged: true' 'away: 0' 'back: true\|twice' 'reloaded: true\|twice' 'after a click: true' 'tablet: true' 'names: true' 'numbers: true'; do
	has "^\"$fact\"$"
done
has '^pages: [2-9]$'

# One field of each of 32,768 objects, which a sweep's samples seldom meet twice.
cp "$workloads/particle.h" "$workloads/particles.c" .
gcc -O2 -g -fcf-protection=none -o particles particles.c
seq -f 'step+0:beside,addr=%.0f' $((1 << 28)) $((512 * 31)) $((1 << 28 | 1 << 24)) | sort -R >missing
synthesize --memory --beside cpu-clock "$PWD/particles" @missing
"$DT" report --skid=off --html particles.html 2>err
drive particles.html <<'END'
click .hottest a
show TEXT(.objects) + TEXT(main pre) + "|" + document.querySelector("main pre").previousSibling.textContent
END
has 'fell on 1,058 objects, in 1,058 cache lines. They are spread over 1[56](\.[0-9])? MiB.*perf data-type.*\|To look further'

# Each function touches one cache line, before and after.
echo 'struct far { long a; char gap[200]; long b; }; long a(struct far *f) { return f->a; } long b(struct far *f) { return f->b; } int main() {}' >far.c
gcc -O2 -g -fcf-protection=none -o far far.c
synthesize "$PWD/far" 'a+0*50' 'b+0*50'
"$DT" report --html far.html 2>err
drive far.html <<'END'
visit #type=struct+far
show TEXT(#advice)
END
has 'fewer hot cache lines, though .*Hot cache lines21Cache lines that a loop or function touches11'

# Neighbours in one line, by the hardware's word.
cat >stats.c <<'END'
struct stats { long pushed, popped; };
void push(struct stats *s) { s->pushed++; }
void pop(struct stats *s) { s->popped++; }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o stats stats.c
synthesize --memory --comm qs --step 125000 --repeat 50 "$PWD/stats" push+0:pebs-hitm,tid=1,cpu=0,addr=0x1000 pop+0:pebs-hitm,tid=2,cpu=1,addr=0x1008
"$DT" report --html stats.html 2>err
drive stats.html <<'END'
show "finding: " + TEXT(.finding)
click .finding a[href*=advice]
show "cure: " + TEXT(#advice) + TEXT(.split pre.scroll)
END
has '^"finding: False sharing.*HITM.*Used by.*\(pushed\)505050thread 1 \('
has '^"cure: .*keeps written members out.*long int pushed.*(padding|aligned).*long int popped'
