#!/bin/bash
# layout --patch keeps the source's text, rewrites what lists members, and leaves alone what relies on an order
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need gcc g++ patch
grep -q libclang "$BUILD/flags" || skip "it was built without libclang"
members='long a; char pad[120]; long b; char more[120]; long c;'
source=p.c flags=

build() {
	# shellcheck disable=SC2086
	"$([ $source = p.c ] && echo gcc || echo g++)" -O2 -g -Wall -Werror -fcf-protection=none $flags -o p $source
}

# write CODE BODY: a program with `struct s` of the members, that code, and that body of main(), which has an `x`.
write() {
	printf '%s\n' '#include <'{stddef,stdio,stdlib,string}'.h>' "struct s { $members };" "$1" '#ifdef __cplusplus' 'extern "C"' '#endif' \
		'__attribute__((noipa)) long use(struct s *p) { return p->a + 2 * p->b + 3 * p->c; }' \
		"int main(void) { static struct s x; x.a = 1; x.b = 2; x.c = 3; ${2:-}; printf(\"%ld\\n\", use(&x)); }" >$source
	build
	synthesize "$PWD/p" 'use+0*100'
}

# The patched program must print the same.
apply() {
	./p >before
	cp $source kept
	run layout --patch
	last="$last of $(tail -n +5 $source)"
	cmp $source kept
	[ ! -s out ] || patch -s -p1 <out
	build || fail "'$last' does not compile: $(cat out)"
	./p | cmp - before || fail "'$last' changes what it prints: $(cat out)"
}

changes() {
	write "$@"
	apply
	has '^\+\+\+ b/p'
}

# says PATTERN CODE BODY
says() {
	write "${@:2}"
	apply
	has "$1" err
}

declines() {
	says "No patch: .*$1" "${@:2}"
	[ ! -s out ] || fail "'$last' has a patch: $(cat out)"
}

changes 'struct s all[] = { { 4, "x", 5, "y", 6 }, { 7, "z", 8 } };' 'x.a += use(all) + use(all + 1)'
has '\{ \.a = 4, \.pad = "x", \.b = 5, \.more = "y", \.c = 6 \}, \{ \.a = 7, \.pad = "z", \.b = 8 \}'
has 'struct s: .*touches in an object: 3.00, then 1.00' err
changes '#define OUTER(m) ((struct s *)((char *)(m) - offsetof(struct s, b)))' 'OUTER(&x.b)->c++'
lacks stays err
says 'p.c:7 initializes it in order, without all of its braces' '#pragma GCC diagnostic ignored "-Wmissing-braces"
struct s flat[1] = { 4, "x", 5 };' 'x.a += use(flat)'
says 'initializes it in order, in a way that cannot' '#define INIT { 4, "x", 5, "y", 6 }
struct s y = INIT;' 'x.a += use(&y)'
says 'more stays in place: p.c:[0-9]+ uses its offset' '' 'memset(&x, 0, offsetof(struct s, more))'
says 'a to b stay in place: p.c:[0-9]+ copies or clears a part' '' 'memset(&x, 0, 136)'
says 'b to c stay in place: .* several members' '' 'memset(&x.b, 0, 136)'
says 'a stays in place: .* casts it' 'struct head { long kind; };' 'x.c += ((struct head *)(void *)&x)->kind'
says 'a stays in place: p.c:6 .* union' 'union any { struct s s; struct { long kind; } head; } u = { .s.a = 5 };' 'x.c += u.head.kind'
says 'by their position' '' 'x.c += *(long *)((void *)&x + 128)'
says 'asserts an offset' '_Static_assert(offsetof(struct s, b) == 128, "");'
says 'a stays in place: p.c:6 copies or clears a part' '__attribute__((noipa)) void clear(void *any) { memset(any, 0, 8); }' 'clear(&x)'
says 'in code that this build leaves out' '#ifdef OTHER
struct s y = { 4, "x", 5 };
#endif'
declines 'p.c:[0-9]+ .* a file or a socket' '' 'fwrite(&x, sizeof(x), 1, stdout)'
declines 'p.c:6 .* a file or a socket' 'void save(const void *bytes, size_t size) { fwrite(bytes, size, 1, stdout); }' 'save(&x, sizeof(x))'
declines 'plain bytes' 'char wire[400];' 'memcpy(wire, &x, sizeof(x))'
changes 'static long next(void) { static long last; return ++last; }' 'struct s y = { .a = next(), .c = next(), .pad = "x" }, z = { next(), "x", next(), "y", next() }; x.a += use(&y) * 100 + use(&z)'
declines 'by their position' 'void dump(const unsigned char bytes[]) { for (int i = 0; i < 200; i++) printf("%x", bytes[i]); }' 'dump((void *)&x)'
by_a='static int by_a(const void *l, const void *r) { return (int)(((const struct s *)l)->a - ((const struct s *)r)->a); }'
says 'a stays in place: .* takes other data' "$by_a" 'long key = 1; x.c += !bsearch(&key, &x, 1, sizeof(x), by_a)'
says 'a stays in place: .* takes other data' "$by_a" 'x.c += by_a(&(long){ 1 }, &x)'
says 'a to b stay in place: .* takes other data' 'struct other { long skipped, a; char pad[120]; long b; } o = { .b = 5 };' \
	'void *volatile start = &o.a; x.c += ((struct s *)start)->b'
