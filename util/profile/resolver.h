/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Looks up what addresses mean: symbols, the engine's answers, and paths. It opens each file and
 * asks each question on first use, so the stages and the views may all call it. No look-up changes
 * the result of another.
 */
#pragma once

#include "annotate-data.h"
#include "profile/options.h"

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
	u16 to_latch;			/* as in a dt_addressing, where that is known */
};

static inline bool map_symbol__has_code(const struct map_symbol *ms)
{
	return ms->symbol && ms->dso->object && ms->dso->object->arch;
}

/* One for all of the engine's paths that have the same text. Those in parentheses, such as (stack),
 * are paths too. */
struct path {
	const char *name, *full_name;
	const char *meaning;   /* of one in parentheses: why, and the cure; else NULL */
	struct dt_type *owner; /* the struct whose member it is, or NULL */
	enum dt_path_kind kind;
};

struct resolver {
	const struct profile_options *options;
	struct session *session;
	struct dt_engine *engine; /* NULL until it is needed */
	struct dt_map names, paths, inlined, roles;
	struct dt_arena arena;
};

void resolver__free(struct resolver *resolver);
struct dt_engine *resolver__engine(struct resolver *resolver);
/* Calls dt_engine__resolve(), and then takes the progress bar away. */
bool resolver__ask(struct resolver *resolver, struct data_loc_info **queries, size_t count,
		   struct dt_error *error);
const char *resolver__symbol_name(struct resolver *resolver, const struct dso *dso,
				  const struct dt_symbol *symbol);
struct map_symbol resolver__map_symbol(struct resolver *resolver, struct dso *dso, u64 address);

/* The source line of an instruction. `dso` may be NULL. */
struct dt_position resolver__position(struct resolver *resolver, const struct dso *dso,
				      u64 address);

/* The line that its author would change; see dt_debuginfo__own_position_of_code(). */
struct dt_position resolver__own_position(struct resolver *resolver, const struct map_symbol *code);

/* The functions that were inlined around an instruction, the innermost first, and then its own. */
struct inlined_frames {
	const struct inlined_frame {
		const char *name;
		struct dt_position
			position; /* of the instruction, or of the call of the frame before */
	} * at;
	size_t count; /* 0 if the code has no symbol */
};

struct inlined_frames resolver__inlined_frames(struct resolver *resolver,
					       const struct map_symbol *code);

/* paths.c. `verdict` is the reason, if the path is unknown. */
const struct path *resolver__path(struct resolver *resolver, const struct dt_path *traced,
				  enum dt_verdict verdict);
const struct path *resolver__path_of_answer(struct resolver *resolver,
					    const struct dt_answer *answer);
