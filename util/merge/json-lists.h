/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sums the lists in the JSON documents of several recordings. Elements with the same names are one.
 * It has the sums of all, and otherwise the members of the heaviest.
 */
#pragma once

#include "export/json.h"
#include "merge/totals.h"

struct list_kind {
	const char *name;
	const char *keys[6];	       /* the members that tell elements apart; it ends with NULL */
	const struct list_kind *inner; /* a list in each element; or NULL */
	size_t most;		       /* that are kept; 0 for all */
};

struct summed_element {
	json_object *heaviest;
	struct sample_sum sum;
	exact_weight heaviest_weight;
	u64 hitms;
	size_t serial;
	DT_VEC(struct summed_element *) below;
};

struct summed_list {
	const struct list_kind *kind;
	struct summed_element root;
	struct dt_map by_key;
	struct dt_arena arena;
};

/* The document is of the last recording of the totals, and its percentages are of `usage`. */
void summed_list__add(struct summed_list *list, json_object *document, const struct usage *usage,
		      const struct totals *totals);
/* Adds it to the document, the heaviest first, and returns it. */
json_object *summed_list__put(struct summed_list *list, json_object *document,
			      const struct totals *totals);
void summed_list__free(struct summed_list *list);
