/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words for a diagnosis, which the terminal, JSON and the page have in common. All are
 * printable. */
#pragma once

#include "cause/diagnosis.h"
#include "view/next-command.h"

/* One word each, for JSON. REMEDY_UNKNOWN has none. */
const char *trouble__name(enum trouble trouble);
const char *remedy__name(enum remedy remedy);
void add_trouble(struct dt_text *text, const struct diagnosis *diagnosis);
/* Adds nothing for REMEDY_UNKNOWN. */
void add_remedy(struct dt_text *text, const struct diagnosis *diagnosis);
/* The command that goes on from there, for a shell. If a name is longer than `most`, it does
 * without. */
void add_next_command(struct dt_text *text, const struct profile *profile,
		      const struct path_usage *path, const struct diagnosis *diagnosis,
		      size_t most);
