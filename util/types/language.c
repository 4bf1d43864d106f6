// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/language.h"

#define LIKE_CXX                                                             \
	.has_scopes = true, .has_classes = true, .has_vague_typedefs = true, \
	.defines_types_once = true

#define CXX_WRAPPERS \
	"std::* __gnu_cxx::* __cxxabiv1::* absl::* boost::container::* boost::unordered::* boost::intrusive::*"
#define CXX_LIBRARY                                         \
	.raw_storage = "__aligned_buffer __aligned_membuf", \
	.value_members = "__value_ __cc __cc_", .variant_unions = "_Variadic_union __union"

const struct dt_language dt_language_c = { .syntax = DT_SYNTAX_C };
const struct dt_language dt_language_assembly = { .syntax = DT_SYNTAX_C, .is_assembly = true };
const struct dt_language dt_language_cxx = { LIKE_CXX, .syntax = DT_SYNTAX_CXX, CXX_LIBRARY,
					     .wrappers = CXX_WRAPPERS };
const struct dt_language dt_language_rust = {
	LIKE_CXX,
	.syntax = DT_SYNTAX_RUST,
	.has_exact_alignments = true,
	.has_loose_convention = true,
	.has_unsized_tails = true,
	.raw_pointers = "RawVec",
	.wrappers = "core::* alloc::* std::* hashbrown::* (* &* **",
	.shared_boxes = "ArcInner RcBox RcInner"
};
const struct dt_language dt_language_go = {
	.syntax = DT_SYNTAX_GO,
	.has_vague_typedefs = true,
	.has_dotted_names = true,
	.has_runtime_types = true,
	.wrappers =
		"[]* string map<* hash<* bucket<* table<* groupReference<* hchan<* noalg.* sync.* sync/atomic.* internal/*"
};
const struct dt_language dt_language_fortran = { .has_scopes = true,
						 .has_loose_convention = true,
						 .first_index = 1 };
const struct dt_language dt_language_other = { LIKE_CXX };
const struct dt_language dt_language_unnamed = { LIKE_CXX, .wrappers = CXX_WRAPPERS,
						 .syntax = DT_SYNTAX_C,
						 .raw_storage =
							 "__aligned_buffer __aligned_membuf" };

static const struct dt_language *const languages[] = { &dt_language_c,	     &dt_language_cxx,
						       &dt_language_rust,    &dt_language_go,
						       &dt_language_fortran, &dt_language_assembly,
						       &dt_language_other,   &dt_language_unnamed };

u8 dt_language__number(const struct dt_language *language)
{
	u8 number = DT_COUNT(languages) - 1;

	while (number && languages[number] != language)
		number--;
	return number;
}

const struct dt_language *dt_language__numbered(u8 number)
{
	return languages[number < DT_COUNT(languages) ? number : 0];
}
