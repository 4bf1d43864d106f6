/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel's list of its symbols, as /proc/kallsyms and System.map have it. */
#pragma once

#include "symbol/dso.h"

#include <stdio.h>

struct kallsym {
	u64 address;
	const char *name;
	const char *module; /* such as [xfs], or NULL */
	char type;
};

struct kallsyms {
	char *path;
	DT_VEC(struct kallsym) symbols;
	size_t nr_addresses; /* that are not 0, as all are for a reader without the privilege */
	const char *flaw;    /* with the cure, if there are none */
	struct dt_arena arena;
};

/* Closes the file. */
void kallsyms__parse(struct kallsyms *list, FILE *file);
/* These leave the list empty and return false if there is no file with addresses. */
bool kallsyms__read(struct kallsyms *list, const char *path);
/* That of --kallsyms, of the recording, of the running kernel, of perf's cache or of --symfs. */
bool kallsyms__find(struct kallsyms *list, const struct dso *kernel, const struct search *search);
void kallsyms__free(struct kallsyms *list);

/* The address of one of the kernel's own symbols; 0 if there is none. */
u64 kallsyms__address(const struct kallsyms *list, const char *name);
struct dt_symbol kallsym__symbol(const struct kallsym *listed, struct dt_arena *arena);

/* Gives symbols to the kernel and to each of the modules, if it has no object. A module that
 * has one learns where its code was put. */
void kallsyms__name(const struct kallsyms *list, struct dso *kernel, struct dso **modules,
		    size_t nr_modules);
/* Finds the list and does that. Fails only for a file that the user named. */
bool kallsyms__load(struct dso *kernel, struct dso **modules, size_t nr_modules,
		    const struct search *search, struct dt_error *error);

/* Whether this machine runs the recorded kernel. */
bool is_running_kernel(const struct dso *kernel, const struct search *search);
