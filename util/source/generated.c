// SPDX-License-Identifier: GPL-2.0-or-later
/* The next build would undo an edit of a file that it writes, and keep the edits of other files. */
#include "source/file.h"

#include <regex.h>
#include <unistd.h>

/* Generators say so in one of the first comments, which may follow a licence or a guard. */
#define FIRST_TOKENS 64
#define NOTICE                                                                                 \
	"@generated|auto-?generated|automatically generated|generated (automatically|by|from|" \
	"file|code|with)|(not|n't) (edit|modify) (this|it|by hand|manually)|do not edit|an amalgamation"
#define TEMPLATES ".in", ".cmake", ".cmakein", ".m4", ".tmpl", ".j2"

static bool has_notice(const struct source_file *file)
{
	bool says = false;
	regex_t notice;

	if (regcomp(&notice, NOTICE, REG_EXTENDED | REG_ICASE | REG_NOSUB))
		dt_out_of_memory();
	for (size_t i = 0, code = 0;
	     i < file->tokens.count && code < FIRST_TOKENS && !says && !token_is(file, i, "{ ;");
	     i++) {
		regmatch_t range = { (regoff_t)file->tokens.at[i].start,
				     (regoff_t)file->tokens.at[i].end };

		if (file->tokens.at[i].kind == CXToken_Comment)
			says = !regexec(&notice, file->text, 1, &range, REG_STARTEND);
		else
			code++;
	}
	regfree(&notice);
	return says;
}

static bool exists(const char *path, int length, const char *suffix)
{
	DT_SCOPED char *whole = dt_format("%.*s%s", length, path, suffix);

	return !access(whole, F_OK);
}

/* One that CMake, Meson or configure made, under the top folder. */
static bool is_in_build_folder(const char *path, const char *top)
{
	for (const char *slash = path + strlen(top); (slash = strchr(slash + 1, '/'));) {
		int length = (int)(slash - path);

		if ((exists(path, length, "/CMakeCache.txt") &&
		     !exists(path, length, "/CMakeLists.txt")) ||
		    exists(path, length, "/meson-private") ||
		    (exists(path, length, "/config.status") && !exists(path, length, "/configure")))
			return true;
	}
	return false;
}

bool source_file__seems_generated(const struct source_file *file, const char *top)
{
	static const char *const templates[] = { TEMPLATES };
	const char *name = dt_basename(file->path);

	for (size_t i = 0; i < DT_COUNT(templates); i++) {
		if (exists(file->path, (int)strlen(file->path), templates[i]))
			return true;
	}
	return strstr(name, ".gen.") || strstr(name, "generated") || strstr(name, ".pb.") ||
	       strstr(file->name, "generated/") || strstr(file->text, "\n#line ") ||
	       has_notice(file) || is_in_build_folder(file->path, top);
}
