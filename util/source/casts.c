// SPDX-License-Identifier: GPL-2.0-or-later
/* Code that sees a struct as something else: through a cast, a union, an offset or its size. */
#include "source/survey.h"

#define CASTS "casts it to or from another type"

static void pin_head(struct reader *r, struct target *t, u64 size, CXCursor cursor, const char *why)
{
	target__pin_bytes(t, 0, size, reader__start(r, cursor), why);
}

/* Without the padding at its end. */
static u64 used_size(CXType type)
{
	DT_SCOPED cursors fields = type__fields(type);
	u64 size = fields.count ? 0 : type__size(type);

	dt_vec_for_each(field, &fields)
		size = DT_MAX(size, (u64)cx.Cursor_getOffsetOfField(*field) / 8 +
					    DT_MAX(type__size(cursor__type(*field)), 1));
	return size;
}

/* The field after those of one type that follow each other, and so can be read as an array. */
static size_t end_of_alike(const struct target *t, size_t first)
{
	size_t end = first;

	while (end < t->fields.count && t->fields.at[end].type == t->fields.at[first].type)
		end++;
	return end;
}

static void view_as(struct reader *r, struct target *t, CXType other, CXCursor cursor)
{
	pin_head(r, t, used_size(other), cursor, CASTS);
	if (other.kind != CXType_Record && type__size(other))
		target__pin(t, 0, end_of_alike(t, 0), reader__start(r, cursor), CASTS);
}

static bool is_arithmetic(CXCursor cursor)
{
	return cursor.kind == CXCursor_BinaryOperator || cursor.kind == CXCursor_ArraySubscriptExpr;
}

/* As in `(char *)p + 8`. With sizeof or offsetof, the number follows the layout. */
static void view_as_bytes(struct reader *r, struct target *t, const struct node *node)
{
	CXCursor user = node__user(node)->cursor, other = cursor__last_child(user);
	s64 offset;

	if (is_arithmetic(user) && cursor__evaluate(other, &offset) &&
	    !cursor__has(other, cursor__is_offsetof, NULL) && !reader__sized(r, other) &&
	    offset >= 0 && (u64)offset < t->abi.size &&
	    (offset || user.kind == CXCursor_ArraySubscriptExpr))
		pin_head(r, t, UINT64_MAX, user, "counts bytes into it");
	else if (!t->has_pointers &&
		 (user.kind == CXCursor_ArraySubscriptExpr || user.kind == CXCursor_VarDecl ||
		  user.kind == CXCursor_UnaryOperator))
		target__refuse(t, reader__start(r, user),
			       "reads it as bytes, so its layout may be a format");
}

static bool is_iovec(const struct node *node)
{
	CXCursor user = node__user(node)->cursor;

	return cursor__is_named(cursor__first_child(user), "iov_base") ||
	       cursor__is_named(cx.getTypeDeclaration(cursor__type(user)), "iovec");
}

/* A struct with no pointers that is laid over bytes is likely to come from a file or a wire. */
static void view_from_bytes(struct reader *r, struct target *t, CXType from, CXCursor operand)
{
	if (cursor__has(operand, cursor__is_offsetof, NULL))
		return;
	if (!t->has_pointers && (operand.kind == CXCursor_CallExpr ?
					 cursor__is_named(operand, "mmap mmap64 shmat data c_str") :
					 type__is_byte(from)))
		target__refuse(t, reader__start(r, operand),
			       "lays it over bytes, so its layout may be a format");
	if (operand.kind == CXCursor_CallExpr ? !cursor__is_named(operand, "malloc") :
						type__is_byte(from))
		t->constraints.forbids_alignment = true;
	t->is_erased |= operand.kind != CXCursor_CallExpr || !(reader__sized(r, operand) & t->bit);
}

static bool is_after_object(CXCursor operand)
{
	s64 step;

	return operand.kind == CXCursor_BinaryOperator &&
	       cursor__evaluate(cursor__last_child(operand), &step) && step == 1;
}

static bool is_raw(CXType type)
{
	return type.kind == CXType_Void || type__is_byte(type);
}

