// SPDX-License-Identifier: GPL-2.0-or-later
#include "patch/prefetch/effects.h"

#define MAX_CALL_DEPTH 6
#define MAX_CALLS 512

/* They return, or end the program for a fault of its own, and write nothing that it reads. */
#define HARMLESS                                                                                                       \
	"abort assert_fail assert glibcxx_assert_fail trap unreachable expect prefetch constant_p abs labs llabs "     \
	"clz clzl clzll ctz ctzl ctzll popcount popcountl popcountll bswap16 bswap32 bswap64 fabs fabsf "              \
	"sqrt sqrtf exp expf exp2 log logf log2 log1p pow powf sin cos tan tanh atan2 floor ceil round fmin fmax fma " \
	"hypot isnan isinf isfinite min max clamp move forward get strlen strcmp strncmp strchr memcmp memchr "        \
	"tolower toupper ctype_b_loc printf fprintf puts fputs putc fputc putchar fwrite malloc calloc free rand random drand48 omp_get_thread_num"
#define COPIES "memcpy memmove memset strcpy strncpy"
/* The methods of the library's containers that change nothing, and others that do not throw. */
#define OBSERVERS \
	"size length empty data begin end cbegin cend front back get find count contains top operator_bool"
#define MODIFIERS \
	"push_back emplace_back pop_back push pop emplace insert erase clear reserve resize operator[] operator="
#define CONTAINERS                    \
	CONTIGUOUS " " SMART_POINTERS \
		   " deque queue stack priority_queue map set unordered_map unordered_set pair"

struct scope {
	struct effects *effects;
	unsigned int depth; /* of calls */
	unsigned int *nr_calls;
	bool takes_break;
};

static void add(struct scope scope, CXCursor cursor);

static void obstruct(const struct scope *scope, CXCursor cursor, const char *why)
{
	struct effects *effects = scope->effects;

	if (effects->obstacle)
		return;
	effects->obstacle = why;
	effects->place = unit__start(effects->unit, cursor);
}

static void add_write(const struct scope *scope, CXCursor target)
{
	struct storage storage = cursor__storage(scope->effects->unit, target);

	/* A callee's parameter says nothing of which array it is. */
	if (scope->depth && storage.kind == STORAGE_ELEMENT &&
	    storage.declaration.kind != CXCursor_FieldDecl &&
	    cx.Cursor_hasVarDeclGlobalStorage(storage.declaration) != 1)
		storage.declaration = cx.getNullCursor();
	dt_vec__add(&scope->effects->writes, storage);
}

static bool is_named(CXCursor callee, const char *names)
{
	DT_SCOPED_ARENA arena = { 0 };
	char *name =
		dt_arena__format(&arena, "%s", string__keep(cx.getCursorSpelling(callee), &arena));

	name += dt_starts_with(name, "__builtin_") ? strlen("__builtin_") : 0;
	if (strchr(name, ' '))
		*strchr(name, ' ') = '_';
	return dt_is_one_of(name + strspn(name, "_"), names);
}

static bool add_library_call(const struct scope *scope, CXCursor call, CXCursor callee)
{
	CXCursor object = call__object(call);
	CXType type = cursor__type(cursor__plain(object));

	if (callee.kind == CXCursor_Constructor)
		return cx.isPODType(cursor__type(call)) ||
		       type__is_standard(cursor__type(call), CONTIGUOUS " __normal_iterator pair");
	if (callee.kind == CXCursor_FunctionDecl) {
		if (is_named(callee, COPIES))
			dt_vec__add(&scope->effects->writes,
				    (struct storage){ STORAGE_ANY, cx.getNullCursor(), { 0 } });
		for (unsigned int i = 0; is_named(callee, "swap") && i < 2; i++)
			add_write(scope, cx.Cursor_getArgument(call, i));
		return is_named(callee, HARMLESS " " COPIES " swap");
	}
	if (!type__is_standard(type, CONTAINERS))
		return type__is_standard(type, "less greater equal_to hash");
	if (!is_named(callee, MODIFIERS))
		return is_named(callee, OBSERVERS);
	type = type.kind == CXType_Pointer ? type__pointee(type) : type;
	if (cursor__type(object).kind == CXType_Pointer)
		dt_vec__add(&scope->effects->writes,
			    (struct storage){ STORAGE_POINTEE, cx.getNullCursor(), type });
	else
		add_write(scope, cursor__plain(object));
	return true;
}

/* Making or copying it runs no code of its members. */
static bool has_plain_members(CXType type)
{
	DT_SCOPED cursors fields = type__fields(type);

	dt_vec_for_each(field, &fields) {
		if (!cx.isPODType(cursor__type(*field)) &&
		    !type__is_standard(cursor__type(*field), CONTIGUOUS " pair"))
			return false;
	}
	return true;
}

