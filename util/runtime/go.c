// SPDX-License-Identifier: GPL-2.0-or-later
/* Go's runtime. */
#include "runtime/runtime.h"

#define BIT(reg) ((u64)1 << (reg))
#define ARM64_TEMPORARIES (BIT(16) | BIT(17) | BIT(27) | BIT(30))
/* r12, r31, and the count register, which has the place of r2. */
#define POWERPC_TEMPORARIES (BIT(2) | BIT(12) | BIT(31))
#define POWERPC_R18_TO_R29 (BIT(30) - BIT(18))

static enum dt_word word_at(const struct dt_object *object, enum dt_base base, s64 address)
{
	(void)object;
	(void)base;
	(void)address;
	return DT_WORD_PLAIN;
}

static bool is_final(const char *name)
{
	return dt_starts_with(name, "runtime.panic") || dt_starts_with(name, "runtime.goPanic");
}

static bool is_null_check(const struct dt_disasm_line *line)
{
	return (dt_starts_with(line->name, "test") && dt_starts_with(line->operands, "%al,") &&
		strchr(line->operands, '(')) ||
	       (!strcmp(line->name, "ldrsb") && dt_starts_with(line->operands, "x27, ["));
}

static const struct dt_typed_call typed_calls[] = {
	{ "runtime.newobject", 0, false },
	{ "runtime.makeslice", 0, false },
	{ "runtime.mallocgc", 1, false },
	{ "runtime.growslice", 4, false },
	{ "runtime.mapaccess", 0, true },
	{ "runtime.mapassign", 0, true },
	{ 0 },
};

static const struct dt_helper helpers[] = {
	{ "runtime.gcWriteBarrier", BIT(11), BIT(25) | ARM64_TEMPORARIES,
	  BIT(11) | POWERPC_R18_TO_R29 | POWERPC_TEMPORARIES },
	{ "runtime.duffzero", BIT(5), BIT(20) | ARM64_TEMPORARIES, BIT(20) | POWERPC_TEMPORARIES },
	{ "runtime.duffcopy", BIT(4) | BIT(5) | BIT(16),
	  BIT(20) | BIT(21) | BIT(26) | ARM64_TEMPORARIES,
	  BIT(5) | BIT(20) | BIT(21) | POWERPC_TEMPORARIES },
	/* The caller saves and restores its own arguments around it. */
	{ "runtime.morestack", 0, 0, 0 },
	{ 0 },
};

const struct dt_runtime dt_runtime_go = {
	.never_return = "runtime.gopanic runtime.throw runtime.fatal",
	.return_first_argument = "",
	.wrappers =
		"runtime.hmap runtime.bmap runtime.hchan runtime.iface runtime.eface runtime.slice runtime.stringStruct runtime.mutex",
	.self_type = "runtime.g",
	.self_name = "g",
	.typed_calls = typed_calls,
	.helpers = helpers,
	.word_at = word_at,
	.is_final = is_final,
	.is_null_check = is_null_check,
};
