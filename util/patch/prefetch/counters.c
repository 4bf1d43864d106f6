// SPDX-License-Identifier: GPL-2.0-or-later
#include "patch/prefetch/counters.h"

#include <ctype.h>

#define MAX_STEP 64
/* In place of the counter's name, where terms are compared. */
#define ANY_COUNTER "\2"

struct pass loop_reader__start_pass(struct loop_reader *r, const struct effects *effects)
{
	return (struct pass){ r->unit,
			      &r->arena,
			      &r->found->lines,
			      effects,
			      .is_certain = true,
			      .frame = { .object = { "*this", PRECEDENCE_PREFIX, .is_place = true,
						     .is_valid = true },
					 .function = r->function },
			      .innermost_switch = cx.getNullCursor(),
			      .inner = cx.getNullCursor() };
}

static void bind_element(const struct loop_parts *parts, struct pass *pass,
			 const struct counter *counter)
{
	CXType type = cursor__type(parts->element);
	struct term element = pass__element(pass, pass__value(pass, parts->range),
					    cursor__type(cursor__plain(parts->range)),
					    pass__counter(pass, counter, 0));

	element.storage = (struct storage){ STORAGE_ELEMENT,
					    cursor__storage(pass->unit, parts->range).declaration,
					    type__referent(type) };
	element.is_valid = true;
	if (!type__is_reference(type))
		element = term__convert(pass, pass__load(pass, element, parts->element),
					cursor__type(cursor__plain(
						cx.Cursor_getVarDeclInitializer(parts->element))),
					cx.getCursorType(parts->element));
	pass__bind(pass, parts->element, element);
}

void loop__run_body(const struct loop *loop, struct pass *pass, const struct counter *counters,
		    size_t count)
{
	pass->variables.count = pass->accesses.count = 0;
	pass->refusal = NULL;
	if (!cx.Cursor_isNull(loop->parts.range))
		bind_element(&loop->parts, pass, counters);
	for (size_t i = 0; i < count && cx.Cursor_isNull(loop->parts.range); i++)
		pass__bind(pass, counters[i].variable, pass__counter(pass, &counters[i], 0));
	pass__run(pass, loop->bound);
	pass__run(pass, loop->parts.body);
	pass__end_body(pass);
}

/* A narrower one might wrap around. */
static bool may_count(const struct loop *loop, CXCursor variable)
{
	CXType type = cursor__type(variable);

	return (variable.kind == CXCursor_VarDecl || variable.kind == CXCursor_ParmDecl) &&
	       cx.Cursor_hasVarDeclGlobalStorage(variable) != 1 &&
	       (type.kind == CXType_Pointer || type__is_standard(type, "__normal_iterator") ||
		(type__is_integer(type) && type__size(type) >= sizeof(int))) &&
	       effects__names(&loop->effects, variable) &&
	       !effects__may_change_unnamed(&loop->effects, variable);
}

static bool is_literal(CXCursor cursor, s64 *value)
{
	return cursor__plain(cursor).kind == CXCursor_IntegerLiteral &&
	       cursor__evaluate(cursor, value);
}

/* As `i`, `i + 1` or `i--`. */
static bool read_tested(struct loop *loop, struct loop_reader *r, CXCursor operand)
{
	struct operation operation = cursor__operation(r->unit, operand = cursor__plain(operand));

	loop->margin = 0;
	loop->steps_in_test = dt_is_one_of(operation.name, "++ -- x++ x--");
	if (loop->steps_in_test ||
	    (!strcmp(operation.name, "+") && is_literal(operation.operands[1], &loop->margin)))
		operand = cursor__plain(operation.operands[0]);
	loop->counters->variable = cx.getCursorReferenced(operand);
	return operand.kind == CXCursor_DeclRefExpr && may_count(loop, loop->counters->variable);
}

