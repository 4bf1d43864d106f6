// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/parse.h"

#include "base/failure.h"
#include "base/parallel.h"

struct batch {
	struct program_source *source;
	struct dt_lock lock; /* for all but the parsing itself */
	DT_VEC(struct CXUnsavedFile) edited;
	u64 owners;
	const char *error;
};

static u64 find_uses(struct survey *survey, const struct command *command)
{
	u64 uses =
		survey->variables.count && command->file && command->file->name ? VARIABLES_BIT : 0;

	for (size_t i = 0; command->unit && i < command->unit->nr_files; i++) {
		struct source_file *file =
			source_files__find(&survey->files, command->unit->files[i]);

		if (file)
			file->is_of_program = true;
		for_each_target(t, survey, UINT64_MAX) uses |= file == t->file ? t->bit : 0;
	}
	return uses;
}

static bool is_cxx(const struct command *command)
{
	return command->unit ? command->unit->is_cxx : !dt_ends_with(command->path, ".c");
}

static void read_unit(void *context, size_t job, unsigned int worker)
{
	struct batch *batch = context;
	struct program_source *source = batch->source;
	const struct command *command = &source->commands.at[job];
	struct source_files *files = &source->survey.files;
	CXTranslationUnit unit;
	const char *error;
	CXIndex index;

	(void)worker;
	if (command->unit ? !source->uses[job] : !command->file)
		return;
	index = cx.createIndex(0, 0);
	unit = command->file ? command__parse(command, index, NULL, 0) : NULL;
	dt_lock__take(&batch->lock);
	error = find_parse_error(unit, files);
	source->has_guesses |= command->is_guess;
	/* One that is not part of the program is then read as text, with the rest of the folder. */
	if (!error)
		source->uses[job] |= survey__read(&source->survey, unit, is_cxx(command));
	for_each_target(t, &source->survey, error ? source->uses[job] : 0) t->refusal =
		!command->file ?
			dt_arena__format(
				&files->arena,
				"%s uses it, and is missing; run this where the program was built",
				command->path) :
			dt_arena__format(
				&files->arena,
				"%s uses it, and does not parse (%s); give its flags in compile_commands.json or --cflags",
				source_file__label(command->file), error);
	source->uses[job] = error ? 0 : source->uses[job];
	dt_lock__release(&batch->lock);
	if (unit)
		cx.disposeTranslationUnit(unit);
	cx.disposeIndex(index);
}

bool program_source__read(struct program_source *source, const char *flags, struct dt_error *error)
{
	struct batch batch = { .source = source };
	CXIndex index;

	if (!commands__find(&source->commands, &source->survey.files, &source->units, flags, error))
		return false;
	index = cx.createIndex(0, 0);
	source->uses = dt_zalloc(source->commands.count, sizeof(*source->uses));
	for (size_t i = 0; i < source->commands.count; i++)
		source->uses[i] = find_uses(&source->survey, &source->commands.at[i]);
	dt_parallel(source->threads, source->commands.count, read_unit, &batch);
	read_unseen(&source->survey, index);
	survey__finish(&source->survey);
	cx.disposeIndex(index);
	return true;
}

static void check_unit(void *context, size_t job, unsigned int worker)
{
	struct batch *batch = context;
	CXTranslationUnit unit;
	CXIndex index;

	(void)worker;
	if (!(batch->source->uses[job] & batch->owners))
		return;
	index = cx.createIndex(0, 0);
	unit = command__parse(&batch->source->commands.at[job], index, batch->edited.at,
			      batch->edited.count);
	dt_lock__take(&batch->lock);
	if (!batch->error)
		batch->error = find_parse_error(unit, &batch->source->survey.files);
	dt_lock__release(&batch->lock);
	if (unit)
		cx.disposeTranslationUnit(unit);
	cx.disposeIndex(index);
}

const char *program_source__check(struct program_source *source, u64 owners)
{
	struct batch batch = { .source = source, .owners = owners };

	dt_vec_for_each(file, &source->survey.files.all) {
		struct dt_text text = { 0 };

		if (!source_file__is_edited(*file, owners))
			continue;
		source_file__render(*file, owners, &text);
		dt_vec__add(&batch.edited,
			    (struct CXUnsavedFile){ (*file)->path, text.bytes, text.length });
	}
	dt_parallel(source->threads, source->commands.count, check_unit, &batch);
	dt_vec_for_each(file, &batch.edited)
		free((char *)file->Contents);
	dt_vec__free(&batch.edited);
	return batch.error;
}

void program_source__free(struct program_source *source)
{
	dt_vec_for_each(target, &source->survey.targets)
		target__free(target);
	dt_vec__free(&source->survey.targets);
	dt_vec__free(&source->survey.variables);
	dt_vec__free(&source->survey.blind_writes);
	dt_map__free(&source->survey.defined);
	dt_map__free(&source->survey.peeked);
	commands__free(&source->commands);
	dt_vec__free(&source->units);
	free(source->uses);
	source_files__free(&source->survey.files);
}
