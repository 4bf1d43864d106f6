// SPDX-License-Identifier: GPL-2.0-or-later
/* Expressions as terms. A load gives one only if an earlier pass may make it too. */
#include "patch/prefetch/pass.h"

/* A member this near the start of its object is taken to be in the same cache line. */
#define NEAR 32

static const struct term unknown;

u64 pass__slow_lines(struct pass *pass, CXCursor cursor)
{
	struct source_location place = unit__place(pass->unit, cursor);
	u32 last = unit__locate(pass->unit, cx.getRangeEnd(cx.getCursorExtent(cursor))).line;
	u64 found = 0;

	dt_vec_for_each(slow, pass->lines) {
		if (slow->file == place.file && slow->line >= place.line &&
		    slow->line <= DT_MAX(last, place.line))
			found |= (u64)1 << (slow - pass->lines->at);
	}
	return found;
}

static bool is_certain(struct pass *pass, const char *text)
{
	if (text && pass->is_certain)
		dt_map__set(&pass->certain, dt_hash_text(0, text), pass);
	return text && dt_map__get(&pass->certain, dt_hash_text(0, text));
}

/* To read a pointer is not yet to touch its object, so the two have different texts. */
static const char *text_of_object(struct pass *pass, struct term place)
{
	return place.object ? pass__format(pass, "*(%s)", place.object) : NULL;
}

/* Returns whether each pass touches it, or another member of its object. */
static bool touch(struct pass *pass, struct term place, CXCursor cursor)
{
	bool has_object = !place.is_in_header && is_certain(pass, text_of_object(pass, place));
	bool is_touched = is_certain(pass, place.text);

	place.slow_lines |= pass__slow_lines(pass, cursor);
	place.unchecked = is_touched && !place.is_guess ? NULL : place.unchecked;
	if (place.levels && place.address && place.slow_lines && !place.is_hidden &&
	    (is_touched || place.unchecked || !place.may_not_exist))
		dt_vec__add(&pass->accesses, (struct indirect_access){ place, cursor });
	return is_touched || (has_object && !place.uses_counter) || place.is_valid;
}

/* Whether each pass may take its address. */
static bool exists(struct pass *pass, struct term place)
{
	return place.is_valid ||
	       (!place.is_guess && (pass->is_certain || is_certain(pass, place.text) ||
				    is_certain(pass, text_of_object(pass, place))));
}

struct term pass__load(struct pass *pass, struct term place, CXCursor cursor)
{
	struct term value = term__from(place, place);

	if (!place.is_place || !place.text)
		return place;
	if (!touch(pass, place, cursor) || place.is_guess) {
		if (place.uses_counter && !pass->refusal && !pass->nr_loops)
			pass->refusal =
				place.is_guess ?
					"may change an index before it reads through that" :
					"does not make the reads that the address needs in every pass";
		return unknown;
	}
	value.text = place.text;
	value.precedence = place.precedence;
	value.levels += place.uses_counter;
	value.loaded = place.levels ? place.address : NULL;
	value.is_guess = effects__may_change(pass->effects, place.storage, pass->trusts_names);
	return value;
}

struct term pass__value(struct pass *pass, CXCursor expression)
{
	struct term term = pass__evaluate(pass, expression);
	CXCursor plain = cursor__plain(expression);

	/* An array's place is its value. */
	if (term.is_place && type__is_array(cursor__type(plain))) {
		/* In a pass that does not get here, p[i]->name or rows[r[i]] may not exist. */
		if (term.text && !exists(pass, term)) {
			if (plain.kind == CXCursor_MemberRefExpr)
				touch(pass, term, expression);
			return unknown;
		}
		term.is_place = false;
		term.is_valid = false;
		return term;
	}
	return pass__load(pass, term, expression);
}

struct term pass__initial_value(struct pass *pass, CXType type, CXCursor expression)
{
	if (type__is_reference(cx.getCanonicalType(type)))
		return pass__evaluate(pass, expression);
	/* A copy of a plain struct is as good as the original. */
	if (cursor__plain(expression).kind == CXCursor_CallExpr && cx.isPODType(type) &&
	    cx.getCursorReferenced(cursor__plain(expression)).kind == CXCursor_Constructor &&
	    cx.Cursor_getNumArguments(cursor__plain(expression)) == 1 &&
	    type__hash(cursor__type(cursor__last_child(cursor__plain(expression)))) ==
		    type__hash(cx.getCanonicalType(type)))
		expression = cursor__last_child(cursor__plain(expression));
	return term__convert(pass, pass__value(pass, expression),
			     cursor__type(cursor__plain(expression)), type);
}

