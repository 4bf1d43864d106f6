// SPDX-License-Identifier: GPL-2.0-or-later
/* What `summary` shows, with all the code under each path. */
#include "export/json.h"
#include "view/findings.h"
#include "view/notes.h"
#include "view/phrases.h"
#include "view/troubles.h"

/* Of a path's instructions. More are too light to matter, and make the page large. */
#define MAX_SITES 32

void json_put_path(json_object *object, const struct path *path)
{
	json_put_name(object, "path", path->name);
	json_put_name(object, "full_path", path->full_name);
}

void json_put_objects(json_object *parent, const struct objects *objects, const struct usage *usage)
{
	json_object *object = objects ? json_put_object(parent, "objects") : NULL, *levels;
	struct dt_text text = { 0 };

	if (!object)
		return;
	add_objects(&text, objects, usage, true);
	json_put_text(object, "text", &text);
	json_put_count(object, "samples", objects->samples);
	if (objects->samples < FEW_ADDRESSES)
		return;
	json_put_count(object, "count", objects->nr_objects);
	json_put_count(object, "lines", objects->nr_lines);
	json_put_count(object, "hottest", objects->nr_hottest);
	json_put_count(object, "stride", objects->stride);
	json_put_count(object, "start", objects->start);
	json_put_real(object, "start_share", objects->start_share);
	json_put_count(object, "shared", objects->nr_shared);
	json_put_count(object, "most_threads", objects->most_threads);
	json_put_count(object, "working_set", objects->working_set);
	json_put_flag(object, "may_be_larger", objects->may_be_larger);
	levels = json_put_array(object, "levels");
	for (enum memory_level level = LEVEL_L1; level < MEMORY_LEVELS; level++) {
		json_object *each = objects->served[level] ? json_put_object(levels, NULL) : NULL;

		if (!each)
			continue;
		json_put_name(each, "level", memory_level__name(level));
		json_put_count(each, "samples", objects->served[level]);
	}
}

static void put_code(json_object *object, const struct review *review, struct source_cache *sources,
		     const struct map_symbol *code)
{
	struct source_line line;

	json_put_code_place(object, code);
	if (find_own_source(sources, review->usage.profile, code, &line))
		json_put_line(object, &line);
}

static void put_sites(json_object *sites, const struct review *review, struct source_cache *sources,
		      const struct path_usage *path, struct budget *budget)
{
	for (size_t i = 0; i < DT_MIN(path->sites.count, MAX_SITES); i++) {
		const struct path_site *site = &path->sites.at[i];
		json_object *object;

		if (i && !budget__admits(budget, usage__percent(&review->usage, site->sum))) {
			budget->left_out[BUDGET_SITES]++;
			continue;
		}
		object = json_put_object(sites, NULL);
		put_code(object, review, sources, &site->location->blamed);
		json_put_sum(object, &review->usage, site->sum);
		json_put_name(object, "type", site->location->data_type->name);
		json_put_name(object, "field", site->location->answer.field);
		if (site->naming_call)
			put_code(json_put_object(object, "named_at"), review, sources,
				 site->naming_call);
	}
}

static void put_path(json_object *object, const struct review *review, struct source_cache *sources,
		     const struct path_usage *path, struct budget *budget)
{
	static const char *const kinds[] = {
		[DT_PATH_UNKNOWN] = "unknown", [DT_PATH_NO_MEMORY] = "no_memory",
		[DT_PATH_STACK] = "stack",     [DT_PATH_LOCAL] = "local",
		[DT_PATH_GLOBAL] = "global",   [DT_PATH_MEMBER] = "member"
	};
	struct dt_text text = { 0 };
	struct diagnosis diagnosis;

	json_put_path(object, path->path);
	json_put_name(object, "kind", kinds[path->path->kind]);
	json_put_sum(object, &review->usage, path->sum);
	if (path->path->meaning)
		json_put_name(object, "meaning", path->path->meaning);
	put_sites(json_put_array(object, "sites"), review, sources, path, budget);
	if (path__share(path->path) != SHARE_NAMED)
		return;
	json_put_objects(object, object_counts__of(&review->object_counts, path->path),
			 &review->usage);
	diagnosis = review__diagnose(review, path);
	json_put_name(object, "trouble", trouble__name(diagnosis.trouble));
	add_trouble(&text, &diagnosis);
	json_put_text(object, "diagnosis", &text);
	if (diagnosis.remedy) {
		json_object *remedy = json_put_object(object, "remedy"),
			    *chain = json_put_array(remedy, "chain");

		json_put_name(remedy, "kind", remedy__name(diagnosis.remedy));
		if (diagnosis.is_gain_known)
			json_put_real(remedy, "most_gain", diagnosis.gain);
		add_remedy(&text, &diagnosis);
		json_put_text(remedy, "text", &text);
		for (unsigned int i = 0;
		     diagnosis.remedy == REMEDY_PREFETCH && i < diagnosis.nr_links; i++)
			json_put_name(chain, NULL, diagnosis.links[i].path->path->full_name);
	}
	add_next_command(&text, review->usage.profile, path, &diagnosis, SIZE_MAX);
	json_put_text(object, "next", &text);
}

