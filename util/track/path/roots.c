// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/path/roots.h"

/* In how many blocks the making of one value is sought. */
#define MAX_BLOCKS 12
#define ALLOCATORS \
	"_Znwm _Znam _ZnwmSt11align_val_t _ZnamSt11align_val_t malloc calloc aligned_alloc"

struct dt_path dt_function__local_path(const struct dt_function *fn, const char *name, u32 scope)
{
	const char *function = dt_locals__function_name(fn->locals, scope);
	const struct dt_symbol *symbol = dt_symtab__find(&fn->object->functions, fn->entry);
	struct dt_text text = { 0 };

	if (!function && symbol && *symbol->name)
		function = symbol->name;
	if (!name || !function)
		return (struct dt_path){ 0 };
	dt_text__printf(&text, "%s():%s", function, name);
	return (struct dt_path){ .text = dt_path__keep(fn->info, &text), .kind = DT_PATH_LOCAL };
}

static struct dt_path path_of_variable(const struct dt_function *fn, u32 variable)
{
	return dt_function__local_path(fn, dt_locals__name(fn->locals, variable),
				       dt_function__variable(fn, variable)->scope);
}

static bool note_pointer(const struct dt_member_chain *chain, void *found)
{
	if (!dt_type__is(dt_member_chain__leaf(chain)->type, DT_TYPE_POINTER))
		return true;
	*(struct dt_member_chain *)found = *chain;
	return false;
}

/* What a container's inlined constructor allocates goes by the container's variable. */
static struct dt_path path_of_buffer(const struct dt_function *fn, const struct dt_node *node)
{
	const struct dt_call *call = node->kind == DT_NODE_RESULT ? &fn->calls.at[node->a] : NULL;
	struct dt_constructed variable = { 0 };
	struct dt_path path;

	if (call && call->name && fn->language->has_classes && dt_is_one_of(call->name, ALLOCATORS))
		variable = dt_locals__constructed_at(fn->locals,
						     fn->program.insns.at[call->insn].address);
	if (!variable.name || !dt_type__only_wraps(variable.type))
		return (struct dt_path){ 0 };
	path = dt_function__local_path(fn, variable.name, variable.scope);
	path.wrapping = DT_WRAPPED;
	return dt_path__follow(fn->info, path);
}

struct dt_path dt_function__variable_path(const struct dt_function *fn, u32 index)
{
	const struct dt_node *node = dt_function__node(fn, index);
	struct dt_path path = path_of_buffer(fn, node);
	struct dt_type *type;
	struct dt_member_chain chain;

	if (path.text || !node->variable)
		return path;
	path = path_of_variable(fn, node->variable - 1);
	type = dt_function__variable(fn, node->variable - 1)->type;
	chain.depth = 0;
	/* The compiler may keep the members of a struct in registers. */
	if (dt_type__is_aggregate(type))
		dt_type__walk(type, node->piece, note_pointer, &chain);
	if (chain.depth)
		path = dt_path__enter(fn->info, path, &chain, false);
	return dt_path__follow(fn->info, path);
}

struct dt_path dt_function__stack_path(const struct dt_function *fn, const struct dt_choice *choice)
{
	const struct dt_pointer *pointer = choice ? choice->owner.pointer : NULL;
	u32 variable = pointer && pointer->fact != DT_NONE ? fn->facts.at[pointer->fact].variable :
							     DT_NONE;
	struct dt_path path = { 0 };

	if (variable != DT_NONE) {
		path = path_of_variable(fn, variable);
		/* A variable that only points there does not name it. */
		if (fn->facts.at[pointer->fact].kind == DT_FROM_VARIABLE)
			path.text = NULL;
	}
	path.kind = DT_PATH_STACK;
	return path;
}

static const char *global_name(const struct dt_choice *choice)
{
	for (u32 i = 0; choice && i < choice->pointers.count; i++) {
		const struct dt_pointer *pointer = &choice->pointers.at[i];

		if (pointer->global &&
		    (pointer == choice->owner.pointer || !choice->owner.pointer->global))
			return pointer->global;
	}
	return NULL;
}

/* gcc adds a number to the name of a function's static variable, as in `table.59`. */
static void add_variable_symbol(struct dt_text *text, const char *symbol)
{
	const char *dot = strchr(symbol, '.');
	bool is_numbered = dot && dot > symbol && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")];

	dt_text__add_bytes(text, symbol, is_numbered ? (size_t)(dot - symbol) : strlen(symbol));
}

