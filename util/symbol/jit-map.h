/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbols that a JIT lists in /tmp/perf-PID.map. */
#pragma once

#include "symbol/dso.h"

void dso__read_jit_map(struct dso *dso, const struct search *search);
