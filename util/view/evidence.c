// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/evidence.h"

#include "symbol/demangle.h"
#include "view/output.h"

static void print_answer(FILE *file, const struct dso *dso, const struct dt_answer *answer)
{
	fputs("=> ", file);
	if (answer->type) {
		print_name(file, dt_type__name(answer->type));
		fprintf(file, " +%#" PRIx64 " (", answer->offset);
		print_name(file, answer->field ? answer->field : "no field");
		fprintf(file, "), %s",
			answer->reads && answer->writes ? "read and written" :
			answer->writes			? "written" :
							  "read");
	} else {
		fprintf(file, "%s: %s", dt_verdict__name(answer->verdict),
			dt_verdict__meaning(answer->verdict));
	}
	if (answer->verdict > DT_STACK_CANARY && dso->problem) {
		fputs("\n   ", file);
		print_name(file, dso->problem);
	}
	fputs("\n\n", file);
}

static bool explain(FILE *file, struct profile *profile, const struct dso *dso, u64 address,
		    struct dt_error *error)
{
	struct dt_query query = { .object = dso->object, .address = address };
	struct dt_text story = { 0 };
	bool ok = dt_engine__explain(profile__engine(profile), &query, &story, error);

	if (ok) {
		fputs(dt_text__get(&story), file);
		print_answer(file, dso, &query.answer);
	}
	dt_text__free(&story);
	return ok;
}

/* Static functions can share a name, so each one that is long enough is explained. */
static bool explain_in(FILE *file, struct profile *profile, struct dso *dso, const char *name,
		       u64 offset, size_t *found, struct dt_error *error)
{
	u64 previous = UINT64_MAX;

	dt_vec_for_each(symbol, &dso->object->functions.symbols) {
		bool has_name =
			symbol_has_name(symbol, profile__symbol_name(profile, dso, symbol), name);

		if (!has_name || offset >= symbol->end - symbol->start || symbol->start == previous)
			continue;
		previous = symbol->start;
		++*found;
		if (!explain(file, profile, dso, symbol->start + offset, error))
			return false;
	}
	return true;
}

bool print_evidence(FILE *file, struct profile *profile, const char *place, struct dt_error *error)
{
	const struct name_list *wanted = &profile->options->filter.dsos;
	char *name = dt_strdup(place), *plus = strrchr(name, '+'), *end = NULL;
	u64 offset = plus ? strtoull(plus + 1, &end, 0) : 0;
	size_t found = 0;
	bool ok = true;

	if (plus && end != plus + 1 && !*end)
		*plus = 0;
	else
		offset = 0; /* as in operator+ */
	/* The objects with samples first; the others need not be opened then. */
	for (int pass = 0; pass < 2 && !found; pass++) {
		dt_vec_for_each(each, &profile->session.machine.dsos) {
			struct dso *dso = *each;

			if (!ok || (!pass && !dso->is_loaded) ||
			    !(name_list__passes(wanted, dso->short_name) ||
			      name_list__passes(wanted, dso->path)))
				continue;
			dso__load(dso, &profile->options->search);
			ok = !dso->object ||
			     explain_in(file, profile, dso, name, offset, &found, error);
		}
	}
	if (ok && !found)
		ok = dt_fail(error,
			     "no function '%s' of %s reaches offset %#" PRIx64
			     "; 'report -s symoff' lists the sampled instructions",
			     name, profile->session.file.path, offset);
	free(name);
	return ok;
}
