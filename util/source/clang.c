// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/clang.h"

#include "base/hash.h"

#include <dlfcn.h>
#include <glob.h>
#include <unistd.h>

/* A version is of use only with its own headers. Debian and Ubuntu keep several side by side. */
#define VERSIONS "/usr/lib/llvm-*/lib/clang/*/include/stddef.h"

struct clang_functions cx;

/* PERF_DATA_TYPE_LIBCLANG names another. */
static char *find_library(void)
{
	const char *chosen = getenv("PERF_DATA_TYPE_LIBCLANG");
	char *newest = dt_strdup(chosen ? chosen : LIBCLANG);
	long best = 0;
	glob_t found;

	if (chosen || glob(VERSIONS, 0, NULL, &found))
		return newest;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		long version = strtol(strchr(found.gl_pathv[i], '-') + 1, NULL, 10);
		DT_SCOPED char *path =
			dt_format("/usr/lib/llvm-%ld/lib/libclang-%ld.so.1", version, version);

		if (version > best && !access(path, R_OK)) {
			best = version;
			free(newest);
			newest = dt_strdup(path);
		}
	}
	globfree(&found);
	return newest;
}

bool clang__load(struct dt_error *error)
{
#define CLANG_ENTRY(name) { "clang_" #name, (void **)&cx.name },
	static const struct {
		const char *name;
		void **pointer;
	} entries[] = { CLANG_FUNCTIONS(CLANG_ENTRY) };
	DT_SCOPED char *path = find_library();
	void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);

	for (size_t i = 0; i < DT_COUNT(entries); i++) {
		*entries[i].pointer = library ? dlsym(library, entries[i].name) : NULL;
		if (!*entries[i].pointer)
			return dt_fail(error, "a patch needs libclang: %s; install libclang-dev",
				       dlerror());
	}
	return true;
}

const char *string__keep(CXString string, struct dt_arena *arena)
{
	const char *text = cx.getCString(string);

	text = dt_arena__strndup(arena, text ? text : "", SIZE_MAX);
	cx.disposeString(string);
	return text;
}

u64 string__hash(CXString string)
{
	const char *text = cx.getCString(string);
	u64 hash = dt_hash_text(0, text ? text : "");

	cx.disposeString(string);
	return hash;
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, void *all)
{
	(void)parent;
	dt_vec__add((cursors *)all, cursor);
	return CXChildVisit_Continue;
}

cursors cursor__children(CXCursor cursor)
{
	cursors all = { 0 };

	cx.visitChildren(cursor, add_child, &all);
	return all;
}

static CXCursor end_child(CXCursor cursor, bool is_last)
{
	DT_SCOPED cursors all = cursor__children(cursor);
	CXCursor child = all.count ? all.at[is_last ? all.count - 1 : 0] : cx.getNullCursor();

	return child;
}

CXCursor cursor__first_child(CXCursor cursor)
{
	return end_child(cursor, false);
}

CXCursor cursor__last_child(CXCursor cursor)
{
	return end_child(cursor, true);
}

bool cursor__is_named(CXCursor cursor, const char *words)
{
	CXString name = cx.getCursorSpelling(cursor);
	bool is_named = cx.getCString(name) && *cx.getCString(name) &&
			dt_is_one_of(cx.getCString(name), words);

	cx.disposeString(name);
	return is_named;
}

bool cursor__only_converts(CXCursor cursor)
{
	switch (cursor.kind) {
	case CXCursor_UnexposedExpr: {
		DT_SCOPED cursors all = cursor__children(cursor);

		return all.count == 1 && cx.isExpression(all.at->kind);
	}
	case CXCursor_ParenExpr:
	case CXCursor_CStyleCastExpr:
	case CXCursor_CXXStaticCastExpr:
	case CXCursor_CXXReinterpretCastExpr:
	case CXCursor_CXXConstCastExpr:
	case CXCursor_CXXFunctionalCastExpr:
		return true;
	default:
		return false;
	}
}

CXCursor cursor__strip(CXCursor cursor)
{
	while (cursor__only_converts(cursor))
		cursor = cursor__last_child(cursor);
	return cursor;
}

