// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the loops around slow lines, and what each can prefetch. */
#include "patch/prefetch/counters.h"

#include <ctype.h>

#define MAX_LEVELS 2
#define MAX_CALL_DEPTH 3
/* A loop with a constant bound needs more passes than this. */
#define FEW_PASSES 64
/* gcc warns of an index that is sure to be past the end of its array, also behind the guard. So the
 * look-ahead is at most one part in this many of the array. */
#define PARTS_OF_ARRAY 4
#define TOO_SHORT "is too short to look ahead in"

struct search {
	struct loop_reader reader;
	const struct loop *loop;
	unsigned int depth; /* of calls, while it looks for slow lines */
	u64 lines;
};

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
	prefetch.address = dt_arena__format(&s->reader.unit->files->arena, "%s", prefetch.address);
	if (result->count < MAX_PREFETCHES)
		result->prefetches[result->count++] = prefetch;
}

/* `a + b[i]` and `a + (b[i] - 1)` are nearly always in one cache line. */
static u64 hash_of_line(const char *address)
{
	u64 hash = 0;

	for (const char *at = address; *at; at++) {
		if (dt_starts_with(at, WRAPPING_TYPE))
			at += strlen(WRAPPING_TYPE) - 1;
		else if (dt_starts_with(at, "static_cast<" WRAPPING_TYPE ">"))
			at += strlen("static_cast<" WRAPPING_TYPE ">") - 1;
		else if (strchr("+-", *at) && at[1] == ' ' && isdigit((unsigned char)at[2]) &&
			 !isalnum((unsigned char)at[3]))
			at += 2;
		else if (!strchr("() ", *at))
			hash = dt_hash_mix(hash, (u8)*at);
	}
	return hash;
}

static u32 max_distance(u64 length, u32 step)
{
	u64 passes = length / PARTS_OF_ARRAY / DT_MAX(step, 1);

	return length ? (u32)DT_MIN(passes + !passes, UINT32_MAX) : 0;
}

/* `scope` is the loop whose effects count, which is the outer one for its bound. */
static const char *find_prefetches(struct search *s, const struct loop *loop,
				   const struct loop *scope, struct term bound,
				   struct prefetched_loop *result)
{
	struct pass pass = loop_reader__start_pass(&s->reader, &scope->effects);
	const struct counter *counter = loop->counters;
	u32 step = (u32)dt_abs(counter->step);
	DT_SCOPED_MAP lines = { 0 };
	const char *guard;

	if (!bound.text)
		return "may change its own bound, or has one that is no plain expression";
	guard = counter->step > 0 ?
			pass__format(&pass, "%s - %s", term__operand(&pass, bound, PRECEDENCE_SUM),
				     counter->name) :
		strcmp(bound.text, "0") ?
			pass__format(&pass, "%s - %s", counter->name,
				     term__operand(&pass, bound, PRECEDENCE_PRODUCT)) :
			counter->name;
	guard = dt_arena__format(&s->reader.unit->files->arena, "%s > %c", guard, DISTANCE_MARK);
	/* The first run finds what each pass reads, also after a branch that reads the same. Only
	 * the first counter goes on from one run of an inner loop to the next. */
	for (int run = 0; run < 2; run++)
		loop__run_body(loop, &pass, counter, scope == loop ? loop->nr_counters : 1);
	dt_vec_for_each(access, &pass.accesses) {
		const struct term *place = &access->place;
		const char *texts[] = { pass__format(&pass, "%s %s", guard, place->address),
					counter->name };
		u32 most = max_distance(place->length, step);

		if (place->length && place->length <= FEW_PASSES) {
			pass.refusal = TOO_SHORT;
			continue;
		}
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
				     (struct prefetch){ guard, place->loaded, 2 * step, most });
		add_prefetch(s, result,
			     (struct prefetch){
				     guard, place->unchecked ? place->unchecked : place->address,
				     step, most });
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
	struct effects declarations = { .unit = s->reader.unit, .function = s->reader.function };
	size_t first = 0, close, last;