static bool is_member_of_union(CXType member, CXType holder)
{
	DT_SCOPED cursors fields = cx.getTypeDeclaration(holder).kind == CXCursor_UnionDecl ?
					   type__fields(holder) :
					   (cursors){ 0 };
	bool is_member = false;

	dt_vec_for_each(field, &fields)
		is_member |= member.kind == CXType_Record &&
			     type__hash(cursor__type(*field)) == type__hash(member);
	return is_member;
}

void read_conversion(struct reader *r, const struct node *node)
{
	CXCursor cursor = node->cursor, operand;
	CXType to = type__pointee(cursor__type(cursor)), from;
	bool is_written = cursor.kind == CXCursor_CStyleCastExpr ||
			  cursor.kind == CXCursor_CXXReinterpretCastExpr;
	u64 source, result;

	/* Code that computes with its address as a number may know its size. */
	if (is_written && to.kind == CXType_Invalid) {
		for_each_target(t, r->survey,
				reader__held(r, type__pointee(cursor__type(cursor__strip(cursor)))))
			t->constraints.keeps_size = true;
	}
	if ((to.kind == CXType_Invalid && cursor.kind != CXCursor_CXXReinterpretCastExpr) ||
	    !cursor__only_converts(cursor))
		return;
	operand = cursor__strip(cursor);
	from = to.kind == CXType_Invalid ? cursor__type(operand) :
					   type__pointee(cursor__type(operand));
	to = to.kind == CXType_Invalid ? cursor__type(cursor) : to;
	source = reader__held(r, from);
	result = reader__held(r, to);
	if (from.kind == CXType_Void && to.kind != CXType_Record && !is_raw(to) &&
	    operand.kind != CXCursor_CallExpr)
		dt_map__set(&r->survey->peeked, type__hash(to), r->survey);
	/* A union has a rule of its own. */
	if ((source | result) && (is_member_of_union(from, to) || is_member_of_union(to, from)))
		return;
	/* C++ converts to a base class by itself. */
	if (from.kind == CXType_Invalid ||
	    (r->is_cxx && !is_written && from.kind == CXType_Record && to.kind == CXType_Record))
		return;
	for_each_target(t, r->survey, source & ~result)
	{
		if (is_raw(to) && is_iovec(node))
			target__refuse(t, reader__start(r, cursor),
				       "hands its bytes to a file or a socket");
		else if ((type__is_byte(to) || (is_raw(to) && node__user(node)->cursor.kind ==
								      CXCursor_BinaryOperator)) &&
			 !is_after_object(operand))
			view_as_bytes(r, t, node);
		else if (!is_raw(to) && !is_after_object(operand))
			view_as(r, t, to, cursor);
		t->is_erased |= to.kind == CXType_Void &&
				!cursor__is_named(node__user(node)->cursor,
						  "free realloc memset memcpy memmove");
	}
	for_each_target(t, r->survey, result & ~source)
	{
		if (is_raw(from)) {
			view_from_bytes(r, t, from, operand);
			continue;
		}
		t->constraints.forbids_alignment = true;
		if (!is_after_object(operand))
			view_as(r, t, from, cursor);
	}
}

/* The address of one member may be used to reach its neighbours. */
void read_member_address(struct reader *r, const struct node *node)
{
	CXType own = type__pointee(cursor__type(node->cursor)), seen = own;
	CXCursor member = own.kind == CXType_Invalid ?
				  cx.getNullCursor() :
				  cursor__strip(cursor__first_child(node->cursor));
	const struct node *user = node->parent;
	struct source_location place;
	struct target *t;
	size_t field;

	t = member.kind == CXCursor_MemberRefExpr &&
			    type__hash(type__element(cursor__type(member))) == type__hash(own) ?
		    reader__field(r, member, &field) :
		    NULL;
	if (!t)
		return;
	place = reader__start(r, node->cursor);
	for (; user->parent && cursor__only_converts(user->cursor); user = user->parent)
		seen = type__pointee(cursor__type(user->cursor));
	if (used_size(seen) > t->fields.at[field].size)
		target__pin_bytes(t, t->fields.at[field].start,
				  t->fields.at[field].start + used_size(seen), place,
				  "casts a member to a larger type");
	if (type__hash(seen) != type__hash(own) &&
	    (seen.kind == CXType_Invalid || type__is_byte(seen)) &&
	    user->cursor.kind != CXCursor_CallExpr &&
	    !cursor__has(user->cursor, cursor__is_offsetof, NULL))
		target__pin(t, field, field + 1, place, "computes with its address");
	else if (t->fields.at[field].is_float ||
		 (type__hash(seen) == type__hash(own) && is_arithmetic(user->cursor) &&
		  cursor__type(cursor__last_child(user->cursor)).kind != CXType_Pointer))
		target__pin(t, field,
			    end_of_alike(t, field) > field + 1 ? end_of_alike(t, field) : field,
			    place, "may read them as an array");
}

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

