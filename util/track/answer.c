// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/answer.h"

#include "track/bit-fields.h"
#include "track/evidence.h"
#include "track/guards.h"
#include "track/stack-objects.h"

struct naming {
	const struct dt_function *fn;
	u32 insn;
	const struct dt_choice *choice;
	struct dt_touch touch;
	bool is_pointer; /* the code goes on to use the word as an address */
	int best;
	struct dt_path path;
	unsigned int unsure_from; /* the step at which equally good variants part, or 0 */
};

static void note_doubt(struct naming *naming, const struct dt_path *other)
{
	for (unsigned int i = 1; i < DT_MIN(naming->path.depth, other->depth); i++) {
		const struct dt_member *own = naming->path.steps[i].member,
				       *their = other->steps[i].member;

		if (own == their)
			continue;
		if (own && their && own->role >= DT_VARIANT && their->role >= DT_VARIANT)
			naming->unsure_from =
				naming->unsure_from ? DT_MIN(naming->unsure_from, i) : i;
		return;
	}
}

/* Of a union's members, the one that the evidence leads through, then the one that suits best. */
static bool note_name(const struct dt_path *path, void *context)
{
	struct naming *naming = context;
	const struct dt_place *inner = &naming->choice->inner;
	int merit = (int)dt_path__fit(path, naming->touch);

	merit = merit * 2 +
		(naming->is_pointer && dt_type__is(dt_path__leaf(path)->type, DT_TYPE_POINTER));
	if (merit > 1 && dt_path__passes(path, inner->type, path->offset - inner->offset))
		merit += 100;
	merit = merit * 2 + (dt_path__leaf(path)->member &&
			     dt_path__leaf(path)->member->role == DT_DISCRIMINANT &&
			     naming->touch.size < DT_POINTER_SIZE);
	if (!dt_function__allows(naming->fn, naming->insn, naming->fn->sites[naming->insn].address,
				 path))
		merit = 0;
	if (merit == naming->best)
		note_doubt(naming, path);
	if (merit > naming->best) {
		naming->best = merit;
		naming->unsure_from = 0;
		memcpy(naming->path.steps, path->steps, path->depth * sizeof(*path->steps));
		naming->path.depth = path->depth;
		naming->path.offset = path->offset;
		naming->path.in_hole = path->in_hole;
	}
	return true;
}

static bool is_dereferenced(const struct dt_function *fn, u32 insn)
{
	const struct dt_node *node = dt_function__node(fn, dt_function__word_moved(fn, insn).node);

	return node->kind > DT_NODE_CONST &&
	       (node->facts || (node->is_needed && node->nr_pointers));
}

static struct dt_type *shown_type(const struct dt_function *fn, struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type);

	if (!fn->language->has_vague_typedefs)
		return type;
	return dt_type__is_aggregate(body) && !body->tag ? type : body;
}

/* What a library keeps in a node is the user's own data, and says more than the node. */
static unsigned int first_shown_step(const struct dt_path *path, struct dt_type *evident)
{
	unsigned int shown = 0;
	bool is_stored = false;

	for (unsigned int i = 0; i + 1 < path->depth; i++) {
		struct dt_type *body = dt_type__body(path->steps[i].type);

		if (is_stored && dt_type__is_aggregate(body) && body->tag &&
		    !dt_starts_with(dt_type__scoped_name(body), "std::") && !body->is_storage)
			return i;
		if (is_stored && !shown && dt_type__is_aggregate(body) && !body->is_storage &&
		    dt_type__same(body, evident))
			shown = i;
		is_stored |= body->is_storage;
	}
	return shown;
}