says 'c stays in place: .* compares its address' '' 'x.a += x.more < (char *)&x.c'
says 'a stays in place: .* 0 may stand for none' 'static volatile size_t offsets[] = { offsetof(struct s, b), 0 };' 'x.c += !offsets[0]'
says 'a stays in place: .* as that of the object' 'static void (*volatile destroy)(void *) = free;' \
	'struct s *p = calloc(1, sizeof(*p)); destroy(&p->a)'
says 'a stays in place: .* casts it' '#include <unistd.h>' 'int ends[2]; void *sent = &x, *got;
	if (pipe(ends) || write(ends[1], &sent, sizeof(sent)) < 0 || read(ends[0], &got, sizeof(got)) < 0) { return 1; } x.c += *(long *)got'
echo "struct s { $members }; long last(struct s *p) { return p->c; }" >copy.c
flags=copy.c says 'a to c stay in place: copy.c:1 also defines' 'long last(struct s *p);' 'x.a += last(&x)'
echo 'int main(void) { return 0; }' >>copy.c
changes '' # now that is another program
rm copy.c
for packing in 'struct __attribute__((packed, aligned(8))) s' '_Pragma("pack(push, 1)") struct s'; do
	write ''
	sed -i "s/^struct s {/$packing {/" p.c
	build
	synthesize "$PWD/p" 'use+0*100'
	apply
	has 'No patch: p.c:5 packs it' err
done
declines 'assembly' '' '__asm__ volatile("" :: "r"(&x) : "memory")'

members='char a; long b; char c;'
says 'allows no order' '' 'x.c += (unsigned long)&x == 24'
members='int a; long b; char pad[120]; int small; char more[120]; long c;'
says 'a to b stay in place' '' 'x.small = 4; memset(&x, 0, 8); x.c += x.small' # that ends in a hole

members='long a; /* must be first */
char pad[120];
#define FLAG 1
long b; // the flags
#if FLAG
char more[120];
#else
int other;
#endif
long c;'
says 'a stays in place: .* comment' ''
grep -A1 '^#define FLAG' p.c >out
has '^long b; // the flags$'

