// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/jit-map.h"

#include "base/lines.h"

void dso__read_jit_map(struct dso *dso, const struct search *search)
{
	DT_SCOPED char *path = dt_format("%s%s", search->symfs ? search->symfs : "", dso->path);
	struct lines reader = lines__read(open_regular(path));

	for (char *line, *rest; (line = lines__next(&reader));) {
		u64 start = strtoull(line, &rest, 16), size = strtoull(rest, &rest, 16);

		rest += strspn(rest, BLANKS);
		if (size && *rest)
			dt_vec__add(&dso->listed.symbols,
				    (struct dt_symbol){ .start = start,
							.end = start + size,
							.name = dt_arena__strndup(&dso->arena, rest,
										  MAX_LINE) });
	}
	dt_symtab__finish(&dso->listed, false);
	if (reader.is_binary)
		dso->problem = dt_format("%s " NOT_TEXT, path);
	dso->is_suspect = reader.is_binary;
	free(reader.text);
}
