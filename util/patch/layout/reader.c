// SPDX-License-Identifier: GPL-2.0-or-later
/* From libclang's cursors and types to targets and fields. */
#include "patch/layout/survey.h"

struct record_facts {
	struct target *target;
	u64 held;
};

/* Compilers give the line of the keyword, the name or the brace. */
static bool is_definition_of(struct reader *r, CXCursor definition, const struct target *target)
{
	struct source_location start = unit__start(r->unit, definition);
	const char *tag = target->abi.body->tag;
	cursors fields;
	bool is_it = false;

	if (start.file != target->file || start.line > target->line)
		return false;
	fields = definition.kind == CXCursor_ClassTemplate ||
				 definition.kind == CXCursor_ClassTemplatePartialSpecialization ?
			 cursor__children(definition) :
			 type__fields(cursor__type(definition));
	dt_vec_for_each(field, &fields) {
		if (field->kind != CXCursor_FieldDecl)
			continue;
		is_it = target->line <= unit__place(r->unit, *field).line;
		break;
	}
	dt_vec__free(&fields);
	if (is_it && tag) {
		const char *name =
			string__keep(cx.getCursorSpelling(definition), &r->survey->files->arena);

		return !*name || *name == '(' ||
		       (strlen(name) == strcspn(tag, "<") && dt_starts_with(tag, name));
	}
	return is_it && (type__size(cursor__type(definition)) == target->abi.size ||
			 start.line == target->line);
}

static const struct record_facts *facts_of(struct reader *r, CXType type)
{
	static const struct record_facts none;
	CXCursor definition = type.kind == CXType_Record && type__size(type) ?
				      cx.getCursorDefinition(cx.getTypeDeclaration(type)) :
				      cx.getNullCursor();
	u64 key = (uintptr_t)definition.data[0];
	struct record_facts *facts = dt_map__get(&r->records, key);
	type_list bases;
	cursors parts;

	if (facts || cx.Cursor_isNull(definition))
		return facts ? facts : &none;
	facts = dt_arena__alloc(&r->survey->files->arena, 1, sizeof(*facts));
	dt_map__set(&r->records, key, facts);
	dt_vec_for_each(target, &r->survey->targets) {
		if (facts->target || !target->file || !is_definition_of(r, definition, target))
			continue;
		*facts = (struct record_facts){ target, target->bit };
		r->seen |= target->bit;
		dt_vec__add(&target->keys, record_key(type));
		if (!target->refusal)
			read_definition(r, target, definition);
	}
	parts = type__fields(type);
	dt_vec_for_each(field, &parts)
		facts->held |= reader__held(r, cursor__type(*field));
	dt_vec__free(&parts);
	bases = r->unit->is_cxx ? type__bases(type) : (type_list){ 0 };
	dt_vec_for_each(base, &bases)
		facts->held |= reader__held(r, *base);
	dt_vec__free(&bases);
	return facts;
}

struct target *reader__target(struct reader *r, CXType type)
{
	struct target *target = facts_of(r, type)->target;

	return target && !target->refusal ? target : NULL;
}

struct target *reader__defined(struct reader *r, CXCursor definition)
{
	if (!cursor__is_pattern(definition))
		return reader__target(r, cursor__type(definition));
	for_each_target(t, r->survey, UINT64_MAX)
	{
		if (t->is_found && is_definition_of(r, definition, t))
			return t;
	}
	return NULL;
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
	target = field.kind == CXCursor_FieldDecl ? reader__defined(r, owner) : NULL;
	if (!target)
		return NULL;
	name = string__keep(cx.getCursorSpelling(field), &r->survey->files->arena);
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
