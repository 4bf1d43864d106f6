// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/dwarf-aux.h"

int die_next_sibling(Dwarf_Die *die)
{
	const char *before = die->addr;
	int status = dwarf_siblingof(die, die);

	return !status && (const char *)die->addr <= before ? -1 : status;
}

bool die_get_ref(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result)
{
	Dwarf_Attribute value;

	return dwarf_attr_integrate(die, attribute, &value) && dwarf_formref_die(&value, result);
}

bool die_get_own_ref(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result)
{
	Dwarf_Attribute value;

	return dwarf_hasattr(die, attribute) && dwarf_attr(die, attribute, &value) &&
	       dwarf_formref_die(&value, result);
}

bool die_get_flag(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute value;
	bool flag;

	return dwarf_attr_integrate(die, attribute, &value) && !dwarf_formflag(&value, &flag) &&
	       flag;
}

const char *die_get_linkage_name(Dwarf_Die *die)
{
	Dwarf_Attribute value;

	if (dwarf_attr_integrate(die, DW_AT_linkage_name, &value) ||
	    dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &value))
		return dwarf_formstring(&value);
	return dwarf_diename(die);
}

bool die_get_attr_udata(Dwarf_Die *die, unsigned int attribute, u64 *value)
{
	Dwarf_Attribute found;
	Dwarf_Word word;

	if (!dwarf_attr(die, attribute, &found) || dwarf_formudata(&found, &word))
		return false;
	*value = word;
	return true;
}

size_t die_get_expression(Dwarf_Die *die, unsigned int attribute, Dwarf_Op **ops)
{
	Dwarf_Attribute found;
	size_t count;

	return dwarf_attr(die, attribute, &found) && !dwarf_getlocation(&found, ops, &count) ?
		       count :
		       0;
}

bool op_get_address(Dwarf_Attribute *attribute, const Dwarf_Op *op, u64 *address)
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

bool die_get_address(Dwarf_Die *die, unsigned int attribute, u64 *address)
{
	Dwarf_Attribute found;
	size_t count;
	Dwarf_Op *ops;

	if (!dwarf_attr(die, attribute, &found))
		return false;
	if (found.form != DW_FORM_exprloc)
		return !dwarf_formaddr(&found, address);
	if (dwarf_getlocation(&found, &ops, &count) || !count ||
	    !op_get_address(&found, ops, address))
		return false;
	if (count != 3 || ops[1].atom != DW_OP_const4u || ops[2].atom != DW_OP_plus)
		return count == 1;
	*address += ops[1].number;
	return true;
}

ptrdiff_t die_get_ranges(Dwarf_Die *die, ptrdiff_t at, Dwarf_Addr *base, Dwarf_Addr *start,
			 Dwarf_Addr *end)
{
	ptrdiff_t next = dwarf_ranges(die, at, base, start, end);
	u64 size;

	if (at || next > 0 || !die_get_attr_udata(die, DW_AT_high_pc, &size) ||
	    !die_get_address(die, DW_AT_low_pc, start))
		return next;
	*end = *start + size;
	return 1; /* as libdw marks a sole range */
}

bool die_has_pc(Dwarf_Die *die, u64 address)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = die_get_ranges(die, at, &base, &start, &end)) > 0;) {
		if (address >= start && address < end)
			return true;
	}
	return false;
}

int op_get_register(const Dwarf_Op *op)
{
	if (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31)
		return op->atom - DW_OP_reg0;
	return op->atom == DW_OP_regx && op->number < 256 ? (int)op->number : -1;
}

/* The address of a static variable; for a thread-local one, its offset. */
static bool die_get_static_address(Dwarf_Die *die, u64 *address, bool *is_tls)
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
	else if (!op_get_address(&location, ops, address))
		return false;
	if (count == 2 && ops[1].atom == DW_OP_plus_uconst) {
		*address += ops[1].number; /* clang merges small globals into one */
		return true;
	}
	return count == 1 || *is_tls;
}

static bool die_get_data_member_location(Dwarf_Die *member, u64 *offset)
{
	Dwarf_Op *ops;

	*offset = 0;
	if (!dwarf_hasattr(member, DW_AT_data_member_location) ||
	    die_get_attr_udata(member, DW_AT_data_member_location, offset))
		return true;
	if (die_get_expression(member, DW_AT_data_member_location, &ops) != 1 ||
	    ops->atom != DW_OP_plus_uconst)
		return false;
	*offset = ops->number;
	return true;
}

bool die_get_member_bits(Dwarf_Die *member, u64 *start, u64 *width)
{
	u64 offset, from_top, unit;

	*width = 0;
	if (!die_get_data_member_location(member, &offset))
		return false;
	*start = offset * 8;
	if (!dwarf_hasattr(member, DW_AT_bit_size) ||
	    !die_get_attr_udata(member, DW_AT_bit_size, width))
		return true;
	/* Before DWARF 5, the position counts down from the top bit of a storage unit. */
	if (!die_get_attr_udata(member, DW_AT_data_bit_offset, start) &&
	    die_get_attr_udata(member, DW_AT_bit_offset, &from_top) &&
	    die_get_attr_udata(member, DW_AT_byte_size, &unit))
		*start += unit * 8 - from_top - *width;
	return true;
}

u64 die_get_array_count(Dwarf_Die *array, u64 first_index)
{
	u64 total = 1, count, first;
	Dwarf_Die range;

	die_for_each_child(&range, array) {
		if (!die_get_attr_udata(&range, DW_AT_lower_bound, &first))
			first = first_index;
		if (die_get_attr_udata(&range, DW_AT_upper_bound, &count))
			count += 1 - first;
		else if (!die_get_attr_udata(&range, DW_AT_count, &count))
			count = 0;
		if (__builtin_mul_overflow(total, count, &total))
			return 0;
	}
	return total;
}

bool die_get_real_type(Dwarf_Die *die, Dwarf_Die *type)
{
	return die_get_own_ref(die, DW_AT_type, type) && !dwarf_peel_type(type, type);
}

void die_add_global_var(Dwarf_Die *die, u64 tls_base, die_var_types *variables)
{
	u64 address;
	bool is_tls;

	if (die_get_static_address(die, &address, &is_tls))
		dt_vec__add(variables,
			    (struct die_var_type){ address + (is_tls ? tls_base : 0), die->addr });
}

static void collect_global_vars(Dwarf_Die *scope, u64 tls_base, die_var_types *variables,
				unsigned int depth)
{
	Dwarf_Die die;

	die_for_each_child(&die, scope) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_variable)
			die_add_global_var(&die, tls_base, variables);
		else if (tag == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH)
			collect_global_vars(&die, tls_base, variables, depth + 1);
	}
}

void die_collect_global_vars(Dwarf_Die *scope, u64 tls_base, die_var_types *variables)
{
	collect_global_vars(scope, tls_base, variables, 0);
}

struct die_var_type *die_find_variable_by_addr(const die_var_types *variables, u64 address)
{
	size_t at = dt_vec__count_up_to(variables, address);

	return at ? &variables->at[at - 1] : NULL;
}
