/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The summary of several recordings. Causes and sizes come from data addresses, which mean nothing
 * outside their recording. So each is diagnosed alone, and the diagnoses are summed by name. What
 * any recording has in one diagnosis is one row, with the words of the heaviest.
 */
#pragma once

#include "merge/json-lists.h"
#include "merge/names.h"
#include "merge/notes.h"
#include "view/summary.h"

/* Instructions with one cause, path and function. They form a union-find forest. */
struct merged_part {
	struct merged_part *parent; /* NULL in a root */
	const char *path, *full_path;
	struct sample_sum sum;
	/* In a root. */
	struct summary_row row;
	exact_weight heaviest;	/* of the diagnosis that gave the row its words */
	const char *recording;	/* which had that */
	json_object *json;	/* the same words; or NULL */
	DT_VEC(u64) recordings; /* a bit for each that has it */
	size_t serial;
};

struct merged_summary {
	struct totals totals;
	struct observations seen; /* only the totals and the shares */
	struct sample_sum shares[SHARES], beyond_tlb;
	struct dt_text huge_page_advice;
	exact_weight advised_weight;
	bool hides_kernel, lacks_addresses, has_hitm;
	bool wants_all, wants_json;
	DT_VEC(struct merged_part *) parts;
	struct dt_map by_name;
	struct merged_notes notes;
	struct summed_list paths, functions, findings; /* for JSON */
	struct kept_names names;
	struct summary summary;
};

/* Without `wants_all`, a row has words only if one screen could show it. */
void merged_summary__init(struct merged_summary *merged, const struct profile_options *options,
			  bool wants_all, bool wants_json);
bool merged_summary__add(struct merged_summary *merged, const struct review *review,
			 struct dt_error *error);
/* After the last was added. It puts the roots first among the parts, in the order of the rows. */
void merged_summary__finish(struct merged_summary *merged);
void merged_summary__free(struct merged_summary *merged);

struct merged_part *merged_part__root(struct merged_part *part);

/* summary-json.c */
void merged_summary__init_json(struct merged_summary *merged);
void merged_summary__add_json(struct merged_summary *merged, const struct review *review,
			      struct source_cache *sources);
/* After it was finished. `most_paths` is as for json_put_summary(). */
void merged_summary__put_json(struct merged_summary *merged, json_object *document,
			      size_t most_paths);
