/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A function's calls as plain data, for a host that fills the holes of its callees' routes. */
#pragma once

#include "annotate-data.h"
#include "track/router.h"

/* The call that has a byte at the address, with what it passes; or NULL. */
const struct dt_call_site *dt_router__call_at(struct dt_router *router, u64 address);
/* Needs only the function's outline. */
void dt_function__list_calls(const struct dt_function *fn, struct dt_calls *calls);
