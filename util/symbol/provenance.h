/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which file a recorded path meant. The path alone does not say: the file may have been replaced,
 * and in a container the path is another file. Nor does the build id in a recording's header, which
 * perf reads from that path when it stops. The inode in the record of the mapping does.
 */
#pragma once

#include "symbol/dso.h"

struct provenance {
	char *path;	   /* of the very file, or NULL */
	char *root;	   /* of its process, if that still runs; or NULL */
	const char *doubt; /* why neither the recorded path nor build id can be trusted, or NULL */
};

void dso__trace(const struct dso *dso, const struct search *search, struct provenance *provenance);
void provenance__free(struct provenance *provenance);

#define KEPT_FILES "perf-data-type" /* a folder in perf's build-id folder */

/* The folder in which `record` keeps a build, by its id or else its checksum. From malloc(). */
char *kept_folder(const struct dt_build_id *id, u32 checksum);
/* Where the first versions of `record` kept a file, by one mapping of it. From malloc(). */
char *dso__copy_path(const struct dso *dso);
