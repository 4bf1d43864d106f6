// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes a loop's prefetches in the style of its file. */
#include "patch/prefetch/loops.h"

#define WHY "Fetch what a later pass needs, so that it does not wait for memory."

struct writer {
	const struct prefetched_loop *loop;
	struct source_file *file;
	struct dt_arena *arena;
	DT_VEC(struct piece) pieces;
	const char *newline, *outer, *step; /* the loop's indent, and one level more */
};

static bool starts_line(const struct source_file *file, u32 offset)
{
	while (offset && strchr(" \t", file->text[offset - 1]))
		offset--;
	return !offset || file->text[offset - 1] == '\n';
}

/* Whether the file has more of the one text than of the other. */
static bool prefers(const struct source_file *file, const char *one, const char *other)
{
	long balance = 0;

	for (const char *at = file->text; (at = strstr(at, one)); at++)
		balance++;
	for (const char *at = file->text; (at = strstr(at, other)); at++)
		balance--;
	return balance > 0;
}

/* How far the file indents a brace on a line of its own; NULL if most are on their statement's. */
static const char *find_brace_indent(struct writer *w)
{
	const struct source_file *file = w->file;
	const char *indent = NULL;
	long balance = 0;

	for (size_t token = 0; token < file->tokens.count; token++) {
		size_t brace = token_is(file, token, "for while if") ?
				       token_after(file, token_closing(file, token + 1)) :
				       0;
		const char *own, *outer;

		if (!brace || !token_is(file, brace, "{"))
			continue;
		balance += starts_line(file, (u32)file->tokens.at[brace].start) ? 1 : -1;
		own = source_file__indent(file, (u32)file->tokens.at[brace].start, w->arena);
		outer = source_file__indent(file, (u32)file->tokens.at[token].start, w->arena);
		indent = dt_starts_with(own, outer) ? own + strlen(outer) : indent;
	}
	return balance > 0 ? indent : NULL;
}

/* One level of indent, as the loop's body has it. */
static const char *find_step(struct writer *w)
{
	u32 statement = w->loop->first_statement ? w->loop->first_statement : w->loop->body.start;
	const char *inner = source_file__indent(w->file, statement, w->arena),
		   *outer = w->loop->first_statement && starts_line(w->file, w->loop->body.start) ?
				    source_file__indent(w->file, w->loop->body.start, w->arena) :
				    w->outer;

	if (starts_line(w->file, statement) && strlen(inner) > strlen(outer) &&
	    dt_starts_with(inner, outer))
		return inner + strlen(outer);
	return *outer == '\t' || (!*outer && strstr(w->file->text, "\n\t")) ? "\t" :
	       strlen(outer) % 4 || strstr(w->file->text, "{\n  r") ||
			       strstr(w->file->text, "\n  for") ?
									      "  " :
									      "    ";
}

/* `prefetch` may be NULL if the text has no distance in it. */
static void add(struct writer *w, const char *text, const struct prefetch *prefetch)
{
	for (const char *mark; prefetch && (mark = strchr(text, DISTANCE_MARK)); text = mark + 1)
		dt_vec__add(&w->pieces, (struct piece){ dt_arena__strndup(w->arena, text,
									  (size_t)(mark - text)),
							.passes = prefetch->passes,
							.max_distance = prefetch->max_distance });
	dt_vec__add(&w->pieces, (struct piece){ .text = text });
}

/* It starts and ends after an indent. */
static void add_prefetches(struct writer *w, const char *indent)
{
	const struct prefetched_loop *loop = w->loop;
	const char *end = dt_arena__format(w->arena, "%s%s", w->newline, indent),
		   *space = prefers(w->file, "if(", "if (") ? "" : " ";

	add(w,
	    dt_arena__format(w->arena,
			     prefers(w->file, "// ", "/* ") ? "// " WHY "%s" : "/* " WHY " */%s",
			     end),
	    NULL);
	for (const struct prefetch *each = loop->prefetches; each < loop->prefetches + loop->count;
	     each++)
		add(w,
		    dt_arena__format(w->arena, "if%s(%s)%s%s__builtin_prefetch(%s);%s", space,
				     each->guard, end, w->step, each->address, end),
		    each);
	if (loop->new_counter)
		add(w, dt_arena__format(w->arena, "%s++;%s", loop->new_counter, end), NULL);
}

