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
	X(CompileCommands_getSize) X(Cursor_Evaluate) X(Cursor_getArgument) \
	X(Cursor_getNumArguments) X(Cursor_getOffsetOfField) X(Cursor_hasVarDeclGlobalStorage) \
	X(Cursor_isAnonymousRecordDecl) X(Cursor_isBitField) X(Cursor_isNull) \
	X(CXXMethod_isDefaulted) X(EvalResult_dispose) X(EvalResult_getAsLongLong) \
	X(EvalResult_getKind) X(File_tryGetRealPathName) X(Location_isInSystemHeader) \
	X(Type_getOffsetOf) X(Type_getSizeOf) X(Type_visitFields) \
	X(createIndex) X(disposeDiagnostic) X(disposeIndex) \
	X(disposeSourceRangeList) X(disposeString) X(disposeTokens) \
	X(disposeTranslationUnit) X(equalCursors) X(getAllSkippedRanges) \
	X(getArrayElementType) X(getCString) X(getCanonicalType) \
	X(getCursorDefinition) X(getCursorExtent) X(getCursorLocation) \
	X(getCursorReferenced) X(getCursorSemanticParent) X(getCursorSpelling) \
	X(getCursorType) X(getCXXAccessSpecifier) X(getDiagnostic) \
	X(getDiagnosticLocation) X(getDiagnosticSeverity) X(getDiagnosticSpelling) \
	X(getExpansionLocation) X(getFile) X(getFileContents) \
	X(getInclusions) X(getLocationForOffset) X(getNullCursor) \
	X(getNumDiagnostics) X(getPointeeType) X(getRange) \
	X(getRangeEnd) X(getRangeStart) X(getSpecializedCursorTemplate) \
	X(getTokenExtent) X(getTokenKind) X(getTranslationUnitCursor) \
	X(getTypeDeclaration) X(getTypeSpelling) X(getTypedefDeclUnderlyingType) \
	X(isConstQualifiedType) X(isCursorDefinition) X(isExpression) \
	X(isPODType) X(parseTranslationUnit2) X(tokenize) \
	X(visitChildren)
// clang-format on

/* cx.getCursorType is clang_getCursorType, after clang__load(). */
#define CLANG_POINTER(name) __typeof__(clang_##name) *name; // NOLINT(bugprone-macro-parentheses)
extern struct clang_functions {
	CLANG_FUNCTIONS(CLANG_POINTER)
} cx;

bool clang__load(struct dt_error *error);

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

/* What a pointer points to, without arrays; else a type of the kind CXType_Invalid. An array counts
 * as a pointer. */
CXType type__pointee(CXType type);
CXType type__element(CXType type);
cursors type__fields(CXType type);
bool type__is_byte(CXType type);
/* 0 if it has none. */
u64 type__size(CXType type);
/* Equal for the same type, whatever its qualifiers. All pointers count as one type. */
u64 type__hash(CXType type);
