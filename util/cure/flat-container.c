// SPDX-License-Identifier: GPL-2.0-or-later
/* Misses inside a library's hash table or tree, whose code is not the user's to change. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct evidence *e = diagnosis__heaviest(&cure->diagnosis);
	const struct map_symbol *code = &e->location->blamed;
	const char *file = resolver__position(diagnosis__profile(&cure->diagnosis)->resolver,
					      code->dso, code->address)
				   .file;

	(void)review;
	if (!(code->symbol && (dt_starts_with(code->name, "runtime.map") ||
			       dt_starts_with(code->name, "internal/runtime/maps."))) &&
	    !(file && dt_is_library_source(file) && (strstr(file, "hash") || strstr(file, "tree"))))
		return false;
	dt_text__add(
		&cure->words,
		"This is inside a library's map. Look up less often, use smaller keys and values, or use a flat table or an array.");
	cure->subject = e->key.path;
	return true;
}

const struct cure_kind cure_flat_container = { "flat_container", FOR(CACHE_MISS), propose, NULL };
