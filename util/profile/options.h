/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a command asks of a profile. */
#pragma once

#include "profile/filter.h"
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
		1 << 14,       /* which the loader adds where addresses come from registers */
	NEED_BLOCKS = 1 << 15, /* it only saves usage__read_code() a second analysis */
	NEED_CAUSES = 1 << 16, /* services, the time line, and all else that cause/ goes by */
	NEED_TIME = 1 << 17,
	NEED_CGROUP = 1 << 18,
};

struct given_option {
	const char *name, *value; /* the second is NULL for a switch */
	char letter;		  /* or 0 */
	bool is_negated;
};

struct profile_options {
	const char *input;
	DT_VEC(const char *) inputs;	      /* all of -i, which are read in turn */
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
	unsigned int threads;
	u32 cache_line; /* 0 for that of the recording */
	bool force, keeps_skid, keeps_mangling, is_verbose, is_quiet;
	bool unwinds_chains; /* a call graph also has the frames in a sample's copy of the stack */
	bool shows_inlined;  /* call graphs and pprof have a frame for each inlined function */
	bool is_one_of_several; /* so a note must name its recording */
	bool is_weighted;	/* a sample counts as its weight, as in `perf mem` */
	bool merges_hybrid;	/* an event counts as one on all kinds of core */
	bool shows_latencies;	/* beside code */
	bool shows_nanoseconds;
	u64 time_quantum;	/* of the key `time`, in nanoseconds */
	struct sample_log *log; /* gets each sample that is counted; or NULL */
	struct progress_hook progress;
};