struct function {
	const char *name; /* the key */
	struct sample_sum sum;
	json_object *object, *paths, *files;
	json_object *last; /* its share of the path at hand */
	struct sample_sum of_last;
	size_t last_path;
};

static void add_file(struct function *function, const char *file)
{
	for (size_t i = 0; i < json_object_array_length(function->files); i++) {
		if (!strcmp(json_object_get_string(json_object_array_get_idx(function->files, i)),
			    file))
			return;
	}
	json_put_name(function->files, NULL, file);
}

/* A function's first site under a path is its heaviest there, and gives the file. */
static void add_to_function(struct dt_table *functions, json_object *array,
			    const struct review *review, struct source_cache *sources,
			    const struct map_symbol *code, size_t path, struct sample_sum sum)
{
	struct function *function = dt_table__findnew(functions, &code->name);
	struct source_line line;

	if (!function->object) {
		function->object = json_put_object(array, NULL);
		json_put_name(function->object, "name", code->name);
		function->files = json_put_array(function->object, "files");
		function->paths = json_put_array(function->object, "paths");
	}
	if (!function->last || function->last_path != path) {
		function->last = json_put_object(function->paths, NULL);
		function->of_last = (struct sample_sum){ 0 };
		function->last_path = path;
		json_put_count(function->last, "path", path);
		if (find_own_source(sources, review->usage.profile, code, &line))
			add_file(function, line.path);
	}
	sample_sum__add(&function->sum, sum);
	sample_sum__add(&function->of_last, sum);
	json_put_sum(function->last, &review->usage, function->of_last);
}

static int compare_percents(const void *left, const void *right)
{
	return DT_COMPARE(json_object_get_double(
				  json_object_object_get(*(json_object *const *)right, "percent")),
			  json_object_get_double(
				  json_object_object_get(*(json_object *const *)left, "percent")));
}

typedef DT_VEC(const struct path_usage *) path_list;

/* From code to data. A call that named some data touches it too. */
static void put_functions(json_object *kept, const struct review *review,
			  struct source_cache *sources, const path_list *paths,
			  struct budget *budget)
{
	json_object *array = json_object_new_array();
	struct dt_table functions = DT_TABLE(struct function, const char *);

	for (size_t i = 0; i < paths->count; i++) {
		dt_vec_for_each(site, &paths->at[i]->sites) {
			if (site->location->blamed.symbol)
				add_to_function(&functions, array, review, sources,
						&site->location->blamed, i, site->sum);
			if (site->naming_call && site->naming_call->symbol &&
			    site->naming_call->symbol != site->location->blamed.symbol)
				add_to_function(&functions, array, review, sources,
						site->naming_call, i, site->sum);
		}
	}
	dt_table_for_each(struct function, function, &functions) {
		json_put_sum(function->object, &review->usage, function->sum);
		json_object_array_sort(function->paths, compare_percents);
	}
	json_object_array_sort(array, compare_percents);
	for (size_t i = 0; i < functions.count; i++) {
		if (!budget__add(budget, BUDGET_FUNCTIONS, kept,
				 json_object_get(json_object_array_get_idx(array, i)))) {
			budget->left_out[BUDGET_FUNCTIONS] = functions.count - i;
			break;
		}
	}
	json_object_put(array);
	dt_table__free(&functions);
}

void json_put_summary(json_object *document, const struct review *review, size_t most_paths,
		      struct budget *budget)
{
	static const char *const names[SHARES] = { "named", "stack", "no_memory", "unknown" };
	json_object *shares = json_put_object(document, "shares"),
		    *paths = json_put_array(document, "paths"),
		    *missing = json_put_array(document, "missing");
	struct source_cache sources = { 0 };
	struct notes notes = { 0 };
	path_list wanted = { 0 };
	size_t count = 0;

	json_put_metric(document, &review->usage);
	for (enum share share = 0; share < SHARES; share++)
		json_put_sum(json_put_object(shares, names[share]), &review->usage,
			     review->paths.shares[share]);
	dt_vec_for_each(path, &review->paths.all) {
		if (usage__percent(&review->usage, path->sum) >= review->percent_limit &&
		    (most_paths == SIZE_MAX ||
		     (wanted.count < most_paths && path__share(path->path) == SHARE_NAMED)))
			dt_vec__add(&wanted, path);
	}
	for (; count < wanted.count &&
	       budget__admits(budget, usage__percent(&review->usage, wanted.at[count]->sum));
	     count++) {
		json_object *object = json_object_new_object();

		put_path(object, review, &sources, wanted.at[count], budget);
		if (!budget__add(budget, BUDGET_PATHS, paths, object))
			break;
	}
	if (budget)
		budget->left_out[BUDGET_PATHS] = wanted.count - count;
	wanted.count = count;
	put_functions(json_put_array(document, "functions"), review, &sources, &wanted, budget);
	dt_vec__free(&wanted);
	notes__add_size(&notes, review->usage.samples);
	notes__collect(&notes, review->usage.profile);
	dt_vec_for_each(note, &notes.all)
		json_put_name(missing, NULL, *note);
	notes__free(&notes);
	source_cache__free(&sources);
}
