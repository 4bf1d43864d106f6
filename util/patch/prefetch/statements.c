// SPDX-License-Identifier: GPL-2.0-or-later
/* The statements of a pass: which of them each pass runs, and what variables hold after a branch.
 */
#include "patch/prefetch/pass.h"

/* libclang leaves out the parts of a `for` that are empty, so their places tell which is which. */
static bool find_for_parts(struct unit *unit, CXCursor loop, const cursors *children,
			   struct loop_parts *parts)
{
	struct source_location start = unit__spelled_start(unit, loop);
	CXCursor *slots[] = { &parts->start, &parts->condition, &parts->step };
	size_t token, slot = 0;

	if (children->count == DT_COUNT(slots) + 1) {
		for (size_t i = 0; i < DT_COUNT(slots); i++)
			*slots[i] = children->at[i];
		return true;
	}
	if (!start.file || start.offset != unit__start(unit, loop).offset)
		return false;
	token = token_after(start.file,
			    token_after(start.file, token_at(start.file, start.offset)));
	for (size_t i = 0; i + 1 < children->count; i++) {
		for (; token < token_at(start.file, unit__start(unit, children->at[i]).offset);
		     token++)
			slot += token_is(start.file, token, ";");
		if (slot >= DT_COUNT(slots) || !cx.Cursor_isNull(*slots[slot]))
			return false;
		*slots[slot] = children->at[i];
	}
	return true;
}

bool loop__parts(struct unit *unit, CXCursor loop, struct loop_parts *parts)
{
	DT_SCOPED cursors children = cursor__children(loop);
	CXCursor none = cx.getNullCursor();

	*parts = (struct loop_parts){ none, none, none, cursor__last_child(loop), none, none };
	if (loop.kind == CXCursor_ForStmt)
		return find_for_parts(unit, loop, &children, parts);
	if (loop.kind == CXCursor_WhileStmt && children.count == 2) {
		parts->condition = children.at[0];
		return true;
	}
	if (loop.kind != CXCursor_CXXForRangeStmt || children.count != 3)
		return false;
	parts->element = children.at[0];
	parts->range = children.at[1];
	return true;
}

static struct binding *find(const bindings *all, CXCursor variable)
{
	dt_vec_for_each(binding, all) {
		if (cursor__key(binding->variable) == cursor__key(variable))
			return binding;
	}
	return NULL;
}

const struct term *pass__find(const struct pass *pass, CXCursor variable)
{
	const struct binding *binding = find(&pass->variables, variable);

	return binding ? &binding->term : NULL;
}

void pass__bind(struct pass *pass, CXCursor variable, struct term term)
{
	struct binding *binding = find(&pass->variables, variable);

	if (!type__is_reference(cursor__type(variable)) && !term.counter &&
	    effects__may_change_unnamed(pass->effects, variable))
		term = (struct term){ 0 };
	if (binding)
		binding->term = term;
	else
		dt_vec__add(&pass->variables, (struct binding){ variable, term });
}

static bindings copy_bindings(const bindings *all)
{
	bindings copy = { 0 };

	dt_vec_for_each(binding, all)
		dt_vec__add(&copy, *binding);
	return copy;
}

/* Keeps what holds on both paths. A variable with no binding is one that the loop writes. */
static void merge(bindings *into, const bindings *other)
{
	dt_vec_for_each(binding, into) {
		const struct binding *same = find(other, binding->variable);

		if (!same || !same->term.text || !binding->term.text ||
		    strcmp(same->term.text, binding->term.text) != 0)
			binding->term = (struct term){ 0 };
		else
			binding->term.is_guess |= same->term.is_guess;
	}
}

/* Goes on from here and from the other path, which it frees. */
static void join(struct pass *pass, bindings *other, bool other_has_left)
{
	if (pass->has_left) {
		dt_vec__free(&pass->variables);
		pass->variables = *other;
		pass->has_left = other_has_left;
		*other = (bindings){ 0 };
	} else if (!other_has_left) {
		merge(&pass->variables, other);
	}
	dt_vec__free(other);
}

