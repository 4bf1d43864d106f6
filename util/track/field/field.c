// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/field/field.h"

#include "track/field/bit-fields.h"
#include "track/field/evidence.h"
#include "track/flow/conditions.h"
#include "track/infer/uses.h"

/* In instructions on each side, for the moves that copy one struct. */
#define MAX_MOVES 16
/* In bytes. Compilers copy and clear less than this with plain moves. */
#define MIN_STRING 64

struct naming {
	const struct dt_function *fn;
	u32 insn;
	struct dt_ref address;
	const struct dt_choice *choice;
	struct dt_touch touch;
	bool is_pointer; /* the code goes on to use the word as an address */
	int best;
	struct dt_member_chain chain;
	unsigned int unsure_from; /* the step at which equally good variants part, or 0 */
	unsigned int parts_at;	  /* the same for any members */
};

static bool has_same_end(const struct dt_member_chain *a, const struct dt_member_chain *b)
{
	const struct dt_member *own = dt_member_chain__leaf(a)->member,
			       *their = dt_member_chain__leaf(b)->member;

	return own && their && own->name && their->name &&
	       (!strcmp(own->name, their->name) || (own->bits && their->bits));
}

static void note_doubt(struct naming *naming, const struct dt_member_chain *other)
{
	for (unsigned int i = 1; i < DT_MIN(naming->chain.depth, other->depth); i++) {
		const struct dt_member *own = naming->chain.steps[i].member,
				       *their = other->steps[i].member;

		if (own == their)
			continue;
		if (!has_same_end(&naming->chain, other))
			naming->parts_at = naming->parts_at ? DT_MIN(naming->parts_at, i) : i;
		if ((own && their && own->role >= DT_VARIANT && their->role >= DT_VARIANT) ||
		    dt_type__is_template(dt_type__body(other->steps[i - 1].type),
					 naming->fn->language->variant_unions))
			naming->unsure_from =
				naming->unsure_from ? DT_MIN(naming->unsure_from, i) : i;
		return;
	}
}

/* Whether the code's index can only be into an array, and the chain leads through such a one. */
static bool suits_index(const struct dt_member_chain *chain, const struct dt_place *inner)
{
	u32 stride = inner->pointer->stride;

	for (unsigned int i = 1; stride && stride < dt_type__size(inner->type) && i < chain->depth;
	     i++) {
		if (!chain->steps[i].member && dt_type__size(chain->steps[i].type) == stride)
			return true;
	}
	return false;
}

/* Whether it is one of a union's pointers, and the code uses the word as just such a one. */
static bool suits_use(const struct naming *naming, const struct dt_member_chain *chain)
{
	bool is_in_union = false;

	for (unsigned int i = 0; i + 1 < chain->depth; i++)
		is_in_union |= dt_type__is(chain->steps[i].type, DT_TYPE_UNION);
	return is_in_union && dt_type__is(dt_member_chain__leaf(chain)->type, DT_TYPE_POINTER) &&
	       dt_function__loads_pointer_to(naming->fn, naming->insn, naming->address,
					     dt_member_chain__pointee(chain));
}