static bool read_test(struct loop *loop, struct loop_reader *r)
{
	static const char *const relations[][2] = {
		{ "<", ">" }, { ">", "<" }, { "<=", ">=" }, { ">=", "<=" }, { "!=", "!=" }
	};
	struct operation test = cursor__operation(r->unit, cursor__plain(loop->parts.condition));

	for (size_t i = 0; i < 2 * DT_COUNT(relations); i++) {
		size_t side = i % 2;

		if (!strcmp(test.name, relations[i / 2][0]) &&
		    read_tested(loop, r, test.operands[side])) {
			loop->relation = relations[i / 2][side];
			loop->bound = test.operands[!side];
			/* The last pass of `i++ <= n` is beyond the bound. */
			return *cursor__operation(r->unit, cursor__plain(test.operands[side]))
					       .name != 'x' ||
			       !dt_is_one_of(test.name, "<= >=");
		}
	}
	loop->relation = ">";
	return type__is_integer(cursor__type(cursor__plain(loop->parts.condition))) &&
	       read_tested(loop, r, loop->parts.condition) && !loop->margin;
}

/* Runs one pass with each variable that it writes as a counter, and sees where that ends up. */
static void find_steps(struct loop *loop, struct loop_reader *r)
{
	struct pass pass = loop_reader__start_pass(r, &loop->effects);
	struct counter tried[MAX_COUNTERS] = { *loop->counters };
	size_t count = 1;

	dt_vec_for_each(write, &loop->effects.writes) {
		bool is_new = write->kind == STORAGE_VARIABLE &&
			      write->type.kind != CXType_Invalid &&
			      may_count(loop, write->declaration);

		for (size_t i = 0; i < count; i++)
			is_new = is_new &&
				 cursor__key(tried[i].variable) != cursor__key(write->declaration);
		if (is_new && count < MAX_COUNTERS)
			tried[count++].variable = write->declaration;
	}
	for (size_t i = 0; i < count; i++)
		tried[i].name = string__keep(cx.getCursorSpelling(tried[i].variable), &r->arena);
	loop__run_body(loop, &pass, tried, count);
	loop->steps_in_body = pass__find(&pass, tried->variable)->offset;
	pass__run(&pass, loop->parts.step);
	pass__run(&pass, loop->parts.condition);
	for (size_t i = 0; i < count; i++) {
		const struct term *end = pass__find(&pass, tried[i].variable);

		tried[i].step = end->counter == &tried[i] ? end->offset : 0;
		if (tried->step && dt_abs(tried[i].step) == dt_abs(tried->step))
			loop->counters[loop->nr_counters++] = tried[i];
	}
	pass__free(&pass);
}

/* A variable that a callee declares does not count. */
static bool writes_nothing(struct loop_reader *r, CXCursor expression)
{
	struct effects own = { .unit = r->unit, .function = r->function };
	bool is_plain = true;

	effects__add(&own, expression);
	dt_vec_for_each(write, &own.writes)
		is_plain &= write->type.kind == CXType_Invalid;
	effects__free(&own);
	return is_plain;
}

static const char *find_counters(struct loop *loop, struct loop_reader *r)
{
	s64 step;

	if (!read_test(loop, r) || !writes_nothing(r, loop->bound))
		return "does not just compare a pointer, or a counter as wide as an int, with a bound, so its end is not known ahead";
	find_steps(loop, r);
	step = loop->counters->step;
	if (step && dt_abs(step) <= MAX_STEP &&
	    (*loop->relation == '!' || (step > 0) == (*loop->relation == '<')) &&
	    (step > 0 || !loop->margin) && (dt_abs(step) == 1 || !loop->steps_in_test))
		return NULL;
	loop->nr_counters = 0;
	return "does not move its counter by the same step in each pass";
}

bool has_word(const char *text, const char *word)
{
	for (const char *at = text; (at = strstr(at, word)); at++) {
		char before = at > text ? at[-1] : ' ', after = at[strlen(word)];

		if (!isalnum((unsigned char)before) && !strchr("_.>", before) &&
		    !isalnum((unsigned char)after) && after != '_')
			return true;
	}
	return false;
}

