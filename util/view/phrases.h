/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The pieces of text that the terminal, the browser and the exports have in common. All are
 * printable. */
#pragma once

#include "cause/sharing/sharing.h"
#include "view/source.h"

/* What comes before the shares of the whole profile. */
const char *metric__heading(enum metric metric);
/* What such shares do not show; NULL for time. */
const char *metric__caveat(enum metric metric);
/* `2000 samples of cycles` */
void add_samples(struct dt_text *text, u64 samples, const struct event_group *events);

/* `func+0x1c`, or the address where there is no symbol. */
void add_code_place(struct dt_text *text, const struct map_symbol *span);
/* The instruction, with the symbol that it names. */
void add_instruction(struct dt_text *text, const struct profile *profile, struct dso *dso,
		     const char *instruction);
/* `struct rq +0x8 (nr_running)`. Adds nothing, and is false, unless the line's own access is known.
 */
bool add_access(struct dt_text *text, const struct data_loc_info *line);
void add_field(struct dt_text *text, const struct field_usage *field);
void add_accessor(struct dt_text *text, struct accessor accessor);

bool find_source(struct source_cache *cache, const struct profile *profile, const struct dso *dso,
		 u64 address, struct source_line *line);

bool find_site_source(struct source_cache *cache, const struct profile *profile,
		      const struct site *site, struct source_line *line);
/* Finds the user's own line, as dt_debuginfo__own_position_of_code() does. */
bool find_own_source(struct source_cache *cache, const struct profile *profile,
		     const struct map_symbol *code, struct source_line *line);
/* As in "push at vec.h:12 < solve at main.cc:40". It adds nothing if the code was not inlined. */
void add_inlined_chain(struct dt_text *text, const struct profile *profile,
		       const struct map_symbol *code);
/* Its name without parameters, or its object's in brackets. */
void add_function(struct dt_text *text, const struct map_symbol *code);
/* Turns `List<Key, Value>::Node` into `List<>::Node`. */
void drop_arguments(struct dt_text *name);
