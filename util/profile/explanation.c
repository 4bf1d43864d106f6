// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/explanation.h"

#include "symbol/demangle.h"

static bool explain_call(struct explanation *e, struct resolver *resolver, struct dt_error *error)
{
	const struct dt_object *object = e->place.dso->object;
	struct dt_debuginfo *info = dt_engine__debuginfo(resolver__engine(resolver), object);
	struct data_loc_info query = { .object = object,
				       .ip = e->place.address,
				       .question = DT_ASK_ARGUMENTS },
			     *list = &query;
	const struct dt_unit *unit = dt_debuginfo__unit_of_code(info, query.ip);

	if (!dt_engine__resolve(resolver__engine(resolver), &list, 1, error))
		return false;
	for (u32 i = 0; query.site && i < DT_CALL_VALUES; i++) {
		struct dt_path traced = dt_path__fill(
			info, &(struct dt_path){ .root.arguments = (u16)(1 << i) }, query.site);

		e->convention = dt_convention__of(object->arch, unit ? unit->language : NULL);
		if (traced.kind && query.site->arguments[i].value_class == DT_POINTS)
			e->passed[i] = resolver__path(resolver, &traced, DT_NO_VAR);
	}
	return true;
}

static bool explain(explanations *all, struct resolver *resolver, struct dso *dso, u64 address,
		    struct dt_error *error)
{
	struct explanation added = { .place = resolver__map_symbol(resolver, dso, address) };
	struct data_loc_info query = { .object = dso->object, .ip = address };
	bool ok = dt_engine__explain(resolver__engine(resolver), &query, error);

	added.answer = query.answer;
	added.path = resolver__path_of_answer(resolver, &added.answer);
	ok = ok && explain_call(&added, resolver, error);
	dt_vec__add(all, added);
	return ok;
}

/* Static functions can share a name, so each one that is long enough is explained. */
static bool explain_in(explanations *all, struct resolver *resolver, struct dso *dso,
		       const char *name, u64 offset, struct dt_error *error)
{
	u64 previous = UINT64_MAX;

	dt_vec_for_each(symbol, &dso->object->functions.symbols) {
		bool has_name =
			symbol_has_name(symbol, resolver__symbol_name(resolver, dso, symbol), name);

		if (!has_name || offset >= symbol->end - symbol->start || symbol->start == previous)
			continue;
		previous = symbol->start;
		if (!explain(all, resolver, dso, symbol->start + offset, error))
			return false;
	}
	return true;
}

bool explanations__add(explanations *all, struct resolver *resolver, const char *place,
		       struct dt_error *error)
{
	const struct name_list *wanted = &resolver->options->filter.dsos;
	char *name = dt_strdup(place), *plus = strrchr(name, '+'), *end = NULL;
	u64 offset = plus ? strtoull(plus + 1, &end, 0) : 0;
	size_t before = all->count;
	bool ok = true;

	if (plus && end != plus + 1 && !*end)
		*plus = 0;
	else
		offset = 0; /* as in operator+ */
	/* The objects with samples first; the others need not be opened then. */
	for (int pass = 0; pass < 2 && all->count == before; pass++) {
		dt_vec_for_each(each, &resolver->session->machine.dsos) {
			struct dso *dso = *each;

			if (!ok || (!pass && !dso->is_loaded) ||
			    !(name_list__passes(wanted, dso->short_name) ||
			      name_list__passes(wanted, dso->path)))
				continue;
			dso__load(dso, &resolver->options->search);
			ok = !dso->object || explain_in(all, resolver, dso, name, offset, error);
		}
	}
	if (ok && all->count == before)
		ok = dt_fail(error,
			     "no function '%s' of %s reaches offset %#" PRIx64
			     "; 'report -s symoff' lists the sampled instructions",
			     name, resolver->session->file.path, offset);
	free(name);
	return ok;
}
