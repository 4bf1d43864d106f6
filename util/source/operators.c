// SPDX-License-Identifier: GPL-2.0-or-later
/* libclang names a binary operator only from version 19 on, so this also reads the tokens. */
#include "source/unit.h"

static const char *const binary[] = {
	"=", "+", "-",	"*",  "/",  "%",  "<",	">",  "<=", ">=", "==", "!=", "&&",  "||",  "&",
	"|", "^", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ","
};
static const char *const unary[] = { "*", "&", "-", "+", "!", "~", "++", "--", "__extension__" };

static const char *name_of_token(const struct source_file *file, size_t token,
				 const char *const *names, size_t count)
{
	for (size_t i = 0; file && i < count; i++) {
		if (token_is(file, token, names[i]))
			return names[i];
	}
	return "";
}

static size_t token_before(const struct source_file *file, size_t token)
{
	while (--token < file->tokens.count && file->tokens.at[token].kind == CXToken_Comment)
		;
	return token;
}

/* A comma may also stand between a macro's arguments, so the caller says if one counts. */
static const char *binary_before(struct source_location place, bool takes_comma)
{
	return !place.file || !place.file->text ?
		       "" :
		       name_of_token(place.file,
				     token_before(place.file, token_at(place.file, place.offset)),
				     binary, DT_COUNT(binary) - !takes_comma);
}

/* The token after an operand that is in parentheses, or is one name or number. */
static size_t token_after_operand(struct unit *unit, CXCursor operand, struct source_file **file)
{
	struct source_location start = unit__spelled_start(unit, operand);
	size_t last, next;

	while (operand.kind == CXCursor_UnexposedExpr && cursor__only_converts(operand))
		operand = cursor__first_child(operand);
	*file = NULL;
	if (!start.file ||
	    (operand.kind != CXCursor_ParenExpr && operand.kind != CXCursor_DeclRefExpr &&
	     operand.kind != CXCursor_IntegerLiteral))
		return 0;
	last = token_closing(start.file, token_at(start.file, start.offset));
	next = token_after(start.file, last);
	if (next < start.file->tokens.count &&
	    !memchr(start.file->text + start.file->tokens.at[last].end, '\n',
		    start.file->tokens.at[next].start - start.file->tokens.at[last].end))
		*file = start.file;
	return next;
}

static const char *find_binary(struct unit *unit, CXCursor cursor)
{
	DT_SCOPED cursors operands = cursor__children(cursor);
	DT_SCOPED_ARENA arena = { 0 };
	const char *name = string__keep(cx.getCursorSpelling(cursor), &arena);
	struct source_location right;
	struct source_file *file;
	size_t token;

	for (size_t i = 0; *name && i < DT_COUNT(binary); i++) {
		if (!strcmp(name, binary[i]))
			return binary[i];
	}
	if (*name || operands.count != 2)
		return "";
	name = binary_before(unit__spelled_start(unit, operands.at[1]), false);
	right = unit__start(unit, operands.at[1]);
	/* The two are not of one macro, so what is written between them is the operator. */
	if (!*name && right.offset > unit__start(unit, operands.at[0]).offset &&
	    right.offset >= unit__span(unit, operands.at[0]).end && right.file &&
	    source_file__read(right.file, unit->files, unit->tree))
		name = binary_before(right, true);
	if (*name)
		return name;
	token = token_after_operand(unit, operands.at[0], &file);
	return name_of_token(file, token, binary, DT_COUNT(binary) - 1);
}

static const char *find_unary(struct unit *unit, CXCursor cursor)
{
	CXCursor operand = cursor__first_child(cursor);
	CXSourceRange extent = cx.getCursorExtent(cursor);
	struct source_location place;
	const char *name;
	size_t token;

	if (!cx.equalLocations(cx.getRangeStart(extent),
			       cx.getRangeStart(cx.getCursorExtent(operand)))) {
		place = unit__spelled_start(unit, cursor);
		return name_of_token(place.file,
				     place.file ? token_at(place.file, place.offset) : 0, unary,
				     DT_COUNT(unary));
	}
	token = token_after_operand(unit, operand, &place.file);
	if (!place.file) {
		place = unit__locate(unit, cx.getRangeEnd(extent));
		place.file = place.file && place.file->text ? place.file : NULL;
		token = place.file ? token_before(place.file, token_at(place.file, place.offset)) :
				     0;
	}
	name = name_of_token(place.file, token, unary, DT_COUNT(unary));
	return !strcmp(name, "++") ? "x++" : !strcmp(name, "--") ? "x--" : "";
}

const char *unit__operator(struct unit *unit, CXCursor cursor)
{
	return cursor.kind == CXCursor_UnaryOperator ? find_unary(unit, cursor) :
	       cursor.kind == CXCursor_BinaryOperator ||
			       cursor.kind == CXCursor_CompoundAssignOperator ?
						       find_binary(unit, cursor) :
						       "";
}
