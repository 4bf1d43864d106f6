// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/program.h"

#include "base/failure.h"
#include "base/parallel.h"
#include "source/original.h"

#include <errno.h>

#define keep(source, ...) dt_arena__format(&(source)->files.arena, __VA_ARGS__)
/* Of a unit's include folders. */
#define MAX_GUESSES 12

struct batch {
	struct program_source *source;
	DT_VEC(struct command *) commands;
	struct dt_lock lock; /* for all but the parsing itself */
	struct unit_visitor visitor;
	DT_VEC(struct CXUnsavedFile) edited;
	const char *error;
};

bool dso__is_installed(const struct dso *dso)
{
	static const char *const folders[] = { "/lib/", "/lib32/", "/lib64/", "/libx32/",
					       "/libexec/" };
	const char *path = dso->path + (dt_starts_with(dso->path, "/usr/") ? strlen("/usr") : 0);

	for (size_t i = 0; i < DT_COUNT(folders); i++) {
		if (dt_starts_with(path, folders[i]))
			return true;
	}
	return false;
}

bool program_source__open(struct program_source *source, struct dt_error *error)
{
	source->files.folder = realpath(".", NULL);
	return source->files.folder ||
	       dt_fail(error, "cannot find the current folder: %s", strerror(errno));
}

static void add_units(struct program_source *source, const struct dt_object *object)
{
	struct dt_arena *arena = &source->files.arena;
	size_t first = source->units.count;

	dt_object__source_units(object, arena, &source->units);
	for (size_t i = first; i < source->units.count; i++) {
		struct dt_source_unit *unit = &source->units.at[i];
		struct dt_position each = { .file = unit->path, .folder = unit->folder };

		unit->path = source_path__find(each, object, arena);
		for (size_t j = 0; j < unit->nr_files; j++) {
			struct source_file *file;

			each.file = unit->files[j];
			unit->files[j] = source_path__find(each, object, arena);
			file = source_files__find(&source->files, unit->files[j]);
			if (file)
				file->is_of_program = true;
		}
		unit->folder = source_path__find((struct dt_position){ .file = unit->folder },
						 object, arena);
	}
}

bool program_source__list(struct program_source *source, const struct profile *profile,
			  struct dt_error *error)
{
	dt_vec_for_each(dso, &profile->session->machine.dsos) {
		if ((*dso)->object && !dso__is_installed(*dso) && !dso__is_kernel(*dso))
			add_units(source, (*dso)->object);
	}
	return clang__load(error) && commands__find(&source->commands, &source->files,
						    &source->units, source->flags, error);
}

const char *program_source__locate(struct program_source *source, const struct profile *profile,
				   struct dt_position position, const struct dt_object *object,
				   struct source_file **file)
{
	const char *path;

	*file = NULL;
	if (!position.file)
		return "its debug info names no source file";
	path = source_path__find(position, object, &source->files.arena);
	*file = source_files__find(&source->files, path);
	if (dt_starts_with(path, "/usr/include/") || dt_starts_with(path, "/usr/lib/") ||
	    (*file && dt_starts_with((*file)->path, "/usr/include/")))
		return keep(source, "%s is a system header", path);
	if (!*file)
		return keep(source, "%s is missing; run this where the program was built", path);
	if (!(*file)->name || !dt_is_printable((*file)->name))
		return keep(
			source,
			"a diff cannot name %s from the current folder; run this from a folder above it",
			(*file)->path);
	if (source_path__state((*file)->path, position, object, &profile->options->search) !=
	    SOURCE_AS_BUILT)
		return keep(source, "%s has changed since the build; build and record again",
			    (*file)->name);
	return NULL;
}

bool command__uses(const struct command *command, struct source_files *files,
		   const struct source_file *file)
{
	for (size_t i = 0; file && command->unit && i < command->unit->nr_files; i++) {
		if (source_files__find(files, command->unit->files[i]) == file)
			return true;
	}
	return file && command->file == file;
}

/*
 * Returns the first error. With `is_edited`, a kind of warning that the unit did not have counts as
 * one. What has no place is about a flag that only gcc has, and what has an option is a warning,
 * though clang may make more of it than the project's compiler.
 */
static const char *read_diagnostics(struct unit *unit, struct command *command, bool is_edited,
				    struct parse_error *failure)
{
	const char *error = unit->tree ? NULL : "libclang cannot read it";

