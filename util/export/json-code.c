// SPDX-License-Identifier: GPL-2.0-or-later
/* What `annotate` and `explain` show. */
#include "export/json.h"

#include "types/outline.h"
#include "view/evidence.h"
#include "view/phrases.h"

static void put_counts(json_object *object, const struct type_hist *hist, u64 start, u64 end)
{
	json_object *samples = json_put_array(object, "samples"),
		    *periods = json_put_array(object, "period");

	for (unsigned int i = 0; i < hist->nr_members; i++) {
		struct stat_entry stat = type_hist__count(hist, i, start, end);

		json_put_count(samples, NULL, stat.samples);
		json_put_count(periods, NULL, stat.period);
	}
}

void json_put_type_hist(json_object *types, const struct type_hist *hist)
{
	json_object *type = json_put_object(types, NULL), *members;
	struct dt_outline outline = { 0 };

	json_put_name(type, "name", hist->data_type->name);
	json_put_name(type, "object", hist->dso->path);
	json_put_count(type, "size", dt_type__size(hist->data_type->type));
	put_counts(type, hist, 0, UINT64_MAX);
	members = json_put_array(type, "members");
	dt_type__outline(hist->data_type->type, &outline);
	dt_vec_for_each(line, &outline.lines) {
		json_object *member = line->depth ? json_put_object(members, NULL) : NULL;

		if (!member)
			continue;
		json_put_count(member, "depth", line->depth);
		json_put_name(member, "type", line->type_name);
		json_put_name(member, "name", line->name);
		json_put_count(member, "offset", line->offset);
		json_put_count(member, "size", line->size);
		put_counts(member, hist, line->offset, dt_outline_line__end(line));
	}
	dt_outline__free(&outline);
}

static void put_answer(json_object *object, const struct dt_answer *answer)
{
	json_put_name(object, "verdict", dt_verdict__name(answer->verdict));
	json_put_flag(object, "is_read", answer->reads);
	json_put_flag(object, "is_write", answer->writes);
	if (!answer->type)
		return;
	json_put_name(object, "type", dt_type__name(answer->type));
	json_put_count(object, "offset", answer->offset);
	json_put_name(object, "field", answer->field);
}

bool json_put_code_hist(json_object *functions, const struct profile *profile,
			struct source_cache *sources, const struct code_hist *hist,
			struct dt_error *error)
{
	json_object *function = json_put_object(functions, NULL), *instructions;
	struct dso *dso = hist->function.dso;
	struct annotation annotation;
	bool ok = annotation__build(&annotation, profile, &hist->function, error);

	json_put_name(function, "name", hist->function.name);
	json_put_name(function, "object", dso->path);
	put_counts(function, &hist->counts, 0, UINT64_MAX);
	instructions = json_put_array(function, "instructions");
	for (size_t i = 0; ok && i < annotation.listing.lines.count; i++) {
		const struct dt_disasm_line *line = &annotation.listing.lines.at[i];
		const struct dt_answer *answer = &annotation.queries[i].answer;
		json_object *instruction = json_put_object(instructions, NULL);
		struct dt_text text = { 0 };

		json_put_address(instruction, "address", line->address);
		add_instruction(&text, profile, dso, line->text);
		json_put_text(instruction, "text", &text);
		put_counts(instruction, &hist->counts, line->address, line->address + 1);
		put_answer(instruction, answer->address == line->address ?
						answer :
						&(struct dt_answer){ .verdict = DT_NO_MEM_OPS });
		json_put_source(instruction, sources, profile, dso, line->address);
	}
	annotation__free(&annotation);
	return ok;
}

void json_put_explanation(json_object *array, const struct explanation *explanation,
			  const struct observations *seen)
{
	const struct evidence *e = observations__at(seen, &explanation->place);
	json_object *object = json_put_object(array, NULL), *rules;
	struct dt_text story = { 0 };

	json_put_code_place(object, &explanation->place);
	put_answer(object, &explanation->answer);
	json_put_path(object, explanation->path);
	add_evidence(&story, explanation);
	json_put(object, "evidence", json_object_new_string(dt_text__get(&story)));
	dt_text__free(&story);
	if (e) {
		json_put_name(object, "cause", cause__kind(e->cause)->name);
		evidence__add_grounds(e, &story, seen);
		json_put_text(object, "grounds", &story);
	}
	rules = json_put_array(object, "rules");
	for (enum dt_rule rule = 0; rule < DT_RULES; rule++) {
		if (explanation->answer.rules >> rule & 1)
			json_put_name(rules, NULL, dt_rule__name(rule));
	}
}
