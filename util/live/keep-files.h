/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies the sampled files that only a running process or the watcher still has, as after an
 * upgrade or in a container, into perf's build-id cache. */
#pragma once

#include "live/watcher.h"

/* Comes right after the recording. A failure only shows later, as a file that is not found. */
void keep_vanishing_files(const char *recording, const struct watcher *watcher);
