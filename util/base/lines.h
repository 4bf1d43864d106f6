/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a text file that a user may have saved with any editor, on any system. */
#pragma once

#include "base/base.h"

#include <stdio.h>

/* Longer than any symbol that the kernel or a JIT writes. The rest of such a line is dropped. */
#define MAX_LINE 8192
#define BLANKS " \t"
#define NOT_TEXT "has zero bytes, as UTF-16 and compressed files do; save it as plain UTF-8 text"

struct line_reader {
	FILE *file; /* or NULL, which has no lines */
	char line[MAX_LINE];
	u64 number;
	bool is_binary; /* it stopped at a zero byte; see NOT_TEXT */
};

/* The next line, or NULL. It ends at LF, CR or both, and has no byte-order mark. */
char *line_reader__next(struct line_reader *reader);
void line_reader__close(struct line_reader *reader);
/* NULL unless it is a regular file, since the name may come from a recording. */
FILE *open_regular(const char *path);
