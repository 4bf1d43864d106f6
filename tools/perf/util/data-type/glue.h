/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the files of the drop-in share on perf's side. */
#pragma once

#include "bridge.h"

#include "util/annotate-data.h"

struct disasm_line;
struct dso;

/* perf's record of a type, in the dso's tree; NULL if there is no memory for it. */
struct annotated_data_type *dt_perf_type(struct dso *dso, const struct dt_bridge_answer *answer);
/* One of those, under the name that it has beside an instruction. */
struct annotated_data_type *dt_perf_type_in_code(struct annotated_data_type *type);

struct annotated_data_type *dt_type_of_line(struct hist_entry *he, const void *arch,
					    void *debuginfo, struct disasm_line *dl, int *offset);
