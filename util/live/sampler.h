/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the sampler program (tools/sampler/), and feeds what it writes to a live profile. */
#pragma once

#include "record/session.h"

#include <sys/types.h>

struct sampling {
	size_t frequency;
	DT_VEC(pid_t) pids;	/* none for the whole system */
	bool refuses_registers; /* and the stack */
	bool waits_for_exec;
};

struct sampler {
	pid_t pid;
	int fd; /* readable when there are records; -1 once it has ended */
	bool has_failed;
	struct dt_text records; /* not yet fed */
};

/* Returns once the events are open. If the sampler said why it cannot, that is the error. */
bool sampler__start(struct sampler *sampler, const struct sampling *sampling,
		    struct dt_error *error);
/* Takes what is there, without waiting. */
void sampler__read(struct sampler *sampler);
/* Adds the whole records that were read to the profile. */
bool sampler__feed(struct sampler *sampler, struct session *session, struct dt_error *error);
void sampler__stop(struct sampler *sampler);
