"""Prints a program with a random struct, and random uses that may rely on its order.

usage: generate-uses.py SEED c|cc

Its function `use` reads three members. What the program prints must not change with any patch.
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


USES = [
    lambda: f"struct s y = {{ {values(range(count))} }}; x = y;",
    lambda: f"struct s y[2] = {{ {{ {values(range(random.randint(1, count)))} }} }}; x = y[0];",
    lambda: f"struct s y = {{ {', '.join(f'.m{i} = {i + 7}' for i in hot)} }}; x = y;",
    lambda: f"struct {{ int tag; struct s in; }} y = {{ 1, {{ {values(range(count))} }} }}; x = y.in;",
    lambda: f"memset(&x, 0, offsetof(struct s, m{some()}));",
    lambda: f"memset((char *)&x + offsetof(struct s, m{(i := some())}), 0, sizeof(x) - offsetof(struct s, m{i}));",
    lambda: f"memset(&x, 0, {random.choice([1, 8, 16])});",
    lambda: f"((struct s *)((char *)&x.m{(i := some())} - offsetof(struct s, m{i})))->m{hot[0]}++;",
    lambda: f"union {{ struct s all; char first[{random.choice([1, 4])}]; }} u; u.all = x; u.first[0] = 9; x = u.all;",
    cast_to_head,
    clear_range,
] + [bind] * is_cxx

print("#include <stddef.h>\n#include <stdio.h>\n#include <string.h>\nstruct s {", *map(declaration, range(count)), "};", sep="\n")
print('extern "C"' * is_cxx, "__attribute__((noipa)) long use(struct s *p) { return", " + ".join(f"p->m{i}" for i in hot), "; }")
print("int main(void)\n{\n\tstruct s x;")
for make in random.sample(USES, random.randint(1, 3)):
    print("\tmemset(&x, 1, sizeof(x));\n\t{", make(), "}")
    for i in range(count):
        print(f'\tprintf("%ld %ld\\n", (long)x.m{i}{"[0]" * bool(lengths[i])}, (long)x.m{i}{f"[N{i} - 1]" * bool(lengths[i])});')
print("\treturn 0;\n}")
