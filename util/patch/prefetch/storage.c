// SPDX-License-Identifier: GPL-2.0-or-later
/* Which expressions may name the same bytes. */
#include "patch/prefetch/effects.h"

bool type__is_standard(CXType type, const char *names)
{
	CXCursor declaration =
		cx.getTypeDeclaration(type.kind == CXType_Pointer ? type__pointee(type) : type);

	/* vector<bool> has no elements of its own. */
	return cursor__is_named(declaration, names) && cursor__is_standard(declaration) &&
	       cx.getCanonicalType(cx.Type_getTemplateArgumentAsType(cursor__type(declaration), 0))
			       .kind != CXType_Bool;
}

CXCursor cursor__plain(CXCursor cursor)
{
	for (;;) {
		bool is_copy = cursor.kind == CXCursor_CallExpr &&
			       cx.Cursor_getNumArguments(cursor) == 1 &&
			       cx.getCursorReferenced(cursor).kind == CXCursor_Constructor &&
			       type__is_standard(cursor__type(cursor), "__normal_iterator");

		if (!is_copy && !((cursor.kind == CXCursor_UnexposedExpr ||
				   cursor.kind == CXCursor_ParenExpr) &&
				  cursor__only_converts(cursor)))
			return cursor;
		cursor = cursor__last_child(cursor);
	}
}

CXCursor call__object(CXCursor call)
{
	CXCursor callee = call__callee(call), first = cursor__plain(cursor__first_child(call));

	if (callee.kind != CXCursor_CXXMethod && callee.kind != CXCursor_ConversionFunction)
		return cx.getNullCursor();
	if (cx.Cursor_getNumArguments(call) > cx.Cursor_getNumArguments(callee))
		return cx.Cursor_getArgument(call, 0);
	first = first.kind == CXCursor_MemberRefExpr ? cursor__first_child(first) :
						       cx.getNullCursor();
	return cx.isExpression(first.kind) ? first : cx.getNullCursor();
}

struct operation cursor__operation(struct unit *unit, CXCursor cursor)
{
	static const char *const names[] = { "[]", "*", "->", "++", "--", "+",	"-",  "+=",
					     "-=", "=", "<",  ">",  "<=", ">=", "!=", "==" };
	struct operation operation = { unit__operator(unit, cursor),
				       { cursor__first_child(cursor),
					 cursor__last_child(cursor) } };
	DT_SCOPED_ARENA arena = { 0 };
	const char *name;
	CXType object;

	/* C++20 reads `a != b` of two iterators as `!(a == b)`. */
	if (cursor.kind == CXCursor_UnaryOperator &&
	    operation.operands[0].kind == CXCursor_CallExpr &&
	    cursor__type(cursor).kind == CXType_Bool &&
	    !strcmp(cursor__operation(unit, operation.operands[0]).name, "==")) {
		operation = cursor__operation(unit, operation.operands[0]);
		operation.name = "!=";
		return operation;
	}
	if (cursor.kind == CXCursor_UnaryOperator)
		operation.operands[1] = cx.getNullCursor();
	if (cursor.kind == CXCursor_ArraySubscriptExpr &&
	    !type__is_integer(cursor__type(operation.operands[0])))
		operation.name = "[]";
	if (cursor.kind != CXCursor_CallExpr || cx.Cursor_getNumArguments(cursor) < 1)
		return operation;
	name = string__keep(cx.getCursorSpelling(cursor), &arena);
	operation.operands[0] = cx.Cursor_getArgument(cursor, 0);
	operation.operands[1] = cx.Cursor_getArgument(cursor, 1);
	object = cursor__type(cursor__plain(operation.operands[0]));
	for (size_t i = 0; dt_starts_with(name, "operator") && i < DT_COUNT(names); i++) {
		if (!strcmp(name + strlen("operator"), names[i]) &&
		    (type__is_standard(object, "__normal_iterator") ||
		     (!i && type__is_standard(object, CONTIGUOUS)) ||
		     (i <= 2 && type__is_standard(object, SMART_POINTERS))))
			operation.name = names[i];
	}
	if (dt_is_one_of(operation.name, "++ --") && !cx.Cursor_isNull(operation.operands[1])) {
		operation.name = *operation.name == '+' ? "x++" : "x--";
		operation.operands[1] = cx.getNullCursor();
	}
	return operation;
}

/* The variable or member that a pointer into an array is read from. */
static CXCursor find_array(struct unit *unit, CXCursor pointer)
{
	struct operation operation;

	pointer = cursor__strip(cursor__plain(pointer));
	operation = cursor__operation(unit, pointer);
	if (pointer.kind == CXCursor_DeclRefExpr || pointer.kind == CXCursor_MemberRefExpr)
		return cx.getCursorReferenced(pointer);
	return dt_is_one_of(operation.name, "+ - ++ -- x++ x--") &&
			       !type__is_integer(cursor__type(operation.operands[0])) ?
		       find_array(unit, operation.operands[0]) :
		       cx.getNullCursor();
}

