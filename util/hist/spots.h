/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Who uses what, for sharing.c. A spot is a field at one address, or a field of a type at any
 * address. Its users are the threads of one process, or the CPUs for the kernel's data.
 */
#pragma once

#include "hist/usage.h"

struct actor {
	const struct thread *thread; /* NULL for a CPU */
	s64 id;
};

struct use {
	struct actor actor;
	u64 samples, writes, first_time, last_time;
};

struct spot_key {
	/* Spots that agree in these three may share a cache line. */
	u64 space;   /* the address space */
	u64 is_line; /* else the group is a type */
	u64 group;
	u64 address; /* in a type's group, only whether the samples have one */
	struct field_usage *field;
	const struct dt_symbol
		*tag;	 /* the variable; else, for a field with no name, the function */
	u64 is_measured; /* the address is from the sample, not from the code */
};

struct spot {
	struct spot_key key;
	const char *variable; /* or NULL */
	u64 size;
	struct heat heat;
	u64 hitms;
	const struct hit *heaviest;
	DT_VEC(struct use) uses; /* the heaviest first */
	unsigned int kinds;	 /* of the findings that it is counted in */
};

/* Fills a table of spots, in which each group is together. It is not for looking up. */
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