static void name_field(struct naming *naming, struct dt_answer *answer)
{
	const struct dt_function *fn = naming->fn;
	struct dt_path *path = &naming->path;
	struct dt_step *leaf = &path->steps[path->depth - 1];
	unsigned int first = first_shown_step(path, naming->choice->inner.type);
	struct dt_text name = { 0 };

	if (leaf->member && leaf->member->bits) {
		struct dt_member *meant = dt_function__bit_field(fn, naming->insn, path);

		if (meant != leaf->member)
			answer->offset = (u64)leaf[-1].start + meant->offset;
		leaf->member = meant;
	}
	if (naming->unsure_from > first)
		path->depth = naming->unsure_from;
	answer->type = path->steps[first].type;
	answer->offset -= (u64)path->steps[first].start;
	path->depth -= first;
	memmove(path->steps, path->steps + first, path->depth * sizeof(*path->steps));
	dt_path__name(path, &name);
	if (naming->unsure_from > first)
		dt_text__add(&name, name.length ? ".(some variant)" : "(some variant)");
	if (name.length)
		answer->field = dt_arena__strndup(&fn->info->arena, name.bytes, name.length);
	dt_text__free(&name);
}

static void describe(const struct dt_function *fn, u32 insn, const struct dt_choice *choice,
		     struct dt_answer *answer)
{
	struct dt_type *element;
	struct naming naming;

	naming.fn = fn;
	naming.insn = insn;
	naming.choice = choice;
	naming.touch = dt_insn__touch(&fn->program.insns.at[insn]);
	naming.is_pointer = is_dereferenced(fn, insn);
	naming.best = -1;
	answer->type = choice->owner.type;
	answer->offset = (u64)choice->owner.offset;
	answer->rules = choice->rules;
	answer->evidence = dt_function__chain(fn, choice);
	dt_type__walk(answer->type, choice->owner.offset, note_name, &naming);
	if (naming.best >= 0)
		name_field(&naming, answer);
	if (answer->field && fn->runtime->is_null_check &&
	    fn->runtime->is_null_check(&fn->listing.lines.at[fn->sites[insn].line]))
		answer->field = "(nil check)";
	element = dt_type__complete(dt_type__element(answer->type));
	if (dt_type__is(answer->type, DT_TYPE_ARRAY) && dt_type__is_aggregate(element) &&
	    dt_type__size(element)) {
		answer->type = element;
		answer->offset %= dt_type__size(element);
	}
	answer->type = shown_type(fn, answer->type);
	answer->is_tracked =
		choice->inner.pointer->rank != DT_RANK_ACTIVE && !choice->inner.pointer->global;
}

static bool moves_canary(const struct dt_function *fn, u32 index)
{
	return fn->sites[index].is_canary || fn->sites[index].stored.node == DT_NODE_CANARY;
}

/* The GOT has no debug info, but an entry points to its variable. */
static bool describe_got_entry(const struct dt_function *fn, u32 insn, struct dt_answer *answer)
{
	const struct dt_slot *slot;
	struct dt_global global;
	s64 address;

	if (!dt_ref__constant(fn, fn->sites[insn].address, &address) ||
	    !(slot = dt_object__slot(fn->object, (u64)address)) || slot->kind != DT_RELOC_SLOT)
		return false;
	if (!get_global_var_type(fn->info, fn->unit, slot->value, &global))
		return false;
	answer->type = dt_type__pointer_to(global.type);
	return true;
}

/* Or an outgoing argument. With no variables to go by, what an address may reach could be one. */
static bool is_spill(const struct dt_function *fn, struct dt_ref address)
{
	return fn->type && dt_ref__is_frame(fn, address) &&
	       (dt_function__knows_variables(fn) || dt_slot_key(address) < fn->lowest_object);
}

static bool stores_vtable(const struct dt_function *fn, u32 insn)
{
	const struct dt_node *node = dt_function__node(fn, fn->sites[insn].stored.node);
	const struct dt_symbol *symbol;
	s64 address;

	/* A class with a virtual base takes them from a table. */
	if (!dt_ref__constant(fn,
			      node->kind == DT_NODE_LOAD ? node->inputs[0] : fn->sites[insn].stored,
			      &address) ||
	    !(symbol = dt_symtab__find(&fn->object->data, (u64)address)))
		return false;
	return dt_starts_with(symbol->name, node->kind == DT_NODE_LOAD ? "_ZTT" : "_ZTV");
}

