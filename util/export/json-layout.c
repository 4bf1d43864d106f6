// SPDX-License-Identifier: GPL-2.0-or-later
/* What `layout`, `sharing` and `diff` show. */
#include "export/json.h"

#include "layout/listing.h"
#include "patch/patch.h"
#include "view/objects.h"
#include "view/phrases.h"

#define MAX_EXCERPTS 4 /* of a field's sites; the rest have only their own instruction */
#define MAX_MISFITS 8  /* after so many layouts that were too large, a page counts as full */

struct writer {
	const struct usage *usage;
	struct source_cache sources;
	struct budget *budget; /* or NULL */
};

static void put_site(struct writer *w, json_object *object, const struct site *site,
		     bool has_excerpt)
{
	const struct map_symbol *span = &site->location->blamed;
	const struct profile *profile = w->usage->profile;
	struct source_line source;
	json_object *code;

	json_put_code_place(object, span);
	json_put_sum(object, w->usage, site->sum);
	if (find_site_source(&w->sources, profile, site, &source))
		json_put_line(object, &source);
	code = json_put_array(object, "code");
	for (u32 i = 0; site->block_accesses && i < site->block_accesses->nr_lines; i++) {
		const struct dt_quoted_line *at = &site->block_accesses->lines[i];
		json_object *line = has_excerpt || at->address == span->address ?
					    json_put_object(code, NULL) :
					    NULL;
		struct dt_text text = { 0 };

		if (!line)
			continue;
		json_put_address(line, "address", at->address);
		add_instruction(&text, profile, span->dso, at->text);
		json_put_text(line, "text", &text);
		json_put_source(line, &w->sources, profile, span->dso, at->address);
	}
}

static void put_fields(struct writer *w, json_object *fields, const struct listing *listing)
{
	dt_vec_for_each(each, &listing->type->fields) {
		const struct field_usage *field = *each;
		const struct listed_member *listed = listing__member_of(listing, field);
		json_object *object = json_put_object(fields, NULL), *sites;

		json_put_name(object, "name", field->name);
		json_put_count(object, "offset", field->span.offset);
		json_put_count(object, "size", field->span.size);
		if (field->span.array_size) {
			json_put_count(object, "array_offset", field->span.array_start);
			json_put_count(object, "array_size",
				       DT_MIN(field->span.array_size,
					      listing->abi.size - DT_MIN(field->span.array_start,
									 listing->abi.size)));
		}
		if (listed)
			json_put_count(object, "member", (u64)(listed - listing->members.at));
		json_put_sum(object, w->usage, field->sum);
		sites = json_put_array(object, "sites");
		for (size_t i = 0; i < field->sites.count; i++) {
			const struct site *site = &field->sites.at[i];
			bool is_heavy =
				budget__admits(w->budget, usage__percent(w->usage, site->sum));

			if (is_heavy || !i)
				put_site(w, json_put_object(sites, NULL), site,
					 is_heavy && i < MAX_EXCERPTS);
			else
				w->budget->left_out[BUDGET_SITES]++;
		}
	}
}

static json_object *put_member(json_object *members, const struct abi_member *m, u64 start)
{
	json_object *object = json_put_object(members, NULL);

	json_put_name(object, "name", m->member->name);
	json_put_count(object, "offset", start / 8);
	json_put_count(object, "size", (start % 8 + m->width + 7) / 8);
	json_put_count(object, "alignment", m->alignment);
	if (m->member->bits) {
		json_put_count(object, "first_bit", start % 8);
		json_put_count(object, "bits", m->width);
	}
	return object;
}

static void put_cost(json_object *object, const struct layout_cost *cost)
{
	json_put_count(object, "size", cost->size);
	json_put_real(object, "hot_lines", cost->hot_lines);
	json_put_real(object, "lines_per_use", cost->lines_per_use);
	json_put_count(object, "pairs_to_part", cost->clashes);
}

