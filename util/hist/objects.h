/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The objects behind a type's or a path's samples, as far as their data addresses show them. */
#pragma once

#include "hist/footprint.h"
#include "hist/usage.h"
#include "profile/data-source.h"

/* Where in its object a hit's access is. An element of an array counts as an object. */
struct in_object {
	struct dt_type *type; /* NULL if it is not known */
	u64 offset, size;     /* the size is that of the object */
	bool is_element;      /* of an array that is a member, or of scalars */
};

struct in_object usage__in_object(const struct usage *usage, const struct hit *hit);

struct objects {
	u64 samples; /* that have an address */
	u64 nr_objects, nr_lines;
	u64 nr_hottest; /* the fewest objects that have half of the samples */
	u64 size;	/* of one; 0 if they differ */
	u64 stride;	/* the usual distance from one to the next; 0 if there is none */
	u32 start;	/* the most common place in a line at which they start */
	double start_share;
	u32 most_threads; /* that use one object */
	u64 nr_shared;	  /* of the objects that more than one thread uses */
	/* An estimate of the bytes of all lines that are used, also of those that no sample hit. */
	u64 working_set;
	bool may_be_larger;	   /* that is only the least that it can be */
	u64 span;		   /* as in a footprint */
	u64 served[MEMORY_LEVELS]; /* its samples, by their data source */
	/* The nearest level of cache, from 1, that may hold its lines, by the memory samples in
	 * them. 0 if the events show only some of the lines that are used, as page faults do. */
	unsigned int nearest_cache;
};

/* A zeroed one is empty. It may be taken by type and by path. */
struct object_counts {
	struct dt_map by_group;
	struct dt_arena arena;
};

void object_counts__take(struct object_counts *object_counts, const struct usage *usage,
			 bool is_by_path);
/* For a type_usage or a path. NULL if no sample of it has an address. */
const struct objects *object_counts__of(const struct object_counts *object_counts,
					const void *group);
void object_counts__free(struct object_counts *object_counts);

/* The first level of cache, from 1, that the objects would fit; 0 if none, or if that is not known.
 */
unsigned int objects__cache_level(const struct objects *objects, const struct perf_file *file);

static inline bool objects__fit_first_cache(const struct objects *objects,
					    const struct perf_file *file)
{
	return objects__cache_level(objects, file) == 1;
}
