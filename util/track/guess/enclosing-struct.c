// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/enclosing-struct.h"

#include "track/infer/choose.h"
#include "track/infer/facts.h"

/* Among more structs than this, as hold a list_head or a lock, some other one fits by chance. */
#define MAX_TRIED 1500
/* Among at most this many, one that the code nearby deals with beats the others that fit. */
#define FEW_TRIED 64
/* Functions on each side, which mostly come from the same source file. */
#define NEARBY 12
/* An array needs this many pairs of accesses to one field of two elements. With fewer, headers pass
 * for arrays. */
#define MIN_REPEATS 2
/* These bound the time for one value. A search that meets the first two gives no answer. */
#define MAX_FITTING 64
#define MAX_DEPTH 6
#define MAX_CLUES 64

/* Something that is known to be at an offset from the value. */
struct clue {
	s64 offset;
	struct dt_touch touch;
	struct dt_type *object;	 /* the struct that starts there, or NULL */
	struct dt_type *pointee; /* the struct that the word there points to, or NULL */
	u32 word;		 /* its node, if it is dereferenced; else DT_NODE_NONE */
};

struct access {
	u64 node; /* the sort key */
	u32 insn;
};

typedef DT_VEC(struct access) accesses;

/* A type, and how far into it the value points. */
struct step {
	struct dt_type *type;
	s64 at;
};

struct search {
	struct dt_function *fn;
	const accesses *all;
	struct clue clues[MAX_CLUES];
	u32 nr_clues;
	size_t tries_left;
	struct step path[MAX_DEPTH + 1];   /* from the object outwards, to the type that is tried */
	struct step common[MAX_DEPTH + 1]; /* what the paths to all that fit start with */
	int nr_common;
	struct step fitting[MAX_FITTING];
	u32 nr_fitting;
	bool is_cut;
};

struct matching {
	const struct search *search;
	const struct clue *clue;
	bool matches;
};

static bool is_related(struct dt_type *a, struct dt_type *b)
{
	a = dt_type__complete(a);
	return !dt_type__is_aggregate(a) || dt_type__embeds(a, 0, b, 0) ||
	       dt_type__embeds(b, 0, a, 0);
}

static const struct access *accesses_of(const accesses *all, u32 node, const struct access **end)
{
	*end = all->at + dt_vec__count_up_to(all, node);
	return all->at + (node ? dt_vec__count_up_to(all, node - 1) : 0);
}

/* Whether what the code does with a pointer makes sense for one to this type. */
static bool suits_accesses(const struct search *s, struct dt_type *pointee, u32 node)
{
	const struct access *end, *access = accesses_of(s->all, node, &end);

	pointee = dt_type__complete(pointee);
	for (; access < end && !dt_type__is(pointee, DT_TYPE_VOID); access++) {
		s64 offset = s->fn->refs[access->insn].address.offset;
		struct dt_touch touch = dt_insn__touch(&s->fn->program.insns.at[access->insn]);

		if (dt_type__is(pointee, DT_TYPE_FUNCTION) ||
		    ((u64)offset < dt_type__size(pointee) && dt_type__is_aggregate(pointee) &&
		     !dt_type__fit(pointee, offset, touch)))
			return false;
	}
	return true;
}

static bool note_match(const struct dt_member_chain *chain, void *context)
{
	struct dt_type *leaf = dt_type__body(dt_member_chain__leaf(chain)->type);
	struct matching *m = context;
	const struct clue *clue = m->clue;
	enum dt_fit fit = dt_member_chain__fit(chain, clue->touch);

	if (clue->word || clue->pointee)
		m->matches = fit >= DT_FIT_SIZE && leaf->kind == DT_TYPE_POINTER &&
			     (!clue->pointee || is_related(dt_type__target(leaf), clue->pointee)) &&
			     suits_accesses(m->search, dt_type__target(leaf), clue->word);
	else
		m->matches = fit != DT_FIT_NONE &&
			     (fit != DT_FIT_PART || clue->touch.size == 1 ||
			      chain->offset == dt_member_chain__leaf(chain)->start);
	return !m->matches;
}

static bool matches(const struct search *s, const struct clue *clue, struct dt_type *type,
		    s64 offset)
{
	struct matching m = { s, clue, false };

	if (clue->object)
		return dt_type__embeds(type, offset, clue->object, 0);
	dt_type__walk(type, offset, note_match, &m);
	return m.matches;
}

static bool is_used_by(const struct dt_function *fn, struct dt_type *type)
{
	dt_vec_for_each(fact, &fn->facts) {
		if (dt_type__body(fact->type) == type)
			return true;
	}
	return false;
}

static bool is_same_step(struct step a, struct step b)
{
	return a.at == b.at && dt_type__same(a.type, b.type);
}

