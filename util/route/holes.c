// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills the hole of a callee's route with what one call site passes. */
#include "route/route.h"

/* In `memcpy`, `%rsi + %rdx` could be either argument plus the other. The caller knows which. */
static const struct dt_argument *pick_argument(const struct dt_hole *hole,
					       const struct dt_call_site *site)
{
	const struct dt_argument *found[DT_COUNTS + 1] = { 0 };
	unsigned int counts[DT_COUNTS + 1] = { 0 };

	for (unsigned int i = 0; i < DT_CALL_PLACES; i++) {
		if (hole->arguments >> i & 1) {
			found[site->arguments[i].nature] = &site->arguments[i];
			counts[site->arguments[i].nature]++;
		}
	}
	if (counts[DT_POINTS])
		return counts[DT_POINTS] == 1 ? found[DT_POINTS] : NULL;
	return counts[DT_MAY_POINT] == 1 ? found[DT_MAY_POINT] : NULL;
}

/* The bytes of the caller's object that the callee may touch. */
struct extent {
	s64 start;
	u64 length;	      /* 0 if it is not known */
	struct dt_type *view; /* what the callee takes them for, or NULL */
	s64 view_start;
	struct dt_path path;
};

/* Of the ways through a union, only one through the callee's own type is known to be meant. */
static bool note_way(const struct dt_path *path, void *context)
{
	struct extent *extent = context;
	struct dt_path *kept = &extent->path;
	unsigned int same = 0;

	if (extent->view && dt_path__passes(path, extent->view, extent->view_start)) {
		*kept = *path;
		return false;
	}
	if (!kept->depth)
		*kept = *path;
	while (same < DT_MIN(kept->depth, path->depth) &&
	       kept->steps[same].member == path->steps[same].member)
		same++;
	kept->depth = same;
	return true;
}

static bool is_array_of_scalars(struct dt_type *type)
{
	return dt_type__is(type, DT_TYPE_ARRAY) && !dt_type__is_aggregate(dt_type__element(type));
}

static bool holds(const struct dt_step *step, const struct extent *extent)
{
	return (u64)(extent->start - step->start) + extent->length <= dt_type__size(step->type) ||
	       (step->is_open && is_array_of_scalars(step->type));
}

/* With no length to go by: a buffer, else the largest part that starts there and has parts itself.
 */
static unsigned int depth_of_whole(const struct dt_path *path)
{
	unsigned int depth = 0;

	for (unsigned int i = 0; i + 1 < path->depth; i++) {
		if (is_array_of_scalars(path->steps[i].type))
			return i + 2;
	}
	while (depth + 1 < path->depth && (path->steps[depth].start != path->offset ||
					   dt_type__is(path->steps[depth].type, DT_TYPE_ARRAY)))
		depth++;
	return dt_type__is_aggregate(path->steps[depth].type) || !depth ? depth + 1 : depth;
}

static void find_part(struct extent *extent, struct dt_type *type)
{
	struct dt_path *path = &extent->path;

	dt_type__walk(type, extent->start, note_way, extent);
	if (path->depth && !extent->length)
		path->depth = depth_of_whole(path);
	while (path->depth > 1 && !holds(dt_path__leaf(path), extent) &&
	       !is_array_of_scalars(dt_path__leaf(path)[-1].type))
		path->depth--;
}

static struct dt_route enter_argument(struct dt_debuginfo *info, const struct dt_hole *hole,
				      const struct dt_argument *argument,
				      const struct dt_call_site *site)
{
	struct extent extent = { .start = argument->offset, .view_start = argument->offset };
	bool is_exact = hole->has_offset && !site->is_bulk;
	struct dt_route route = argument->object;

	extent.view = hole->view ? hole->view : argument->declared;
	if (is_exact) {
		extent.start = dt_add(extent.start, hole->offset);
		extent.length = DT_MAX(hole->size, 1);
	} else if (site->is_bulk) {
		extent.length = site->length;
	} else if (extent.view && dt_type__is_aggregate(extent.view)) {
		extent.length = dt_type__size(extent.view);
	}
	if (route.hole.arguments && !route.hole.nr_loads) {
		route.hole.has_offset &= is_exact || extent.length;
		route.hole.offset = (s32)dt_add(route.hole.offset, is_exact ? hole->offset : 0);
		route.hole.size = (u32)DT_MIN(extent.length, UINT32_MAX);
	}
	if (argument->type)
		find_part(&extent, argument->type);
	if (extent.path.depth)
		route = dt_route__enter(info, route, &extent.path, argument->is_indexed);
	route.place = is_exact ? route.place : 0;
	return route;
}

static bool unite_with_others(struct dt_route *route, const struct dt_route *callee)
{
	struct dt_route others = { .text = callee->others[0], .kind = DT_ROUTE_MEMBER };

	memcpy(others.others, callee->others + 1, (DT_MAX_OTHERS - 1) * sizeof(*others.others));
	return dt_route__unite(route, &others);
}

struct dt_route dt_route__fill(struct dt_debuginfo *info, const struct dt_route *callee,
			       const struct dt_call_site *site)
{
	const struct dt_argument *argument = pick_argument(&callee->hole, site);
	struct dt_route route = { 0 };

	if (callee->hole.needs_bulk && !site->is_bulk)
		return (struct dt_route){ .kind = DT_ROUTE_NO_MEMORY };
	if (argument)
		route = enter_argument(info, &callee->hole, argument, site);
	for (u8 i = 0; i < callee->hole.nr_loads; i++) {
		if (callee->hole.loads[i] != DT_UNTYPED && (i || route.wrapping != DT_WRAPPED))
			route.wrapping = callee->hole.loads[i];
		route = dt_route__follow(info, route);
	}
	if (callee->others[0] && !unite_with_others(&route, callee))
		route = (struct dt_route){ 0 };
	route.is_bulk = callee->is_bulk || site->is_bulk;
	/* The callee's own name for it is better than none. */
	if (route.kind == DT_ROUTE_UNKNOWN && !callee->hole.needs_bulk) {
		route.kind = callee->kind;
		route.text = callee->text;
		route.owner = callee->owner;
	}
	return route;
}