/* The parameter that an expression has its type from; else a null cursor. */
static CXCursor find_parameter(CXCursor cursor)
{
	bool passes_type = cursor.kind == CXCursor_UnexposedExpr ||
			   cursor.kind == CXCursor_ParenExpr ||
			   (cursor.kind >= CXCursor_UnaryOperator &&
			    cursor.kind <= CXCursor_ConditionalOperator);
	DT_SCOPED cursors parts = passes_type ? cursor__children(cursor) : (cursors){ 0 };

	dt_vec_for_each(part, &parts) {
		if (cx.getCursorType(*part).data[0] == cx.getCursorType(cursor).data[0])
			return find_parameter(*part);
	}
	cursor = cursor.kind == CXCursor_DeclRefExpr ? cx.getCursorReferenced(cursor) : cursor;
	return cursor.kind == CXCursor_ParmDecl ? cursor : cx.getNullCursor();
}

/* libclang gives a parameter `int a[]`, and all that has its type, as an array. It is a pointer. */
CXType cursor__type(CXCursor cursor)
{
	CXType type = cx.getCanonicalType(cx.getCursorType(cursor));
	CXCursor function;

	if (!type__is_array(type) && !type__is_function(type))
		return type;
	/* For what is converted to that type, the pointer before has to do. */
	if (cursor.kind == CXCursor_UnexposedExpr && cursor__only_converts(cursor)) {
		CXType before = cursor__type(cursor__first_child(cursor));

		return type__is_array(before) || type__is_function(before) ? type : before;
	}
	cursor = find_parameter(cursor);
	function = cx.getCursorSemanticParent(cursor);
	for (int i = 0; !cx.Cursor_isNull(cursor) && i < cx.Cursor_getNumArguments(function); i++) {
		CXType passed = cx.getArgType(cx.getCanonicalType(cx.getCursorType(function)),
					      (unsigned int)i);

		if (cursor__key(cx.Cursor_getArgument(function, (unsigned int)i)) ==
			    cursor__key(cursor) &&
		    passed.kind == CXType_Pointer)
			return passed;
	}
	return type;
}

static bool is_braces(CXCursor cursor, void *unused)
{
	(void)unused;
	return cursor.kind == CXCursor_InitListExpr;
}

/* libclang hands out braces as they are written, and crashes if it is asked for their value. */
bool cursor__evaluate(CXCursor cursor, s64 *value)
{
	CXEvalResult result =
		cx.isExpression(cursor.kind) && !cursor__has(cursor, is_braces, NULL) ?
			cx.Cursor_Evaluate(cursor) :
			NULL;
	bool is_number = result && cx.EvalResult_getKind(result) == CXEval_Int;

	*value = is_number ? cx.EvalResult_getAsLongLong(result) : 0;
	if (result)
		cx.EvalResult_dispose(result);
	return is_number;
}

struct search_for {
	bool (*test)(CXCursor cursor, void *context);
	void *context;
};

static enum CXChildVisitResult test_child(CXCursor cursor, CXCursor parent, void *context)
{
	const struct search_for *search = context;

