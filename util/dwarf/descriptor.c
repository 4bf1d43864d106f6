// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fortran's array descriptors. DWARF describes the array, with expressions that read the
 * descriptor. The model has the descriptor itself, as a struct whose first member points to the
 * elements.
 */
#include "dwarf/unit.h"

#define MAX_RANK 15
/* gfortran's: five words, and then a stride and two bounds for each dimension. */
#define HEAD_WORDS 5
#define WORDS_OF_A_DIMENSION 3

struct dt_type *dt_dwarf__as_descriptor(struct dt_type *type)
{
	Dwarf_Die own = dt_handle__die(type->handle), range;
	u64 rank = 0;

	die_for_each_child(&range, &own)
		rank += rank < MAX_RANK;
	type->kind = DT_TYPE_STRUCT;
	type->flavour = DT_DESCRIPTOR;
	type->size = (HEAD_WORDS + rank * WORDS_OF_A_DIMENSION) * DT_POINTER_SIZE;
	type->has_size = true;
	type->tag = type->scoped_name =
		dt_arena__format(&type->info->arena, "descriptor of rank %" PRIu64, rank);
	return type;
}

void dt_dwarf__descriptor_members(struct dt_type *body, dt_member_list *members)
{
	static const char *const names[] = { "base_addr", "offset", "elem_len", "dtype",
					     "span",	  "stride", "lbound",	"ubound" };
	struct dt_type *word = dt_type__new(body->info, DT_TYPE_SCALAR);

	word->tag = "integer(kind=8)";
	word->size = DT_POINTER_SIZE;
	word->has_size = true;
	for (u64 i = 0; i < body->size / DT_POINTER_SIZE; i++) {
		u64 nth = i - HEAD_WORDS;

		dt_vec__add(members,
			    (struct dt_member){
				    .offset = i * DT_POINTER_SIZE,
				    .name = i < HEAD_WORDS ?
						    names[i] :
						    dt_arena__format(
							    &body->info->arena, "%s(%" PRIu64 ")",
							    names[HEAD_WORDS +
								  nth % WORDS_OF_A_DIMENSION],
							    1 + nth / WORDS_OF_A_DIMENSION),
				    .type = i ? word : dt_type__pointer_to(dt_type__target(body)),
				    .handle = body->handle });
	}
}
