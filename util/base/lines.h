/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines of a text file that a user may have saved with any editor, on any system. */
#pragma once

#include "base/base.h"

#include <stdio.h>

/* Longer than any line of /proc, and than any symbol that the kernel or a JIT writes. */
#define MAX_LINE 8192
#define BLANKS " \t"
#define NOT_TEXT "has zero bytes, as UTF-16 and compressed files do; save it as plain UTF-8 text"

struct lines {
	char *text; /* from malloc(), for the caller to free */
	char *next;
	u64 number;
	bool is_binary;	 /* it stops at a zero byte; see NOT_TEXT */
	bool has_failed; /* errno says why */
};

/* Reads all of the file, which may be NULL, and closes it. */
struct lines lines__read(FILE *file);
/* The next line, or NULL. It ends at LF, CR or both, and has no byte-order mark. */
char *lines__next(struct lines *lines);
/* NULL unless it is a regular file, since the name may come from a recording. */
FILE *open_regular(const char *path);
