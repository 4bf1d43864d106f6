// SPDX-License-Identifier: GPL-2.0-or-later
/* From the address of the record that Go's runtime has on a type, to the type. */
#include "dwarf/unit.h"

#define AT_GO_RUNTIME_TYPE 0x2904

static void read_records(struct dt_debuginfo *info)
{
	struct dt_reader *reader = dt_reader__of(info);
	const struct dt_symbol *base = dt_symtab__find_name(&info->object->data, "runtime.types");
	Dwarf_CU *cu = NULL;
	Dwarf_Die unit, die;

	reader->has_records = true;
	while (!dwarf_get_units(reader->dwarf, cu, &cu, NULL, NULL, &unit, NULL)) {
		die_for_each_child(&die, &unit) {
			Dwarf_Attribute attribute;
			Dwarf_Addr address;

			if (!dwarf_attr(&die, AT_GO_RUNTIME_TYPE, &attribute) ||
			    (dwarf_formaddr(&attribute, &address) &&
			     dwarf_formudata(&attribute, &address)) ||
			    !address)
				continue;
			/* Most versions give the distance from the first record. */
			address += base && address < base->start ? base->start : 0;
			dt_vec__add(&reader->records, (struct dt_record){ address, die });
		}
	}
	dt_vec__sort_by_key(&reader->records);
}

struct dt_type *dt_dwarf__described_at(struct dt_debuginfo *info, u64 address)
{
	struct dt_reader *reader = dt_reader__of(info);
	size_t at;

	if (!reader->has_records)
		read_records(info);
	at = dt_vec__count_up_to(&reader->records, address);
	return at && reader->records.at[at - 1].address == address ?
		       die_as_type(info, &reader->records.at[at - 1].die) :
		       NULL;
}
