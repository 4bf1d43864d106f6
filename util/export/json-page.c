// SPDX-License-Identifier: GPL-2.0-or-later
/* What only the page shows: the samples of each function, file and line, and the causes over time.
 */
#include "cause/phases.h"
#include "export/json.h"
#include "view/phrases.h"

/* A file lists this many of its lines, by the data of each. */
#define MAX_LINES 200

/* The samples of one line on one path. */
struct line_part {
	struct line_key {
		const char *file;
		u64 line, path;
	} key;
	const struct map_symbol *code;
	struct sample_sum sum;
};

struct file_sum {
	const char *file; /* the key */
	struct sample_sum sum;
	DT_VEC(const struct line_part *) lines;
};

static int compare_lines(const void *left, const void *right)
{
	return DT_COMPARE(((const struct line_part *)right)->sum.weight,
			  ((const struct line_part *)left)->sum.weight);
}

static int compare_files(const void *left, const void *right)
{
	return DT_COMPARE(((const struct file_sum *)right)->sum.weight,
			  ((const struct file_sum *)left)->sum.weight);
}

/* By the innermost line, as in `report -s srcline`. */
static struct dt_table sum_lines(const struct review *review, struct source_cache *sources)
{
	struct dt_table lines = DT_TABLE(struct line_part, struct line_key);

	dt_vec_for_each(path, &review->paths.all) {
		dt_vec_for_each(site, &path->sites) {
			const struct map_symbol *code = &site->location->blamed;
			struct source_line line;
			struct line_part *part;

			if (!map_symbol__has_code(code) ||
			    !find_source(sources, review->seen.usage.profile, code->dso,
					 code->address, &line))
				continue;
			part = dt_table__findnew(
				&lines, &(struct line_key){ line.path, (u64)line.number,
							    (u64)(path - review->paths.all.at) });
			part->code = part->code ? part->code : code;
			sample_sum__add(&part->sum, site->sum);
		}
	}
	dt_table__sort(&lines, compare_lines);
	return lines;
}

static json_object *describe_file(const struct file_sum *file, const struct usage *usage,
				  struct source_cache *sources)
{
	json_object *object = json_object_new_object(), *lines = json_put_array(object, "lines");

	json_put_name(object, "name", file->file);
	json_put_sum(object, usage, file->sum);
	dt_vec_for_each(each, &file->lines) {
		json_object *line = json_put_object(lines, NULL);

		json_put_count(line, "path", (*each)->key.path);
		json_put_name(line, "function", (*each)->code->name);
		json_put_source(line, sources, usage->profile, (*each)->code->dso,
				(*each)->code->address);
		json_object_object_del(line, "file");
		json_put_sum(line, usage, (*each)->sum);
	}
	return object;
}

static void put_files(json_object *array, const struct review *review, size_t nr_paths,
		      struct budget *budget)
{
	const struct usage *usage = &review->seen.usage;
	struct source_cache sources = { 0 };
	DT_SCOPED_TABLE lines = sum_lines(review, &sources);
	DT_SCOPED_TABLE files = DT_TABLE(struct file_sum, const char *);

	dt_table_for_each(const struct line_part, line, &lines) {
		struct file_sum *file = dt_table__findnew(&files, &line->key.file);

		sample_sum__add(&file->sum, line->sum);
		if (line->key.path < nr_paths && file->lines.count < MAX_LINES &&
		    (!file->lines.count ||
		     budget__admits(budget, usage__percent(usage, line->sum))))
			dt_vec__add(&file->lines, line);
	}
	dt_table__sort(&files, compare_files);
	dt_table_for_each(struct file_sum, file, &files) {
		if (budget->left_out[BUDGET_FILES] ||
		    !budget__add(budget, BUDGET_FILES, array, describe_file(file, usage, &sources)))
			budget->left_out[BUDGET_FILES]++;
		dt_vec__free(&file->lines);
	}
	source_cache__free(&sources);
}

static void put_parts(json_object *object, const char *key, const struct function_usage *function,
		      const struct usage *usage, size_t nr_paths, bool is_own)
{
	json_object *whole = json_put_object(object, key), *paths = json_put_array(whole, "paths");
	struct sample_sum total = { 0 };

	dt_vec_for_each(part, &function->parts) {
		struct sample_sum sum = is_own ? part->own : part->handed;
		json_object *each =
			sum.samples && part->path < nr_paths ? json_put_object(paths, NULL) : NULL;

		sample_sum__add(&total, sum);
		if (!each)
			continue;
		json_put_count(each, "path", part->path);
		json_put_sum(each, usage, sum);
	}
	json_put_sum(whole, usage, total);
}

static void put_functions(json_object *array, const struct review *review, size_t nr_paths,
			  struct budget *budget)
{
	DT_SCOPED path_list all = { 0 };
	struct dt_table functions;

	dt_vec_for_each(path, &review->paths.all)
		dt_vec__add(&all, path);
	functions = paths__by_function(&all);
	dt_table_for_each(struct function_usage, function, &functions) {
		json_object *object =
			budget->left_out[BUDGET_FUNCTIONS] ? NULL : json_object_new_object();

		if (object) {
			json_put_name(object, "name", function->name);
			put_parts(object, "own", function, &review->seen.usage, nr_paths, true);
			put_parts(object, "handed", function, &review->seen.usage, nr_paths, false);
		}
		if (!object || !budget__add(budget, BUDGET_FUNCTIONS, array, object))
			budget->left_out[BUDGET_FUNCTIONS]++;
		dt_vec__free(&function->parts);
	}
	dt_table__free(&functions);
}

static void put_timeline(json_object *object, const struct observations *seen)
{
	const struct session *session = seen->usage.profile->session;
	json_object *causes = json_put_object(object, "samples");
	struct causes_in_time line = observations__in_time(seen);

	json_put_real(object, "seconds", (double)(session->last_time - session->first_time) / 1e9);
	for (enum cause cause = 0; cause < NR_CAUSES; cause++) {
		json_object *slices = seen->shares[cause].samples ?
					      json_put_array(causes, cause__kind(cause)->name) :
					      NULL;

		for (unsigned int i = 0; slices && i < TIME_SLICES; i++)
			json_put_count(slices, NULL, line.samples[cause][i]);
	}
}

void json_put_page_code(json_object *document, const struct review *review, struct budget *budget)
{
	size_t nr_paths = json_object_array_length(json_object_object_get(document, "paths"));

	put_functions(json_put_array(document, "functions"), review, nr_paths, budget);
	put_files(json_put_array(document, "files"), review, nr_paths, budget);
	put_timeline(json_put_object(document, "timeline"), &review->seen);
}

static void put_alias(json_object *array, struct dt_map *known, struct dt_type *type)
{
	const char *name = dt_type__name(type);

	if (!dt_map__get(known, dt_hash_text(0, name)) && !strchr(name, '{'))
		json_put_name(array, NULL, name);
	dt_map__set(known, dt_hash_text(0, name), type);
}

void json_put_aliases(json_object *array, const struct review *review,
		      const struct type_usage *type)
{
	DT_SCOPED_MAP known = { 0 };

	dt_map__set(&known, dt_hash_text(0, type->name), &known);
	dt_vec_for_each(field, &type->fields) {
		dt_vec_for_each(site, &(*field)->sites) {
			if (site->location->answer.type &&
			    site->location->data_type->type == type->type)
				put_alias(array, &known, site->location->answer.type);
		}
	}
	dt_vec_for_each(path, &review->paths.all) {
		if (path->path->owner &&
		    dt_type__merge_key(path->path->owner) == dt_type__merge_key(type->type))
			put_alias(array, &known, path->path->owner);
	}
}
