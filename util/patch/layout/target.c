// SPDX-License-Identifier: GPL-2.0-or-later
#include "patch/layout/target.h"

/* The widest vector, and the usual cache line. */
#define MAX_STRIDE 64

static const char *describe(struct target *target, struct source_location place, const char *why)
{
	return dt_arena__format(&target->files->arena, "%s:%u %s",
				place.file ? source_file__label(place.file) : "?", place.line, why);
}

void target__refuse(struct target *target, struct source_location place, const char *why)
{
	if (!target->refusal)
		target->refusal = describe(target, place, why);
}

void target__pin(struct target *target, size_t first, size_t end, struct source_location place,
		 const char *why)
{
	const char *from = NULL, *to = NULL;

	for (size_t i = first; i < DT_MIN(end, target->fields.count); i++) {
		struct member_rule *rule =
			&target->constraints.members[target->fields.at[i].member];

		if (!rule->is_pinned) {
			to = *target->fields.at[i].name ? target->fields.at[i].name : "(unnamed)";
			from = from ? from : to;
		}
		rule->is_pinned = true;
	}
	if (from)
		dt_vec__add(&target->reasons,
			    dt_arena__format(&target->files->arena, "%s%s%s in place: %s", from,
					     from == to ? "" : " to ",
					     from == to ? " stays" :
							  dt_arena__format(&target->files->arena,
									   "%s stay", to),
					     describe(target, place, why)));
}

void target__pin_bytes(struct target *target, u64 start, u64 end, struct source_location place,
		       const char *why)
{
	size_t first = 0, last = 0;

	dt_vec_for_each(field, &target->fields) {
		first += field->start + field->size <= start && field->start < start;
		last += field->start < end;
	}
	/* If they end in a hole, nothing may move into that. */
	last += last && end > target->fields.at[last - 1].start + target->fields.at[last - 1].size;
	target__pin(target, target->is_template ? 0 : first, target->is_template ? SIZE_MAX : last,
		    place, why);
}

void target__pin_alike(struct target *target, size_t field, struct source_location place,
		       const char *why)
{
	const struct source_field *fields = target->fields.at;
	size_t first = field, end = field;

	while (first && fields[first - 1].type == fields[field].type)
		first--;
	while (end < target->fields.count && fields[end].type == fields[field].type)
		end++;
	target__pin(target, first, end, place, why);
	/* If that is all of them, an array of the objects can be read as one too. */
	if (!first && end == target->fields.count)
		target__keep_size(target, place, why);
}

static void explain_size(struct target *target, const char *limit, struct source_location place,
			 const char *why)
{
	if (!target->size_reason)
		target->size_reason = dt_arena__format(&target->files->arena, "%s: %s", limit,
						       describe(target, place, why));
}

void target__keep_size(struct target *target, struct source_location place, const char *why)
{
	target->constraints.keeps_size = true;
	explain_size(target, "Its size stays", place, why);
}

void target__forbid_growth(struct target *target, struct source_location place, const char *why)
{
	target->constraints.forbids_growth = true;
	explain_size(target, "It may not grow", place, why);
}

void target__keep_stride(struct target *target, struct source_location place, const char *why)
{
	u64 size = target->abi.size;

	target->constraints.size_unit = DT_MIN(size & -size, MAX_STRIDE);
	explain_size(target,
		     dt_arena__format(&target->files->arena,
				      "Its size stays a multiple of %" PRIu64,
				      target->constraints.size_unit),
		     place, why);
}

void target__forbid_padding(struct target *target, struct source_location place, const char *why)
{
	target->constraints.forbids_padding = target->constraints.forbids_new_members = true;
	explain_size(target, "It gets no padding", place, why);
}

void target__order(struct target *target, size_t a, size_t b)
{
	struct precedence pair = { target->fields.at[DT_MIN(a, b)].member,
				   target->fields.at[DT_MAX(a, b)].member };

	dt_vec_for_each(known, &target->constraints.precedences) {
		if (known->earlier == pair.earlier && known->later == pair.later)
			return;
	}
	if (pair.earlier != pair.later)
		dt_vec__add(&target->constraints.precedences, pair);
}

size_t target__field_named(const struct target *target, const char *name)
{
	size_t index = 0;

	while (index < target->fields.count &&
	       (!*name || strcmp(target->fields.at[index].name, name) != 0))
		index++;
	return index;
}

void target__add_name(struct target *target, const char *name)
{
	dt_vec_for_each(known, &target->names) {
		if (!strcmp(*known, name))
			return;
	}
	if (*name)
		dt_vec__add(&target->names, name);
}

void target__free(struct target *target)
{
	abi_layout__free(&target->abi);
	dt_vec__free(&target->fields);
	dt_vec__free(&target->names);
	dt_vec__free(&target->constraints.precedences);
	dt_vec__free(&target->reasons);
	dt_vec__free(&target->lists);
	dt_vec__free(&target->mallocs);
	dt_vec__free(&target->keys);
	dt_map__free(&target->variables);
}