	close = token_closing(file, token_after(file, token_at(file, result->place.offset)));
	result->body = unit__span(s->reader.unit, loop->parts.body);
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
	while (!s->reader.unit->is_cxx && first < statements.count &&
	       statements.at[first].kind == CXCursor_DeclStmt)
		effects__add(&declarations, statements.at[first++]);
	/* The look-ahead counts from the top of a pass. */
	for (size_t i = 0; i < loop->nr_counters; i++)
		first = effects__names(&declarations, loop->counters[i].variable) ? 0 : first;
	effects__free(&declarations);
	result->first_statement = first < statements.count ?
					  unit__start(s->reader.unit, statements.at[first]).offset :
					  result->body.end - 1;
	return first && unit__span(s->reader.unit, statements.at[first - 1]).end >
				       result->first_statement ?
		       HAS_MACRO :
		       NULL;
}

static bool is_short(const struct loop *loop)
{
	CXType range = cursor__type(cursor__plain(loop->parts.range));
	s64 bound;

	if (range.kind == CXType_ConstantArray)
		return type__fixed_length(range) <= FEW_PASSES;
	return loop->counters->step > 0 && cursor__evaluate(loop->bound, &bound) && bound > 0 &&
	       bound <= FEW_PASSES;
}

/* Each instance of a template, and each unit, must allow the same. */
static void add_result(struct search *s, struct prefetched_loop result)
{
	dt_vec_for_each(known, &s->reader.found->all) {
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
	dt_vec__add(&s->reader.found->all, result);
}

/* `own` has those of the slow lines that are not in a callee. */
static void plan(struct search *s, struct loop *loop, u64 lines, u64 own)
{
	struct prefetched_loop result = { .place = unit__start(s->reader.unit, loop->cursor) };
	const char *refusal = loop__read(loop, &s->reader);

	refusal = refusal ? refusal : is_short(loop) ? TOO_SHORT : find_place(s, loop, &result);
	if (!refusal &&
	    (!loop->outer ||
	     find_prefetches(s, loop, loop->outer, loop__outer_bound(loop, &s->reader), &result)))
		refusal = find_prefetches(s, loop, loop,
					  loop__bound(loop, &s->reader, &loop->effects), &result);
	if (!refusal && !cx.Cursor_isNull(loop->parts.range))
		result.new_counter =
			dt_arena__format(&s->reader.unit->files->arena, "%s", loop->counters->name);
	add_result(s, result);
	dt_vec_for_each(slow, &s->reader.found->lines) {
		if (refusal &&
		    (slow->refusal ? own : lines) >> (slow - s->reader.found->lines.at) & 1)
			slow->refusal = dt_arena__format(
				&s->reader.unit->files->arena, "the loop at %s:%u %s",
				result.place.file->name, result.place.line, refusal);
	}
}

static void add_lines(struct search *s, CXCursor code)
{
	struct pass pass = { .unit = s->reader.unit, .lines = &s->reader.found->lines };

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
	CXCursor function = s->reader.function;
	u64 own;

	if (cx.isDeclaration(cursor.kind) &&
	    (cursor__is_in_system_header(cursor) || cursor__is_pattern(cursor)))
		return CXChildVisit_Continue;
	if (cursor__is_function(cursor) || cursor.kind == CXCursor_LambdaExpr) {
		s->reader.function = cursor__is_function(cursor) || cx.Cursor_isNull(function) ?
					     cursor :
					     function;
		s->loop = NULL;
	} else if (cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
		   cursor.kind == CXCursor_DoStmt || cursor.kind == CXCursor_CXXForRangeStmt) {
		s->lines = 0;
		add_lines(s, cursor);
		own = s->lines;
		cx.visitChildren(cursor, add_callee_lines, s);
		if (s->lines &&
		    unit__can_edit(s->reader.unit, unit__start(s->reader.unit, cursor).file))
			plan(s, &loop, s->lines, own);
		s->loop = &loop;
	} else {
		return CXChildVisit_Recurse;
	}
	cx.visitChildren(cursor, visit, s);
	effects__free(&loop.effects);
	s->loop = loop.outer;
	s->reader.function = function;
	return CXChildVisit_Continue;
}

void prefetched_loops__read(struct prefetched_loops *loops, struct unit *unit)
{
	struct search s = { .reader = { loops, unit, .function = cx.getNullCursor() } };

	cx.visitChildren(cx.getTranslationUnitCursor(unit->tree), visit, &s);
	dt_arena__free(&s.reader.arena);
}
