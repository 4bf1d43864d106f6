// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the loops around slow lines, their counters and bounds, and what each can prefetch. */
#include "patch/prefetch/pass.h"

#include <ctype.h>

#define MAX_LEVELS 2
#define MAX_STEP 64
#define MAX_CALL_DEPTH 3
/* In place of the counter's name, where terms are compared. */
#define ANY_COUNTER "\2"

#define HAS_MACRO "is made by a macro, or has a directive in it"

struct loop {
	const struct loop *outer;
	CXCursor cursor;
	bool is_in_block;
	struct loop_parts parts;
	struct effects effects;
	CXCursor counter, bound;
	const char *name;     /* of the counter */
	const char *relation; /* of the counter to the bound */
	s64 step;
	bool steps_in_body;
};

struct search {
	struct prefetched_loops *found;
	struct unit *unit;
	struct dt_arena arena;
	CXCursor function;
	const struct loop *loop;
	unsigned int depth; /* of calls, while it looks for slow lines */
	u64 lines;
};

static struct pass start_pass(struct search *s, const struct effects *effects, const char *counter,
			      const char *sign)
{
	return (struct pass){ s->unit,
			      &s->arena,
			      &s->found->lines,
			      effects,
			      counter,
			      sign,
			      .is_certain = true,
			      .frame = { .object = { "*this", PRECEDENCE_PREFIX, .is_place = true,
						     .is_valid = true },
					 .function = s->function },
			      .innermost_switch = cx.getNullCursor(),
			      .inner = cx.getNullCursor() };
}

static void run_body(struct pass *pass, const struct loop *loop)
{
	const struct loop_parts *parts = &loop->parts;
	struct term element;

	pass->variables.count = pass->accesses.count = 0;
	pass->refusal = NULL;
	if (cx.Cursor_isNull(parts->range)) {
		pass__bind(pass, loop->counter, pass__counter(pass, 0));
		pass__run(pass, parts->condition);
	} else {
		element = pass__element(pass, pass__value(pass, parts->range),
					cursor__type(cursor__plain(parts->range)),
					pass__counter(pass, 0));
		element.storage =
			(struct storage){ STORAGE_ELEMENT,
					  cursor__storage(pass->unit, parts->range).declaration,
					  type__referent(cursor__type(parts->element)) };
		element.is_valid = true;
		pass__bind(pass, parts->element,
			   type__is_reference(cursor__type(parts->element)) ?
				   element :
				   term__convert(pass, pass__load(pass, element, parts->element),
						 cursor__type(cursor__plain(
							 cx.Cursor_getVarDeclInitializer(
								 parts->element))),
						 cx.getCursorType(parts->element)));
	}
	pass__run(pass, parts->body);
	pass__end_body(pass);
}

static bool is_counter(const struct loop *loop, CXCursor operand)
{
	CXCursor variable = cx.getCursorReferenced(operand);
	CXType type = cursor__type(variable);

	return operand.kind == CXCursor_DeclRefExpr &&
	       cx.Cursor_hasVarDeclGlobalStorage(variable) != 1 &&
	       (type.kind == CXType_Pointer || type__is_standard(type, "__normal_iterator") ||
		(type__is_integer(type) && type__size(type) >= sizeof(int))) &&
	       effects__names(&loop->effects, variable) &&
	       !effects__may_change_unnamed(&loop->effects, variable);
}

