/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Spells members as C declarations, with their qualifiers, bounds and prototypes. */
#pragma once

#include "abi/layout.h"
#include "base/text.h"

/* For the members of one struct. Zero all but the first two fields. */
struct speller {
	struct dt_type *outer;
	bool is_brief; /* a struct that is defined in place shows as `struct {...}` */
	struct dt_map alignments;
	struct dt_map defined; /* the structs and enums whose definitions were spelled */
	unsigned int steps;
	size_t name_width; /* Go puts the types in a column */
	bool is_cut;	   /* a type was too deep or had no name, so the text is not whole */
};

/* Adds such as `const char *names[4][2];`, made printable. Further lines get `indent` tabs. */
void speller__declare(struct speller *speller, struct dt_text *text,
		      const struct abi_member *member, int indent);
/* Adds what comes before the members, from `struct` to `{`, and after them, from `}` to `;`. */
void speller__open(struct speller *speller, struct dt_text *text, const struct abi_layout *abi);
void speller__close(struct speller *speller, struct dt_text *text, const struct abi_layout *abi);
void speller__free(struct speller *speller);

/* The language of the unit that defines the type. */
bool type_is_cxx(struct dt_type *type);
bool type_is_c(struct dt_type *type);
