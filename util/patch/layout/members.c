// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the text of each member in a struct's definition. It runs from the end of the declaration
 * before it to the end of its own line, so it has the comments and #defines above it. All of an #if
 * block is one text.
 */
#include "patch/layout/survey.h"

#define CHANGED "has changed since the build, or is built with other flags"

typedef DT_VEC(struct span) spans;

struct body {
	struct reader *reader;
	struct target *target;
	struct source_file *file;
	size_t open, close; /* the tokens of its braces */
	spans conditionals;
	spans others; /* declarations that are no fields */
};

static struct span span_of(struct body *b, CXCursor cursor)
{
	return unit__span(b->reader->unit, cursor);
}

/* After the token, and after the rest of its line if that has only comments. */
static u32 end_of_line(const struct source_file *file, size_t token)
{
	u32 end = file->tokens.at[token].end, at;

	for (;; end = file->tokens.at[++token].end) {
		at = end + (u32)strspn(file->text + end, " \t\r");
		if (file->text[at] == '\n')
			return at + 1;
		if (token + 1 == file->tokens.count ||
		    file->tokens.at[token + 1].kind != CXToken_Comment)
			return end;
	}
}

static bool find_conditionals(struct body *b)
{
	u32 start = 0;
	int depth = 0;

	for (size_t token = b->open; token < b->close && depth >= 0; token++) {
		if (!token_is(b->file, token, "#"))
			continue;
		if (token_is(b->file, token + 1, "if ifdef ifndef") && !depth++)
			start = (u32)b->file->tokens.at[token].start;
		else if (token_is(b->file, token + 1, "endif") && !--depth)
			dt_vec__add(&b->conditionals,
				    (struct span){ start, end_of_line(b->file, token + 1) });
		else if (token_is(b->file, token + 1, "else elif") && !depth)
			return false;
	}
	return !depth;
}

static u32 out_of_conditional(const struct body *b, u32 offset)
{
	dt_vec_for_each(block, &b->conditionals) {
		if (block->start < offset && offset < block->end)
			return block->end;
	}
	return offset;
}

/* The `;` at or after the offset, or the closing brace. */
static size_t find_semicolon(const struct body *b, u32 offset)
{
	size_t token = token_at(b->file, offset);

	while (token < b->close && !token_is(b->file, token, ";"))
		token = token_closing(b->file, token) + 1;
	return DT_MIN(token, b->close);
}

/* A struct or enum that a field's own declaration defines is part of that field. */
static void find_others(struct body *b, CXCursor definition, const cursors *fields)
{
	DT_SCOPED cursors children = cursor__children(definition);

	dt_vec_for_each(child, &children) {
		struct span span = span_of(b, *child);
		size_t last = token_at(b->file, span.end);
		bool is_own = span.start > b->file->tokens.at[b->open].start && last <= b->close;

		if (child->kind == CXCursor_Constructor && !cx.CXXMethod_isDefaulted(*child)) {
			b->target->has_constructor = true;
			for (size_t token = token_at(b->file, span.start); token < last; token++)
				b->target->has_constant_constructor |=
					token_is(b->file, token, "constexpr consteval");
		}
		dt_vec_for_each(field, fields)
			is_own = is_own && !(span_of(b, *field).start <= span.start &&
					     span.start <= span_of(b, *field).end);
		if (!is_own)
			continue;
		/* The extent of `f() = default;` may end at the parenthesis. */
		if (child->kind != CXCursor_CXXAccessSpecifier &&
		    b->file->text[span.end - 1] != '}')
			last = find_semicolon(b, span.end) + 1;
		else
			last += token_is(b->file, last, ";");
		while (b->file->tokens.at[--last].kind == CXToken_Comment)
			;
		dt_vec__add(&b->others, (struct span){ span.start, end_of_line(b->file, last) });
	}
}

/* Returns why it cannot move, or NULL. */
static const char *find_text(struct body *b, struct source_field *field, CXCursor cursor,
			     struct span before)
{
	u32 name = unit__place(b->reader->unit, cursor).offset, start = before.end;
	size_t semicolon = find_semicolon(b, name);
	const char *obstacle = NULL;

	field->text = before;
	if (*field->name && !token_is(b->file, token_at(b->file, name), field->name))
		obstacle = "declares it through a macro";
	if (name < before.end)
		return obstacle;
	field->text.end =
		out_of_conditional(b, end_of_line(b->file, semicolon - (semicolon == b->close)));
	dt_vec_for_each(other, &b->others) {
		if (other->start < name)
			start = DT_MAX(start, out_of_conditional(b, other->end));
		else if (other->start < field->text.end)
			obstacle = "has it in an #if with other declarations";
	}
	field->text.start = DT_MIN(start, name);
	for (size_t token = token_at(b->file, start); token < token_at(b->file, field->text.end);
	     token++) {
		if (token_is(b->file, token, "#") &&
		    token_is(b->file, token + 1, "include undef pragma"))
			obstacle = "has a directive beside it that cannot move";
	}
	return start > name ? "has it in an #if with other declarations" : obstacle;
}

