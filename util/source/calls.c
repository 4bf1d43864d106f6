// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls that are handed a struct's bytes, or allocate it. */
#include "source/survey.h"

#define COPIES \
	"memcpy memmove bcopy memcmp mempcpy __builtin_memcpy __builtin_memmove __builtin_memcmp"
#define FILLS "memset bzero explicit_bzero __builtin_memset"
/* They take an object and its size, and keep its bytes to themselves. */
#define KEEPERS "qsort qsort_r bsearch munmap mremap madvise mprotect mlock munlock"

struct source_args {
	CXCursor call;
	const char *name;
	cursors all;
	u64 sized; /* the targets whose size any of them has */
};

static bool is_sizeof(CXCursor cursor, void *unused)
{
	(void)unused;
	return cursor.kind == CXCursor_UnaryExpr;
}

static bool manages_memory(const char *name)
{
	static const char *const parts[] = { "alloc",  "free",	  "delete",   "grow",  "shrink",
					     "resize", "release", "prefetch", "poison" };

	for (size_t i = 0; i < DT_COUNT(parts); i++) {
		if (strcasestr(name, parts[i]))
			return true;
	}
	return false;
}

/* The bytes that a call of the C library works on: its numbers, multiplied. Returns false unless
 * they are constant. */
static bool find_length(const struct source_args *args, s64 *length)
{
	s64 count = 1;
	bool is_stream = dt_is_one_of(args->name, "fread fwrite") && args->all.count == 4;
	size_t index = dt_is_one_of(args->name, "bzero explicit_bzero") ?
			       1 :
			       DT_MIN(2, args->all.count - 1);

	if (index >= args->all.count || !cursor__evaluate(args->all.at[index], length) ||
	    (is_stream && !cursor__evaluate(args->all.at[1], &count)))
		return false;
	*length = dt_mul(*length, count);
	return true;
}

static void read_object_argument(struct reader *r, struct target *t, const struct source_args *args,
				 size_t index)
{
	struct source_location place = reader__start(r, args->call);
	CXCursor size = *dt_vec__last(&args->all);
	bool copies = dt_is_one_of(args->name, COPIES) && args->all.count > 2, is_part;
	s64 length = 0;

	if (dt_is_one_of(args->name, IO_FUNCTIONS)) {
		target__refuse(t, place, "hands its bytes to or from a file or a socket");
	} else if (copies || dt_is_one_of(args->name, FILLS)) {
		is_part = find_length(args, &length) && (u64)length % t->abi.size;
		if (is_part && !cursor__has(size, cursor__is_offsetof, NULL))
			target__pin_bytes(t, 0, (u64)length, place,
					  "copies or clears a part of it");
		t->constraints.keeps_size |= length && !is_part && !(args->sized & t->bit);
		if (copies && !(reader__held(r, type__pointee(cursor__type(
							cursor__strip(args->all.at[!index])))) &
				t->bit))
			target__refuse(
				t, place,
				"copies it to or from plain bytes, so its layout may be a format");
	} else if (args->sized & t->bit && !dt_is_one_of(args->name, KEEPERS) &&
		   !manages_memory(args->name)) {
		target__refuse(
			t, place,
			dt_arena__format(&t->files->arena,
					 "hands its bytes to %s(), which may store or send them",
					 *args->name ? args->name : "a function"));
	}
}

static void read_member_argument(struct reader *r, const struct source_args *args,
				 CXCursor argument)
{
	bool is_array = argument.kind == CXCursor_MemberRefExpr &&
			cursor__type(argument).kind == CXType_ConstantArray;
	CXCursor member = argument.kind == CXCursor_UnaryOperator ?
				  cursor__strip(cursor__first_child(argument)) :
				  argument;
	bool is_library = dt_is_one_of(args->name, COPIES " " FILLS " " IO_FUNCTIONS), is_known;
	const struct source_field *field;
	struct target *t;
	size_t index;
	s64 length = 0;

	t = member.kind == CXCursor_MemberRefExpr &&
			    (is_array || argument.kind == CXCursor_UnaryOperator) ?
		    reader__field(r, member, &index) :
		    NULL;
	if (!t)
		return;
	field = &t->fields.at[index];
	is_known = is_library ? find_length(args, &length) :
				cursor__evaluate(*dt_vec__last(&args->all), &length);
	if (is_known ? (u64)length > field->size &&
			       (is_library || (u64)length <= t->abi.size - field->start) &&
			       field->size && (!is_array || is_library) :
		       is_library && type__pointee(cursor__type(member)).kind == CXType_Invalid)
		target__pin_bytes(t, field->start,
				  is_known ? field->start + (u64)length : UINT64_MAX,
				  reader__start(r, args->call), "works on several members at once");
}

