/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `try` measured, as text. */
#pragma once

#include "trial/result.h"

#include <stdio.h>

void print_trials(FILE *file, const struct try_result *result);
/* Each line indented, and made safe for a terminal. */
void print_log(FILE *file, const struct dt_text *log);
