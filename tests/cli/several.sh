#!/bin/bash
# several recordings, also of different builds, give the sums of their single reports
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
need gcc g++
# build NAME MEMBERS OTHER-MEMBERS [OWN-MEMBER]
build() {
	mkdir -p "$1"
	cat >"$1/p.c" <<-END
		struct inner { $3 };
		struct job { $2 };
		struct node { long $1_only; };
		#define USE(name, type, what) __attribute__((noipa)) long name(struct type *p) { return what; }
		USE(get_a, job, p->a) USE(get_b, job, p->b) USE(get_x, job, p->in.x) USE(get_slot, job, p->slots[2])
		USE(get_ab, job, p->a + p->b) USE(get_bc, job, p->b + p->c) USE(get_own, job, p->${4:-$1}) USE(get_node, node, p->$1_only)
		__attribute__((noipa)) void put(struct job *p) { p->a = 1; }
		int main(void) { return 0; }
	END
	(cd "$1" && gcc -O2 -g -fcf-protection=none -o p p.c)
}
build old 'long a; char p[120]; long b; char q[120]; long c, old, slots[4]; struct inner in;' 'long x, y;'
build new 'struct inner in; long new, slots[4], c; char q[120]; long b; char p[120]; long a;' 'long y, x;'
cycles() { synthesize --event precise --output "$@"; }
cycles old.data --host one "$PWD/old/p" 'get_a+0*10' 'get_x+0*20' 'get_own+0*5' 'get_node+0*7' 'get_slot+0*8'
cycles new.data --host two --comm other "$PWD/new/p" 'get_a+0*30' 'get_b+0*6' 'get_x+0*4' 'get_own+0*3' 'get_node+0*2' 'get_slot+0*5'

# A member has one row, at its offset in the first build. Structs that share only a name stay apart.
run report -n -i old.data -i new.data
has '^# Samples: 100 +of event'
has ' 40.00% +40 .*struct job \+0 \(a\)'
has ' 24 .*struct job \+0x130 \(in.x\)'
has ' 13 .*struct job \+0x120 \(slots\)'
has ' 6 .*struct job \+0x80 \(b\)'
run report -n -s type -i old.data -i new.data
has ' 91  struct job'
has ' 7  struct node \(/.*/old/p.c:3\)$'
has ' 2  struct node \(/.*/new/p.c:3\)$'
run report -n -s typecln,typeoff -i old.data -i new.data
has ' 40  struct job: cache-line 0 +struct job \+0 \(a\)'
run report -n -s tid -i old.data -i new.data
has ' 50 +4000:program'
has ' 50 +4000:other'

# A member that only a later build has is in no row of the first's bytes.
run report -n -i old.data -i new.data
has ' 3 .*struct job \+0x10 \(new\) in another build$'
run report -n -s typecln -i old.data -i new.data
has ' 40  struct job: cache-line 0$'
has ' 3  struct job: cache-line 0 in another build$'
run report --json -s typeoff,typecln -i old.data -i new.data
has '"type":"struct job","other_build_offset":16,"field":"new","other_build_cache_line":0,"samples":\[3\]'
check_schema out
# Nor is one of another size, or an element past the end. One within a changed struct is found, though the first has no samples on it.
build wide 'long a; int b; long c, wide, slots[2]; struct inner in;' 'long y, z, x;'
cycles wide.data "$PWD/wide/p" 'get_a+0'
run report -n -s typeoff,typecln -i wide.data -i old.data -i new.data
has ' 24  struct job \+0x40 \(in.x\) +struct job: cache-line 1$'
has ' 6  struct job \+0xb8 \(b\) in another build +struct job: cache-line 2 in another build$'
has ' 8  struct job \+0x120 \(slots\) in another build '
# The outer struct may be the same in both.
build swapped 'long a; char p[120]; long b; char q[120]; long c, old, slots[4]; struct inner in;' 'long y, x;' old
cycles swapped.data "$PWD/swapped/p" 'get_a+0'
run report -n -i swapped.data -i old.data
has ' 20 .*struct job \+0x138 \(in.x\)$'

run layout job -i new.data -i old.data
has 'job in .*/new/p: 91.00%, 91 samples'
has 'from 2 of 2 recordings'
has 'lacks the members of 5 samples: old\.'
has 'long int a; +/\* +312 +8 +40 +0 '
has '/\* +in.x +8 +8 +24 +0 '
has '^ \* +40 +0 +get_a  p.c:5'
run layout job -i old.data -i new.data
has 'long int b; +/\* +128 +8 +6 +0 '
has '/\* +in.x +304 +8 +24 +0 '
run layout inner -i old.data -i new.data
has 'long int x; +/\* +0 +8 +24 +0 '
run layout -E 1 -i old.data -i new.data
has 'Types left out: 2'
refuse "no sample of these recordings touches a type named 'absent'" layout absent -i old.data -i new.data

