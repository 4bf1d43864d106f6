/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the source file that debug info names, and tells whether it is still what was compiled. */
#pragma once

#include "profile/profile.h"

enum source_state {
	SOURCE_AS_BUILT, /* or it cannot be read */
	SOURCE_EDITED,	 /* its checksum differs from the compiler's */
	SOURCE_NEWER,	 /* it was written after the build, and there is no checksum */
};

/* As the debug info has it, from the folder of the compiler. */
const char *source_path__recorded(struct dt_position position, struct dt_arena *arena);
/*
 * Where that file or folder is on this machine; the recorded path if it is nowhere. A build with
 * -ffile-prefix-map=TOP=. leaves relative paths, and does not say where TOP was.
 */
const char *source_path__find(struct dt_position position, const struct dt_object *object,
			      struct dt_arena *arena);
enum source_state source_path__state(const char *path, struct dt_position position,
				     const struct dt_object *object, const struct search *search);