static void add_call(struct scope scope, CXCursor call)
{
	CXCursor callee = call__callee(call), definition = cx.getCursorDefinition(callee);
	struct dt_arena *arena = &scope.effects->unit->files->arena;
	bool is_known;

	if (cx.Cursor_isNull(callee) && cx.Cursor_getNumArguments(call) == 1 &&
	    cursor__type(call).kind == CXType_Record)
		return; /* a copy that is left out */
	if (cx.Cursor_isNull(callee) || cx.CXXMethod_isVirtual(callee)) {
		is_known = false;
	} else if (callee.kind != CXCursor_FunctionDecl && cx.CXXMethod_isDefaulted(callee)) {
		if (callee.kind == CXCursor_CXXMethod)
			add_write(&scope, call__object(call));
		is_known = has_plain_members(cursor__type(cx.getCursorSemanticParent(callee)));
	} else if (cx.Cursor_isNull(definition) || cursor__is_standard(callee) ||
		   (cursor__is_in_system_header(callee) && is_named(callee, HARMLESS " " COPIES))) {
		is_known = add_library_call(&scope, call, callee);
	} else {
		is_known = scope.depth++ < MAX_CALL_DEPTH && ++*scope.nr_calls < MAX_CALLS;
		if (is_known)
			add(scope, definition);
	}
	if (!is_known && !scope.effects->obstacle)
		obstruct(&scope, call,
			 dt_arena__format(
				 arena,
				 "calls %s%s, which may end the loop or change what it reads",
				 string__keep(cx.getCursorSpelling(callee), arena),
				 cx.Cursor_isNull(callee) ? "through a pointer" : "()"));
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, void *context)
{
	const struct scope *scope = context;

	(void)parent;
	add(*scope, cursor);
	return CXChildVisit_Continue;
}

static bool is_atomic(CXCursor cursor)
{
	DT_SCOPED cursors parts =
		cursor.kind == CXCursor_UnexposedExpr ? cursor__children(cursor) : (cursors){ 0 };

	return cursor__type(cursor).kind == CXType_Atomic ||
	       cx.isVolatileQualifiedType(cursor__type(cursor)) ||
	       (parts.count > 1 && cx.isExpression(parts.at[0].kind) &&
		cursor__type(parts.at[0]).kind == CXType_Pointer);
}

static void add(struct scope scope, CXCursor cursor)
{
	struct operation operation = cursor__operation(scope.effects->unit, cursor);
	const char *name = operation.name;

	switch (cursor.kind) {
	case CXCursor_BreakStmt:
	case CXCursor_ReturnStmt:
	case CXCursor_GotoStmt:
	case CXCursor_IndirectGotoStmt:
	case CXCursor_LabelStmt:
		if (!scope.depth && !(cursor.kind == CXCursor_BreakStmt && scope.takes_break))
			obstruct(&scope, cursor, "may leave the loop before its end");
		break;
	case CXCursor_CXXThrowExpr:
		obstruct(&scope, cursor, "may leave the loop before its end");
		break;
	case CXCursor_GCCAsmStmt:
	case CXCursor_CXXDeleteExpr:
	case CXCursor_UnexposedStmt:
		obstruct(&scope, cursor, "has code whose effects are not known");
		break;
	case CXCursor_ForStmt:
	case CXCursor_CXXForRangeStmt:
	case CXCursor_WhileStmt:
	case CXCursor_DoStmt:
	case CXCursor_SwitchStmt:
		scope.takes_break = true;
		break;
	case CXCursor_VarDecl:
		dt_vec__add(&scope.effects->writes,
			    (struct storage){ STORAGE_VARIABLE, cursor, { 0 } });
		break;
	case CXCursor_UnaryExpr:
		return;
	case CXCursor_UnaryOperator:
	case CXCursor_BinaryOperator:
	case CXCursor_CompoundAssignOperator:
		/* An operator that a macro hides writes, unless it loads its operand. */
		if (!*name && operation.operands[0].kind != CXCursor_UnexposedExpr)
			name = "=";
		break;
	case CXCursor_CallExpr:
		if (!*name)
			add_call(scope, cursor);
		break;
	default:
		break;
	}
	if (cx.isExpression(cursor.kind) && is_atomic(cursor))
		obstruct(&scope, cursor,
			 "may wait for another thread, which then writes what it reads");
	if (dt_is_one_of(name, "= += -= *= /= %= &= |= ^= <<= >>= ++ -- x++ x--"))
		add_write(&scope, operation.operands[0]);
	cx.visitChildren(cursor, add_child, &scope);
}

void effects__add(struct effects *effects, CXCursor code)
{
	unsigned int nr_calls = 0;

	if (!cx.Cursor_isNull(code))
		add((struct scope){ .effects = effects, .nr_calls = &nr_calls }, code);
}