/* Returns the number of members if it has none. */
static u32 find_member(const struct target *t, const struct source_field *field, u64 bit)
{
	const struct abi_layout *abi = &t->abi;
	u32 index = 0;

	for (const struct abi_member *m = abi->members.at; index < abi->members.count;
	     index++, m++) {
		if (!m->is_implicit &&
		    !strcmp(m->member->name ? m->member->name : "", field->name) &&
		    (m->has_no_address || (t->is_template && *field->name) ||
		     (m->start == bit && (field->is_bits || m->width == field->size * 8))))
			break;
	}
	return index;
}

/* An empty member that shares its bytes moves with a neighbour in the source. */
static void carry_empty_fields(struct target *t)
{
	for (size_t i = 0; i < t->fields.count; i++) {
		for (size_t n = 1; t->abi.members.at[t->fields.at[i].member].has_no_address &&
				   n < t->fields.count;
		     n++)
			t->fields.at[i].member =
				t->fields
					.at[i + n < t->fields.count ? i + n :
								      t->fields.count - 1 - n]
					.member;
	}
}

static bool read_fields(struct body *b, const cursors *fields)
{
	struct target *t = b->target;
	size_t declared = 0;

	dt_vec_for_each(cursor, fields) {
		CXType type = cursor__type(*cursor);
		u64 bit = (u64)cx.Cursor_getOffsetOfField(*cursor);
		struct source_field field = {
			.name = cx.Cursor_isAnonymousRecordDecl(cx.getTypeDeclaration(type)) ?
					"" :
					string__keep(cx.getCursorSpelling(*cursor),
						     &t->files->arena),
			.start = bit / 8,
			.size = type__size(type),
			.type = type__hash(type),
			.access = cx.getCXXAccessSpecifier(*cursor),
			.is_float = type.kind == CXType_Float || type.kind == CXType_Double,
			.is_bits = cx.Cursor_isBitField(*cursor)
		};

		if (field.is_bits && !*field.name) {
			target__refuse(
				t, unit__place(b->reader->unit, *cursor),
				"has a bit-field with no name, so its layout seems to be prescribed");
			return true;
		}
		field.member = find_member(t, &field, bit);
		if (field.member == t->abi.members.count ||
		    unit__place(b->reader->unit, *cursor).file != b->file)
			return false;
		t->has_pointers |= type__element(type).kind == CXType_Pointer;
		dt_vec__add(&t->fields, field);
	}
	dt_vec_for_each(m, &t->abi.members)
		declared += !m->is_implicit;
	carry_empty_fields(t);
	return declared == t->fields.count;
}

/* A member must stay after the one whose text defines a macro, type or name that it uses. */
static void find_dependencies(struct body *b)
{
	DT_SCOPED_MAP definers = { 0 };
	struct target *t = b->target;

	dt_vec_for_each(field, &t->fields) {
		bool is_enum = false;

		for (size_t token = token_at(b->file, field->text.start);
		     token < token_at(b->file, field->text.end); token++) {
			const struct source_field *definer =
				dt_map__get(&definers, token_hash(b->file, token));

			is_enum |= token_is(b->file, token, "enum") &&
				   (token_is(b->file, token + 1, "{") ||
				    token_is(b->file, token + 2, "{ :"));
			if (b->file->tokens.at[token].kind != CXToken_Identifier)
				continue;
			if (definer)
				target__order(t, (size_t)(definer - t->fields.at),
					      (size_t)(field - t->fields.at));
			else if (is_enum || token_is(b->file, token - 1, "define") ||
				 token_is(b->file, token + 1, "{") ||
				 (t->is_cxx && token_is(b->file, token, field->name)))
				dt_map__set(&definers, token_hash(b->file, token), field);
		}
	}
}

static void find_texts(struct body *b, const cursors *fields)
{
	struct span before = { 0, end_of_line(b->file, b->open) };
	struct target *t = b->target;

	for (size_t i = 0; i < t->fields.count; i++) {
		struct source_field *field = &t->fields.at[i];
		const char *obstacle = find_text(b, field, fields->at[i], before);

		if (obstacle)
			target__pin(t, i, i + 1, unit__place(b->reader->unit, fields->at[i]),
				    obstacle);
		for (u32 m = i ? field[-1].member : 0;
		     i && field->text.end == before.end && m < field->member; m++)
			t->constraints.members[m + 1].is_joined = true;
		before = field->text;
	}
	find_dependencies(b);
}

