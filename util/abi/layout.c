// SPDX-License-Identifier: GPL-2.0-or-later
#include "abi/layout.h"

#include "types/member-chain.h"
#include "types/source-form.h"

#define MAX_ALIGNMENT (1 << 28) /* gcc's limit */
#define MAX_SCALAR_ALIGNMENT 16
#define CACHE_LINE 64 /* what the kernel aligns to, on nearly all machines */

static bool is_power_of_two(u64 value)
{
	return value && !(value & (value - 1));
}

static bool take_alignment(u64 stated, u64 *alignment)
{
	if (!is_power_of_two(stated) || stated > MAX_ALIGNMENT)
		return false;
	*alignment = stated;
	return true;
}

static u64 alignment_of_size(u64 size, u64 most)
{
	return size ? DT_MIN(size & -size, most) : 1;
}

static u64 scalar_alignment(struct dt_type *body)
{
	u64 size = dt_type__size(body);

	if (body->flavour == DT_MEMBER_POINTER)
		return DT_POINTER_SIZE;
	return alignment_of_size(body->flavour == DT_COMPLEX ? size / 2 : size,
				 MAX_SCALAR_ALIGNMENT);
}

static void read_abi(struct abi_layout *abi, struct dt_map *alignments, struct dt_type *type,
		     int depth);

/* _Atomic aligns a small struct to its size. */
static u64 raise_if_atomic(struct dt_qualified declared, u64 alignment)
{
	u64 size = dt_type__size(declared.type);

	return declared.qualifiers & DT_QUALIFIER_ATOMIC && is_power_of_two(size) &&
			       size <= MAX_SCALAR_ALIGNMENT ?
		       DT_MAX(alignment, size) :
		       alignment;
}

static u64 find_alignment(struct dt_map *alignments, struct dt_type *type, int depth)
{
	u64 alignment = (uintptr_t)dt_map__get(alignments, (uintptr_t)type);
	struct abi_layout abi;

	if (alignment)
		return alignment;
	if (depth > DT_MAX_TYPE_DEPTH)
		return 1;
	if (dt_type__is_aggregate(type) && type->kind != DT_TYPE_TYPEDEF) {
		/* A damaged struct may hold itself. */
		dt_map__set(alignments, (uintptr_t)type, (void *)1);
		read_abi(&abi, alignments, dt_type__complete(type), depth + 1);
		alignment = abi.alignment;
		abi_layout__free(&abi);
	} else if (take_alignment(dt_type__source_form(type)->alignment, &alignment)) {
		return alignment;
	} else if (type->flavour == DT_VECTOR) {
		alignment = alignment_of_size(dt_type__size(type), MAX_ALIGNMENT);
	} else if (type->kind == DT_TYPE_ARRAY || type->kind == DT_TYPE_TYPEDEF) {
		alignment = raise_if_atomic(
			dt_type__declared_target(type),
			find_alignment(alignments, dt_type__target(type), depth + 1));
	} else {
		alignment = scalar_alignment(type);
	}
	dt_map__set(alignments, (uintptr_t)type,
		    (void *)(uintptr_t)alignment); // NOLINT(performance-no-int-to-ptr)
	return alignment;
}

u64 type_alignment(struct dt_map *alignments, struct dt_type *type)
{
	return find_alignment(alignments, type, 0);
}

static struct abi_member read_member(struct abi_layout *abi, struct dt_map *alignments,
				     struct dt_member *member, int depth)
{
	struct abi_member m = { .member = member,
				.owner = abi->body,
				.type = dt_member__type(abi->body, member),
				.start = member->offset * 8 + member->first_bit };
	struct dt_member_form form = dt_member__form(abi->body, member);
	u64 natural = raise_if_atomic(dt_member__declared(abi->body, member),
				      find_alignment(alignments, m.type, depth));

	if (dt_type__language(abi->body)->has_exact_alignments)
		take_alignment(form.alignment, &natural);
	m.is_implicit = member->is_base || form.is_artificial;
	m.width = member->bits ? member->bits : dt_type__size(m.type) * 8;
	/* gcc repeats on a member the alignment that its type was given, and clang gives one that
	 * has no effect. */
	m.is_aligned_by_hand =
		take_alignment(form.alignment, &m.alignment) && m.alignment > natural;
	m.alignment = DT_MAX(m.alignment, natural);
	m.has_packed_type =
		member->offset % m.alignment && dt_type__is_aggregate(dt_type__element(m.type));
	m.alignment = m.has_packed_type ? 1 : m.alignment;
	abi->is_packed |= abi_member__place(&m, m.start) != m.start;
	return m;
}

/* An alignment above `least` that explains the gap: a cache line, else the smallest; or 0. */
static u64 alignment_for_gap(const struct abi_layout *abi, u64 end_bit, u64 start, u64 least)
{
	u64 end = dt_align(end_bit, 8) / 8;

	if (dt_align(end, CACHE_LINE) == start && abi->size % CACHE_LINE == 0)
		return CACHE_LINE;
	for (u64 alignment = least * 2; alignment <= MAX_ALIGNMENT && abi->size % alignment == 0;
	     alignment *= 2) {
		if (dt_align(end, alignment) == start)
			return alignment;
	}
	return 0;
}

