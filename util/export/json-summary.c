// SPDX-License-Identifier: GPL-2.0-or-later
/* What `summary` shows, with all the code under each path. */
#include "export/json.h"
#include "view/next-command.h"
#include "view/notes.h"
#include "view/objects.h"
#include "view/phrases.h"

/* A lighter site, unless it is the first, goes without the functions that it was inlined through.
 */
#define MIN_INLINED_PERCENT 0.1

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
	json_put_count(object, "span", objects->span);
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
	if (find_own_source(sources, review->seen.usage.profile, code, &line))
		json_put_line(object, &line);
}

static int compare_sites(const void *left, const void *right)
{
	const struct path_site *a = *(const struct path_site *const *)left,
			       *b = *(const struct path_site *const *)right;

	return a->sum.weight != b->sum.weight ? DT_COMPARE(b->sum.weight, a->sum.weight) :
						DT_COMPARE(a, b);
}

/* The lightest of those that are listed; NULL if all are. */
static const struct path_site *find_last_listed(const struct path_usage *path)
{
	DT_SCOPED DT_VEC(const struct path_site *) all = { 0 };

	dt_vec_for_each(site, &path->sites)
		dt_vec__add(&all, site);
	dt_vec__sort(&all, compare_sites);
	return all.count > MAX_SITES ? all.at[MAX_SITES - 1] : NULL;
}

