/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks for a dso's code and debug info. A file with another build id is never taken. */
#pragma once

#include "symbol/dso.h"

struct found_files {
	struct dt_elf *code, *debug, *alt; /* each may be NULL; the first two may be one */
	struct dt_error mismatch;	   /* about the first file that was of another build */
	struct dt_error failure;	   /* about the first that could not be read */
};

void dso__find_files(const struct dso *dso, const struct search *search, struct found_files *found);
/* Checks the file of -k at once, so that a mistake there is an error. */
bool search__check_vmlinux(const struct search *search, const struct dso *kernel,
			   struct dt_error *error);
/* The folder of perf's build-id cache, from malloc(). */
char *build_id_cache(void);
