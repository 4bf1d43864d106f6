// SPDX-License-Identifier: GPL-2.0-or-later
/* From a new layout to edits of the source. */
#include "patch/layout/target.h"

struct writer {
	struct target *target;
	DT_VEC(struct piece) pieces;
	struct span slot;   /* that they replace */
	const char *indent; /* of the member there */
	const char *newline;
	enum CX_CXXAccessSpecifier access;
	bool is_at_line_start, is_after_bits;
	unsigned int nr_paddings;
};

static bool starts_line(const struct source_file *file, u32 offset)
{
	return !offset || file->text[offset - 1] == '\n';
}

static void start_line(struct writer *w)
{
	if (!w->is_at_line_start)
		dt_vec__add(&w->pieces, (struct piece){ .text = w->newline });
	w->is_at_line_start = true;
}

static void add_line(struct writer *w, const char *indent, const char *text)
{
	start_line(w);
	dt_vec__add(&w->pieces,
		    (struct piece){ .text = dt_arena__format(&w->target->files->arena, "%s%s%s",
							     indent, text, w->newline) });
}

static void set_access(struct writer *w, enum CX_CXXAccessSpecifier access)
{
	if (access != w->access)
		add_line(w, "",
			 access == CX_CXXPublic	   ? "public:" :
			 access == CX_CXXProtected ? "protected:" :
						     "private:");
	w->access = access;
}

static void add_padding(struct writer *w, u64 size)
{
	struct dt_arena *arena = &w->target->files->arena;
	const char *name;

	do
		name = dt_arena__format(arena, "line_padding%u", ++w->nr_paddings);
	while (target__field_named(w->target, name) < w->target->fields.count);
	add_line(w, w->indent,
		 dt_arena__format(arena,
				  "char %s[%" PRIu64
				  "]%s%s; /* keeps what follows out of the cache lines above */",
				  name, size,
				  w->access == CX_CXXPrivate ? " __attribute__((unused))" : "",
				  w->target->leaves_padding_unset ? "" : " = {}"));
	w->is_after_bits = false;
}

static const char *indent_of(struct target *t, const struct source_field *field)
{
	size_t token = token_at(t->file, field->text.start);

	while (token + 1 < t->file->tokens.count &&
	       t->file->tokens.at[token].start < field->text.end && !token_is(t->file, token, ";"))
		token++;
	return source_file__indent(t->file, (u32)t->file->tokens.at[token].start, &t->files->arena);
}

/* `order` has the fields as they are to be, and `paddings` what goes before each and after the
 * last. */
static void move_members(struct target *t, const u32 *order, const u64 *paddings)
{
	const struct source_field *fields = t->fields.at;
	size_t first = 0, end = t->fields.count;
	struct writer w = { .target = t, .newline = source_file__newline(t->file) };

	while (end && order[end - 1] == end - 1 && !paddings[end] && !paddings[end - 1])
		end--;
	while (first + 1 < end && order[first] == first && !paddings[first])
		first++;
	while (first && fields[first - 1].text.end == fields[first].text.end)
		first--;
	if (!end)
		return;
	/* They gather where the last of them was, which is after each type that any of them uses.
	 */
	w.slot = fields[end - 1].text;
	w.indent = indent_of(t, &fields[end - 1]);
	w.access = fields[end - 1].access;
	w.is_at_line_start = starts_line(t->file, w.slot.start);
	w.is_after_bits = first && fields[first - 1].is_bits;
	for (size_t i = first; i < end; i++) {
		const struct source_field *field = &fields[order[i]];
		bool is_new_text = i == first || fields[order[i - 1]].text.end != field->text.end;

		if (field->text.end != w.slot.end)
			source_file__edit(t->file, t->files, t->bit, field->text, NULL, 0);
		if (is_new_text) {
			set_access(&w, field->access);
			if (paddings[i])
				add_padding(&w, paddings[i]);
			/* Bit-fields side by side are one memory location, which two threads must
			 * not write at once. */
			if (w.is_after_bits && field->is_bits && order[i] != order[i - 1] + 1)
				add_line(&w, w.indent,
					 t->is_c89 ? "__extension__ unsigned char : 0;" :
						     "unsigned char : 0;");
			if (starts_line(t->file, field->text.start))
				start_line(&w);
			dt_vec__add(&w.pieces, (struct piece){ .span = field->text });
			w.is_at_line_start = starts_line(t->file, field->text.end);
		}
		w.is_after_bits = field->is_bits;
	}
	if (end == t->fields.count && paddings[end])
		add_padding(&w, paddings[end]);
	set_access(&w, fields[end - 1].access);
	if (starts_line(t->file, w.slot.end))
		start_line(&w);
	source_file__edit(t->file, t->files, t->bit, w.slot, w.pieces.at, w.pieces.count);
	dt_vec__free(&w.pieces);
}

static void rewrite_list(struct target *t, const struct field_list *list, const u32 *order,
			 const u64 *paddings)
{
	bool is_moved = false;
	size_t slot = 0;

	for (size_t i = 0; list->takes_names && i < list->count; i++)
		is_moved |= order[i] != i || paddings[i] || paddings[i + 1];
	for (size_t i = 0; is_moved && i < list->count; i++)
		source_file__put(
			list->file, t->files, t->bit,
			(struct span){ list->items[i].text.start, list->items[i].text.start },
			dt_arena__format(&t->files->arena, ".%s = ", t->fields.at[i].name));
	for (size_t i = 0; !list->takes_names && i < t->fields.count; i++) {
		for (const struct listed_field *item = list->items;
		     item < list->items + list->count; item++) {
			if (item->field == order[i] && item != &list->items[slot++])
				source_file__edit(list->file, t->files, t->bit,
						  list->items[slot - 1].text,
						  &(struct piece){ .span = item->text }, 1);
		}
	}
}

static void align(struct target *t, u64 alignment)
{
	struct dt_arena *arena = &t->files->arena;

	source_file__put(
		t->file, t->files, t->bit, (struct span){ t->keyword_end, t->keyword_end },
		dt_arena__format(arena, " __attribute__((aligned(%" PRIu64 ")))", alignment));
	dt_vec_for_each(call, &t->mallocs) {
		size_t parenthesis = token_after(call->file, token_at(call->file, call->offset));

		source_file__put(
			call->file, t->files, t->bit,
			(struct span){ call->offset, call->file->tokens.at[parenthesis].end },
			dt_arena__format(arena, "aligned_alloc(%" PRIu64 ", ", alignment));
	}
}

void target__rewrite(struct target *t, const struct suggestion *suggestion)
{
	DT_SCOPED u32 *order = dt_zalloc(t->fields.count, sizeof(*order));
	DT_SCOPED u64 *paddings = dt_zalloc(t->fields.count + 1, sizeof(*paddings));
	size_t count = 0;

	dt_vec_for_each(advised, &suggestion->members) {
		paddings[count] += advised->padding;
		for (u32 i = 0; i < t->fields.count; i++) {
			if (t->fields.at[i].member == advised->member - suggestion->abi.members.at)
				order[count++] = i;
		}
	}
	paddings[count] += suggestion->end_padding;
	move_members(t, order, paddings);
	dt_vec_for_each(list, &t->lists)
		rewrite_list(t, list, order, paddings);
	if (suggestion->aligns)
		align(t, suggestion->abi.alignment);
}