# An order that suits one run leaves c far from b, which the other uses with it.
cycles ab.data "$PWD/old/p" 'get_ab+0*100'
cycles bc.data "$PWD/new/p" 'get_bc+0*100'
run layout --suggest job -i ab.data
lacks 'long int c; .*hot'
run layout --suggest job -i ab.data -i bc.data
has 'hot cache lines +3 +1$'
has 'touches +2 +1$'
for member in a b c; do has "long int $member; .*hot"; done
run layout node -i ab.data -i new.data
has 'from 1 of 2 recordings'
if grep -q libclang "$BUILD/flags"; then
	cd old
	run layout --patch -i ../ab.data -i ../bc.data
	patch -s -p1 <out
	echo '_Static_assert(__builtin_offsetof(struct job, c) < 64 && __builtin_offsetof(struct job, b) < 64, "");' >>p.c
	gcc -fsyntax-only p.c || fail "the patch leaves b and c apart: $(cat out)"
	run layout --patch -i ../ab.data -i ../new.data
	has 'struct node: No patch: it has no samples in ../ab.data' err
	cd ..
fi

# A recording weighs as much as it has time, whatever its rate and its event: here 3 s and 1 s.
synthesize --event timer --output timer.data "$PWD/new/p" 'get_b+0*30,period=100000000'
cycles fast.data --flags 0x400 --period 70 "$PWD/new/p" 'get_a+0*70,period=12345'
run summary --skid=off -i timer.data -i fast.data
has '^ 75.0%  struct job.b'
has '^ 25.0%  struct job.a'
has '100 samples of cpu-clock, cycles'

# Two threads use one address, but in different recordings. Only the third has both.
for _ in $(seq 40); do echo "put+0:pebs-store,addr=0x9138,tid=1,cpu=1"$'\n'"get_b+0:pebs-hitm,addr=0x9130,tid=2,cpu=2"; done >both
grep put both >writes
sed 's/hitm/l1/; /put/d' both >reads
for name in both writes reads; do synthesize --memory --step 125001 --output $name.data "$PWD/new/p" @$name; done
run summary -i reads.data -i reads.data -i both.data
has 'False sharing: .*struct job.b'
has 'Seen in 1 of 3, in both.data: '
has 'perf data-type sharing -i both.data$'
run layout job --suggest -i reads.data -i both.data
tr -s '\n *' ' ' <out >joined
has 'objects and causes are from both.data.*Threads share lines' joined
synthesize --memory --step 125001 --output writes.data "$PWD/new/p" @writes 'get_a+0:pebs-l1,addr=0x9138,tid=1,cpu=1'
run summary -i writes.data -i reads.data
lacks 'sharing'

# Each list of each command's JSON holds the sums.
record_faults true
compile callers callers
"$DT" record -q -e page-faults:u -c 1 -o real.data -- ./callers >/dev/null 2>err || fail "cannot record: $(cat err)"
compile callers callers -Os
"$DT" record -q -e page-faults:u -c 1 -o small.data -- ./callers >/dev/null 2>err || fail "cannot record: $(cat err)"
cat >sums.py <<'END'
import collections, json, sys
def count(document):
    sums = collections.Counter()
    def rows(above, parent):
        for row in parent.get("rows", []):
            key = above + tuple(str(row.get(name)) for name in ("symbol", "full_path", "cause", "srcline", "caller", "comm", "dso"))
            sums[key] += row["period"][0]
            sums[key, "children"] += row.get("children_period", [0])[0]
            for chain in row.get("chains", []):
                sums[key, tuple(chain["frames"])] += chain["samples"]
            rows(key, row)
    for group in document.get("groups", []):
        rows(tuple(group["events"]), group)
    for name, key in ("causes", "cause"), ("paths", "full_path"), ("functions", "name"), ("findings", "kind"):
        for each in document.get(name, []):
            sums[name, each[key]] += each["samples"]
    for function in document.get("functions", []):
        for part in function["paths"]:
            sums[function["name"], document["paths"][part["path"]]["full_path"]] += part["samples"]
    for name, share in document.get("shares", {}).items():
        sums[name] += share["samples"]
    for layout in document.get("layouts", []):
        for field in layout["fields"]:
            sums[layout["name"], field["name"], "writes"] += field["writes"]
            for site in field["sites"]:
                sums[layout["name"], field["name"], site["function"], site.get("line")] += site["samples"]
    for other in document.get("other_types", []):
        sums[other["name"]] += other["samples"]
    return sums
