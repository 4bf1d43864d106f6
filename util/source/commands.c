// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/commands.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define DATABASE "compile_commands.json"
/* `#include "a/b/c.h"` starts this many folders above the header's. */
#define INCLUDE_DEPTH 2
/* Those of gcc's recorded flags that change what the source means. */
#define MEANINGFUL_FLAGS \
	"-funsigned-char -fsigned-char -fshort-enums -fshort-wchar -fpack-struct -fms-extensions -fopenmp -fcoroutines"
/* An edit may bring no warning that was not there. These count beside those of the project. */
#define WARNINGS \
	"-Wno-everything -Wall -Wextra -pedantic -Wshadow -Wcast-qual -Wold-style-cast -Wundef -ferror-limit=0"
/* Those that take the next word. */
#define PREPROCESSOR_OPTIONS "-D -U -I -include -imacros -isystem -iquote -idirafter"

static void add_once(struct command *command, const char *word)
{
	dt_vec_for_each(known, &command->words) {
		if (!strcmp(*known, word))
			return;
	}
	dt_vec__add(&command->words, word);
}

static void add_words(struct command *command, struct dt_arena *arena, const char *text,
		      bool are_recorded)
{
	for (size_t length; *(text = dt_skip_blanks(text)); text += length) {
		const char *word = dt_arena__strndup(arena, text, length = strcspn(text, " \t"));

		if (!are_recorded || dt_is_one_of(word, MEANINGFUL_FLAGS) ||
		    dt_starts_with(word, "-std=") ||
		    (word[0] == '-' && word[1] && strchr("ODUI", word[1])) ||
		    dt_starts_with(word, "-march=") || dt_starts_with(word, "-mavx") ||
		    dt_starts_with(word, "-msse") || dt_starts_with(word, "-mbmi"))
			dt_vec__add(&command->words, word);
	}
}

static void add_folders(struct command *command, struct source_files *files, const char *path)
{
	const struct source_file *file = source_files__find(files, path);
	char *folder = dt_strdup(file ? file->path : ""), *slash, *config;
	bool is_system = file && !file->name && dt_starts_with(folder, "/usr/");

	for (int i = 0; i <= INCLUDE_DEPTH && (slash = strrchr(folder, '/')) && slash != folder;
	     i++) {
		*slash = 0;
		/* A compiler's own headers are for that compiler alone. */
		if (is_system ? strstr(folder, "/c++") || dt_starts_with(folder, "/usr/lib/gcc") ||
					strstr(folder, "/clang") :
				i && strlen(folder) < strlen(files->folder))
			break;
		add_once(command, dt_arena__format(&files->arena, "%s%s",
						   is_system ? "-idirafter" : "-I", folder));
		config = dt_format("%s/config.h", folder);
		if (!is_system && !access(config, R_OK))
			add_once(command, "-DHAVE_CONFIG_H");
		free(config);
	}
	free(folder);
}

/* gcc records neither -I nor -D. The folders show in the files that the unit has types from. */
static void guess(struct command *command, struct source_files *files)
{
	const struct dt_source_unit *unit = command->unit;

	command->is_guess = true;
	add_words(command, &files->arena, unit->is_cxx ? "-xc++ -std=gnu++17" : "-xc -D_GNU_SOURCE",
		  false);
	add_words(command, &files->arena, WARNINGS, false);
	add_words(command, &files->arena, unit->producer, true);
	add_folders(command, files, unit->path);
	for (size_t i = 0; i < unit->nr_files; i++)
		add_folders(command, files, unit->files[i]);
	add_once(command, dt_arena__format(&files->arena, "-I%s", unit->folder));
	add_once(command, dt_arena__format(&files->arena, "-I%s/include", files->folder));
	dt_vec__add(&command->words, unit->path);
}

/* The words that a command hands past the driver, with -Xclang, -Xpreprocessor or -Wp. */
typedef DT_VEC(const char *) inner_words;

/* It keeps the words that say what the source means. The rest may write or load files. */
static void add_inner_words(struct command *command, const inner_words *inner)
{
	for (size_t i = 0; i < inner->count; i++) {
		const char *word = inner->at[i];
		bool has_value = dt_is_one_of(word, PREPROCESSOR_OPTIONS) && i + 1 < inner->count;

		if (!has_value && !dt_is_one_of(word, "-fopenmp -fms-extensions") &&
		    !(word[0] == '-' && word[1] && strchr("DUI", word[1]) && word[2]))
			continue;
		dt_vec__add(&command->words, "-Xclang");
		dt_vec__add(&command->words, word);
		if (has_value) {
			dt_vec__add(&command->words, "-Xclang");
			dt_vec__add(&command->words, inner->at[++i]);
		}
	}
}

