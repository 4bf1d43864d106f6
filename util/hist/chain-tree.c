// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/chain-tree.h"

#define INLINED " (inlined)"

typedef DT_VEC(const struct map_symbol *) frame_list;

static struct chain_node *find_node(struct chain_tree *tree, struct chain_node *parent,
				    const struct map_symbol *function, u64 key)
{
	struct chain_node *node = dt_map__get(&tree->by_key, key);

	if (!node) {
		node = dt_arena__alloc(&tree->arena, 1, sizeof(*node));
		*node = (struct chain_node){ .function = function,
					     .parent = parent,
					     .serial = tree->nodes.count };
		dt_map__set(&tree->by_key, key, node);
		dt_vec__add(&parent->below, node);
		dt_vec__add(&tree->nodes, node);
	}
	return node;
}

static struct chain_node *step_to(struct chain_tree *tree, struct chain_node *parent,
				  const struct map_symbol *function)
{
	u64 key = dt_hash_mix(dt_hash_mix(0, (uintptr_t)parent),
			      function->symbol ? (uintptr_t)function->symbol : ~function->address);

	if (function->symbol && dt_ends_with(function->name, INLINED))
		key = dt_hash_text(key, function->name);
	return find_node(tree, parent, function, key);
}

static void add_inlined(struct chain_tree *tree, struct resolver *resolver, struct map_symbol code,
			frame_list *frames)
{
	struct inlined_frames inlined = resolver__inlined_frames(resolver, &code);

	for (size_t i = 0; i + 1 < inlined.count; i++) {
		code.name = dt_arena__format(&tree->arena, "%s" INLINED, inlined.at[i].name);
		dt_vec__add(frames, dt_arena__copy(&tree->arena, &code, 1, sizeof(code)));
	}
}

/* Under the row of a caller, a chain is drawn from there on. Returns that frame's index. */
static size_t own_frame(const struct hist_entry *entry, const struct map_symbol **frames,
			size_t count)
{
	const struct format *format = entry->hists->format;
	const struct dt_symbol *symbol = entry->subject.location->sampled.symbol;

	if (!symbol || !columns__has(&format->shown, (struct column){ NUMBER_CHILDREN, NULL }) ||
	    !columns__has(&format->keys, (struct column){ NUMBER_NONE, sort_key__find("sym") }))
		return 0;
	for (size_t i = 0; i < count; i++) {
		if (frames[i]->symbol == symbol)
			return i;
	}
	return 0;
}

static void add_chain(struct chain_tree *tree, const struct hist_entry *entry,
		      const struct hit *hit, bool starts_at_caller)
{
	const struct profile *profile = entry->hists->profile;
	DT_SCOPED frame_list frames = { 0 };
	u32 level = 0;
	struct chain_node *node = &tree->root;
	size_t own;

	for (u32 frame = hit->key.chain; frame; frame = profile__frame(profile, frame)->caller) {
		const struct location *location = profile__frame_location(profile, frame);
		struct map_symbol code = location->sampled;

		/* A caller's address is the one after its call. */
		code.address -= level == location->key.level;
		level = location->key.level;
		if (frame == hit->key.chain && code.symbol == hit->location->blamed.symbol)
			code.address = hit->location->blamed.address;
		if (profile->options->shows_inlined)
			add_inlined(tree, profile->resolver, code, &frames);
		dt_vec__add(&frames, &location->sampled);
	}
	own = own_frame(entry, frames.at, frames.count);
	if (starts_at_caller) {
		for (size_t i = own ? own + 1 : frames.count; i--;)
			node = step_to(tree, node, frames.at[i]);
	} else {
		for (size_t i = own; i < frames.count; i++)
			node = step_to(tree, node, frames.at[i]);
	}
	node->own_period += hit->tally.period;
	node->own_samples += hit->tally.samples;
	for (; node; node = node->parent) {
		node->period += hit->tally.period;
		node->samples += hit->tally.samples;
	}
}

static int compare_through(const void *left, const void *right)
{
	const struct chain_node *a = *(struct chain_node *const *)left,
				*b = *(struct chain_node *const *)right;

	return a->period != b->period ? DT_COMPARE(b->period, a->period) :
					DT_COMPARE(a->serial, b->serial);
}

void chain_tree__build(struct chain_tree *tree, const struct hist_entry *entry,
		       bool starts_at_caller)
{
	*tree = (struct chain_tree){ 0 };
	dt_vec_for_each(hit, &entry->hits)
		add_chain(tree, entry, *hit, starts_at_caller);
	dt_vec__sort(&tree->root.below, compare_through);
	dt_vec_for_each(node, &tree->nodes)
		dt_vec__sort(&(*node)->below, compare_through);
}

void chain_tree__free(struct chain_tree *tree)
{
	dt_vec_for_each(node, &tree->nodes)
		dt_vec__free(&(*node)->below);
	dt_vec__free(&tree->root.below);
	dt_vec__free(&tree->nodes);
	dt_map__free(&tree->by_key);
	dt_arena__free(&tree->arena);
}
