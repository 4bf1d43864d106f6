# SPDX-License-Identifier: GPL-2.0-or-later
"""Seeded programs in C and C++. Each first prints where its objects are, the best path for each, and where its pointers lead."""
import random
from dataclasses import dataclass

STRUCTS = 9
FUNCTIONS = 70
SCALARS = ("char", "short", "int", "long", "double")

HEAD = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define APART static __attribute__((noinline))
#define N 256
/* Functions such as strlen read a little around their string. */
#define GUARD 256
static void tell(const void *at, long size, long guard, const char *path)
{
	printf("%lu %lu %s\n", (unsigned long)at - guard, (unsigned long)at + size + guard, path);
}
static void tell_pointer(const void *at, const void *target, long size)
{
	printf("%lu %lu %lu\n", (unsigned long)target, (unsigned long)target + size, (unsigned long)at);
}
static void *buffer(long size, const char *path)
{
	char *bytes = (char *)calloc(1, size + 2 * GUARD) + GUARD;
	tell(bytes, size, GUARD, path);
	return memset(bytes, 1, size - 1);
}
APART long sum_bytes(const void *data, long n)
{
	long sum = 0;
	while (n--)
		sum = sum * 3 + ((const unsigned char *)data)[n];
	return sum;
}
APART long sum_rest(long skip, const void *data, long n) { return sum_bytes((const char *)data + skip, n - skip); }
APART long sum_second(const void *first, const void *second, long n) { return sum_bytes(second, n + !first); }
APART long sum_first(const void *first, const void *second, long n) { return *(const char *)first + sum_bytes(first, n + !second); }
APART void *either(void *first, void *second, long which) { return which & 1 ? first : second; }
long (*volatile summers[])(const void *, const void *, long) = { sum_first, sum_second };
"""

CXX_HEAD = r"""
#include <memory>
#include <numeric>
#include <vector>
template <class T> class Array {
	T *items = nullptr;
	long used = 0;
public:
	void adopt(void *memory) { items = static_cast<T *>(memory), used = N; }
	T &operator[](long i) { return items[i]; }
	T *data() { return items; }
};
"""

HELPERS = """
APART long sum_@(const @ *at, long n) { long sum = 0; for (long i = 0; i < n; i++) sum = sum * 3 + (long)at[i]; return sum; }
static inline long walk_@(@ *at, @ *end) { long sum = 0; for (; at < end; at += 2) sum ^= (long)*at + sum / 2; return sum; }
APART void mix_@(@ *to, const @ *from, long n) { while (n--) to[n * 7 % N] = from[n]; }
"""

# A and B are buffers of one type @, and X is a scalar.
STATEMENTS = (
    "s += (long)X;",
    "X = (long)X + (s & 1);",
    "for (long i = 0; i < n; i++) s += (long)A[i * 5 % N];",
    "for (long i = 0; i < n; i++) A[i] = 1 + (i & 7);",
    "for (long i = 1; i < n; i++) s += (long)A[i - 1] * (long)B[i] + (long)X;",
    "for (long i = 0; i < n; i++) s += (long)A[(long)B[i] & (N - 1)];",
    "{ @ *p = &A[0]; for (long i = n; i--; p++) s = s * 3 + (long)*p; }",
    "s += sum_@(&A[0], n);",
    "s += sum_@(&A[3], n) + sum_@(&B[0], n / 2);",
    "s += walk_@(&A[0], &A[0] + n);",
    "s += sum_@(s & 1 ? &A[0] : &B[0], n);",
    "{ @ *p = &A[0], *q = &B[0], *t; for (long i = 0; i < n; i++) { s += (long)p[i]; t = p, p = q, q = t; } }",
    "mix_@(&A[0], &B[0], n);",
    "s += sum_bytes(&A[0], n);",
    "s += sum_rest(n / 4, &A[0], n);",
    "s += summers[n >> 1 & 1](&A[0], &B[0], n);",
    "{ @ *p = (@ *)either(&A[0], &B[0], s); for (long i = 0; i < n; i++) s += (long)p[i * 3 % N]; }",
    "memset(&A[0], 1, n * sizeof(@));",
    "memmove(&A[0], &B[0], n * sizeof(@));",
    "s += memcmp(&A[0], &B[0], n * sizeof(@));",
    "s += !memchr(&A[0], 77, n * sizeof(@));",
)


@dataclass(frozen=True)
class Member:
    name: str
    kind: str
    type: str  # a scalar's name, or the number of a struct


class Generator:
    def __init__(self, seed: int, is_cxx: bool) -> None:
        self.random = random.Random(seed)
        self.is_cxx = is_cxx
        self.accessors: list[str] = []
        self.structs = [self.make_members(number) for number in range(STRUCTS)]

    def make_members(self, number: int) -> list[Member]:
        kinds = ["scalar", "scalar", "array", "buffer", "buffer", *["vector", "own"] * self.is_cxx]
        members = [Member(f"m{i}", kind, self.random.choice(SCALARS))
                   for i, kind in enumerate(["scalar", "buffer", *self.random.choices(kinds, k=self.random.randint(2, 6))])]
        for i in range(2 if number + 1 < STRUCTS else 0):
            kind = self.random.choice(["pointer", "embedded", "several", *["unique"] * self.is_cxx])
            members.append(Member(f"c{i}", kind, str(self.random.randint(min(number + 2, STRUCTS - 1), STRUCTS - 1))))
        self.random.shuffle(members)
        return members

    def declare(self, number: int) -> str:
        forms = {"scalar": "{type} {name}", "array": "{type} {name}[N]", "buffer": "{type} *{name}", "vector": "std::vector<{type}> {name}",
                 "own": "Array<{type}> {name}", "pointer": "struct S{type} *{name}", "several": "struct S{type} *{name}",
                 "embedded": "struct S{type} {name}", "unique": "std::unique_ptr<S{type}> {name}"}
        members = "".join(f"\t{forms[each.kind].format(type=each.type, name=each.name)};\n" for each in self.structs[number])
        return f"struct S{number} {{\n{members}}};\n"

    def fill(self, number: int) -> str:
        lines = [f'tell(o, sizeof(*o), 0, "S{number}.*");']
        for member in self.structs[number]:
            at, path, kind = f"o->{member.name}", f"S{number}.{member.name}", member.type
            make = f"new S{kind}[2]()" if self.is_cxx else f"calloc(2, sizeof(struct S{kind}))"
            if member.kind != "embedded":
                lines.append(f'tell(&{at}, sizeof({at}), 0, "{path}{"[]" * (member.kind == "array")}");')
            lines.append({"buffer": f'{at} = ({kind} *)buffer(N * sizeof({kind}), "{path}[]");',
                          "own": f'{at}.adopt(buffer(N * sizeof({kind}), "{path}[]"));',
                          "vector": f'{at}.assign(N + GUARD, 1); tell({at}.data(), (N + GUARD) * sizeof({kind}), 0, "{path}[]");',
                          "pointer": f"{at} = {make}; fill{kind}({at});",
                          "several": f"{at} = {make}; fill{kind}({at}); fill{kind}({at} + 1);",
                          "embedded": f"fill{kind}(&{at});",
                          "unique": f"{at}.reset(new S{kind}()); fill{kind}({at}.get());"}.get(member.kind, ""))
            if member.kind in ("buffer", "own", "vector", "pointer", "several", "unique"):
                count = {"pointer": "1", "unique": "1", "several": "2", "vector": "(N + GUARD)"}.get(member.kind, "N")
                first = f"*{at}" if member.kind == "unique" else f"{at}[0]"
                lines.append(f"tell_pointer(&{at}, &{first}, {count} * sizeof({first}));")
        return f"APART void fill{number}(struct S{number} *o)\n{{\n" + "".join(f"\t{line}\n" for line in lines if line) + "}\n"

    def reach(self, root: int) -> tuple[str, int]:
        """An expression for a pointer to some struct, and that struct's number."""
        at, number = ("o", root) if self.random.random() < 0.85 else ("top", 0)
        while (links := [each for each in self.structs[number] if each.type.isdigit()]) and self.random.random() < 0.55:
            link = self.random.choice(links)
            form = {"embedded": "(&{}->{})", "several": "({}->{} + (n & 1))", "unique": "{}->{}.get()"}.get(link.kind, "{}->{}")
            at, number = form.format(at, link.name), int(link.type)
        return at, number

    def place(self, root: int, kinds: tuple[str, ...], scalar: str) -> tuple[str, str]:
        """An expression for a member of one of these kinds, and its type. `scalar` is the type that it must have, or empty."""
        for _ in range(20):
            at, number = self.reach(root)
            members = [each for each in self.structs[number] if each.kind in kinds and scalar in ("", each.type)]
            if not members:
                continue
            member = self.random.choice(members)
            if member.kind == "scalar" or self.random.random() < 0.75:
                return f"{at}->{member.name}", member.type
            name, manner = f"get{len(self.accessors)}", self.random.choice(["APART", "static inline"])
            self.accessors.append(f"{manner} {member.type} *{name}(struct S{number} *o) {{ return &o->{member.name}[0]; }}\n")
            return f"{name}({at})", member.type
        return f"table_{scalar}", scalar

    def statement(self, root: int) -> str:
        buffers = ("array", "buffer", "vector", "own")
        first, scalar = self.place(root, buffers, "")
        parts = {"A": first, "B": self.place(root, buffers, scalar)[0], "X": self.place(root, ("scalar",), "")[0], "@": scalar}
        return "".join(parts.get(letter, letter) for letter in self.random.choice(STATEMENTS))

    def source(self) -> str:
        roots = [self.random.randrange(STRUCTS) for _ in range(FUNCTIONS)]
        functions = [f"APART long run{i}(struct S{root} *o, long n)\n{{\n\tlong s = n;\n" +
                     "".join(f"\t{self.statement(root)}\n" for _ in range(self.random.randint(1, 4))) + "\treturn s;\n}\n"
                     for i, root in enumerate(roots)]
        make = "new S{0}()" if self.is_cxx else "calloc(1, sizeof(struct S{0}))"
        return "".join([
            HEAD, CXX_HEAD * self.is_cxx,
            *(HELPERS.replace("@", scalar) + f"{scalar} table_{scalar}[N + GUARD];\n" for scalar in SCALARS),
            *(self.declare(number) + self.fill(number) for number in reversed(range(STRUCTS))),
            "struct S0 *top;\n", *self.accessors, *functions,
            "int main(int count, char **words)\n{\n\tvolatile long s = 0;\n",
            *(f"\tstruct S{number} *o{number} = {make.format(number)};\n\tfill{number}(o{number});\n" for number in range(STRUCTS)),
            *(f'\ttell(table_{scalar}, sizeof(table_{scalar}), 0, "table_{scalar}[]");\n' for scalar in SCALARS),
            '\ttop = o0;\n\ttell(&top, sizeof(top), 0, "top");\n\ttell_pointer(&top, top, sizeof(*top));\n\tfor (long i = atol(words[count - 1]); i--;) {\n',
            *(f"\t\ts += run{i}(o{root}, 100 + (i & 127));\n" for i, root in enumerate(roots)),
            "\t}\n}\n"])
