// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a function's variables and call sites, through all blocks and inlined calls. */
#include "dwarf/expression.h"

/* The largest functions of real programs have a tenth of this. */
#define MAX_OPS (16 << 20)

struct collector {
	struct dt_locals *locals;
	bool wants_numbers;
	dt_expression ops;
};

static u8 register_of(u64 number)
{
	return number < DT_SCRATCH ? (u8)number : DT_NO_REG;
}

static struct dt_location_op translate_entry_value(Dwarf_Attribute *attribute, const Dwarf_Op *op)
{
	struct dt_location_op result = { .code = DT_LOC_ENTRY, .reg = DT_NO_REG };
	Dwarf_Attribute inner;
	Dwarf_Block block;
	size_t count;
	Dwarf_Op *ops;

	if (dwarf_getlocation_attr(attribute, op, &inner))
		return result;
	if (!dwarf_formblock(&inner, &block) && block.length == 1)
		result.reg =
			register_of((u64)op_get_register(&(Dwarf_Op){ .atom = block.data[0] }));
	else if (!dwarf_getlocation(&inner, &ops, &count) && count == 1)
		result.reg = register_of((u64)op_get_register(ops));
	return result;
}

static struct dt_location_op translate(Dwarf_Attribute *attribute, const Dwarf_Op *op)
{
	static const u8 codes[256] = {
		[DW_OP_fbreg] = DT_LOC_FRAME,	     [DW_OP_call_frame_cfa] = DT_LOC_CFA,
		[DW_OP_plus_uconst] = DT_LOC_OFFSET, [DW_OP_deref] = DT_LOC_LOAD,
		[DW_OP_dup] = DT_LOC_COPY,	     [DW_OP_stack_value] = DT_LOC_IS_VALUE,
		[DW_OP_plus] = DT_LOC_PLUS,	     [DW_OP_minus] = DT_LOC_MINUS,
		[DW_OP_mul] = DT_LOC_TIMES,	     [DW_OP_shl] = DT_LOC_SHIFT_LEFT,
		[DW_OP_shra] = DT_LOC_SHIFT_RIGHT,   [DW_OP_and] = DT_LOC_AND,
	};
	s64 number = (s64)op->number;
	u8 atom = op->atom;
	u64 address;

	if (op_get_register(op) >= 0)
		return (struct dt_location_op){ 0, DT_LOC_REGISTER,
						register_of((u64)op_get_register(op)) };
	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
		return (struct dt_location_op){ number, DT_LOC_BASED, atom - DW_OP_breg0 };
	if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		return (struct dt_location_op){ atom - DW_OP_lit0, DT_LOC_NUMBER, 0 };
	if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
		return (struct dt_location_op){ number, DT_LOC_NUMBER, 0 };
	if (atom == DW_OP_piece || atom == DW_OP_bit_piece)
		return (struct dt_location_op){ dt_mul(number, atom == DW_OP_piece ? 8 : 1),
						DT_LOC_PIECE, 0 };
	if (atom == DW_OP_entry_value || atom == DW_OP_GNU_entry_value)
		return translate_entry_value(attribute, op);
	if (!codes[atom] && op_get_address(attribute, op, &address))
		return (struct dt_location_op){ (s64)address, DT_LOC_ADDRESS, 0 };
	return (struct dt_location_op){ number, codes[atom], 0 };
}

static void add_location(struct dt_locals *locals, Dwarf_Attribute *attribute, struct dt_range code,
			 const Dwarf_Op *ops, size_t count)
{
	u32 first = (u32)locals->ops.count;

	if (!count || first + count > MAX_OPS)
		return;
	for (const Dwarf_Op *op = ops; op < ops + count; op++) {
		if (op->atom == DW_OP_bit_piece)
			dt_vec__add(&locals->ops,
				    (struct dt_location_op){ .code = DT_LOC_UNKNOWN });
		if (op->atom != DW_OP_GNU_uninit)
			dt_vec__add(&locals->ops, translate(attribute, op));
	}
	dt_vec__add(&locals->locations,
		    (struct dt_location){ code, (u32)locals->variables.count - 1, first,
					  (u32)locals->ops.count - first });
}

static bool is_expression(Dwarf_Attribute *location)
{
	unsigned int form = dwarf_whatform(location);

	return form == DW_FORM_exprloc || form == DW_FORM_block || form == DW_FORM_block1 ||
	       form == DW_FORM_block2 || form == DW_FORM_block4;
}

