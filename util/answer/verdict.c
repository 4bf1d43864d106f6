// SPDX-License-Identifier: GPL-2.0-or-later
#include "answer/verdict.h"

static const struct {
	const char *name, *meaning;
} verdicts[DT_VERDICTS] = {
	[DT_TYPED] = { "typed", "it has a type" },
	[DT_STACK_OPERATION] = { "stack_op", "it pushes, pops, calls, returns or spills" },
	[DT_STACK_CANARY] = { "stack_canary", "it sets or checks the stack protector's canary" },
	[DT_NO_SYM] = { "no_sym", "no symbol covers the address" },
	[DT_NO_INSN] = { "no_insn", "no instruction starts at the address in the file" },
	[DT_NO_MEM_OPS] = { "no_mem_ops", "the instruction touches no memory" },
	[DT_NO_DBGINFO] = { "no_dbginfo", "the object has no debug info" },
	[DT_NO_CUINFO] = { "no_cuinfo", "the debug info has no types for this code" },
	[DT_NO_VAR] = { "no_var", "no variable leads to the address" },
	[DT_NO_TYPEINFO] = { "no_typeinfo", "the address is known only as a void pointer" },
	[DT_INVALID_SIZE] = { "invalid_size", "the type is declared, but defined nowhere" },
	[DT_BAD_OFFSET] = { "bad_offset", "the type that was found cannot hold the access" },
	[DT_AMBIGUOUS] = { "ambiguous", "the evidence points to different types" },
	[DT_SKID_UNKNOWN] = { "skid_unknown",
			      "a timer reports the instruction after the slow one, and several could have come before" },
	[DT_ASM_CODE] = { "asm_code", "it is assembly, or has no function in the debug info" },
	[DT_BPF_CODE] = { "bpf_code", "the code is a BPF program" },
	[DT_JIT_CODE] = { "jit_code", "the code was made at run time" },
	[DT_NO_ARCH] = { "no_arch", "the architecture is not supported" },
};

const char *dt_verdict__name(enum dt_verdict verdict)
{
	return verdicts[verdict].name;
}

const char *dt_verdict__meaning(enum dt_verdict verdict)
{
	return verdicts[verdict].meaning;
}