members='long a; char pad[120]; long b; char more[120]; long c;'
write ''
sed -i 's/long b;/long b, added;/' p.c
run layout --patch
has 'p.c has changed since the build' err
touch -r p p.c
sleep 0.2 && chmod +x p # as in a copy of the build, where only dates tell
run layout --patch
has 'p.c:5 has changed since the build' err
mv p.c moved.c
run layout --patch
has 'p.c is missing' err
flags=-DSIZE=3
write 'char sized[SIZE];'
run layout --patch
has "p.c uses it, and does not parse \(p.c:6: .*SIZE" err
run layout --patch --cflags -DSIZE=3
has '^\+\+\+ b/p.c'
mkdir build 'my tests'
echo '#include "../p.c"
struct s tested = { 4, "x", 5, "y", 6 };' >'my tests/t.c'
run layout --patch --cflags -DSIZE=3
has '^\+struct s tested = \{ \.a = 4'
printf '[{"directory": "%s", "file": "%s", "arguments": ["cc", "-DSIZE=3", "-fno-such-flag", "-MD", "-c", "%s"]},' "$PWD"{,/p.c,/p.c} >build/compile_commands.json
printf '{"directory": "%s/my tests", "file": "t.c", "command": "cc -DSIZE=3 -c t.c"}]' "$PWD" >>build/compile_commands.json
iconv -t UTF-16 build/compile_commands.json >compile_commands.json
refuse '^perf-data-type: ./compile_commands.json is not a list of commands in UTF-8' layout --patch
lacks YAML err
rm compile_commands.json
apply
has '\.a = 4' 'my tests/t.c'
rm -r build 'my tests' moved.c

# What a command hands past the driver counts, and its paths start in the command's folder.
mkdir -p build/deep
echo '#define WIDTH 120' >build/width.h
echo 'not for clang' >build/width.h.gch
members='long a; char pad[WIDTH]; long b; char more[DEPTH]; long c;' flags='-DWIDTH=120 -DDEPTH=120'
write ''
for words in '-Xclang -include-pch -Xclang absent.pch -Xclang -include -Xclang ../width.h -DDEPTH=120' \
	'-include ../width.h -Wp,-MMD,written.d,-DDEPTH=120' \
	'-I.. -Wp,-include,width.h -Xpreprocessor -D -Xpreprocessor DEPTH=120 -Xclang -load -Xclang absent.so'; do
	printf '[{"directory": "%s/build/deep", "file": "../../p.c", "command": "cc %s -c ../../p.c"}]' \
		"$PWD" "$words" >compile_commands.json
	run layout --patch
	has '^\+\+\+ b/p.c'
done
[ -z "$(find . -name written.d)" ] || fail "a parse wrote a file"
printf '%s\n' '#include <stdlib.h>' 'int chdir(const char *path) { abort(); }' | gcc -shared -fPIC -xc -o stay.so -
ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 LD_PRELOAD=$PWD/stay.so run layout --patch
has '^\+\+\+ b/p.c'
rm -r build compile_commands.json

# Only the system's folders hold installed programs.
members='long a; char pad[120]; long b; char more[120]; long c;' flags=
write ''
for folder in /library /usr/libs /lib64 /usr/lib; do
	mkdir -p "root$folder"
	cp -p p "root$folder"
	python3 - "$PWD/p" "$folder/p" <<-'END'
		import sys
		old, new = (name.encode() for name in sys.argv[1:])
		open("moved.data", "wb").write(open("perf.data", "rb").read().replace(old, new.ljust(len(old), b"\0")))
	END
	run layout --patch -i moved.data --symfs root
	case $folder in
	/library | /usr/libs) has '^\+\+\+ b/p.c' ;;
	*) has 'nothing to patch' err ;;
	esac
done
rm -r root

# What is beside the source, and what the recording shows.
echo 'class s(ctypes.Structure): _fields_ = [("a", c_long), ("pad", c_char * 120)]  # struct s' >binding.py
declines 'binding.py.* another language' ''
rm binding.py
touch p.c.in
declines generated ''
rm p.c.in
cat >mapped.c <<-END
	#include <sys/mman.h>
	struct s { $members };
	__attribute__((noipa)) void use(struct s *p) { p->c = 1; p->a = 2; p->b = 3; }
	int main(void) { char *all = mmap(0, 1 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0); for (int i = 0; i < 256; i++) use((void *)(all + 4096 * i)); }
