/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks for a dso's code and debug info. A file with another build id is never taken. */
#pragma once

#include "object/image.h"
#include "symbol/dso.h"

struct found_files {
	struct dt_elf *code, *debug, *alt; /* each may be NULL; the first two may be one */
	struct dt_error mismatch;	   /* about the first file that was of another build */
	struct dt_error failure;	   /* about the first that could not be read */
	const char *doubt;		   /* see provenance.h */
	bool is_traced;			   /* the code is known to be the file that ran */
	bool lacks_symbols; /* the kernel's image was found, but no list that fits it */
};

void dso__find_files(const struct dso *dso, const struct search *search, struct found_files *found);
void found_files__close(struct found_files *found);
struct dt_build_id own_vdso_build_id(void);
/* Checks the file of -k at once, so that a mistake there is an error. */
bool search__check_vmlinux(const struct search *search, const struct dso *kernel,
			   struct dt_error *error);
/* Whether it is the recorded kernel: by its build id, or else by its release. */
bool image__check(const struct dt_image *image, const char *path, const struct dso *kernel,
		  const struct search *search, struct dt_error *error);
/* The folder of perf's build-id cache, from malloc(). */
char *build_id_cache(void);
