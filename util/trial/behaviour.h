/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a run must have in common with the plain ones, and the figure that it may print. */
#pragma once

#include "base/hash.h"
#include "trial/workspace.h"

#include <regex.h>

struct written_file {
	char *path; /* as the run saw it */
	u64 hash;
	bool varies; /* between plain runs */
};

struct behaviour {
	int status;
	u64 output;			   /* a hash, which is 0 if there is none */
	DT_VEC(struct written_file) files; /* by path */
	bool output_varies;
	bool has_other_files; /* their names vary */
};

u64 hash_file(const char *path);
/* Sets the last figure in a file, or NAN if that is no number. Returns the hash of the other lines.
 */
u64 read_metric(const regex_t *metric, const char *path, double *figure);

size_t count_written_files(const struct workspace *workspace, unsigned int layer);
void behaviour__add_files(struct behaviour *behaviour, const struct workspace *workspace,
			  unsigned int layer);
/* Learns from another plain run what varies. Returns the first such file, or NULL. */
const char *behaviour__learn(struct behaviour *plain, const struct behaviour *again);
/* The first file that differs, of those that do not vary; or NULL. */
const char *behaviour__find_changed_file(const struct behaviour *plain,
					 const struct behaviour *seen);
void behaviour__free(struct behaviour *behaviour);
#define SCOPED_BEHAVIOUR __attribute__((cleanup(behaviour__free))) struct behaviour