/* From the end of the code before the offset. */
static u32 before_blanks(const struct source_file *file, u32 offset)
{
	while (offset && strchr(" \t\r\n", file->text[offset - 1]))
		offset--;
	return offset;
}

/* A comment on the lines above a statement belongs to it. */
static u32 before_comments(const struct source_file *file, u32 offset)
{
	size_t token = dt_vec__count_up_to(&file->tokens, offset - 1);

	for (; token && file->tokens.at[token - 1].kind == CXToken_Comment &&
	       starts_line(file, (u32)file->tokens.at[token - 1].start);
	     token--)
		offset = (u32)file->tokens.at[token - 1].start;
	return offset;
}

static struct span add_to_block(struct writer *w)
{
	u32 at = before_comments(w->file, w->loop->first_statement);
	const char *indent = source_file__indent(w->file, at, w->arena);

	if (starts_line(w->file, at) && at + 1 < w->loop->body.end) {
		add_prefetches(w, indent);
		return (struct span){ at, at };
	}
	indent = dt_arena__format(w->arena, "%s%s", w->outer, w->step);
	add(w, dt_arena__format(w->arena, "%s%s", w->newline, indent), NULL);
	add_prefetches(w, indent);
	return (struct span){ before_blanks(w->file, at), at };
}

static struct span add_block(struct writer *w)
{
	struct span body = w->loop->body;
	size_t head = dt_vec__count_up_to(&w->file->tokens, body.start - 1) - 1;
	const char *apart = find_brace_indent(w),
		   *brace = dt_arena__format(w->arena, "%s%s", w->outer, apart ? apart : ""),
		   *indent = dt_arena__format(w->arena, "%s%s", brace, w->step);
	size_t next = dt_vec__count_up_to(&w->file->tokens, body.end - 1);
	u32 start = w->file->tokens.at[head].end;

	if (next < w->file->tokens.count && w->file->tokens.at[next].kind == CXToken_Comment &&
	    !starts_line(w->file, (u32)w->file->tokens.at[next].start))
		body.end = w->file->tokens.at[next].end;
	add(w,
	    apart || w->file->tokens.at[head].kind == CXToken_Comment ?
		    dt_arena__format(w->arena, "%s%s{%s%s", w->newline, brace, w->newline, indent) :
		    dt_arena__format(w->arena, " {%s%s", w->newline, indent),
	    NULL);
	add_prefetches(w, indent);
	dt_vec__add(&w->pieces, (struct piece){ .span = body });
	add(w, dt_arena__format(w->arena, "%s%s}", w->newline, brace), NULL);
	return (struct span){ start, body.end };
}

void prefetched_loop__rewrite(const struct prefetched_loop *loop, struct source_files *files,
			      u64 owner)
{
	struct source_file *file = loop->place.file;
	struct writer w = { loop, file, &files->arena, .newline = source_file__newline(file),
			    .outer = source_file__indent(file, loop->place.offset, &files->arena) };
	struct span span;

	w.step = find_step(&w);
	span = loop->first_statement ? add_to_block(&w) : add_block(&w);
	source_file__edit(file, files, owner, span, w.pieces.at, w.pieces.count);
	dt_vec__free(&w.pieces);
	if (loop->new_counter)
		source_file__put(file, files, owner,
				 (struct span){ loop->place.offset, loop->place.offset },
				 dt_arena__format(w.arena, "unsigned long %s = 0;%s%s",
						  loop->new_counter, w.newline, w.outer));
}
