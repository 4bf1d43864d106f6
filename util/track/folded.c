// SPDX-License-Identifier: GPL-2.0-or-later
/* Linkers and gcc keep one copy of functions that have the same code, whatever their types. */
#include "track/function.h"

static bool have_same_parameters(struct dt_type *a, struct dt_type *b)
{
	const struct dt_prototype *first = dt_type__prototype(a), *second = dt_type__prototype(b);

	for (u32 i = 0; i < DT_MIN(first->count, second->count); i++) {
		struct dt_type *one = dt_type__pointee_at(first->parameters[i].declared.type, 0),
			       *two = dt_type__pointee_at(second->parameters[i].declared.type, 0);

		/* A destructor that adds nothing is its base's. */
		if (one && two && dt_type__is_aggregate(one) && dt_type__is_aggregate(two) &&
		    dt_type__size(one) && dt_type__size(two) && !dt_type__embeds(one, 0, two, 0) &&
		    !dt_type__embeds(two, 0, one, 0))
			return false;
	}
	return true;
}

/* Names that a programmer or the C++ ABI gave to one function. */
static bool may_be_synonyms(const struct dt_symbol *a, const struct dt_symbol *b)
{
	size_t same = 0;

	if (!dt_starts_with(a->name, "_Z") || !dt_starts_with(b->name, "_Z"))
		return a->name[0] == '_' || b->name[0] == '_' || a->binding != b->binding ||
		       strstr(a->name, b->name) || strstr(b->name, a->name);
	while (a->name[same] && a->name[same] == b->name[same])
		same++;
	return !a->name[same] || !b->name[same] || strchr("CD", a->name[same - 1]) ||
	       strstr(b->name, "D2Ev") || strstr(b->name, "D1Ev");
}

bool dt_function__is_folded(const struct dt_function *fn)
{
	const struct dt_symtab *symtab = &fn->object->functions;
	const struct dt_symbol *first = dt_symtab__find(symtab, fn->entry);

	if (!fn->type || !first || !dt_symtab__alias(symtab, first) || fn->object->is_kernel)
		return false;
	for (const struct dt_symbol *alias = first; alias;
	     alias = dt_symtab__alias(symtab, alias)) {
		struct dt_type *twin = dt_unit__twin(fn->unit, alias->name);
		const struct dt_symbol *other = alias == first ? first + 1 : first;

		if (twin ? !have_same_parameters(fn->type, twin) :
			   alias->end == other->end && !may_be_synonyms(other, alias))
			return true;
	}
	return false;
}
