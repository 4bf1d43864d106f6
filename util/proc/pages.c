// SPDX-License-Identifier: GPL-2.0-or-later
#include "proc/pages.h"

#include "base/lines.h"

#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

/* The kernel walks all page tables for smaps, and holds up the process's own mmap() meanwhile. */
#define MAX_RESIDENT ((u64)8 << 30)

static struct lines read_file(const char *path)
{
	return lines__read(fopen(path, "re"));
}

static struct lines read_of_process(s32 pid, const char *name)
{
	DT_SCOPED char *path = dt_format("/proc/%d/%s", pid, name);

	return read_file(path);
}

u32 this_tlb_entries(void)
{
	u32 entries = 0;
#ifdef __x86_64__
	enum {
		INTEL_TLBS = 0x18,
		DATA = 1,
		UNIFIED = 3,
		SMALL_PAGES = 1,
		MAX_TLBS = 16
	};
	u32 a, b, c, d;

	for (u32 i = 0; i < MAX_TLBS && __get_cpuid_count(INTEL_TLBS, i, &a, &b, &c, &d); i++) {
		if (((d & 31) == DATA || (d & 31) == UNIFIED) && b & SMALL_PAGES)
			entries = DT_MAX(entries, (b >> 16) * c);
	}
	/* AMD's second level. From Zen 5 on, a flag says that it counts in units of 32. */
	if (!entries && __get_cpuid(0x80000006, &a, &b, &c, &d)) {
		entries = b >> 16 & 0xfff;
		if (__get_cpuid(0x80000021, &a, &b, &c, &d) && a >> 14 & 1)
			entries *= 32;
	}
#endif
	return entries;
}

bool has_transparent_huge_pages(void)
{
	struct lines lines = read_file("/sys/kernel/mm/transparent_hugepage/enabled");
	DT_SCOPED char *text = lines.text;

	return text && !strstr(text, "[never]");
}

static bool is_small_enough(s32 pid)
{
	struct lines lines = read_of_process(pid, "statm");
	DT_SCOPED char *text = lines.text;
	u64 pages;

	return text && sscanf(text, "%*s %" SCNu64, &pages) == 1 && pages &&
	       pages * (u64)getpagesize() <= MAX_RESIDENT;
}

void read_resident_ranges(s32 pid, resident_ranges *ranges)
{
	struct lines lines =
		is_small_enough(pid) ? read_of_process(pid, "smaps") : (struct lines){ 0 };
	DT_SCOPED char *text = lines.text;
	struct resident_range range = { 0 };
	u64 resident = 0, huge = 0, start, end, size;
	char name[32];

	ranges->count = text && *text ? 0 : ranges->count;
	for (const char *line; (line = lines__next(&lines));) {
		if (sscanf(line, "%" SCNx64 "-%" SCNx64, &start, &end) == 2) {
			range = (struct resident_range){ start, end, false };
			resident = huge = 0;
		} else if (sscanf(line, "%31[^:]: %" SCNu64, name, &size) == 2) {
			resident +=
				dt_is_one_of(name, "Rss Shared_Hugetlb Private_Hugetlb") ? size : 0;
			huge += dt_is_one_of(
					name,
					"AnonHugePages ShmemPmdMapped FilePmdMapped Shared_Hugetlb Private_Hugetlb") ?
					size :
					0;
		} else if (resident && dt_starts_with(line, "VmFlags:")) {
			range.is_huge = 2 * huge >= resident;
			dt_vec__add(ranges, range);
		}
	}
}

struct child_usage read_child_usage(s32 pid)
{
	struct lines lines = read_of_process(pid, "stat");
	DT_SCOPED char *text = lines.text;
	const char *after_name = text ? strrchr(text, ')') : NULL;
	double ticks = (double)sysconf(_SC_CLK_TCK);
	u64 faults, user, kernel;

	if (!after_name || sscanf(after_name,
				  ") %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64
				  " %*s %*s %*s %*s %" SCNu64 " %" SCNu64,
				  &faults, &user, &kernel) != 3)
		return (struct child_usage){ 0 };
	return (struct child_usage){ faults, (double)user / ticks, (double)kernel / ticks };
}