static void put_suggestion(json_object *object, const struct suggestion *suggestion)
{
	static const char *const verdicts[] = { [SUGGESTION_REORDER] = "reorder",
						[SUGGESTION_NO_GAIN] = "no_gain",
						[SUGGESTION_FIXED] = "fixed" };
	json_object *list;

	json_put_name(object, "verdict", verdicts[suggestion->verdict]);
	json_put_name(object, "summary", suggestion->summary);
	list = json_put_array(object, "warnings");
	dt_vec_for_each(warning, &suggestion->warnings)
		json_put_name(list, NULL, *warning);
	list = json_put_array(object, "notes");
	dt_vec_for_each(note, &suggestion->notes)
		json_put_name(list, NULL, *note);
	if (suggestion->verdict != SUGGESTION_FIXED)
		put_cost(json_put_object(object, "before"), &suggestion->before);
	if (suggestion->verdict == SUGGESTION_REORDER) {
		put_cost(json_put_object(object, "after"), &suggestion->after);
		list = json_put_array(object, "members");
		dt_vec_for_each(advised, &suggestion->members)
			put_member(list, advised->member, advised->start);
		json_put(object, "code", json_object_new_string(dt_text__get(&suggestion->code)));
	}
}

static void put_layout(struct writer *w, json_object *object, const struct type_usage *type,
		       const struct objects *objects)
{
	struct listing listing;
	json_object *members;

	listing__build(&listing, type, w->usage->line_size);
	json_put_name(object, "name", type->name);
	json_put_name(object, "object", type->dso->path);
	if (type->origin)
		json_put_name(object, "origin", type->origin);
	json_put_count(object, "size", listing.abi.size);
	json_put_count(object, "alignment", listing.abi.alignment);
	json_put_count(object, "padding", listing.padding);
	json_put_sum(object, w->usage, type->sum);
	json_put_objects(object, objects, w->usage);
	members = json_put_array(object, "members");
	dt_vec_for_each(listed, &listing.members) {
		json_object *member = put_member(members, listed->member, listed->member->start);

		json_put_name(member, "declaration", listed->declaration);
		json_put_count(member, "hole_bits", listed->hole_bits);
		json_put_sum(member, w->usage, listed->sum);
	}
	put_fields(w, json_put_array(object, "fields"), &listing);
	listing__free(&listing);
}

/* Returns false if the page has no room for it. */
static bool add_layout(struct writer *w, json_object *layouts, const struct review *review,
		       struct type_usage *const *type, bool suggests)
{
	json_object *object = json_object_new_object();

	put_layout(w, object, *type, object_counts__of(&review->object_counts, *type));
	if (w->budget)
		json_put_aliases(json_put_array(object, "aliases"), review, *type);
	if (suggests)
		put_suggestion(json_put_object(object, "advice"), review__suggestion(review, type));
	return budget__add(w->budget, BUDGET_LAYOUTS, layouts, object);
}

static void add_name(struct writer *w, json_object *others, const struct type_usage *type)
{
	json_object *object = json_object_new_object();

	json_put_name(object, "name", type->name);
	json_put_sum(object, w->usage, type->sum);
	if (!budget__add(w->budget, BUDGET_NAMES, others, object) && w->budget)
		w->budget->left_out[BUDGET_NAMES]++;
}

void json_put_layouts(json_object *document, const struct review *review, bool suggests,
		      struct budget *budget)
{
	json_object *layouts = json_put_array(document, "layouts"),
		    *others = json_put_array(document, "other_types");
	struct writer w = { .usage = &review->seen.usage, .budget = budget };
	DT_SCOPED_MAP shown = { 0 };
	unsigned int misfits = 0;

	json_put_metric(document, &review->seen.usage);
	dt_vec_for_each(type, &review->types) {
		if (misfits < MAX_MISFITS && add_layout(&w, layouts, review, type, suggests))
			dt_map__set(&shown, (uintptr_t)*type, *type);
		else
			misfits++;
	}
	if (budget)
		budget->left_out[BUDGET_LAYOUTS] += misfits;
	dt_vec_for_each(type, &review->seen.usage.types) {
		if (!dt_map__get(&shown, (uintptr_t)*type) &&
		    (!budget || usage__percent(w.usage, (*type)->sum) >= review->percent_limit))
			add_name(&w, others, *type);
	}
	source_cache__free(&w.sources);
}

