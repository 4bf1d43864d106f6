// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/analyse.h"

#include "track/flow/address-expr.h"
#include "track/flow/nulls.h"
#include "track/guess/decoded-pointers.h"
#include "track/guess/dynamic-types.h"
#include "track/guess/enclosing-struct.h"
#include "track/guess/interprocedural.h"
#include "track/guess/known-sums.h"
#include "track/guess/stack-objects.h"
#include "track/infer/arrays.h"
#include "track/infer/facts.h"
#include "track/infer/solve.h"

/* What is loaded from one holder may lie in another. Each round costs a pass over the function. */
#define HOLDER_ROUNDS 2

static void collect_facts(struct dt_function *fn)
{
	dt_function__add_declared_facts(fn);
	if (fn->language->has_runtime_types)
		dt_function__add_dynamic_types(fn);
	dt_function__add_call_facts(fn);
	dt_function__add_decoded_pointers(fn);
}

static void solve_with_uses(struct dt_function *fn)
{
	dt_function__add_use_facts(fn);
	dt_function__contest_stack_objects(fn);
	dt_function__solve(fn);
}

static void infer_and_guess(struct dt_function *fn)
{
	if (fn->type || !dt_function__knows_variables(fn))
		collect_facts(fn);
	if (!dt_function__knows_variables(fn))
		dt_function__ask_neighbours(fn);
	for (u32 i = 0; fn->is_summarised && i < fn->calls.count; i++)
		fn->calls.at[i].is_vague = dt_call__is_vague(fn, &fn->calls.at[i]);
	dt_function__start_solving(fn);
	dt_function__contest_stack_objects(fn);
	dt_function__solve(fn);
	dt_function__find_indexed_arrays(fn);
	dt_function__add_known_sums(fn);
	dt_function__add_folded_decodings(fn);
	solve_with_uses(fn);
	if (dt_function__knows_variables(fn) && dt_function__ask_neighbours(fn))
		dt_function__solve(fn);
	for (int i = 0; i < HOLDER_ROUNDS && dt_function__find_holders(fn); i++)
		solve_with_uses(fn);
	dt_function__find_indexed_arrays(fn);
}

bool dt_function__follow(struct dt_function *fn)
{
	fn->is_folded = dt_function__is_folded(fn);
	dt_function__scan_frame(fn);
	if (!dt_function__name_values(fn))
		return false;
	dt_function__find_nulls(fn);
	infer_and_guess(fn);
	if (fn->wants_address_exprs)
		dt_function__find_address_exprs(fn);
	return true;
}

bool dt_function__analyse(struct dt_function *fn, struct dt_setting setting,
			  const struct dt_symbol *symbol, struct dt_error *error)
{
	return dt_function__outline(fn, setting, symbol, error) && dt_function__follow(fn);
}
