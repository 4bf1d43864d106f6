/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether an instruction has a type, and why not. */
#pragma once

enum dt_verdict {
	DT_TYPED,
	DT_STACK_OPERATION,
	DT_STACK_CANARY,

	/* Why there is no type. Those up to DT_BAD_OFFSET are perf's own. */
	DT_NO_SYM,
	DT_NO_INSN,
	DT_NO_MEM_OPS,
	DT_NO_DBGINFO,
	DT_NO_CUINFO,
	DT_NO_VAR,
	DT_NO_TYPEINFO,
	DT_INVALID_SIZE,
	DT_BAD_OFFSET,
	DT_AMBIGUOUS,
	DT_SKID_UNKNOWN,
	DT_ASM_CODE,
	DT_BPF_CODE,
	DT_JIT_CODE,
	DT_NO_ARCH,
	DT_VERDICTS,
};

/* A word as --type-stat prints it, and a phrase that explains it. */
const char *dt_verdict__name(enum dt_verdict verdict);
const char *dt_verdict__meaning(enum dt_verdict verdict);