/* In a union, it takes the member that the evidence leads through, else the one that suits best. */
static bool note_name(const struct dt_member_chain *chain, void *context)
{
	struct naming *naming = context;
	const struct dt_place *inner = &naming->choice->inner;
	int merit = (int)dt_member_chain__fit(chain, naming->touch);

	merit = merit * 2 + (naming->is_pointer &&
			     dt_type__is(dt_member_chain__leaf(chain)->type, DT_TYPE_POINTER));
	if (merit > 1 && dt_member_chain__passes(chain, inner->type, chain->offset - inner->offset))
		merit += 100;
	merit = merit * 2 + (dt_member_chain__leaf(chain)->member &&
			     dt_member_chain__leaf(chain)->member->role == DT_DISCRIMINANT &&
			     naming->touch.size < DT_POINTER_SIZE);
	merit = merit * 2 + suits_index(chain, inner);
	merit = merit * 2 + suits_use(naming, chain);
	if (!dt_function__allows(naming->fn, naming->insn, naming->address, chain))
		merit = 0;
	if (merit == naming->best)
		note_doubt(naming, chain);
	if (merit > naming->best) {
		naming->best = merit;
		naming->unsure_from = naming->parts_at = 0;
		memcpy(naming->chain.steps, chain->steps, chain->depth * sizeof(*chain->steps));
		naming->chain.depth = chain->depth;
		naming->chain.offset = chain->offset;
		naming->chain.in_hole = chain->in_hole;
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
static unsigned int first_shown_step(const struct dt_member_chain *chain, struct dt_type *evident)
{
	const char *values = dt_type__language(dt_type__body(chain->steps[0].type))->value_members;
	unsigned int shown = 0;
	bool is_stored = false;

	for (unsigned int i = 0; i + 1 < chain->depth; i++) {
		struct dt_type *body = dt_type__body(chain->steps[i].type);
		const struct dt_member *member = chain->steps[i].member;

		is_stored |= member && member->name && values && dt_is_one_of(member->name, values);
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
	struct dt_member_chain *chain = &naming->chain;
	struct dt_step *leaf = &chain->steps[chain->depth - 1];
	unsigned int first = first_shown_step(chain, naming->choice->inner.type);
	DT_SCOPED_TEXT name = { 0 };

	if (leaf->member && leaf->member->bits) {
		struct dt_member *meant = dt_function__bit_field(fn, naming->insn, chain);

		if (meant && meant != leaf->member)
			answer->offset = (u64)leaf[-1].start + meant->offset;
		leaf->member = meant ? meant : leaf->member;
	}
	if (naming->unsure_from > first)
		chain->depth = naming->unsure_from;
	answer->type = chain->steps[first].type;
	answer->offset -= (u64)chain->steps[first].start;
	chain->depth -= first;
	memmove(chain->steps, chain->steps + first, chain->depth * sizeof(*chain->steps));
	dt_member_chain__name(chain, &name);
	if (naming->unsure_from > first)
		dt_text__add(&name, name.length ? ".(some variant)" : "(some variant)");
	if (name.length)
		answer->field = dt_arena__strndup(&fn->info->arena, name.bytes, name.length);
}

void dt_function__describe(const struct dt_function *fn, u32 insn, const struct dt_choice *choice,
			   struct dt_answer *answer)
{
	struct dt_type *element;
	struct naming naming;

	naming.fn = fn;
	naming.insn = insn;
	naming.address = fn->refs[insn].address;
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
	    fn->runtime->is_null_check(&fn->listing.lines.at[fn->refs[insn].line]))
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

static bool has_name(const struct dt_step *step)
{
	return step->member && step->member->name;
}

/* How far a run of moves in the block goes, up or down from this one, with no gap. */
static s64 end_of_moves(const struct dt_function *fn, u32 insn, bool is_upward)
{
	const struct dt_block *block = dt_function__block_of(fn, insn);
	const struct dt_insn *insns = fn->program.insns.at;
	struct dt_ref own = fn->refs[insn].address;
	s64 end = own.offset + (is_upward ? insns[insn].size : 0), before;

	do {
		before = end;
		for (u32 i = DT_MAX(block->first, insn - DT_MIN(insn, MAX_MOVES));
		     i < DT_MIN(block->end, insn + MAX_MOVES); i++) {
			s64 start = fn->refs[i].address.offset;

			if (fn->refs[i].address.node == own.node && start <= end &&
			    start + insns[i].size >= end &&
			    !((insns[i].flags ^ insns[insn].flags) & (DT_READS | DT_WRITES)))
				end = is_upward ? start + insns[i].size : start;
		}
	} while (end != before);
	return end - own.offset;
}

/* A string instruction that starts in no array goes through a struct that is large enough. */
static unsigned int depth_of_string(const struct dt_member_chain *chain)
{
	unsigned int depth = chain->depth;

	while (depth > 1 && dt_type__size(chain->steps[depth - 1].type) < MIN_STRING)
		depth--;
	return dt_type__is(chain->steps[depth - 1].type, DT_TYPE_STRUCT) ? depth : chain->depth;
}

/* Wide moves of all the members of a struct are about none of them. */
static unsigned int depth_of_access(const struct naming *naming)
{
	const struct dt_member_chain *chain = &naming->chain;
	s64 start, end;

	if (naming->fn->program.insns.at[naming->insn].flags & DT_REPEATS)
		return depth_of_string(chain);
	if (naming->touch.size <= dt_type__size(dt_member_chain__leaf(chain)->type))
		return chain->depth;
	start = chain->offset + end_of_moves(naming->fn, naming->insn, false);
	end = chain->offset + end_of_moves(naming->fn, naming->insn, true);
	for (unsigned int i = 0; i < chain->depth; i++) {
		const struct dt_step *step = &chain->steps[i];
		s64 step_end = step->start + (s64)dt_type__size(step->type);

		if (step->start >= start && step_end <= end &&
		    step_end >= chain->offset + naming->touch.size &&
		    dt_type__is(step->type, DT_TYPE_STRUCT) &&
		    dt_type__body(step->type)->nr_members > 1)
			return i + 1;
	}
	return chain->depth;
}

bool dt_function__find_member(const struct dt_function *fn, u32 insn, struct dt_ref address,
			      const struct dt_choice *choice, bool is_pointer,
			      struct dt_member_chain *chain)
{
	static struct dt_member several_bit_fields = { .name = "(bit-fields)" };
	struct naming naming;
	struct dt_step *leaf;

	naming.fn = fn;
	naming.insn = insn;
	naming.address = address;
	naming.choice = choice;
	naming.touch = is_pointer ? (struct dt_touch){ DT_POINTER_SIZE, false } :
				    dt_insn__touch(&fn->program.insns.at[insn]);
	naming.is_pointer = is_pointer || is_dereferenced(fn, insn);
	naming.best = -1;
	dt_type__walk(choice->owner.type, choice->owner.offset, note_name, &naming);
	if (naming.best < 0)
		return false;
	leaf = &naming.chain.steps[naming.chain.depth - 1];
	if (!is_pointer && leaf->member && leaf->member->bits &&
	    !(leaf->member = dt_function__bit_field(fn, insn, &naming.chain)))
		leaf->member = &several_bit_fields;
	chain->depth = is_pointer ? naming.chain.depth : depth_of_access(&naming);
	/* A union with no name leaves nothing to stop at. */
	if (naming.parts_at &&
	    (naming.unsure_from || has_name(&naming.chain.steps[naming.parts_at - 1])))
		chain->depth = DT_MIN(chain->depth, naming.parts_at);
	chain->offset = naming.chain.offset;
	chain->in_hole = naming.chain.in_hole;
	memcpy(chain->steps, naming.chain.steps, chain->depth * sizeof(*chain->steps));
	return true;
}
