// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/lines.h"

#include <sys/stat.h>

bool read_line(FILE *file, char line[MAX_LINE])
{
	int rest;

	if (!fgets(line, MAX_LINE, file))
		return false;
	if (strlen(line) == MAX_LINE - 1 && line[MAX_LINE - 2] != '\n') {
		while ((rest = getc(file)) != EOF && rest != '\n')
			;
	}
	return true;
}

FILE *open_regular(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
}
