// SPDX-License-Identifier: GPL-2.0-or-later
/* Go's runtime. */
#include "runtime/runtime.h"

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
	{ "runtime.gcWriteBarrier", DT_HELPER_WRITE_BARRIER },
	{ "runtime.duffzero", DT_HELPER_ZERO },
	{ "runtime.duffcopy", DT_HELPER_COPY },
	/* The caller saves and restores its own arguments around it. */
	{ "runtime.morestack", DT_HELPER_KEEPS_ALL },
	{ 0 },
};

const struct dt_runtime dt_runtime_go = {
	/* The compiler does not know that runtime.fatal never returns, and goes on after it. */
	.never_return = "runtime.gopanic runtime.throw",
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
