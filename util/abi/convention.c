// SPDX-License-Identifier: GPL-2.0-or-later
#include "abi/convention.h"

#include "arch/x86.h"

#include <elf.h>

/* A language's own row comes before its platform's. */
static const struct dt_convention conventions[] = {
	{
		/* Go's ABIInternal. Its ninth and further arguments are not followed. */
		.machine = EM_X86_64,
		.language = &dt_language_go,
		.rules = DT_ABI_GO,
		.results = { DT_X86_AX, DT_X86_BX },
		.args = { DT_X86_AX, DT_X86_BX, DT_X86_CX, DT_X86_DI, DT_X86_SI, DT_X86_R8,
			  DT_X86_R9, 10 },
		.nr_args = 8,
		.result_address = DT_NO_REG,
		.self = 14,
		.caller_saved = 0xffffbf3f, /* all but %rbp, %rsp and %r14 */
	},
	{
		.machine = EM_AARCH64,
		.language = &dt_language_go,
		.rules = DT_ABI_GO,
		.results = { 0, 1 },
		.args = { 0, 1, 2, 3, 4, 5, 6, 7 },
		.nr_args = 8,
		.result_address = DT_NO_REG,
		.self = 28,
		.caller_saved = 0x4fffffff, /* x0 to x27, and x30 */
	},
	{
		.machine = EM_PPC64,
		.language = &dt_language_go,
		.rules = DT_ABI_GO,
		.results = { 3, 4 },
		.args = { 3, 4, 5, 6, 7, 8, 9, 10 },
		.nr_args = 8,
		.result_address = DT_NO_REG,
		.self = 30,
		.caller_saved = 0xbfffdffd, /* all but r1, r13 and r30 */
	},
	{
		.rules = DT_ABI_SYSV,
		.machine = EM_X86_64,
		.results = { DT_X86_AX, DT_X86_DX },
		.args = { DT_X86_DI, DT_X86_SI, DT_X86_DX, DT_X86_CX, DT_X86_R8, DT_X86_R9 },
		.nr_args = 6,
		.result_address = DT_NO_REG,
		.caller_saved = 0xffff0f37, /* all but %rbx, %rbp, %rsp and %r12 to %r15 */
		.may_be_kept = 0xf36,
	},
	{
		.rules = DT_ABI_AAPCS,
		.machine = EM_AARCH64,
		.results = { 0, 1 },
		.args = { 0, 1, 2, 3, 4, 5, 6, 7 },
		.nr_args = 8,
		.result_address = 8,
		.caller_saved = 0x4007ffff, /* x0 to x18, and x30 */
		.may_be_kept = 0x4fffe,	    /* x1 to x15, and x18 */
	},
	{
		.rules = DT_ABI_ELFV2,
		.machine = EM_PPC64,
		.first_stacked = 96,
		.results = { 3, 4 },
		.args = { 3, 4, 5, 6, 7, 8, 9, 10 },
		.nr_args = 8,
		.result_address = DT_NO_REG,
		.caller_saved = 0x1ffd, /* r0, the count register, and r3 to r12 */
	},
};

const struct dt_convention *dt_convention__of(const struct dt_arch *arch,
					      const struct dt_language *language)
{
	const struct dt_convention *row = conventions;

	while (row->machine != arch->machine || (row->language && row->language != language))
		row++;
	return row;
}