void pass__end_body(struct pass *pass)
{
	join(pass, &pass->continued, !pass->has_continued);
	pass->has_continued = false;
	pass->is_certain = true;
}

static void forget_written(struct pass *pass, CXCursor code)
{
	struct effects own = { .unit = pass->unit, .function = pass->effects->function };

	effects__add(&own, code);
	dt_vec_for_each(binding, &pass->variables) {
		if (effects__names(&own, binding->variable))
			binding->term = (struct term){ 0 };
	}
	effects__free(&own);
}

static void restore_certainty(struct pass *pass, bool was_certain)
{
	pass->is_certain =
		was_certain && !(pass->frame.depth ? pass->frame.has_result : pass->has_continued);
}

void pass__run_perhaps(struct pass *pass, CXCursor code)
{
	bindings before = copy_bindings(&pass->variables);
	bool was_certain = pass->is_certain, had_left = pass->has_left;

	pass->is_certain = false;
	pass__run(pass, code);
	join(pass, &before, had_left);
	restore_certainty(pass, was_certain);
}

static void run_if(struct pass *pass, const cursors *children)
{
	bool was_certain = pass->is_certain, has_left = pass->has_left, first_has_left;
	bindings other;

	pass__run(pass, children->at[0]);
	other = copy_bindings(&pass->variables);
	pass->is_certain = false;
	pass__run(pass, children->at[1]);
	if (children->count > 2) {
		bindings first = pass->variables;

		first_has_left = pass->has_left;
		pass->variables = other;
		pass->has_left = has_left;
		pass__run(pass, children->at[2]);
		other = first;
		has_left = first_has_left;
	}
	join(pass, &other, has_left);
	restore_certainty(pass, was_certain);
}

/* An inner loop's first pass shows where it starts to read. */
static void run_inner_loop(struct pass *pass, CXCursor loop, const struct loop_parts *parts)
{
	bool was_certain = pass->is_certain;
	bindings before;

	pass__run(pass, parts->start);
	before = copy_bindings(&pass->variables);
	if (cursor__key(loop) == cursor__key(pass->inner) && pass__find(pass, pass->inner_counter))
		pass->inner_first = *pass__find(pass, pass->inner_counter);
	forget_written(pass, parts->step);
	forget_written(pass, parts->body);
	if (cursor__key(loop) == cursor__key(pass->inner)) {
		pass->inner_end = pass__value(pass, pass->inner_bound);
		pass->is_inner_certain = pass->is_certain;
	}
	dt_vec_for_each(binding, &before) {
		if (binding->term.text && !pass__find(pass, binding->variable)->text) {
			binding->term.is_guess = binding->term.is_first_pass = true;
			binding->term.counter = NULL;
			pass__bind(pass, binding->variable, binding->term);
		}
	}
	dt_vec__free(&before);
	pass__run(pass, parts->condition);
	pass->nr_loops++;
	pass__run_perhaps(pass, parts->body);
	pass->nr_loops--;
	forget_written(pass, parts->condition);
	forget_written(pass, parts->step);
	forget_written(pass, parts->body);
	restore_certainty(pass, was_certain);
}

/* Its parts may run in any order, any number of times. */
static void run_unordered(struct pass *pass, CXCursor code, const cursors *children)
{
	bool is_loop = code.kind == CXCursor_ForStmt || code.kind == CXCursor_WhileStmt ||
		       code.kind == CXCursor_DoStmt || code.kind == CXCursor_CXXForRangeStmt;

	pass->nr_loops += is_loop;
	dt_vec_for_each(child, children) {
		forget_written(pass, code);
		pass__run_perhaps(pass, *child);
	}
	pass->nr_loops -= is_loop;
	forget_written(pass, code);
}