static void note_fitting(struct search *s, int depth)
{
	int same = 0;

	for (u32 i = 0; i < s->nr_fitting; i++) {
		if (is_same_step(s->fitting[i], s->path[depth]))
			return;
	}
	if (!s->nr_fitting)
		memcpy(s->common, s->path, sizeof(s->common));
	while (same <= depth && (!s->nr_fitting || same < s->nr_common) &&
	       is_same_step(s->common[same], s->path[same]))
		same++;
	s->nr_common = same;
	s->is_cut |= s->nr_fitting == MAX_FITTING;
	if (!s->is_cut)
		s->fitting[s->nr_fitting++] = s->path[depth];
}

static bool points_to(struct dt_type *pointer, struct dt_type *type)
{
	return dt_type__is(pointer, DT_TYPE_POINTER) &&
	       dt_type__body(dt_type__target(dt_type__body(pointer))) == type;
}

static bool is_in_prototype(struct dt_type *function, struct dt_type *type)
{
	const struct dt_prototype *prototype = dt_type__prototype(function);

	for (u32 i = 0; i < prototype->count; i++) {
		if (points_to(prototype->parameters[i].declared.type, type))
			return true;
	}
	return points_to(dt_type__target(function), type);
}

static bool is_used_nearby(const struct dt_function *fn, struct dt_type *type)
{
	const struct dt_symtab *symtab = &fn->object->functions;
	size_t own = dt_vec__count_up_to(&symtab->symbols, fn->entry);

	for (size_t i = own - DT_MIN(own, NEARBY); i < DT_MIN(own + NEARBY, symtab->symbols.count);
	     i++) {
		struct dt_type *function =
			dt_unit__function_at(fn->unit, symtab->symbols.at[i].start);

		if (function && is_in_prototype(function, type))
			return true;
	}
	return false;
}

/* The type is NULL unless just one of those that fit is so. */
static struct step sole_fitting(const struct search *s,
				bool (*is_so)(const struct dt_function *fn, struct dt_type *type))
{
	struct step found = { 0 };

	for (u32 i = 0; i < s->nr_fitting; i++) {
		if (!is_so(s->fn, s->fitting[i].type))
			continue;
		if (found.type)
			return (struct step){ 0 };
		found = s->fitting[i];
	}
	return found;
}

/* Where several fit, they may still agree on a part, as all IP sockets do on struct inet_sock. */
static struct step conclude(const struct search *s)
{
	struct step found = { 0 };

	if (s->is_cut || !s->nr_fitting)
		return found;
	if (s->nr_fitting > 1 && MAX_TRIED - s->tries_left <= FEW_TRIED) {
		found = sole_fitting(s, is_used_by);
		found = found.type ? found : sole_fitting(s, is_used_nearby);
	}
	return found.type || s->nr_common < 2 ? found : s->common[s->nr_common - 1];
}

/* As in code that fills `insn[0]` to `insn[4]`. A header and what follows it repeat no field. */
static bool fits_as_array(const struct search *s, struct step element)
{
	s64 size = (s64)dt_type__size(element.type);
	u32 repeats = 0;

	for (const struct clue *clue = s->clues; clue < s->clues + s->nr_clues; clue++) {
		s64 offset = dt_add(element.at, clue->offset);

		if (offset < 0 || !matches(s, clue, element.type, offset % size) ||
		    dt_type__fit(element.type, offset % size, clue->touch) == DT_FIT_PART)
			return false;
		for (const struct clue *other = s->clues; other < clue && clue->touch.size; other++)
			repeats += other->offset != clue->offset &&
				   other->touch.size == clue->touch.size &&
				   dt_sub(clue->offset, other->offset) % size == 0;
	}
	return repeats >= MIN_REPEATS && dt_type__body(element.type)->nr_members > 2;
}

/* The value points `at` bytes into the type. */
static void try_type(struct search *s, struct dt_type *type, s64 at, int depth)
{
	s64 size = (s64)dt_type__size(type);
	DT_SCOPED dt_holders holders = { 0 };
	bool holds_all = true;

	s->path[depth] = (struct step){ type, at };
	for (const struct clue *clue = s->clues; clue < s->clues + s->nr_clues; clue++) {
		s64 offset = dt_add(at, clue->offset);
		bool is_inside =
			offset >= 0 && offset < size &&
			(!clue->object || (s64)dt_type__size(clue->object) <= size - offset);

		if (is_inside && depth && !matches(s, clue, type, offset))
			return;
		holds_all &=
			is_inside || (depth && offset >= size && matches(s, clue, type, offset));
	}
	if (holds_all && depth && type->tag) {
		note_fitting(s, depth);
		return;
	}
	s->is_cut |=
		depth == MAX_DEPTH || !dt_unit__holders(s->fn->unit, type, s->tries_left, &holders);
	s->tries_left -= holders.count;
	for (size_t i = 0; i < holders.count && !s->is_cut; i++)
		try_type(s, holders.at[i].type, dt_add(at, (s64)holders.at[i].offset), depth + 1);
}

