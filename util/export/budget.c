// SPDX-License-Identifier: GPL-2.0-or-later
#include "export/budget.h"

#include "export/json.h"

/* The lists are filled in this order. Each may go on to this percentage, so it gets what those
 * before it left. */
static const struct {
	unsigned int percent;
	const char *what;
} lists[BUDGET_LISTS] = {
	[BUDGET_FINDINGS] = { 10, "findings of sharing" },
	[BUDGET_PATHS] = { 30, "paths" },
	[BUDGET_FUNCTIONS] = { 40, "functions" },
	[BUDGET_FILES] = { 48, "source files" },
	[BUDGET_SITES] = { 0, "instructions" },
	[BUDGET_LAYOUTS] = { 95, "layouts" },
	[BUDGET_NAMES] = { 100, "names of types" },
};

/* About what an instruction takes, with the code around it. */
#define BYTES_OF_A_SITE 1600

bool budget__admits(const struct budget *budget, double percent)
{
	return !budget || (double)budget->total * percent / 100 >= BYTES_OF_A_SITE;
}

bool budget__add(struct budget *budget, enum budget_list list, json_object *array,
		 json_object *element)
{
	struct dt_text text = { 0 };
	u64 size;

	if (!budget) {
		json_put(array, NULL, element);
		return true;
	}
	json_finish(element, &text);
	size = text.length + 1;
	for (const char *at = dt_text__get(&text); (at = strchr(at, '<')); at++)
		size += strlen(ESCAPED_BRACKET) - 1;
	if (budget->spent + size > budget->total * lists[list].percent / 100) {
		dt_text__free(&text);
		return false;
	}
	budget->spent += size;
	json_object_set_serializer(json_put(array, NULL, json_object_new_boolean(true)),
				   json_object_userdata_to_json_string, text.bytes,
				   json_object_free_userdata);
	return true;
}

void budget__put_note(const struct budget *budget, json_object *notes)
{
	struct dt_text text = { 0 };

	for (enum budget_list list = 0; list < BUDGET_LISTS; list++) {
		if (budget->left_out[list])
			dt_text__printf(
				&text, "%s %zu %s",
				text.length ?
					"," :
					"To stay small, this page left out the lightest data:",
				budget->left_out[list], lists[list].what);
	}
	if (!text.length)
		return;
	dt_text__add(&text, ". Raise --html-size, or choose samples with -d, -S or --path.");
	json_put_text(notes, NULL, &text);
}