bool dt_function__global_path(const struct dt_function *fn, u64 address,
			      const struct dt_choice *choice, bool is_indexed, struct dt_path *path)
{
	const struct dt_section *section = dt_object__section_at(fn->object, address);
	const struct dt_symbol *symbol = dt_symtab__find(&fn->object->data, address);
	const struct dt_slot *slot = dt_object__slot(fn->object, address);
	const char *name = global_name(choice);
	struct dt_text text = { 0 };

	if (name) {
		dt_text__add(&text, name);
	} else if (slot && slot->symbol && section && dt_starts_with(section->name, ".got")) {
		dt_text__printf(&text, "%s@got", slot->symbol);
	} else if (symbol && address < DT_MAX(symbol->end, symbol->start + 1) && !is_indexed) {
		/* With an index, the constant may as well lie before another array. */
		add_variable_symbol(&text, symbol->name);
	} else if (symbol && address == symbol->start) {
		add_variable_symbol(&text, symbol->name);
		dt_text__add(&text, "[]");
	} else if (section && !(section->flags & SHF_WRITE) && !symbol) {
		*path = dt_function__local_path(fn, "(constants)", 0);
		return true;
	} else {
		*path = (struct dt_path){ 0 };
		return section != NULL;
	}
	*path = (struct dt_path){ .text = dt_path__keep(fn->info, &text), .kind = DT_PATH_GLOBAL };
	return true;
}

static bool was_number(const struct dt_function *fn, const struct dt_block *block, u32 end, u8 reg,
		       u32 seen[MAX_BLOCKS], u32 *count)
{
	for (u32 i = end; i-- > block->first;) {
		const struct dt_op *op = dt_function__write_of(fn, i, reg);

		if (fn->refs[i].call != DT_NONE &&
		    fn->calls.at[fn->refs[i].call].clobbers >> reg & 1)
			return false;
		if (op)
			return fn->program.insns.at[i].flags & DT_GIVES_NUMBER;
	}
	for (u32 i = 0; i < block->nr_preds; i++) {
		u32 pred = fn->preds[block->first_pred + i], known = 0;

		while (known < *count && seen[known] != pred)
			known++;
		if (known < *count)
			continue;
		if (*count == MAX_BLOCKS)
			return false;
		seen[(*count)++] = pred;
		if (!was_number(fn, &fn->blocks.at[pred], fn->blocks.at[pred].end, reg, seen,
				count))
			return false;
	}
	return !block->is_root;
}

bool dt_function__is_number(const struct dt_function *fn, const struct dt_node *node)
{
	u32 seen[MAX_BLOCKS], count = 0;

	return node->kind == DT_NODE_OPAQUE && node->where != DT_NONE && node->a != DT_SCRATCH &&
	       was_number(fn, dt_function__block_of(fn, node->where), node->where, (u8)node->a,
			  seen, &count);
}

/* An access past a struct may as well be to a larger one, unless a pointer to bytes starts there.
 */
static bool starts_after(const struct dt_pointers *all, const struct dt_pointer *header,
			 bool is_argument)
{
	s64 rest = dt_sub(header->offset, (s64)dt_type__size(header->type));

	for (u32 i = 0; rest >= 0 && i < all->count; i++) {
		if (all->at[i].offset == rest && !dt_type__is_aggregate(all->at[i].type))
			return true;
	}
	return is_argument && !rest && !header->stride;
}

bool dt_function__trailing_path(const struct dt_function *fn, struct dt_ref address, u32 insn,
				bool is_argument, struct dt_path *path)
{
	const struct dt_pointer *header = NULL;
	struct dt_pointers all;

	dt_function__gather_but_globals(fn, address, insn, &all);
	for (const struct dt_pointer *p = all.at; p < all.at + all.count && !all.is_frame; p++) {
		if (p->rank < DT_RANK_BEFORE || p->flags & ~DT_STEPPED ||
		    !dt_type__is(p->type, DT_TYPE_STRUCT))
			continue;
		if ((u64)p->offset < dt_type__size(p->type))
			return false;
		if (dt_type__size(p->type) && starts_after(&all, p, is_argument))
			header = p;
	}
	return header && dt_path__trail(fn->info, header->type, path);
}

static bool is_written(const struct dt_function *fn, struct dt_ref slot)
{
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		if (fn->program.insns.at[i].flags & DT_WRITES &&
		    dt_ref__equal(fn->refs[i].address, slot))
			return true;
	}
	return false;
}

u16 dt_function__argument_bit(const struct dt_function *fn, const struct dt_node *node)
{
	u64 stacked = (u64)(node->inputs[0].offset - fn->convention->first_stacked);

	if (node->kind == DT_NODE_LOAD && node->inputs[0].node == DT_NODE_CFA &&
	    !(stacked % DT_POINTER_SIZE) && stacked / DT_POINTER_SIZE < DT_MAX_STACKED &&
	    !is_written(fn, node->inputs[0]))
		return (u16)(1 << (DT_FIRST_STACKED + stacked / DT_POINTER_SIZE));
	for (u32 i = 0;
	     node->kind == DT_NODE_OPAQUE && node->where == DT_NONE && i < DT_ARG_REGISTERS; i++) {
		if (dt_convention__register(fn->convention, i) == node->a)
			return (u16)(1 << i);
	}
	return 0;
}
