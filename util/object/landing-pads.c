// SPDX-License-Identifier: GPL-2.0-or-later
/* libdw reads call frames, but does not hand out their language-specific data. */
#include "object/landing-pads.h"

#include <dwarf.h>

#define SORTED_TABLE (DW_EH_PE_datarel | DW_EH_PE_sdata4)

/* A cursor that knows the address of its bytes. */
struct reader {
	struct dt_cursor bytes;
	u64 end_address;
};

static struct reader reader_at(const struct dt_object *object, u64 address)
{
	struct dt_cursor bytes = dt_object__bytes(object, address);

	return (struct reader){ bytes, address + dt_cursor__left(&bytes) };
}

static u64 position(const struct reader *reader)
{
	return reader->end_address - dt_cursor__left(&reader->bytes);
}

static u64 read_encoded(struct reader *reader, u8 encoding)
{
	u64 place = position(reader), value;
	unsigned int format = encoding & 7;

	if (encoding == DW_EH_PE_omit)
		return 0;
	if (format == DW_EH_PE_uleb128)
		value = (u64)dt_cursor__leb128(&reader->bytes, encoding & DW_EH_PE_signed);
	else
		value = (u64)dt_cursor__number(&reader->bytes, format ? 1u << (format - 1) : 8,
					       encoding & DW_EH_PE_signed);
	return value && (encoding & 0x70) == DW_EH_PE_pcrel ? place + value : value;
}

/* The address of the frame description that starts at `function`, or 0. */
static u64 find_description(const struct dt_object *object, u64 function)
{
	const struct dt_section *index = dt_object__section(object, ".eh_frame_hdr");
	struct reader reader = reader_at(object, index ? index->address : 0);
	const u8 *head = dt_cursor__take(&reader.bytes, 4, 1), *table;
	u64 low = 0, high;

	if (!index || !head || head[3] != SORTED_TABLE)
		return 0;
	read_encoded(&reader, head[1]);
	high = read_encoded(&reader, head[2]);
	table = dt_cursor__take(&reader.bytes, high, 8);
	while (table && low < high) {
		u64 middle = low + (high - low) / 2;
		struct dt_cursor entry = dt_cursor__new(table + middle * 8, 8, false);
		u64 start = index->address + (u64)dt_cursor__number(&entry, 4, true);

		if (start == function)
			return index->address + (u64)dt_cursor__number(&entry, 4, true);
		if (start < function)
			low = middle + 1;
		else
			high = middle;
	}
	return 0;
}

/* Reads from a common entry how its descriptions encode their range and their data's address. */
static void read_encodings(struct reader *reader, u8 *range, u8 *data)
{
	const char *letters;

	dt_cursor__take(&reader->bytes, 9, 1); /* length, id, version */
	letters = dt_cursor__string(&reader->bytes);
	if (*letters++ != 'z')
		return;
	for (int i = 0; i < 4; i++) /* two alignments, the return register, the letters' size */
		dt_cursor__leb128(&reader->bytes, false);
	for (; *letters; letters++) {
		if (*letters == 'P')
			read_encoded(reader, dt_cursor__u8(&reader->bytes));
		else if (*letters == 'L')
			*data = dt_cursor__u8(&reader->bytes);
		else if (*letters == 'R')
			*range = dt_cursor__u8(&reader->bytes);
	}
}

static u64 find_call_sites(const struct dt_object *object, u64 function)
{
	u64 address = find_description(object, function);
	struct reader description = reader_at(object, address + 4), common;
	u8 range = DW_EH_PE_absptr, data = DW_EH_PE_omit;

	if (!address)
		return 0;
	common = reader_at(object, address + 4 - dt_cursor__u32(&description.bytes));
	read_encodings(&common, &range, &data);
	read_encoded(&description, range);
	read_encoded(&description, range);
	dt_cursor__leb128(&description.bytes, false);
	return read_encoded(&description, data);
}

void dt_object__landing_pads(const struct dt_object *object, u64 function, dt_landing_pads *pads)
{
	u64 address = find_call_sites(object, function), base, size, end;
	struct reader reader = reader_at(object, address);
	u8 encoding;

	if (!address)
		return;
	base = read_encoded(&reader, dt_cursor__u8(&reader.bytes));
	if (dt_cursor__u8(&reader.bytes) != DW_EH_PE_omit)
		dt_cursor__leb128(&reader.bytes, false); /* where the table of types is */
	encoding = dt_cursor__u8(&reader.bytes);
	size = (u64)dt_cursor__leb128(&reader.bytes, false);
	for (end = position(&reader) + size; position(&reader) < end && !reader.bytes.overrun;) {
		u64 start = function + read_encoded(&reader, encoding);
		u64 length = read_encoded(&reader, encoding);
		u64 pad = read_encoded(&reader, encoding);

		dt_cursor__leb128(&reader.bytes, false); /* the action */
		if (pad)
			dt_vec__add(pads,
				    (struct dt_landing_pad){ start, start + length,
							     (base ? base : function) + pad });
	}
}
