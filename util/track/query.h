/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Answers each kind of question (answer/query.h) from a function that is analysed far enough for
 * it. */
#pragma once

#include "answer/query.h"
#include "track/block-accesses.h"
#include "track/path/solve.h"

/*
 * Answers for an instruction of an analysed function; all of the engine's calls come to this.
 * Returns the index of the instruction that the answer is about, or DT_NONE.
 */
u32 find_data_type(const struct dt_function *fn, struct data_loc_info *dloc);
/* Gives the query the answer that says why there is none. */
void dt_query__refuse(struct data_loc_info *query, enum dt_verdict verdict);
/* Else the function's outline will do. */
bool dt_query__needs_values(const struct data_loc_info *query, const struct dt_function *fn);
void dt_query__answer(struct data_loc_info *query, struct dt_path_solver *solver);
/* Follows that, and adds the block accesses where they were asked for. */
void dt_query__add_block(struct data_loc_info *query, struct dt_block_cache *cache);
/* Adds the path, for the instruction that the answer is about or DT_NONE. */
void dt_answer__find_path(struct dt_answer *answer, struct dt_path_solver *solver, u32 insn);
