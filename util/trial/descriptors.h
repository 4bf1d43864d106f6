/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The inherited descriptors above 2, as from `3>>log` or `<(sort list)`. They lead past the
 * overlays to the user's files, and the first run would use up their input. So each job gets
 * others with the same numbers. Those of devices and sockets stay the real ones.
 */
#pragma once

#include "trial/workspace.h"

#include <sys/stat.h>

enum descriptor_kind {
	DESCRIPTOR_REOPENED, /* the same path, as the job sees it */
	DESCRIPTOR_INPUT,    /* a copy of all that it had to give */
	DESCRIPTOR_OUTPUT,   /* a new file in the workspace, with that copy if it is also read */
	DESCRIPTOR_SHARED,   /* a dup() of a lower one */
};

struct descriptor {
	int number, flags;
	enum descriptor_kind kind;
	int original; /* of a shared one */
	char *path;
	off_t offset;
	struct stat status;
};

struct descriptors {
	DT_VEC(struct descriptor) all; /* by number */
};

/* Before the runner starts. It also takes make's jobserver out of the environment. */
bool descriptors__find(struct descriptors *descriptors, const struct workspace *workspace,
		       struct dt_error *error);
/*
 * Copies the inputs. It waits that many seconds for a pipe that has begun, or that one of the
 * `words` names. In place of another that is silent, the jobs get one that stays so.
 */
bool descriptors__keep_input(const struct descriptors *descriptors,
			     const struct workspace *workspace, const char *words, size_t seconds,
			     struct dt_error *error);
/* Fails if a pipe that was silent no longer is. */
bool descriptors__check_silence(const struct descriptors *descriptors,
				const struct workspace *workspace, struct dt_error *error);
/* For a job's own process, once it has entered the workspace and has its standard input. */
bool descriptors__replace(const struct descriptors *descriptors, const struct workspace *workspace,
			  struct dt_error *error);
/* How many files each job's layer has only because they were opened for writing. */
size_t descriptors__count_opened_files(const struct descriptors *descriptors);
/* The file with what the last job wrote to an output. From malloc(). */
char *descriptor__output(const struct descriptor *descriptor, const struct workspace *workspace);
void descriptors__free(struct descriptors *descriptors);
