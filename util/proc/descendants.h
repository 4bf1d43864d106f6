/* SPDX-License-Identifier: GPL-2.0-or-later */
/* perf's -p follows the children that a process starts later, and not those that it has. */
#pragma once

#include "base/text.h"

/*
 * Adds the processes of a list such as "12,40" to the text, in that form, and with
 * `takes_descendants` all below them that this user may record. Fails for one that is not there.
 */
bool list_processes(struct dt_text *text, const char *pids, bool takes_descendants,
		    struct dt_error *error);
