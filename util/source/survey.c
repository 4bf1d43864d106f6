// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/survey.h"

struct walk {
	struct reader *reader;
	const struct node *parent;
};

static void read_assembly(struct reader *r, const struct node *node)
{
	DT_SCOPED cursors operands = cursor__children(node->cursor);

	dt_vec_for_each(operand, &operands) {
		CXType type = cursor__type(cursor__strip(*operand));

		for_each_target(t, r->survey,
				reader__held(r, type) | reader__held(r, type__pointee(type)))
			target__refuse(t, reader__start(r, node->cursor),
				       "hands it to assembly, which may know its offsets");
	}
}

static void read_variable(struct reader *r, CXCursor cursor)
{
	dt_vec_for_each(variable, &r->survey->variables) {
		struct source_location start = reader__start(r, cursor);

		if (!cursor__is_named(cursor, variable->name) ||
		    cx.Cursor_hasVarDeclGlobalStorage(cursor) != 1 || !start.file ||
		    !source_file__read(start.file, &r->survey->files, r->unit) ||
		    token_is(start.file, token_at(start.file, start.offset), "extern") ||
		    (start.file == variable->definition.file &&
		     start.offset == variable->definition.offset))
			continue;
		/* One that a macro defines counts as several, and is left alone. */
		variable->nr_definitions +=
			1 + !token_is(start.file,
				      token_at(start.file, reader__place(r, cursor).offset),
				      variable->name);
		variable->definition = start;
	}
}

static void read_function(struct reader *r, CXCursor cursor)
{
	struct target *t;

	if (cx.isCursorDefinition(cursor))
		dt_map__set(&r->survey->defined, string__hash(cx.getCursorSpelling(cursor)),
			    r->survey);
	if (!cursor__is_named(cursor, "operator<=>"))
		return;
	t = reader__target(r, cursor__type(cx.getCursorSemanticParent(cursor)));
	if (!t) {
		CXType first = cursor__type(cx.Cursor_getArgument(cursor, 0));

		t = reader__target(r, first.kind == CXType_Record ?
					      first :
					      cx.getCanonicalType(cx.getPointeeType(first)));
	}
	if (t)
		target__pin(t, 0, SIZE_MAX, reader__place(r, cursor),
			    "may compare its members in order");
}

static void read_node(struct reader *r, const struct node *node)
{
	CXCursor cursor = node->cursor;
	struct target *t;

	switch (cursor.kind) {
	case CXCursor_StructDecl:
	case CXCursor_ClassDecl:
	case CXCursor_UnionDecl:
		reader__held(r, cursor__type(cursor));
		if (cx.isCursorDefinition(cursor))
			dt_vec__add(&r->structs, cursor);
		break;
	case CXCursor_TypedefDecl:
	case CXCursor_TypeAliasDecl:
		t = reader__target(r, cx.getCanonicalType(cx.getTypedefDeclUnderlyingType(cursor)));
		if (t)
			target__add_name(t, string__keep(cx.getCursorSpelling(cursor),
							 &r->survey->files.arena));
		break;
	case CXCursor_FunctionDecl:
	case CXCursor_CXXMethod:
		read_function(r, cursor);
		break;
	case CXCursor_Constructor:
		read_constructor(r, cursor);
		break;
	case CXCursor_FieldDecl:
		read_default_value(r, cursor);
		break;
	case CXCursor_VarDecl:
		read_variable(r, cursor);
		break;
	case CXCursor_UnexposedDecl:
		read_binding(r, cursor);
		break;
	case CXCursor_InitListExpr:
		read_braces(r, cursor);
		break;
	case CXCursor_MemberRef:
		read_offsetof(r, node);
		break;
	case CXCursor_UnaryExpr:
		read_sizeof(r, node);
		break;
	case CXCursor_UnaryOperator:
		read_member_address(r, node);
		break;
	case CXCursor_CallExpr:
		read_call(r, cursor);
		break;
	case CXCursor_GCCAsmStmt:
		read_assembly(r, node);
		break;
	default:
		if (cx.isExpression(cursor.kind) && cursor.kind != CXCursor_ParenExpr)
			read_conversion(r, node);
	}
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, void *context)
{
	const struct walk *walk = context;
	struct node node = { cursor, walk->parent };

	if (parent.kind == CXCursor_TranslationUnit && cursor.kind >= CXCursor_FirstPreprocessing &&
	    cursor.kind <= CXCursor_LastPreprocessing)
		return CXChildVisit_Continue;
	if (parent.kind == CXCursor_TranslationUnit &&
	    cx.Location_isInSystemHeader(cx.getCursorLocation(cursor))) {
		walk->reader->has_aligned_alloc |= cursor.kind == CXCursor_FunctionDecl &&
						   cursor__is_named(cursor, "aligned_alloc");
		return CXChildVisit_Continue;
	}
	read_node(walk->reader, &node);
	cx.visitChildren(cursor, visit, &(struct walk){ walk->reader, &node });
	return CXChildVisit_Continue;
}

