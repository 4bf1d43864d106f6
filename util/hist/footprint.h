/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How much memory some samples stand for. They hit only a few of its cache lines, so there are two
 * bounds. How often lines repeat gives the least: repeats come sooner where some lines are hotter.
 * The memory between the addresses gives the most.
 */
#pragma once

#include "base/text.h"
#include "profile/accesses.h"

/* Fewer samples than this say nothing of sizes. */
#define FEW_ADDRESSES 30
#define SMALL_PAGE 4096

/* In the order of a profile's accesses. */
struct access_list {
	const struct access **at;
	size_t count;
};

struct footprint {
	u64 samples, nr_lines; /* that were seen */
	u64 least_lines, least_pages;
	u64 hot_lines;	 /* an estimate of those that take nearly all of the samples */
	u64 first, last; /* addresses */
	/* In bytes. Each is 0 unless it is known within a factor of two. */
	u64 used; /* of the cache lines that are touched */
	u64 span; /* of the memory that those lie in */
};

struct footprint footprint__of(struct access_list accesses, u64 line_size);

/* Sorts accesses into groups. `group_of_hit` has 1 + the group's index, or 0 to leave one out. */
struct access_groups {
	const struct access **all;
	size_t *ends;
};

struct access_groups access_groups__make(const struct accesses *accesses, const u32 *group_of_hit,
					 size_t nr_groups);
void access_groups__free(struct access_groups *groups);

static inline struct access_list access_groups__at(const struct access_groups *groups, size_t index)
{
	return (struct access_list){ groups->all + groups->ends[index],
				     groups->ends[index + 1] - groups->ends[index] };
}

/* Such as `48 KiB`. */
void add_bytes(struct dt_text *text, u64 bytes);
