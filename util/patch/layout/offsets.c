// SPDX-License-Identifier: GPL-2.0-or-later
/* Code that knows where members lie: through an offset, the struct's size or a union. */
#include "patch/layout/survey.h"

static bool is_in_assertion(const struct node *node)
{
	while (node && cx.isExpression(node->cursor.kind))
		node = node->parent;
	return node && (node->cursor.kind == CXCursor_StaticAssert ||
			node->cursor.kind == CXCursor_TypedefDecl);
}

static bool is_compared(const struct node *node)
{
	CXCursor user = node__user(node)->cursor;
	s64 value;

	return user.kind == CXCursor_BinaryOperator && cursor__type(user).kind != CXType_ULong &&
	       cursor__evaluate(user, &value);
}

/* `node` names the member. The offset of one member, as in container_of(), is right in any order.
 */
void read_offsetof(struct reader *r, const struct node *node)
{
	const struct node *user =
		cursor__is_offsetof(node->parent->cursor, NULL) ? node__user(node->parent) : NULL;
	size_t field;
	struct target *t = user ? reader__field(r, node->cursor, &field) : NULL;

	if (!t)
		return;
	if (user->cursor.kind == CXCursor_InitListExpr) {
		target__pin(t, 0, 1, unit__place(r->unit, node->cursor),
			    "has offsets in a table, where 0 may stand for none");
		return;
	}
	if (user->cursor.kind == CXCursor_BinaryOperator &&
	    cursor__type(user->cursor).kind == CXType_Pointer) {
		for (const struct node *cast = user->parent;
		     cast->parent && cursor__only_converts(cast->cursor); cast = cast->parent) {
			if (reader__held(r, type__pointee(cursor__type(cast->cursor))) & t->bit)
				return;
		}
	}
	if (is_in_assertion(node->parent) || is_compared(node->parent))
		target__pin(t, 0, field + 1, unit__place(r->unit, node->cursor),
			    "asserts an offset");
	else
		target__pin(t, field, field + 1, unit__place(r->unit, node->cursor),
			    "uses its offset as a border");
}

/* As in `4096 / sizeof(struct s)`, which may have to be a power of two. The length of an array is
 * the same with any size. */
static bool is_divisor(struct reader *r, const struct node *node)
{
	CXCursor user = node__user(node)->cursor;

	return user.kind == CXCursor_BinaryOperator && !cursor__is_in_system_header(user) &&
	       dt_is_one_of(unit__operator(r->unit, user), "/ %") &&
	       !reader__sized(r, cursor__first_child(user));
}

void read_sizeof(struct reader *r, const struct node *node)
{
	for_each_target(t, r->survey, reader__sized(r, node->cursor))
	{
		if (is_in_assertion(node) || is_compared(node))
			target__keep_size(t, unit__place(r->unit, node->cursor), "tests it");
		else if (is_divisor(r, node))
			target__keep_size(t, unit__place(r->unit, node->cursor), "divides by it");
	}
}

/* The number of first fields that have the same type and place in both. */
static u32 count_common(const struct target *t, CXType other)
{
	DT_SCOPED cursors fields = type__fields(other);
	u32 count = 0;

	while (count < DT_MIN(fields.count, t->fields.count) &&
	       t->fields.at[count].type == type__hash(cursor__type(fields.at[count])) &&
	       t->fields.at[count].start == (u64)cx.Cursor_getOffsetOfField(fields.at[count]) / 8)
		count++;
	return count;
}

void read_union(struct reader *r, CXCursor record)
{
	DT_SCOPED cursors fields = type__fields(cursor__type(record));

	dt_vec_for_each(field, &fields) {
		CXType other = cursor__type(*field);

		for_each_target(t, r->survey,
				reader__held(r, cursor__type(record)) & ~reader__held(r, other))
		{
			if (other.kind != CXType_Record ||
			    (!t->has_pointers && type__size(other) == t->abi.size))
				target__pin_bytes(t, 0, type__size(other),
						  unit__start(r->unit, *field),
						  "overlays it in a union");
			else
				target__pin(t, 0,
					    DT_MAX(count_common(t, other),
						   t->fields.at->type == type__hash(other)),
					    unit__place(r->unit, *field),
					    "has a struct with the same start in a union with it");
		}
	}
}