/* That of the outermost union that it is a part of, since all parts overlap; else its own. */
static CXType overlapping_type(CXCursor cursor)
{
	CXType type = cursor__type(cursor);

	cursor = cursor__plain(cursor);
	while (cursor.kind == CXCursor_MemberRefExpr ||
	       cursor.kind == CXCursor_ArraySubscriptExpr) {
		CXCursor owner = cx.getCursorReferenced(cursor);

		while (cursor.kind == CXCursor_MemberRefExpr &&
		       (owner.kind == CXCursor_FieldDecl ||
			cx.Cursor_isAnonymousRecordDecl(owner))) {
			owner = cx.getCursorSemanticParent(owner);
			type = owner.kind == CXCursor_UnionDecl ? cursor__type(owner) : type;
		}
		cursor = cursor__plain(cursor__first_child(cursor));
		if (cursor__type(cursor).kind == CXType_Pointer)
			break;
	}
	return type;
}

struct storage cursor__storage(struct unit *unit, CXCursor cursor)
{
	struct storage storage = { STORAGE_POINTEE, cx.getNullCursor(), overlapping_type(cursor) };
	struct operation operation = cursor__operation(unit, cursor = cursor__plain(cursor));
	CXCursor named = cx.getCursorReferenced(cursor);

	if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr) {
		/* A structured binding is an unexposed declaration, and may be a reference. */
		if (!type__is_reference(cursor__type(named)) &&
		    named.kind != CXCursor_UnexposedDecl)
			storage = (struct storage){ named.kind == CXCursor_FieldDecl ?
							    STORAGE_MEMBER :
							    STORAGE_VARIABLE,
						    named, storage.type };
	} else if (!strcmp(operation.name, "[]") ||
		   (!strcmp(operation.name, "*") &&
		    *cursor__operation(unit, cursor__plain(operation.operands[0])).name)) {
		storage.kind = STORAGE_ELEMENT;
		storage.declaration = find_array(unit, operation.operands[0]);
	} else if (cursor.kind == CXCursor_CallExpr && cursor__is_named(cursor, "operator[]")) {
		storage.kind = STORAGE_ELEMENT;
	}
	return storage;
}

static bool is_same(CXCursor a, CXCursor b)
{
	return !cx.Cursor_isNull(a) && cursor__key(a) == cursor__key(b);
}

static bool is_alike(CXType a, CXType b)
{
	return type__is_integer(a) ? type__is_integer(b) && type__size(a) == type__size(b) :
				     a.kind == b.kind && type__hash(a) == type__hash(b);
}

/* Whether an object of the one type is, or may have inside it, one of the other. */
static bool holds(CXType outer, CXType inner)
{
	DT_SCOPED cursors fields = type__fields(outer = type__element(outer));

	if (is_alike(outer, inner))
		return true;
	if (type__is_standard(outer, "vector span basic_string __normal_iterator") &&
	    outer.kind == CXType_Record)
		return false;
	/* Its bases are not listed. */
	if (outer.kind == CXType_Record &&
	    (fields.count ? cx.Cursor_getOffsetOfField(fields.at[0]) > 0 : type__size(outer) > 1))
		return true;
	dt_vec_for_each(field, &fields) {
		if (holds(cursor__type(*field), inner))
			return true;
	}
	return false;
}

struct mention {
	struct unit *unit;
	CXCursor variable, other;
	bool is_found;
};

static bool names(CXCursor cursor, void *declaration)
{
	return (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr) &&
	       is_same(cx.getCursorReferenced(cursor), *(CXCursor *)declaration);
}

/* A reference is bound to a variable that is used with no cast that loads it. */
static enum CXChildVisitResult find_escape(CXCursor cursor, CXCursor parent, void *context)
{
	struct mention *m = context;

	if (cursor.kind != CXCursor_DeclRefExpr || !names(cursor, &m->variable))
		return CXChildVisit_Recurse;
	m->is_found =
		parent.kind == CXCursor_VarDecl || parent.kind == CXCursor_InitListExpr ||
		(parent.kind == CXCursor_CallExpr && !*cursor__operation(m->unit, parent).name);
	return m->is_found ? CXChildVisit_Break : CXChildVisit_Continue;
}

static bool takes_address(CXCursor cursor, void *context)
{
	struct mention *m = context;

	return cursor.kind == CXCursor_UnaryOperator &&
	       names(cursor__strip(cursor__first_child(cursor)), &m->variable) &&
	       *unit__operator(m->unit, cursor) == '&';
}

static bool has_other_name(const struct effects *effects, CXCursor variable)
{
	struct mention m = { .unit = effects->unit, .variable = variable };

	if (cx.Cursor_hasVarDeclGlobalStorage(variable) == 1)
		return !cx.isConstQualifiedType(cursor__type(variable));
	cx.visitChildren(effects->function, find_escape, &m);
	return m.is_found || cursor__has(effects->function, takes_address, &m);
}