static void note_file(CXFile own, CXSourceLocation *stack, unsigned int depth, void *context)
{
	struct reader *r = context;
	CXSourceLocation start = cx.getLocationForOffset(r->unit, own, 0);
	struct source_file *file = reader__locate(r, start).file;

	(void)stack;
	(void)depth;
	if (file)
		file->is_parsed = true;
}

static void note_skipped(struct reader *r)
{
	CXSourceRangeList *all = cx.getAllSkippedRanges(r->unit);

	for (unsigned int i = 0; i < all->count; i++) {
		struct source_location start = reader__locate(r, cx.getRangeStart(all->ranges[i]));
		struct span span = { start.offset,
				     reader__locate(r, cx.getRangeEnd(all->ranges[i])).offset };
		bool is_new = start.file && start.file->name &&
			      source_file__read(start.file, &r->survey->files, r->unit);

		for (size_t n = 0; is_new && n < start.file->skipped.count; n++)
			is_new = start.file->skipped.at[n].start != span.start;
		/* A header's guard skips, the second time, what was read the first. */
		if (is_new &&
		    !(token_is(start.file, token_at(start.file, span.start) + 3, "#") &&
		      token_is(start.file, token_at(start.file, span.start) + 4, "define") &&
		      token_hash(start.file, token_at(start.file, span.start) + 2) ==
			      token_hash(start.file, token_at(start.file, span.start) + 5)))
			dt_vec__add(&start.file->skipped, span);
	}
	cx.disposeSourceRangeList(all);
}

u64 survey__read(struct survey *survey, CXTranslationUnit unit, bool is_cxx)
{
	struct reader r = { .survey = survey, .unit = unit, .is_cxx = is_cxx };
	struct node top = { cx.getTranslationUnitCursor(unit), NULL };

	cx.visitChildren(top.cursor, visit, &(struct walk){ &r, &top });
	dt_vec_for_each(record, &r.structs)
		read_record(&r, *record);
	cx.getInclusions(unit, note_file, &r);
	note_skipped(&r);
	dt_vec__free(&r.structs);
	dt_map__free(&r.files);
	dt_map__free(&r.records);
	return r.seen;
}

static void finish(const struct survey *survey, struct target *t)
{
	size_t last = SIZE_MAX;

	/* Through a `void *`, no cast shows which types meet. */
	if (t->is_erased)
		target__pin(t, 0, t->nr_alike, t->alike,
			    "has a struct with the same start, and this one passes as a void *");
	if (t->is_erased && dt_map__get(&survey->peeked, t->fields.at->type))
		target__pin(t, 0, 1, (struct source_location){ t->file, 0, t->line },
			    "passes as a void *, which some code reads as the first member's type");
	dt_vec_for_each(write, &survey->blind_writes) {
		if (t->is_erased && write->length < t->abi.size)
			target__pin_bytes(
				t, 0, write->length, write->place,
				"clears or copies as many bytes through a void *, and it passes as one");
	}
	for (size_t i = 0; i < t->fields.count; i++) {
		if (t->fields.at[i].has_effects && last != SIZE_MAX)
			target__order(t, last, i);
		last = t->fields.at[i].has_effects ? i : last;
	}
	dt_vec_for_each(call, &t->calls) {
		if (!dt_map__get(&survey->defined, dt_hash_text(0, call->name)))
			target__refuse(
				t, call->place,
				dt_arena__format(
					&t->files->arena,
					"hands it to %s(), which is assembly or has no source here",
					call->name));
	}
}

void survey__finish(struct survey *survey)
{
	dt_vec_for_each(t, &survey->targets) {
		if (t->is_found && !t->refusal)
			finish(survey, t);
	}
}
