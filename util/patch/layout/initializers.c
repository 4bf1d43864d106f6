// SPDX-License-Identifier: GPL-2.0-or-later
/* The places that list a struct's fields in order: braces, constructors and structured bindings. */
#include "patch/layout/survey.h"

typedef DT_VEC(struct listed_field) listed_fields;

static void add_list(struct target *t, struct source_file *file, listed_fields *items,
		     bool takes_names)
{
	struct field_list list = { file, takes_names, NULL, items->count };

	list.items = dt_vec__move_to(items, &t->files->arena);
	dt_vec__add(&t->lists, list);
}

static bool can_edit(struct reader *r, struct source_location place)
{
	return unit__can_edit(r->unit, place.file);
}

/* Whether running it may change, or depend on, what another initializer does. */
static bool may_act(CXCursor cursor, void *unused)
{
	s64 value;

	(void)unused;
	if (cursor.kind == CXCursor_UnaryOperator || cursor.kind == CXCursor_BinaryOperator)
		return !cursor__evaluate(cursor, &value) &&
		       !cursor__only_converts(cursor__first_child(cursor));
	return cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_CXXNewExpr ||
	       cursor.kind == CXCursor_CompoundAssignOperator || cursor.kind == CXCursor_StmtExpr ||
	       cursor.kind == CXCursor_CXXThrowExpr;
}

/* A variable that is read may be one that another initializer changes. A constant is safe, and so
 * is a number passed by value to a call. */
static bool may_see_acts(CXCursor cursor, void *has_operators)
{
	CXCursor variable = cx.getCursorReferenced(cursor);
	enum CXTypeKind kind = cursor__type(variable).kind;
	s64 value;

	if (cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_ArraySubscriptExpr ||
	    (cursor.kind == CXCursor_UnaryOperator && !cursor__evaluate(cursor, &value)))
		return true;
	return cursor.kind == CXCursor_DeclRefExpr && !cursor__evaluate(cursor, &value) &&
	       (*(bool *)has_operators || variable.kind != CXCursor_ParmDecl ||
		kind == CXType_Record || kind == CXType_LValueReference ||
		kind == CXType_RValueReference);
}

static bool changes_variable(CXCursor cursor, void *unused)
{
	return cursor.kind != CXCursor_CallExpr && cursor.kind != CXCursor_CXXNewExpr &&
	       may_act(cursor, unused);
}

/* C++ runs the initializers in the order of the fields, and so do the compilers of C. */
static void note_effects(struct target *t, const cursors *values, const listed_fields *items)
{
	bool has_acts = false, has_operators = false;

	dt_vec_for_each(value, values) {
		has_acts |= cursor__has(*value, may_act, NULL);
		has_operators |= cursor__has(*value, changes_variable, NULL);
	}
	for (size_t i = 0; has_acts && i < items->count; i++)
		t->fields.at[items->at[i].field].has_effects |=
			cursor__has(values->at[i], may_act, NULL) ||
			cursor__has(values->at[i], may_see_acts, &has_operators);
}

/* Gives each item its text. Returns false if a macro or an #if has a part in the list's shape. */
static bool find_items(struct reader *r, CXCursor list, const cursors *values, listed_fields *items)
{
	struct source_location start = unit__start(r->unit, list);
	struct source_file *file = start.file;
	size_t token = can_edit(r, start) ? token_at(file, start.offset) : 0, close;

	if (!can_edit(r, start) || !token_is(file, token, "{"))
		return false;
	close = token_closing(file, token);
	if (close == file->tokens.count ||
	    has_directive(file, (struct span){ start.offset, file->tokens.at[close].end }))
		return false;
	for (size_t i = 0; i < items->count; i++) {
		size_t first = token_after(file, token), last = first;
		size_t next =
			i + 1 < items->count ?
				token_at(file, unit__start(r->unit, values->at[i + 1]).offset) :
				close;

		if (first >= next || next > close)
			return false;
		for (token = first; token_after(file, token) < next;
		     token = token_after(file, token))
			last = token;
		if (!token_is(file, token, ",") && next != close)
			return false;
		last = token_is(file, token, ",") ? last : token;
		items->at[i].text = (struct span){ (u32)file->tokens.at[first].start,
						   file->tokens.at[last].end };
	}
	return true;
}

/* As in `struct { int a[2], b; } x = { 1, 2, 3 }`. */
static bool lacks_braces(CXType type, CXCursor value)
{
	value = cursor__is_designated(value) ? cursor__last_child(value) : value;
	if (value.kind == CXCursor_InitListExpr)
		return false;
	if (cx.getArrayElementType(type).kind != CXType_Invalid)
		return cursor__strip(value).kind != CXCursor_StringLiteral ||
		       !type__is_byte(cx.getArrayElementType(type));
	return type.kind == CXType_Record && type__hash(cursor__type(value)) != type__hash(type);
}

static bool is_all_zero(const cursors *values)
{
	s64 value;

	return !values->count || (values->count == 1 &&
				  cursor__evaluate(cursor__strip(values->at[0]), &value) && !value);
}

