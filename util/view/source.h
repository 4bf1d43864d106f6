/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source lines behind instructions, from the debug info and the files on this machine. */
#pragma once

#include "profile/profile.h"

struct source_line {
	const char *path; /* within a cache, one file always has one pointer */
	int number;
	const char *text;  /* NULL if the file cannot be read, or may not be what was compiled */
	const char *doubt; /* in that last case, a few words to show in its place; else NULL */
};

/* What to show for the line, or NULL. */
static inline const char *source_line__shown(const struct source_line *line)
{
	return line->text ? line->text : line->doubt;
}

/* The files read so far. A zeroed one is empty. */
struct source_cache {
	struct dt_map paths, files;
	struct dt_arena arena;
};

bool source_cache__find(struct source_cache *cache, const struct profile_options *options,
			const struct dt_object *object, struct dt_position position,
			struct source_line *line);
void source_cache__free(struct source_cache *cache);