/* Returns why the passes cannot be counted, or NULL. */
static const char *find_counter(struct search *s, struct loop *loop)
{
	static const char *const relations[][2] = {
		{ "<", ">" }, { ">", "<" }, { "<=", ">=" }, { ">=", "<=" }, { "!=", "!=" }
	};
	struct operation test = cursor__operation(s->unit, cursor__plain(loop->parts.condition));
	struct effects own = { .unit = s->unit, .function = s->function };
	struct pass pass = start_pass(s, &loop->effects, ANY_COUNTER, NULL);
	const struct term *counter;
	size_t side;

	effects__add(&own, loop->parts.condition);
	for (size_t i = 0; i < DT_COUNT(relations) && !own.writes.count; i++) {
		if (strcmp(test.name, relations[i][0]) != 0)
			continue;
		side = !is_counter(loop, cursor__plain(test.operands[0]));
		loop->relation = is_counter(loop, cursor__plain(test.operands[side])) ?
					 relations[i][side] :
					 NULL;
		loop->counter = cx.getCursorReferenced(cursor__plain(test.operands[side]));
		loop->bound = test.operands[!side];
	}
	effects__free(&own);
	if (!loop->relation)
		return "does not just compare a counter with a bound, so its end is not known ahead";
	loop->name = string__keep(cx.getCursorSpelling(loop->counter), &s->arena);
	run_body(&pass, loop);
	counter = pass__find(&pass, loop->counter);
	loop->steps_in_body = counter->offset;
	pass__run(&pass, loop->parts.step);
	counter = pass__find(&pass, loop->counter);
	loop->step = counter->is_counter ? counter->offset : 0;
	pass__free(&pass);
	return !loop->step || dt_abs(loop->step) > MAX_STEP ||
			       (*loop->relation != '!' &&
				(loop->step > 0) != (*loop->relation == '<')) ?
		       "does not move its counter by the same step in each pass" :
		       NULL;
}

static bool has_word(const char *text, const char *word)
{
	for (const char *at = text; (at = strstr(at, word)); at++) {
		char before = at > text ? at[-1] : ' ', after = at[strlen(word)];

		if (!isalnum((unsigned char)before) && !strchr("_.>", before) &&
		    !isalnum((unsigned char)after) && after != '_')
			return true;
	}
	return false;
}

static const char *name_new_counter(struct search *s, struct source_location place)
{
	const struct source_file *file = place.file;

	for (unsigned int number = 1;; number++) {
		const char *name =
			number > 1 ? dt_arena__format(&s->arena, "position%u", number) : "position";
		bool is_taken = has_word(file->text, name);

		dt_vec_for_each(other, &s->found->all)
			is_taken |= other->place.file == file &&
				    other->place.offset != place.offset && other->new_counter &&
				    !strcmp(other->new_counter, name);
		if (!is_taken)
			return name;
	}
}

static const char *read_loop(struct search *s, struct loop *loop)
{
	struct source_location place = unit__start(s->unit, loop->cursor);
	CXType range;

	loop->effects = (struct effects){ .unit = s->unit, .function = s->function };
	if (!token_is(place.file, token_at(place.file, place.offset), "for while do") ||
	    has_directive(place.file, unit__span(s->unit, loop->cursor)))
		return HAS_MACRO;
	if (!loop__parts(s->unit, loop->cursor, &loop->parts) ||
	    (cx.Cursor_isNull(loop->parts.condition) && cx.Cursor_isNull(loop->parts.range)))
		return "has no bound that it tests first";
	effects__add(&loop->effects, loop->parts.condition);
	effects__add(&loop->effects, loop->parts.step);
	effects__add(&loop->effects, loop->parts.body);
	if (loop->effects.obstacle)
		return dt_arena__format(&s->arena, "may not make its later reads: %s:%u %s",
					loop->effects.place.file ?
						dt_basename(loop->effects.place.file->path) :
						"?",
					loop->effects.place.line, loop->effects.obstacle);
	if (cx.Cursor_isNull(loop->parts.range))
		return find_counter(s, loop);
	range = cursor__type(cursor__plain(loop->parts.range));
	dt_vec__add(&loop->effects.writes,
		    (struct storage){ STORAGE_VARIABLE, loop->parts.element, { 0 } });
	loop->step = 1;
	loop->relation = "<";
	loop->name = name_new_counter(s, place);
	return loop->is_in_block && (range.kind == CXType_ConstantArray ||
				     type__is_standard(range, CONTIGUOUS)) ?
		       NULL :
		       "is not a statement of a block that goes over an array or a vector";
}

