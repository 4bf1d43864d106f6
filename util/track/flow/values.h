/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state at the start of a block. */
#pragma once

#include "track/flow/execute.h"

static inline struct dt_ref *dt_function__entry_state(const struct dt_function *fn, u32 block)
{
	return fn->entries + (size_t)block * fn->width;
}

static inline struct dt_ref *dt_function__exit_state(const struct dt_function *fn, u32 block)
{
	return fn->exits + (size_t)block * fn->width;
}

/* For a block that no known path leads to. */
void dt_function__root_state(struct dt_function *fn, const struct dt_block *block,
			     struct dt_ref *state);

static inline bool dt_node__is_merge(const struct dt_node *node)
{
	return node->kind == DT_NODE_PHI || node->kind == DT_NODE_SELECT;
}

/* The values that meet in a PHI or SELECT node; each is as it is at instruction `*at`. */
u32 dt_node__count_inputs(const struct dt_function *fn, const struct dt_node *node);
struct dt_ref dt_node__input(const struct dt_function *fn, const struct dt_node *node, u32 nth,
			     u32 *at);
/* The nodes that any node is made from. */
u32 dt_node__count_operands(const struct dt_function *fn, const struct dt_node *node);
u32 dt_node__operand(const struct dt_function *fn, const struct dt_node *node, u32 nth);
