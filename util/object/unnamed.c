// SPDX-License-Identifier: GPL-2.0-or-later
/* A stripped file has no symbols for its local functions, but its unwind table says where they are.
 */
#include "object/load.h"

/*
 * An entry is its length, the way back to its CIE, and then where its code starts and how long that
 * is. All compilers write those two in four bytes, the first as an offset from its own place.
 */
void dt_object__load_unnamed(struct dt_object *object)
{
	const struct dt_section *table = dt_object__section(object, ".eh_frame");
	struct dt_cursor entries =
		dt_cursor__new(table ? table->bytes : NULL, table ? table->size : 0, false);

	while (table && dt_cursor__left(&entries)) {
		struct dt_cursor entry = dt_cursor__split(&entries, dt_cursor__u32(&entries));
		const struct dt_section *code;
		const struct dt_symbol *named;
		u64 start, size;

		if (!dt_cursor__u32(&entry))
			continue; /* a CIE, or the end */
		start = table->address + (u64)(entry.at - table->bytes);
		start += (u64)dt_cursor__number(&entry, 4, true);
		size = dt_cursor__u32(&entry);
		named = dt_symtab__find(&object->functions, start);
		if (named && start < named->end)
			continue;
		code = dt_object__section_at(object, start);
		if (code && code->flags & SHF_EXECINSTR && size &&
		    dt_section__contains(code, start + size - 1))
			dt_vec__add(&object->unnamed.symbols,
				    (struct dt_symbol){
					    .start = start, .end = start + size, .name = "" });
	}
	dt_vec__sort_by_key(&object->unnamed.symbols);
}

const struct dt_symbol *dt_object__function(const struct dt_object *object, u64 address)
{
	const struct dt_symbol *symbol = dt_symtab__find(&object->functions, address);

	return symbol ? symbol : dt_symtab__find(&object->unnamed, address);
}
