// SPDX-License-Identifier: GPL-2.0-or-later
/* Where a language's library declares less than it keeps. */
#include "types/loader.h"

struct dt_type *dt_type__argument(struct dt_type *body)
{
	return body->unit && body->info->loader->argument ? body->info->loader->argument(body) :
							    NULL;
}

bool dt_type__is_template(struct dt_type *body, const char *names)
{
	char stem[32] = "";

	if (!names || !body->tag)
		return false;
	strncat(stem, body->tag, DT_MIN(strcspn(body->tag, "<"), sizeof(stem) - 1));
	return dt_is_one_of(stem, names);
}

static void fill_storage(struct dt_type *body, dt_member_list *members)
{
	struct dt_type *held = dt_type__is_template(body, dt_type__language(body)->raw_storage) ?
				       dt_type__argument(body) :
				       NULL;

	if (!held || !members->count)
		return;
	body->is_storage = true;
	members->at[0] = *dt_vec__last(members);
	members->at->name = NULL;
	members->at->type = dt_type__complete(held);
	members->count = 1;
}

/* Rust declares the slice that ends a `Frame<[u32]>` as one element. */
static void open_tail(struct dt_type *body, dt_member_list *members)
{
	const char *arguments = body->tag ? strchr(body->tag, '<') : NULL;
	struct dt_type *element, *slice;

	if (!arguments || !members->count || !dt_type__language(body)->has_unsized_tails ||
	    !(arguments[1] == '[' || !strcmp(arguments, "<str>")) || strchr(arguments, ';'))
		return;
	element = dt_member__type(body, dt_vec__last(members));
	if (element != dt_type__argument(body))
		return;
	slice = dt_type__new(body->info, DT_TYPE_ARRAY);
	slice->target = element;
	dt_vec__last(members)->type = slice;
}

void dt_type__reveal_members(struct dt_type *body, dt_member_list *members)
{
	fill_storage(body, members);
	open_tail(body, members);
}
