/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The call chains of a row's samples, merged where they pass the same functions. */
#pragma once

#include "hist/hists.h"

struct chain_node {
	const struct map_symbol *function;
	struct chain_node *parent;
	u64 period, samples;	     /* of all chains through it */
	u64 own_period, own_samples; /* of those that end here */
	size_t serial;
	DT_VEC(struct chain_node *) below; /* the heaviest first */
};

struct chain_tree {
	struct chain_node root;
	DT_VEC(struct chain_node *) nodes;
	struct dt_map by_key;
	struct dt_arena arena;
};

void chain_tree__build(struct chain_tree *tree, const struct hist_entry *entry,
		       bool starts_at_caller);
void chain_tree__free(struct chain_tree *tree);
