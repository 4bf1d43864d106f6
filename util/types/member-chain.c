// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/member-chain.h"

#include "types/class.h"

/* Unions in unions multiply the chains. Real types have a few dozen at most. */
#define MAX_STEPS 4096

struct walk {
	struct dt_member_chain chain;
	bool (*visit)(const struct dt_member_chain *chain, void *context);
	void *context;
	unsigned int steps_left;
	bool is_over;
};

static void finish(struct walk *walk, bool in_hole)
{
	walk->chain.in_hole = in_hole;
	walk->is_over = !walk->visit(&walk->chain, walk->context);
}

static bool descend(struct walk *walk, struct dt_step step);

static bool descend_array(struct walk *walk, const struct dt_step *step, struct dt_type *array)
{
	struct dt_type *element = dt_type__complete(dt_type__target(array));
	u64 size = dt_type__size(element), at = (u64)(walk->chain.offset - step->start);

	/* `tail[1]` is the old way to write `tail[]`. */
	if (!size || (at / size >= array->count && !(step->is_open && array->count <= 1)))
		return false;
	return descend(walk, (struct dt_step){ element, NULL, step->start + (s64)(at / size * size),
					       false });
}

static bool descend_members(struct walk *walk, const struct dt_step *step, struct dt_type *body)
{
	struct dt_member *members = dt_type__members(body);
	u64 at = (u64)(walk->chain.offset - step->start);
	size_t end = dt_count_up_to(members, body->nr_members, sizeof(*members), at), first = end;
	bool found = false;

	/* Besides the nearest members, a bit-field may reach here, or a base around an empty one.
	 */
	while (first && (body->overlaps || members[first - 1].offset == members[end - 1].offset ||
			 members[first - 1].is_base ||
			 (members[first - 1].bits && at - members[first - 1].offset < 8)))
		first--;
	for (size_t i = first; i < end && !walk->is_over; i++) {
		struct dt_member *member = &members[i];
		bool is_open = step->is_open && (body->overlaps || i + 1 == body->nr_members);

		if (at - member->offset < dt_member__size(body, member) ||
		    (is_open && !member->bits) ||
		    (member->name && dt_type__is_opaque(dt_member__type(body, member))))
			found |= descend(walk,
					 (struct dt_step){ dt_member__type(body, member), member,
							   step->start + (s64)member->offset,
							   is_open });
	}
	return found;
}

/* A whole object has its virtual base at a fixed place. The outermost one is taken for whole. */
static bool descend_virtual_base(struct walk *walk, const struct dt_step *step)
{
	struct dt_member *base = !(step->member && step->member->is_base) &&
						 dt_type__language(step->type)->has_classes ?
					 dt_class__sole_virtual_base(step->type) :
					 NULL;
	s64 start = base ? step->start + (s64)base->offset : 0;

	return base && walk->chain.offset >= start &&
	       descend(walk, (struct dt_step){ base->type, base, start, false });
}

/* Returns whether any chain was visited. */
static bool descend(struct walk *walk, struct dt_step step)
{
	struct dt_type *body = dt_type__body(step.type);
	bool is_inside = (u64)(walk->chain.offset - step.start) < dt_type__size(body), found;

	if (walk->chain.depth == DT_MAX_NESTING || !walk->steps_left)
		return false;
	walk->steps_left--;
	walk->chain.steps[walk->chain.depth++] = step;
	if (body->kind == DT_TYPE_ARRAY) {
		found = descend_array(walk, &step, body);
	} else if (step.member && step.member->name && dt_type__is_opaque(body)) {
		const struct dt_step *holder = &walk->chain.steps[walk->chain.depth - 2];

		found = (u64)(walk->chain.offset - holder->start) < dt_type__size(holder->type);
		if (found)
			finish(walk, false);
	} else if (dt_type__is_aggregate(body)) {
		found = (is_inside && descend_virtual_base(walk, &step)) ||
			descend_members(walk, &step, body);
		if (!found && is_inside && !walk->is_over) {
			finish(walk, true);
			found = true;
		}
	} else {
		found = is_inside || (step.member && step.member->bits);
		if (found)
			finish(walk, false);
	}
	walk->chain.depth--;
	return found;
}

