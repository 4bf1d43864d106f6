// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/lines.h"

#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct lines lines__read(FILE *file)
{
	struct lines lines = { 0 };
	ssize_t size = file ? getdelim(&lines.text, &(size_t){ 0 }, 0, file) : 0;

	lines.has_failed = !file || ferror(file);
	if (file)
		fclose(file);
	if (size > 0) {
		lines.is_binary = !lines.text[size - 1];
		lines.next = lines.text + (dt_starts_with(lines.text, BYTE_ORDER_MARK) ? 3 : 0);
	}
	return lines;
}

char *lines__next(struct lines *lines)
{
	char *line = lines->next, *end = line ? line + strcspn(line, "\r\n") : NULL;

	if (!line || (!*end && (end == line || lines->is_binary)))
		return NULL;
	lines->next = end + (dt_starts_with(end, "\r\n") ? 2 : *end != 0);
	lines->number++;
	*end = 0;
	return line;
}

FILE *open_regular(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
}
