/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The profile by path, and under each by the code that touches it. `summary` and the exports read
 * this. */
#pragma once

#include "hist/usage.h"

/* An instruction, under the call that gave its data a name. */
struct path_site {
	const struct location *location;
	const struct map_symbol *naming_call; /* NULL if it needed no caller */
	struct sample_sum sum;
	const struct hit *heaviest;
};

struct path_usage {
	const struct path *path;
	struct sample_sum sum;
	/* Those of the heaviest function first, and in each function the heaviest first. */
	DT_VEC(struct path_site) sites;
};

/* The parts of the whole profile. */
enum share {
	SHARE_NAMED,
	SHARE_STACK,
	SHARE_NO_MEMORY,
	SHARE_UNKNOWN,
	SHARES,
};

struct path_usages {
	DT_VEC(struct path_usage) all; /* the heaviest first */
	struct sample_sum shares[SHARES];
};

/* The profile was loaded with NEED_PATHS. */
void path_usages__build(struct path_usages *paths, const struct usage *usage);
void path_usages__free(struct path_usages *paths);

typedef DT_VEC(const struct path_usage *) path_list;

struct function_part {
	struct sample_sum sum;
	struct sample_sum own,
		handed; /* of those: in its code, and in callees that got the data from it */
	size_t path;	/* an index into the list */
	const struct map_symbol *code; /* the heaviest instruction */
};

/* The data that a function touches. A call that named some data touches it too. */
struct function_usage {
	const char *name; /* the key */
	struct sample_sum sum;
	DT_VEC(struct function_part) parts;
};

/* The heaviest function is first. The caller frees the table, and the parts of each. */
struct dt_table paths__by_function(const path_list *paths);

static inline enum share path__share(const struct path *path)
{
	return path->kind >= DT_PATH_LOCAL     ? SHARE_NAMED :
	       path->kind == DT_PATH_STACK     ? SHARE_STACK :
	       path->kind == DT_PATH_NO_MEMORY ? SHARE_NO_MEMORY :
						 SHARE_UNKNOWN;
}