static void read_variable(struct collector *c, Dwarf_Die *die, u32 scope)
{
	struct dt_variable variable = { .handle = dt_handle__of(die), .scope = scope };
	struct dt_locals *locals = c->locals;
	struct dt_location_list list;
	Dwarf_Attribute location;
	struct dt_range code;

	dt_vec__add(&locals->declared, variable.handle);
	if (!dwarf_hasattr(die, DW_AT_location) || !dwarf_attr(die, DW_AT_location, &location))
		return;
	variable.type = die_get_type(locals->info, die).type;
	variable.is_parameter = dwarf_tag(die) == DW_TAG_formal_parameter;
	variable.is_list = !is_expression(&location);
	if (dt_type__is(variable.type, DT_TYPE_SCALAR)) {
		variable.is_encoded =
			scope && variable.is_parameter &&
			dt_type__size(variable.type) == DT_POINTER_SIZE &&
			dt_type__is(dt_locals__result(locals, scope), DT_TYPE_POINTER);
		if (variable.is_list && !c->wants_numbers && !variable.is_encoded)
			return;
	}
	dt_vec__add(&locals->variables, variable);
	list = dt_location_list__open(locals->info, die, &location);
	if (!variable.is_list && dt_location_list__sole(&list, &c->ops)) {
		/* What is passed by reference on the stack is, to us, a pointer that lives there.
		 */
		if (c->ops.count == 2 && c->ops.at[0].atom == DW_OP_fbreg &&
		    c->ops.at[1].atom == DW_OP_deref) {
			dt_vec__last(&locals->variables)->type = dt_type__pointer_to(
				dt_type__size(variable.type) ? variable.type :
							       dt_type__element(variable.type));
			c->ops.count--;
		}
		add_location(locals, &location, (struct dt_range){ 0 }, c->ops.at, c->ops.count);
	}
	while (variable.is_list && dt_location_list__next(&list, &code, &c->ops))
		add_location(locals, &location, code, c->ops.at, c->ops.count);
}

static void read_call_site(struct dt_locals *locals, Dwarf_Die *die)
{
	bool is_gnu = dwarf_tag(die) == DW_TAG_GNU_call_site;
	Dwarf_Die origin;
	u64 after;

	if (die_get_own_ref(die, is_gnu ? DW_AT_abstract_origin : DW_AT_call_origin, &origin) &&
	    dwarf_tag(&origin) == DW_TAG_subprogram &&
	    die_get_address(die, is_gnu ? DW_AT_low_pc : DW_AT_call_return_pc, &after))
		dt_map__set(&locals->callees, after, die_as_type(locals->info, &origin));
}

static void read_scope(struct collector *c, Dwarf_Die *parent, u32 depth)
{
	u32 scope = (u32)c->locals->scopes.count;
	Dwarf_Die die;

	dt_vec__add(&c->locals->scopes,
		    (struct dt_scope){ .handle = dt_handle__of(parent), .depth = depth });
	die_for_each_child(&die, parent) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_variable:
		case DW_TAG_formal_parameter:
			read_variable(c, &die, scope);
			break;
		case DW_TAG_call_site:
		case DW_TAG_GNU_call_site:
			read_call_site(c->locals, &die);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_inlined_subroutine:
		case DW_TAG_GNU_formal_parameter_pack:
			if (depth < MAX_DIE_DEPTH)
				read_scope(c, &die, depth + 1);
			break;
		default:
			break;
		}
	}
}

void die_collect_vars(struct dt_type *function, bool wants_numbers, struct dt_locals *locals)
{
	struct collector collector = { locals, .wants_numbers = wants_numbers };
	Dwarf_Die die = dt_handle__die(function->handle);
	Dwarf_Op *ops;

	if (die_get_expression(&die, DW_AT_frame_base, &ops) == 1 &&
	    (ops->atom == DW_OP_call_frame_cfa || op_get_register(ops) >= 0))
		locals->frame_base = translate(NULL, ops);
	read_scope(&collector, &die, 0);
	dt_vec__free(&collector.ops);
}

void dt_dwarf__entry_registers(struct dt_type *function, u64 entry, struct dt_type *types[DT_REGS])
{
	Dwarf_Die own = dt_handle__die(function->handle), die;

	die_for_each_child(&die, &own) {
		Dwarf_Attribute location;
		size_t count;
		Dwarf_Op *ops;

		if (dwarf_tag(&die) == DW_TAG_formal_parameter &&
		    dwarf_attr(&die, DW_AT_location, &location) &&
		    dwarf_getlocation_addr(&location, entry, &ops, &count, 1) == 1 && count == 1 &&
		    register_of((u64)op_get_register(ops)) != DT_NO_REG)
			types[op_get_register(ops)] = die_get_type(function->info, &die).type;
	}
}
