/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * container_of() and casts to a subclass, where no variables say what the function deals with.
 *
 *	mov  0x28(%rdi),%rax		%rdi is a struct hrtimer *, of 64 bytes
 *	incl -0x8(%rdi)
 *	mov  0x50(%rdi),%rdi		which is then passed as a struct task_struct *
 *
 * The object is in a struct that has an hrtimer, an int 8 bytes before it, and such a pointer
 * after it. If the debug info lists all types, and only one is like that, it is that one.
 */
#pragma once

#include "track/flow/function.h"

/* Adds a fact for each value that such a struct is found for. Returns whether there was one. */
bool dt_function__find_holders(struct dt_function *fn);