static bool declares_namesake(CXCursor cursor, void *variable)
{
	return cx.isDeclaration(cursor.kind) &&
	       cursor__key(cursor) != cursor__key(*(CXCursor *)variable) &&
	       string__hash(cx.getCursorSpelling(cursor)) ==
		       string__hash(cx.getCursorSpelling(*(CXCursor *)variable));
}

/* A callee's own static variable has no name outside it, and the function with the loop, or its
 * class, may give a global's name to something else. */
static bool has_other_meaning(const struct pass *pass, CXCursor variable)
{
	CXCursor function = pass->effects->function, owner = cx.getCursorSemanticParent(function);
	DT_SCOPED cursors members = { 0 };

	if (cursor__is_function(cx.getCursorSemanticParent(variable)) ||
	    cursor__has(function, declares_namesake, &variable))
		return true;
	if (cursor__type(owner).kind == CXType_Record)
		members = type__fields(cursor__type(owner));
	dt_vec_for_each(member, &members) {
		if (declares_namesake(*member, &variable))
			return true;
	}
	return false;
}

static struct term name_variable(struct pass *pass, CXCursor cursor)
{
	CXCursor variable = cx.getCursorReferenced(cursor);
	const struct term *bound = pass__find(pass, variable);
	struct storage storage = { STORAGE_VARIABLE, variable, cursor__type(variable) };
	struct term term = { pass__source(pass, cursor), .precedence = PRECEDENCE_POSTFIX };

	if (bound)
		return *bound;
	term.text =
		term.text ? term.text : string__keep(cx.getCursorSpelling(variable), pass->arena);
	term.is_hidden = pass->frame.depth && has_other_meaning(pass, variable);
	if (variable.kind == CXCursor_EnumConstantDecl)
		return term;
	if ((variable.kind != CXCursor_VarDecl && variable.kind != CXCursor_ParmDecl) ||
	    (pass->frame.depth && cx.Cursor_hasVarDeclGlobalStorage(variable) != 1))
		return unknown;
	if (type__is_reference(storage.type) || storage.type.kind == CXType_Record) {
		term.is_place = term.is_valid = true;
		term.storage = cursor__storage(pass->unit, cursor);
	}
	/* The place of a struct or an array stays, unless the loop declares or assigns it. */
	if (term.is_place || type__is_array(storage.type))
		return effects__names(pass->effects, variable) ? unknown : term;
	return effects__may_change(pass->effects, storage, false) ? unknown : term;
}

/* `p[3]` reads better than `*(p + 3)`. */
struct term pass__dereference(struct pass *pass, struct term pointer)
{
	struct term place = term__from(pointer, pointer);

	if (!pointer.text)
		return unknown;
	place.is_place = true;
	place.address = place.object = pointer.text;
	place.unchecked = pointer.may_not_exist ? pointer.unchecked : NULL;
	if (pointer.counter && pointer.counter->step) {
		const char *index = pointer.text + strlen(pointer.counter->name) + strlen(" + ");

		place.text = pass__format(pass, "%s[%s%s]", pointer.counter->name,
					  pointer.counter->step < 0 ? "-" : "", index);
	} else {
		place.text =
			pass__format(pass, "*%s", term__operand(pass, pointer, PRECEDENCE_PREFIX));
		place.precedence = PRECEDENCE_PREFIX;
	}
	return place;
}

/* The pointer that a smart one holds, or that an iterator stands for. */
static struct term pointer_of(struct pass *pass, CXCursor expression)
{
	struct term pointer = pass__value(pass, expression);

	if (pointer.text &&
	    type__is_standard(cursor__type(cursor__plain(expression)), SMART_POINTERS)) {
		pointer.text = pass__format(pass, "%s.get()",
					    term__operand(pass, pointer, PRECEDENCE_POSTFIX));
		pointer.precedence = PRECEDENCE_POSTFIX;
	}
	return pointer;
}

