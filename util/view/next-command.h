/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Spells the commands that an output proposes. Each repeats the options that chose this run's
 * recording, samples and files, so that it looks at the same data. The text is printable, and is
 * quoted for a POSIX shell.
 */
#pragma once

#include "cure/cure.h"

/* `perf data-type`, the words, and those options. */
void add_command(struct dt_text *text, const struct profile_options *options, const char *words);
/* A space, and any bytes as one word. */
void add_shell_word(struct dt_text *text, const char *word);

/* The command that goes on from a cure, for one of its paths or for NULL. A name longer than `most`
 * is left out. */
void add_next_command(struct dt_text *text, const struct cure *cure, const struct path *path,
		      size_t most);