static bool derives(CXCursor cursor, void *context)
{
	struct mention *m = context;

	return ((cursor.kind == CXCursor_VarDecl && is_same(cursor, m->variable)) ||
		(cursor.kind == CXCursor_BinaryOperator &&
		 names(cursor__first_child(cursor), &m->variable))) &&
	       cursor__has(cursor__last_child(cursor), names, &m->other) &&
	       !type__is_integer(cursor__type(cursor)) &&
	       cursor__strip(cursor__last_child(cursor)).kind != CXCursor_CallExpr;
}

/* An array or a container, which no other name of that kind can overlap. */
static bool owns_elements(CXCursor declaration)
{
	CXType type = cursor__type(declaration);

	return type__is_array(type) ||
	       (type.kind == CXType_Record &&
		type__is_standard(type, "vector array basic_string unique_ptr"));
}

static bool are_apart(const struct effects *effects, CXCursor written, CXCursor read,
		      bool trusts_names)
{
	if (cx.Cursor_isNull(written) || cx.Cursor_isNull(read) || is_same(written, read))
		return false;
	if (owns_elements(written) && owns_elements(read))
		return true;
	if (cursor__has(effects->function, derives,
			&(struct mention){ effects->unit, written, read, false }) ||
	    cursor__has(effects->function, derives,
			&(struct mention){ effects->unit, read, written, false }))
		return false;
	if (written.kind == CXCursor_ParmDecl && read.kind == CXCursor_ParmDecl)
		return cx.isRestrictQualifiedType(cursor__type(written)) ||
		       cx.isRestrictQualifiedType(cursor__type(read)) ||
		       (trusts_names &&
			cx.isConstQualifiedType(cx.getPointeeType(cursor__type(read))));
	return trusts_names;
}

/* Bytes may be written into an object of any type. */
static bool may_be_any_type(struct storage write)
{
	return write.kind == STORAGE_ANY ||
	       (write.kind >= STORAGE_ELEMENT && type__is_integer(write.type) &&
		type__size(write.type) == 1 && write.type.kind != CXType_Bool);
}

static bool may_overlap(const struct effects *effects, struct storage write, struct storage read,
			bool trusts_names)
{
	bool is_loose = write.kind >= STORAGE_POINTEE || read.kind == STORAGE_POINTEE;

	if (write.kind == read.kind && write.kind <= STORAGE_MEMBER &&
	    is_same(write.declaration, read.declaration))
		return true;
	if (write.kind == STORAGE_VARIABLE && write.type.kind == CXType_Invalid)
		return false; /* a declaration */
	if (!may_be_any_type(write) && !holds(write.type, read.type) &&
	    !holds(read.type, write.type))
		return false;
	if (read.kind == STORAGE_VARIABLE)
		return (write.kind == STORAGE_MEMBER && read.type.kind == CXType_Record &&
			holds(read.type,
			      cursor__type(cx.getCursorSemanticParent(write.declaration)))) ||
		       ((is_loose || (write.kind == STORAGE_ELEMENT &&
				      cx.Cursor_hasVarDeclGlobalStorage(read.declaration) != 1)) &&
			has_other_name(effects, read.declaration));
	if (write.kind == STORAGE_VARIABLE && write.type.kind != CXType_Record)
		return is_loose && has_other_name(effects, write.declaration);
	if (is_loose)
		return true;
	if (write.kind == STORAGE_ELEMENT && read.kind == STORAGE_ELEMENT)
		return !are_apart(effects, write.declaration, read.declaration, trusts_names);
	/* The members of a union overlap, and a whole struct has its parts. */
	if (read.kind == STORAGE_MEMBER && write.kind == STORAGE_MEMBER &&
	    cx.getCursorSemanticParent(read.declaration).kind == CXCursor_UnionDecl)
		return true;
	return write.type.kind == CXType_Record &&
	       (read.kind != STORAGE_MEMBER ?
			!type__is_standard(write.type, CONTIGUOUS " __normal_iterator") :
			holds(write.type,
			      cursor__type(cx.getCursorSemanticParent(read.declaration))));
}

bool effects__may_change(const struct effects *effects, struct storage storage, bool trusts_names)
{
	dt_vec_for_each(write, &effects->writes) {
		if (may_overlap(effects, *write, storage, trusts_names))
			return true;
	}
	return false;
}

bool effects__names(const struct effects *effects, CXCursor variable)
{
	dt_vec_for_each(write, &effects->writes) {
		if (write->kind == STORAGE_VARIABLE && is_same(write->declaration, variable))
			return true;
	}
	return false;
}

bool effects__may_change_unnamed(const struct effects *effects, CXCursor variable)
{
	struct storage storage = { STORAGE_VARIABLE, variable, cursor__type(variable) };

	dt_vec_for_each(write, &effects->writes) {
		if (write->kind != STORAGE_VARIABLE && may_overlap(effects, *write, storage, false))
			return true;
	}
	return false;
}
