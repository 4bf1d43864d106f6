/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The first stage of a profile: the samples, counted by location and by whatever else a view needs.
 * What a sample refers to gets a number, from 1, so that 0 is none.
 */
#pragma once

#include "profile/accesses.h"
#include "profile/resolver.h"

struct location_key {
	struct dso *dso;
	u64 offset; /* into the dso; the address itself if there is none */
	u32 level;  /* '.' for user code, 'k' for the kernel, and so on */
	u16 is_late, is_fetch;
	u64 stack_top; /* as an offset into the dso, if it points there: perhaps where a call
			  returns to */
};

struct counted_location {
	struct location_key key;
	bool is_sampled; /* else it is only in call chains */
};

/* Where the kernel allocated an object. */
struct alloc_site {
	const char *cache; /* or NULL */
	u64 location;	   /* of the call, if the cache is not known */
};

struct alloc_site_ref {
	u32 number, offset;
};

/* A call chain is its innermost frame. */
struct frame {
	u32 caller, location;
};

/* A data address. */
struct datum {
	u64 address;
	const struct dt_object *object; /* whose data it is in, or NULL */
	u64 linked;			/* its address there */
};

/* What a sample's code does for the program's memory; see services.h. */
enum service {
	SERVICE_NONE,
	SERVICE_FAULT,
	SERVICE_UNMAP, /* the kernel takes memory back */
	SERVICE_ALLOCATOR,
	SERVICE_COLLECTOR,
	SERVICES,
};

struct hit_key {
	const struct thread *thread;
	const char *comm;
	u64 data_src, weight, time, cgroup;
	struct alloc_site_ref alloc_site;
	const struct path *path; /* that its callers gave; else NULL */
	u32 caller, naming_call; /* the call of its function, and the one that gave the path */
	u32 owner_offset;	 /* as in that path */
	u32 datum;
	u32 location, chain;
	s32 cpu;
	u16 event;
	bool is_bulk;	   /* as in its dt_path */
	bool is_cut_short; /* more callers could have given a better path */
	u32 client;	   /* the location that the service is for; or 0 */
	u8 service;
	bool is_named_by_client; /* that took a page fault, and its data stands for the kernel's */
	u16 unused;		 /* a key has no padding */
};

struct hit_tally {
	u64 samples, period;
	u64 first_time, last_time;
	u64 cost; /* the period, which for each memory sample is multiplied by its latency */
};

static inline void hit_tally__add(struct hit_tally *tally, struct hit_tally more)
{
	tally->first_time =
		tally->samples ? DT_MIN(tally->first_time, more.first_time) : more.first_time;
	tally->last_time = DT_MAX(tally->last_time, more.last_time);
	tally->samples += more.samples;
	tally->period += more.period;
	tally->cost += more.cost;
}

struct counted_hit {
	struct hit_key key;
	struct hit_tally tally;
};

/* The samples of a location in one of the equal parts of a recording's time. */
#define TIME_SLICES 64

struct timed_key {
	u32 location;
	u16 event;
	u8 service, slice;
};

struct timed_samples {
	struct timed_key key;
	u64 samples;
};

struct counts {
	unsigned int needs;
	struct dt_table locations, hits, frames, alloc_sites, data, spaces;
	struct dt_table calls;	  /* that samples were taken under, each a code_ref */
	struct dt_table timeline; /* with NEED_CAUSES */
	struct accesses accesses;
	struct accesses next_steps; /* of the samples with SAMPLE_HAS_NEXT */
	struct callers *callers;    /* or NULL */
};

struct answers;

void counts__init(struct counts *counts, unsigned int needs);
/* Adds only the sampled locations, for the answers that some counts need. */
bool counts__add_locations(struct counts *counts, struct resolver *resolver,
			   struct dt_error *error);
/* Adds the samples, also to the totals of their events. Those that have an answer can get data
 * addresses, and paths from their callers. */
bool counts__add_samples(struct counts *counts, const struct answers *answers,
			 struct resolver *resolver, struct dt_error *error);
/* Returns its index. */
u32 counts__add_hit(struct counts *counts, const struct hit_key *key, struct hit_tally tally);
void counts__add_access(struct counts *counts, struct access access);
/* Keeps this many eighths of the hits, of the accesses, and of the totals of their events. */
void counts__decay(struct counts *counts, const struct evlist *evlist, unsigned int eighths);
void counts__free_accesses(struct counts *counts);
void counts__free(struct counts *counts);
