// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/block-accesses.h"

#include "track/field/answer.h"

#define QUOTED_MARGIN 4

static const struct dt_basic_block *read_block(struct dt_block_cache *cache, u32 index)
{
	const struct dt_function *fn = cache->fn;
	const struct dt_block *own = &fn->blocks.at[index];
	struct dt_basic_block *block = dt_arena__alloc(&fn->info->arena, 1, sizeof(*block));
	DT_VEC(struct dt_typed_access) accesses = { 0 };
	struct dt_answer a;

	for (u32 insn = own->first; insn < own->end; insn++) {
		if (!dt_insn__touches_memory(&fn->program.insns.at[insn]))
			continue;
		dt_function__answer(fn, insn, &a);
		cache->is_typed[insn] = a.type;
		if (a.type)
			dt_vec__add(&accesses,
				    (struct dt_typed_access){ a.type, a.offset, a.field, a.size,
							      a.writes, a.repeats });
	}
	block->address = fn->program.insns.at[own->first].address;
	block->loop = cache->loops[index];
	block->count = (u32)accesses.count;
	block->accesses = dt_vec__move_to(&accesses, &fn->info->arena);
	return block;
}

static void quote(const struct dt_block_cache *cache, size_t at, struct dt_block_accesses *found)
{
	const struct dt_listing *listing = &cache->fn->listing;
	struct dt_arena *arena = &cache->fn->info->arena;
	struct dt_quoted_line *lines =
		dt_arena__alloc(arena, 2 * QUOTED_MARGIN + 1, sizeof(*lines));

	for (size_t i = at - DT_MIN(at, QUOTED_MARGIN);
	     i <= at + QUOTED_MARGIN && i < listing->lines.count; i++) {
		const struct dt_disasm_line *line = &listing->lines.at[i];

		if (line->address >= cache->symbol->start && line->address < cache->symbol->end)
			lines[found->nr_lines++] = (struct dt_quoted_line){
				line->address, dt_arena__strndup(arena, line->text, SIZE_MAX)
			};
	}
	found->lines = lines;
}

const struct dt_block_accesses *dt_block_cache__find(struct dt_block_cache *cache, u64 address)
{
	const struct dt_function *fn = cache->fn;
	u32 insn = dt_function__insn_from(fn, address + 1), block;
	struct dt_block_accesses *found;

	if (!insn--)
		return NULL;
	if (!cache->blocks) {
		cache->blocks = dt_zalloc(fn->blocks.count, sizeof(*cache->blocks));
		cache->is_typed = dt_zalloc(fn->program.insns.count, sizeof(*cache->is_typed));
		cache->loops = dt_function__find_loops(fn);
	}
	block = fn->refs[insn].block;
	if (!cache->blocks[block])
		cache->blocks[block] = read_block(cache, block);
	found = dt_arena__alloc(&fn->info->arena, 1, sizeof(*found));
	found->block = cache->blocks[block];
	if (cache->is_typed[insn])
		quote(cache, fn->refs[insn].line, found);
	return found;
}

void dt_block_cache__free(struct dt_block_cache *cache)
{
	free(cache->blocks);
	free(cache->loops);
	free(cache->is_typed);
}
