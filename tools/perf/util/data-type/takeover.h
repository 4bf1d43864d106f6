/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Forced into perf's annotate.c, so that its choice of operand gives way to ours. */
#pragma once

struct annotated_data_type;
struct disasm_line;
struct hist_entry;

#pragma weak hist_entry__get_data_type
#pragma GCC diagnostic ignored "-Wunused-function"

struct annotated_data_type *dt_type_of_line(struct hist_entry *he, const void *arch,
					    void *debuginfo, struct disasm_line *dl, int *offset);

/*
 * --code-with-type calls a static function, which no linker can replace. The first token of its
 * arguments tells its declarations (`struct ...`) from its calls, and only the calls come to us.
 */
/* clang-format off */
#define __hist_entry__get_data_type(first, ...) DT_STARTING_##first, __VA_ARGS__)
#define DT_STARTING_struct dt_unused_choice(struct
#define DT_STARTING_apd dt_type_of_line(apd
#define DT_STARTING_he dt_type_of_line(he
/* clang-format on */
