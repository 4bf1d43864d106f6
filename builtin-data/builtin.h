/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands. Each takes its own name as argv[0], and returns the exit status. */
#pragma once

#include "base/base.h"

#define EXIT_USAGE 129 /* as perf's */

int cmd_annotate(int argc, char **argv);
int cmd_diff(int argc, char **argv);
int cmd_explain(int argc, char **argv);
int cmd_layout(int argc, char **argv);
int cmd_mem(int argc, char **argv);
int cmd_record(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_patch(int argc, char **argv);
int cmd_script(int argc, char **argv);
int cmd_try(int argc, char **argv);
int cmd_sharing(int argc, char **argv);
int cmd_summary(int argc, char **argv);
int cmd_top(int argc, char **argv);

/* Prints the error, and returns the status. */
int fail_with(const struct dt_error *error, int status);
