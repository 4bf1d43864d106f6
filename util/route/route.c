// SPDX-License-Identifier: GPL-2.0-or-later
#include "route/route.h"

static size_t count_brackets(const char *text)
{
	size_t length = strlen(text), count = 0;

	while (length >= 2 * (count + 1) && !strncmp(text + length - 2 * (count + 1), "[]", 2))
		count++;
	return count;
}

struct dt_route dt_route__follow(struct dt_debuginfo *info, struct dt_route route)
{
	bool stays_inside = route.in_container && route.wrapping != DT_UNWRAPPED;
	struct dt_hole *hole = &route.hole;
	struct dt_text text = { 0 };

	if (hole->arguments && !stays_inside && hole->nr_loads < DT_MAX_LOADS)
		hole->loads[hole->nr_loads++] = route.wrapping;
	if (route.text && !stays_inside && count_brackets(route.text) < DT_MAX_LOADS) {
		dt_text__add(&text, route.text);
		dt_text__add(&text, "[]");
		route.text = dt_route__keep(info, &text);
	}
	if (route.kind == DT_ROUTE_STACK)
		route.kind = route.text ? DT_ROUTE_LOCAL : DT_ROUTE_UNKNOWN;
	route.in_container = stays_inside || route.wrapping == DT_WRAPPED;
	route.wrapping = DT_UNTYPED;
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

bool dt_route__meet(struct dt_route *route, const struct dt_route *other)
{
	const struct dt_hole *theirs = &other->hole;
	struct dt_hole *hole = &route->hole;

	if (hole->arguments != theirs->arguments || !hole->nr_loads != !theirs->nr_loads)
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
	return true;
}

bool dt_route__same(const struct dt_route *a, const struct dt_route *b)
{
	return a->kind == b->kind && a->in_container == b->in_container &&
	       (a->text == b->text || (a->text && b->text && !strcmp(a->text, b->text))) &&
	       a->hole.arguments == b->hole.arguments && a->hole.nr_loads == b->hole.nr_loads &&
	       a->hole.has_offset == b->hole.has_offset &&
	       (!a->hole.has_offset || a->hole.offset == b->hole.offset);
}
