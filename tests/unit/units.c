// SPDX-License-Identifier: GPL-2.0-or-later
/* Small parts whose faults the larger tests would show only by chance. */
#include "arch/listing.h"
#include "arch/x86.h"
#include "base/cursor.h"
#include "base/hash.h"
#include "base/text.h"
#include "proc/this-machine.h"
#include "profile/filter.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static int failures;

static void check(bool is_true, const char *what, int line)
{
	if (!is_true)
		printf("units.c:%d: %s\n", line, what);
	failures += !is_true;
}

#define CHECK(condition) check(condition, #condition, __LINE__)

static bool prints_as(const char *name, const char *wanted)
{
	struct dt_text text = { 0 };
	bool is_same;

	dt_text__add_printable(&text, name);
	is_same = !strcmp(dt_text__get(&text), wanted);
	dt_text__free(&text);
	return is_same;
}

static void test_printable(void)
{
	CHECK(prints_as("café<int>", "café<int>"));
	CHECK(prints_as("a\033[2Jb\n", "a\\x1b[2Jb\\x0a"));
	CHECK(prints_as("\xc2\x9b", "\\xc2\\x9b"));
	CHECK(prints_as("\xc0\x9b\xff", "\\xc0\\x9b\\xff"));
	CHECK(prints_as("\xe2\x80", "\\xe2\\x80"));
}

static void test_cursor(void)
{
	struct dt_cursor cursor = dt_cursor__new("\x01\x02\x7f\x03", 4, true);

	CHECK(dt_cursor__u16(&cursor) == 0x0102);
	CHECK(dt_cursor__leb128(&cursor, true) == -1 && !cursor.overrun);
	CHECK(dt_cursor__u32(&cursor) == 0 && cursor.overrun);
	cursor = dt_cursor__new("abcd", 4, false);
	CHECK(!dt_cursor__take(&cursor, UINT64_MAX / 2 + 2, 2));
	cursor = dt_cursor__new("abcd", 4, false);
	CHECK(!*dt_cursor__string(&cursor) && cursor.overrun);
}

static void test_sort(void)
{
	DT_VEC(struct interval) pairs = { 0 };
	bool is_stable = true;

	for (u64 i = 0; i < 5000; i++)
		dt_vec__add(&pairs, (struct interval){ dt_hash_mix(0, i % 97), i });
	dt_vec__sort_by_key(&pairs);
	for (size_t i = 1; i < pairs.count; i++) {
		const struct interval *a = &pairs.at[i - 1], *b = &pairs.at[i];

		is_stable &= a->first < b->first || (a->first == b->first && a->last < b->last);
	}
	CHECK(is_stable);
	dt_vec__free(&pairs);
}

static struct dt_insn lower(const char *line)
{
	struct dt_listing listing = { 0 };
	struct dt_program program = { 0 };
	struct dt_insn insn = { .address = 0x1000, .length = 7 };

	dt_listing__parse(&listing, line);
	dt_vec__add(&program.insns, insn);
	if (listing.lines.count)
		dt_arch__of_uname("x86_64")->lower(listing.lines.at, &program);
	insn = program.insns.at[0];
	dt_vec__free(&program.insns);
	dt_vec__free(&program.ops);
	dt_listing__free(&listing);
	return insn;
}

/* GNU objdump, llvm-objdump and Capstone, as perf may hand them over. */
static void test_dialects(void)
{
	static const char *const loads[] = {
		"    1000:\tmov    -0x18(%rdi,%rax,8),%ecx",
		"    1000:      \tmovl\t-24(%rdi,%rax,8), %ecx",
		"1000: movl -0x18(%rdi, %rax, 8), %ecx",
	};
	struct dt_insn insn;

	for (size_t i = 0; i < DT_COUNT(loads); i++) {
		insn = lower(loads[i]);
		CHECK((insn.flags & (DT_READS | DT_WRITES)) == DT_READS && insn.size == 4 &&
		      insn.memory.offset == -24);
		CHECK(insn.memory.base == DT_X86_DI && insn.memory.index == DT_X86_AX &&
		      insn.memory.scale == 8);
	}
	CHECK(lower("1000:\tcallq\t0x2040 <f(int, char)>").target == 0x2040);
	CHECK(lower("1000:\tbnd jmp 2040 <f+0x10>").target == 0x2040);
	CHECK(lower("1000:\tincl 0x10(%rip)  # 1017 <a,b>").memory.offset == 0x1017);
	CHECK(lower("1000:\tlock cmpxchg %rsi,(%rdi)").flags == (DT_READS | DT_WRITES | DT_ATOMIC));
	CHECK(lower("1000:\tdata16 cs nopw 0x0(%rax,%rax,1)").flags == DT_PADDING);
	CHECK(lower("1000:\tcvtsi2sdl (%rdi),%xmm0").size == 4);
	CHECK(lower("1000:\tvextracti128 $0x1,%ymm0,(%rdi)").size == 16);
	CHECK(lower("1000:\tmulsd (%rdi),%xmm0").flags == (DT_READS | DT_FLOAT));
	CHECK(lower("1000:\tfistpll (%rdi)").flags == DT_WRITES);
	CHECK(lower("1000:\tshlq %cl,(%rdi)").size == 8);
	CHECK(lower("1000:\tvmovdqu64 %zmm16,(%rdi){%k1}").size == 64);
	CHECK(!lower("0000000000001000 <mov>:").flags);
	CHECK(lower("1000:\t\001 has no name").flow == DT_FLOW_NEXT);
}

static void test_times(void)
{
	struct filter filter = { 0 };
	struct dt_error error;

	CHECK(filter__parse_time(&filter, "100000.000000001,100001 200000,", &error));
	CHECK(!interval_list__passes(&filter.times, 100000000000000));
	CHECK(interval_list__passes(&filter.times, 100000000000001));
	CHECK(interval_list__passes(&filter.times, UINT64_MAX));
	CHECK(!filter__parse_time(&filter, "2,1", &error) &&
	      !filter__parse_time(&filter, "10%/11", &error));
	filter__free(&filter);
}

/* The older module's size, which counts its data too, reaches over the newer one's code. */
static void test_modules(void)
{
	static const char list[] = "newer 8192 0 - Live 0xffffffffc0002000\n"
				   "older 16384 1 newer, Live 0xffffffffc0000000\n";
	int fd = memfd_create("modules", MFD_CLOEXEC);
	char *path = dt_format("/proc/self/fd/%d", fd);
	struct machine machine = { 0 };
	const struct map *map;

	CHECK(write(fd, list, strlen(list)) > 0);
	machine__read_modules(&machine, path, "none");
	machine__finish(&machine);
	map = maps__find(&machine.kernel_maps, 0xffffffffc0002010, 0);
	CHECK(map && !strcmp(map->dso->short_name, "[newer]"));
	machine__free(&machine);
	free(path);
	close(fd);
}

int main(void)
{
	test_printable();
	test_cursor();
	test_sort();
	test_dialects();
	test_times();
	test_modules();
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
