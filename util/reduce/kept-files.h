/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps a copy of each sampled build, since the file may be gone by the time of a report. The
 * copies lie in `perf-data-type/` in perf's build-id folder, in perf's own form, so perf finds them
 * too.
 */
#pragma once

#include "object/elf.h"

struct kept_files {
	u64 limit;   /* in bytes, for all the copies there */
	u64 added;   /* by this recording */
	u64 left;    /* after pruning; those that must stay may pass the limit */
	u64 started; /* a copy that was used since is never removed */
};

/*
 * `debug` may be NULL. A file with no build id goes by its checksum. Returns NULL, or why there is
 * no copy.
 */
const char *kept_files__add(struct kept_files *kept, const struct dt_elf *code,
			    const struct dt_elf *debug, u32 checksum);
/* What perf record itself keeps of the running kernel. */
void keep_kallsyms(const struct dt_build_id *kernel);
void keep_vdso(const struct dt_elf *vdso);
/* Removes those that were recorded longest ago, until the rest fit. Returns how many went. */
size_t kept_files__prune(struct kept_files *kept);
