// SPDX-License-Identifier: GPL-2.0-or-later
/* What the name of a vector or x87 instruction says of the data in its memory operand. */
#include "arch/x86.h"

u8 dt_x86__suffix_width(char suffix)
{
	return suffix == 'b' ? 1 : suffix == 'w' ? 2 : suffix == 'l' ? 4 : suffix == 'q' ? 8 : 0;
}

static u8 vector_size(const char *name, u8 width)
{
	static const struct {
		const char *start;
		u8 size;
	} sized[] = {
		{ "movq", 8 },
		{ "movlp", 8 },
		{ "movhp", 8 },
		{ "movddup", 8 },
		{ "cvtss", 4 },
		{ "cvttss", 4 },
		{ "cvtsd", 8 },
		{ "cvttsd", 8 },
		{ "cvtdq2pd", 8 },
		{ "cvtps2pd", 8 },
		{ "pinsrb", 1 },
		{ "pinsrw", 2 },
		{ "pinsrd", 4 },
		{ "pinsrq", 8 },
		{ "pextrb", 1 },
		{ "pextrw", 2 },
		{ "pextrd", 4 },
		{ "pextrq", 8 },
		{ "insertps", 4 },
		{ "extractps", 4 },
		{ "pbroadcastb", 1 },
		{ "pbroadcastw", 2 },
		{ "pbroadcastd", 4 },
		{ "pbroadcastq", 8 },
		{ "inserti128", 16 },
		{ "insertf128", 16 },
		{ "extracti128", 16 },
		{ "extractf128", 16 },
		/* These depend on more than the name's start. */
		{ "pmov", 0 },
		{ "insert", 0 },
		{ "extract", 0 },
	};

	if (!strcmp(name, "movd"))
		return 4;
	if (strstr(name, "si2"))
		return dt_x86__suffix_width(name[strlen(name) - 1]);
	for (size_t i = 0; i < DT_COUNT(sized); i++) {
		if (dt_starts_with(name, sized[i].start))
			return sized[i].size;
	}
	if (name[0] != 'p' && (dt_ends_with(name, "ss") || dt_ends_with(name, "sd")))
		return dt_ends_with(name, "ss") ? 4 : 8;
	return width;
}

struct dt_x86_data dt_x86__vector_data(const char *name, u8 width)
{
	bool is_integer =
		name[0] == 'p' || dt_starts_with(name, "cvtsi") || dt_starts_with(name, "cvtdq");
	bool is_scalar = strstr(name, "ss") || strstr(name, "sd");
	/* Compilers copy anything with movups. */
	bool is_packed = !dt_starts_with(name, "mov") &&
			 (dt_ends_with(name, "pd") || dt_ends_with(name, "ps"));

	return (struct dt_x86_data){ vector_size(name, width),
				     !is_integer && (is_scalar || is_packed) };
}

/* flds, fldl; but filds, fildl, fildll */
struct dt_x86_data dt_x86__x87_data(const char *name)
{
	u8 size = dt_ends_with(name, "s") ? 4 : dt_ends_with(name, "l") ? 8 : 0;

	if (name[1] != 'i')
		return (struct dt_x86_data){ size, true };
	return (struct dt_x86_data){ dt_ends_with(name, "ll") ? 8 : size / 2, false };
}
