/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bench that runs the user's commands, and holds each run against the first. */
#pragma once

#include "patch/patch.h"
#include "trial/behaviour.h"
#include "trial/runner.h"
#include "trial/search.h"
#include "trial/standard-input.h"

struct trial_options {
	char **command;
	const char *build, *test; /* for the shell, or NULL */
	const regex_t *metric;	  /* or NULL */
	bool minimizes;		  /* that figure */
	size_t seconds;
};

struct command_bench {
	struct bench bench;
	const struct trial_options *options;
	struct workspace workspace;
	struct descriptors descriptors;
	struct runner runner;
	void (*show_progress)(const struct command_bench *bench);
	double deadline;
	struct dt_error error; /* why the bench is broken */

	const struct patch *patch; /* for trials with edits */
	char *recording;	   /* its path */
	struct behaviour plain;
	enum standard_input input;
	const char *varying_file; /* or NULL */
	double build_time, run_time, test_time;

	char *build_words[4], *edit_words[5], *test_words[4];
	DT_VEC(char *) record_words;
	unsigned int nr_layers;
	DT_VEC(struct built_edits {
		u64 edits;
		unsigned int distance;
		unsigned int layer;
	})
	built;
	struct dt_arena arena;
};

/* Before any thread. Close it even if this fails. */
bool command_bench__open(struct command_bench *bench, const struct trial_options *options,
			 struct dt_error *error);
/* Builds the program as it is, and learns from two runs and a test what it does. */
bool command_bench__warm_up(struct command_bench *bench, struct trial *plain,
			    struct dt_error *error);
/* Returns false, with a log, if there is no recording. */
bool command_bench__record(struct command_bench *bench, struct dt_text *log);
/* Until workspace__unmount(), this process sees the files as the recorded run did. */
bool command_bench__show_files(struct command_bench *bench, struct dt_error *error);
void command_bench__close(struct command_bench *bench);

struct selection trial__selection(const struct trial *trial);
