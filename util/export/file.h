/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes an output file whole or not at all. */
#pragma once

#include "record/perf-file.h"

/* "-" is the standard output. It refuses to write over the recording. */
bool write_output(const char *path, const void *bytes, size_t size,
		  const struct perf_file *recording, struct dt_error *error);
