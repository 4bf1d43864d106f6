/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Time that the kernel or a library spends on a program's memory, and the code that it is spent
 * for. Both show in the names of the functions in a sample's call chain.
 */
#pragma once

#include "profile/stack.h"

struct found_service {
	enum service service;
	struct location_key client; /* its dso is NULL if there is none */
	bool is_access; /* the client is the instruction that faulted; else it is a call */
};

/* `sampled` is where the sample is. */
struct found_service sample_context__find_service(const struct sample_context *at,
						  const struct map_symbol *sampled);
/* Where the program was when the kernel took over. Its dso is NULL if the sample does not say. */
struct location_key sample_context__interrupted(const struct sample_context *at);