END
gcc -O2 -g -o mapped mapped.c
record_faults -d ./mapped
run layout --patch s
has 'No patch: the recording has its objects in a mapped file or in shared memory' err
rm mapped*

source=p.cc flags=-std=c++20
cat >p.cc <<-END
	#include <cstdio>
	struct alignas(64) wide { long n; } one;
	struct s { long a; char pad[120]; long b; char more[120]; long c; wide &other = one; };
	extern "C" __attribute__((noipa)) long use(s *p) { return p->a + 2 * p->b + 3 * p->c; }
	int main() { static s x; x.b = 2; printf("%ld\n", use(&x)); }
END
build
synthesize "$PWD/p" 'use+0*100'
apply
has '^\+\+\+ b/p.cc' # a reference has a pointer's size and alignment
says 'without all of its braces' 'struct d : s {} y = { 4, "x", 5 };' 'x.a += use(&y)'
says 'without all of its braces' 'template <class T> struct box : T {}; box<s> y = { 4, "x", 5 };' 'x.a += use(&y)'
says 'without all of its braces' 'template <class T> struct box : s { T t; }; box<int> y = { 4, "x", 5 };' 'x.a += use(&y)'
for read in '*std::static_pointer_cast<long>(any)' 'std::static_pointer_cast<head>(any)->kind'; do
	says 'a stays in place: .* casts it' '#include <memory>
struct head { long kind; };' "std::shared_ptr<void> any = std::make_shared<s>(x); x.c += $read"
done
changes '#include <memory>' 'std::shared_ptr<void> any = std::make_shared<s>(x); x.c += std::static_pointer_cast<s>(any)->a'
lacks stay err
cat >p.cc <<-END
	#include <cstdio>
	template <class T> struct box { T a; char pad[120]; T b; char more[120]; T c; };
	extern "C" __attribute__((noipa)) long use(box<long> *p) { return p->a + 2 * p->b + 3 * p->c; }
	int main() { box<long> x{ 1, "", 2, "", 3 }; box<int> y{ 4, "", 5, "", 6 }; printf("%ld %d %d\n", use(&x), y.b, y.c); }
END
build
synthesize "$PWD/p" 'use+0*100'
apply
has '^\+template <class T> struct box'
changes 's y{ 4, "x", 5, "y", 6 }, z{ .a = 1, .c = 2 };' 'auto &[a, pad, b, more, c] = y; x.a += a + 5 * b + 7 * c + *pad + *more + use(&z)'
changes 's all[2] = { { 4, { 1, 2 }, 5, { 3 }, 6 } };' 'x.a += use(all)'
members='long a; private: char pad[120]; static long next() { static long n; return ++n; } public: long b = next(); private: char more[120]; public: long c, d;
	s() : a(5), pad{}, more{}, c(next()), d(c + a) {} long sum() { return b + 10 * d + *pad + *more; }'
changes '' 's y; x.a += y.sum()'
grep -q 'private:' p.cc

# The cures of sharing.
[ "$(uname -m)" = x86_64 ] || skip "the rest is written for x86-64"
source=p.c flags='' members='long a; char pad[120]; float sums[4]; char more[96]; long b; char last[120]; long c;'
for load in '_mm_load_ps(p->sums)' '*(__m128 *)p->sums'; do
	says 'a to sums stay in place: p.c:7 needs a member to be more aligned' "#include <xmmintrin.h>
__m128 load(struct s *p) { return $load; }"
done

