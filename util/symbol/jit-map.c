// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/jit-map.h"

#include "symbol/lines.h"

void dso__read_jit_map(struct dso *dso, const struct search *search)
{
	char *path = dt_format("%s%s", search->symfs ? search->symfs : "", dso->path),
	     line[MAX_LINE], *rest;
	FILE *file = open_regular(path);

	while (file && read_line(file, line)) {
		u64 start = strtoull(line, &rest, 16), size = strtoull(rest, &rest, 16);

		rest += strspn(rest, BLANKS);
		if (size && *rest)
			dt_vec__add(&dso->listed.symbols,
				    (struct dt_symbol){
					    .start = start,
					    .end = start + size,
					    .name = dt_arena__strndup(&dso->arena, rest,
								      strcspn(rest, "\r\n")) });
	}
	dt_symtab__finish(&dso->listed, false);
	if (file)
		fclose(file);
	free(path);
}
