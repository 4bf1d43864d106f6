/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * With no variables, a struct on the stack is known only from being passed or stored. Compilers
 * give its bytes to other variables outside its scope, so it is taken to have them for the whole
 * function only if nothing speaks against that.
 */
#pragma once

#include "track/function.h"

/* Sets is_contested in the facts about the frame. */
void dt_function__contest_stack_objects(struct dt_function *fn);