static void run_return(struct pass *pass, CXCursor value)
{
	struct term result =
		cx.isExpression(value.kind) ?
			pass__initial_value(pass, cx.getCursorResultType(pass->frame.function),
					    value) :
			(struct term){ 0 };

	if (cx.isExpression(value.kind))
		result.slow_lines |= pass__slow_lines(pass, value);
	pass->frame.result = pass->frame.has_result ? (struct term){ 0 } : result;
	pass->frame.has_result = true;
	pass->is_certain = false;
}

static void run_continue(struct pass *pass)
{
	if (pass->nr_loops || pass->frame.depth || pass->has_left)
		return;
	if (pass->has_continued)
		merge(&pass->continued, &pass->variables);
	else
		pass->continued = copy_bindings(&pass->variables);
	pass->has_continued = pass->has_left = true;
	pass->is_certain = false;
}

static bool is_understood(struct pass *pass, CXCursor expression)
{
	return *cursor__operation(pass->unit, expression).name ||
	       cursor__only_converts(expression) || expression.kind == CXCursor_DeclRefExpr ||
	       expression.kind == CXCursor_MemberRefExpr || expression.kind == CXCursor_CallExpr ||
	       expression.kind == CXCursor_UnaryExpr || expression.kind == CXCursor_LambdaExpr;
}

void pass__run(struct pass *pass, CXCursor code)
{
	DT_SCOPED cursors children =
		cx.Cursor_isNull(code) ? (cursors){ 0 } : cursor__children(code);
	struct loop_parts parts;
	CXCursor value;

	if (cx.isExpression(code.kind) && is_understood(pass, code)) {
		pass__value(pass, code);
	} else if (code.kind == CXCursor_CompoundStmt || code.kind == CXCursor_DeclStmt ||
		   code.kind == CXCursor_StmtExpr || code.kind == CXCursor_InitListExpr) {
		dt_vec_for_each(child, &children)
			pass__run(pass, *child);
	} else if (code.kind == CXCursor_VarDecl) {
		value = cx.Cursor_getVarDeclInitializer(code);
		pass__bind(pass, code,
			   cx.Cursor_isNull(value) || cx.Cursor_hasVarDeclGlobalStorage(code) == 1 ?
				   (struct term){ 0 } :
				   pass__initial_value(pass, cx.getCursorType(code), value));
	} else if ((code.kind == CXCursor_IfStmt || code.kind == CXCursor_ConditionalOperator) &&
		   cx.isExpression(children.at[0].kind) && children.count <= 3) {
		run_if(pass, &children);
	} else if (code.kind == CXCursor_ContinueStmt) {
		run_continue(pass);
	} else if (code.kind == CXCursor_ReturnStmt) {
		run_return(pass, cursor__first_child(code));
	} else if (code.kind == CXCursor_GotoStmt || code.kind == CXCursor_LabelStmt) {
		/* Only a callee has these. Its result is then not known. */
		pass->frame = (struct call_frame){ .depth = pass->frame.depth,
						   .has_result = true,
						   .function = pass->frame.function };
		pass->is_certain = false;
	} else if (code.kind == CXCursor_CaseStmt || code.kind == CXCursor_DefaultStmt) {
		forget_written(pass, pass->innermost_switch);
		pass->has_left = false;
		pass__run(pass, *dt_vec__last(&children));
	} else if (code.kind != CXCursor_CXXForRangeStmt && children.count &&
		   loop__parts(pass->unit, code, &parts)) {
		run_inner_loop(pass, code, &parts);
	} else if (children.count) {
		value = pass->innermost_switch;
		pass->innermost_switch = code.kind == CXCursor_SwitchStmt ? code : value;
		run_unordered(pass, code, &children);
		pass->innermost_switch = value;
	}
}

void pass__free(struct pass *pass)
{
	dt_vec__free(&pass->variables);
	dt_vec__free(&pass->continued);
	dt_vec__free(&pass->accesses);
	dt_map__free(&pass->certain);
}
