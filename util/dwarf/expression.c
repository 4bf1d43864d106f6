// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/expression.h"

#include "dwarf/skim.h"
#include "dwarf/unit.h"

#define LLE_GNU_VIEW_PAIR 9

/*
 * The operands of an operation, by a letter each: 1, 2, 4 or 8 bytes, or b, h and w for the first
 * three with a sign; u and s for LEB128; a for an address, o for an offset; and B or C for a block
 * after its length, as LEB128 or in one byte. NULL for an operation that is not known.
 */
static const char *operands_of(u8 atom)
{
	static const char *const operands[256] = {
		[DW_OP_addr] = "a",
		[DW_OP_deref] = "",
		[DW_OP_const1u] = "1",
		[DW_OP_const1s] = "b",
		[DW_OP_const2u] = "2",
		[DW_OP_const2s] = "h",
		[DW_OP_const4u] = "4",
		[DW_OP_const4s] = "w",
		[DW_OP_const8u] = "8",
		[DW_OP_const8s] = "8",
		[DW_OP_constu] = "u",
		[DW_OP_consts] = "s",
		[DW_OP_pick] = "1",
		[DW_OP_plus_uconst] = "u",
		[DW_OP_bra] = "h",
		[DW_OP_skip] = "h",
		[DW_OP_regx] = "u",
		[DW_OP_fbreg] = "s",
		[DW_OP_bregx] = "us",
		[DW_OP_piece] = "u",
		[DW_OP_deref_size] = "1",
		[DW_OP_xderef_size] = "1",
		[DW_OP_nop] = "",
		[DW_OP_push_object_address] = "",
		[DW_OP_call2] = "2",
		[DW_OP_call4] = "4",
		[DW_OP_call_ref] = "o",
		[DW_OP_form_tls_address] = "",
		[DW_OP_call_frame_cfa] = "",
		[DW_OP_bit_piece] = "uu",
		[DW_OP_implicit_value] = "B",
		[DW_OP_stack_value] = "",
		[DW_OP_implicit_pointer] = "os",
		[DW_OP_addrx] = "u",
		[DW_OP_constx] = "u",
		[DW_OP_entry_value] = "B",
		[DW_OP_const_type] = "uC",
		[DW_OP_regval_type] = "uu",
		[DW_OP_deref_type] = "1u",
		[DW_OP_xderef_type] = "1u",
		[DW_OP_convert] = "u",
		[DW_OP_reinterpret] = "u",
		[DW_OP_GNU_push_tls_address] = "",
		[DW_OP_GNU_uninit] = "",
		[DW_OP_GNU_implicit_pointer] = "os",
		[DW_OP_GNU_entry_value] = "B",
		[DW_OP_GNU_const_type] = "uC",
		[DW_OP_GNU_regval_type] = "uu",
		[DW_OP_GNU_deref_type] = "1u",
		[DW_OP_GNU_convert] = "u",
		[DW_OP_GNU_reinterpret] = "u",
		[DW_OP_GNU_parameter_ref] = "4",
		[DW_OP_GNU_addr_index] = "u",
		[DW_OP_GNU_const_index] = "u",
		[DW_OP_GNU_variable_value] = "o",
	};

	if (operands[atom])
		return operands[atom];
	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
		return "s";
	return atom >= DW_OP_dup && atom <= DW_OP_reg31 ? "" : NULL;
}

static u64 read_operand(const struct dt_list_base *unit, struct dt_cursor *bytes, char letter)
{
	switch (letter) {
	case 'u':
	case 'B':
		return dt_cursor__uleb128(bytes);
	case 's':
		return (u64)dt_cursor__leb128(bytes, true);
	case 'a':
		return (u64)dt_cursor__number(bytes, unit->address_size, false);
	case 'o':
		return (u64)dt_cursor__number(bytes, unit->offset_size, false);
	case 'b':
	case 'h':
	case 'w':
		return (u64)dt_cursor__number(bytes,
					      letter == 'b' ? 1 :
					      letter == 'h' ? 2 :
							      4,
					      true);
	default:
		return (u64)dt_cursor__number(
			bytes, letter == 'C' ? 1 : (unsigned int)(letter - '0'), false);
	}
}

/* As dwarf_getlocation_attr() needs, the second number is where a block's length is. */
static bool decode(const struct dt_list_base *unit, struct dt_cursor bytes, dt_expression *ops)
{
	ops->count = 0;
	while (dt_cursor__left(&bytes)) {
		Dwarf_Op op = { .atom = dt_cursor__u8(&bytes) };
		const char *letters = operands_of(op.atom);

		if (!letters)
			return false;
		for (const char *letter = letters; *letter; letter++) {
			const u8 *start = bytes.at;
			u64 number = read_operand(unit, &bytes, *letter);

			*(letter == letters ? &op.number : &op.number2) = number;
			if (*letter == 'B' || *letter == 'C') {
				op.number2 = (uintptr_t)start;
				dt_cursor__take(&bytes, number, 1);
			}
		}
		dt_vec__add(ops, op);
	}
	return !bytes.overrun;
}