static const char *name_new_counter(struct loop_reader *r, struct source_location place)
{
	const struct source_file *file = place.file;

	for (unsigned int number = 1;; number++) {
		const char *name =
			number > 1 ? dt_arena__format(&r->arena, "position%u", number) : "position";
		bool is_taken = has_word(file->text, name);

		dt_vec_for_each(other, &r->found->all)
			is_taken |= other->place.file == file &&
				    other->place.offset != place.offset && other->new_counter &&
				    !strcmp(other->new_counter, name);
		if (!is_taken)
			return name;
	}
}

/*
 * Whether a pragma or a macro stands before the loop that is about it. Nothing may come between
 * those two, so a loop over a range cannot get its counter. And a prefetch keeps any loop from
 * being vectorized, which is an error where that is demanded.
 */
static bool is_bound_by_pragma(struct source_location place, bool needs_counter)
{
	const struct source_file *file = place.file;

	for (size_t token = token_at(file, place.offset); token--;) {
		const struct token *own = &file->tokens.at[token];
		DT_SCOPED char *word =
			dt_format("%.*s", (int)(own->end - own->start), file->text + own->start);

		if (own->kind == CXToken_Comment)
			continue;
		if (!is_in_directive(file, (u32)own->start) &&
		    token_is(file, token, "; { } : else do"))
			return false;
		if (needs_counter || strcasestr(word, "simd") || strcasestr(word, "vectorize"))
			return true;
	}
	return false;
}

/* As in `for (int v : neighbours[v])`. A structured binding is spelled as all of its names. */
static bool is_hidden_by(CXCursor cursor, void *element)
{
	DT_SCOPED_ARENA arena = { 0 };
	const char *name =
		cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ?
			string__keep(cx.getCursorSpelling(cursor), &arena) :
			"";

	return *name &&
	       has_word(string__keep(cx.getCursorSpelling(*(CXCursor *)element), &arena), name);
}

const char *loop__read(struct loop *loop, struct loop_reader *r)
{
	struct source_location place = unit__start(r->unit, loop->cursor);
	const struct loop_parts *parts = &loop->parts;
	CXCursor first;
	CXType range;

	loop->effects = (struct effects){ .unit = r->unit, .function = r->function };
	loop->bound = cx.getNullCursor();
	if (!token_is(place.file, token_at(place.file, place.offset), "for while do") ||
	    has_directive(place.file, unit__span(r->unit, loop->cursor)))
		return HAS_MACRO;
	if (!loop__parts(r->unit, loop->cursor, &loop->parts) ||
	    (cx.Cursor_isNull(parts->condition) && cx.Cursor_isNull(parts->range)))
		return "has no bound that it tests first";
	first = parts->body.kind == CXCursor_CompoundStmt ? cursor__first_child(parts->body) :
							    parts->body;
	if (is_bound_by_pragma(place, loop->is_in_block && !cx.Cursor_isNull(parts->range)) ||
	    (first.kind == CXCursor_ForStmt && strstr(place.file->text, "collapse(")))
		return "has a directive that needs it as it is";
	effects__add(&loop->effects, parts->condition);
	effects__add(&loop->effects, parts->step);
	effects__add(&loop->effects, parts->body);
	if (loop->effects.obstacle)
		return dt_arena__format(&r->arena, "may not make its later reads: %s:%u %s",
					loop->effects.place.file ?
						dt_basename(loop->effects.place.file->path) :
						"?",
					loop->effects.place.line, loop->effects.obstacle);
	if (cx.Cursor_isNull(parts->range))
		return find_counters(loop, r);
	range = cursor__type(cursor__plain(parts->range));
	if (range.kind != CXType_ConstantArray && !type__is_standard(range, CONTIGUOUS))
		return "goes over something other than an array or a vector";
	if (!writes_nothing(r, parts->range) ||
	    cursor__has(parts->range, is_hidden_by, &loop->parts.element))
		return "goes over a range whose text would mean another in its body; give the range a name first";
	if (!loop->is_in_block)
		return "needs a counter, which can be declared only in braces";
	dt_vec__add(&loop->effects.writes,
		    (struct storage){ STORAGE_VARIABLE, parts->element, { 0 } });
	loop->counters[loop->nr_counters++] =
		(struct counter){ parts->element, name_new_counter(r, place), 1 };
	loop->relation = "<";
	return NULL;
}

