/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the engine has said of the calls that samples were made under. A question that is new gets
 * no answer at once: it is noted, and call_graph__ask() puts all such to the engine together.
 */
#pragma once

#include "profile/resolver.h"

struct function_ref {
	struct dso *dso;
	const struct dt_symbol *symbol;
};

struct call_graph {
	struct resolver *resolver;
	struct dt_map questions;
	DT_VEC(struct data_loc_info *) waiting[2]; /* for arguments, and for lists of calls */
	struct dt_arena arena;
};

/* What a way from a call site to a function makes of that function's path. */
struct caller_path {
	enum {
		CALLER_PATH_NONE,
		CALLER_PATH_FOUND,
		CALLER_PATH_UNSURE,
		CALLER_PATH_WAITS
	} state;
	struct dt_path path;
	/* The calls that were made last, and that gave the path its name. */
	struct code_ref caller, naming_call;
};

/*
 * The path as the function around `site` sees it. The call there may have gone to `callee` through
 * tail calls, or with `may_skip` through functions that have no frame.
 */
struct caller_path call_graph__cross(struct call_graph *graph, struct code_ref site,
				     struct function_ref callee, const struct dt_path *path,
				     bool may_skip);
/* The path as all callers that the function can have see it, for where a sample shows none. */
struct caller_path call_graph__cross_all(struct call_graph *graph, struct function_ref callee,
					 const struct dt_path *path);
/* CALLER_PATH_FOUND if no other call of the function around the site goes where that one does. */
int call_graph__is_only_call(struct call_graph *graph, struct code_ref site);
bool call_graph__ask(struct call_graph *graph, struct dt_error *error);
void call_graph__free(struct call_graph *graph);
