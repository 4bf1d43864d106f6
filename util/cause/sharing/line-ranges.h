/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Who uses what, for sharing. A range is some bytes of one cache line or, without addresses, a
 * field of a type. Its users are threads, or the CPUs for the kernel's data.
 */
#pragma once

#include "hist/usage.h"

struct accessor {
	const struct thread *thread; /* NULL for a CPU */
	s64 id;
};

#define ANY_CPU (-1)

struct use {
	struct accessor accessor;
	u64 samples, first_time, last_time;
	u64 writes; /* also the loads of what is then changed and stored */
	s32 cpu;    /* the only one that it ran on, or ANY_CPU */
};

struct line_range_key {
	/* Ranges that agree in these three may share a cache line. */
	u64 space;   /* the address space */
	u64 is_line; /* else the group is a type */
	u64 group;
	u64 address; /* in a type's group, only whether the samples have one */
	struct field_usage *field;
	const struct dt_symbol
		*tag; /* the variable; else, for a field with no name, the function */
};

struct line_range {
	struct line_range_key key;
	const struct path *path; /* of a range whose samples have addresses; else NULL */
	const char *variable;	 /* or NULL */
	u64 size;
	struct sample_sum sum;
	u64 hitms;
	const struct hit *heaviest;
	DT_VEC(struct use) uses;
	unsigned int kinds; /* of the findings that it is counted in */
};

struct accessor hit__accessor(const struct hit *hit, bool is_kernel);
/* The global that the instruction names, or NULL. */
const struct dt_symbol *hit__variable(const struct hit *hit);
/* Counts some samples of the hit, which lie between those times and have this weight. */
void line_range__add(struct line_range *range, const struct usage *usage, const struct hit *hit,
		     struct accessor accessor, struct hit_tally tally, exact_weight weight);
/* The heaviest first. */
void line_range__sort_uses(struct line_range *range);

/* Fills a table with the ranges of types and globals, in which each group is together. It is not
 * for looking up. */
void line_ranges__gather(struct dt_table *ranges, const struct usage *usage);
void line_ranges__free(struct dt_table *ranges);

static inline bool line_range__is_beside(const struct line_range *a, const struct line_range *b)
{
	return a->key.space == b->key.space && a->key.is_line == b->key.is_line &&
	       a->key.group == b->key.group;
}

static inline bool accessor__equal(struct accessor a, struct accessor b)
{
	return a.id == b.id && !a.thread == !b.thread;
}

/* For two ranges of one line. */
static inline bool line_range__overlaps(const struct line_range *a, const struct line_range *b)
{
	return a->key.address - b->key.address < b->size ||
	       b->key.address - a->key.address < a->size;
}

/* Threads that took turns on one CPU did not contend. */
static inline bool use__can_contend(const struct use *a, const struct use *b)
{
	return !accessor__equal(a->accessor, b->accessor) &&
	       (a->cpu == ANY_CPU || a->cpu != b->cpu);
}
