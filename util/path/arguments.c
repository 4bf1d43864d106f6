// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills the hole of a callee's path with what one call site passes. */
#include "path/path.h"

/* In `memcpy`, `%rsi + %rdx` could be either argument plus the other. The caller knows which. */
static const struct dt_argument *pick_argument(const struct dt_argument_root *root,
					       const struct dt_call_site *site)
{
	const struct dt_argument *found[DT_COUNTS + 1] = { 0 };
	unsigned int counts[DT_COUNTS + 1] = { 0 };

	for (unsigned int i = 0; i < DT_CALL_VALUES; i++) {
		if (root->arguments >> i & 1) {
			found[site->arguments[i].value_class] = &site->arguments[i];
			counts[site->arguments[i].value_class]++;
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
	struct dt_member_chain chain;
};

/* A union has several chains, and only one through the callee's own type is known to be meant. */
static bool note_way(const struct dt_member_chain *chain, void *context)
{
	struct extent *extent = context;
	struct dt_member_chain *kept = &extent->chain;
	unsigned int same = 0;

	if (extent->view && dt_member_chain__passes(chain, extent->view, extent->view_start)) {
		*kept = *chain;
		return false;
	}
	if (!kept->depth)
		*kept = *chain;
	while (same < DT_MIN(kept->depth, chain->depth) &&
	       kept->steps[same].member == chain->steps[same].member)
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
	       (step->is_open && is_array_of_scalars(step->type)) || dt_type__is_opaque(step->type);
}

/* With no length to go by: a buffer, else the largest part that starts there and has parts itself.
 */
static unsigned int depth_of_whole(const struct dt_member_chain *chain)
{
	unsigned int depth = 0;

	for (unsigned int i = 0; i + 1 < chain->depth; i++) {
		if (is_array_of_scalars(chain->steps[i].type))
			return i + 2;
	}
	while (depth + 1 < chain->depth && (chain->steps[depth].start != chain->offset ||
					    dt_type__is(chain->steps[depth].type, DT_TYPE_ARRAY)))
		depth++;
	return dt_type__is_aggregate(chain->steps[depth].type) || !depth ? depth + 1 : depth;
}

static void find_part(struct extent *extent, struct dt_type *type)
{
	struct dt_member_chain *chain = &extent->chain;

	dt_type__walk(type, extent->start, note_way, extent);
	if (chain->depth && !extent->length)
		chain->depth = depth_of_whole(chain);
	while (chain->depth > 1 && !holds(dt_member_chain__leaf(chain), extent) &&
	       !is_array_of_scalars(dt_member_chain__leaf(chain)[-1].type))
		chain->depth--;
}

static struct dt_path enter_argument(struct dt_debuginfo *info, const struct dt_argument_root *root,
				     const struct dt_argument *argument,
				     const struct dt_call_site *site)
{
	struct extent extent = { .start = argument->offset, .view_start = argument->offset };
	bool is_exact = root->has_offset && !site->is_bulk;
	struct dt_path path = argument->object;

	extent.view = root->view ? root->view : argument->declared;
	if (is_exact) {
		extent.start = dt_add(extent.start, root->offset);
		extent.length = DT_MAX(root->size, 1);
	} else if (site->is_bulk) {
		extent.length = site->length;
	} else if (extent.view && dt_type__is_aggregate(extent.view)) {
		extent.length = dt_type__size(extent.view);
	}
	if (path.root.arguments && !path.root.nr_loads) {
		path.root.has_offset &= is_exact || extent.length;
		path.root.offset = (s32)dt_add(path.root.offset, is_exact ? root->offset : 0);
		path.root.size = (u32)DT_MIN(extent.length, UINT32_MAX);
	}
	if (argument->type)
		find_part(&extent, argument->type);
	if (extent.chain.depth)
		path = dt_path__enter(info, path, &extent.chain, argument->is_indexed);
	path.owner_offset = is_exact ? path.owner_offset : 0;
	return path;
}

static bool unite_with_others(struct dt_path *path, const struct dt_path *callee)
{
	struct dt_path others = { .text = callee->others[0], .kind = DT_PATH_MEMBER };

	memcpy(others.others, callee->others + 1, (DT_MAX_OTHERS - 1) * sizeof(*others.others));
	return dt_path__unite(path, &others);
}

static struct dt_path fill_copy(struct dt_debuginfo *info, const struct dt_path *callee,
				const struct dt_call_site *site)
{
	u16 first = callee->root.arguments & -callee->root.arguments;
	struct dt_path one = { .root.arguments = first },
		       other = { .root.arguments = callee->root.arguments ^ first },
		       both = dt_path__of_copy(dt_path__fill(info, &one, site),
					       dt_path__fill(info, &other, site));

	both.is_bulk = true;
	return both;
}

struct dt_path dt_path__fill(struct dt_debuginfo *info, const struct dt_path *callee,
			     const struct dt_call_site *site)
{
	const struct dt_argument *argument = pick_argument(&callee->root, site);
	struct dt_path path = { 0 };

	if (callee->root.is_copy && !callee->root.needs_bulk)
		return fill_copy(info, callee, site);
	if (callee->root.needs_bulk && !site->is_bulk)
		return (struct dt_path){ .kind = DT_PATH_NO_MEMORY };
	if (argument)
		path = enter_argument(info, &callee->root, argument, site);
	for (u8 i = 0; i < callee->root.nr_loads; i++) {
		if (callee->root.loads[i] != DT_UNTYPED && (i || path.wrapping != DT_WRAPPED))
			path.wrapping = callee->root.loads[i];
		path = dt_path__follow(info, path);
	}
	if (callee->others[0] && !unite_with_others(&path, callee))
		path = (struct dt_path){ 0 };
	path.is_bulk = callee->is_bulk || site->is_bulk;
	/* The callee's own name for it is better than none. */
	if (path.kind == DT_PATH_UNKNOWN && !callee->root.needs_bulk) {
		path.kind = callee->kind;
		path.text = callee->text;
		path.owner = callee->owner;
	}
	return path;
}