static const char *word_of(CXCompileCommand entry, unsigned int index, struct dt_arena *arena)
{
	return string__keep(cx.CompileCommand_getArg(entry, index), arena);
}

/* A parse must write no file, and load no plug-in. */
static bool is_harmless(const char *word)
{
	return !dt_starts_with(word, "-M") && !dt_starts_with(word, "-Werror") &&
	       !dt_starts_with(word, "-Wl,") && !dt_starts_with(word, "-Wa,") &&
	       !dt_starts_with(word, "-fplugin") && !dt_starts_with(word, "-save-temps") &&
	       !dt_is_one_of(word, "-- -w -Wfatal-errors -pedantic-errors -Xclang -Xpreprocessor");
}

static void add_listed_words(struct command *command, CXCompileCommand entry,
			     struct dt_arena *arena)
{
	unsigned int count = cx.CompileCommand_getNumArgs(entry);
	DT_SCOPED inner_words inner = { 0 };

	for (unsigned int i = 1; i < count; i++) {
		const char *word = word_of(entry, i, arena);

		if (dt_is_one_of(word, "-o -MF -MT -MQ -MJ --serialize-diagnostics")) {
			i++;
		} else if (dt_is_one_of(word, "-Xclang -Xpreprocessor") && i + 1 < count) {
			dt_vec__add(&inner, word_of(entry, ++i, arena));
		} else if (!strcmp(word, "-include") && i + 1 < count) {
			/* The driver would take another compiler's precompiled header in its place.
			 */
			dt_vec__add(&inner, word);
			dt_vec__add(&inner, word_of(entry, ++i, arena));
		} else if (dt_starts_with(word, "-Wp,")) {
			while ((word = strchr(word, ',')) && *++word)
				dt_vec__add(&inner,
					    dt_arena__strndup(arena, word, strcspn(word, ",")));
		} else if (is_harmless(word)) {
			dt_vec__add(&command->words, word);
		}
	}
	add_inner_words(command, &inner);
}

static void add_entry(commands *all, struct source_files *files, CXCompileCommand entry)
{
	const char *folder = string__keep(cx.CompileCommand_getDirectory(entry), &files->arena),
		   *name = string__keep(cx.CompileCommand_getFilename(entry), &files->arena);
	struct command command = {
		.path = *name == '/' ? name : dt_arena__format(&files->arena, "%s/%s", folder, name)
	};

	if (dt_ends_with(name, ".S") || dt_ends_with(name, ".s"))
		return;
	command.file = source_files__find(files, command.path);
	/* libclang 14's driver would call chdir(), which moves all threads. The compiler does not.
	 */
	add_words(&command, &files->arena, "-Xclang -working-directory -Xclang", false);
	dt_vec__add(&command.words, folder);
	add_words(&command, &files->arena, WARNINGS, false);
	add_listed_words(&command, entry, &files->arena);
	dt_vec__add(all, command);
}

/* libclang would print a file that it cannot parse to the terminal, as it is. */
static CXCompilationDatabase open_database(const char *folder)
{
	int saved = dup(STDERR_FILENO), null = open("/dev/null", O_WRONLY | O_CLOEXEC);
	CXCompilationDatabase_Error problem;
	CXCompilationDatabase database;

	dup2(null, STDERR_FILENO);
	database = cx.CompilationDatabase_fromDirectory(folder, &problem);
	dup2(saved, STDERR_FILENO);
	close(saved);
	close(null);
	return database;
}

static bool read_database(commands *all, struct source_files *files, const char *folder,
			  struct dt_error *error)
{
	CXCompilationDatabase database = open_database(folder);
	CXCompileCommands entries;

	if (!database)
		return dt_fail(
			error,
			"%s/" DATABASE
			" is not a list of commands in UTF-8 JSON; make it again, or remove it",
			folder);
	entries = cx.CompilationDatabase_getAllCompileCommands(database);
	for (unsigned int i = 0; i < cx.CompileCommands_getSize(entries); i++)
		add_entry(all, files, cx.CompileCommands_getCommand(entries, i));
	cx.CompileCommands_dispose(entries);
	cx.CompilationDatabase_dispose(database);
	return true;
}

static void add_unit(commands *all, size_t nr_listed, struct source_files *files,
		     const struct dt_source_unit *unit)
{
	struct command command = { .path = unit->path,
				   .file = source_files__find(files, unit->path),
				   .unit = unit };

	for (size_t i = 0; i < nr_listed && command.file; i++) {
		if (all->at[i].file == command.file) {
			all->at[i].unit = unit;
			return;
		}
	}
	if (command.file)
		guess(&command, files);
	dt_vec__add(all, command);
}

