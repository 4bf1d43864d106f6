// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/listing.h"

#include <ctype.h>

void dt_listing__add(struct dt_listing *listing, u64 address, const char *text)
{
	size_t length, name_length = 0;
	char *copy;

	text = dt_skip_blanks(text);
	length = strlen(text);
	while (length && (u8)text[length - 1] <= ' ')
		length--;
	while (name_length < length && (u8)text[name_length] > ' ')
		name_length++;
	if (!name_length ||
	    (listing->lines.count && address <= dt_vec__last(&listing->lines)->address))
		return;
	copy = dt_arena__alloc(&listing->arena, length + name_length + 2, 1);
	memcpy(copy, text, length);
	memcpy(copy + length + 1, text, name_length);
	dt_vec__add(&listing->lines, (struct dt_disasm_line){
					     .address = address,
					     .name = copy + length + 1,
					     .operands = dt_skip_blanks(copy + name_length),
					     .text = copy,
				     });
}

void dt_listing__parse(struct dt_listing *listing, const char *line)
{
	u64 address;
	char *end;

	line = dt_skip_blanks(line);
	if (!isxdigit((u8)*line))
		return;
	address = strtoull(line, &end, 16);
	if (end[0] == ':' && (end[1] == '\t' || end[1] == ' '))
		dt_listing__add(listing, address, end + 1);
}

void dt_listing__free(struct dt_listing *listing)
{
	dt_vec__free(&listing->lines);
	dt_arena__free(&listing->arena);
}
