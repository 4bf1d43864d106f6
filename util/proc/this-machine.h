/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What was already there when sampling began, and so has no record: read from /proc and /sys. */
#pragma once

#include "record/session.h"

/* The kernel and its modules. They stay unknown where the kernel hides their addresses. */
void session__read_this_kernel(struct session *session);
/* A process's threads and code, or with 0 those of all. */
void session__read_process(struct session *session, s32 pid);
/* A part of the first, for a list in the form of /proc/modules. */
void machine__read_modules(struct machine *machine, const char *list_path, const char *release);

/* NULL if it is not supported. */
const struct dt_arch *this_arch(void);
