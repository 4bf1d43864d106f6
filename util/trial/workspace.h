/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps builds and runs from the user's files. In a mount namespace of its own, each job sees the
 * current folder, the home folder and /tmp at their own paths, under overlays that take all writes.
 * The rest is read-only. What a job wrote is a layer, which later jobs may start from.
 */
#pragma once

#include "base/vec.h"

#define MAX_LAYERS 4
#define OWN_COPIES "own"

/* The first takes the writes, and 0 ends the list. */
struct layers {
	unsigned int numbers[MAX_LAYERS + 1];
};

struct workspace {
	char *folder;	      /* of the layers and other files of ours */
	char *current;	      /* the user's */
	DT_VEC(char *) roots; /* that get overlays; with none, jobs run on the real files */
	bool covers_current;  /* by the first root; else that folder is read-only */
	bool is_unprivileged;
	struct dt_error obstacle; /* why it does not */
};

/* It moves this process to new namespaces, so it has to come before any thread. Where the system
 * allows none, there are no roots. */
bool workspace__open(struct workspace *workspace, struct dt_error *error);
bool workspace__mount(const struct workspace *workspace, struct layers layers,
		      struct dt_error *error);
void workspace__unmount(const struct workspace *workspace);
/* For a job's own process: mounts in a new namespace, and makes the rest read-only. */
bool workspace__enter(const struct workspace *workspace, struct layers layers,
		      struct dt_error *error);
/* Whether an overlay takes the writes to this path, which has no symbolic links. */
bool workspace__covers(const struct workspace *workspace, const char *path);
/* Opens one of the roots as a job with these layers finds it at its start. Returns -1 if it cannot.
 */
int workspace__open_start(const struct workspace *workspace, size_t index, struct layers layers);
/* The layer 0 stands for the whole workspace. */
void workspace__remove(const struct workspace *workspace, unsigned int layer);
bool workspace__is_full(const struct workspace *workspace);
void workspace__free(struct workspace *workspace);

/* own-copies.c */
bool workspace__copy_foreign_files(const struct workspace *workspace, struct dt_error *error);
