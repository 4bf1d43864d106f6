/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A recording, boiled down: how many samples each distinct address has, and what it touches.
 * Every view reads this and does no analysis of its own.
 */
#pragma once

#include "annotate-data.h"
#include "profile/accesses.h"
#include "profile/filter.h"
#include "profile/sample-sum.h"
#include "record/session.h"

/* What a view needs. Samples that differ only in what is not needed are counted together. */
enum need {
	NEED_SYMBOLS = 1 << 0,
	NEED_TYPES = 1 << 1,
	NEED_THREAD = 1 << 2,
	NEED_COMM = 1 << 3,
	NEED_CPU = 1 << 4,
	NEED_DATA_SRC = 1 << 5,
	NEED_WEIGHT = 1 << 6,
	NEED_CHAINS = 1 << 7,
	NEED_ACCESSES = 1 << 8,
	NEED_PATHS = 1 << 9,
	NEED_CALLER = 1 << 10,
	NEED_LINES = 1 << 11,
	NEED_DATUM = 1 << 12, /* the data's cache line */
	NEED_BYTE = 1 << 13,  /* and its address in that */
	NEED_ADDRESS_EXPRS =
		1 << 14,       /* which profile__load() adds where addresses come from registers */
	NEED_BLOCKS = 1 << 15, /* it only saves usage__read_code() a second analysis */
};

struct given_option {
	const char *name, *value; /* the second is NULL for a switch */
	char letter;		  /* or 0 */
	bool is_negated;
};

struct profile_options {
	const char *input;
	DT_VEC(struct given_option) repeated; /* by the commands that an output proposes */
	const char *event;		      /* the only one to show, or NULL */
	const char *objdump;		      /* or NULL for libopcodes */
	const char *code_style;		      /* for objdump's -M, or NULL */
	const char *source_prefix;	      /* or NULL */
	size_t source_strip;
	size_t most_frames;    /* of a call chain; 0 for all */
	bool shows_full_paths; /* of source files */
	struct search search;
	struct filter filter;
	unsigned int needs, threads;
	u32 cache_line; /* 0 for that of the recording */
	bool force, keeps_skid, keeps_mangling, is_verbose, is_quiet;
	bool unwinds_chains; /* a call graph also has the frames in a sample's copy of the stack */
	bool is_one_of_several; /* so a note must name its recording */
	bool is_weighted;	/* a sample counts as its weight, as in `perf mem` */
	struct progress_hook progress;
};

/* One type for all units and objects that have it, under the name that most samples gave it. */
struct annotated_data_type {
	struct dt_type *type; /* NULL for those in parentheses, such as (unknown) */
	const char *name;
	bool is_alloc_site; /* it stands for a slab cache or allocation site, and so has offsets */
	DT_VEC(struct spelling) spellings;
};

struct spelling {
	struct dt_type *type;
	u64 samples;
};

/* One for all paths with the same text. Those in parentheses, such as (stack), are paths too. */
struct path {
	const char *name, *full_name;
	const char *meaning;   /* of one in parentheses: why, and the cure; else NULL */
	struct dt_type *owner; /* the struct whose member it is, or NULL */
	enum dt_path_kind kind;
};

/* An address of an object. */
struct code_ref {
	struct dso *dso;
	u64 address;
};

struct map_symbol {
	struct dso *dso;		/* or NULL */
	const struct dt_symbol *symbol; /* or NULL */
	const char *name;		/* the symbol's, demangled */
	u64 address;			/* comparable with the symbol's */
};

static inline bool map_symbol__has_code(const struct map_symbol *ms)
{
	return ms->symbol && ms->dso->object && ms->dso->object->arch;
}

/* A call that samples were taken under. Calls count from 1, so that 0 is none. */
struct call {
	struct code_ref key;
	struct map_symbol place;
};

/* Where the kernel allocated an object. Origins count from 1, so that 0 is none. */
struct alloc_site_key {
	const char *cache; /* or NULL */
	u64 site;	   /* the location of the call, if the cache is not known */
};

struct alloc_site {
	struct alloc_site_key key;
	struct annotated_data_type *data_type;
};