void json_put_patch(json_object *document, const struct patch *patch, const struct dt_text *diff)
{
	json_object *object = json_put_object(document, "patch"),
		    *all = json_put_array(object, "items");
	u64 number = 0;

	json_put_lines(object, "lines", diff);
	dt_vec_for_each(each, &patch->all) {
		json_object *item = json_put_object(all, NULL), *notes;

		json_put_name(item, "name", each->name);
		json_put_name(item, "kind", change_kind__name(each->kind));
		json_put_flag(item, "is_changed", each->owner);
		if (each->owner)
			json_put_count(item, "number", ++number);
		json_put_name(item, "summary", each->summary);
		notes = json_put_array(item, "notes");
		dt_vec_for_each(note, &each->notes)
			json_put_name(notes, NULL, *note);
	}
}

static void put_finding_field(struct writer *w, json_object *object,
			      const struct finding_field *shared)
{
	const struct map_symbol *code = &shared->heaviest->location->blamed;
	json_object *users, *site;

	json_put_name(object, "type", shared->field->owner->name);
	if (shared->field->owner->has_offsets)
		json_put_count(object, "offset", shared->field->span.offset);
	json_put_name(object, "field", shared->field->name);
	json_put_path(object, shared->path);
	json_put_name(object, "variable", shared->variable);
	json_put_sum(object, w->usage, shared->sum);
	json_put_count(object, "hitm", shared->hitms);
	users = json_put_array(object, "users");
	dt_vec_for_each(accessor, &shared->accessors) {
		json_object *user = json_put_object(users, NULL);

		json_put(user, accessor->thread ? "tid" : "cpu",
			 json_object_new_int64(accessor->id));
		if (accessor->thread)
			json_put_name(user, "thread", thread__comm(accessor->thread, UINT64_MAX));
	}
	site = json_put_object(object, "site");
	json_put_code_place(site, code);
	json_put_source(site, &w->sources, w->usage->profile, code->dso, code->address);
}

void json_put_sharing(json_object *document, const struct sharing *sharing,
		      const struct usage *usage, struct budget *budget)
{
	static const char *const kinds[] = {
		[SHARING_FALSE] = "false", [SHARING_TRUE] = "true", [SHARING_UNCLEAR] = "unclear"
	};
	static const char *const grounds[] = {

		[GROUNDS_DIVIDED] = "divided",
		[GROUNDS_GLOBAL] = "global",
		[GROUNDS_ADDRESS] = "address",
		[GROUNDS_HITM] = "hitm"
	};
	json_object *findings = json_put_array(document, "findings");
	struct writer w = { .usage = usage };

	json_put_metric(document, usage);
	json_put_flag(document, "has_hitm", sharing->has_hitm);
	dt_vec_for_each(finding, &sharing->findings) {
		json_object *object = json_object_new_object(), *fields;
		struct cure cure = cure__of_finding(finding, usage);

		json_put_name(object, "kind", kinds[finding->kind]);
		json_put_name(object, "evidence", grounds[finding->grounds]);
		json_put_flag(object, "is_suspect", finding__is_suspect(finding));
		json_put_name(object, "title", finding__title(finding));
		json_put_name(object, "why", finding__grounds(finding));
		json_put_text(object, "fix", &cure.words);
		json_put_name(object, "cure", cure.kind->name);
		json_put_sum(object, usage, finding->sum);
		json_put_count(object, "hitm", finding->hitms);
		json_put_count(object, "lines", finding->nr_lines);
		fields = json_put_array(object, "fields");
		dt_vec_for_each(shared, &finding->fields)
			put_finding_field(&w, json_put_object(fields, NULL), shared);
		if (!budget__add(budget, BUDGET_FINDINGS, findings, object))
			budget->left_out[BUDGET_FINDINGS]++;
	}
	source_cache__free(&w.sources);
}
