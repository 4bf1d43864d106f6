/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The profile by type, field and instruction, with reads and writes apart. metric.h says which
 * events count. `layout`, `sharing`, `diff` and the exports read this.
 */
#pragma once

#include "hist/field-span.h"
#include "hist/metric.h"

/* An instruction that touches a field. */
struct site {
	const struct location *location;
	struct sample_sum sum;
	const struct dt_block_accesses *block_accesses; /* after usage__read_code(); or NULL */
	const struct source_line *source; /* that it stands for, in a sum of recordings; or NULL */
};

typedef DT_VEC(struct site) site_list;

struct field_usage {
	struct type_usage *owner;
	struct field_span span;
	const char *name; /* NULL where the type has no fields */
	struct sample_sum sum;
	site_list sites; /* the heaviest first */
	u64 sole_writer; /* equal for fields that one thread writes; 0 where several do, or none */
};

/* An instruction of a sampled function that touches a type, whether or not it was sampled. */
struct touch {
	u32 user; /* a loop, or the rest of a function; an index into the type's `users` */
	bool writes;
	u64 offset, size;
	double likelihood; /* that it runs when its user touches the type */
};

/* What the samples show of a type's objects, as far as its layout depends on that. */
struct type_facts {
	/* From cause/sharing/. */
	bool is_shared; /* one writes an object and another uses it, whatever lines the fields are
			   in */
	bool has_shared_neighbours; /* so each object needs lines of its own */
	/* From patch__find_facts(). */
	bool is_complete, is_in_shared_memory, fits_first_cache;
	const char *other_user;	   /* an installed program or library; or NULL */
	struct sample_sum waiting; /* all samples but those that are known to be work */
};

struct type_usage {
	struct dt_type *type; /* NULL for those in parentheses */
	const char *name;
	const struct dso *dso; /* one whose code touches it */
	bool has_offsets;
	struct sample_sum sum;
	DT_VEC(struct field_usage *) fields; /* by offset */
	u64 *starts; /* samples by where in a cache line their object starts; NULL if none says */
	struct type_facts facts;
	const char
		*origin; /* in a sum of recordings: printable sentences on those that it is from */
	/* After usage__read_code(). */
	bool is_read;
	DT_VEC(double) users;	      /* the weight that each has on the type */
	DT_VEC(u64) user_keys;	      /* which are the same in each recording of one build */
	DT_VEC(struct touch) touches; /* by user */
};

typedef DT_VEC(struct type_usage *) type_usages;

struct usage_options {
	const char *type_name; /* only this type, also where it is inside another; or NULL */
	const char *event;     /* only this event; NULL leaves the choice to --event */
};

struct usage {
	const struct profile *profile;
	struct usage_options options;
	type_usages types; /* the heaviest first */
	struct weighing weighing;
	u64 samples;   /* of the events that count */
	double weight; /* the same */
	u32 line_size;
	struct located_field *by_location;
	struct hists by_instruction; /* after usage__read_code() */
	struct dt_map by_key;
	struct dt_arena arena;
};

bool usage__build(struct usage *usage, const struct profile *profile,
		  const struct usage_options *options, struct dt_error *error);
void usage__free(struct usage *usage);
/* The field that a hit is on; NULL if it is left out. One that has only memory samples beside time
 * is in no list. */
struct field_usage *usage__field_of(const struct usage *usage, const struct hit *hit);
/* The field that a location is on. The location has hits of the events that count. */
struct field_usage *usage__field_at(const struct usage *usage, const struct location *location);
/* The offset of the access itself, in the type of that field. */
u64 usage__offset_at(const struct usage *usage, const struct location *location);
/* The structs and unions, or else the named type, that reach this percentage. */
void usage__select(const struct usage *usage, double percent_limit, type_usages *types);
/* field-affinity.c: fills the touches and block accesses of these types. It passes over those that
 * have them. */
bool usage__read_code(struct usage *usage, const type_usages *types, struct dt_error *error);

void type_usage__sort(struct type_usage *type);
/* One site for each source line of each function, the heaviest first. The caller frees them. */
site_list field_usage__by_line(const struct field_usage *field, const struct profile *profile);
/* How many bytes of one object the loop that spends most on it touches; 0 until its code is read.
 */
u64 type_usage__used_bytes(const struct type_usage *type);
/* The sum of the samples that start in [start, end). */
struct sample_sum type_usage__sum(const struct type_usage *type, u64 start, u64 end);

static inline double usage__percent(const struct usage *usage, struct sample_sum sum)
{
	return usage->weight > 0 ? 100 * sample_sum__weight(sum) / usage->weight : 0;
}

/* With METRIC_LATENCY: its part of weighing__latency(). */
static inline double usage__latency(const struct usage *usage, struct sample_sum sum)
{
	return usage__percent(usage, sum) / 100 * weighing__latency(&usage->weighing);
}

/* Whether it is a memory sample beside time, which tells of the data and has no weight. */
static inline bool usage__is_weightless(const struct usage *usage, const struct hit *hit)
{
	return event_group__find(&usage->weighing.memory, hit->key.event) >= 0;
}
