/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Works out what the loads, calls and merges of a function point to, again and again until
 * nothing changes. A merge leaves out inputs that are not solved yet, so `p = p->next` in a loop
 * keeps its type. Then the uses of values add facts, and what those change is solved again.
 */
#pragma once

#include "track/flow/function.h"

/* Picks the values that matter. The facts are collected. */
void dt_function__start_solving(struct dt_function *fn);
/* Runs again after any step that adds facts. */
void dt_function__solve(struct dt_function *fn);
/* Adds facts on the values that are stored in typed fields, or passed through typed pointers. */
void dt_function__add_use_facts(struct dt_function *fn);