source=p.c flags='-fsanitize=alignment -fno-sanitize-recover'
# contend ALLOCATION SAMPLE...
contend() {
	cat >p.c <<-END
		#include <stdio.h>
		#include <stdlib.h>
		struct cell { long ${fields:-n}; };
		long left, unused;
		long right;
		#define SAMPLED(name, place) __attribute__((no_sanitize_undefined)) void name(struct cell *p) { __asm__ volatile("incq %0; " #name "_done:" : "+m"(place)); }
		SAMPLED(add, p->n) SAMPLED(add_left, left) SAMPLED(add_right, right)
		int main(void) { struct cell *volatile all = $1; all[1].n = 1; ${4:-}; printf("%ld\n", all[1].n); }
	END
	build
	synthesize --event timer --step 125000 --repeat 100 "$PWD/p" "$2_done+0,tid=1,cpu=0,r5=0x10000" "$3_done+0,tid=2,cpu=1,r5=${second:-0x10008}"
	apply
}
contend 'malloc(2 * sizeof(struct cell))' add add
has '^\+struct __attribute__\(\(aligned\(64\)\)\) cell'
has 'aligned_alloc\(64, 2 \* sizeof'
contend 'calloc(2, sizeof(struct cell))' add add
has 'char line_padding1\[56\];'
lacks aligned
for use in 'volatile long *flat = &all->n; for (int i = 0; i < 2; i++) printf("%ld", flat[i])' \
	'fwrite(&all->n, 1, 16, stdout)' 'struct cell many[200000], *volatile last = many + 199999; last->n = 1' \
	'struct cell many[all->n + 200000], *volatile last = many + 199999; last->n = 1' \
	'struct cell same; same.n = 1; all[1].n += !__builtin_memcmp(&same, all + 1, sizeof(same))' \
	'enum { PER_LINE = 32 / sizeof(*all) }; all[1].n = PER_LINE' \
	'volatile size_t size = sizeof(*all); all[1].n += size <= 32' \
	'volatile size_t count = 4; all[1].n = (unsigned char)(count * sizeof(*all))'; do
	contend 'calloc(2, sizeof(struct cell))' add add "$use"
	has 'struct cell: No patch' err
	has '(Its size stays|It may not grow): p.c:8 ' err
done
contend 'calloc(2, sizeof(struct cell))' add add 'static struct cell two[2]; all[1].n = sizeof(two) / sizeof(*two)'
has line_padding
second=0x10010 fields='n, m' contend 'aligned_alloc(64, 4 * sizeof(struct cell))' add add
has 'Bytes: 16, then 80' err # so that four still fill whole lines
contend 'calloc(2, sizeof(struct cell))' add_left add_right
has '^\+__attribute__\(\(aligned\(64\)\)\) long right;'

# contend_in_class MEMBERS CODE: padding must not change how its objects are made or compared.
source=p.cc flags=-std=c++20
contend_in_class() {
	cat >p.cc <<-END
		#include <vector>
		struct cell { $1 };
		extern "C" void add(cell *p) { __asm__ volatile("incq %0; add_done:" : "+m"(p->n)); }
		$2
		int main() { std::vector<cell> all(2); return all.size() != 2; }
	END
	build
	synthesize --event timer --step 125000 --repeat 100 "$PWD/p" 'add_done+0,tid=1,cpu=0,r5=0x10000' 'add_done+0,tid=2,cpu=1,r5=0x10008'
	apply
}
rm p.c
contend_in_class 'long n = 0;' 'constinit cell early;'
has 'char line_padding1\[56\] = \{\};'
contend_in_class 'long n; cell() = default; constexpr cell(long first) : n(first) {}' 'constinit cell early(1);'
has 'char line_padding1\[56\] = \{\};'
contend_in_class 'long n; cell() = default; explicit cell(long first) : n(first) {}' 'void clear(cell *c) { __builtin_memset(c, 0, sizeof(*c)); }'
has 'char line_padding1\[56\];'
contend_in_class 'long n;' 'union any { cell one; long other; } plain;'
has 'char line_padding1\[56\];'
contend_in_class 'long n; bool operator==(const cell &) const = default;' ''
has 'It gets no padding: p.cc:2 may compare' err
