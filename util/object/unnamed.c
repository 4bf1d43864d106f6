// SPDX-License-Identifier: GPL-2.0-or-later
/* A stripped file has no symbols for its local functions, but its unwind table says where they are.
 */
#include "object/load.h"

/* Version 1, a 4-byte count, and pairs of 4-byte offsets from the table: all that linkers write. */
#define USUAL_HEAD "\x01\x1b\x03\x3b"
/* From an entry's start to the length of its code. */
#define LENGTH_AT 12

void dt_object__load_unnamed(struct dt_object *object)
{
	const struct dt_section *table = dt_object__section(object, ".eh_frame_hdr");
	struct dt_cursor rows = dt_object__bytes(object, table ? table->address : 0);
	const u8 *head = dt_cursor__take(&rows, 3, 4);

	if (!table || !head || memcmp(head, USUAL_HEAD, 4) != 0)
		return;
	while (dt_cursor__left(&rows) >= 8) {
		u64 start = table->address + (u64)dt_cursor__number(&rows, 4, true);
		struct dt_cursor length = dt_object__bytes(
			object,
			table->address + (u64)dt_cursor__number(&rows, 4, true) + LENGTH_AT);
		const struct dt_symbol *named = dt_symtab__find(&object->functions, start);

		if (!named || start >= named->end)
			dt_vec__add(&object->unnamed.symbols,
				    (struct dt_symbol){ .start = start,
							.end = start + dt_cursor__u32(&length),
							.name = "" });
	}
	dt_vec__sort_by_key(&object->unnamed.symbols);
}

const struct dt_symbol *dt_object__function(const struct dt_object *object, u64 address)
{
	const struct dt_symbol *symbol = dt_symtab__find(&object->functions, address);

	return symbol ? symbol : dt_symtab__find(&object->unnamed, address);
}