u64 type__fixed_length(CXType type)
{
	CXType element = type__is_standard(type, "array") ?
				 cx.Type_getTemplateArgumentAsType(type, 0) :
				 cx.getArrayElementType(type);
	u64 size = element.kind == CXType_Invalid ? 0 : type__size(element);

	return size && type__size(type) > size ? type__size(type) / size : 0;
}

/* Its address is written as a sum, which no check of bounds looks at. */
struct term pass__element(struct pass *pass, struct term array, CXType type, struct term index)
{
	struct term place = term__from(array, index), start = array;

	if (!array.text || !index.text)
		return unknown;
	if (index.uses_counter && !index.levels && !strpbrk(index.text, "&%"))
		place = term__from(place, (struct term){ .length = type__fixed_length(type) });
	if (type__is_standard(type, CONTIGUOUS) && type.kind == CXType_Record) {
		start.text = pass__format(pass, "%s.data()",
					  term__operand(pass, array, PRECEDENCE_POSTFIX));
		start.precedence = PRECEDENCE_POSTFIX;
	}
	place.is_place = true;
	place.text = pass__format(pass, "%s[%s]", term__operand(pass, array, PRECEDENCE_POSTFIX),
				  index.text);
	place.address =
		!strcmp(index.text, "0") ?
			start.text :
			pass__format(pass, "%s + %s", term__operand(pass, start, PRECEDENCE_SUM),
				     term__operand(pass, index, PRECEDENCE_PRODUCT));
	if (strcmp(index.text, "0") != 0 && !place.may_not_exist)
		place.unchecked = pass__format(
			pass,
			pass->unit->is_cxx ?
				"reinterpret_cast<void *>(reinterpret_cast<unsigned long>(%s) + %s * sizeof(*%s))" :
				"(void *)((unsigned long)%s + %s * sizeof(*%s))",
			term__operand(pass, start, PRECEDENCE_PREFIX),
			term__operand(pass, index, PRECEDENCE_PRODUCT),
			term__operand(pass, start, PRECEDENCE_PREFIX));
	return place;
}

/* A tag, or a struct or base class at the start. A shorter object may have only that. */
static bool is_header(CXCursor field, CXCursor base)
{
	CXType type = cursor__type(field);

	if (cx.isExpression(base.kind) &&
	    type__hash(cursor__type(base)) != type__hash(cursor__type(cursor__plain(base))))
		return true;
	return !cx.Cursor_getOffsetOfField(field) &&
	       (type__is_integer(type) ||
		(type.kind == CXType_Record && !cursor__is_standard(cx.getTypeDeclaration(type))));
}

static struct term name_member(struct pass *pass, CXCursor cursor)
{
	CXCursor field = cx.getCursorReferenced(cursor), base = cursor__first_child(cursor);
	const char *name = string__keep(cx.getCursorSpelling(field), pass->arena);
	bool is_this =
		!cx.isExpression(base.kind) || cursor__plain(base).kind == CXCursor_CXXThisExpr;
	struct term object, place;

	if (field.kind != CXCursor_FieldDecl)
		return field.kind == CXCursor_VarDecl ? name_variable(pass, cursor) : unknown;
	object = is_this ? pass->frame.object :
		 cursor__type(base).kind == CXType_Pointer ?
			   pass__dereference(pass, pass__value(pass, base)) :
			   pass__evaluate(pass, base);
	if (!object.text || !*name || *name == '(')
		return object;
	place = term__from(object, object);
	place.is_hidden |= pass->frame.depth && cx.getCXXAccessSpecifier(field) > CX_CXXPublic &&
			   strcmp(object.text, "*this") != 0;
	if (!strcmp(object.text, "*this"))
		place.text = pass__format(
			pass, "%s%s",
			is_this && !cx.isExpression(base.kind) && !pass->frame.depth ? "" :
										       "this->",
			name);
	else if (*object.text == '*' && object.precedence == PRECEDENCE_PREFIX &&
		 object.text[1] != '*')
		place.text = pass__format(pass, "%s->%s", object.text + 1, name);
	else
		place.text = pass__format(pass, "%s.%s",
					  term__operand(pass, object, PRECEDENCE_POSTFIX), name);
	/* A member of a copy has been loaded with it. */
	if (!object.is_place)
		return place;
	place.is_place = true;
	place.is_valid = object.is_valid && !type__is_reference(cursor__type(field));
	place.object = object.object;
	place.is_in_header = object.is_in_header || is_header(field, base);
	place.slow_lines = object.slow_lines;
	place.storage = cursor__storage(pass->unit, cursor);
	/* The pointer may be null in a pass that does not get here. */
	place.address = cx.Cursor_getOffsetOfField(field) < 8LL * NEAR ||
					cx.Cursor_isBitField(field) || !pass->is_certain ||
					place.is_guess ?
				object.address :
				pass__format(pass, "&%s", place.text);
	place.unchecked = place.address == object.address ? object.unchecked : NULL;
	return place;
}