static void put_sites(json_object *sites, const struct review *review, struct source_cache *sources,
		      const struct path_usage *path, struct budget *budget)
{
	const struct path_site *last = find_last_listed(path);

	for (size_t i = 0; i < path->sites.count; i++) {
		const struct path_site *site = &path->sites.at[i];
		struct dt_text inlined = { 0 };
		json_object *object;

		if (last && compare_sites(&site, &last) > 0)
			continue;
		if (budget && json_object_array_length(sites) &&
		    !budget__admits(budget, usage__percent(&review->seen.usage, site->sum))) {
			budget->left_out[BUDGET_SITES]++;
			continue;
		}
		object = json_put_object(sites, NULL);
		put_code(object, review, sources, &site->location->blamed);
		json_put_sum(object, &review->seen.usage, site->sum);
		if (!i || usage__percent(&review->seen.usage, site->sum) >= MIN_INLINED_PERCENT)
			add_inlined_chain(&inlined, review->seen.usage.profile,
					  &site->location->blamed);
		if (inlined.length)
			json_put_text(object, "inlined", &inlined);
		json_put_name(object, "type", site->location->data_type->name);
		json_put_name(object, "field", site->location->answer.field);
		json_put_name(
			object, "cause",
			cause__kind(observations__of_hit(&review->seen, site->heaviest)->cause)
				->name);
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
	const struct evidence *e;
	const struct cure *cure;

	json_put_path(object, path->path);
	json_put_name(object, "kind", kinds[path->path->kind]);
	json_put_sum(object, &review->seen.usage, path->sum);
	if (budget && path->path->owner)
		json_put_name(object, "owner", dt_type__name(path->path->owner));
	if (path->path->meaning)
		json_put_name(object, "meaning", path->path->meaning);
	put_sites(json_put_array(object, "sites"), review, sources, path, budget);
	if (path__share(path->path) != SHARE_NAMED)
		return;
	cure = review__cure(review, path);
	e = observations__of_hit(&review->seen, path->sites.at->heaviest);
	json_put_objects(object, object_counts__of(&review->object_counts, path->path),
			 &review->seen.usage);
	json_put_name(object, "cause", cause__kind(cure->diagnosis.cause)->name);
	json_put_name(object, "trouble", pattern__name(evidence__pattern(e)));
	json_put_name(object, "diagnosis", pattern__sentence(evidence__pattern(e)));
	json_put_remedy(object, cure, &review->seen);
	add_next_command(&text, cure, path->path, SIZE_MAX);
	json_put_text(object, "next", &text);
}

static void add_file(json_object *files, const char *file)
{
	for (size_t i = 0; i < json_object_array_length(files); i++) {
		if (!strcmp(json_object_get_string(json_object_array_get_idx(files, i)), file))
			return;
	}
	json_put_name(files, NULL, file);
}

static int compare_parts(const void *left, const void *right)
{
	return DT_COMPARE(((const struct function_part *)right)->sum.weight,
			  ((const struct function_part *)left)->sum.weight);
}

static json_object *describe_function(struct function_usage *function, const struct usage *usage,
				      struct source_cache *sources)
{
	json_object *object = json_object_new_object(), *files, *paths;
	struct source_line line;

	json_put_name(object, "name", function->name);
	files = json_put_array(object, "files");
	paths = json_put_array(object, "paths");
	dt_vec_for_each(part, &function->parts) {
		if (find_own_source(sources, usage->profile, part->code, &line))
			add_file(files, line.path);
	}
	dt_vec__sort(&function->parts, compare_parts);
	dt_vec_for_each(part, &function->parts) {
		json_object *each = json_put_object(paths, NULL);

		json_put_count(each, "path", part->path);
		json_put_sum(each, usage, part->sum);
	}
	json_put_sum(object, usage, function->sum);
	return object;
}

static void put_functions(json_object *array, const struct usage *usage,
			  struct source_cache *sources, const path_list *paths)
{
	DT_SCOPED_TABLE functions = paths__by_function(paths);

	dt_table_for_each(struct function_usage, function, &functions) {
		json_put(array, NULL, describe_function(function, usage, sources));
		dt_vec__free(&function->parts);
	}
}

void json_put_shares(json_object *document, const struct usage *usage,
		     const struct sample_sum shares[SHARES])
{
	static const char *const names[SHARES] = { "named", "stack", "no_memory", "unknown" };
	json_object *object = json_put_object(document, "shares");

	for (enum share share = 0; share < SHARES; share++)
		json_put_sum(json_put_object(object, names[share]), usage, shares[share]);
}

void json_put_paths(json_object *document, const struct review *review, size_t most_paths,
		    struct source_cache *sources, struct budget *budget)
{
	json_object *paths = json_put_array(document, "paths");
	path_list wanted = { 0 };
	size_t count = 0;

	dt_vec_for_each(path, &review->paths.all) {
		if (usage__percent(&review->seen.usage, path->sum) >= review->percent_limit &&
		    (most_paths == SIZE_MAX ||
		     (wanted.count < most_paths && path__share(path->path) == SHARE_NAMED)))
			dt_vec__add(&wanted, path);
	}
	for (; count < wanted.count &&
	       budget__admits(budget, usage__percent(&review->seen.usage, wanted.at[count]->sum));
	     count++) {
		json_object *object = json_object_new_object();

		put_path(object, review, sources, wanted.at[count], budget);
		if (!budget__add(budget, BUDGET_PATHS, paths, object))
			break;
	}
	if (budget)
		budget->left_out[BUDGET_PATHS] = wanted.count - count;
	else
		put_functions(json_put_array(document, "functions"), &review->seen.usage, sources,
			      &wanted);
	dt_vec__free(&wanted);
}

void json_put_summary(json_object *document, const struct review *review, size_t most_paths,
		      struct budget *budget)
{
	struct source_cache sources = { 0 };
	struct notes notes = { 0 };
	json_object *missing;

	json_put_array(document, "paths"); /* which keeps their place at the start */
	missing = json_put_array(document, "missing");
	json_put_metric(document, &review->seen.usage);
	json_put_causes(document, review, &sources);
	json_put_shares(document, &review->seen.usage, review->paths.shares);
	json_put_paths(document, review, most_paths, &sources, budget);
	notes__add_size(&notes, review->seen.usage.samples);
	notes__collect(&notes, review->seen.usage.profile);
	dt_vec_for_each(note, &notes.all)
		json_put_name(missing, NULL, *note);
	notes__free(&notes);
	source_cache__free(&sources);
}