static void add_clue(struct search *s, struct clue clue)
{
	for (const struct clue *known = s->clues; known < s->clues + s->nr_clues; known++) {
		if (known->offset == clue.offset && known->touch.size == clue.touch.size &&
		    known->object == clue.object && known->pointee == clue.pointee &&
		    known->word == clue.word)
			return;
	}
	if (s->nr_clues < MAX_CLUES)
		s->clues[s->nr_clues++] = clue;
}

/* The struct that a word is used as a pointer to, or NULL. */
static struct dt_type *pointee_of(const struct dt_function *fn, struct dt_ref word)
{
	for (u32 next = dt_function__node(fn, word.node)->facts; next && word.node > DT_NODE_CFA;
	     next = fn->facts.at[next - 1].next) {
		const struct dt_fact *fact = &fn->facts.at[next - 1];

		if (fact->offset == -(s64)word.offset && fact->kind <= DT_FROM_PASSING &&
		    dt_type__is_aggregate(fact->type) && dt_type__size(fact->type))
			return fact->type;
	}
	return NULL;
}

static void add_access(struct search *s, u32 index)
{
	const struct dt_function *fn = s->fn;
	const struct access *end;
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_ref word = dt_function__word_moved(fn, index);
	struct clue clue = { .offset = fn->refs[index].address.offset,
			     .touch = dt_insn__touch(insn) };

	if (insn->size == DT_POINTER_SIZE) {
		clue.pointee = pointee_of(fn, word);
		if (insn->flags & DT_READS && accesses_of(s->all, word.node, &end) < end)
			clue.word = word.node;
	}
	add_clue(s, clue);
}

/* The largest struct that the value is known to point into or beside. */
static bool find_member(struct search *s, u32 node, u32 insn, struct dt_pointer *member)
{
	struct dt_pointers all;

	dt_function__gather_but_globals(s->fn, (struct dt_ref){ node, 0 }, insn, &all);
	for (struct dt_pointer *p = all.at; p < all.at + all.count; p++) {
		p->type = dt_type__complete(p->type);
		if (p->fact != DT_NONE && s->fn->facts.at[p->fact].kind == DT_FROM_HOLDING)
			return false;
		if (p->stride || p->flags & ~DT_STEPPED || !dt_type__is_aggregate(p->type) ||
		    p->rules & DT_BY(UNION) || !dt_type__size(p->type))
			continue;
		add_clue(s, (struct clue){ .offset = dt_sub(0, p->offset), .object = p->type });
		if (!member->type || dt_type__size(p->type) > dt_type__size(member->type))
			*member = *p;
	}
	return member->type != NULL;
}

static u32 first_unplaced(const struct dt_function *fn, const struct access *first,
			  const struct access *end)
{
	struct dt_choice choice;

	for (const struct access *access = first; access < end; access++) {
		u32 insn = access->insn;

		if (dt_function__choose(fn, fn->refs[insn].address, insn,
					dt_insn__touch(&fn->program.insns.at[insn]),
					&choice) == DT_BAD_OFFSET)
			return insn;
	}
	return DT_NONE;
}

static bool find_holder(struct dt_function *fn, const accesses *all, const struct access *first,
			const struct access *end)
{
	u32 node = (u32)first->node, insn = first_unplaced(fn, first, end);
	struct search s = { .fn = fn, .all = all, .tries_left = MAX_TRIED };
	struct dt_pointer member = { 0 };
	struct dt_fact fact;
	struct step found;

	if (insn == DT_NONE || !find_member(&s, node, insn, &member))
		return false;
	for (const struct access *access = first; access < end; access++)
		add_access(&s, access->insn);
	try_type(&s, member.type, member.offset, 0);
	found = conclude(&s);
	if (found.type) {
		fact = dt_fact__at(insn, DT_FROM_HOLDING, found.type, member.rules | DT_BY(HOLDER));
	} else if (!s.is_cut && !s.nr_fitting && fits_as_array(&s, s.path[0])) {
		found = s.path[0];
		fact = dt_fact__at(insn, DT_FROM_HOLDING, found.type, member.rules | DT_BY(ARRAY));
	} else {
		return false;
	}
	fact.offset = found.at;
	return dt_function__add_fact(fn, (struct dt_ref){ node, 0 }, fact) != DT_NONE;
}

bool dt_function__find_holders(struct dt_function *fn)
{
	DT_SCOPED accesses all = { 0 };
	bool found = false;

	if (!fn->unit || !fn->unit->lists_all_holders)
		return false;
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		enum dt_node_kind kind = dt_ref__kind(fn, fn->refs[i].address);

		if (kind >= DT_NODE_OPAQUE && kind != DT_NODE_SUM)
			dt_vec__add(&all, (struct access){ fn->refs[i].address.node, i });
	}
	dt_vec__sort_by_key(&all);
	for (size_t first = 0, end; first < all.count; first = end) {
		end = dt_vec__count_up_to(&all, all.at[first].node);
		found |= find_holder(fn, &all, &all.at[first], all.at + end);
	}
	return found;
}
