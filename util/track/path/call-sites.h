/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A function's calls as plain data, for a host that completes its callees' paths. */
#pragma once

#include "answer/query.h"
#include "track/path/solve.h"

/* The call that has a byte at the address, with what it passes; or NULL. */
const struct dt_call_site *dt_path_solver__call_at(struct dt_path_solver *solver, u64 address);
/* Needs only the function's outline. */
void dt_function__list_calls(const struct dt_function *fn, struct dt_calls *calls);
