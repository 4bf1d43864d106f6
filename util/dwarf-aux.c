// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf-aux.h"

#define LANG_C17 0x2c /* DW_LANG_C17, which older headers lack */

int dt_die__next(Dwarf_Die *die)
{
	const char *before = die->addr;
	int status = dwarf_siblingof(die, die);

	return !status && (const char *)die->addr <= before ? -1 : status;
}

bool dt_die__follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result)
{
	Dwarf_Attribute value;

	return dwarf_attr_integrate(die, attribute, &value) && dwarf_formref_die(&value, result);
}

bool dt_die__follow_own(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result)
{
	Dwarf_Attribute value;

	return dwarf_hasattr(die, attribute) && dwarf_attr(die, attribute, &value) &&
	       dwarf_formref_die(&value, result);
}

bool dt_die__flag(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute value;
	bool flag;

	return dwarf_attr_integrate(die, attribute, &value) && !dwarf_formflag(&value, &flag) &&
	       flag;
}

const char *dt_die__symbol_name(Dwarf_Die *die)
{
	Dwarf_Attribute value;

	if (dwarf_attr_integrate(die, DW_AT_linkage_name, &value) ||
	    dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &value))
		return dwarf_formstring(&value);
	return dwarf_diename(die);
}

bool dt_die__number(Dwarf_Die *die, unsigned int attribute, u64 *value)
{
	Dwarf_Attribute found;
	Dwarf_Word word;

	if (!dwarf_attr(die, attribute, &found) || dwarf_formudata(&found, &word))
		return false;
	*value = word;
	return true;
}

size_t dt_die__expression(Dwarf_Die *die, unsigned int attribute, Dwarf_Op **ops)
{
	Dwarf_Attribute found;
	size_t count;

	return dwarf_attr(die, attribute, &found) && !dwarf_getlocation(&found, ops, &count) ?
		       count :
		       0;
}

bool dt_op__address(Dwarf_Attribute *attribute, const Dwarf_Op *op, u64 *address)
{
	Dwarf_Attribute indexed;
	Dwarf_Addr value = op->number;

	switch (op->atom) {
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		if (dwarf_getlocation_attr(attribute, op, &indexed) ||
		    dwarf_formaddr(&indexed, &value))
			return false;
		break;
	case DW_OP_constx:
	case DW_OP_GNU_const_index:
		if (dwarf_getlocation_attr(attribute, op, &indexed) ||
		    dwarf_formudata(&indexed, &value))
			return false;
		break;
	case DW_OP_addr:
		break;
	default:
		return false;
	}
	*address = value;
	return true;
}

int dt_op__register(const Dwarf_Op *op)
{
	if (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31)
		return op->atom - DW_OP_reg0;
	return op->atom == DW_OP_regx && op->number < 256 ? (int)op->number : -1;
}

bool dt_die__static_address(Dwarf_Die *die, u64 *address, bool *is_tls)
{
	Dwarf_Attribute location;
	size_t count;
	Dwarf_Op *ops;

	if (!dwarf_hasattr(die, DW_AT_location) || !dwarf_attr(die, DW_AT_location, &location) ||
	    dwarf_getlocation(&location, &ops, &count) || !count || count > 2)
		return false;
	*is_tls = count == 2 && (ops[1].atom == DW_OP_form_tls_address ||
				 ops[1].atom == DW_OP_GNU_push_tls_address);
	if (*is_tls && (ops->atom == DW_OP_const4u || ops->atom == DW_OP_const8u))
		*address = ops->number;
	else if (!dt_op__address(&location, ops, address))
		return false;
	if (count == 2 && ops[1].atom == DW_OP_plus_uconst) {
		*address += ops[1].number; /* clang merges small globals into one */
		return true;
	}
	return count == 1 || *is_tls;
}

static bool member_offset(Dwarf_Die *member, u64 *offset)
{
	Dwarf_Op *ops;

	*offset = 0;
	if (!dwarf_hasattr(member, DW_AT_data_member_location) ||
	    dt_die__number(member, DW_AT_data_member_location, offset))
		return true;
	if (dt_die__expression(member, DW_AT_data_member_location, &ops) != 1 ||
	    ops->atom != DW_OP_plus_uconst)
		return false;
	*offset = ops->number;
	return true;
}

bool dt_die__member_bits(Dwarf_Die *member, u64 *start, u64 *width)
{
	u64 offset, from_top, unit;

	*width = 0;
	if (!member_offset(member, &offset))
		return false;
	*start = offset * 8;
	if (!dwarf_hasattr(member, DW_AT_bit_size) ||
	    !dt_die__number(member, DW_AT_bit_size, width))
		return true;
	/* Before DWARF 5, the position counts down from the top bit of a storage unit. */
	if (!dt_die__number(member, DW_AT_data_bit_offset, start) &&
	    dt_die__number(member, DW_AT_bit_offset, &from_top) &&
	    dt_die__number(member, DW_AT_byte_size, &unit))
		*start += unit * 8 - from_top - *width;
	return true;
}

u64 dt_die__array_count(Dwarf_Die *array)
{
	u64 total = 1, count;
	Dwarf_Die range;

	dt_die_for_each_child(&range, array) {
		if (dt_die__number(&range, DW_AT_upper_bound, &count))
			count++;
		else if (!dt_die__number(&range, DW_AT_count, &count))
			count = 0;
		if (__builtin_mul_overflow(total, count, &total))
			return 0;
	}
	return total;
}

bool dt_die__has_namespaces(Dwarf_Die *die)
{
	Dwarf_Die unit;

	switch (dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : DW_LANG_C) {
	case DW_LANG_C:
	case DW_LANG_C89:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case LANG_C17:
	case DW_LANG_Mips_Assembler:
		return false;
	default: /* dwz's shared units name no language */
		return true;
	}
}
