// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/footprint.h"

#include <math.h>

/* Lines that were hit just twice are what an estimate from repeats rests on. */
#define MIN_TWICE 5
/* With no more than one part in this many of the samples on lines that were seen once, few are
 * unseen. */
#define FEW_SINGLES 4
/* Between two bounds that differ by no more than this factor, the middle is near enough to both. */
#define MAX_DOUBT 3
/* A gap may be between two arrays if it is this many times as wide as nine in ten are. */
#define WIDE_GAP 16
/* It surely is, if it is also wider than this. */
#define WIDEST_GAP (16 << 20)
#define MAX_GAP ((u64)4 << 30)

typedef DT_VEC(u64) numbers;

/* The cache lines or pages that were seen. */
struct units {
	numbers counts, gaps; /* of samples on each; and in bytes from each to the next */
	u64 samples, once, twice;
};

static struct units find_units(struct access_list accesses, u64 size, u64 line_size)
{
	struct units units = { 0 };
	const struct access *start = NULL;

	for (size_t i = 0; i < accesses.count; i++) {
		const struct access *access = accesses.at[i];

		/* An address that another instruction has borrowed is no repeat. */
		if (i && access->time == accesses.at[i - 1]->time &&
		    (access->is_borrowed || accesses.at[i - 1]->is_borrowed) &&
		    access__is_beside(accesses.at[i - 1], access, line_size))
			continue;
		units.samples++;
		if (start && access__is_beside(start, access, size)) {
			(*dt_vec__last(&units.counts))++;
			continue;
		}
		if (start && start->space == access->space &&
		    access->address - start->address < MAX_GAP)
			dt_vec__add(&units.gaps, access->address - start->address);
		dt_vec__add(&units.counts, 1);
		start = access;
	}
	dt_vec_for_each(count, &units.counts) {
		units.once += *count == 1;
		units.twice += *count == 2;
	}
	return units;
}

/* Chao's estimator, as for the species that a survey has missed. */
static u64 count_unseen(const struct units *units)
{
	return units->once * (units->once - (units->once > 0)) / (2 * (units->twice + 1));
}

/* Of lines that are equally hot, the third that was luckiest has about half of the samples. */
static u64 count_hot(struct units *lines)
{
	u64 samples = lines->samples, covered = 0, count = 0;

	dt_vec__sort_by_key(&lines->counts);
	while (covered * 2 < samples && count < lines->counts.count - lines->once)
		covered += lines->counts.at[lines->counts.count - ++count];
	if (covered * 2 < samples)
		count += ((samples + 1) / 2 - covered) * (lines->once + count_unseen(lines)) /
			 DT_MAX(lines->once, 1);
	return 3 * count;
}

static u64 between(u64 least, u64 most)
{
	return most <= MAX_DOUBT * least ? (u64)sqrt((double)least * (double)most) : 0;
}

/* Returns the most that it can be. */
static u64 find_span(struct footprint *footprint, struct units *units, u64 size)
{
	u64 least = (units->counts.count - units->gaps.count) * size, most = least, wide;

	dt_vec__sort_by_key(&units->gaps);
	wide = units->gaps.count ? WIDE_GAP * units->gaps.at[(units->gaps.count - 1) * 9 / 10] : 0;
	dt_vec_for_each(gap, &units->gaps) {
		least += *gap <= wide ? DT_MAX(*gap, size) : size;
		most += *gap <= DT_MAX(wide, WIDEST_GAP) ? DT_MAX(*gap, size) : size;
	}
	footprint->span = units->counts.count >= FEW_ADDRESSES / 2 ? between(least, most) : 0;
	return most;
}

static void find_used(struct footprint *footprint, const struct units *lines, u64 most,
		      u64 line_size)
{
	u64 stride = 0;

	dt_vec_for_each(gap, &lines->gaps)
		stride = dt_gcd(stride, *gap);
	most = DT_MAX(most / DT_MAX(stride, line_size), footprint->nr_lines);
	if (footprint->samples < FEW_ADDRESSES)
		return;
	footprint->least_lines = DT_MIN(footprint->least_lines, most);
	if (lines->once * FEW_SINGLES <= footprint->samples &&
	    (lines->twice >= MIN_TWICE || lines->once < MIN_TWICE))
		footprint->used = footprint->least_lines * line_size;
	else if (lines->twice >= MIN_TWICE)
		footprint->used = between(footprint->least_lines, most) * line_size;
}

struct footprint footprint__of(struct access_list accesses, u64 line_size)
{
	struct units lines = find_units(accesses, line_size, line_size),
		     pages = find_units(accesses, SMALL_PAGE, line_size);
	struct footprint footprint = { lines.samples, lines.counts.count,
				       lines.counts.count + count_unseen(&lines),
				       pages.counts.count + count_unseen(&pages), .span = 0 };

	if (accesses.count) {
		bool is_by_pages = pages.counts.count >= FEW_ADDRESSES;

		footprint.first = accesses.at[0]->address & -line_size;
		footprint.last = DT_MAX(accesses.at[accesses.count - 1]->address | (line_size - 1),
					footprint.first);
		find_used(&footprint, &lines,
			  find_span(&footprint, is_by_pages ? &pages : &lines,
				    is_by_pages ? SMALL_PAGE : line_size),
			  line_size);
		footprint.hot_lines = DT_MIN(count_hot(&lines), footprint.least_lines);
	}
	footprint.span = lines.samples >= FEW_ADDRESSES ? footprint.span : 0;
	dt_vec__free(&lines.counts);
	dt_vec__free(&lines.gaps);
	dt_vec__free(&pages.counts);
	dt_vec__free(&pages.gaps);
	return footprint;
}

struct access_groups access_groups__make(const struct accesses *accesses, const u32 *group_of_hit,
					 size_t nr_groups)
{
	struct access_groups groups = { dt_zalloc(accesses->all.count + 1,
						  sizeof(const struct access *)),
					dt_zalloc(nr_groups + 2, sizeof(size_t)) };

	dt_vec_for_each(access, &accesses->all)
		groups.ends[group_of_hit[access->hit] + 1] += group_of_hit[access->hit] != 0;
	for (size_t i = 1; i <= nr_groups; i++)
		groups.ends[i + 1] += groups.ends[i];
	/* Each entry is where its group starts, and moves on to where it ends. */
	dt_vec_for_each(access, &accesses->all) {
		if (group_of_hit[access->hit])
			groups.all[groups.ends[group_of_hit[access->hit]]++] = access;
	}
	return groups;
}

void access_groups__free(struct access_groups *groups)
{
	free(groups->all);
	free(groups->ends);
}

void add_bytes(struct dt_text *text, u64 bytes)
{
	static const char *const units[] = { "bytes", "KiB", "MiB", "GiB", "TiB" };
	double size = (double)bytes;
	size_t unit = 0;

	for (; size >= 1000 && unit + 1 < DT_COUNT(units); unit++)
		size /= 1024;
	dt_text__printf(text, "%.*f %s", unit && size < 10 && size != (double)(int)size, size,
			units[unit]);
}
