/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `patch` shares with `layout --patch`. */
#pragma once

#include "export/json.h"
#include "input.h"
#include "patch/patch.h"

struct patch_request {
	struct patch_options options;
	size_t only;	 /* the number of one change; 0 for all */
	size_t distance; /* 0 for the default */
};

/* To the document, unless that is NULL. */
bool print_patch(const struct input *input, const struct review *review,
		 const struct patch_request *request, json_object *document,
		 struct dt_error *error);
