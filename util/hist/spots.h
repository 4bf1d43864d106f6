/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Who uses what, for sharing. A spot is some bytes of one cache line or, without addresses, a field
 * of a type. Its users are threads, or the CPUs for the kernel's data.
 */
#pragma once

#include "hist/usage.h"

struct actor {
	const struct thread *thread; /* NULL for a CPU */
	s64 id;
};

#define ANY_CPU (-1)

struct use {
	struct actor actor;
	u64 samples, first_time, last_time;
	u64 writes; /* also the loads of what is then changed and stored */
	s32 cpu;    /* the only one that it ran on, or ANY_CPU */
};

struct spot_key {
	/* Spots that agree in these three may share a cache line. */
	u64 space;   /* the address space */
	u64 is_line; /* else the group is a type */
	u64 group;
	u64 address; /* in a type's group, only whether the samples have one */
	struct field_usage *field;
	const struct dt_symbol
		*tag; /* the variable; else, for a field with no name, the function */
};

struct spot {
	struct spot_key key;
	const struct path *path; /* of a spot whose samples have addresses; else NULL */
	const char *variable;	 /* or NULL */
	u64 size;
	struct heat heat;
	u64 hitms;
	const struct hit *heaviest;
	DT_VEC(struct use) uses;
	unsigned int kinds; /* of the findings that it is counted in */
};

struct actor hit__actor(const struct hit *hit, bool is_kernel);
/* The global that the instruction names, or NULL. */
const struct dt_symbol *hit__variable(const struct hit *hit);
/* Counts some samples of the hit, which lie between those times and have this weight. */
void spot__add(struct spot *spot, const struct usage *usage, const struct hit *hit,
	       struct actor actor, struct hit_tally tally, exact_weight weight);
/* The heaviest first. */
void spot__sort_uses(struct spot *spot);

/* Fills a table with the spots of types and globals, in which each group is together. It is not for
 * looking up. */
void spots__gather(struct dt_table *spots, const struct usage *usage);
void spots__free(struct dt_table *spots);

static inline bool spot__is_beside(const struct spot *a, const struct spot *b)
{
	return a->key.space == b->key.space && a->key.is_line == b->key.is_line &&
	       a->key.group == b->key.group;
}

static inline bool actor__equal(struct actor a, struct actor b)
{
	return a.id == b.id && !a.thread == !b.thread;
}

/* For two spots of one line. */
static inline bool spot__overlaps(const struct spot *a, const struct spot *b)
{
	return a->key.address - b->key.address < b->size ||
	       b->key.address - a->key.address < a->size;
}

/* Threads that took turns on one CPU did not contend. */
static inline bool use__is_rival(const struct use *a, const struct use *b)
{
	return !actor__equal(a->actor, b->actor) && (a->cpu == ANY_CPU || a->cpu != b->cpu);
}
