// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/outline.h"

#include "types/member-chain.h"

/* Members of members multiply. Past this many lines, those left are not opened up. */
#define MAX_LINES 200000

static void add_members(struct dt_outline *outline, struct dt_type *type,
			struct dt_outline_line outer)
{
	struct dt_member *members = dt_type__members(type);
	struct dt_type *body = dt_type__body(type);

	if (outer.depth + 1 == DT_MAX_NESTING || outline->lines.count > MAX_LINES)
		return;
	for (u32 i = 0; i < body->nr_members; i++) {
		struct dt_member *member = &members[i];
		struct dt_type *member_type = dt_member__type(body, member);
		bool is_last = outer.is_open && (body->overlaps || i + 1 == body->nr_members);
		struct dt_outline_line line = {
			.type_name = dt_type__name(member_type),
			.name = member->name,
			.offset = outer.offset + member->offset,
			.size = member->bits ? (member->bits + 7u) / 8 : dt_type__size(member_type),
			.depth = outer.depth + 1,
			.is_open = is_last && (dt_type__is_aggregate(member_type) ||
					       (dt_type__is(member_type, DT_TYPE_ARRAY) &&
						dt_type__body(member_type)->count <= 1)),
		};

		if (member->bits && member->name)
			line.name = dt_arena__format(&outline->arena, "%s:%u", member->name,
						     member->bits);
		dt_vec__add(&outline->lines, line);
		add_members(outline, member_type, line);
	}
}

void dt_type__outline(struct dt_type *type, struct dt_outline *outline)
{
	struct dt_outline_line line = {
		dt_type__name(type), NULL, 0, dt_type__size(type), 0, true
	};

	dt_vec__add(&outline->lines, line);
	add_members(outline, type, line);
}

void dt_outline__free(struct dt_outline *outline)
{
	dt_vec__free(&outline->lines);
	dt_arena__free(&outline->arena);
}
