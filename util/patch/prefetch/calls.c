// SPDX-License-Identifier: GPL-2.0-or-later
/* A call is run like the loop's own code. It becomes a term only if it has no effect. */
#include "patch/prefetch/pass.h"

#define MAX_DEPTH 4

static bool changes_nothing(struct pass *pass, CXCursor definition)
{
	__attribute__((cleanup(effects__free))) struct effects own = { .unit = pass->unit,
								       .function = definition };

	effects__add(&own, cursor__last_child(definition));
	dt_vec_for_each(write, &own.writes) {
		if (write->kind != STORAGE_VARIABLE ||
		    cx.Cursor_hasVarDeclGlobalStorage(write->declaration) == 1)
			return false;
	}
	return true;
}

/* It may be called with any arguments: no assertion or branch sees them. */
static bool only_returns(CXCursor definition)
{
	DT_SCOPED cursors statements = cursor__children(cursor__last_child(definition));

	return statements.count == 1 && statements.at->kind == CXCursor_ReturnStmt;
}

/* The text of the call, with the flags of its arguments. */
static struct term spell(struct pass *pass, CXCursor call, struct term object,
			 const bindings *arguments)
{
	CXCursor callee = call__callee(call), first = cursor__plain(cursor__first_child(call));
	const char *name = string__keep(cx.getCursorSpelling(callee), pass->arena), *list = "";
	bool is_method = callee.kind != CXCursor_FunctionDecl && !cx.CXXMethod_isStatic(callee);
	struct term term = term__from(object, object);

	dt_vec_for_each(argument, arguments) {
		if (!argument->term.text)
			return (struct term){ 0 };
		term = term__from(term, argument->term);
		list = pass__format(pass, "%s%s%s", list, *list ? ", " : "", argument->term.text);
	}
	if (!is_method && first.kind == CXCursor_DeclRefExpr && !dt_starts_with(name, "operator"))
		term.text = pass__format(
			pass, "%s(%s)",
			pass__source(pass, first) ? pass__source(pass, first) : name, list);
	else if (!is_method || !object.text)
		return (struct term){ 0 };
	else if (dt_is_one_of(name, "operator[] operator()"))
		term.text = pass__format(pass, "%s%c%s%c",
					 term__operand(pass, object, PRECEDENCE_POSTFIX), name[8],
					 list, name[9]);
	else if (!strcmp(object.text, "*this"))
		term.text = pass__format(pass, "this->%s(%s)", name, list);
	else
		term.text =
			pass__format(pass, "%s.%s(%s)",
				     term__operand(pass, object, PRECEDENCE_POSTFIX), name, list);
	term.is_hidden |= pass->frame.depth && cx.getCXXAccessSpecifier(callee) > CX_CXXPublic;
	return term;
}

static struct term read_object(struct pass *pass, CXCursor call)
{
	CXCursor object = call__object(call);
	struct term term;

	if (cx.Cursor_isNull(object) || cursor__plain(object).kind == CXCursor_CXXThisExpr)
		return call__callee(call).kind == CXCursor_FunctionDecl ? (struct term){ 0 } :
									  pass->frame.object;
	if (cursor__type(object).kind != CXType_Pointer)
		return pass__evaluate(pass, object);
	term = pass__dereference(pass, pass__value(pass, object));
	term.storage = (struct storage){ STORAGE_POINTEE, cx.getNullCursor(),
					 type__pointee(cursor__type(object)) };
	return term;
}

static struct term run_callee(struct pass *pass, CXCursor definition, struct term object,
			      const bindings *arguments)
{
	struct call_frame outer = pass->frame;
	bool was_certain = pass->is_certain;
	struct term result;

	pass->frame = (struct call_frame){ .object = object,
					   .depth = outer.depth + 1,
					   .function = definition };
	dt_vec_for_each(argument, arguments)
		pass__bind(pass, argument->variable, argument->term);
	pass__run(pass, cursor__last_child(definition));
	result = pass->frame.result;
	pass->frame = outer;
	pass->is_certain = was_certain;
	return result;
}

struct term pass__call(struct pass *pass, CXCursor call)
{
	CXCursor callee = call__callee(call), definition = cx.getCursorDefinition(callee);
	DT_SCOPED cursors written = call__arguments(call),
			  parameters = call__arguments(cx.Cursor_isNull(definition) ? callee :
										      definition);
	size_t first = written.count > parameters.count && callee.kind == CXCursor_CXXMethod;
	struct term object = read_object(pass, call), text, result;
	DT_SCOPED bindings arguments = { 0 };

	for (size_t i = first; i < written.count; i++) {
		if (i - first < parameters.count)
			dt_vec__add(
				&arguments,
				(struct binding){
					parameters.at[i - first],
					pass__initial_value(
						pass, cx.getCursorType(parameters.at[i - first]),
						written.at[i]) });
		else
			pass__value(pass, written.at[i]);
	}
	if (cursor__is_standard(callee) && callee.kind == CXCursor_CXXMethod &&
	    cursor__is_named(callee, "size length data begin end cbegin cend get") &&
	    type__is_standard(cursor__type(cx.getCursorSemanticParent(callee)),
			      CONTIGUOUS " " SMART_POINTERS))
		return spell(pass, call, pass__load(pass, object, call), &arguments);
	if (cx.Cursor_isNull(definition) || cursor__is_standard(callee) ||
	    pass->frame.depth == MAX_DEPTH || callee.kind == CXCursor_Constructor ||
	    arguments.count != parameters.count ||
	    cursor__last_child(definition).kind != CXCursor_CompoundStmt) {
		dt_vec_for_each(argument, &arguments)
			pass__load(pass, argument->term, call);
		pass__load(pass, object, call);
		return (struct term){ 0 };
	}
	result = run_callee(pass, definition, object, &arguments);
	text = spell(pass, call, object, &arguments);
	if (!result.text || !text.text || !changes_nothing(pass, definition) ||
	    !(only_returns(definition) || (pass->is_certain && !text.is_guess)))
		return result.is_hidden ? (struct term){ 0 } : result;
	result.text = text.text;
	result.precedence = PRECEDENCE_POSTFIX;
	result.is_hidden = text.is_hidden;
	result.counter = NULL;
	result.widened = result.object = result.unchecked = NULL;
	result.loaded = text.loaded;
	result.address = result.is_place ? pass__format(pass, "&%s", text.text) : NULL;
	return result;
}