static struct term find_bound(struct search *s, const struct loop *loop,
			      const struct effects *effects)
{
	struct pass pass = start_pass(s, effects, ANY_COUNTER, NULL);
	bool is_range = !cx.Cursor_isNull(loop->parts.range);
	struct term bound;

	pass.trusts_names = true;
	bound = pass__value(&pass, is_range ? loop->parts.range : loop->bound);
	if (bound.text && is_range) {
		bound.text = type__is_array(cursor__type(cursor__plain(loop->parts.range))) ?
				     pass__format(&pass, "sizeof(%s) / sizeof(%s[0])", bound.text,
						  bound.text) :
				     pass__format(&pass, "%s.size()",
						  term__operand(&pass, bound, PRECEDENCE_POSTFIX));
		bound.precedence = PRECEDENCE_PRODUCT;
	}
	pass__free(&pass);
	return bound.is_guess || bound.is_hidden ? (struct term){ 0 } : bound;
}

static const char *replace_counter(struct search *s, const char *text, const char *by)
{
	const char *at = strchr(text, *ANY_COUNTER);

	return at && !strchr(at + 1, *ANY_COUNTER) ?
		       dt_arena__format(&s->arena, "%.*s%s%s", (int)(at - text), text, by, at + 1) :
		       NULL;
}

/*
 * The rows of a sparse matrix follow each other, so these two loops together read up to start[n]:
 *
 *	for (row = 0; row < n; row++)
 *		for (i = start[row]; i < start[row + 1]; i++)
 */
static struct term find_outer_bound(struct search *s, const struct loop *loop)
{
	const struct loop *outer = loop->outer;
	struct term end, none = { 0 };
	const char *next;
	struct pass pass;

	if (!outer || outer->step != 1 || outer->steps_in_body || loop->step != 1 ||
	    !dt_is_one_of(loop->relation, "< !=") || !cx.Cursor_isNull(outer->parts.range) ||
	    !cx.Cursor_isNull(loop->parts.range) ||
	    !(end = find_bound(s, outer, &outer->effects)).text)
		return none;
	pass = start_pass(s, &outer->effects, ANY_COUNTER, NULL);
	pass.trusts_names = true;
	pass.inner = loop->cursor;
	pass.inner_counter = loop->counter;
	pass.inner_bound = loop->bound;
	run_body(&pass, outer);
	pass__free(&pass);
	next = pass.inner_first.text ?
		       replace_counter(s, pass.inner_first.text, ANY_COUNTER " + 1") :
		       NULL;
	if (!next || !pass.is_inner_certain || !pass.inner_end.text || pass.inner_end.is_guess ||
	    pass.inner_first.is_guess || pass.inner_first.is_hidden ||
	    strcmp(next, pass.inner_end.text) != 0)
		return none;
	pass.inner_first.text = replace_counter(
		s, pass.inner_first.text,
		pass__format(&pass, "%s%s", term__operand(&pass, end, PRECEDENCE_SUM),
			     strcmp(outer->relation, "<=") ? "" : " + 1"));
	return pass.inner_first;
}

static bool declares(CXCursor cursor, void *context)
{
	const char *const *texts = context;
	DT_SCOPED_ARENA arena = { 0 };
	const char *name = cursor.kind == CXCursor_VarDecl ?
				   string__keep(cx.getCursorSpelling(cursor), &arena) :
				   "";

	return *name && strcmp(name, texts[1]) != 0 && has_word(texts[0], name);
}

static void add_prefetch(struct search *s, struct prefetched_loop *result, struct prefetch prefetch)
{
	for (size_t i = 0; i < result->count; i++) {
		if (!strcmp(result->prefetches[i].address, prefetch.address)) {
			result->prefetches[i].passes =
				DT_MAX(result->prefetches[i].passes, prefetch.passes);
			return;
		}
	}
	prefetch.address = dt_arena__format(&s->unit->files->arena, "%s", prefetch.address);
	if (result->count < MAX_PREFETCHES)
		result->prefetches[result->count++] = prefetch;
}

/* `a + b[i]` and `a + (b[i] - 1)` are nearly always in one cache line. */
static u64 hash_of_line(const char *address)
{
	u64 hash = 0;

	for (const char *at = address; *at; at++) {
		if (strchr("+-", *at) && at[1] == ' ' && isdigit((unsigned char)at[2]) &&
		    !isalnum((unsigned char)at[3]))
			at += 2;
		else if (!strchr("() ", *at))
			hash = dt_hash_mix(hash, (u8)*at);
	}
	return hash;
}

