// SPDX-License-Identifier: GPL-2.0-or-later
#include "route/route.h"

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
	return dt_route__keep(info, &text);
}

struct dt_route dt_route__follow(struct dt_debuginfo *info, struct dt_route route)
{
	bool stays_inside = route.in_container && route.wrapping != DT_UNWRAPPED;
	struct dt_hole *hole = &route.hole;

	if (!stays_inside) {
		if (hole->arguments && hole->nr_loads < DT_MAX_LOADS)
			hole->loads[hole->nr_loads++] = route.wrapping;
		route.text = add_brackets(info, route.text);
		for (int i = 0; i < DT_MAX_OTHERS; i++)
			route.others[i] = add_brackets(info, route.others[i]);
	}
	if (route.kind == DT_ROUTE_STACK)
		route.kind = route.text ? DT_ROUTE_LOCAL : DT_ROUTE_UNKNOWN;
	route.in_container = stays_inside || route.wrapping == DT_WRAPPED;
	route.wrapping = DT_UNTYPED;
	route.place = 0;
	return route;
}

/* Whether a walk that starts at `start` comes to `further`, as along a list of bare pointers. */
static bool leads_to(const char *start, const char *further)
{
	const char *rest = dt_starts_with(further, start) ? further + strlen(start) : NULL;

	return rest &&
	       (!*rest || (count_brackets(start) && strlen(rest) == 2 * count_brackets(rest)));
}

static bool meet_texts(struct dt_route *route, const struct dt_route *other)
{
	if (route->kind != other->kind || !route->text || !other->text)
		return false;
	if (leads_to(other->text, route->text))
		route->text = other->text;
	return leads_to(route->text, other->text);
}

static bool have_same_others(const struct dt_route *a, const struct dt_route *b)
{
	for (int i = 0; i < DT_MAX_OTHERS; i++) {
		if (a->others[i] != b->others[i] &&
		    (!a->others[i] || !b->others[i] || strcmp(a->others[i], b->others[i]) != 0))
			return false;
	}
	return true;
}

bool dt_route__meet(struct dt_route *route, const struct dt_route *other)
{
	const struct dt_hole *theirs = &other->hole;
	struct dt_hole *hole = &route->hole;

	if (hole->arguments != theirs->arguments || !hole->nr_loads != !theirs->nr_loads ||
	    !have_same_others(route, other))
		return false;
	if (!meet_texts(route, other)) {
		if (!hole->arguments &&
		    (route->kind != DT_ROUTE_STACK || other->kind != DT_ROUTE_STACK))
			return false;
		route->kind = hole->arguments ? DT_ROUTE_UNKNOWN : DT_ROUTE_STACK;
		route->text = NULL;
		route->owner = NULL;
	}
	hole->has_offset &= theirs->has_offset && hole->offset == theirs->offset;
	hole->nr_loads = DT_MIN(hole->nr_loads, theirs->nr_loads);
	route->in_container |= other->in_container;
	route->place = route->place == other->place ? route->place : 0;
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

static bool add_choices(struct choices *all, const struct dt_route *route)
{
	for (int i = 0; i < DT_MAX_OTHERS; i++)
		add_choice(all, route->others[i]);
	if (!route->hole.arguments)
		add_choice(all, route->text);
	return route->hole.arguments || route->kind >= DT_ROUTE_GLOBAL;
}

/* Each unit and each thread has its own copy of a struct. */
static bool have_same_owner(const struct dt_route *a, const struct dt_route *b)
{
	return a->owner && b->owner && dt_type__identity(a->owner) == dt_type__identity(b->owner);
}

bool dt_route__unite(struct dt_route *route, const struct dt_route *other)
{
	struct dt_route all = route->hole.arguments ? *route : *other, theirs = *other;
	struct choices choices = { 0 };
	int first = !all.hole.arguments;

	if (!add_choices(&choices, route) || !add_choices(&choices, other) ||
	    choices.count > DT_MAX_OTHERS + first)
		return false;
	for (int i = 0; i < DT_MAX_OTHERS; i++)
		all.others[i] = theirs.others[i] = choices.names[first + i];
	if (route->hole.arguments && other->hole.arguments && !dt_route__meet(&all, &theirs))
		return false;
	/* With a hole, the text stands in for all of them, and so cannot be that of one. */
	all.text = first ? choices.names[0] : NULL;
	all.kind = first ? DT_MAX(route->kind, other->kind) : DT_ROUTE_UNKNOWN;
	all.owner = first && have_same_owner(route, other) ? route->owner : NULL;
	all.in_container = route->in_container && other->in_container;
	all.place = 0;
	*route = all;
	return true;
}

bool dt_route__same(const struct dt_route *a, const struct dt_route *b)
{
	return a->kind == b->kind && have_same_others(a, b) && a->in_container == b->in_container &&
	       (a->text == b->text || (a->text && b->text && !strcmp(a->text, b->text))) &&
	       a->hole.arguments == b->hole.arguments && a->hole.nr_loads == b->hole.nr_loads &&
	       a->hole.has_offset == b->hole.has_offset &&
	       (!a->hole.has_offset || a->hole.offset == b->hole.offset);
}
