// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/path/base-pointer.h"

/* Two loads of one member may give two pointers, but into data of one name. */
static bool is_alike(const struct dt_term *a, const struct dt_term *b, struct dt_path *common)
{
	*common = *a->path;
	if ((a->value_class == DT_COUNTS) != (b->value_class == DT_COUNTS))
		return false;
	return dt_path__meet(common, b->path) || a->node == b->node;
}

static void add_term(struct dt_terms *sum, struct dt_term term)
{
	struct dt_path common;

	for (struct dt_term *own = sum->at; own < sum->at + sum->count; own++) {
		if (own->node != term.node &&
		    (own->factor + term.factor || !is_alike(own, &term, &common)))
			continue;
		own->factor = (s8)(own->factor + term.factor);
		/* No address holds a pointer twice. */
		if (own->factor != 1 && own->factor != -1) {
			*own = sum->at[--sum->count];
			sum->has_rest = true;
		}
		return;
	}
	if (sum->count < DT_MAX_TERMS)
		sum->at[sum->count++] = term;
	else
		sum->is_lost = true;
}

void dt_terms__add(struct dt_terms *sum, const struct dt_terms *more, int factor)
{
	sum->has_rest |= more->has_rest;
	sum->is_lost |= more->is_lost;
	sum->is_pending |= more->is_pending;
	for (const struct dt_term *term = more->at; term < more->at + more->count; term++) {
		if (term->value_class == DT_COUNTS && sum->count)
			sum->has_rest = true;
		else
			add_term(sum, (struct dt_term){ term->path, term->node,
							(s8)(term->factor * factor),
							term->value_class });
	}
}

static unsigned int count_pointers(const struct dt_terms *sum)
{
	unsigned int count = 0;

	for (u8 i = 0; i < sum->count; i++)
		count += sum->at[i].value_class == DT_POINTS;
	return count;
}

bool dt_terms__meet(struct dt_terms *sum, const struct dt_terms *other, struct dt_arena *arena)
{
	unsigned int pointers = DT_MAX(count_pointers(sum), count_pointers(other));
	u8 kept = 0, before = DT_MAX(sum->count, other->count);
	struct dt_path common;

	for (u8 i = 0; i < sum->count; i++) {
		struct dt_term own = sum->at[i];

		for (const struct dt_term *their = other->at; their < other->at + other->count;
		     their++) {
			if (own.factor != their->factor || !is_alike(&own, their, &common))
				continue;
			if (!dt_path__same(&common, own.path))
				own.path = dt_arena__copy(arena, &common, 1, sizeof(common));
			own.value_class =
				their->value_class == DT_POINTS ? DT_POINTS : own.value_class;
			sum->at[kept++] = own;
			break;
		}
	}
	sum->count = kept;
	sum->has_rest |= other->has_rest || kept < before;
	return !sum->is_lost && !other->is_lost && count_pointers(sum) >= pointers &&
	       (kept || !before);
}

bool dt_terms__unite(struct dt_terms *sum, const struct dt_terms *other, u32 node,
		     struct dt_arena *arena)
{
	u16 arguments;
	const struct dt_term *own = dt_terms__base(sum, &arguments),
			     *their = dt_terms__base(other, &arguments);
	struct dt_path either;

	if (!own || !their || own->value_class != DT_POINTS || their->value_class != DT_POINTS)
		return false;
	either = *own->path;
	if (!dt_path__unite(&either, their->path))
		return false;
	*sum = (struct dt_terms){ .at = { { dt_arena__copy(arena, &either, 1, sizeof(either)), node,
					    1, DT_POINTS } },
				  .count = 1 };
	return true;
}

bool dt_terms__equal(const struct dt_terms *a, const struct dt_terms *b)
{
	for (u8 i = 0; i < a->count && a->count == b->count; i++) {
		if (a->at[i].node != b->at[i].node || a->at[i].factor != b->at[i].factor ||
		    a->at[i].value_class != b->at[i].value_class ||
		    !dt_path__same(a->at[i].path, b->at[i].path))
			return false;
	}
	return a->count == b->count && a->has_rest == b->has_rest && a->is_lost == b->is_lost &&
	       a->is_pending == b->is_pending;
}

static const struct dt_term *find_pointer(const struct dt_terms *sum, int *total)
{
	const struct dt_term *found = NULL;

	*total = 0;
	for (const struct dt_term *term = sum->at; term < sum->at + sum->count; term++) {
		if (term->value_class == DT_POINTS) {
			*total += term->factor;
			found = term;
		}
	}
	return *total == 1 && count_pointers(sum) == 1 ? found : NULL;
}

const struct dt_term *dt_terms__base(const struct dt_terms *sum, u16 *arguments)
{
	const struct dt_term *base;
	bool are_arguments = true;
	unsigned int count = 0;
	int pointers;

	*arguments = 0;
	if (sum->is_lost || sum->is_pending)
		return NULL;
	base = find_pointer(sum, &pointers);
	if (pointers)
		return base;
	/* An address may be kept as a number, but a number beside anything else is an index. */
	if (sum->count == 1 && sum->at->factor == 1 && !sum->has_rest)
		return sum->at;
	for (const struct dt_term *term = sum->at; term < sum->at + sum->count; term++) {
		if (term->value_class != DT_MAY_POINT || term->factor != 1)
			continue;
		are_arguments &= term->path->root.arguments && !term->path->root.nr_loads;
		*arguments |= term->path->root.arguments;
		base = term;
		count++;
	}
	*arguments = are_arguments && count > 1 ? *arguments : 0;
	return count == 1 ? base : NULL;
}
