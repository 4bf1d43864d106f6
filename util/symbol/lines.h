/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the text files that list symbols. */
#pragma once

#include "base/base.h"

#include <stdio.h>

#define BLANKS " \t\r\n"
/* Longer than any symbol that the kernel or a JIT writes. The rest of such a line is dropped. */
#define MAX_LINE 8192

bool read_line(FILE *file, char line[MAX_LINE]);
/* NULL unless it is a regular file, since the name may come from a recording. */
FILE *open_regular(const char *path);