/* Where alignments are not stated, those that leave a gap can be worked out. Returns the struct's.
 */
static u64 infer_alignments(struct abi_layout *abi)
{
	u64 end = 0, widest = 1;

	dt_vec_for_each(m, &abi->members) {
		if (!m->member->bits && abi_member__place(m, end) < m->start)
			m->is_aligned_by_hand = take_alignment(
				alignment_for_gap(abi, end, m->start / 8, m->alignment),
				&m->alignment);
		end = DT_MAX(end, abi_member__end(m));
		widest = DT_MAX(widest, m->alignment);
	}
	return dt_align(end, widest * 8) < abi->size * 8 ?
		       alignment_for_gap(abi, end, abi->size, widest) :
		       0;
}

void abi_layout__pack(struct abi_layout *abi)
{
	abi->is_packed = true;
	abi->is_aligned_by_hand = false;
	abi->alignment = 1;
	dt_vec_for_each(m, &abi->members) {
		m->alignment = m->is_aligned_by_hand ? m->alignment : 1;
		abi->alignment = DT_MAX(abi->alignment, m->alignment);
	}
}

static void read_abi(struct abi_layout *abi, struct dt_map *alignments, struct dt_type *type,
		     int depth)
{
	struct dt_member *members = dt_type__members(type);
	u64 given = 0;

	*abi = (struct abi_layout){ .body = dt_type__body(type),
				    .size = dt_type__size(type),
				    .alignment = 1 };
	for (u32 i = 0; i < abi->body->nr_members; i++)
		dt_vec__add(&abi->members, read_member(abi, alignments, &members[i], depth));
	if (abi->body->unit && !abi->body->unit->states_alignments && !abi->is_packed)
		given = infer_alignments(abi);
	dt_vec_for_each(m, &abi->members)
		abi->alignment = DT_MAX(abi->alignment, m->alignment);
	take_alignment(dt_type__source_form(abi->body)->alignment, &given);
	abi->is_packed |= dt_type__language(abi->body)->has_exact_alignments && given &&
			  given < abi->alignment;
	if (abi->is_packed || abi->size % abi->alignment)
		abi_layout__pack(abi);
	abi->is_aligned_by_hand = given > abi->alignment;
	abi->alignment = DT_MAX(abi->alignment, given);
	abi->has_end_byte = dt_type__language(abi->body) == &dt_language_go && abi->size &&
			    abi->members.count && !dt_vec__last(&abi->members)->width;
}

void abi_layout__read(struct abi_layout *abi, struct dt_map *alignments, struct dt_type *type)
{
	read_abi(abi, alignments, type, 0);
}

void abi_layout__free(struct abi_layout *abi)
{
	dt_vec__free(&abi->members);
}

bool abi_member__is_open(const struct abi_member *member)
{
	struct dt_type *type = member->type;

	for (int depth = 0; depth < DT_MAX_NESTING && dt_type__is_aggregate(type); depth++) {
		struct dt_member *members = dt_type__members(type);
		struct dt_type *body = dt_type__body(type);

		if (!body->nr_members)
			return false;
		type = dt_member__type(body, &members[body->nr_members - 1]);
	}
	return dt_type__is(type, DT_TYPE_ARRAY) && dt_type__body(type)->count <= 1;
}

static bool is_empty(struct dt_type *type, int depth)
{
	struct dt_member *members = dt_type__members(type);
	struct dt_type *body = dt_type__body(type);

	for (u32 i = 0; i < body->nr_members; i++) {
		if (depth == DT_MAX_NESTING ||
		    !is_empty(dt_member__type(body, &members[i]), depth + 1))
			return false;
	}
	return body->kind == DT_TYPE_STRUCT && !body->is_declaration && dt_type__size(body) == 1;
}

void abi_layout__fold_empty_members(struct abi_layout *abi)
{
	u64 next = abi->size * 8;

	dt_vec_for_each(m, &abi->members) {
		if (m->is_implicit || !is_empty(m->type, 0))
			continue;
		dt_vec_for_each(other, &abi->members)
			m->has_no_address |= other != m && m->start - other->start < other->width &&
					     !is_empty(other->type, 0);
	}
	for (size_t i = abi->members.count; i--;) {
		struct abi_member *m = &abi->members.at[i];

		if (m->has_no_address) {
			m->width = 0;
			m->start = next;
		}
		next = m->start;
	}
}

void abi_layout__order_empty_members(struct abi_layout *abi)
{
	for (size_t i = 1; i < abi->members.count; i++) {
		struct abi_member *m = &abi->members.at[i], empty = *m;

		if (!m->width && m[-1].width && m[-1].start == m->start) {
			*m = m[-1];
			m[-1] = empty;
		}
	}
}