struct alloc_site_ref {
	u32 alloc_site, offset;
};

struct location_key {
	struct dso *dso;
	u64 offset; /* into the dso; the address itself if there is none */
	u32 level;  /* '.' for user code, 'k' for the kernel, and so on */
	u16 is_late, is_fetch;
	u64 stack_top; /* as an offset into the dso, if it points there: perhaps where a call
			  returns to */
	struct alloc_site_ref alloc_site; /* only in the copies that origins.c makes */
};

struct location {
	struct location_key key;
	u64 samples;		   /* 0 for one that is only in call chains, or filtered out */
	struct map_symbol sampled; /* where the sample says */
	struct map_symbol blamed;  /* the instruction that the type is for */
	struct data_loc_info query;
	struct annotated_data_type *data_type;
	const struct path *path; /* with NEED_PATHS; callers may give a hit a better one */
	struct dt_position line; /* with NEED_LINES */
	u64 cache_line;		 /* of the type, counted from its start */
};

/* A call chain is its innermost frame. Frames and locations count from 1, so that 0 is none. */
struct frame {
	u32 caller, location;
};

/* A data address. Data count from 1, so that 0 is none. */
struct datum {
	u64 address;
	const struct dt_object *object; /* whose data it is in, or NULL */
	u64 linked;			/* its address there */
};

