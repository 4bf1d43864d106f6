// SPDX-License-Identifier: GPL-2.0-or-later
#include "path/path.h"

static size_t count_brackets(const char *text)
{
	size_t length = strlen(text), count = 0;

	while (length >= 2 * (count + 1) && !strncmp(text + length - 2 * (count + 1), "[]", 2))
		count++;
	return count;
}

static const char *add_brackets(struct dt_debuginfo *info, const char *name)
{
	struct dt_text text = { 0 };

	if (!name || count_brackets(name) >= DT_MAX_LOADS)
		return name;
	dt_text__add(&text, name);
	dt_text__add(&text, "[]");
	return dt_path__keep(info, &text);
}

struct dt_path dt_path__follow(struct dt_debuginfo *info, struct dt_path path)
{
	bool stays_inside = path.in_container && path.wrapping != DT_UNWRAPPED;
	struct dt_argument_root *root = &path.root;

	/* Pointers that have no type, one after the other, may lead anywhere. */
	if (!stays_inside && path.wrapping == DT_UNTYPED && path.text && !root->arguments &&
	    (count_brackets(path.text) >= DT_MAX_LOADS - 1 ||
	     dt_ends_with(path.text, ".(contents)[]")))
		return (struct dt_path){ 0 };
	if (!stays_inside) {
		if (root->arguments && root->nr_loads < DT_MAX_LOADS)
			root->loads[root->nr_loads++] = path.wrapping;
		path.text = add_brackets(info, path.text);
		for (int i = 0; i < DT_MAX_OTHERS; i++)
			path.others[i] = add_brackets(info, path.others[i]);
	}
	if (path.kind == DT_PATH_STACK)
		path.kind = path.text ? DT_PATH_LOCAL : DT_PATH_UNKNOWN;
	path.in_container = stays_inside || path.wrapping == DT_WRAPPED;
	path.wrapping = DT_UNTYPED;
	path.owner_offset = 0;
	return path;
}

/* Whether a walk that starts at `start` comes to `further`, as along a list of bare pointers. */
static bool leads_to(const char *start, const char *further)
{
	const char *rest = dt_starts_with(further, start) ? further + strlen(start) : NULL;

	return rest &&
	       (!*rest || (count_brackets(start) && strlen(rest) == 2 * count_brackets(rest)));
}

static bool meet_texts(struct dt_path *path, const struct dt_path *other)
{
	if (path->kind != other->kind || !path->text || !other->text)
		return false;
	if (leads_to(other->text, path->text))
		path->text = other->text;
	return leads_to(path->text, other->text);
}

static bool have_same_others(const struct dt_path *a, const struct dt_path *b)
{
	for (int i = 0; i < DT_MAX_OTHERS; i++) {
		if (a->others[i] != b->others[i] &&
		    (!a->others[i] || !b->others[i] || strcmp(a->others[i], b->others[i]) != 0))
			return false;
	}
	return true;
}

bool dt_path__meet(struct dt_path *path, const struct dt_path *other)
{
	const struct dt_argument_root *theirs = &other->root;
	struct dt_argument_root *root = &path->root;

	if (root->arguments != theirs->arguments || root->is_copy != theirs->is_copy ||
	    !root->nr_loads != !theirs->nr_loads || !have_same_others(path, other))
		return false;
	if (!meet_texts(path, other)) {
		if (!root->arguments &&
		    (path->kind != DT_PATH_STACK || other->kind != DT_PATH_STACK))
			return false;
		path->kind = root->arguments ? DT_PATH_UNKNOWN : DT_PATH_STACK;
		path->text = NULL;
		path->owner = NULL;
	}
	root->has_offset &= theirs->has_offset && root->offset == theirs->offset;
	root->nr_loads = DT_MIN(root->nr_loads, theirs->nr_loads);
	path->in_container |= other->in_container;
	path->owner_offset = path->owner_offset == other->owner_offset ? path->owner_offset : 0;
	return true;
}

/* Names in the order of the alphabet, so that one set of places is one path. */
struct choices {
	const char *names[2 * (DT_MAX_OTHERS + 1)];
	int count;
};

static void add_choice(struct choices *all, const char *name)
{
	int at = 0;

	for (int i = 0; name && i < all->count; i++) {
		if (leads_to(name, all->names[i]))
			all->names[i] = name;
		if (leads_to(all->names[i], name))
			return;
		at += strcmp(all->names[i], name) < 0;
	}
	if (!name)
		return;
	memmove(all->names + at + 1, all->names + at,
		(size_t)(all->count++ - at) * sizeof(*all->names));
	all->names[at] = name;
}

static bool add_choices(struct choices *all, const struct dt_path *path)
{
	for (int i = 0; i < DT_MAX_OTHERS; i++)
		add_choice(all, path->others[i]);
	if (!path->root.arguments)
		add_choice(all, path->text);
	return path->root.arguments || path->kind >= DT_PATH_GLOBAL;
}

/* Each unit and each thread has its own copy of a struct. */
static bool have_same_owner(const struct dt_path *a, const struct dt_path *b)
{
	return a->owner && b->owner && dt_type__identity(a->owner) == dt_type__identity(b->owner);
}

bool dt_path__unite(struct dt_path *path, const struct dt_path *other)
{
	struct dt_path all = path->root.arguments ? *path : *other, theirs = *other;
	struct choices choices = { 0 };
	int first = !all.root.arguments;

	if (!add_choices(&choices, path) || !add_choices(&choices, other) ||
	    choices.count > DT_MAX_OTHERS + first)
		return false;
	for (int i = 0; i < DT_MAX_OTHERS; i++)
		all.others[i] = theirs.others[i] = choices.names[first + i];
	if (path->root.arguments && other->root.arguments && !dt_path__meet(&all, &theirs))
		return false;
	/* With an argument root, the text stands in for all of them, and so cannot be that of one.
	 */
	all.text = first ? choices.names[0] : NULL;
	all.kind = first ? DT_MAX(path->kind, other->kind) : DT_PATH_UNKNOWN;
	all.owner = first && have_same_owner(path, other) ? path->owner : NULL;
	all.in_container = path->in_container && other->in_container;
	all.owner_offset = 0;
	*path = all;
	return true;
}

bool dt_path__same(const struct dt_path *a, const struct dt_path *b)
{
	return a->kind == b->kind && have_same_others(a, b) && a->in_container == b->in_container &&
	       (a->text == b->text || (a->text && b->text && !strcmp(a->text, b->text))) &&
	       a->root.arguments == b->root.arguments && a->root.nr_loads == b->root.nr_loads &&
	       a->root.has_offset == b->root.has_offset &&
	       (!a->root.has_offset || a->root.offset == b->root.offset);
}
