// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds where an indirect jump goes, from the table that the code before it reads:
 *
 *	lea    table(%rip),%rdx			jmp *table(,%rax,8)
 *	movslq (%rdx,%rax,4),%rax
 *	add    %rdx,%rax
 *	jmp    *%rax
 *
 * A table ends where an entry leads to no instruction of the function, or another table starts.
 * One target too many costs some types; one too few could let a wrong one through.
 */
#include "track/flow/function.h"

/* A table has no stated end, so this bounds the reading of damaged ones. */
#define MAX_ENTRIES 65536
/* In instructions, from a jump to its table's address. More also finds that of another switch. */
#define MAX_LOOK_BACK 24

static const struct dt_op *op_of(const struct dt_function *fn, u32 insn, u32 nth)
{
	return &fn->program.ops.at[fn->program.insns.at[insn].first_op + nth];
}

/* Moves `at` from a jump to the load that its target comes from. */
static bool find_load(const struct dt_function *fn, u32 *at)
{
	u8 via = fn->program.insns.at[*at].via;
	u64 wanted = via < DT_REGS ? (u64)1 << via : 0;

	for (u32 back = 0; back < MAX_LOOK_BACK && back <= *at && wanted; back++) {
		const struct dt_insn *insn = &fn->program.insns.at[*at - back];

		for (u32 i = insn->nr_ops; i--;) {
			const struct dt_op *op = op_of(fn, *at - back, i);
			bool is_read = op->kind == DT_OP_LOAD ||
				       (op->kind == DT_OP_CLOBBER && insn->flags & DT_READS);

			if (op->kind == DT_OP_STORE || !(wanted >> op->reg & 1))
				continue;
			if (is_read && (insn->memory.index != DT_NO_REG || insn->size == 4 ||
					fn->object->is_fixed)) {
				*at -= back;
				return true;
			}
			wanted &= ~((u64)1 << op->reg);
			if (op->kind == DT_OP_SET || op->kind == DT_OP_NARROW)
				wanted |= (op->sum.base < DT_REGS ? (u64)1 << op->sum.base : 0) |
					  (op->sum.index < DT_REGS ? (u64)1 << op->sum.index : 0);
		}
	}
	return false;
}

static bool is_data(const struct dt_function *fn, u64 address)
{
	const struct dt_section *section = dt_object__section_at(fn->object, address);

	return section && section->bytes && section != fn->object->percpu;
}

static void find_data_refs(struct dt_function *fn)
{
	u64 values[DT_REGS] = { 0 };

	for (u32 i = 0; i < fn->program.insns.count; i++) {
		const struct dt_insn *insn = &fn->program.insns.at[i];

		if (insn->flags & DT_READS && fn->object->is_fixed &&
		    is_data(fn, (u64)insn->memory.offset))
			dt_vec__add(&fn->data_refs,
				    (struct dt_data_ref){ (u64)insn->memory.offset, i, DT_NO_REG });
		for (u32 n = 0; n < insn->nr_ops; n++) {
			const struct dt_op *op = op_of(fn, i, n);
			u64 base = op->sum.base < DT_REGS	     ? values[op->sum.base] :
				   op->sum.special == DT_SPECIAL_TOC ? fn->object->toc :
								       0;
			bool is_address = op->kind == DT_OP_SET && op->sum.index == DT_NO_REG &&
					  (op->sum.base != DT_NO_REG ?
						   base != 0 :
						   op->sum.special || fn->object->is_fixed);

			if (op->kind == DT_OP_STORE)
				continue;
			/* A page's address is only a step on the way to the table's. */
			if (is_address && base && fn->data_refs.count &&
			    dt_vec__last(&fn->data_refs)->address == base &&
			    op->reg == op->sum.base)
				fn->data_refs.count--;
			values[op->reg] = is_address ? base + (u64)op->sum.offset : 0;
			if (is_address && is_data(fn, values[op->reg]))
				dt_vec__add(&fn->data_refs,
					    (struct dt_data_ref){ values[op->reg], i, op->reg });
		}
	}
	dt_vec__sort_by_key(&fn->data_refs);
	fn->has_data_refs = true;
}

