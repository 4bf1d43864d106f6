// SPDX-License-Identifier: GPL-2.0-or-later
/* The text of terms. */
#include "patch/prefetch/pass.h"

/* Each use of a variable copies its text, so a few statements could make it huge. */
#define MAX_TEXT 200

struct term pass__counter(struct pass *pass, const struct counter *counter, s64 offset)
{
	struct term term = { counter->name, .uses_counter = true, .counter = counter,
			     .offset = offset };

	if (counter->step)
		term.text = pass__format(pass, "%s %c %c", term.text, counter->step > 0 ? '+' : '-',
					 DISTANCE_MARK);
	if (offset)
		term.text = pass__format(pass, "%s %c %" PRIu64, term.text, offset < 0 ? '-' : '+',
					 dt_abs(offset));
	term.precedence = PRECEDENCE_SUM;
	return term;
}

const char *term__operand(struct pass *pass, struct term term, enum precedence precedence)
{
	return term.precedence < precedence ? pass__format(pass, "(%s)", term.text) : term.text;
}

struct term term__from(struct term a, struct term b)
{
	return (struct term){ .precedence = PRECEDENCE_POSTFIX,
			      .levels = DT_MAX(a.levels, b.levels),
			      .uses_counter = a.uses_counter || b.uses_counter,
			      .is_guess = a.is_guess || b.is_guess,
			      .may_not_exist = a.may_not_exist || b.may_not_exist,
			      .is_first_pass = a.is_first_pass || b.is_first_pass,
			      .is_hidden = a.is_hidden || b.is_hidden,
			      .length = !b.length || (a.length && a.length < b.length) ? a.length :
											 b.length,
			      .loaded = a.levels >= b.levels ? a.loaded : b.loaded };
}

static struct term cast(struct pass *pass, struct term term, const char *type)
{
	struct term result = term__from(term, term);

	result.text = pass->unit->is_cxx ?
			      pass__format(pass, "static_cast<%s>(%s)", type, term.text) :
			      pass__format(pass, "(%s)%s", type,
					   term__operand(pass, term, PRECEDENCE_PREFIX));
	result.precedence = pass->unit->is_cxx ? PRECEDENCE_POSTFIX : PRECEDENCE_PREFIX;
	return result;
}

struct term term__binary(struct pass *pass, const char *name, struct term a, struct term b)
{
	enum precedence own = strchr("+-", *name)  ? PRECEDENCE_SUM :
			      strchr("*/%", *name) ? PRECEDENCE_PRODUCT :
						     PRECEDENCE_BITS;
	/* Compilers warn of other operators under those on bits. */
	enum precedence least = own == PRECEDENCE_BITS ? PRECEDENCE_PREFIX : own;
	struct term result = term__from(a, b);
	char *end = NULL;
	s64 number = b.text ? strtol(b.text, &end, 10) : 0;

	if (!a.text || !b.text)
		return (struct term){ 0 };
	if (a.counter && own == PRECEDENCE_SUM && !*end && *b.text != '0' && !b.is_guess)
		return pass__counter(pass, a.counter,
				     *name == '+' ? dt_add(a.offset, number) :
						    dt_sub(a.offset, number));
	a = a.widened ? cast(pass, a, a.widened) : a;
	b = b.widened ? cast(pass, b, b.widened) : b;
	result.text = pass__format(pass, "%s %s %s", term__operand(pass, a, least), name,
				   term__operand(pass, b, DT_MIN(least + 1, PRECEDENCE_PREFIX)));
	result.precedence = own;
	if (strlen(result.text) > MAX_TEXT) {
		result.text = "?";
		result.is_hidden = true;
	}
	return result;
}

struct term term__convert(struct pass *pass, struct term term, CXType from, CXType to)
{
	CXType plain = cx.getCanonicalType(to);
	const char *name;

	if (!term.text ||
	    (plain.kind == from.kind &&
	     (plain.kind != CXType_Pointer ||
	      type__hash(type__pointee(plain)) == type__hash(type__pointee(from)))) ||
	    (plain.kind == CXType_Pointer && type__is_array(from)) || type__is_array(plain))
		return term;
	if (plain.kind == CXType_Bool ||
	    (plain.kind != CXType_Pointer && !type__is_integer(plain)) ||
	    (plain.kind == CXType_Pointer && pass->unit->is_cxx &&
	     type__pointee(from).kind != CXType_Void))
		return (struct term){ 0 };
	name = string__keep(cx.getTypeSpelling(to), pass->arena);
	name += plain.kind != CXType_Pointer && dt_starts_with(name, "const ") ? strlen("const ") :
										 0;
	/* As an index, such a number is the same in either type. */
	if (plain.kind != CXType_Pointer &&
	    (type__size(plain) == sizeof(void *) ||
	     (type__size(plain) > type__size(from) &&
	      (type__is_signed(plain) || !type__is_signed(from))))) {
		term.widened =
			type__size(plain) > sizeof(int) || !type__is_signed(plain) ? name : NULL;
		return term;
	}
	return cast(pass, term, name);
}

const char *pass__source(struct pass *pass, CXCursor cursor)
{
	struct source_location spelled = unit__spelled_start(pass->unit, cursor),
			       start = unit__start(pass->unit, cursor);
	struct span span = unit__span(pass->unit, cursor);

	return spelled.file && spelled.file == start.file && spelled.offset == start.offset &&
			       span.end > span.start && span.end <= start.file->size &&
			       !memchr(start.file->text + span.start, '\n', span.end - span.start) ?
		       dt_arena__strndup(pass->arena, start.file->text + span.start,
					 span.end - span.start) :
		       NULL;
}

static const char *text_of_token(struct pass *pass, const struct source_file *file, size_t token)
{
	return dt_arena__strndup(pass->arena, file->text + file->tokens.at[token].start,
				 file->tokens.at[token].end - file->tokens.at[token].start);
}

/* A number that is copied out of a macro would be wrong once the macro changes. */
struct term term__of_constant(struct pass *pass, CXCursor cursor)
{
	struct source_location spelled = unit__spelled_start(pass->unit, cursor);
	struct source_file *file = spelled.file;
	struct term term = { .precedence = PRECEDENCE_POSTFIX };
	size_t token = file ? token_at(file, spelled.offset) : 0, last, next;
	s64 value;

	if (!file || token >= file->tokens.count || !cursor__evaluate(cursor, &value))
		return (struct term){ 0 };
	last = token_closing(file, token);
	next = token_after(file, last);
	if (token_is(file, token - 2, "define") &&
	    (next == file->tokens.count ||
	     memchr(file->text + file->tokens.at[last].end, '\n',
		    file->tokens.at[next].start - file->tokens.at[last].end))) {
		term.text = text_of_token(pass, file, token - 1);
	} else if (cursor.kind != CXCursor_ParenExpr) {
		term.text = text_of_token(pass, file, token);
		term.is_guess = spelled.file != unit__start(pass->unit, cursor).file ||
				spelled.offset < unit__start(pass->unit, cursor).offset;
	}
	return term;
}
