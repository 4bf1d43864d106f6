/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `layout`: a struct as pahole lists it, with its reads and writes; or the advice on it, as source.
 */
#pragma once

#include "cure/review.h"
#include "view/source.h"

#include <stdio.h>

struct layout_view {
	FILE *file;
	const struct review *review;
	struct source_cache sources;
};

void layout_view__print_listing(struct layout_view *view, const struct type_usage *type);
/* view/suggestion.c */
void layout_view__print_suggestion(struct layout_view *view, const struct type_usage *type,
				   const struct suggestion *suggestion);
/* That of the heaviest path in the type, if it has one. */
void layout_view__print_cure(struct layout_view *view, const struct type_usage *type,
			     const char *before, const char *after);
/* The line that names the type, its object and its weight, for inside a C comment. */
void layout_view__print_title(const struct layout_view *view, const struct type_usage *type);
/* Text from an input, which must not end the comment that it is in. */
void print_in_comment(FILE *file, const char *text);
/* These two print lines within a comment. The second first prints `before`, unless it has nothing
 * to say. */
void print_paragraph(FILE *file, const char *label, const char *sentences);
bool layout_view__print_objects(const struct layout_view *view, const struct type_usage *type,
				const char *before);
