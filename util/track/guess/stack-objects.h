/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * With no variables, a struct on the stack is known only from being passed or stored. Compilers
 * give its bytes to other variables outside its scope, so it is taken to have them for the whole
 * function only if nothing speaks against that.
 */
#pragma once

#include "track/flow/function.h"

/* Sets is_contested in the facts about the frame. */
void dt_function__contest_stack_objects(struct dt_function *fn);
/*
 * Whether these bytes of the frame may belong to a class that the debug info only declares, such as
 * a stream, and not to `taken`. With `is_unsure`, there is no variable in scope to say otherwise.
 */
bool dt_function__may_be_opaque(const struct dt_function *fn, struct dt_ref address, u32 insn,
				struct dt_type *taken, bool is_unsure);
