/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What this machine and its processes have in the way of pages. */
#pragma once

#include "base/vec.h"

/* The entries of the largest data TLB, for small pages; 0 if the CPU does not say. */
u32 this_tlb_entries(void);
bool has_transparent_huge_pages(void);

/* A mapping that has memory. */
struct resident_range {
	u64 start; /* the sort key */
	u64 end;
	bool is_huge; /* at least half of that memory is on huge pages */
};

typedef DT_VEC(struct resident_range) resident_ranges;

/* Replaces the ranges. It leaves them if the process is gone, or too large to be read quickly. */
void read_resident_ranges(s32 pid, resident_ranges *ranges);

/* What the children that a process has waited for have used. */
struct child_usage {
	u64 faults;
	double user, kernel; /* seconds */
};

struct child_usage read_child_usage(s32 pid);
