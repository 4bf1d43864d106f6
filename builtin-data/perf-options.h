/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options of perf 7.2 that do nothing here: each is either accepted, or refused with a reason.
 */
#pragma once

#include "options.h"

extern const struct option_spec perf_report_options[], perf_mem_options[], perf_annotate_options[];