	(void)parent;
	return search->test(cursor, search->context) ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool cursor__has(CXCursor cursor, bool (*test)(CXCursor cursor, void *context), void *context)
{
	return test(cursor, context) ||
	       cx.visitChildren(cursor, test_child, &(struct search_for){ test, context });
}

/* libclang has no kind for it. It is the only number that starts with a type and is no cast. */
bool cursor__is_offsetof(CXCursor cursor, void *unused)
{
	(void)unused;
	return cursor.kind == CXCursor_UnexposedExpr && cursor__type(cursor).kind == CXType_ULong &&
	       cursor__last_child(cursor).kind != CXCursor_InvalidFile &&
	       !cx.isExpression(cursor__first_child(cursor).kind);
}

bool cursor__is_function(CXCursor cursor)
{
	return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
	       cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
	       cursor.kind == CXCursor_ConversionFunction;
}

bool cursor__is_designated(CXCursor item)
{
	return item.kind == CXCursor_UnexposedExpr && cursor__type(item).kind == CXType_Void;
}

bool cursor__is_in_system_header(CXCursor cursor)
{
	return cx.Location_isInSystemHeader(cx.getCursorLocation(cursor));
}

bool cursor__is_standard(CXCursor declaration)
{
	if (!cursor__is_in_system_header(declaration))
		return false;
	for (; cx.isDeclaration(declaration.kind);
	     declaration = cx.getCursorSemanticParent(declaration)) {
		if (declaration.kind == CXCursor_Namespace &&
		    cursor__is_named(declaration, "std __gnu_cxx"))
			return true;
	}
	return false;
}

bool cursor__is_pattern(CXCursor declaration)
{
	for (; cx.isDeclaration(declaration.kind);
	     declaration = cx.getCursorSemanticParent(declaration)) {
		if (declaration.kind == CXCursor_FunctionTemplate ||
		    declaration.kind == CXCursor_ClassTemplate ||
		    declaration.kind == CXCursor_ClassTemplatePartialSpecialization)
			return true;
	}
	return false;
}

bool cursor__is_instance(CXCursor declaration)
{
	for (; cx.isDeclaration(declaration.kind);
	     declaration = cx.getCursorSemanticParent(declaration)) {
		if (!cx.Cursor_isNull(cx.getSpecializedCursorTemplate(declaration)))
			return true;
	}
	return false;
}

/* For `f(a)(b)`, libclang names f. */
CXCursor call__callee(CXCursor call)
{
	CXCursor callee = cx.getCursorReferenced(call), first = cursor__first_child(call);
	CXType called = cursor__type(first);

	if (!cursor__is_function(callee) ||
	    (callee.kind != CXCursor_Constructor && type__is_function(type__pointee(called)) &&
	     cursor__strip(first).kind == CXCursor_CallExpr))
		return cx.getNullCursor();
	return callee;
}

cursors call__arguments(CXCursor call)
{
	cursors all = { 0 };

	for (int i = 0; i < cx.Cursor_getNumArguments(call); i++)
		dt_vec__add(&all, cx.Cursor_getArgument(call, (unsigned int)i));
	return all;
}

bool type__is_integer(CXType type)
{
	return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

bool type__is_array(CXType type)
{
	return cx.getArrayElementType(type).kind != CXType_Invalid;
}

bool type__is_reference(CXType type)
{
	return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

bool type__is_function(CXType type)
{
	return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

CXType type__referent(CXType type)
{
	return type__is_reference(type) ? cx.getCanonicalType(cx.getPointeeType(type)) : type;
}

CXType type__element(CXType type)
{
	while (cx.getArrayElementType(type).kind != CXType_Invalid)
		type = cx.getCanonicalType(cx.getArrayElementType(type));
	return type;
}

CXType type__pointee(CXType type)
{
	if (type.kind == CXType_Pointer)
		return type__element(cx.getCanonicalType(cx.getPointeeType(type)));
	return type__element(cx.getArrayElementType(type));
}

static enum CXVisitorResult add_field(CXCursor cursor, void *all)
{
	dt_vec__add((cursors *)all, cursor);
	return CXVisit_Continue;
}

cursors type__fields(CXType type)
{
	cursors all = { 0 };

	if (type.kind == CXType_Record)
		cx.Type_visitFields(type, add_field, &all);
	return all;
}

type_list type__bases(CXType type)
{
	CXCursor definition = cx.getCursorDefinition(cx.getTypeDeclaration(type)),
		 pattern = cx.getCursorDefinition(cx.getSpecializedCursorTemplate(definition));
	DT_SCOPED cursors fields = type__fields(type), children = cursor__children(definition);
	u64 room =
		fields.count ? (u64)cx.Cursor_getOffsetOfField(fields.at[0]) / 8 : type__size(type);
	type_list all = { 0 };

	if (type.kind != CXType_Record)
		return all;
	/* libclang does not list the bases of an instance. Its template names some, and any of its
	 * arguments that fits before its first field may be one, as in a tuple. */
	if (!children.count && !cx.Cursor_isNull(pattern)) {
		dt_vec__free(&children);
		children = cursor__children(pattern);
	}
	dt_vec_for_each(child, &children) {
		if (child->kind == CXCursor_CXXBaseSpecifier &&
		    cursor__type(*child).kind == CXType_Record)
			dt_vec__add(&all, cursor__type(*child));
	}
	for (int i = 0; i < cx.Type_getNumTemplateArguments(type); i++) {
		CXType argument = cx.getCanonicalType(
			cx.Type_getTemplateArgumentAsType(type, (unsigned int)i));

		if (type__element(argument).kind == CXType_Record && type__size(argument) &&
		    type__size(argument) <= room)
			dt_vec__add(&all, argument);
	}
	return all;
}

bool type__is_byte(CXType type)
{
	return type__size(type) == 1 && type.kind != CXType_Record && type.kind != CXType_Void;
}

u64 type__size(CXType type)
{
	long long size = type.kind == CXType_Invalid ? 0 : cx.Type_getSizeOf(type);

	/* libclang answers as sizeof does, for what it refers to. */
	if (type__is_reference(type))
		return sizeof(void *);
	return size < 0 ? 0 : (u64)size;
}

u64 type__hash(CXType type)
{
	if (type.kind == CXType_Record)
		return string__hash(
			cx.getTypeSpelling(cx.getCursorType(cx.getTypeDeclaration(type))));
	return dt_hash_mix(type.kind, type__size(type));
}
