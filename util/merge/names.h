/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies of names and code that outlast their recording. There is one for each name. */
#pragma once

#include "profile/profile.h"

/* A zeroed one is empty. */
struct kept_names {
	struct dt_map texts, dsos, symbols;
	bool has_long_names; /* of objects, as with -v */
	struct dt_arena arena;
};

/* NULL gives NULL. */
const char *kept_names__text(struct kept_names *names, const char *text);
/* It has no file. Its address is counted from the function's in the first recording with that. */
struct map_symbol kept_names__code(struct kept_names *names, const struct map_symbol *code);
void kept_names__free(struct kept_names *names);
