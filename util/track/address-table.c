// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/address-table.h"

#include "track/flow/address-expr.h"
#include "track/flow/pattern.h"
#include "track/flow/skid.h"

static u64 key_of(u64 address, enum dt_sample_position position)
{
	return address << 2 | position;
}

/* As `mov 8(%rax),%rax` does. That leaves no trace of its address, but of where the code goes next.
 */
static bool loads_next_pointer(const struct dt_function *fn, u32 access, u32 sampled)
{
	const struct dt_insn *insn = &fn->program.insns.at[access];

	return sampled == access + 1 &&
	       (fn->refs[sampled].block == fn->refs[access].block ||
		dt_function__block_of(fn, sampled)->nr_preds == 1 ||
		dt_function__pattern(fn, access) == DT_PATTERN_CHASED) &&
	       insn->nr_ops == 1 && fn->program.ops.at[insn->first_op].kind == DT_OP_LOAD &&
	       insn->size == DT_POINTER_SIZE &&
	       fn->program.ops.at[insn->first_op].reg < fn->arch->nr_sampled;
}

static void add_row(dt_address_table *table, const struct dt_function *fn, u32 access, u32 sampled,
		    u64 key)
{
	struct dt_address_row row = { .key = key };

	if (access == DT_NONE || !dt_insn__touches_memory(&fn->program.insns.at[access]))
		return;
	row.is_next = !dt_function__address_expr(fn, access, sampled, &row.expr);
	if (row.is_next && !loads_next_pointer(fn, access, sampled))
		return;
	if (row.is_next)
		row.expr = (struct dt_address_expr){
			{ { .scale = 1,
			    .mask = UINT64_MAX,
			    .reg = fn->program.ops.at[fn->program.insns.at[access].first_op]
					   .reg } },
			.count = 1
		};
	row.size = fn->program.insns.at[access].size;
	dt_vec__add(table, row);
}

/*
 * An address expression may take a value from a register that the code never reads again. So no
 * call is trusted to keep more than its convention promises, which in Go is only the stack and
 * frame pointers.
 */
static void distrust_calls(struct dt_function *fn)
{
	bool is_go = dt_object__section(fn->object, ".go.buildinfo");
	u64 clobbers =
		dt_convention__of(fn->arch, is_go ? &dt_language_go : &dt_language_c)->caller_saved;

	dt_vec_for_each(call, &fn->calls)
		call->clobbers |= call->clobbers ? clobbers : 0;
}

static bool find_address_exprs(struct dt_function *fn)
{
	distrust_calls(fn);
	dt_function__scan_frame(fn);
	if (!dt_function__name_values(fn))
		return false;
	dt_function__find_address_exprs(fn);
	return true;
}

void dt_address_table__fill(dt_address_table *table, const struct dt_object *object,
			    const struct dt_symbol *function, struct dt_disassembler disassembler,
			    bool has_exact_samples)
{
	struct dt_debuginfo *none =
		dt_debuginfo__new(object, NULL, NULL, (struct dt_neighbours){ 0 });
	struct dt_setting setting = { .info = none, .disassembler = &disassembler };
	enum dt_verdict otherwise;
	struct dt_function fn;
	struct dt_error ignored;
	bool is_known =
		dt_function__outline(&fn, setting, function, &ignored) && find_address_exprs(&fn);

	for (u32 i = 0; is_known && i < fn.program.insns.count; i++) {
		const struct dt_insn *insn = &fn.program.insns.at[i];

		if (has_exact_samples)
			add_row(table, &fn, i, i, key_of(insn->address, DT_SAMPLED_AT));
		add_row(table, &fn, dt_function__stalled(&fn, i, &otherwise), i,
			key_of(insn->address, DT_SAMPLED_AFTER));
		if (i && insn[-1].flow == DT_FLOW_CALL)
			add_row(table, &fn, i - 1, DT_NONE,
				key_of(insn->address, DT_SAMPLED_CALLEE));
	}
	dt_function__free(&fn);
	dt_debuginfo__delete(none);
}

const struct dt_address_row *dt_address_table__find(const dt_address_table *table, u64 address,
						    enum dt_sample_position position)
{
	size_t count = dt_vec__count_up_to(table, key_of(address, position));

	return count && table->at[count - 1].key == key_of(address, position) ?
		       &table->at[count - 1] :
		       NULL;
}
