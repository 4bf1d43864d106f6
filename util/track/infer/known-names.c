// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/known-names.h"

/*
 * A size from kallsyms includes the padding up to the next symbol, which is mostly under a cache
 * line. In a smaller struct that would hide the difference from a pointer to it.
 */
#define MAX_PADDING 64

static bool has_size_of(const struct dt_symbol *symbol, struct dt_type *type)
{
	u64 size = dt_type__size(type), room = symbol->end - symbol->start;

	return size >= MAX_PADDING && room - size < (symbol->type == STT_OBJECT ? 1 : MAX_PADDING);
}

static struct dt_type *type_named_like(const struct dt_function *fn, const char *name)
{
	for (const struct dt_known_global *known = fn->runtime->globals; known && known->name;
	     known++) {
		if (!strcmp(known->name, name))
			return dt_unit__struct_named(fn->unit, known->type);
	}
	return dt_unit__struct_named(fn->unit, name);
}

dt_rules dt_function__guess_global(const struct dt_function *fn, u64 address,
				   struct dt_global *global)
{
	const struct dt_symbol *symbol = dt_function__knows_variables(fn) ?
						 NULL :
						 dt_symtab__find(&fn->object->data, address);
	struct dt_type *type =
		symbol && !dt_is_clone(symbol->name) ? type_named_like(fn, symbol->name) : NULL;

	if (!type || !has_size_of(symbol, type))
		return 0;
	*global = (struct dt_global){ symbol->name, type, symbol->start };
	return DT_BY(GLOBAL_NAME);
}

struct dt_type *dt_function__tagged_pointee(const struct dt_function *fn,
					    const struct dt_member_chain *chain, dt_rules *rules)
{
	const struct dt_member *member = dt_member_chain__leaf(chain)->member;

	for (const struct dt_tagged_word *word = fn->runtime->tagged_words;
	     word && word->member && member && member->name && fn->unit; word++) {
		if (!strcmp(word->member, member->name)) {
			*rules |= DT_BY(TAGGED_WORD);
			return dt_unit__struct_named(fn->unit, word->pointee);
		}
	}
	return NULL;
}
