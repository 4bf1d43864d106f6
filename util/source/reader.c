// SPDX-License-Identifier: GPL-2.0-or-later
/* From libclang's cursors and types to places, targets and fields. */
#include "source/survey.h"

struct record_facts {
	struct target *target;
	u64 held;
};

struct source_location reader__locate(struct reader *r, CXSourceLocation location)
{
	struct source_files *files = &r->survey->files;
	struct source_location place;
	CXFile file;

	cx.getExpansionLocation(location, &file, &place.line, NULL, &place.offset);
	place.file = dt_map__get(&r->files, (uintptr_t)file);
	if (!place.file && file) {
		place.file = source_files__find(
			files, string__keep(cx.File_tryGetRealPathName(file), &files->arena));
		if (place.file)
			dt_map__set(&r->files, (uintptr_t)file, place.file);
	}
	return place;
}

struct source_location reader__place(struct reader *r, CXCursor cursor)
{
	return reader__locate(r, cx.getCursorLocation(cursor));
}

struct source_location reader__start(struct reader *r, CXCursor cursor)
{
	return reader__locate(r, cx.getRangeStart(cx.getCursorExtent(cursor)));
}

/* Compilers give the line of the keyword, the name or the brace. */
static bool is_definition_of(struct reader *r, CXCursor definition, const struct target *target)
{
	struct source_location start = reader__start(r, definition);
	const char *tag = target->abi.body->tag;
	cursors fields;
	bool is_it;

	if (start.file != target->file || start.line > target->line)
		return false;
	fields = type__fields(cursor__type(definition));
	is_it = fields.count && target->line <= reader__place(r, fields.at[0]).line;
	dt_vec__free(&fields);
	if (is_it && tag && !strchr(tag, '<'))
		return cursor__is_named(definition, tag) ||
		       !*string__keep(cx.getCursorSpelling(definition), &r->survey->files.arena);
	return is_it && (tag || type__size(cursor__type(definition)) == target->abi.size ||
			 start.line == target->line);
}

static const struct record_facts *facts_of(struct reader *r, CXType type)
{
	static const struct record_facts none;
	CXCursor definition = type.kind == CXType_Record ?
				      cx.getCursorDefinition(cx.getTypeDeclaration(type)) :
				      cx.getNullCursor();
	u64 key = (uintptr_t)definition.data[0];
	struct record_facts *facts = dt_map__get(&r->records, key);
	cursors parts;

	if (facts || cx.Cursor_isNull(definition))
		return facts ? facts : &none;
	facts = dt_arena__alloc(&r->survey->files.arena, 1, sizeof(*facts));
	dt_map__set(&r->records, key, facts);
	dt_vec_for_each(target, &r->survey->targets) {
		if (facts->target || !target->file || !is_definition_of(r, definition, target))
			continue;
		*facts = (struct record_facts){ target, target->bit };
		r->seen |= target->bit;
		if (!target->refusal)
			read_definition(r, target, definition);
	}
	parts = type__fields(type);
	dt_vec_for_each(field, &parts)
		facts->held |= reader__held(r, cursor__type(*field));
	dt_vec__free(&parts);
	parts = r->is_cxx ? cursor__children(definition) : parts;
	dt_vec_for_each(part, &parts)
		facts->held |= part->kind == CXCursor_CXXBaseSpecifier ?
				       reader__held(r, cursor__type(*part)) :
				       0;
	dt_vec__free(&parts);
	return facts;
}

struct target *reader__target(struct reader *r, CXType type)
{
	struct target *target = facts_of(r, type)->target;

	return target && !target->refusal ? target : NULL;
}

u64 reader__held(struct reader *r, CXType type)
{
	return facts_of(r, type__element(type))->held;
}

struct target *reader__field(struct reader *r, CXCursor cursor, size_t *index)
{
	CXCursor field = cx.getCursorReferenced(cursor), owner = cx.getCursorSemanticParent(field);
	struct target *target;
	const char *name;
	u64 start;

	while (cx.Cursor_isAnonymousRecordDecl(owner))
		owner = cx.getCursorSemanticParent(owner);
	target = field.kind == CXCursor_FieldDecl ? reader__target(r, cursor__type(owner)) : NULL;
	if (!target)
		return NULL;
	name = string__keep(cx.getCursorSpelling(field), &r->survey->files.arena);
	*index = target__field_named(target, name);
	if (*index < target->fields.count)
		return target;
	/* It is in a union or struct with no name. */
	start = (u64)cx.Type_getOffsetOf(cursor__type(owner), name) / 8;
	for (*index = 0; *index < target->fields.count; ++*index) {
		if (start - target->fields.at[*index].start < target->fields.at[*index].size)
			return target;
	}
	return NULL;
}

struct sizing {
	struct reader *reader;
	u64 targets;
};

/* `sizeof(struct a *)` has the same child as `sizeof(struct a)`. */
static bool note_sizeof(CXCursor cursor, void *context)
{
	struct sizing *sizing = context;
	CXType type;
	s64 size;

	if (cursor.kind != CXCursor_UnaryExpr)
		return false;
	type = cursor__type(cursor__last_child(cursor));
	if (reader__held(sizing->reader, type) && cursor__evaluate(cursor, &size) &&
	    (u64)size == type__size(type))
		sizing->targets |= reader__held(sizing->reader, type);
	return false;
}

u64 reader__sized(struct reader *r, CXCursor cursor)
{
	struct sizing sizing = { r, 0 };

	cursor__has(cursor, note_sizeof, &sizing);
	return sizing.targets;
}

const struct node *node__user(const struct node *node)
{
	do
		node = node->parent;
	while (node->parent && cursor__only_converts(node->cursor));
	return node;
}
