// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/surroundings.h"

/* In instructions on each side. */
#define NEIGHBOURS 12
#define NEARBY 32
#define MAX_LOOPS 4
#define LINE 64
#define WORD 8
#define AFTER_ATOMIC 3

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
			found->outer_loop =
				nests[loop - 1].outer ?
					distance(fn, insn, nests[nests[loop - 1].outer - 1].latch) :
					0;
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
		if (insns[i].flags & DT_ATOMIC) {
			found->blocker = (s16)distance(fn, insn, i);
		} else if (start > 0 || start + insns[i].size < insns[insn].size) {
			found->store_size = insns[i].size;
			found->store = (s16)distance(fn, insn, i);
		}
		return;
	}
}

static bool is_second_touch(const struct dt_function *fn, u32 insn)
{
	struct dt_ref own = fn->refs[insn].address;
	const struct dt_block *block = dt_function__block_of(fn, insn);

	for (u32 i = insn, left = NEARBY; left--;) {
		if (i == block->first) {
			if (block->is_root || block->nr_preds != 1)
				return false;
			block = &fn->blocks.at[fn->preds[block->first_pred]];
			i = block->end;
		}
		if (fn->program.insns.at[--i].flow == DT_FLOW_CALL)
			return false;
		if (fn->program.insns.at[i].flags & DT_READS && own.node > DT_NODE_CFA &&
		    fn->refs[i].address.node == own.node &&
		    (u32)fn->refs[i].address.offset / WORD == (u32)own.offset / WORD &&
		    !dt_starts_with(fn->listing.lines.at[fn->refs[i].line].name, "prefetch"))
			return true;
	}
	return false;
}

static bool goes_down_column(const struct dt_function *fn, const struct dt_nest *nests, u32 loop,
			     u32 insn)
{
	u32 node = fn->refs[insn].address.node, outer = nests[loop - 1].outer;
	s32 outer_step = outer ? dt_function__step(fn, nests, outer, node) : 0;

	return outer_step && dt_abs(outer_step) < LINE &&
	       dt_abs(dt_function__step(fn, nests, loop, node)) >= 2 * LINE;
}

/* A store leaves before it is done. Once too many wait, it is whatever comes next that stalls. */
static u32 find_blocker(const struct dt_function *fn, const struct dt_nest *nests, u32 insn,
			s32 step)
{
	const struct dt_block *block = dt_function__block_of(fn, insn);
	u32 loop = nests[fn->refs[insn].block].loop;

	for (u32 i = insn; i-- > DT_MAX(block->first, insn - DT_MIN(insn, AFTER_ATOMIC));) {
		if (fn->program.insns.at[i].flags & DT_ATOMIC)
			return fn->program.insns.at[insn].flags & DT_ATOMIC ? insn : i;
	}
	for (u32 i = DT_MAX(block->first, insn - DT_MIN(insn, NEARBY));
	     step && dt_abs(step) < LINE && i < DT_MIN(block->end, insn + NEARBY); i++) {
		if (fn->program.insns.at[i].flags & DT_WRITES &&
		    goes_down_column(fn, nests, loop, i))
			return i;
	}
	return insn;
}

struct dt_surroundings dt_function__surroundings(const struct dt_function *fn,
						 const struct dt_nest *nests, u32 insn)
{
	const char *name = fn->listing.lines.at[fn->refs[insn].line].name;
	u32 loop = nests[fn->refs[insn].block].loop, address = fn->refs[insn].address.node;
	struct dt_surroundings found = {
		.is_in_loop = loop,
		.step = loop ? dt_function__step(fn, nests, loop, address) : 0,
		.nr_lines = count_lines(fn, insn),
		.is_second_touch = is_second_touch(fn, insn),
		.is_slow = strstr(name, "div") || strstr(name, "sqrt")
	};

	find_neighbours(fn, nests, insn, &found);
	find_narrow_store(fn, insn, &found);
	if (!found.blocker)
		found.blocker = (s16)distance(fn, insn, find_blocker(fn, nests, insn, found.step));
	if (!loop)
		return found;
	found.loop = distance(fn, insn, fn->blocks.at[loop - 1].first);

	if (nests[loop - 1].outer)
		found.outer_step = dt_function__step(fn, nests, nests[loop - 1].outer, address);
	find_origin(fn, nests, insn, &found);
	return found;
}