struct term loop__bound(const struct loop *loop, struct loop_reader *r,
			const struct effects *effects)
{
	struct pass pass = loop_reader__start_pass(r, effects);
	bool is_range = !cx.Cursor_isNull(loop->parts.range);
	struct term bound = { "0", .precedence = PRECEDENCE_POSTFIX };

	pass.trusts_names = true;
	if (is_range || !cx.Cursor_isNull(loop->bound))
		bound = pass__value(&pass, is_range ? loop->parts.range : loop->bound);
	if (bound.text && is_range) {
		bound.text = type__is_array(cursor__type(cursor__plain(loop->parts.range))) ?
				     pass__format(&pass, "sizeof(%s) / sizeof(%s[0])", bound.text,
						  bound.text) :
				     pass__format(&pass, "%s.size()",
						  term__operand(&pass, bound, PRECEDENCE_POSTFIX));
		bound.precedence = PRECEDENCE_PRODUCT;
	}
	if (loop->margin)
		bound = term__binary(&pass, "-", bound,
				     (struct term){ pass__format(&pass, "%" PRId64, loop->margin),
						    .precedence = PRECEDENCE_POSTFIX });
	pass__free(&pass);
	return bound.is_guess || bound.is_hidden ? (struct term){ 0 } : bound;
}

static bool counts_up_plainly(const struct loop *loop)
{
	return loop && loop->nr_counters && loop->counters->step == 1 && !loop->steps_in_test &&
	       !loop->margin && cx.Cursor_isNull(loop->parts.range);
}

static const char *replace_counter(struct loop_reader *r, const char *text, const char *by)
{
	const char *at = strchr(text, *ANY_COUNTER);

	return at && !strchr(at + 1, *ANY_COUNTER) ?
		       dt_arena__format(&r->arena, "%.*s%s%s", (int)(at - text), text, by, at + 1) :
		       NULL;
}

/*
 * The rows of a sparse matrix follow each other, so these two loops together read up to start[n]:
 *
 *	for (row = 0; row < n; row++)
 *		for (i = start[row]; i < start[row + 1]; i++)
 */
struct term loop__outer_bound(const struct loop *loop, struct loop_reader *r)
{
	const struct loop *outer = loop->outer;
	struct term end, none = { 0 };
	const char *next;
	struct pass pass;

	if (!counts_up_plainly(outer) || !counts_up_plainly(loop) || outer->steps_in_body ||
	    !dt_is_one_of(loop->relation, "< !=") ||
	    !(end = loop__bound(outer, r, &outer->effects)).text)
		return none;
	pass = loop_reader__start_pass(r, &outer->effects);
	pass.trusts_names = true;
	pass.inner = loop->cursor;
	pass.inner_counter = loop->counters->variable;
	pass.inner_bound = loop->bound;
	loop__run_body(outer, &pass, &(struct counter){ outer->counters->variable, ANY_COUNTER, 0 },
		       1);
	pass__free(&pass);
	next = pass.inner_first.text ?
		       replace_counter(r, pass.inner_first.text, ANY_COUNTER " + 1") :
		       NULL;
	if (!next || !pass.is_inner_certain || !pass.inner_end.text || pass.inner_end.is_guess ||
	    pass.inner_first.is_guess || pass.inner_first.is_hidden ||
	    strcmp(next, pass.inner_end.text) != 0)
		return none;
	pass.inner_first.text = replace_counter(
		r, pass.inner_first.text,
		pass__format(&pass, "%s%s", term__operand(&pass, end, PRECEDENCE_SUM),
			     strcmp(outer->relation, "<=") ? "" : " + 1"));
	return pass.inner_first;
}