merged, *singles = (count(json.load(open(name))) for name in sys.argv[1:])
expected = sum(singles, collections.Counter())
print("same" if +merged == expected and len(expected) > 1 else (merged - expected, expected - merged))
END
# has_sums COMMAND RECORDING...
has_sums() {
	local name singles=() inputs=() words
	read -ra words <<<"$1"
	for name in "${@:2}"; do
		run "${words[@]}" --json -i "$name.data"
		mv out "$name.json"
		singles+=("$name.json") inputs+=(-i "$name.data")
	done
	run "${words[@]}" --json "${inputs[@]}"
	python3 sums.py out "${singles[@]}" >compared
	has '^same$' compared
	cp out "${words[0]}.sum"
}
for command in summary 'layout -E 1000' 'report -s sym -g' 'report -H -s comm,dso,path,cause,srcline,caller'; do
	has_sums "$command" real small real
done
has_sums summary both reads both
check_schema summary.sum layout.sum report.sum
run summary --json -E 1 -i old.data -i new.data
has '"paths":\[\{"path":"struct job.a"[^]]*\]'
lacks 'job.b'
run script --header -F host,field -i old.data -i new.data -S get_a
[ "$(uniq -c out | tr -s ' \t\n' ' ')" = ' 1 host field 10 one a 30 two a ' ] || fail "'$last' gives $(cat out)"
has_sums 'report -s sym --time 0%-50%' old new

# Each base of a tuple has a member of one name.
cat >bases.cc <<'END'
template <int N> struct head { long value; };
struct pair : head<0>, head<1> { long own; };
extern "C" long second(pair *p) { return p->head<1>::value; }
extern "C" long first(pair *p) { return p->head<0>::value; }
pair global;
long get() { return global.own; }
long get(int) { return global.own; }
int main() {}
END
g++ -O2 -g -fcf-protection=none -o bases bases.cc
cycles bases.data "$PWD/bases" 'first+0*3' 'second+0*5'
run report -n -i bases.data -i bases.data
has ' 6 .*pair \+0 '
has ' 10 .*pair \+0x8 '
# Overloads that differ by an `int` are two functions.
cycles overloads.data "$PWD/bases" '_Z3getv+0*3' '_Z3geti+0*5'
has_sums summary overloads overloads

# Compilers spell a type in their own ways, and a member may grow.
need clang++
cat >box.cc <<'END'
template <class T, unsigned long N> KIND box { public: T item; int flag : WIDTH; long slots[LAST + 1]; };
using one = box<const unsigned long *, 4>;
extern "C" int flag(one *p) { return p->flag; }
extern "C" long last(one *p) { return p->slots[LAST]; }
int main() {}
END
g++ -O2 -g -fcf-protection=none -DKIND=struct -DWIDTH=4 -DLAST=3 -o by-gcc box.cc
clang++ -O2 -g -DKIND=class -DWIDTH=5 -DLAST=7 -o by-clang box.cc
cycles gcc.data "$PWD/by-gcc" 'flag+0*3' 'last+0*10'
cycles clang.data --name cpu-cycles:ppp "$PWD/by-clang" 'flag+0*4' 'last+0*20'
run report -n -s typeoff,path -i gcc.data -i clang.data
has ' 7 .*\(flag:4\)'
run layout -i gcc.data -i clang.data
has 'slots\[4\]; .* 30 +0 '
lacks 'lacks'
run summary --json -i gcc.data -i clang.data
has '"next":"perf data-type [^"]* -i gcc.data -i clang.data'

run report -n -i <(cat old.data) -i <(cat new.data)
has ' 40 .*struct job \+0 \(a\)'
refuse 'is a pipe, and layout reads' layout -i old.data -i <(cat new.data)
refuse 'cannot open absent.data' script -i old.data -i absent.data
lacks .
refuse 'timer.data measures time, and both.data measures latency' summary -i timer.data -i both.data
refuse 'only within its recording' report -s dcacheline -i both.data -i reads.data
refuse 'standard input cannot be one of several' report -i old.data -i -
refuse 'sharing reads one recording' sharing -i old.data -i new.data
refuse 'html shows one recording' report --html page -i old.data -i new.data