/* `type` is the result's. A pass that does not get here may have any numbers. */
static struct term compute(struct pass *pass, const char *name, CXType type, struct term left,
			   CXCursor right)
{
	struct term value = pass__value(pass, right);
	s64 number;
	bool is_constant = cursor__evaluate(right, &number);

	if (!dt_is_one_of(name, "+ - * / % & | ^ << >>"))
		return unknown;
	if (strchr("/%", *name) && !(is_constant && number > 0) &&
	    !(pass->is_certain && !value.is_guess && !value.uses_counter))
		return unknown;
	if (strchr("<>", *name) && !is_constant && !pass->is_certain)
		return unknown;
	if (strchr("+-*<", *name) && !pass->is_certain && (left.levels || value.levels) &&
	    type__is_integer(type) && type__is_signed(type))
		(left.levels ? &left : &value)->widened = WRAPPING_TYPE;
	return term__binary(pass, name, left, value);
}

static struct term assign(struct pass *pass, struct operation operation)
{
	CXCursor target = cursor__plain(operation.operands[0]),
		 variable = cx.getCursorReferenced(target);
	bool is_variable =
		target.kind == CXCursor_DeclRefExpr && !type__is_reference(cursor__type(variable));
	const char *name = operation.name + (*operation.name == 'x');
	CXType type = cx.getCursorType(target);
	struct term old, new;

	if (!strcmp(name, "=")) {
		new = pass__initial_value(pass, type, operation.operands[1]);
		old = is_variable ? unknown : pass__evaluate(pass, target);
		if (old.is_place && old.text)
			touch(pass, old, target);
	} else {
		old = pass__value(pass, target);
		if (cx.Cursor_isNull(operation.operands[1]))
			new = term__binary(pass, *name == '+' ? "+" : "-", old,
					   (struct term){ "1", .precedence = PRECEDENCE_POSTFIX });
		else
			new = compute(pass, dt_arena__strndup(pass->arena, name, strlen(name) - 1),
				      cursor__type(target), old, operation.operands[1]);
		/* The result is cut to the variable's type. */
		new.is_guess |= !new.counter &&cursor__type(target).kind != CXType_Pointer &&
				(type__size(cursor__type(target)) < sizeof(int) ||
				 type__size(cursor__type(target)) <
					 type__size(cursor__type(operation.operands[1])));
	}
	if (is_variable)
		pass__bind(pass, variable,
			   cx.Cursor_hasVarDeclGlobalStorage(variable) == 1 ? unknown : new);
	return *operation.name == 'x' ? old : new;
}

static struct term evaluate_unary(struct pass *pass, CXCursor cursor, struct operation operation)
{
	struct term term, result;

	if (dt_is_one_of(operation.name, "* ->")) {
		term = pointer_of(pass, operation.operands[0]);
		if (*operation.name == '-')
			return term;
		term = pass__dereference(pass, term);
		term.storage = cursor__storage(pass->unit, cursor);
		term.storage.kind =
			term.uses_counter && !term.levels ? STORAGE_ELEMENT : term.storage.kind;
		return term;
	}
	term = *operation.name == '&' ? pass__evaluate(pass, operation.operands[0]) :
					pass__value(pass, operation.operands[0]);
	if (!term.text || term.widened || !dt_is_one_of(operation.name, "& - ~") ||
	    (*operation.name == '&' && !term.is_place) ||
	    (*operation.name == '-' && term.levels && !pass->is_certain))
		return unknown;
	result = term__from(term, term);
	result.text = pass__format(pass, "%s%s", operation.name,
				   term__operand(pass, term, PRECEDENCE_POSTFIX));
	result.precedence = PRECEDENCE_PREFIX;
	if (*operation.name == '&' && !exists(pass, term)) {
		result.unchecked =
			term.unchecked || term.may_not_exist ? term.unchecked : term.address;
		result.may_not_exist = true;
	}
	return result;
}