static void read_table(const struct dt_function *fn, const struct dt_jump_table *table, u64 end,
		       dt_indexes *targets)
{
	struct dt_cursor entries = dt_object__bytes(fn->object, table->address);
	u32 count = table->count ? DT_MIN(table->count, MAX_ENTRIES) : MAX_ENTRIES;

	for (u64 at = table->address; count-- && at < end; at += table->entry_size) {
		u64 target = table->origin +
			     ((u64)dt_cursor__number(&entries, table->entry_size, table->is_signed)
			      << table->shift);
		u32 insn;

		if (table->entry_size == 8)
			dt_object__read_pointer(fn->object, at, &target);
		insn = dt_function__insn_at(fn, target);
		if (entries.overrun || target == fn->entry ||
		    (insn == DT_NONE && target != dt_vec__last(&fn->ranges)->end))
			break;
		if (insn != DT_NONE)
			dt_vec__add(targets, insn);
	}
}

static void read_referenced(const struct dt_function *fn, const struct dt_data_ref *data_ref,
			    u32 jump, u8 entry_size, dt_indexes *targets)
{
	size_t next = dt_vec__count_up_to(&fn->data_refs, data_ref->address);
	struct dt_jump_table table = {
		data_ref->address, data_ref->address, 0, entry_size, 0, true
	};

	if (fn->arch->shape_table && entry_size < 8)
		fn->arch->shape_table(fn->listing.lines.at, fn->refs[jump].line, &table);
	read_table(fn, &table,
		   next < fn->data_refs.count ? fn->data_refs.at[next].address : UINT64_MAX,
		   targets);
}

/* Whether the mention is what the load reads, with no jump or other write between them. */
static bool leads_to(const struct dt_function *fn, const struct dt_data_ref *data_ref, u32 load)
{
	const struct dt_sum *memory = &fn->program.insns.at[load].memory;

	if (data_ref->reg == DT_NO_REG || data_ref->insn >= load)
		return data_ref->insn == load && data_ref->reg == DT_NO_REG;
	if ((data_ref->reg != memory->base && data_ref->reg != memory->index) ||
	    load - data_ref->insn > MAX_LOOK_BACK)
		return false;
	for (u32 i = data_ref->insn + 1; i < load; i++) {
		if (fn->program.insns.at[i].flow > DT_FLOW_BRANCH ||
		    dt_function__write_of(fn, i, data_ref->reg))
			return false;
	}
	return true;
}

/* Returns whether the targets are surely those of one table, in its order. */
static bool read_likely_tables(const struct dt_function *fn, u32 jump, u32 load,
			       dt_indexes *targets)
{
	const struct dt_insn *insn = &fn->program.insns.at[load];
	unsigned int tables = 0;

	/* The table's address may have been set up before a loop: then its register tells. */
	for (int certainty = 2; certainty >= 0 && !targets->count; certainty--) {
		dt_vec_for_each(data_ref, &fn->data_refs) {
			bool is_likely = certainty == 2 ? leads_to(fn, data_ref, load) :
					 certainty == 1 ? data_ref->reg == insn->memory.base &&
								  data_ref->reg != DT_NO_REG :
							  insn->memory.index != DT_NO_REG &&
								  data_ref->reg != DT_NO_REG;
			size_t before = targets->count;

			if (is_likely)
				read_referenced(fn, data_ref, jump, insn->size, targets);
			tables += targets->count == before ? 0 : certainty ? 1 : 2;
		}
	}
	return tables == 1;
}

u32 dt_function__jump_targets(struct dt_function *fn, u32 jump, dt_indexes *targets)
{
	u32 load = jump;

	if (!find_load(fn, &load) || fn->program.insns.at[load].size > 8 ||
	    !fn->program.insns.at[load].size)
		return DT_NONE;
	if (!fn->has_data_refs)
		find_data_refs(fn);
	return read_likely_tables(fn, jump, load, targets) ? load : DT_NONE;
}
