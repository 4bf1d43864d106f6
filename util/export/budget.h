/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps a page to a size. Each list is filled from its heaviest element, until its share is spent.
 */
#pragma once

#include "base/base.h"

#include <json-c/json_object.h>

enum budget_list {
	BUDGET_FINDINGS,
	BUDGET_PATHS,
	BUDGET_FUNCTIONS,
	BUDGET_FILES,
	BUDGET_SITES, /* these are parts of paths and layouts */
	BUDGET_LAYOUTS,
	BUDGET_NAMES, /* of the other types */
	BUDGET_LISTS,
};

struct budget {
	u64 total, spent; /* bytes */
	size_t left_out[BUDGET_LISTS];
};

/* Whether something with this share of the samples is worth its room. So it is with no budget. */
bool budget__admits(const struct budget *budget, double percent);
/*
 * Takes over the element, and adds it to the array unless the list has no room for it. From then on
 * it is only text. With no budget there is always room.
 */
bool budget__add(struct budget *budget, enum budget_list list, json_object *array,
		 json_object *element);
/* Adds a sentence that says what was left out, if anything was. */
void budget__put_note(const struct budget *budget, json_object *notes);