static bool has_flat_item(CXType type, const cursors *values)
{
	DT_SCOPED cursors fields = type__fields(type);
	DT_SCOPED type_list bases = type__bases(type);
	bool is_flat = false;
	size_t i = 0, next = 0;

	/* The values of the bases come first. */
	for (; i < DT_MIN(bases.count, values->count) && !cursor__is_designated(values->at[i]); i++)
		is_flat |= lacks_braces(bases.at[i], values->at[i]);
	for (; i < values->count && !is_flat; i++, next++) {
		CXType own = !fields.count ?
				     cx.getCanonicalType(cx.getArrayElementType(type)) :
				     cursor__type(fields.at[DT_MIN(next, fields.count - 1)]);

		if (!cursor__is_designated(values->at[i])) {
			is_flat = lacks_braces(own, values->at[i]);
			continue;
		}
		/* What follows `.a.b = 1` goes on inside a. */
		cursors parts = cursor__children(values->at[i]);

		is_flat = (parts.count > 2 || fields.count) && i + 1 < values->count &&
			  !cursor__is_designated(values->at[i + 1]);
		if (parts.count == 2)
			is_flat |= lacks_braces(fields.count ? cursor__type(parts.at[0]) : own,
						values->at[i]);
		dt_vec__free(&parts);
	}
	return is_flat;
}

/* C's names hold in any order, and need no edit. */
static void read_named_values(struct reader *r, struct target *t, const cursors *values)
{
	DT_SCOPED listed_fields items = { 0 };
	size_t field = 0;

	dt_vec_for_each(value, values) {
		if (cursor__is_designated(*value) &&
		    reader__field(r, cursor__first_child(*value), &field) != t)
			return;
		dt_vec__add(&items, (struct listed_field){ .field = (u32)field });
	}
	note_effects(t, values, &items);
}

static void read_own_braces(struct reader *r, struct target *t, CXCursor list,
			    const cursors *values)
{
	struct source_location place = unit__start(r->unit, list);
	bool has_names = cursor__is_designated(values->at[0]),
	     is_plain = values->count <= t->fields.count;
	bool keeps_order = r->unit->is_cxx || command__year(r->unit->command) < 1999;
	DT_SCOPED listed_fields items = { 0 };

	if (has_names && !r->unit->is_cxx) {
		read_named_values(r, t, values);
		return;
	}
	/* A header may be read as C and as C++, which need other edits. */
	is_plain &= !place.file || place.file == r->unit->command->file ||
		    keeps_order == (t->is_cxx || t->is_c89);
	for (size_t i = 0; i < values->count && is_plain; i++) {
		size_t field = i;

		is_plain = has_names == cursor__is_designated(values->at[i]) &&
			   (!has_names ||
			    reader__field(r, cursor__first_child(values->at[i]), &field) == t) &&
			   *t->fields.at[field].name && !t->abi.members.at->is_implicit;
		if (is_plain)
			dt_vec__add(&items, (struct listed_field){ .field = (u32)field });
	}
	/* A template's braces may also be for other types. */
	if (!is_plain || r->is_in_instance || !find_items(r, list, values, &items)) {
		target__pin(t, 0, SIZE_MAX, place,
			    "initializes it in order, in a way that cannot be rewritten");
	} else if (keeps_order && !has_names && items.count < t->fields.count) {
		target__pin(t, 0, items.count, place, "initializes only its first members");
	} else {
		note_effects(t, values, &items);
		/* Compilers warn of a member that the list leaves out. */
		if (keeps_order)
			target__forbid_padding(t, place, "lists all of its members");
		add_list(t, place.file, &items, !keeps_order);
	}
}

void read_braces(struct reader *r, CXCursor list)
{
	CXType type = cursor__type(list);
	struct target *own = reader__target(r, type);
	u64 held = reader__held(r, type);
	cursors values;

	if (!held)
		return;
	values = cursor__children(list);
	if (is_all_zero(&values) && !(own && values.count && r->unit->is_cxx)) {
		/* That is right in any order. */
	} else if (has_flat_item(type, &values) &&
		   !(values.count == 1 &&
		     type__hash(cursor__type(values.at[0])) == type__hash(type))) {
		for_each_target(t, r->survey, held)
			target__pin(t, 0, SIZE_MAX, unit__start(r->unit, list),
				    "initializes it in order, without all of its braces");
	} else if (own && type__hash(cursor__type(values.at[0])) != type__hash(type)) {
		read_own_braces(r, own, list, &values);
	}
	dt_vec__free(&values);
}

struct initialized {
	struct reader *reader;
	struct target *target;
	size_t field;
};

/* `this`, and a call of a method, may use any member that is made by then. */
static enum CXChildVisitResult note_member_use(CXCursor cursor, CXCursor parent, void *context)
{
	const struct initialized *i = context;
	size_t other;

