// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/lines.h"

#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *line_reader__next(struct line_reader *reader)
{
	size_t length = 0;
	int byte;

	if (!reader->file || reader->is_binary)
		return NULL;
	while ((byte = getc_unlocked(reader->file)) > 0 && byte != '\n' && byte != '\r') {
		if (length < MAX_LINE - 1)
			reader->line[length++] = (char)byte;
	}
	reader->line[length] = 0;
	reader->is_binary = !byte;
	if (!byte || (byte == EOF && !length))
		return NULL;
	if (byte == '\r' && (byte = getc_unlocked(reader->file)) != '\n')
		ungetc(byte, reader->file);
	return reader->line +
	       (!reader->number++ && dt_starts_with(reader->line, BYTE_ORDER_MARK) ? 3 : 0);
}

void line_reader__close(struct line_reader *reader)
{
	if (reader->file)
		fclose(reader->file);
	reader->file = NULL;
}

FILE *open_regular(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
}
