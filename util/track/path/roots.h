/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The paths that start within a function: at its variables, at globals and at its arguments. */
#pragma once

#include "path/path.h"
#include "track/infer/choose.h"

/* `parse():buffer`. The path is unknown if the variable has no name. */
struct dt_path dt_function__local_path(const struct dt_function *fn, const char *name, u32 scope);
/* To what a value points to, by the variable that holds it. Unknown if there is none. */
struct dt_path dt_function__variable_path(const struct dt_function *fn, u32 node);
/* To the variable in the frame that the address is in. `choice` is NULL if it has no type. */
struct dt_path dt_function__stack_path(const struct dt_function *fn,
				       const struct dt_choice *choice);
/* To what has a fixed address, by the debug info or a symbol. Returns false if nothing is there. */
bool dt_function__global_path(const struct dt_function *fn, u64 address,
			      const struct dt_choice *choice, bool is_indexed,
			      struct dt_path *path);
/* Whether a value that was not followed is a number on all paths, by the instructions that made it.
 */
bool dt_function__is_number(const struct dt_function *fn, const struct dt_node *node);
/* To the bytes that follow a struct, as in `(char *)(header + 1)`. Returns false if it is not such.
 */
bool dt_function__trailing_path(const struct dt_function *fn, struct dt_ref address, u32 insn,
				bool is_argument, struct dt_path *path);
/* Its bit in a dt_argument_root, if the node is an argument; else 0. */
u16 dt_function__argument_bit(const struct dt_function *fn, const struct dt_node *node);
