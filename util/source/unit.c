// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/unit.h"

struct source_location unit__locate(struct unit *unit, CXSourceLocation location)
{
	struct source_location place;
	CXFile file;

	cx.getExpansionLocation(location, &file, &place.line, NULL, &place.offset);
	place.file = dt_map__get(&unit->by_file, (uintptr_t)file);
	if (!place.file && file) {
		place.file = source_files__find(
			unit->files,
			string__keep(cx.File_tryGetRealPathName(file), &unit->files->arena));
		if (place.file)
			dt_map__set(&unit->by_file, (uintptr_t)file, place.file);
	}
	return place;
}

struct source_location unit__place(struct unit *unit, CXCursor cursor)
{
	return unit__locate(unit, cx.getCursorLocation(cursor));
}

struct source_location unit__start(struct unit *unit, CXCursor cursor)
{
	return unit__locate(unit, cx.getRangeStart(cx.getCursorExtent(cursor)));
}

struct span unit__span(struct unit *unit, CXCursor cursor)
{
	return (struct span){
		unit__start(unit, cursor).offset,
		unit__locate(unit, cx.getRangeEnd(cx.getCursorExtent(cursor))).offset
	};
}

/* Before version 19, only the tokenizer tells where something is spelled. */
struct source_location unit__spelled_start(struct unit *unit, CXCursor cursor)
{
	CXSourceLocation start = cx.getRangeStart(cx.getCursorExtent(cursor));
	struct source_location place = { 0 };
	unsigned int count;
	CXToken *tokens;

	cx.tokenize(unit->tree, cx.getRange(start, start), &tokens, &count);
	if (count)
		place = unit__locate(unit, cx.getTokenLocation(unit->tree, *tokens));
	cx.disposeTokens(unit->tree, tokens, count);
	if (place.file && !source_file__read(place.file, unit->files, unit->tree))
		place.file = NULL;
	return place;
}

bool unit__can_edit(struct unit *unit, struct source_file *file)
{
	return file && file->name && dt_is_printable(file->name) &&
	       source_file__read(file, unit->files, unit->tree) && !file->is_generated;
}