	for (unsigned int i = 0; !error && i < cx.getNumDiagnostics(unit->tree); i++) {
		CXDiagnostic diagnostic = cx.getDiagnostic(unit->tree, i);
		struct source_location place =
			unit__locate(unit, cx.getDiagnosticLocation(diagnostic));
		DT_SCOPED_ARENA arena = { 0 };
		const char *option = string__keep(cx.getDiagnosticOption(diagnostic, NULL), &arena);
		bool is_warning =
			*option || cx.getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error;

		if (is_warning && !is_edited)
			dt_map__set(&command->warnings, dt_hash_text(0, option), command);
		if (place.file &&
		    !(is_warning && dt_map__get(&command->warnings, dt_hash_text(0, option)))) {
			*failure = (struct parse_error){
				place.file, string__keep(cx.getDiagnosticSpelling(diagnostic),
							 &unit->files->arena)
			};
			error = dt_arena__format(&unit->files->arena, "%s:%u: %s",
						 dt_basename(place.file->path), place.line,
						 failure->message);
		}
		cx.disposeDiagnostic(diagnostic);
	}
	return error;
}

struct inclusions {
	struct unit *unit;
	struct command *command;
};

static void note_file(CXFile own, CXSourceLocation *stack, unsigned int depth, void *context)
{
	const struct inclusions *of = context;
	struct source_file *file =
		unit__locate(of->unit, cx.getLocationForOffset(of->unit->tree, own, 0)).file;

	(void)stack;
	(void)depth;
	if (!file)
		return;
	file->is_parsed = true;
	dt_map__set(&of->command->included, (uintptr_t)file, file);
}

static void parse_unit(void *context, size_t job, unsigned int worker)
{
	struct batch *batch = context;
	struct command *command = batch->commands.at[job];
	/* With the first argument, a walk of the unit also gives the instances of templates. */
	CXIndex index = cx.createIndex(1, 0);
	struct unit unit = { .command = command,
			     .files = &batch->source->files,
			     .is_cxx = command__is_cxx(command) };
	struct parse_error failure;
	const char *error;

	(void)worker;
	for (int guesses = 0;; guesses++) {
		unit.tree = command__parse(command, index, batch->edited.at, batch->edited.count);
		dt_lock__take(&batch->lock);
		error = read_diagnostics(&unit, command, batch->edited.count, &failure);
		if (!error || batch->edited.count || !unit.tree || guesses == MAX_GUESSES ||
		    !command__guess_again(command, unit.files, failure))
			break;
		dt_lock__release(&batch->lock);
		dt_map__free(&unit.by_file);
		cx.disposeTranslationUnit(unit.tree);
	}
	if (batch->edited.count) {
		batch->error = batch->error ? batch->error : error;
	} else if (!(command->error = error)) {
		cx.getInclusions(unit.tree, note_file, &(struct inclusions){ &unit, command });
		batch->visitor.read(batch->visitor.context, &unit);
	}
	dt_lock__release(&batch->lock);
	dt_map__free(&unit.by_file);
	if (unit.tree)
		cx.disposeTranslationUnit(unit.tree);
	cx.disposeIndex(index);
}

void program_source__read(struct program_source *source, struct unit_visitor visitor)
{
	struct batch batch = { .source = source, .visitor = visitor };

	dt_vec_for_each(command, &source->commands) {
		if (command->is_tried || !visitor.wants(visitor.context, command))
			continue;
		command->is_tried = true;
		source->has_guesses |= command->is_guess;
		if (command->file)
			dt_vec__add(&batch.commands, command);
		else
			command->error = "it is missing";
	}
	dt_parallel(source->threads, batch.commands.count, parse_unit, &batch);
	dt_vec__free(&batch.commands);
}

const char *program_source__check(struct program_source *source, const struct selection *selection)
{
	struct batch batch = { .source = source };
	DT_SCOPED_MAP listed = { 0 };

	dt_vec_for_each(file, &source->files.all) {
		struct dt_text text = { 0 };

		if (!source_file__is_edited(*file, selection->owners))
			continue;
		source_file__render(*file, selection, &text);
		dt_vec__add(&batch.edited,
			    (struct CXUnsavedFile){ (*file)->path, text.bytes, text.length });
		dt_vec_for_each(command, &source->commands) {
			if (!dt_map__get(&command->included, (uintptr_t)*file) ||
			    dt_map__get(&listed, (uintptr_t)command))
				continue;
			dt_map__set(&listed, (uintptr_t)command, command);
			dt_vec__add(&batch.commands, command);
		}
	}
	dt_parallel(source->threads, batch.commands.count, parse_unit, &batch);
	dt_vec_for_each(file, &batch.edited)
		free((char *)file->Contents);
	dt_vec__free(&batch.edited);
	dt_vec__free(&batch.commands);
	return batch.error;
}

void program_source__free(struct program_source *source)
{
	commands__free(&source->commands);
	dt_vec__free(&source->units);
	source_files__free(&source->files);
}
