// SPDX-License-Identifier: GPL-2.0-or-later
/* Linkers and gcc keep one copy of functions that have the same code, whatever their types. */
#include "track/guess/analyse.h"

#include <ctype.h>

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

/* Whether a place in a C++ symbol is part of an identifier, which follows its length. */
static bool is_in_identifier(const char *symbol, const char *place)
{
	while (symbol < place) {
		char *end = (char *)symbol + 1;
		size_t length = isdigit((u8)*symbol) ? strtoul(symbol, &end, 10) : 0;

		if (length > (size_t)(place - DT_MIN(end, place)))
			return true;
		symbol = end + length;
	}
	return false;
}

/* As a local alias is, or the other kind of one constructor or destructor. */
static bool is_same_function(const char *a, const char *b)
{
	size_t same = 0;

	while (a[same] && a[same] == b[same])
		same++;
	if (!a[same] || !b[same])
		return a[same] == b[same];
	return same > 3 && dt_starts_with(a, "_ZN") && strchr("CD", a[same - 1]) &&
	       strchr("12", a[same]) && strchr("12", b[same]) &&
	       !strcmp(a + same + 1, b + same + 1) && !is_in_identifier(a, a + same - 1);
}

/* This saves reading the names of a whole unit. */
static bool has_other_name(const struct dt_symtab *symtab, const struct dt_symbol *first)
{
	const struct dt_symbol *alias = dt_symtab__alias(symtab, first);

	while (alias && is_same_function(first->name, alias->name))
		alias = dt_symtab__alias(symtab, alias);
	return alias;
}

bool dt_function__is_folded(const struct dt_function *fn)
{
	const struct dt_symtab *symtab = &fn->object->functions;
	const struct dt_symbol *first = dt_symtab__find(symtab, fn->entry);

	if (!fn->type || !first || fn->object->is_kernel || !has_other_name(symtab, first))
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
