/* SPDX-License-Identifier: GPL-2.0-or-later */
/* libclang, which is loaded only when it is needed since that takes long, and short ways to ask it.
 */
#pragma once

#include "base/text.h"
#include "base/vec.h"

#include <clang-c/CXCompilationDatabase.h>
#include <clang-c/Index.h>

// clang-format off
#define CLANG_FUNCTIONS(X) \
	X(CompilationDatabase_dispose) X(CompilationDatabase_fromDirectory) X(CompilationDatabase_getAllCompileCommands) \
	X(CompileCommand_getArg) X(CompileCommand_getDirectory) X(CompileCommand_getFilename) \
	X(CompileCommand_getNumArgs) X(CompileCommands_dispose) X(CompileCommands_getCommand) \
	X(CompileCommands_getSize) X(createIndex) X(Cursor_Evaluate) \
	X(Cursor_getArgument) X(Cursor_getNumArguments) X(Cursor_getOffsetOfField) \
	X(Cursor_getStorageClass) X(Cursor_getVarDeclInitializer) X(Cursor_hasVarDeclGlobalStorage) \
	X(Cursor_isAnonymousRecordDecl) X(Cursor_isBitField) X(Cursor_isFunctionInlined) \
	X(Cursor_isNull) \
	X(CXXMethod_isConst) X(CXXMethod_isDefaulted) X(CXXMethod_isPureVirtual) \
	X(CXXMethod_isStatic) X(CXXMethod_isVirtual) X(disposeDiagnostic) \
	X(disposeIndex) X(disposeOverriddenCursors) X(disposeSourceRangeList) \
	X(disposeString) X(disposeTokens) X(disposeTranslationUnit) \
	X(equalCursors) X(equalLocations) X(EvalResult_dispose) \
	X(EvalResult_getAsLongLong) X(EvalResult_getKind) X(File_tryGetRealPathName) \
	X(getAllSkippedRanges) X(getArgType) X(getArrayElementType) \
	X(getCanonicalType) X(getCString) X(getCursorDefinition) \
	X(getCursorExtent) X(getCursorLinkage) X(getCursorLocation) \
	X(getCursorReferenced) X(getCursorResultType) X(getCursorSemanticParent) \
	X(getCursorSpelling) X(getCursorType) X(getCursorUSR) \
	X(getCXXAccessSpecifier) X(getDiagnostic) X(getDiagnosticLocation) \
	X(getDiagnosticOption) X(getDiagnosticSeverity) X(getDiagnosticSpelling) \
	X(getExpansionLocation) X(getFile) X(getFileContents) \
	X(getFileLocation) X(getInclusions) X(getLocationForOffset) \
	X(getNullCursor) X(getNumArgTypes) X(getNumDiagnostics) \
	X(getOverriddenCursors) X(getPointeeType) X(getRange) \
	X(getRangeEnd) X(getRangeStart) X(getResultType) \
	X(getSpecializedCursorTemplate) X(getTokenExtent) X(getTokenKind) \
	X(getTokenLocation) X(getTranslationUnitCursor) X(getTypeDeclaration) \
	X(getTypedefDeclUnderlyingType) X(getTypeSpelling) X(isConstQualifiedType) \
	X(isCursorDefinition) X(isDeclaration) X(isExpression) \
	X(isPODType) X(isRestrictQualifiedType) X(isVolatileQualifiedType) \
	X(Location_isInSystemHeader) X(parseTranslationUnit2) X(tokenize) \
	X(Type_getAlignOf) X(Type_getNumTemplateArguments) X(Type_getOffsetOf) \
	X(Type_getSizeOf) X(Type_getTemplateArgumentAsType) X(Type_getValueType) X(Type_visitFields) \
	X(visitChildren)
// clang-format on

/* cx.getCursorType is clang_getCursorType, after clang__load(). */
#define CLANG_POINTER(name) __typeof__(clang_##name) *name; // NOLINT(bugprone-macro-parentheses)
extern struct clang_functions {
	CLANG_FUNCTIONS(CLANG_POINTER)
} cx;

/* It takes the newest on the machine. */
bool clang__load(struct dt_error *error);

/* C++20's `T(a, b)` for a struct with no constructor. Headers before version 16 lack it. */
#define CURSOR_PARENTHESIZED_LIST 155

/* Both dispose of the string. */
const char *string__keep(CXString string, struct dt_arena *arena);
u64 string__hash(CXString string);

typedef DT_VEC(CXCursor) cursors;

cursors cursor__children(CXCursor cursor);
/* These give a null cursor if there is none. */
CXCursor cursor__first_child(CXCursor cursor);
CXCursor cursor__last_child(CXCursor cursor);
/* Whether its name is one of the words. */
bool cursor__is_named(CXCursor cursor, const char *words);
/* Parentheses, or a cast, which may be implicit. */
bool cursor__only_converts(CXCursor cursor);
/* What is inside all of those. */
CXCursor cursor__strip(CXCursor cursor);
/* Without typedefs. */
CXType cursor__type(CXCursor cursor);
/* Returns false unless it is a constant. */
bool cursor__evaluate(CXCursor cursor, s64 *value);
/* Whether it, or anything in it, passes the test. */
bool cursor__has(CXCursor cursor, bool (*test)(CXCursor cursor, void *context), void *context);
bool cursor__is_offsetof(CXCursor cursor, void *unused);
bool cursor__is_function(CXCursor cursor);
/* An item of an initializer, as in `.a = 1`. */
bool cursor__is_designated(CXCursor item);
bool cursor__is_in_system_header(CXCursor cursor);
/* Whether it is declared by C++'s standard library. */
bool cursor__is_standard(CXCursor declaration);
/* A template, or a part of one, whose types are not known. Its instances come apart from it. */
bool cursor__is_pattern(CXCursor declaration);
/* Whether it was made from a template, or lies in something that was. */
bool cursor__is_instance(CXCursor declaration);
/* The function that a call names; a null cursor for a call through a pointer. */
CXCursor call__callee(CXCursor call);
cursors call__arguments(CXCursor call);

/* Equal for the same declaration or statement, within one unit. */
static inline u64 cursor__key(CXCursor cursor)
{
	return (uintptr_t)cursor.data[cx.isDeclaration(cursor.kind) ? 0 : 1];
}

/* What a pointer points to, without arrays; else a type of the kind CXType_Invalid. An array counts
 * as a pointer. */
CXType type__pointee(CXType type);
CXType type__element(CXType type);
cursors type__fields(CXType type);
typedef DT_VEC(CXType) type_list;
/* Of an instance of a template, these may be too many, and in another order. */
type_list type__bases(CXType type);
bool type__is_byte(CXType type);
bool type__is_integer(CXType type);
bool type__is_array(CXType type);
bool type__is_reference(CXType type);
bool type__is_function(CXType type);
/* What a reference refers to; else the type itself. */
CXType type__referent(CXType type);
/* 0 if it has none. */
u64 type__size(CXType type);
/* Equal for the same type, whatever its qualifiers. All pointers count as one type. */
u64 type__hash(CXType type);
