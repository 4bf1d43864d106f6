// SPDX-License-Identifier: GPL-2.0-or-later
/* The JSON of a summary of several recordings. */
#include "merge/summary.h"

struct summed_path {
	const char *full_path; /* the key */
	const char *path;
	struct sample_sum sum;
};

void merged_summary__init_json(struct merged_summary *merged)
{
	static const struct list_kind
		sites = { "sites",
			  { "function", "function_offset", "line", "field", "cause" },
			  .most = MAX_SITES },
		paths = { "paths", { "full_path" }, .inner = &sites },
		paths_of_function = { "paths", .keys = { "path" } },
		functions = { "functions", { "name" }, .inner = &paths_of_function },
		fields = { "fields", .keys = { "type", "field", "full_path", "variable" } },
		findings = { "findings", { "kind", "evidence", "*" }, .inner = &fields };

	merged->paths.kind = &paths;
	merged->functions.kind = &functions;
	merged->findings.kind = &findings;
}

static json_object *element_of(json_object *object, const char *list, size_t index)
{
	json_object *array = json_object_object_get(object, list);

	return index < json_object_array_length(array) ? json_object_array_get_idx(array, index) :
							 NULL;
}

/* A function refers to paths by index, and each recording has its own order. */
static void name_paths(json_object *document)
{
	json_object *function, *part;

	for (size_t i = 0; (function = element_of(document, "functions", i)); i++) {
		for (size_t j = 0; (part = element_of(function, "paths", j)); j++) {
			json_object *path = element_of(
				document, "paths",
				json_object_get_uint64(json_object_object_get(part, "path")));

			json_put(part, "path",
				 json_object_get(json_object_object_get(path, "full_path")));
		}
	}
}

void merged_summary__add_json(struct merged_summary *merged, const struct review *review,
			      struct source_cache *sources)
{
	const struct usage *usage = &review->seen.usage;
	json_object *document = json_object_new_object();

	json_put_paths(document, review, SIZE_MAX, sources, NULL);
	json_put_sharing(document, &review->seen.sharing, usage, NULL);
	name_paths(document);
	summed_list__add(&merged->paths, document, usage, &merged->totals);
	summed_list__add(&merged->functions, document, usage, &merged->totals);
	summed_list__add(&merged->findings, document, usage, &merged->totals);
	merged->has_hitm |= review->seen.sharing.has_hitm;
	json_object_put(document);
}

static u64 hash_member(json_object *object, const char *name)
{
	return spelling_key(json_object_get_string(json_object_object_get(object, name)));
}

static bool has_name(json_object *path)
{
	return dt_is_one_of(json_object_get_string(json_object_object_get(path, "kind")),
			    "member global local");
}

/* Leaves the first so many that have a name, as in the summary of one recording. */
static void cut_paths(json_object *paths, size_t most)
{
	size_t kept = 0;

	while (most != SIZE_MAX && kept < json_object_array_length(paths)) {
		if (kept == most)
			json_object_array_del_idx(paths, kept,
						  json_object_array_length(paths) - kept);
		else if (has_name(json_object_array_get_idx(paths, kept)))
			kept++;
		else
			json_object_array_del_idx(paths, kept, 1);
	}
}

/* Drops the paths that the document lacks. Returns the sum of the rest. */
static struct sample_sum number_paths(struct summed_element *function, const struct dt_table *order)
{
	struct sample_sum sum = { 0 };
	size_t kept = 0;

	dt_vec_for_each(part, &function->below) {
		const u64 *found =
			dt_table__find(order, &(u64){ hash_member((*part)->heaviest, "path") });

		if (!found) {
			json_object_put((*part)->heaviest);
			continue;
		}
		json_put_count((*part)->heaviest, "path", dt_table__index(order, found));
		sample_sum__add(&sum, (*part)->sum);
		function->below.at[kept++] = *part;
	}
	function->below.count = kept;
	return sum;
}

static void put_paths(struct merged_summary *m, json_object *document, size_t most)
{
	struct summed_element *functions = &m->functions.root;
	DT_SCOPED_TABLE order = DT_TABLE(u64, u64);
	json_object *path;
	size_t kept = 0;

	cut_paths(summed_list__put(&m->paths, document, &m->totals), most);
	for (size_t i = 0; (path = element_of(document, "paths", i)); i++)
		dt_table__findnew(&order, &(u64){ hash_member(path, "full_path") });
	dt_vec_for_each(function, &functions->below) {
		(*function)->sum = number_paths(*function, &order);
		if ((*function)->below.count) {
			functions->below.at[kept++] = *function;
			continue;
		}
		dt_vec__free(&(*function)->below);
		json_object_put((*function)->heaviest);
	}
	functions->below.count = kept;
	summed_list__put(&m->functions, document, &m->totals);
}

static int compare_paths(const void *left, const void *right)
{
	const struct summed_path *a = left, *b = right;

	return a->sum.weight != b->sum.weight ? DT_COMPARE(b->sum.weight, a->sum.weight) :
						strcmp(a->full_path, b->full_path);
}

static void put_diagnosis(struct merged_summary *m, json_object *array, struct merged_part *root)
{
	json_object *object = json_put(array, NULL, json_object_get(root->json)),
		    *list = json_put_array(object, "paths");
	DT_SCOPED_TABLE paths = DT_TABLE(struct summed_path, const char *);

	json_put_sum(object, &m->totals.usage, root->row.sum);
	dt_vec_for_each(part, &m->parts) {
		struct summed_path *path = merged_part__root(*part) == root ?
						   dt_table__findnew(&paths, &(*part)->full_path) :
						   NULL;

		if (!path)
			continue;
		path->path = (*part)->path;
		sample_sum__add(&path->sum, (*part)->sum);
	}
	dt_table__sort(&paths, compare_paths);
	for (size_t i = 0; i < DT_MIN(paths.count, MAX_DIAGNOSED_PATHS); i++) {
		const struct summed_path *path = dt_table__at(&paths, i);
		json_object *each = json_put_object(list, NULL);

		json_put_path(each,
			      &(struct path){ .name = path->path, .full_name = path->full_path });
		json_put_sum(each, &m->totals.usage, path->sum);
	}
}

void merged_summary__put_json(struct merged_summary *merged, json_object *document,
			      size_t most_paths)
{
	const struct summary *summary = &merged->summary;
	json_object *list = json_put_array(document, "overview");

	json_put_name(list, NULL, summary->overview.bytes);
	if (summary->hint.length)
		json_put_name(list, NULL, summary->hint.bytes);
	json_put_metric(document, &merged->totals.usage);
	json_put_shares(document, &merged->totals.usage, merged->shares);
	json_put_shares_of_causes(document, &merged->seen);
	list = json_put_array(document, "diagnoses");
	dt_vec_for_each(part, &merged->parts) {
		if ((*part)->json && usage__percent(&merged->totals.usage, (*part)->row.sum) >=
					     MIN_DIAGNOSIS_PERCENT)
			put_diagnosis(merged, list, *part);
	}
	json_put_array(document, "phases");
	put_paths(merged, document, most_paths);
	summed_list__put(&merged->findings, document, &merged->totals);
	json_put_flag(document, "has_hitm", merged->has_hitm);
	list = json_put_array(document, "missing");
	dt_vec_for_each(note, &summary->notes.all)
		json_put_name(list, NULL, *note);
}