static struct term evaluate_operation(struct pass *pass, CXCursor cursor,
				      struct operation operation)
{
	const char *name = operation.name;
	struct term left;

	if (dt_is_one_of(name, "= += -= *= /= %= &= |= ^= <<= >>= ++ -- x++ x--"))
		return assign(pass, operation);
	if (cx.Cursor_isNull(operation.operands[1]))
		return evaluate_unary(pass, cursor, operation);
	left = *name == '[' ? pointer_of(pass, operation.operands[0]) :
			      pass__value(pass, operation.operands[0]);
	if (dt_is_one_of(name, "&& ||")) {
		pass__run_perhaps(pass, operation.operands[1]);
		return unknown;
	}
	if (*name == ',')
		return pass__evaluate(pass, operation.operands[1]);
	if (*name != '[')
		return compute(pass, name, cursor__type(cursor), left, operation.operands[1]);
	left = pass__element(pass, left, cursor__type(cursor__plain(operation.operands[0])),
			     pass__value(pass, operation.operands[1]));
	left.storage = cursor__storage(pass->unit, cursor);
	return left;
}

static struct term evaluate_cast(struct pass *pass, CXCursor cursor)
{
	CXCursor operand = cursor__last_child(cursor);
	struct term term = pass__value(pass, operand), result = term__from(term, term);
	const char *type = string__keep(cx.getTypeSpelling(cx.getCursorType(cursor)), pass->arena);

	if (!term.text || cursor__type(cursor).kind != CXType_Pointer || !pass->unit->is_cxx)
		return term__convert(pass, term, cursor__type(cursor__plain(operand)),
				     cx.getCursorType(cursor));
	result.text = pass__format(
		pass,
		cursor.kind == CXCursor_CXXStaticCastExpr      ? "static_cast<%s>(%s)" :
		cursor.kind == CXCursor_CXXReinterpretCastExpr ? "reinterpret_cast<%s>(%s)" :
								 "((%s)(%s))",
		type, term.text);
	return result;
}

/* What is done with numbers that are no integers is not followed. */
static bool is_followed(CXType type)
{
	return type__is_integer(type) || type.kind == CXType_Pointer ||
	       type.kind == CXType_Record || type__is_array(type);
}

struct term pass__evaluate(struct pass *pass, CXCursor cursor)
{
	struct term term = cursor.kind == CXCursor_ParenExpr ||
					   cursor.kind == CXCursor_IntegerLiteral ||
					   cursor.kind == CXCursor_CharacterLiteral ?
				   term__of_constant(pass, cursor) :
				   unknown;
	struct operation operation = cursor__operation(pass->unit, cursor);

	if (term.text)
		return term;
	if (*operation.name) {
		term = evaluate_operation(pass, cursor, operation);
		return term.is_place || is_followed(cursor__type(cursor)) ? term : unknown;
	}
	if (cursor__key(cursor__plain(cursor)) != cursor__key(cursor))
		return pass__evaluate(pass, cursor__last_child(cursor));
	if (cursor__only_converts(cursor))
		return evaluate_cast(pass, cursor);
	switch (cursor.kind) {
	case CXCursor_DeclRefExpr:
		return name_variable(pass, cursor);
	case CXCursor_MemberRefExpr:
		return name_member(pass, cursor);
	case CXCursor_CallExpr:
		return pass__call(pass, cursor);
	case CXCursor_UnaryExpr:
		return pass->frame.depth ? unknown :
					   (struct term){ pass__source(pass, cursor),
							  .precedence = PRECEDENCE_PREFIX };
	case CXCursor_LambdaExpr:
		return unknown;
	default:
		pass__run(pass, cursor);
		return unknown;
	}
}
