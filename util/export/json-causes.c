// SPDX-License-Identifier: GPL-2.0-or-later
/* The causes of a profile, its diagnoses and its phases. */
#include "cause/phases.h"
#include "export/json.h"
#include "view/diagnosis.h"
#include "view/next-command.h"
#include "view/phrases.h"

void json_put_remedy(json_object *parent, const struct cure *cure, const struct observations *seen)
{
	const struct diagnosis *d = &cure->diagnosis;
	json_object *remedy = cure->kind || d->cause == CAUSE_WORKING ?
				      json_put_object(parent, "remedy") :
				      NULL,
		    *chain;
	struct dt_text text = { 0 };

	if (!remedy)
		return;
	json_put_name(remedy, "kind",
		      !cure->kind ? "none" :
		      d->finding  ? "sharing" :
				    cure->kind->name);
	if (cure->kind)
		dt_text__add(&text, cure->words.bytes);
	else
		add_grounds(&text, d, seen);
	json_put_text(remedy, "text", &text);
	chain = json_put_array(remedy, "chain");
	for (const struct evidence *const *link = cure->chain; *link; link++)
		json_put_name(chain, NULL, (*link)->key.path->full_name);
}

void json_put_diagnosis(json_object *object, const struct cure *cure, const struct review *review,
			struct source_cache *sources)
{
	const struct diagnosis *d = &cure->diagnosis;
	const struct map_symbol *code = diagnosis__code(d).code;
	json_object *site = json_put_object(object, "site"),
		    *paths = json_put_array(object, "paths");
	struct dt_text text = { 0 };
	struct source_line line;

	json_put_name(object, "cause", cause__kind(d->cause)->name);
	json_put_sum(object, d->usage, d->sum);
	add_title(&text, d);
	json_put_text(object, "title", &text);
	add_data(&text, cure, SIZE_MAX - 1);
	json_put_text(object, "data", &text);
	add_grounds(&text, d, &review->seen);
	json_put_text(object, "grounds", &text);
	json_put_remedy(object, cure, &review->seen);
	add_next_command(&text, cure, NULL, SIZE_MAX);
	json_put_text(object, "next", &text);
	json_put_code_place(site, code);
	if (find_own_source(sources, diagnosis__profile(d), code, &line))
		json_put_line(site, &line);
	for (size_t i = 0; i < DT_MIN(d->paths.count, MAX_DIAGNOSED_PATHS); i++) {
		json_object *each = json_put_object(paths, NULL);

		json_put_path(each, d->paths.at[i].path);
		json_put_sum(each, d->usage, d->paths.at[i].sum);
	}
}

static void put_phases(json_object *array, const struct observations *seen)
{
	struct phases phases = observations__phases(seen);

	for (const struct phase *phase = phases.at; phase < phases.at + phases.count; phase++) {
		json_object *object = json_put_object(array, NULL);

		json_put_real(object, "start", phase->start);
		json_put_real(object, "end", phase->end);
		json_put_count(object, "samples", phase->samples);
		json_put_count(object, "waiting", phase->waiting);
		json_put_name(object, "symbol", phase->code->name);
		json_put_name(object, "cause", cause__kind(phase->cause)->name);
	}
}

static void put_overview(json_object *array, const struct review *review)
{
	struct dt_text texts[5] = { 0 };

	add_shares_of_causes(&texts[0], &review->seen);
	add_total_size(&texts[1], &review->seen);
	add_phases(&texts[2], &review->seen);
	add_scatter(&texts[3], &review->seen, review__heaviest_finding(review));
	add_huge_page_hint(&texts[4], review);
	for (size_t i = 0; i < DT_COUNT(texts); i++) {
		if (texts[i].length)
			json_put_name(array, NULL, texts[i].bytes);
		dt_text__free(&texts[i]);
	}
}

void json_put_shares_of_causes(json_object *document, const struct observations *seen)
{
	json_object *causes = json_put_array(document, "causes");

	json_put_sum(json_put_object(document, "waiting"), &seen->usage,
		     observations__waiting(seen));
	for (enum cause cause = 0; cause < NR_CAUSES; cause++) {
		json_object *object =
			seen->shares[cause].samples ? json_put_object(causes, NULL) : NULL;

		if (!object)
			continue;
		json_put_name(object, "cause", cause__kind(cause)->name);
		json_put_sum(object, &seen->usage, seen->shares[cause]);
	}
}

void json_put_causes(json_object *document, const struct review *review,
		     struct source_cache *sources)
{
	const struct observations *seen = &review->seen;
	json_object *all = json_put_array(document, "diagnoses");

	put_overview(json_put_array(document, "overview"), review);
	json_put_shares_of_causes(document, seen);
	dt_vec_for_each(cure, &review->cures) {
		if (cause__is_finding(cure->diagnosis.cause) && cure->diagnosis.parts.count &&
		    diagnosis__percent(&cure->diagnosis) >= MIN_DIAGNOSIS_PERCENT)
			json_put_diagnosis(json_put_object(all, NULL), cure, review, sources);
	}
	put_phases(json_put_array(document, "phases"), seen);
}
