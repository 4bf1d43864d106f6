/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes an object of a kernel or module that has no symbols of its own, with those of kallsyms. */
#pragma once

#include "object/image.h"
#include "object/kcore.h"
#include "symbol/kallsyms.h"

/* These return NULL, with the cause, if the list does not fit the code. This takes over the image.
 */
struct dt_object *kernel_object__from_image(struct dt_image *image, const char *path,
					    const struct kallsyms *list, struct dt_error *error);
/* The list is of the same boot as the memory. */
struct dt_object *kernel_object__from_kcore(const struct dt_kcore *kcore, const char *path,
					    const struct kallsyms *list, struct dt_error *error);
struct dt_object *module_object__from_kcore(const struct dt_kcore *kcore, const char *path,
					    const struct kallsyms *list, const struct dso *module);

/* The build id that the kernel's own notes in memory give, if they are there. */
struct dt_build_id kernel_object__build_id(const struct dt_kcore *kcore,
					   const struct kallsyms *list);
/* The bytes between two of its symbols; empty if they are not all there. */
struct dt_cursor kernel_object__between(const struct dt_object *object, const char *start,
					const char *end);
