/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words for a diagnosis, which the terminal, JSON and the page have in common. All are
 * printable. */
#pragma once

#include "layout/diagnosis.h"

/* One word, for JSON. */
const char *trouble__name(enum trouble trouble);
void add_trouble(struct dt_text *text, const struct diagnosis *diagnosis);
/* The command that goes on from there, for a shell. It is a more general one if it would be too
 * long. */
void add_next_command(struct dt_text *text, const struct profile *profile,
		      const struct path_usage *path, size_t most);
/* `perf data-type`, the words, and the recording unless it is the default. */
void add_command(struct dt_text *text, const struct profile_options *options, const char *words);
