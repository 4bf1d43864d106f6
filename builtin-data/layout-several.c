// SPDX-License-Identifier: GPL-2.0-or-later
/* `layout` on several recordings: one pass sums them, and a second shows each type in its home. */
#include "layout.h"
#include "merge/layout.h"
#include "several.h"

struct shown_type {
	const struct merged_type *type;
	char *text;
	json_object *json;
	bool is_done;
};

struct several {
	struct layout *l;
	struct merged_layouts merged;
	struct merged_notes notes;
	struct review_options all_types;
	DT_VEC(struct shown_type) shown;
	size_t nr_left_out;
	json_object *document; /* or NULL */
};

static bool add_recording(struct several *s, size_t index, struct dt_error *error)
{
	struct review review = { 0 };
	bool ok = input__open_one(&s->l->input, index, error) &&
		  layout__review(s->l, &review, &s->all_types, error);

	if (ok && s->l->patches)
		patch__find_facts(&review);
	ok = ok && merged_layouts__add(&s->merged, &review, error);
	review__free(&review);
	if (ok) {
		input__put_recording(&s->l->input, s->document);
		input__collect_notes(&s->l->input, &s->notes);
	}
	return ok;
}

static void choose_types(struct several *s)
{
	const struct review_options *options = &s->l->review;

	merged_layouts__sort(&s->merged);
	dt_vec_for_each(type, &s->merged.types) {
		if (!(*type)->home ||
		    usage__percent(&s->merged.totals.usage, (*type)->sum) < options->percent_limit)
			continue;
		if (s->shown.count < options->most_types)
			dt_vec__add(&s->shown, (struct shown_type){ .type = *type });
		else
			s->nr_left_out++;
	}
}

/* The review then lists the types of its home, with the sums of all recordings. */
static bool put_back(struct several *s, struct review *review, size_t home, struct dt_error *error)
{
	suggestions__free(&review->suggestions);
	review->types.count = 0;
	review->percent_limit = s->l->review.percent_limit;
	dt_vec_for_each(each, &s->shown) {
		struct type_usage *type;

		if (each->type->home != home)
			continue;
		type = merged_type__put_back(each->type, &s->merged.totals, &review->seen.usage);
		if (!type)
			return dt_fail(error, "%s or its program changed while it was read",
				       s->l->input.options.input);
		dt_vec__add(&review->types, type);
	}
	return true;
}

static char *print_to_text(const struct layout *l, struct layout_view *view,
			   struct type_usage *const *type)
{
	char *text = NULL;
	size_t size;

	view->file = open_memstream(&text, &size);
	if (!view->file)
		dt_out_of_memory();
	layout__print_type(l, view, type);
	if (fclose(view->file))
		dt_out_of_memory();
	return text;
}

static void describe_types(struct several *s, const struct review *review, size_t home)
{
	json_object *document = json_object_new_object();
	struct layout_view view = { .review = review };
	size_t index = 0;

	if (s->document)
		json_put_layouts(document, review, s->l->suggests, NULL);
	dt_vec_for_each(each, &s->shown) {
		if (each->type->home != home)
			continue;
		if (s->document)
			each->json = json_object_get(json_object_array_get_idx(
				json_object_object_get(document, "layouts"), index));
		else if (!s->l->patches)
			each->text = print_to_text(s->l, &view, &review->types.at[index]);
		each->is_done = true;
		index++;
	}
	source_cache__free(&view.sources);
	json_object_put(document);
}

/* A patch is for the source of one build: that of the first recording. */
static bool show_home(struct several *s, size_t home, struct dt_error *error)
{
	struct layout *l = s->l;
	struct review review = { 0 };
	bool ok = input__open_one(&l->input, home - 1, error) &&
		  layout__review(l, &review, &s->all_types, error) &&
		  put_back(s, &review, home, error);

	if (ok)
		describe_types(s, &review, home);
	if (ok && l->patches && home == 1)
		ok = print_patch(&l->input, &review, &l->patch, s->document, error);
	review__free(&review);
	return ok;
}

static bool show_homes(struct several *s, struct dt_error *error)
{
	if (s->l->patches && !show_home(s, 1, error))
		return false;
	dt_vec_for_each(each, &s->shown) {
		if (each->is_done)
			continue;
		if (s->l->patches && !s->document)
			print_message("%s: No patch: it has no samples in %s. Give %s first.",
				      each->type->matched->data_type.name,
				      s->l->input.options.inputs.at[0],
				      s->l->input.options.inputs.at[each->type->home - 1]);
		else if (!show_home(s, each->type->home, error))
			return false;
	}
	return true;
}

static void print_json(struct several *s)
{
	json_object *layouts = json_put_array(s->document, "layouts"),
		    *others = json_put_array(s->document, "other_types");
	size_t next = 0;

	json_put_metric(s->document, &s->merged.totals.usage);
	dt_vec_for_each(type, &s->merged.types) {
		json_object *other;

		if (next < s->shown.count && s->shown.at[next].type == *type) {
			json_put(layouts, NULL, json_object_get(s->shown.at[next++].json));
			continue;
		}
		other = json_put_object(others, NULL);
		json_put_name(other, "name", (*type)->matched->data_type.name);
		json_put_sum(other, &s->merged.totals.usage, (*type)->sum);
	}
	json_print(stdout, json_object_get(s->document));
}

static bool show(struct several *s, struct dt_error *error)
{
	const char *wanted = s->all_types.usage.type_name;

	dt_vec_for_each(path, &s->l->input.options.inputs) {
		if (is_pipe(*path))
			return dt_fail(
				error,
				"%s is a pipe, and layout reads each of several recordings twice; save it first",
				*path);
	}
	for (size_t i = 0; i < s->l->input.options.inputs.count; i++) {
		if (!add_recording(s, i, error))
			return false;
	}
	if (wanted && !s->merged.types.count)
		return dt_fail(
			error,
			"no sample of these recordings touches a type named '%s'; 'report -s type' lists the types",
			wanted);
	choose_types(s);
	if (!show_homes(s, error))
		return false;
	dt_vec_for_each(each, &s->shown)
		fputs(each->text ? each->text : "", stdout);
	if (s->document)
		print_json(s);
	else if (!s->l->patches)
		layout__print_left_out(s->l, s->nr_left_out);
	if (!s->shown.count && !s->l->input.options.is_quiet)
		print_message("no struct has enough samples; 'report' shows what they touch");
	return true;
}

bool layout__show_several(struct layout *l, struct dt_error *error)
{
	struct several s = { l, .merged.keeps_first_home = l->patches, .all_types = l->review,
			     .document = l->input.is_json ? json_document("layout", NULL) : NULL };
	bool ok;

	s.all_types.percent_limit = 0;
	s.all_types.most_types = SIZE_MAX;
	ok = show(&s, error);
	print_merged_notes(&s.notes);
	dt_vec_for_each(each, &s.shown) {
		free(each->text);
		json_object_put(each->json);
	}
	dt_vec__free(&s.shown);
	json_object_put(s.document);
	merged_layouts__free(&s.merged);
	return ok;
}