/* Only a plain malloc() can be made to honour an alignment. */
static void read_allocation(struct reader *r, struct target *t, const struct source_args *args)
{
	struct source_location place = reader__start(r, args->call);
	CXCursor size = cursor__strip(args->all.at[0]);

	if (!strcmp(args->name, "malloc") && r->has_aligned_alloc && place.file &&
	    place.file->name && source_file__read(place.file, t->files, r->unit) &&
	    token_is(place.file, token_at(place.file, place.offset), "malloc") &&
	    !memchr(place.file->text + place.offset, '+',
		    reader__locate(r, cx.getRangeEnd(cx.getCursorExtent(size))).offset -
			    place.offset))
		dt_vec__add(&t->mallocs, place);
	else if (!dt_is_one_of(args->name, COPIES " " FILLS " qsort bsearch printf fprintf"))
		t->constraints.forbids_alignment = true;
}

static void note_callee(struct reader *r, struct target *t, const struct source_args *args)
{
	CXCursor callee = cx.getCursorReferenced(args->call);

	if (callee.kind != CXCursor_FunctionDecl ||
	    !cx.Cursor_isNull(cx.getCursorDefinition(callee)) ||
	    cx.Location_isInSystemHeader(cx.getCursorLocation(callee)) ||
	    dt_starts_with(args->name, "__"))
		return;
	dt_vec_for_each(call, &t->calls) {
		if (!strcmp(call->name, args->name))
			return;
	}
	dt_vec__add(&t->calls,
		    (struct source_call){ dt_arena__strndup(&t->files->arena, args->name, SIZE_MAX),
					  reader__start(r, args->call) });
}

static void note_blind_write(struct reader *r, const struct source_args *args)
{
	s64 length;

	if (dt_is_one_of(args->name, COPIES " " FILLS) && find_length(args, &length) &&
	    !cursor__has(*dt_vec__last(&args->all), is_sizeof, NULL))
		dt_vec__add(&r->survey->blind_writes,
			    (struct blind_write){ (u64)length, reader__start(r, args->call) });
}

void read_call(struct reader *r, CXCursor call)
{
	struct source_args args = { .call = call };
	DT_SCOPED_ARENA arena = { 0 };

	args.name = string__keep(cx.getCursorSpelling(call), &arena);
	for (int i = 0; i < cx.Cursor_getNumArguments(call); i++) {
		dt_vec__add(&args.all, cx.Cursor_getArgument(call, (unsigned int)i));
		args.sized |= reader__sized(r, *dt_vec__last(&args.all));
	}
	for (size_t i = 0; i < args.all.count; i++) {
		CXType passed = type__pointee(cursor__type(args.all.at[i]));
		CXCursor argument = cursor__strip(args.all.at[i]);
		struct target *own = reader__target(r, passed);

		if (own)
			note_callee(r, own, &args);
		if (passed.kind != CXType_Void && !type__is_byte(passed))
			continue;
		for_each_target(t, r->survey,
				reader__held(r, type__pointee(cursor__type(argument))))
			read_object_argument(r, t, &args, i);
		read_member_argument(r, &args, argument);
		if (!i && type__pointee(cursor__type(argument)).kind == CXType_Void)
			note_blind_write(r, &args);
	}
	for_each_target(t, r->survey, args.sized)
	{
		if (dt_is_one_of(args.name, IO_FUNCTIONS))
			target__refuse(t, reader__start(r, call),
				       "reads or writes as many bytes as it has");
		read_allocation(r, t, &args);
	}
	dt_vec__free(&args.all);
}