	(void)parent;
	if (cursor.kind == CXCursor_MemberRefExpr &&
	    reader__field(i->reader, cursor, &other) == i->target) {
		CXCursor object = cursor__strip(cursor__first_child(cursor));

		if (!cx.Cursor_isNull(object) && object.kind != CXCursor_CXXThisExpr)
			return CXChildVisit_Recurse;
		target__order(i->target, other, i->field);
		return CXChildVisit_Continue;
	}
	if (cursor.kind == CXCursor_CXXThisExpr ||
	    (cursor.kind == CXCursor_MemberRefExpr &&
	     cx.getCursorReferenced(cursor).kind == CXCursor_CXXMethod &&
	     cx.Cursor_isNull(cursor__strip(cursor__first_child(cursor)))))
		target__pin(i->target, i->field, i->field + 1, unit__place(i->reader->unit, cursor),
			    "makes it from the object as it is by then");
	return CXChildVisit_Recurse;
}

static void note_member_uses(struct initialized i, CXCursor value)
{
	if (note_member_use(value, value, &i) == CXChildVisit_Recurse)
		cx.visitChildren(value, note_member_use, &i);
}

void read_default_value(struct reader *r, CXCursor field)
{
	struct initialized i = { r, NULL, 0 };
	CXCursor value = cursor__last_child(field);
	bool has_operators = true;

	i.target = r->unit->is_cxx && cx.isExpression(value.kind) ?
			   reader__field(r, field, &i.field) :
			   NULL;
	if (!i.target)
		return;
	note_member_uses(i, value);
	i.target->fields.at[i.field].has_effects |=
		cursor__has(value, may_act, NULL) ||
		cursor__has(value, may_see_acts, &has_operators);
}

/* Compilers warn of a list that is not in the order of the fields. */
void read_constructor(struct reader *r, CXCursor constructor)
{
	struct target *t = reader__defined(r, cx.getCursorSemanticParent(constructor));
	DT_SCOPED cursors children = t ? cursor__children(constructor) : (cursors){ 0 },
			  values = { 0 };
	struct source_location place = unit__place(r->unit, constructor);
	bool is_editable = t && can_edit(r, place);
	DT_SCOPED listed_fields items = { 0 };
	size_t field, token, close;

	for (size_t i = 0; i + 1 < children.count; i++) {
		if (children.at[i].kind != CXCursor_MemberRef ||
		    reader__field(r, children.at[i], &field) != t)
			continue;
		note_member_uses((struct initialized){ r, t, field }, children.at[i + 1]);
		dt_vec__add(&values, children.at[i + 1]);
		dt_vec__add(&items, (struct listed_field){ .field = (u32)field });
		token = is_editable ?
				token_at(place.file, unit__place(r->unit, children.at[i]).offset) :
				0;
		close = is_editable ? token_closing(place.file, token_after(place.file, token)) : 0;
		is_editable = is_editable &&
			      token_is(place.file, token, t->fields.at[field].name) &&
			      close < place.file->tokens.count &&
			      !has_directive(place.file,
					     (struct span){ place.offset,
							    place.file->tokens.at[close].end });
		if (is_editable)
			dt_vec__last(&items)->text =
				(struct span){ (u32)place.file->tokens.at[token].start,
					       place.file->tokens.at[close].end };
	}
	if (items.count)
		note_effects(t, &values, &items);
	for (size_t i = 1; !is_editable && i < items.count; i++)
		target__order(t, items.at[i - 1].field, items.at[i].field);
	if (is_editable && items.count > 1)
		add_list(t, place.file, &items, false);
}

/* libclang has no kind for `auto [a, b]`, but names it so. */
void read_binding(struct reader *r, CXCursor declaration)
{
	const char *name =
		string__keep(cx.getCursorSpelling(declaration), &r->survey->files->arena);
	CXType type = cursor__type(declaration);
	struct source_location place = unit__place(r->unit, declaration);
	listed_fields items = { 0 };
	size_t count = 1, token;
	struct target *own;

	if (*name != '[')
		return;
	type = type.kind == CXType_LValueReference || type.kind == CXType_RValueReference ?
		       cx.getCanonicalType(cx.getPointeeType(type)) :
		       type;
	own = reader__target(r, type);
	for (const char *at = name; *at; at++)
		count += *at == ',';
	token = own && !r->is_in_instance && can_edit(r, place) ?
			token_at(place.file, place.offset) :
			SIZE_MAX;
	for (; token != SIZE_MAX && token_is(place.file, token, items.count ? "," : "[");
	     token = token_after(place.file, token)) {
		token = token_after(place.file, token);
		if (token < place.file->tokens.count)
			dt_vec__add(&items, (struct listed_field){
						    { (u32)place.file->tokens.at[token].start,
						      place.file->tokens.at[token].end },
						    (u32)items.count });
	}
	if (own && items.count == own->fields.count) {
		target__forbid_padding(own, place, "binds a name to each member");
		add_list(own, place.file, &items, false);
		return;
	}
	dt_vec__free(&items);
	/* A derived class has its base's fields. */
	for_each_target(t, r->survey, type.kind == CXType_Record ? reader__held(r, type) : 0)
	{
		if (count == t->fields.count && (t->is_template || type__size(type) == t->abi.size))
			target__pin(t, 0, SIZE_MAX, place,
				    "may bind names to its members in order");
	}
}