/* `node` names the member. The offset of one member, as in container_of() or a table, is right in
 * any order. */
void read_offsetof(struct reader *r, const struct node *node)
{
	const struct node *user =
		cursor__is_offsetof(node->parent->cursor, NULL) ? node__user(node->parent) : NULL;
	size_t field;
	struct target *t = user ? reader__field(r, node->cursor, &field) : NULL;

	if (!t || user->cursor.kind == CXCursor_InitListExpr)
		return;
	if (user->cursor.kind == CXCursor_BinaryOperator &&
	    cursor__type(user->cursor).kind == CXType_Pointer) {
		for (const struct node *cast = user->parent;
		     cast->parent && cursor__only_converts(cast->cursor); cast = cast->parent) {
			if (reader__held(r, type__pointee(cursor__type(cast->cursor))) & t->bit)
				return;
		}
	}
	if (is_in_assertion(node->parent) || is_compared(node->parent))
		target__pin(t, 0, field + 1, reader__place(r, node->cursor), "asserts an offset");
	else
		target__pin(t, field, field + 1, reader__place(r, node->cursor),
			    "uses its offset as a border");
}

void read_sizeof(struct reader *r, const struct node *node)
{
	for_each_target(t, r->survey, reader__sized(r, node->cursor)) t->constraints.keeps_size |=
		is_in_assertion(node) || is_compared(node);
}

/* The number of first fields that have the same type and place in both, and if asked the same name.
 */
static u32 count_common(const struct target *t, CXType other, bool by_name)
{
	DT_SCOPED cursors fields = type__fields(other);
	u32 count = 0;

	for (; count < DT_MIN(fields.count, t->fields.count); count++) {
		const struct source_field *own = &t->fields.at[count];

		if (own->type != type__hash(cursor__type(fields.at[count])) ||
		    own->start != (u64)cx.Cursor_getOffsetOfField(fields.at[count]) / 8 ||
		    (by_name && !cursor__is_named(fields.at[count], own->name)))
			break;
	}
	return count;
}

static void read_union(struct reader *r, CXCursor record, const cursors *fields)
{
	dt_vec_for_each(field, fields) {
		CXType other = cursor__type(*field);

		for_each_target(t, r->survey,
				reader__held(r, cursor__type(record)) & ~reader__held(r, other))
		{
			if (other.kind != CXType_Record ||
			    (!t->has_pointers && type__size(other) == t->abi.size))
				pin_head(r, t, type__size(other), *field, "overlays it in a union");
			else
				target__pin(t, 0,
					    DT_MAX(count_common(t, other, false),
						   t->fields.at->type == type__hash(other)),
					    reader__place(r, *field),
					    "has a struct with the same start in a union with it");
		}
	}
}

void read_record(struct reader *r, CXCursor record)
{
	CXType type = cursor__type(record);
	struct target *own = reader__target(r, type);
	DT_SCOPED cursors fields = type__fields(type);

	if (record.kind == CXCursor_UnionDecl)
		read_union(r, record, &fields);
	for_each_target(t, r->survey, r->seen & ~(own ? own->bit : 0))
	{
		u32 common = count_common(t, type, true);

		t->is_embedded |= (reader__held(r, type) & t->bit) != 0;
		if (common > t->nr_alike) {
			t->nr_alike = common;
			t->alike = reader__place(r, record);
		}
	}
}
