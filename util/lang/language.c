// SPDX-License-Identifier: GPL-2.0-or-later
#include "lang/runtime.h"

#define LIKE_CXX                                                             \
	.has_scopes = true, .has_classes = true, .has_vague_typedefs = true, \
	.defines_types_once = true

#define CXX_LIBRARY                                         \
	.raw_storage = "__aligned_buffer __aligned_membuf", \
	.value_members = "__value_ __cc __cc_", .variant_unions = "_Variadic_union __union"

const struct dt_language dt_language_c = { .syntax = DT_SYNTAX_C };
const struct dt_language dt_language_assembly = { .syntax = DT_SYNTAX_C, .is_assembly = true };
const struct dt_language dt_language_cxx = { LIKE_CXX, .syntax = DT_SYNTAX_CXX, CXX_LIBRARY };
const struct dt_language dt_language_rust = { LIKE_CXX, .has_loose_convention = true,
					      .has_unsized_tails = true, .raw_pointers = "RawVec" };
const struct dt_language dt_language_go = { .has_vague_typedefs = true,
					    .has_dotted_names = true,
					    .has_runtime_types = true,
					    .runtime = &dt_runtime_go };
const struct dt_language dt_language_fortran = { .has_scopes = true,
						 .has_loose_convention = true,
						 .first_index = 1 };
const struct dt_language dt_language_other = { LIKE_CXX };
const struct dt_language dt_language_unnamed = { LIKE_CXX, .syntax = DT_SYNTAX_C,
						 .raw_storage =
							 "__aligned_buffer __aligned_membuf" };