/* `scope` is the loop whose effects count, which is the outer one for its bound. */
static const char *find_prefetches(struct search *s, const struct loop *loop,
				   const struct loop *scope, struct term bound,
				   struct prefetched_loop *result)
{
	struct pass pass = start_pass(s, &scope->effects, loop->name, loop->step > 0 ? "+" : "-");
	u32 step = (u32)dt_abs(loop->step);
	DT_SCOPED_MAP lines = { 0 };
	const char *guard;

	if (!bound.text)
		return "may change its own bound";
	guard = loop->step > 0 ?
			pass__format(&pass, "%s - %s", term__operand(&pass, bound, PRECEDENCE_SUM),
				     loop->name) :
		strcmp(bound.text, "0") ?
			pass__format(&pass, "%s - %s", loop->name,
				     term__operand(&pass, bound, PRECEDENCE_PRODUCT)) :
			loop->name;
	guard = dt_arena__format(&s->unit->files->arena, "%s > %c", guard, DISTANCE_MARK);
	/* The first run finds what each pass reads, also after a branch that reads the same. */
	for (int run = 0; run < 2; run++)
		run_body(&pass, loop);
	dt_vec_for_each(access, &pass.accesses) {
		const struct term *place = &access->place;
		const char *texts[] = { pass__format(&pass, "%s %s", guard, place->address),
					loop->name };

		if (place->levels > MAX_LEVELS ||
		    (place->is_first_pass && place->levels < MAX_LEVELS) ||
		    cursor__has(scope->parts.body, declares, texts))
			continue;
		result->lines |= place->slow_lines;
		if (dt_map__get(&lines, hash_of_line(place->address)))
			continue;
		dt_map__set(&lines, hash_of_line(place->address), s);
		if (place->loaded)
			add_prefetch(s, result,
				     (struct prefetch){ guard, place->loaded, 2 * step });
		add_prefetch(s, result, (struct prefetch){ guard, place->address, step });
	}
	pass__free(&pass);
	return result->count ?
		       NULL :
	       pass.refusal ?
		       pass.refusal :
		       "does not get that address from an array that it goes through in order";
}

/* In C, they go after the declarations, as some projects demand. */
static const char *find_place(struct search *s, const struct loop *loop,
			      struct prefetched_loop *result)
{
	DT_SCOPED cursors statements = cursor__children(loop->parts.body);
	struct source_file *file = result->place.file;
	size_t first = 0, close, last;

	close = token_closing(file, token_after(file, token_at(file, result->place.offset)));
	result->body = unit__span(s->unit, loop->parts.body);
	if (!token_is(file, close, ")") ||
	    token_after(file, close) != token_at(file, result->body.start))
		return HAS_MACRO;
	if (loop->parts.body.kind != CXCursor_CompoundStmt ||
	    !token_is(file, token_after(file, close), "{")) {
		last = token_at(file, result->body.end);
		result->body.end =
			token_is(file, last, ";") && file->text[result->body.end - 1] != ';' ?
				file->tokens.at[last].end :
				result->body.end;
		return strchr(";}", file->text[result->body.end - 1]) ? NULL : HAS_MACRO;
	}
	while (!s->unit->is_cxx && first < statements.count &&
	       statements.at[first].kind == CXCursor_DeclStmt)
		first++;
	result->first_statement = first < statements.count ?
					  unit__start(s->unit, statements.at[first]).offset :
					  result->body.end - 1;
	if (first && unit__span(s->unit, statements.at[first - 1]).end > result->first_statement)
		return HAS_MACRO;
	/* A declaration may have taken the counter past the bound. */
	return first && loop->steps_in_body &&
			       (dt_abs(loop->step) > 1 || dt_is_one_of(loop->relation, "<= >=")) ?
		       "moves its counter among its declarations" :
		       NULL;
}