void dt_type__walk(struct dt_type *type, s64 offset,
		   bool (*visit)(const struct dt_member_chain *chain, void *context), void *context)
{
	struct walk walk;

	if ((u64)offset > DT_MAX_TYPE_SIZE)
		return;
	walk.chain.depth = 0;
	walk.chain.offset = offset;
	walk.visit = visit;
	walk.context = context;
	walk.steps_left = MAX_STEPS;
	walk.is_over = false;
	descend(&walk, (struct dt_step){ type, NULL, 0, true });
}

static bool note_sole(const struct dt_member_chain *chain, void *context)
{
	struct dt_member_chain *sole = context;
	bool is_first = !sole->depth;

	*sole = *chain;
	sole->in_hole |= !is_first;
	return is_first;
}

bool dt_type__sole_chain(struct dt_type *type, s64 offset, struct dt_member_chain *chain)
{
	chain->depth = 0;
	dt_type__walk(type, offset, note_sole, chain);
	return chain->depth && !chain->in_hole;
}

static bool is_open_array(const struct dt_step *step)
{
	return step->is_open && dt_type__is(step->type, DT_TYPE_ARRAY) &&
	       dt_type__body(step->type)->count <= 1;
}

static bool has_room(const struct dt_member_chain *chain, u64 size)
{
	for (unsigned int i = 0; i < chain->depth; i++) {
		if (is_open_array(&chain->steps[i]))
			return true;
	}
	return (u64)chain->offset + size <= dt_type__size(chain->steps[0].type);
}

enum dt_fit dt_member_chain__fit(const struct dt_member_chain *chain, struct dt_touch touch)
{
	const struct dt_step *leaf = dt_member_chain__leaf(chain);
	u64 at = (u64)(chain->offset - leaf->start), size = dt_type__size(leaf->type);

	if (chain->in_hole)
		return DT_FIT_NONE;
	if (dt_type__is_opaque(leaf->type))
		return DT_FIT_RAW;
	if (leaf->member && leaf->member->bits)
		return touch.size > DT_MAX(size, 4) ? DT_FIT_SPAN :
		       touch.is_float		    ? DT_FIT_PART :
						      DT_FIT_EXACT;
	if (size == 1 && !leaf->member && touch.size <= 1)
		return DT_FIT_BYTE;
	if (!at && (!touch.size || touch.size == size))
		return !touch.size || touch.is_float == dt_type__body(leaf->type)->is_float ?
			       DT_FIT_EXACT :
			       DT_FIT_SIZE;
	/* Code tests a pointer's tag bits, but has no use for half of one. */
	if ((touch.size > 1 || at) && touch.size < size && dt_type__is(leaf->type, DT_TYPE_POINTER))
		return DT_FIT_NONE;
	if (at + touch.size <= size)
		return DT_FIT_PART;
	if (at || !has_room(chain, touch.size))
		return DT_FIT_NONE;
	return size == 1 && !leaf->member ? DT_FIT_RAW : DT_FIT_SPAN;
}

struct fitting {
	struct dt_touch touch;
	enum dt_fit best;
};

static bool note_fit(const struct dt_member_chain *chain, void *context)
{
	struct fitting *fitting = context;
	enum dt_fit fit = dt_member_chain__fit(chain, fitting->touch);

	fitting->best = DT_MAX(fitting->best, fit);
	return fit != DT_FIT_EXACT;
}

enum dt_fit dt_type__fit(struct dt_type *type, s64 offset, struct dt_touch touch)
{
	struct fitting fitting = { touch, DT_FIT_NONE };

	dt_type__walk(type, offset, note_fit, &fitting);
	return fitting.best;
}

bool dt_member_chain__passes(const struct dt_member_chain *chain, struct dt_type *type, s64 start)
{
	for (unsigned int i = 0; i < chain->depth; i++) {
		if (chain->steps[i].start == start && dt_type__same(chain->steps[i].type, type))
			return true;
	}
	return false;
}

