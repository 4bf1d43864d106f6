// SPDX-License-Identifier: GPL-2.0-or-later
/* From a function's bytes to lowered instructions. */
#include "track/flow/function.h"

#define MAX_INSN_LENGTH 15

static bool disassemble(struct dt_function *fn, struct dt_range *range, struct dt_error *error)
{
	struct dt_cursor bytes = dt_object__bytes(fn->object, range->start);
	struct dt_code code = {
		fn->arch,     bytes.at,
		range->start, DT_MIN(range->end - range->start, dt_cursor__left(&bytes)),
		fn->object,   NULL
	};

	range->end = range->start + code.size;
	dt_vec__reserve(&fn->listing.lines, fn->listing.lines.count + code.size / 3);
	return !code.size ||
	       fn->disassembler->read(fn->disassembler->context, &code, &fn->listing, error);
}

static u64 register_bit(u8 reg)
{
	return reg < DT_SCRATCH ? (u64)1 << reg : 0;
}

static u64 registers_read(const struct dt_program *program, const struct dt_insn *insn)
{
	u64 reads = insn->flags & (DT_INDIRECT | DT_COPIES) ? register_bit(insn->via) : 0;

	reads |= register_bit(insn->tested);
	if (dt_insn__touches_memory(insn))
		reads |= register_bit(insn->memory.base) | register_bit(insn->memory.index);
	for (u32 i = 0; i < insn->nr_ops; i++) {
		const struct dt_op *op = &program->ops.at[insn->first_op + i];

		reads |= register_bit(op->sum.base) | register_bit(op->sum.index);
		if (op->kind == DT_OP_STORE)
			reads |= register_bit(op->reg);
	}
	return reads;
}

static bool touches_stack(const struct dt_arch *arch, const struct dt_insn *insn)
{
	return dt_insn__touches_memory(insn) &&
	       (insn->memory.base == arch->sp || insn->memory.base == arch->fp);
}

static void lower_line(struct dt_function *fn, u32 line, u64 end)
{
	const struct dt_disasm_line *text = &fn->listing.lines.at[line];
	struct dt_program *program = &fn->program;

	if (line + 1 < fn->listing.lines.count)
		end = DT_MIN(end, text[1].address);
	dt_vec__add(&program->insns,
		    (struct dt_insn){
			    .address = text->address,
			    .length = (u8)DT_MIN(end - text->address, MAX_INSN_LENGTH),
			    .first_op = (u32)program->ops.count,
			    .via = DT_NO_REG,
			    .tested = DT_NO_REG,
		    });
	fn->arch->lower(text, program);
	fn->touches_stack |= touches_stack(fn->arch, dt_vec__last(&program->insns));
	fn->refs[program->insns.count - 1] = (struct dt_insn_refs){
		.reads = registers_read(program, dt_vec__last(&program->insns)),
		.call = DT_NONE,
		.line = line,
	};
}

bool dt_function__decode(struct dt_function *fn, struct dt_error *error)
{
	const struct dt_range *range = fn->ranges.at;
	u64 room = DT_MAX_FUNCTION_SIZE;

	dt_vec_for_each(part, &fn->ranges) {
		if (part->end - part->start > room || !disassemble(fn, part, error))
			return false;
		room -= part->end - part->start;
	}
	fn->refs = dt_arena__alloc(&fn->arena, fn->listing.lines.count, sizeof(*fn->refs));
	dt_vec__reserve(&fn->program.insns, fn->listing.lines.count);
	dt_vec__reserve(&fn->program.ops, fn->listing.lines.count);
	for (u32 line = 0; line < fn->listing.lines.count; line++) {
		u64 address = fn->listing.lines.at[line].address;

		while (range < dt_vec__last(&fn->ranges) && address >= range->end)
			range++;
		if (address >= range->start && address < range->end)
			lower_line(fn, line, range->end);
	}
	return dt_function__insn_at(fn, fn->entry) != DT_NONE;
}

u32 dt_function__insn_from(const struct dt_function *fn, u64 address)
{
	return address ? (u32)dt_vec__count_up_to(&fn->program.insns, address - 1) : 0;
}

u32 dt_function__insn_at(const struct dt_function *fn, u64 address)
{
	u32 at = dt_function__insn_from(fn, address);

	return at < fn->program.insns.count && fn->program.insns.at[at].address == address ?
		       at :
		       DT_NONE;
}