/* Returns why it cannot be edited, or NULL. */
static const char *open_body(struct body *b, CXCursor definition)
{
	struct span span = span_of(b, definition);

	if (cx.Location_isInSystemHeader(cx.getCursorLocation(definition)))
		return "is a system header";
	if (!source_file__read(b->file, b->target->files, b->reader->unit->tree))
		return "cannot be read";
	if (b->file->is_generated)
		return "is generated, so the change belongs in what it is made from";
	b->open = token_at(b->file, span.start);
	/* Of a template, this is the last before the name. */
	for (size_t token = b->open;
	     b->target->is_template &&
	     token < token_at(b->file, unit__place(b->reader->unit, definition).offset);
	     token++)
		b->open = token_is(b->file, token, "struct class") ? token : b->open;
	if (!token_is(b->file, b->open, "struct class"))
		return "defines it through a macro";
	b->target->keyword_end = b->file->tokens.at[b->open].end;
	while (b->open < b->file->tokens.count && !token_is(b->file, b->open, "{"))
		b->open++;
	b->close = token_closing(b->file, b->open);
	if (b->close == b->file->tokens.count || b->file->tokens.at[b->close].end != span.end ||
	    !find_conditionals(b))
		return "has braces that depend on a macro or an #if";
	return NULL;
}

/* The definition that has the text: that of the template, for an instance. */
static CXCursor written_definition(CXCursor definition)
{
	for (;;) {
		CXCursor pattern = cx.getSpecializedCursorTemplate(definition);

		pattern = cx.Cursor_isNull(cx.getCursorDefinition(pattern)) ?
				  pattern :
				  cx.getCursorDefinition(pattern);
		if (cx.Cursor_isNull(pattern) ||
		    cursor__first_child(definition).kind != CXCursor_InvalidFile)
			return definition;
		definition = pattern;
	}
}

/* Code may make the last array longer, by allocating more. */
static void pin_tail(struct target *t, CXCursor field, struct source_location place)
{
	CXType type = cursor__type(field);
	DT_SCOPED cursors inner = type__fields(type);

	if (inner.count && cx.isPODType(type) && !cursor__is_in_system_header(inner.at[0])) {
		pin_tail(t, *dt_vec__last(&inner), place);
	} else if (type__is_array(type)) {
		target__pin(t, t->fields.count - 1, SIZE_MAX, place,
			    "has it last, where an allocation may make it longer");
		t->constraints.forbids_new_members = true;
	}
}

static bool has_packed_attribute(CXCursor declaration)
{
	DT_SCOPED cursors children = cursor__children(declaration);

	dt_vec_for_each(child, &children) {
		if (child->kind == CXCursor_PackedAttr)
			return true;
	}
	return false;
}

/* The debug info shows that only if a member is out of line. `#pragma pack` has no cursor. */
static bool is_packed(CXCursor definition, CXCursor written, const cursors *fields)
{
	dt_vec_for_each(field, fields) {
		/* Of a reference, libclang gives the alignment of what it refers to. */
		if (has_packed_attribute(*field) ||
		    (!type__is_reference(cursor__type(*field)) &&
		     cx.Type_getAlignOf(cx.getCursorType(*field)) >
			     cx.Type_getAlignOf(cursor__type(definition))))
			return true;
	}
	return has_packed_attribute(written);
}

void read_definition(struct reader *r, struct target *t, CXCursor definition)
{
	struct body b = { .reader = r, .target = t, .file = t->file };
	CXCursor written = written_definition(definition);
	DT_SCOPED cursors fields = type__fields(cursor__type(definition));
	unsigned int year = command__year(r->unit->command);
	bool is_first = !t->is_found;
	const char *obstacle;

	t->is_template |= cursor__is_pattern(written);
	obstacle = is_first ? open_body(&b, written) : NULL;
	t->is_found = true;
	t->is_cxx |= r->unit->is_cxx;
	t->is_c89 |= !r->unit->is_cxx && year < 1999;
	/* These get padding, which works wherever an object starts. */
	t->constraints.forbids_alignment |= r->unit->is_cxx || year < 2011;
	if (!obstacle &&
	    ((!t->is_template && type__size(cursor__type(definition)) != t->abi.size) ||
	     (is_first ? !read_fields(&b, &fields) : fields.count != t->fields.count)))
		obstacle = CHANGED
			"; build and record again, or give the flags in compile_commands.json or --cflags";
	if (!obstacle && is_packed(definition, written, &fields))
		obstacle = "packs it, so its layout is likely to be fixed by a format or a device";
	if (obstacle)
		target__refuse(t, unit__place(r->unit, definition), obstacle);
	if (is_first && !t->refusal) {
		const char *tag = t->abi.body->tag ? t->abi.body->tag : "";

		target__add_name(t, dt_arena__strndup(&t->files->arena, tag, strcspn(tag, "<")));
		find_others(&b, written, &fields);
		find_texts(&b, &fields);
		read_comments(t, token_at(t->file, span_of(&b, written).start));
	}
	t->leaves_padding_unset |=
		!r->unit->is_cxx || year < 2011 ||
		(cx.isPODType(cursor__type(definition)) && !t->has_constant_constructor);
	for (size_t i = 0; !t->refusal && i < fields.count; i++)
		t->fields.at[i].has_effects |=
			t->is_cxx && !cx.isPODType(cursor__type(fields.at[i]));
	if (!t->refusal)
		pin_tail(t, *dt_vec__last(&fields), unit__place(r->unit, *dt_vec__last(&fields)));
	dt_vec__free(&b.conditionals);
	dt_vec__free(&b.others);
}
