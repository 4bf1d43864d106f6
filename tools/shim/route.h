/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides from perf's command line whether it asks for data types. */
#pragma once

#include <stdbool.h>

/* `argv` starts with perf's command, such as `report`, and ends with NULL. */
bool asks_for_data_types(char **argv);
