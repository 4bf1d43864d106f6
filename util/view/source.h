/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source lines behind instructions, from the debug info and the files on this machine. */
#pragma once

#include "hist/profile.h"

struct source_line {
	const char *path;
	int number;
	const char *text; /* NULL if the file cannot be read */
};

/* The files read so far. A zeroed one is empty. */
struct source_cache {
	struct dt_map files;
	struct dt_arena arena;
};

bool source_cache__find(struct source_cache *cache, const struct profile_options *options,
			struct dt_position position, struct source_line *line);
void source_cache__free(struct source_cache *cache);
