// SPDX-License-Identifier: GPL-2.0-or-later
/* One instruction that copies has two places, and a sample does not show which it waits for. */
#include "path/path.h"

static bool is_one_argument(const struct dt_path *path)
{
	return __builtin_popcount(path->root.arguments) == 1 && !path->root.nr_loads &&
	       !path->others[0];
}

/* With no caller to ask, a path stands as it is. */
static struct dt_path without_root(struct dt_path path)
{
	if (path.root.arguments && path.others[0])
		return (struct dt_path){ 0 };
	path.root = (struct dt_argument_root){ 0 };
	return path;
}

struct dt_path dt_path__of_copy(struct dt_path a, struct dt_path b)
{
	struct dt_path both = a;

	/* A small local variable is in the cache. */
	if (dt_path__same(&a, &b) || b.kind == DT_PATH_STACK)
		return a;
	if (a.kind == DT_PATH_STACK)
		return b;
	if (is_one_argument(&a) && is_one_argument(&b))
		return (struct dt_path){ .root = { .arguments = a.root.arguments | b.root.arguments,
						   .is_copy =
							   a.root.arguments != b.root.arguments } };
	if (dt_path__unite(&both, &b))
		return both;
	both = without_root(a.kind < b.kind ? b : a);
	b = without_root(a.kind < b.kind ? a : b);
	if (both.kind < DT_PATH_LOCAL || both.others[DT_MAX_OTHERS - 1])
		return (struct dt_path){ 0 };
	if (b.kind < DT_PATH_LOCAL || b.others[0])
		b.text = "(the other side of a copy)";
	if (strcmp(both.text, b.text) != 0)
		both.others[both.others[0] != NULL] = b.text;
	both.owner = NULL;
	both.owner_offset = 0;
	return both;
}
