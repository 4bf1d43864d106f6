// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/surroundings.h"

/* In instructions on each side. */
#define NEIGHBOURS 12
#define NEARBY 32
#define MAX_LOOPS 4
#define LINE 64

static s32 distance(const struct dt_function *fn, u32 from, u32 to)
{
	s64 bytes = (s64)(fn->program.insns.at[to].address - fn->program.insns.at[from].address);

	return bytes == (s32)bytes ? (s32)bytes : 0;
}

static bool is_neighbour(const struct dt_function *fn, const struct dt_nest *nests, u32 insn,
			 u32 other)
{
	return other < fn->program.insns.count && dt_abs((s64)other - insn) <= NEIGHBOURS &&
	       dt_abs((s64)(fn->program.insns.at[other].address -
			    fn->program.insns.at[insn].address)) < INT16_MAX &&
	       (fn->program.insns.at[other].flags & DT_PADDING ||
		nests[fn->refs[other].block].loop == nests[fn->refs[insn].block].loop);
}

static void find_neighbours(const struct dt_function *fn, const struct dt_nest *nests, u32 insn,
			    struct dt_surroundings *found)
{
	u32 first = insn, last = insn;

	while (is_neighbour(fn, nests, insn, first - 1))
		first--;
	while (is_neighbour(fn, nests, insn, last + 1))
		last++;
	found->before = (u16)distance(fn, first, insn);
	found->after = (u16)distance(fn, insn, last);
	for (u32 i = first; i <= last; i++) {
		found->nr_plain +=
			!(fn->program.insns.at[i].flags & (DT_READS | DT_WRITES | DT_PADDING));
		found->nr_branches += fn->program.insns.at[i].flow != DT_FLOW_NEXT;
	}
}

/* A loop that only counts gets its start from the one around it, and the first pass waits for that.
 */
static void find_origin(const struct dt_function *fn, const struct dt_nest *nests, u32 insn,
			struct dt_surroundings *found)
{
	u32 loop = nests[fn->refs[insn].block].loop;

	for (int i = 0; loop && i < MAX_LOOPS && found->origin <= DT_ORIGIN_COUNTER; i++) {
		struct dt_found_origin own =
			dt_function__origin(fn, nests, loop, fn->refs[insn].address.node);

		if (own.origin > found->origin) {
			found->origin = own.origin;
			found->origin_loop = distance(fn, insn, nests[loop - 1].latch);
			found->known_at = own.insn == DT_NONE ? 0 : distance(fn, insn, own.insn);
		}
		loop = nests[loop - 1].outer;
	}
}

static u8 count_lines(const struct dt_function *fn, u32 insn)
{
	struct dt_ref own = fn->refs[insn].address;
	u64 lines = 0;

	for (u32 i = insn - DT_MIN(insn, NEARBY);
	     i < DT_MIN(insn + NEARBY, fn->program.insns.count); i++) {
		if (fn->refs[i].address.node == own.node &&
		    dt_insn__touches_memory(&fn->program.insns.at[i]))
			lines |= (u64)1 << ((u32)fn->refs[i].address.offset / LINE % 64);
	}
	return (u8)__builtin_popcountll(lines);
}

/* The last store to any of its bytes decides. */
static void find_narrow_store(const struct dt_function *fn, u32 insn, struct dt_surroundings *found)
{
	const struct dt_insn *insns = fn->program.insns.at;
	struct dt_ref own = fn->refs[insn].address;

	for (u32 i = insn; insns[insn].flags & DT_READS && i-- > insn - DT_MIN(insn, NEARBY);) {
		s64 start = (s64)fn->refs[i].address.offset - own.offset;

		if (!(insns[i].flags & DT_WRITES) || fn->refs[i].address.node != own.node ||
		    start >= insns[insn].size || start + insns[i].size <= 0 ||
		    !dt_function__comes_first(fn, i, insn))
			continue;
		if (start > 0 || start + insns[i].size < insns[insn].size) {
			found->store_size = insns[i].size;
			found->store = (s16)distance(fn, insn, i);
		}
		return;
	}
}

struct dt_surroundings dt_function__surroundings(const struct dt_function *fn,
						 const struct dt_nest *nests, u32 insn)
{
	const char *name = fn->listing.lines.at[fn->refs[insn].line].name;
	u32 loop = nests[fn->refs[insn].block].loop, address = fn->refs[insn].address.node;
	struct dt_surroundings found = { .is_in_loop = loop,
					 .nr_lines = count_lines(fn, insn),
					 .is_slow = strstr(name, "div") || strstr(name, "sqrt") };

	find_neighbours(fn, nests, insn, &found);
	find_narrow_store(fn, insn, &found);
	if (!loop)
		return found;
	found.loop = distance(fn, insn, fn->blocks.at[loop - 1].first);
	found.step = dt_function__step(fn, nests, loop, address);
	if (nests[loop - 1].outer)
		found.outer_step = dt_function__step(fn, nests, nests[loop - 1].outer, address);
	find_origin(fn, nests, insn, &found);
	return found;
}