struct embedding {
	struct dt_type *inner;
	s64 start;
	bool found;
};

static bool note_embedding(const struct dt_member_chain *chain, void *context)
{
	struct embedding *embedding = context;

	embedding->found = dt_member_chain__passes(chain, embedding->inner, embedding->start);
	return !embedding->found;
}

bool dt_type__embeds(struct dt_type *outer, s64 offset, struct dt_type *inner, s64 inner_offset)
{
	struct embedding embedding = { inner, dt_sub(offset, inner_offset), false };

	if (embedding.start >= 0)
		dt_type__walk(outer, offset, note_embedding, &embedding);
	return embedding.found;
}

void dt_member_chain__name(const struct dt_member_chain *chain, struct dt_text *name)
{
	size_t start = name->length;
	bool in_array = false;

	for (unsigned int i = 1; i < chain->depth; i++) {
		const struct dt_member *member = chain->steps[i].member;

		in_array |= !member;
		if (!member || !member->name)
			continue;
		if (name->length > start)
			dt_text__add(name, in_array ? "[]." : ".");
		in_array = false;
		dt_text__add(name, member->name);
		if (member->bits)
			dt_text__printf(name, ":%u", member->bits);
	}
}

struct dt_type *dt_member_chain__pointee(const struct dt_member_chain *chain)
{
	struct dt_type *pointee =
		dt_type__target(dt_type__body(dt_member_chain__leaf(chain)->type));
	const struct dt_language *language = dt_type__language(dt_type__body(chain->steps[0].type));

	for (unsigned int i = chain->depth - 1; language->raw_pointers && i--;) {
		struct dt_type *body = dt_type__body(chain->steps[i].type), *held;

		if (dt_type__is_template(body, language->raw_pointers) &&
		    (held = dt_type__argument(body)))
			return held;
	}
	/* To Fortran, an array whose bounds are known only at run time is its elements. */
	return language->first_index && !dt_type__size(pointee) ? dt_type__element(pointee) :
								  pointee;
}

struct word {
	struct dt_type *pointee;
	unsigned int paths;
};

static bool note_word(const struct dt_member_chain *chain, void *context)
{
	const struct dt_step *leaf = dt_member_chain__leaf(chain);
	struct dt_type *body = dt_type__body(leaf->type);
	struct word *word = context;

	if (chain->in_hole)
		return true;
	if (body->kind != DT_TYPE_POINTER || leaf->start != chain->offset)
		return true;
	if (!word->pointee || !dt_type__same(word->pointee, dt_member_chain__pointee(chain)))
		word->paths++;
	word->pointee = dt_member_chain__pointee(chain);
	return true;
}

struct dt_type *dt_type__pointee_at(struct dt_type *type, s64 offset)
{
	struct dt_type *body = dt_type__body(type);
	struct word word = { 0 };

	if (body->kind == DT_TYPE_POINTER || body->kind == DT_TYPE_SCALAR)
		return body->kind == DT_TYPE_POINTER && !offset ? dt_type__target(body) : NULL;
	dt_type__walk(type, offset, note_word, &word);
	return word.paths == 1 ? word.pointee : NULL;
}

static bool leads_to(struct dt_type *from, struct dt_type *to, int loads, unsigned int *steps_left)
{
	struct dt_type *body = dt_type__body(dt_type__element(from));
	struct dt_member *members = dt_type__is_aggregate(body) ? dt_type__members(body) : NULL;

	if (!*steps_left)
		return true;
	--*steps_left;
	if (body->kind == DT_TYPE_POINTER)
		return dt_type__same(dt_type__target(body), to) ||
		       (loads > 1 && leads_to(dt_type__target(body), to, loads - 1, steps_left));
	for (u32 i = 0; members && i < body->nr_members; i++) {
		if (leads_to(dt_member__type(body, &members[i]), to, loads, steps_left))
			return true;
	}
	return false;
}

bool dt_type__leads_to(struct dt_type *from, struct dt_type *to)
{
	unsigned int steps_left = MAX_STEPS / 8;

	return leads_to(from, to, 2, &steps_left);
}