/* Compilers give one place in the frame to several objects in turn, and are loose about when. */
static bool is_doubtful_on_stack(const struct dt_function *fn, u32 insn,
				 const struct dt_choice *choice, const struct dt_answer *answer)
{
	const struct dt_place *inner = &choice->inner;

	if (!fn->language->has_classes || !dt_ref__is_frame(fn, fn->sites[insn].address) ||
	    (answer->field && strstr(answer->field, "_vptr")))
		return false;
	return (answer->field && stores_vtable(fn, insn)) ||
	       dt_function__may_be_opaque(
		       fn, fn->sites[insn].address, insn, choice->owner.type,
		       inner->rules & DT_BY(STACK_OBJECT) && inner->pointer->fact != DT_NONE &&
			       fn->facts.at[inner->pointer->fact].kind != DT_FACT_OBJECT);
}

static enum dt_verdict judge(const struct dt_function *fn, u32 index, struct dt_answer *answer)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_choice choice;
	enum dt_verdict verdict;

	if (!dt_insn__touches_memory(insn))
		return insn->flags & DT_STACK ? DT_STACK_OPERATION : DT_NO_MEM_OPS;
	if (moves_canary(fn, index))
		return DT_STACK_CANARY;
	verdict = dt_function__choose(fn, fn->sites[index].address, index, dt_insn__touch(insn),
				      &choice);
	if (verdict == DT_TYPED && fn->is_folded && !choice.inner.pointer->global)
		return DT_AMBIGUOUS;
	if (verdict == DT_TYPED)
		describe(fn, index, &choice, answer);
	if (verdict == DT_TYPED && is_doubtful_on_stack(fn, index, &choice, answer)) {
		answer->type = NULL;
		answer->field = NULL;
		answer->offset = answer->rules = 0;
		return DT_AMBIGUOUS;
	}
	if (verdict == DT_TYPED || describe_got_entry(fn, index, answer))
		return DT_TYPED;
	if (verdict == DT_NO_VAR && fn->sites[index].is_table && fn->type) {
		answer->type = dt_debuginfo__jump_table(fn->info);
		return DT_TYPED;
	}
	if (verdict == DT_NO_VAR && is_spill(fn, fn->sites[index].address))
		return DT_STACK_OPERATION;
	if (verdict != DT_NO_VAR)
		return verdict;
	if (fn->language->is_assembly)
		return DT_ASM_CODE;
	if (fn->type)
		return DT_NO_VAR;
	return !fn->info->loader ? DT_NO_DBGINFO : fn->unit ? DT_ASM_CODE : DT_NO_CUINFO;
}

static void find_storage(const struct dt_function *fn, struct dt_ref ref, struct dt_answer *answer)
{
	s64 address;

	answer->is_private = dt_ref__is_frame(fn, ref);
	if (answer->is_private || !dt_ref__constant(fn, ref, &address))
		return;
	answer->is_private = (u64)address - DT_TLS_SPACE < DT_TLS_SPACE ||
			     dt_section__contains(fn->object->percpu, (u64)address);
	/* A module's sections are at made-up addresses. */
	if (!answer->is_private && !fn->object->is_module &&
	    dt_object__section_at(fn->object, (u64)address))
		answer->data_address = (u64)address;
}

void dt_function__answer(const struct dt_function *fn, u32 index, struct dt_answer *answer)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];
	const struct dt_disasm_line *line = &fn->listing.lines.at[fn->sites[index].line];

	*answer = (struct dt_answer){
		.address = insn->address,
		.block = fn->sites[index].block,
		.size = insn->size,
		.reads = insn->flags & DT_READS,
		.writes = insn->flags & DT_WRITES,
		.is_atomic = insn->flags & DT_ATOMIC,
	};
	strncat(answer->mnemonic, line->name, sizeof(answer->mnemonic) - 1);
	answer->verdict = judge(fn, index, answer);
	if (answer->verdict == DT_TYPED)
		find_storage(fn, fn->sites[index].address, answer);
}
