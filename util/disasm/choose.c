// SPDX-License-Identifier: GPL-2.0-or-later
#include "disasm/disassembler.h"

static bool read_in_process_if_possible(void *unused, const struct dt_code *code,
					struct dt_listing *listing, struct dt_error *error)
{
#ifdef HAVE_LIBOPCODES
	if (dt_opcodes__knows(code->arch))
		return dt_opcodes__read(unused, code, listing, error);
#endif
	return dt_objdump__read(unused, code, listing, error);
}

struct dt_disassembler dt_disassembler__choose(const char *objdump)
{
	return (struct dt_disassembler){ objdump ? dt_objdump__read : read_in_process_if_possible,
					 (void *)objdump };
}