bool commands__find(commands *all, struct source_files *files, const dt_source_units *units,
		    const char *flags, struct dt_error *error)
{
	const char *folders[] = { ".", "build", units->count ? units->at->folder : NULL, NULL },
		   **folder = folders;
	size_t nr_listed;

	while (*folder && access(dt_arena__format(&files->arena, "%s/" DATABASE, *folder), R_OK))
		folder++;
	if (*folder && !read_database(all, files, *folder, error))
		return false;
	nr_listed = all->count;
	dt_vec_for_each(unit, units)
		add_unit(all, nr_listed, files, unit);
	dt_vec_for_each(command, all) {
		add_words(command, &files->arena, flags ? flags : "", false);
		/* libclang hides the code under a directive of OpenMP, unless it ignores that. */
		dt_vec_for_each(word, &command->words)
			*word = dt_starts_with(*word, "-fopenmp") ? "-D_OPENMP=201511" : *word;
	}
	return true;
}

void commands__add_like(commands *all, struct source_files *files, struct source_file *file,
			size_t like, const char *flags)
{
	const struct command *model = &all->at[like];
	struct command command = { .path = file->path, .file = file, .is_guess = true };
	bool is_cxx = dt_ends_with(file->path, ".h") ? command__is_cxx(model) :
						       !dt_ends_with(file->path, ".c");

	dt_vec_for_each(word, &model->words) {
		bool is_source = **word != '-' && dt_ends_with(*word, dt_basename(model->path));

		if (!is_source && !dt_starts_with(*word, "-xc") &&
		    (is_cxx == command__is_cxx(model) || !dt_starts_with(*word, "-std=")))
			dt_vec__add(&command.words, *word);
	}
	add_words(&command, &files->arena,
		  !is_cxx		 ? "-xc" :
		  command__is_cxx(model) ? "-xc++" :
					   "-xc++ -std=gnu++17",
		  false);
	add_words(&command, &files->arena, flags ? flags : "", false);
	add_folders(&command, files, file->path);
	dt_vec__add(&command.words, file->path);
	dt_vec__add(all, command);
}

/* The last of its words that start so, without that start; or NULL. */
static const char *last_value(const struct command *command, const char *prefix)
{
	const char *value = NULL;

	dt_vec_for_each(word, &command->words)
		value = dt_starts_with(*word, prefix) ? *word + strlen(prefix) : value;
	return value;
}

bool command__is_cxx(const struct command *command)
{
	const char *language = last_value(command, "-xc");

	return command->unit ? command->unit->is_cxx :
	       language	     ? *language == '+' :
			       !dt_ends_with(command->path, ".c");
}

unsigned int command__year(const struct command *command)
{
	const char *standard = last_value(command, "-std=");
	char *end;
	unsigned long year;

	if (!standard)
		return !last_value(command, "-ansi") ? 2017 :
		       command__is_cxx(command)	     ? 1998 :
						       1989;
	standard = strchr(standard, ':') ? strchr(standard, ':') + 1 : standard;
	year = strtoul(standard + strcspn(standard, "0123456789"), &end, 10);
	/* A draft, as 2a, is of its decade. */
	year = *end ? year * 10 + 1 : year;
	return (unsigned int)(year > 9999 ? year / 100 :
			      year > 99	  ? year :
			      year > 80	  ? 1900 + year :
					    2000 + year);
}

const char *command__remedy(const struct command *command)
{
	return command__is_cxx(command) && command__year(command) >= 2020 ?
		       "install a newer libclang (as Debian's libclang-19-dev), or give its flags in compile_commands.json or --cflags" :
		       "give its flags in compile_commands.json or --cflags";
}

bool command__is_strict(const struct command *command)
{
	const char *standard = last_value(command, "-std=");

	return standard ? !dt_starts_with(standard, "gnu") : last_value(command, "-ansi") != NULL;
}

void commands__free(commands *all)
{
	dt_vec_for_each(command, all) {
		dt_vec__free(&command->words);
		dt_map__free(&command->included);
		dt_map__free(&command->warnings);
	}
	dt_vec__free(all);
}

CXTranslationUnit command__parse(const struct command *command, CXIndex index,
				 struct CXUnsavedFile *edited, size_t nr_edited)
{
	CXTranslationUnit unit = NULL;

	return cx.parseTranslationUnit2(index, NULL, command->words.at, (int)command->words.count,
					edited, (unsigned int)nr_edited,
					CXTranslationUnit_DetailedPreprocessingRecord,
					&unit) == CXError_Success ?
		       unit :
		       NULL;
}