static const struct dt_list_base *base_of(struct dt_cu *cu)
{
	struct dt_list_base *base = &cu->lists;
	Dwarf_Half version = 0;
	Dwarf_Addr address = 0;
	u8 kind = 0;

	if (base->is_read)
		return base;
	base->is_read = true;
	dwarf_cu_info(cu->die.cu, &version, &kind, NULL, NULL, NULL, &base->address_size,
		      &base->offset_size);
	base->is_split = !kind || kind == DW_UT_split_compile || kind == DW_UT_split_type;
	base->has_kinds = version >= 5;
	if (base->is_split)
		return base;
	base->section =
		die_find_section(&cu->die, base->has_kinds ? "debug_loclists" : "debug_loc", NULL);
	die_get_attr_udata(&cu->die, DW_AT_loclists_base, &base->table);
	base->address = dwarf_entrypc(&cu->die, &address) ? 0 : address;
	base->address = dwarf_lowpc(&cu->die, &address) ? base->address : address;
	return base;
}

struct dt_location_list dt_location_list__open(struct dt_debuginfo *info, Dwarf_Die *variable,
					       Dwarf_Attribute *attribute)
{
	const struct dt_list_base *unit = base_of(dt_cu__of(info, variable));
	struct dt_location_list list = { unit, attribute, unit->section, unit->address, 0 };
	struct dt_cursor table = unit->section;
	Dwarf_Word offset = UINT64_MAX;

	if (!unit->is_split && !dwarf_formudata(attribute, &offset) &&
	    attribute->form == DW_FORM_loclistx) {
		dt_cursor__take(&table, unit->table, 1);
		dt_cursor__take(&table, offset, unit->offset_size);
		offset = unit->table + read_operand(unit, &table, 'o');
	}
	dt_cursor__take(&list.entries, table.overrun ? UINT64_MAX : offset, 1);
	return list;
}

static u64 read_address(struct dt_location_list *list, bool is_indexed)
{
	u64 address = read_operand(list->unit, &list->entries, is_indexed ? 'u' : 'a');

	if (is_indexed &&
	    !op_get_address(list->attribute, &(Dwarf_Op){ .atom = DW_OP_addrx, .number = address },
			    &address))
		list->entries.overrun = true;
	return address;
}

/* These two return false at the end of the list. */
static bool read_range(struct dt_location_list *list, struct dt_range *code)
{
	for (;;) {
		u8 kind = dt_cursor__u8(&list->entries);
		bool is_indexed = kind <= DW_LLE_startx_length;

		switch (kind) {
		case DW_LLE_base_addressx:
		case DW_LLE_base_address:
			list->base = read_address(list, is_indexed);
			break;
		case LLE_GNU_VIEW_PAIR:
			dt_cursor__uleb128(&list->entries);
			dt_cursor__uleb128(&list->entries);
			break;
		case DW_LLE_startx_endx:
		case DW_LLE_start_end:
			code->start = read_address(list, is_indexed);
			code->end = read_address(list, is_indexed);
			return true;
		case DW_LLE_startx_length:
		case DW_LLE_start_length:
			code->start = read_address(list, is_indexed);
			code->end = code->start + dt_cursor__uleb128(&list->entries);
			return true;
		case DW_LLE_offset_pair:
			code->start = list->base + dt_cursor__uleb128(&list->entries);
			code->end = list->base + dt_cursor__uleb128(&list->entries);
			return true;
		case DW_LLE_default_location:
			*code = (struct dt_range){ 0, UINT64_MAX };
			return true;
		default:
			return false;
		}
	}
}

static bool read_old_range(struct dt_location_list *list, struct dt_range *code)
{
	for (;;) {
		u64 start = read_address(list, false), end = read_address(list, false);

		*code = (struct dt_range){ list->base + start, list->base + end };
		if (start != (list->unit->address_size == 4 ? UINT32_MAX : UINT64_MAX))
			return start || end;
		list->base = end;
	}
}

static bool copy(const Dwarf_Op *theirs, size_t count, dt_expression *ops)
{
	ops->count = 0;
	for (size_t i = 0; i < count; i++)
		dt_vec__add(ops, theirs[i]);
	return true;
}

bool dt_location_list__next(struct dt_location_list *list, struct dt_range *code,
			    dt_expression *ops)
{
	struct dt_cursor *entries = &list->entries, bytes;
	bool has_kinds = list->unit->has_kinds;
	Dwarf_Op *theirs;
	size_t count;

	/* Its lists have formats and bases of their own, which are left to libdw. */
	if (list->unit->is_split) {
		list->at = dwarf_getlocations(list->attribute, list->at, &list->base, &code->start,
					      &code->end, &theirs, &count);
		return list->at > 0 && copy(theirs, count, ops);
	}
	if (!(has_kinds ? read_range : read_old_range)(list, code))
		return false;
	bytes = dt_cursor__split(entries,
				 has_kinds ? dt_cursor__uleb128(entries) : dt_cursor__u16(entries));
	return !entries->overrun && decode(list->unit, bytes, ops);
}

bool dt_location_list__sole(struct dt_location_list *list, dt_expression *ops)
{
	Dwarf_Block block;

	return !dwarf_formblock(list->attribute, &block) &&
	       decode(list->unit, dt_cursor__new(block.data, block.length, false), ops);
}
