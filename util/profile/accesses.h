/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The samples that have a data address, one by one: sharing needs their times, and objects their
 * addresses. Past a limit, only those of some slices of the time are kept. Samples that are close
 * in time then stay together, and a hot line is in every slice.
 */
#pragma once

#include "base/vec.h"

#define MAX_ACCESSES (1 << 19)
#define KERNEL_SPACE 0

struct access {
	u64 address; /* in memory that processes share, the offset in its file */
	u64 time;
	u32 space;	  /* a process, such a file, or KERNEL_SPACE */
	u32 hit;	  /* an index */
	u8 marks;	  /* the lowest of its sample */
	bool is_shared;	  /* it is in such memory */
	bool is_borrowed; /* from the sample of another instruction */
};

struct accesses {
	DT_VEC(struct access) all;
	unsigned int halvings; /* of the share of slices that is kept */
	u64 last_slice, run;
	u64 nr_added;
	/* The samples on instructions that touch memory, and those of them that have an address. */
	u64 nr_wanted, nr_found;
	/* The samples whose event and registers both give an address, and those where the two
	 * differ. */
	u64 nr_checked, nr_differing;
};

/* A zeroed one stands for none. */
static inline bool access__is_there(const struct access *access)
{
	return access->space || access->address;
}

void accesses__add(struct accesses *accesses, struct access access);
/* By space, then by line, then by time. */
void accesses__sort(struct accesses *accesses, u64 line_size);

static inline bool access__is_beside(const struct access *a, const struct access *b, u64 line_size)
{
	return a->space == b->space && a->address / line_size == b->address / line_size;
}
