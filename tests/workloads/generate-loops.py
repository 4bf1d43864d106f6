"""Writes a program with a random loop that goes through an array of indexes.

usage: generate-loops.py SEED c|cc

It writes p.SUFFIX, and prints the line of the indirect access, and "safe" if a look-ahead can be
right there. Each array is exactly as long as the loop needs, and what the loop does not read through
is no valid index. So AddressSanitizer stops a look-ahead that reads too much.
"""
import random
import sys

random.seed(sys.argv[1])
is_cxx = sys.argv[2] == "cc"
length = random.choice([0, 1, 3, 4, 5, 9, 40, 200])
counter = random.choice(["int", "long", "unsigned", "size_t"])

# The loop's head, the element of c that a pass is at, and the end of its body.
LOOPS = [
    (f"for ({counter} i = 0; i < n; i++)", "c[i]", ""),
    (f"for ({counter} i = 0; n > i; i += 2)", "c[i]", ""),
    (f"for ({counter} i = 0; i != n; ++i)", "c[i]", ""),
    (f"for ({counter} i = 1; i <= n; i++)", "c[i - 1]", ""),
    ("for (int i = n - 1; i >= 0; i--)", "c[i]", ""),
    (f"for ({counter} i = n; i > 0; i--)", "c[i - 1]", ""),
    ("for (const int *p = c, *end = c + n; p < end; p++)", "*p", ""),
    ("const int *p = c; while (p != c + n)", "*p", "p++;"),
    (f"{counter} i = 0; while (i < n)", "c[i]", "i += 3;"),
    (f"for ({counter} i = n; i-- > 0;)", "c[i]", ""),
    (f"for ({counter} i = 0; i + 1 < n; i += 2)", "c[i + 1]", ""),
    ("const int *p = c; while (n--)", "*p", "p++;"),
    ("for (int row = 0; row < ROWS; row++) for (long i = starts[row]; i < starts[row + 1]; i++)", "c[i]", ""),
    ("for (int row = 0; row < ROWS; row += 2) for (long i = starts[row]; i < starts[row + 1]; i++)", "c[i]", ""),
] + is_cxx * [
    ("for (int each : v)", "each", ""),
    ("for (const auto &each : v)", "each", ""),
    ("for (auto it = v.begin(); it != v.end(); ++it)", "*it", ""),
    ("for (size_t i = 0; i < v.size(); i++)", "v[i]", ""),
]
ACCESSES = [
    "sum += a[@];",
    "a[@] += 2;",
    "sum += a[b[@]];",
    "sum += nodes[@]->value;",
    "int k = @; if (k % 3) sum += a[k];",
    "int k = @; if (k % 2) { $ continue; } sum += a[b[k]] + b[k];",
    "struct node *node = nodes[@]; sum += node->value;",
    "sum += value_of(nodes[@]);",
    "sum += a[mix(@) % SIZE];",
    "unsigned char k = @ + 256; sum += a[b[k]];",
]
# Each has what goes before the loop, and the loop. They are given an `n` beyond the array's end.
TOO_FAR = "n += 1000;"
HAZARDS = [
    (TOO_FAR, "for (int i = 0; i < n; i++) { if (i == LENGTH) break; sum += a[c[i]]; }"),
    (TOO_FAR, "for (int i = 0; i < n; i++) { if (i == LENGTH) return sum; sum += a[c[i]]; }"),
    (TOO_FAR, "for (int i = 0; i < n; i++) { if (i == LENGTH) goto out; sum += a[c[i]]; } out:;"),
    (TOO_FAR, "for (int i = 0; i < n; i++) { stop_at(i, sum); sum += a[c[i]]; }"),
    (TOO_FAR, "for (int i = 0; i < n && i < LENGTH; i++) sum += a[c[i]];"),
    (TOO_FAR, "for (int i = 0; i < n; i++) if (i < LENGTH) sum += a[c[i]];"),
    (TOO_FAR, "for (int i = 0; i < n; i++) { if (i >= LENGTH) continue; sum += a[c[i]]; }"),
    (TOO_FAR, "for (int i = 0; i < n; i++) sum += i < LENGTH && a[c[i]];"),
    (TOO_FAR, "for (int i = 0; i < n; i++) sum += i < LENGTH ? a[c[i]] : 1;"),
    (TOO_FAR, "for (int i = 0; i < n; i++) switch (i < LENGTH) { case 1: sum += a[c[i]]; }"),
    ("if (n) n += 1000;", "for (int i = 0; i < n; i++) { sum += a[c[i]]; n = LENGTH; }"),
    ("if (n) n += 1000; int *limit = &n;", "for (int i = 0; i < n; i++) { sum += a[c[i]]; *limit = LENGTH; }"),
    ("const int *p = c;", "while (n--) { int k = *p++; sum += a[k]; }"),
    ("const int *p = c; n *= 2;", "while (n--) { sum += a[*p]; p += n % 2 == 0; }"),
    ("bound = n ? n + 1000 : 0;", "for (int i = 0; i < bound; i++) { sum += a[c[i]]; shorten(); }"),
    ("if (n) n += 1000;", "for (int i = 0; i < n; i++) { sum += a[c[i]]; if (i == LENGTH - 1) i = n; }"),
    ("for (int i = 1; i < n; i++) c[i] = WILD;", "for (int i = 0; i < n; i++) { sum += a[b[c[i]]]; if (i + 1 < n) c[i + 1] = i % SIZE; }"),
    ("int *same = c; for (int i = 1; i < n; i++) c[i] = WILD;", "for (int i = 0; i < n; i++) { sum += a[b[c[i]]]; if (i + 1 < n) same[i + 1] = i % SIZE; }"),
    ("for (int i = 1; i < n; i += 2) c[i] = WILD;", "for (int i = 0; i < n; i++) if (c[i] < SIZE) sum += a[b[c[i]]];"),
    ("struct node *some[SIZE] = { nodes[0] };", "for (int i = 0; i < n; i++) if (some[c[i]]) sum += a[some[c[i]]->value];"),
    ("struct node *none = n < 0 ? nodes[0] : NULL;", "for (int i = 0; i < n; i++) { int k = c[i]; if (none) sum += a[k + none->value]; }"),
    ("int zero = n < 0;", "for (int i = 0; i < n; i++) { int k = c[i]; if (zero) sum += a[k / zero]; }"),
    ("", "for (int i = 0; i < n; i++) sum += a[counted(c[i])] + bound;"),
    ("starts[ROWS] += 1000;", "for (int row = 0; row < ROWS; row++) if (row < ROWS - 1) for (long i = starts[row]; i < starts[row + 1]; i++) sum += a[c[i]];"),
    ("starts[ROWS] += 1000;", "for (int row = 0; row < ROWS; row++) { if (row == ROWS - 1) break; for (long i = starts[row]; i < starts[row + 1]; i++) sum += a[c[i]]; }"),
    ("starts[ROWS] += 1000;", "for (int row = 0; row < ROWS; row++) { starts[ROWS] = row == ROWS - 1 ? LENGTH : starts[ROWS]; for (long i = starts[row]; i < starts[row + 1]; i++) sum += a[c[i]]; }"),
] + is_cxx * [
    (TOO_FAR, "try { for (int i = 0; i < n; i++) { v.at(i); sum += a[c[i]]; } } catch (...) {}"),
    (TOO_FAR, "try { for (int i = 0; i < n; i++) { if (i == LENGTH) throw 1; sum += a[c[i]]; } } catch (int) {}"),
    ("if (n) n += 1000; int &limit = n;", "for (int i = 0; i < n; i++) { sum += a[c[i]]; limit = LENGTH; }"),
    ("if (n) n += 1000; auto cut = [&] { n = LENGTH; };", "for (int i = 0; i < n; i++) { sum += a[c[i]]; cut(); }"),
]