struct hit_key {
	const struct thread *thread;
	const char *comm;
	u64 data_src, weight;
	struct alloc_site_ref alloc_site;
	const struct path *path; /* that its callers gave; else NULL */
	u32 caller, naming_call; /* the call of its function, and the one that gave the path */
	u32 owner_offset;	 /* as in the path that its callers gave */
	u32 datum;
	u32 location, chain;
	s32 cpu;
	u16 event;
	bool is_bulk;	   /* as in its path */
	bool is_cut_short; /* more callers could have given a better path */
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

struct hit {
	struct hit_key key;
	struct hit_tally tally;
	struct location *location; /* NULL if it is filtered out */
};

/* What the browser has narrowed all sums to. */
struct zoom {
	const struct dso *dso;	     /* or NULL */
	const struct thread *thread; /* or NULL */
	bool is_in_kernel;
};

struct profile {
	struct profile_options *options;
	struct session session;
	struct dt_table locations, frames, hits, alloc_sites, calls, data, spaces;
	struct accesses accesses;
	struct zoom zoom;
	struct callers *callers; /* or NULL */
	bool skips_non_memory;	 /* `mem report` has memory events to show */
	bool is_surveying;	 /* the samples will be counted again */
	size_t nr_named;	 /* the locations that have had their symbols looked up */
	exact_weight *scales;	 /* by event: the weight of each unit of cost */
	struct dt_engine *engine;
	struct dt_map types_by_identity, names, paths;
	DT_VEC(struct annotated_data_type *) data_types;
	struct annotated_data_type unknown, stack_operation, stack_canary;
	struct dt_arena arena;
};

/* Reads the header, so that a command can see the events before it says what it needs. */
bool profile__open(struct profile *profile, struct profile_options *options,
		   struct dt_error *error);
bool profile__load(struct profile *profile, struct dt_error *error);
/* A live profile is loaded again after each session__feed(), and then adds the new samples. */
bool profile__open_live(struct profile *profile, struct profile_options *options,
			struct dt_error *error);
/* profile__open() does this itself; for a live profile it follows once the kernel is known. */
bool profile__check_search(const struct profile *profile, struct dt_error *error);
/* Keeps this many eighths of the counts so far. */
void profile__decay(struct profile *profile, unsigned int eighths);
void profile__free(struct profile *profile);
/* A copy of the stack up to this size is there for paths, and too short for a call graph. */
#define SHORT_STACK 1024
bool profile__has_short_stacks(const struct profile *profile);
/* Whether the samples have data addresses, or the registers that give them. */
bool profile__has_addresses(const struct profile *profile);
/* Whether the samples say who called their functions. */
bool profile__has_callers(const struct profile *profile);
/* Whether any event records this PERF_SAMPLE_* field. */
bool profile__has_field(const struct profile *profile, u64 field);

/* The steps of profile__load(): count.c, resolve.c, data-types.c, paths.c, siblings.c and
 * origins.c. */
bool profile__count(struct profile *profile, struct dt_error *error);
bool profile__find_symbols(struct profile *profile, struct dt_error *error);
bool profile__find_types(struct profile *profile, struct dt_error *error);
void profile__merge_types(struct profile *profile);
void profile__find_paths(struct profile *profile);
void profile__find_lines(struct profile *profile);
void profile__borrow_addresses(struct profile *profile);
void profile__name_alloc_sites(struct profile *profile);

/* Returns its index. */
u32 profile__add_hit(struct profile *profile, const struct hit_key *key, struct hit_tally tally);
/* `verdict` is the reason, if the path is unknown. */
const struct path *profile__path(struct profile *profile, const struct dt_path *path,
				 enum dt_verdict verdict);
const struct path *profile__path_of_answer(struct profile *profile, const struct dt_answer *answer);
struct dt_engine *profile__engine(struct profile *profile);
/* dt_engine__resolve(), which then takes the progress bar away. */
bool profile__ask(struct profile *profile, struct data_loc_info **queries, size_t count,
		  struct dt_error *error);
const char *profile__symbol_name(struct profile *profile, const struct dso *dso,
				 const struct dt_symbol *symbol);

struct map_symbol profile__map_symbol(struct profile *profile, struct dso *dso, u64 address);
bool annotated_data_type__has_name(const struct annotated_data_type *type, const char *name);

/* Says that no sample has a type of this name, and returns false. */
bool profile__fail_for_type(const struct profile *profile, const char *name,
			    struct dt_error *error);
bool type_has_name(struct dt_type *type, const char *name);

static inline bool annotated_data_type__has_offsets(const struct annotated_data_type *type)
{
	return type->type || type->is_alloc_site;
}

/* Of a hit that the filters leave. */
static inline struct sample_sum profile__sum_of(const struct profile *profile,
						const struct hit *hit)
{
	const struct dt_answer *answer = &hit->location->query.answer;

	return (struct sample_sum){ hit->tally.cost * profile->scales[hit->key.event],
				    hit->tally.samples, hit->tally.period,
				    answer->writes ? hit->tally.samples : 0,
				    answer->writes && answer->is_atomic ? hit->tally.samples : 0 };
}

static inline bool profile__shows_event(const struct profile *profile, const struct evsel *evsel)
{
	return !profile->options->event || !strcmp(profile->options->event, evsel->name);
}

static inline struct location *profile__location(const struct profile *profile, u32 number)
{
	return dt_table__at(&profile->locations, number - 1);
}

static inline bool location__needs_callers(const struct location *location)
{
	return location->query.answer.path && location->query.answer.path->root.arguments;
}

static inline const struct path *hit__path(const struct hit *hit)
{
	return hit->key.path ? hit->key.path : hit->location->path;
}

static inline const struct hit *profile__hit_of(const struct profile *profile,
						const struct access *access)
{
	return dt_table__at(&profile->hits, access->hit);
}

/* NULL for 0. */
static inline const struct map_symbol *profile__call(const struct profile *profile, u32 number)
{
	return number ? &((struct call *)dt_table__at(&profile->calls, number - 1))->place : NULL;
}

/* The code that its author would look at: the call that named the data, else the instruction. */
static inline const struct map_symbol *profile__code_of(const struct profile *profile,
							const struct hit_key *hit,
							const struct location *location)
{
	return hit->naming_call ? profile__call(profile, hit->naming_call) : &location->blamed;
}

static inline const struct frame *profile__frame(const struct profile *profile, u32 number)
{
	return dt_table__at(&profile->frames, number - 1);
}

static inline struct location *profile__frame_location(const struct profile *profile, u32 number)
{
	return profile__location(profile, profile__frame(profile, number)->location);
}

#define profile_for_each(type, item, table)         \
	for (type *item = (type *)(table)->records; \
	     item && item < (type *)(table)->records + (table)->count; item++)
