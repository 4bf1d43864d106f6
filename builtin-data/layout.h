/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `layout` does alike for one recording and for several. */
#pragma once

#include "input.h"
#include "patch.h"
#include "view/layout.h"

struct layout {
	struct input input;
	struct review_options review;
	bool suggests, patches;
	struct patch_request patch;
};

/* Loads the open recording. Free the review even if this fails. */
bool layout__review(struct layout *l, struct review *review, const struct review_options *options,
		    struct dt_error *error);
void layout__print_type(const struct layout *l, struct layout_view *view,
			struct type_usage *const *type);
void layout__print_left_out(const struct layout *l, size_t count);

/* layout-several.c */
bool layout__show_several(struct layout *l, struct dt_error *error);
