// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges the engine's paths that have the same text, and says why there is none. */
#include "profile/resolver.h"
#include "symbol/demangle.h"

enum reason {
	NOT_TRACED,
	NO_CALLER,
	NO_DEBUG_INFO,
	NO_SYMBOL,
	NO_CODE,
	SKID,
	INTERRUPTS_OFF,
	SYSTEM_CALL,
	ASSEMBLY,
	MADE_AT_RUN_TIME,
	OTHER_ARCHITECTURE,
	NO_MEMORY,
	STACK,
};

/* The paths in parentheses. Documentation/unknown.txt lists them too. */
static const struct {
	const char *name, *meaning;
} reasons[] = {
	[NOT_TRACED] = { "(unknown: pointer not traced)",
			 "No member, global or variable leads to the address. 'perf data-type explain' shows how far it was followed." },
	[NO_CALLER] = { "(unknown: caller not known)",
			"The function was handed the address, and the sample does not show by whom. Record with 'perf data-type record', or with a larger --stack-size." },
	[NO_DEBUG_INFO] = { "(unknown: no debug info)",
			    "The code has no debug info, or only line numbers. Build it with -g, or install its -dbg or -dbgsym package." },
	[NO_SYMBOL] = { "(unknown: no symbol)",
			"No function is known at the address. The file may be missing or stripped." },
	[NO_CODE] = { "(unknown: code not readable)",
		      "No instruction of the file starts at the address. The code may have been patched as it ran." },
	[SKID] = { "(unknown: skid)",
		   "A timer reports the instruction after the slow one, and several could have come before. A precise event would tell." },
	[INTERRUPTS_OFF] = { "(unknown: interrupts were off)",
			     "A timer cannot fire while the kernel has interrupts off, so that time lands where they come back on. A hardware event would tell." },
	[SYSTEM_CALL] = { "(unknown: in a system call)",
			  "The sample was taken in the kernel, on its way back from a system call." },
	[ASSEMBLY] = { "(unknown: assembly)",
		       "The code is written in assembly, and the address is not simply one of its arguments." },
	[MADE_AT_RUN_TIME] = { "(unknown: JIT or BPF code)",
			       "The code was made at run time, and has no debug info." },
	[OTHER_ARCHITECTURE] = { "(unknown: other architecture)",
				 "The code is for an architecture that is not supported." },
	[NO_MEMORY] = { "(no memory access)",
			"The instruction computes or branches. No layout makes it faster." },
	[STACK] = { "(stack)",
		    "Calls, returns, and local variables that are no array and no struct of yours." },
};

static enum reason reason_for(const struct dt_path *traced, enum dt_verdict verdict)
{
	static const u8 by_verdict[DT_VERDICTS] = {
		[DT_NO_SYM] = NO_SYMBOL,	   [DT_NO_INSN] = NO_CODE,
		[DT_NO_DBGINFO] = NO_DEBUG_INFO,   [DT_NO_CUINFO] = NO_DEBUG_INFO,
		[DT_SKID_UNKNOWN] = SKID,	   [DT_ASM_CODE] = ASSEMBLY,
		[DT_BPF_CODE] = MADE_AT_RUN_TIME,  [DT_JIT_CODE] = MADE_AT_RUN_TIME,
		[DT_NO_ARCH] = OTHER_ARCHITECTURE,
	};

	if (traced->kind != DT_PATH_UNKNOWN)
		return traced->kind == DT_PATH_STACK ? STACK : NO_MEMORY;
	if (traced->delay)
		return traced->delay == DT_DELAY_MASKED ? INTERRUPTS_OFF : SYSTEM_CALL;
	return traced->root.arguments ? NO_CALLER : by_verdict[verdict];
}

/* A path may start with a global's or function's symbol. */
static void add_demangled(struct dt_text *text, const char *name)
{
	size_t length = strcspn(name, "[.(@");
	DT_SCOPED char *symbol = dt_format("%.*s", (int)length, name),
		       *plain = demangle_briefly(symbol);

	dt_text__add(text, plain ? plain : symbol);
	dt_text__add(text, name + length);
}

static void add_whole_name(struct dt_text *text, const struct dt_path *traced,
			   enum dt_verdict verdict)
{
	add_demangled(text, traced->kind < DT_PATH_LOCAL ?
				    reasons[reason_for(traced, verdict)].name :
				    traced->text);
	for (int i = 0; traced->kind >= DT_PATH_LOCAL && !traced->root.arguments &&
			i < DT_MAX_OTHERS && traced->others[i];
	     i++) {
		dt_text__add(text, " or ");
		add_demangled(text, traced->others[i]);
	}
}

const struct path *resolver__path(struct resolver *resolver, const struct dt_path *traced,
				  enum dt_verdict verdict)
{
	DT_SCOPED_TEXT whole = { 0 }, brief = { 0 };
	struct path *path;
	u64 key;

	add_whole_name(&whole, traced, verdict);
	key = dt_hash_text(0, whole.bytes);
	path = dt_map__get(&resolver->paths, key);
	if (!path) {
		dt_text__add_shortened(&brief, whole.bytes);
		path = dt_arena__alloc(&resolver->arena, 1, sizeof(*path));
		*path = (struct path){
			dt_arena__strndup(&resolver->arena, dt_text__get(&brief), brief.length),
			dt_arena__strndup(&resolver->arena, whole.bytes, whole.length),
			traced->kind < DT_PATH_LOCAL ?
				reasons[reason_for(traced, verdict)].meaning :
				NULL,
			traced->owner, traced->kind
		};
		dt_map__set(&resolver->paths, key, path);
	}
	return path;
}

const struct path *resolver__path_of_answer(struct resolver *resolver,
					    const struct dt_answer *answer)
{
	struct dt_path plain = { .kind = answer->verdict == DT_NO_MEM_OPS      ? DT_PATH_NO_MEMORY :
					 answer->verdict == DT_STACK_OPERATION ? DT_PATH_STACK :
										 DT_PATH_UNKNOWN };

	return resolver__path(resolver, answer->addressing ? &answer->addressing->path : &plain,
			      answer->verdict);
}