/* Each instance of a template, and each unit, must allow the same. */
static void add_result(struct search *s, struct prefetched_loop result)
{
	dt_vec_for_each(known, &s->found->all) {
		if (known->place.file != result.place.file ||
		    known->place.offset != result.place.offset)
			continue;
		known->count = known->count == result.count ? known->count : 0;
		for (size_t i = 0; i < known->count; i++) {
			if (strcmp(known->prefetches[i].address, result.prefetches[i].address) !=
				    0 ||
			    strcmp(known->prefetches[i].guard, result.prefetches[i].guard) != 0)
				known->count = 0;
		}
		return;
	}
	dt_vec__add(&s->found->all, result);
}

/* `own` has those of the slow lines that are not in a callee. */
static void plan(struct search *s, struct loop *loop, u64 lines, u64 own)
{
	struct prefetched_loop result = { .place = unit__start(s->unit, loop->cursor) };
	const char *refusal = read_loop(s, loop);

	loop->step = refusal ? 0 : loop->step;
	refusal = refusal ? refusal : find_place(s, loop, &result);
	if (!refusal && (!loop->outer ||
			 find_prefetches(s, loop, loop->outer, find_outer_bound(s, loop), &result)))
		refusal = find_prefetches(s, loop, loop, find_bound(s, loop, &loop->effects),
					  &result);
	if (!refusal && !cx.Cursor_isNull(loop->parts.range))
		result.new_counter = dt_arena__format(&s->unit->files->arena, "%s", loop->name);
	add_result(s, result);
	dt_vec_for_each(slow, &s->found->lines) {
		if (refusal && (slow->refusal ? own : lines) >> (slow - s->found->lines.at) & 1)
			slow->refusal = dt_arena__format(
				&s->unit->files->arena, "the loop at %s:%u %s",
				result.place.file->name, result.place.line, refusal);
	}
}

static void add_lines(struct search *s, CXCursor code)
{
	struct pass pass = { .unit = s->unit, .lines = &s->found->lines };

	s->lines |= pass__slow_lines(&pass, code);
}

static enum CXChildVisitResult add_callee_lines(CXCursor cursor, CXCursor parent, void *context)
{
	CXCursor callee = cursor.kind == CXCursor_CallExpr ?
				  cx.getCursorDefinition(call__callee(cursor)) :
				  cx.getNullCursor();
	struct search *s = context;

	(void)parent;
	if (cx.Cursor_isNull(callee) || cursor__is_in_system_header(callee))
		return CXChildVisit_Recurse;
	add_lines(s, callee);
	if (++s->depth < MAX_CALL_DEPTH)
		cx.visitChildren(callee, add_callee_lines, s);
	s->depth--;
	return CXChildVisit_Recurse;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, void *context)
{
	struct search *s = context;
	struct loop loop = { s->loop, cursor, .is_in_block = parent.kind == CXCursor_CompoundStmt };
	CXCursor function = s->function;
	u64 own;

	if (cx.isDeclaration(cursor.kind) &&
	    (cursor__is_in_system_header(cursor) || cursor__is_pattern(cursor)))
		return CXChildVisit_Continue;
	if (cursor__is_function(cursor) || cursor.kind == CXCursor_LambdaExpr) {
		s->function = cursor__is_function(cursor) || cx.Cursor_isNull(function) ? cursor :
											  function;
		s->loop = NULL;
	} else if (cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
		   cursor.kind == CXCursor_DoStmt || cursor.kind == CXCursor_CXXForRangeStmt) {
		s->lines = 0;
		add_lines(s, cursor);
		own = s->lines;
		cx.visitChildren(cursor, add_callee_lines, s);
		if (s->lines && unit__can_edit(s->unit, unit__start(s->unit, cursor).file))
			plan(s, &loop, s->lines, own);
		s->loop = &loop;
	} else {
		return CXChildVisit_Recurse;
	}
	cx.visitChildren(cursor, visit, s);
	effects__free(&loop.effects);
	s->loop = loop.outer;
	s->function = function;
	return CXChildVisit_Continue;
}

void prefetched_loops__read(struct prefetched_loops *loops, struct unit *unit)
{
	struct search s = { .found = loops, .unit = unit, .function = cx.getNullCursor() };

	cx.visitChildren(cx.getTranslationUnitCursor(unit->tree), visit, &s);
	dt_arena__free(&s.arena);
}
