/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What all views print with. */
#pragma once

#include "base/text.h"

#include <stdio.h>

/* A name from an input, made safe for a terminal. */
void print_name(FILE *file, const char *name);
/* One line on stderr, after the program's name. It is made safe as a whole. */
void print_message(const char *format, ...) DT_PRINTF(1);

/* For profile_options.progress. It shows only on a terminal, and only once the work is slow. */
struct progress {
	u64 started, shown; /* in milliseconds; 0 for not yet */
	bool is_logged;	    /* in whole lines, since it is no terminal */
	bool is_off;	    /* the browser has the screen */
};

void progress__update(void *progress, const char *what, u64 done, u64 total);
/* On a clock that never jumps. */
u64 milliseconds_now(void);