is_safe = random.random() < 0.5
if is_safe:
    head, element, end = random.choice(LOOPS)
    body = random.choice(ACCESSES).replace("@", f"({element})" if element[0] == "*" else element).replace("$", end) + " " + end
    is_block = body.count(";") > 1 or random.random() < 0.5
    before, loop = "", head + random.choice([" ", "\n\t\t"]) + (f"{{ {body} }}" if is_block else body)
    # A pass that is left out reads no b[k].
    is_safe = "continue" not in body
else:
    before, loop = random.choice(HAZARDS)

text = "#include <stdio.h>\n#include <stdlib.h>\n" + "#include <vector>\n" * is_cxx + f"""#define LENGTH {length}
#define SIZE 50
#define ROWS 4
#define WILD 100000000
struct node {{ long value; }};
int bound;
static long value_of(const struct node *node) {{ return node->value; }}
static unsigned mix(unsigned key) {{ key ^= key >> 3; return key * 2654435761u; }}
static void stop_at(int i, long sum) {{ if (i == LENGTH) {{ printf("%ld\\n", sum); exit(0); }} }}
static void shorten(void) {{ bound = LENGTH; }}
static int counted(int k) {{ bound++; return k; }}
long walk(long *a, const short *b, int *c, struct node **nodes, long *starts, int n)
{{
	long sum = 0;
	{"std::vector<int> v(c, c + n);" * is_cxx}
	{before}
	{loop}
	return sum + a[7];
}}
int main(void)
{{
	long *a = (long *)malloc(SIZE * sizeof(long)), starts[] = {{ 0, LENGTH / 3, LENGTH / 3, LENGTH / 2, LENGTH }};
	short *b = (short *)malloc(SIZE * sizeof(short));
	int *c = (int *)malloc(LENGTH * sizeof(int));
	struct node **nodes = (struct node **)malloc(SIZE * sizeof(*nodes));

	for (int i = 0; i < SIZE; i++) {{
		a[i] = i * i, b[i] = i * 7 % SIZE;
		(nodes[i] = (struct node *)malloc(sizeof(struct node)))->value = i;
	}}
	for (int i = 0; i < LENGTH; i++)
		c[i] = i * 13 % SIZE;
	printf("%ld\\n", walk(a, b, c, nodes, starts, LENGTH));
	return 0;
}}
"""
open(f"p.{sys.argv[2]}", "w").write(text)
lines = text.split("\n")
slow = [lines.index("\treturn sum + a[7];")] + [1 + i for i, line in enumerate(lines) if "value_of" in loop and line.startswith("static long value_of")]
print(slow[-1], "safe" if is_safe else "hazard")
