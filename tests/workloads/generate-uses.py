"""Writes a program with a random struct, and random uses that may rely on its order.

usage: generate-uses.py SEED c|cc

It writes p.SUFFIX and helpers.SUFFIX, and prints "safe" if no use relies on the order. The function
`use` reads three members. What the program prints must not change with any patch, also when it
reads the file that it saved in an earlier run.
"""
import random
import sys

random.seed(sys.argv[1])
is_cxx = sys.argv[2] == "cc"
count = random.randint(7, 12)
types = [random.choice(["char", "short", "int", "long", "long", "unsigned"]) for _ in range(count)]
lengths = [random.choice([0, 0, 0, 9, 17]) for _ in range(count)]
hot = [random.randint(0, 1), count // 2, count - random.randint(1, 2)]
for i in hot:
    types[i], lengths[i] = "long", 0
types[2], lengths[2] = types[count - 3], lengths[count - 3] = "long", 17
types[hot[1]], lengths[hot[1]] = "long", 0


def declaration(i):
    text = f"\t{types[i]} m{i}" + (f"[N{i}]" if lengths[i] else "") + ";" + random.choice(["", f" /* {i} */", f" // {i}"])
    text = random.choice(["{}", "{}", "{}", "#ifndef ABSENT\n{}\n#endif", "\t/* On it. */\n{}", "#ifdef ABSENT\n\tint absent;\n#endif\n{}"]).format(text)
    return "".join(f"#define N{n} {lengths[n]}\n" for n in range(count) if lengths[n] and i == n - (n > 0 and n % 3 == 0)) + text


def values(members):
    return ", ".join(f"{{ {i + 1}, 2 }}" if lengths[i] else str(i + 1) for i in members)


def some():
    return random.randrange(count)


def cast_to_head():
    n = random.randint(1, 2)
    head = " ".join(f"{types[i]} h{i}{f'[{lengths[i]}]' * bool(lengths[i])};" for i in range(n))
    return f"struct head {{ {head} }}; memset(&((struct head *)&x)->h{n - 1}, 0, 1);"


def clear_range():
    first, last = sorted(random.sample(range(count), 2))
    return f"memset(&x.m{first}, 0, offsetof(struct s, m{last}) - offsetof(struct s, m{first}));"


def bind():
    names = ", ".join(f"b{i}" for i in range(count))
    return f"auto &[{names}] = x; b{hot[1]} += 40;"


HELPERS = r"""
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
/* Each reads what an earlier run saved, or else saves it. */
void sync_file(const char *name, void *bytes, size_t size)
{
	FILE *f = fopen(name, "r");
	if (f ? !fread(bytes, size, 1, f) : !fwrite(bytes, size, 1, f = fopen(name, "w"))) abort();
	fclose(f);
}
void *map_file(const char *name, size_t size, int *is_new)
{
	*is_new = access(name, F_OK);
	int fd = open(name, O_RDWR | O_CREAT, 0600);
	return ftruncate(fd, size) ? NULL : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}
void clear(void *bytes, size_t size) { memset(bytes, 0, size); }
void copy(void *to, const void *from, size_t size) { memcpy(to, from, size); }
void *duplicate(const void *from, size_t size) { void *to = malloc(size); copy(to, from, size); return to; }
void *get_memory(size_t size) { void *p = calloc(1, size); if (!p) abort(); return p; }
void *checked(void *p) { if (!p) abort(); return p; }
long checksum(const void *bytes, size_t size) { long sum = 0; for (size_t i = 0; i < size; i++) sum = (sum * 3 + ((const char *)bytes)[i]) % 9973; return sum; }
long first_byte(const void *any) { return *(const char *)any; }
void apply(void (*visit)(void *), void *context) { visit(context); }
static void *slot;
void keep(void *any) { slot = any; }
void *kept(void) { return slot; }
void store(void **where, void *what) { *where = what; }
void *arena_alloc(size_t size) { static char *next; if (!next) next = (char *)malloc(65536); return (next += (size + 15) / 16 * 16) - (size + 15) / 16 * 16; }
void add_two(long *numbers) { numbers[0] += 5; numbers[1] += 7; }
void add_one(long *number) { *number += 5; }
void print_bytes(const char text[], size_t size) { for (size_t i = 0; i < size; i++) printf("%d", text[i]); }
"""
DECLARATIONS = """
void sync_file(const char *, void *, size_t), *map_file(const char *, size_t, int *), clear(void *, size_t), copy(void *, const void *, size_t);
void *duplicate(const void *, size_t), *get_memory(size_t), *checked(void *), apply(void (*)(void *), void *), keep(void *), *kept(void);
void store(void **, void *), *arena_alloc(size_t), add_two(long *), add_one(long *), print_bytes(const char[], size_t);
long checksum(const void *, size_t), first_byte(const void *);
struct writer { void (*run)(const char *, void *, size_t); void *data; size_t size; };
"""
TEMPLATES = """
template <class T> void sync_object(const char *name, T &object) { sync_file(name, reinterpret_cast<char *>(&object), sizeof(T)); }
template <class T, class... A> T make(A... values) { return T{ values... }; }
template <class T> struct box { T value; void save(const char *name) { sync_object(name, value); } void reset() { clear(&value, sizeof(T)); } };
template <class T> T twin(const T &object) { T other; memcpy(&other, &object, sizeof(T)); return other; }
"""
NUMBER = " ".join(f"x.m{i}{'[0]' * bool(lengths[i])} = {i + 2};" for i in range(count))
H = f"m{hot[1]}"
SAFE = [
    lambda: f"struct s y = {{ {values(range(count))} }}; x = y;",
    lambda: f"struct s y = {{ {', '.join(f'.m{i} = {i + 7}' for i in hot)} }}; x = y;",
    lambda: f"struct {{ int tag; struct s in; }} y = {{ 1, {{ {values(range(count))} }} }}; x = y.in;",
    lambda: f"((struct s *)((char *)&x.m{(i := some())} - offsetof(struct s, m{i})))->m{hot[0]}++;",
    lambda: "size_t size = sizeof(x); clear(&x, size);",
    lambda: f"struct s *y = (struct s *)duplicate(&x, sizeof(x)); y->{H}++; copy(&x, y, sizeof(*y)); free(y);",
    lambda: f"struct s *y = (struct s *)checked(get_memory(3 * sizeof(x))); y[2].{H} = 4; x = y[2]; free(y);"
    ' char *text = (char *)checked(get_memory(9)); sync_file("text", text, 9); free(text);',
    lambda: f"struct s *y = (struct s *)arena_alloc(sizeof(x)); *y = x; y->{H}++; x = *y; char *text = (char *)arena_alloc(4); strcpy(text, \"ab\"); puts(text);",
    lambda: "apply(bump, &x);",
    lambda: f"void *any; store(&any, &x); ((struct s *)any)->{H} += 3;",
    lambda: f"add_one(&x.{H}); clear(&x.m{hot[0]}, sizeof(long));",
    lambda: f'sync_file("member", &x.{H}, sizeof(x.{H}));',
    lambda: f"struct s y[3] = {{ x, x, x }}; y[0].{H} = 9; qsort(y, 3, sizeof(*y), compare); x = y[2];",
] + is_cxx * [
    bind,
    lambda: f"std::vector<s> all(3, x); all.push_back(x); all[3].{H}++; all.erase(all.begin()); x = all.back();",
    lambda: f"auto y = std::make_shared<s>(twin(x)); y->{H}++; x = *y;",
    lambda: "box<s> y{ x }; y.reset(); x = y.value;",
]
HAZARDS = [
    lambda: f"struct s y[2] = {{ {{ {values(range(random.randint(1, count)))} }} }}; x = y[0];",
    lambda: f"memset(&x, 0, offsetof(struct s, m{some()}));",
    lambda: f"memset((char *)&x + offsetof(struct s, m{(i := some())}), 0, sizeof(x) - offsetof(struct s, m{i}));",
    lambda: f"memset(&x, 0, {random.choice([1, 8, 16])});",
    lambda: f"union {{ struct s all; char first[{random.choice([1, 4])}]; }} u; u.all = x; u.first[0] = 9; x = u.all;",
    lambda: f"struct s y = {{ {', '.join(f'.m{i} = ' + ('{ next() }' if lengths[i] else 'next()') for i in range(count))} }}; x = y;",
    cast_to_head,
    clear_range,
    lambda: f'size_t size = sizeof(x); void *any = &x; {NUMBER} sync_file("a", any, size);',
    lambda: f'struct writer w = {{ sync_file, &x, sizeof(x) }}; {NUMBER} w.run("b", w.data, w.size);',
    lambda: f'int is_new; void *any = map_file("c", sizeof(x), &is_new); struct s *y = (struct s *)checked(any); {NUMBER} if (is_new) *y = x; x = *y;',
    lambda: f'char *wire = (char *)get_memory(1024); {NUMBER} copy(wire, &x, sizeof(x)); sync_file("d", wire, 1024); copy(&x, wire, sizeof(x)); free(wire);',
    lambda: f'{NUMBER} keep(&x); sync_file("e", kept(), sizeof(x));',
    lambda: f'void *any; {NUMBER} store(&any, &x); sync_file("f", any, sizeof(x));',
    lambda: f'{NUMBER} size_t address = (size_t)&x; sync_file("g", (void *)address, sizeof(x));',
    lambda: f"{NUMBER} apply(save, &x);",
    lambda: f"{NUMBER} x.{H} = checksum(&x, sizeof(x));",
    lambda: f"{NUMBER} x.{H} = first_byte(&x);",
    lambda: f"{NUMBER} print_bytes({'(const char *)' if is_cxx else '(void *)'}&x, sizeof(x));",
    lambda: f"size_t size = {random.choice([8, 24, 160])}; clear(&x, size);",
    lambda: "size_t size = sizeof(x) / 2; clear(&x, size);",
    lambda: f"clear(&x.{H}, 16);",
    lambda: f"add_two(&x.{H});",
    lambda: f"struct s y = x; y.m2[0] = 2; x.{H} = 2; x.{H} = memcmp(&x, &y, sizeof(x)) < 0;",
] + is_cxx * [
    lambda: f'{NUMBER} sync_object("h", x);',
    lambda: f'{NUMBER} box<s> y{{ x }}; y.save("i"); x = y.value;',
    lambda: f'{NUMBER} std::vector<s> all(2, x); sync_file("j", all.data(), 2 * sizeof(s)); x = all[1];',
    lambda: f'{NUMBER} std::vector<void *> all{{ &x }}; sync_file("k", all[0], sizeof(s));',
    lambda: f'{NUMBER} auto save_any = [](void *any) {{ sync_file("l", any, sizeof(s)); }}; save_any(&x);',
    lambda: f"x = make<s>({', '.join(f'({types[i]})3' for i in range(count) for _ in range(lengths[i] or 1))});",
]

is_safe = random.random() < 0.5
uses = random.sample(SAFE, random.randint(1, 3) - (not is_safe)) + random.sample(HAZARDS, not is_safe)
lines = [f"#include <{name}>" for name in ["stddef.h", "stdio.h", "stdlib.h", "string.h"] + ["memory", "vector"] * is_cxx]
lines += ["struct s {", *map(declaration, range(count)), "};", DECLARATIONS, TEMPLATES * is_cxx]
lines += ['extern "C"' * is_cxx + " __attribute__((noipa)) long use(struct s *p) { return " + " + ".join(f"p->m{i}" for i in hot) + "; }"]
lines += [f"static void bump(void *any) {{ ((struct s *)any)->{H}++; }}", 'static void save(void *any) { sync_file("m", any, sizeof(struct s)); }']
lines += [f"static int compare(const void *a, const void *b) {{ return ((const struct s *)a)->{H} > ((const struct s *)b)->{H}; }}"]
lines += ["static char next(void) { static char last; return ++last; }"]
lines += ["int main(void)\n{\n\tstruct s x;"]
for make in uses:
    lines += ["\tmemset(&x, 1, sizeof(x));\n\t{ " + make() + " }"]
    for i in range(count):
        lines += [f'\tprintf("%ld %ld\\n", (long)x.m{i}{"[0]" * bool(lengths[i])}, (long)x.m{i}{f"[N{i} - 1]" * bool(lengths[i])});']
open(f"p.{sys.argv[2]}", "w").write("\n".join(lines) + "\n\treturn 0;\n}\n")
open(f"helpers.{sys.argv[2]}", "w").write(HELPERS)
print("safe" if is_safe else "hazard")
