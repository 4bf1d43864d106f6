/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a run must have in common with the plain ones, and the figure that it may print. */
#pragma once

#include "base/hash.h"
#include "trial/descriptors.h"

#include <regex.h>

/* A file, link or folder that a run wrote, made or deleted; or an output such as "descriptor 3". */
struct written_file {
	char *path;  /* as the run saw it */
	u64 hash;    /* of its type, mode and content; 0 if it is deleted */
	bool varies; /* between plain runs */
};

struct behaviour {
	int status;
	u64 output;			   /* a hash, which is 0 if there is none */
	DT_VEC(struct written_file) files; /* by path */
	bool has_written;		   /* to a regular file or a descriptor */
	bool output_varies;
	bool has_other_files; /* their names vary */
};

u64 hash_file(const char *path);
/* Sets the last figure in a file, or NAN if that is no number. Returns the hash of the other lines.
 */
u64 read_metric(const regex_t *metric, const char *path, double *figure);

size_t count_written_files(const struct workspace *workspace, unsigned int layer);
/* Adds all that the last job, which had these layers, did to files. */
bool behaviour__add_files(struct behaviour *behaviour, const struct workspace *workspace,
			  struct layers layers, const struct descriptors *descriptors,
			  struct dt_error *error);
/* Learns from another plain run what varies. Returns the first such file, or NULL. */
const char *behaviour__learn(struct behaviour *plain, const struct behaviour *again);
/* The first file that differs, of those that do not vary; or NULL. */
const char *behaviour__find_changed_file(const struct behaviour *plain,
					 const struct behaviour *seen);
void behaviour__free(struct behaviour *behaviour);
#define SCOPED_BEHAVIOUR __attribute__((cleanup(behaviour__free))) struct behaviour
