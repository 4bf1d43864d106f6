/* SPDX-License-Identifier: GPL-2.0-or-later */
/* perf's settings: those of /etc/perfconfig and ~/.perfconfig, or of the file that PERF_CONFIG
 * names. */
#pragma once

#include "base/base.h"

struct setting {
	const char *key, *value, *path;
};

/* Such as "buildid.dir". NULL if it is not set. A line that cannot be read gets a warning. */
const struct setting *config__find(const char *key);
/* 1 for true, -1 for false, and 0 if it is not set. */
int config__choice(const char *key);
/* Warns that it is left out. */
void setting__reject(const struct setting *setting, const char *why);
