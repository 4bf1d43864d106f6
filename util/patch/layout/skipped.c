// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The code that an #if leaves out. It has no types, so this goes by the names of the struct and of
 * its variables, and rewrites nothing.
 */
#include "patch/layout/survey.h"

#define UNSEEN ", in code that this build leaves out"

static bool is_identifier(const struct source_file *file, size_t token)
{
	return token < file->tokens.count && file->tokens.at[token].kind == CXToken_Identifier;
}

/* From a type's name to the braces of `T x[] = {`, `T x{`, `(T){` or `T{`. */
static bool starts_ordered_braces(const struct source_file *file, size_t token, size_t before)
{
	bool is_literal = token_is(file, before, "(") && token_is(file, token, ")") &&
			  !is_identifier(file, before - 1);

	token = is_literal || is_identifier(file, token) ? token_after(file, token) : token;
	while (token_is(file, token, "[") || token_is(file, token, "= >"))
		token = token_after(file, token_closing(file, token));
	if (!token_is(file, token, "{"))
		return false;
	while (token_is(file, token, "{"))
		token = token_after(file, token);
	return !token_is(file, token, ". }") &&
	       !(token_is(file, token, "0") && token_is(file, token_after(file, token), "}"));
}

static void read_mention(struct target *t, struct source_file *file, size_t token)
{
	bool has_keyword = token_is(file, token - 1, "struct class");
	size_t before = token - 1 - has_keyword, next = token_after(file, token);

	if (token_is(file, before - 1, "offsetof __builtin_offsetof") &&
	    token_is(file, next, ",")) {
		for (size_t i = 0; i < t->fields.count; i++) {
			if (token_is(file, token_after(file, next), t->fields.at[i].name))
				target__pin(t, i, i + 1, token_place(file, token),
					    "uses its offset" UNSEEN);
		}
	} else if (token_is(file, before - 1, "sizeof") && token_is(file, next, ")")) {
		for (size_t at = before; at && !token_is(file, at, "; { }"); at--) {
			if (token_is(file, at, IO_FUNCTIONS))
				target__refuse(t, token_place(file, token),
					       "reads or writes its bytes" UNSEEN);
		}
		t->constraints.forbids_alignment = true;
		if (token_is(file, token_after(file, next), "== !="))
			target__keep_size(t, token_place(file, token), "tests it" UNSEEN);
	} else if (token_is(file, before, "(") && token_is(file, next, "*") &&
		   token_is(file, token_after(file, next), ")") &&
		   !is_identifier(file, before - 1) && !token_is(file, before - 1, "sizeof") &&
		   !token_is(file, token_after(file, token_after(file, next)),
			     "0 NULL malloc calloc realloc")) {
		target__refuse(t, token_place(file, token), "casts something to it" UNSEEN);
	} else if (!t->has_constructor && !(has_keyword && token_is(file, next, "{")) &&
		   !token_is(file, before, "public private protected -> .") &&
		   starts_ordered_braces(file, next, before)) {
		target__pin(t, 0, SIZE_MAX, token_place(file, token),
			    "initializes it in order" UNSEEN);
	}
}

static bool is_name_of(const struct target *t, const struct source_file *file, size_t token)
{
	for (size_t i = 0; is_identifier(file, token) && i < t->names.count; i++) {
		if (token_is(file, token, t->names.at[i]))
			return true;
	}
	return false;
}

/* Whether the token is all of an argument of I/O or of a copy, or is cast. */
static bool is_taken_as_bytes(const struct source_file *file, size_t token)
{
	size_t before = token - 1 - token_is(file, token - 1, "&");

	if (!token_is(file, token_after(file, token), ", ) ; +"))
		return false;
	if (token_is(file, before, ")") && token_is(file, before - 1, "*") &&
	    !token_is(file, before - 2, "void"))
		return true;
	for (size_t at = before; at < token && !token_is(file, at, "; { }"); at--) {
		if (token_is(file, at, IO_FUNCTIONS " memcpy memcmp mmap asm __asm__"))
			return true;
	}
	return false;
}

void read_skipped(struct survey *survey)
{
	dt_vec_for_each(each, &survey->files->all) {
		struct source_file *file = *each;

		dt_vec_for_each(span, &file->skipped) {
			for (size_t token = token_at(file, span->start),
				    end = token_at(file, span->end);
			     token < end; token++) {
				for_each_target(t, survey,
						is_identifier(file, token) ? UINT64_MAX : 0)
				{
					if (is_name_of(t, file, token))
						read_mention(t, file, token);
					else if (dt_map__get(&t->variables,
							     token_hash(file, token)) &&
						 is_taken_as_bytes(file, token))
						target__refuse(t, token_place(file, token),
							       "takes its bytes" UNSEEN);
				}
			}
		}
	}
}

/* A header's guard skips, the second time, what was read the first. */
static bool is_guard(const struct source_file *file, size_t token)
{
	return token_is(file, token + 3, "#") && token_is(file, token + 4, "define") &&
	       token_hash(file, token + 2) == token_hash(file, token + 5);
}

void note_skipped(struct unit *unit)
{
	CXSourceRangeList *all = cx.getAllSkippedRanges(unit->tree);

	for (unsigned int i = 0; i < all->count; i++) {
		struct source_location start = unit__locate(unit, cx.getRangeStart(all->ranges[i]));
		struct span span = { start.offset,
				     unit__locate(unit, cx.getRangeEnd(all->ranges[i])).offset };
		bool is_new = start.file && start.file->name &&
			      source_file__read(start.file, unit->files, unit->tree);

		for (size_t n = 0; is_new && n < start.file->skipped.count; n++)
			is_new = start.file->skipped.at[n].start != span.start;
		if (is_new && !is_guard(start.file, token_at(start.file, span.start)))
			dt_vec__add(&start.file->skipped, span);
	}
	cx.disposeSourceRangeList(all);
}
