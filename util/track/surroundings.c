// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/surroundings.h"

#include "track/answer.h"

#define QUOTED_MARGIN 4

static const struct dt_basic_block *read_block(struct dt_lookout *lookout, u32 index)
{
	const struct dt_function *fn = lookout->fn;
	const struct dt_block *own = &fn->blocks.at[index];
	struct dt_basic_block *block = dt_arena__alloc(&fn->info->arena, 1, sizeof(*block));
	DT_VEC(struct dt_typed_access) accesses = { 0 };
	struct dt_answer a;

	for (u32 insn = own->first; insn < own->end; insn++) {
		if (!dt_insn__touches_memory(&fn->program.insns.at[insn]))
			continue;
		dt_function__answer(fn, insn, &a);
		lookout->is_typed[insn] = a.type;
		if (a.type)
			dt_vec__add(&accesses,
				    (struct dt_typed_access){ a.type, a.offset, a.field, a.size,
							      a.writes, a.repeats });
	}
	block->address = fn->program.insns.at[own->first].address;
	block->loop = lookout->loops[index];
	block->count = (u32)accesses.count;
	block->accesses = dt_vec__move_to(&accesses, &fn->info->arena);
	return block;
}

static void quote(const struct dt_lookout *lookout, size_t at, struct dt_surroundings *found)
{
	const struct dt_listing *listing = &lookout->fn->listing;
	struct dt_arena *arena = &lookout->fn->info->arena;
	struct dt_quoted_line *lines =
		dt_arena__alloc(arena, 2 * QUOTED_MARGIN + 1, sizeof(*lines));

	for (size_t i = at - DT_MIN(at, QUOTED_MARGIN);
	     i <= at + QUOTED_MARGIN && i < listing->lines.count; i++) {
		const struct dt_disasm_line *line = &listing->lines.at[i];

		if (line->address >= lookout->symbol->start && line->address < lookout->symbol->end)
			lines[found->nr_lines++] = (struct dt_quoted_line){
				line->address, dt_arena__strndup(arena, line->text, SIZE_MAX)
			};
	}
	found->lines = lines;
}

const struct dt_surroundings *dt_lookout__find(struct dt_lookout *lookout, u64 address)
{
	const struct dt_function *fn = lookout->fn;
	u32 insn = dt_function__insn_from(fn, address + 1), block;
	struct dt_surroundings *found;

	if (!insn--)
		return NULL;
	if (!lookout->blocks) {
		lookout->blocks = dt_zalloc(fn->blocks.count, sizeof(*lookout->blocks));
		lookout->is_typed = dt_zalloc(fn->program.insns.count, sizeof(*lookout->is_typed));
		lookout->loops = dt_function__find_loops(fn);
	}
	block = fn->sites[insn].block;
	if (!lookout->blocks[block])
		lookout->blocks[block] = read_block(lookout, block);
	found = dt_arena__alloc(&fn->info->arena, 1, sizeof(*found));
	found->block = lookout->blocks[block];
	if (lookout->is_typed[insn])
		quote(lookout, fn->sites[insn].line, found);
	return found;
}

void dt_lookout__free(struct dt_lookout *lookout)
{
	free(lookout->blocks);
	free(lookout->loops);
	free(lookout->is_typed);
}
