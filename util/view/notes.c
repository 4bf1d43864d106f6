// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/notes.h"
#include "view/phrases.h"

#include "hist/coverage.h"
#include "view/next-command.h"
#include "view/output.h"

#define MAX_OBJECTS_NAMED 2
#define MIN_PERCENT 1.0
#define FEW_SAMPLES 500

#define note(notes, ...) dt_vec__add(&(notes)->all, dt_format(__VA_ARGS__))

const char *skid_note(const struct profile *profile, const struct event_group *group)
{
	u64 late = 0;

	for (unsigned int i = 0; i < group->count; i++)
		late += group->members[i]->nr_late;
	if (!late || !(profile->needs & NEED_TYPES) || profile->options->keeps_skid)
		return NULL;
	return "# Skid: inexact samples are attributed to the stalled instruction (--skid=off for the reported one)";
}

/* From malloc(). */
static char *explain_shortfall(const struct profile *profile, const struct shortfall *shortfall)
{
	static const char *const obstacles[] = {
		[DT_OBSTACLE_VERSION] =
			"it has DWARF newer than version 5, which cannot be read; build it with -gdwarf-5",
		[DT_OBSTACLE_FORM] =
			"its debug info has addresses in a form of LLVM's own, which cannot be read; build it without -minimize-addr-in-v5=Form",
		[DT_OBSTACLE_IN_OBJECT_FILE] =
			"its types were left in its object files, where they cannot be read; build it with -gsplit-dwarf in place of -gsplit-dwarf=single",
		[DT_OBSTACLE_SECTIONS] =
			"its .dwo files have a section for each type, which cannot be read; build it without -fdebug-types-section",
	};
	struct dt_debuginfo *info;
	struct dt_unit *unit;
	const char *obstacle;

	if (shortfall->dso->problem)
		return dt_strdup(shortfall->dso->problem);
	info = dt_engine__debuginfo(profile->resolver->engine, shortfall->dso->object);
	unit = dt_debuginfo__unit_of_code(info, shortfall->heaviest->sampled.address);
	obstacle = obstacles[dt_debuginfo__obstacle(info, unit)];
	if (obstacle)
		return dt_strdup(obstacle);
	if (!unit)
		return dt_strdup(
			"its debug info does not cover that code; build all of it with -g");
	if (unit->missing_file)
		return dt_format(
			"its types are in %s, which is missing or of another build; put the build's .dwo files back, or run this in the folder that has them",
			unit->missing_file);
	return dt_strdup(
		"its debug info has line numbers and no types, as from -g1 or -gline-tables-only; build it with -g, or in Rust with debug = 2");
}

static void note_objects(struct notes *notes, const struct profile *profile,
			 const struct coverage *coverage)
{
	unsigned int named = 0;

	dt_table_for_each(const struct shortfall, shortfall, &coverage->shortfalls) {
		const struct dso *dso = shortfall->dso;
		double percent = percent_of(shortfall->samples, coverage->samples);
		char *why;

		if (!profile->options->is_verbose && !dso->is_suspect &&
		    (percent < MIN_PERCENT || named++ >= MAX_OBJECTS_NAMED))
			continue;
		why = explain_shortfall(profile, shortfall);
		note(notes, "%.1f%% of samples%s%s are in %s: %s", percent,
		     profile->options->is_one_of_several ? " of " : "",
		     profile->options->is_one_of_several ? profile->session->file.path : "",
		     dso->short_name, why);
		free(why);
	}
}

static void note_btf(struct notes *notes, const struct profile *profile,
		     const struct coverage *coverage)
{
	const char *release = profile->session->file.release;
	const struct dso *named = coverage->btf_dso;
	double percent = percent_of(coverage->from_btf, coverage->samples);

	if (!named || (percent < MIN_PERCENT && !profile->options->is_verbose))
		return;
	note(notes,
	     "the types for %.1f%% of samples are from BTF (%s), which has no variables or source lines; %s%s%s would add those, and so type globals, list walks and casts",
	     percent, named->btf->path,
	     dso__is_kernel(named) ? "the kernel's debug package (Debian: linux-image-" : "DWARF",
	     !dso__is_kernel(named) ? "" :
	     release		    ? release :
				      "RELEASE",
	     dso__is_kernel(named) ? "-dbg)" : "");
}

static void note_guesses(struct notes *notes, const struct profile *profile,
			 const struct coverage *coverage)
{
	double percent = percent_of(coverage->guessed, coverage->samples);
	DT_SCOPED_TEXT place = { 0 };

	if (!coverage->most_guessed || (percent < MIN_PERCENT && !profile->options->is_verbose))
		return;
	add_code_place(&place, &coverage->most_guessed->blamed);
	note(notes,
	     "the types for %.1f%% of samples rest on several guesses, most of all %s at %s; 'perf data-type explain' shows them",
	     percent, coverage->most_guessed->data_type->name, place.bytes);
}

static void note_callers(struct notes *notes, const struct profile *profile,
			 const struct coverage *coverage)
{
	double percent = percent_of(coverage->lack_callers, coverage->could_have_callers);

	if (!coverage->lack_callers || (percent < MIN_PERCENT && !profile->options->is_verbose))
		return;
	note(notes, "%.1f%% of samples are on data that their function was handed, which %s",
	     percent,
	     !session__has_callers(profile->session) ?
		     "its callers could name; 'perf data-type record' records them, and so does -g" :
	     session__has_short_stacks(profile->session) ?
		     "callers further up could name; record with a larger --stack-size, such as 32768" :
		     "callers that the chains lack could name; record with --call-graph dwarf");
}

static void note_trace(struct notes *notes, const struct profile *profile)
{
	const struct perf_file *file = &profile->session->file;
	DT_SCOPED_TEXT input = { 0 };

	add_shell_word(&input, profile->options->input);
	note(notes,
	     "%s holds a hardware trace, which is left out; to decode it: perf inject %s%s -i%s -o samples.data",
	     file->path, evlist__decoding_option(&file->evlist),
	     profile->options->force ? " -f" : "", input.bytes);
}

void notes__add_size(struct notes *notes, u64 samples)
{
	if (samples < FEW_SAMPLES)
		note(notes,
		     "%" PRIu64
		     " samples are too few to rank small shares; record for longer, or at a higher rate (-F)",
		     samples);
}

void notes__collect(struct notes *notes, const struct profile *profile)
{
	const struct session *session = profile->session;
	const char *path = session->file.path;
	struct coverage coverage = profile__coverage(profile);

	if (session__is_cut_short(session))
		note(notes,
		     "%s was not finished, as when perf is killed or reaches --max-size; this shows the samples that it holds",
		     path);
	if (session->lost_records)
		note(notes, "%s lost %" PRIu64 " records; record %sat a lower rate (-F)", path,
		     session->lost_records,
		     session->file.is_live ? "" : "with larger buffers (-m) or ");
	if (session->unknown_samples)
		note(notes,
		     "%s has %" PRIu64
		     " samples of events that it does not describe; they are left out",
		     path, session->unknown_samples);
	if (profile->counts->alloc_sites.count && !session->allocations.has_frees)
		note(notes,
		     "%s has allocations but no frees, so a name in parentheses may be of an object that was gone; also record kmem:kfree and kmem:kmem_cache_free",
		     path);
	if (session->allocations.all.count && profile->needs & NEED_TYPES &&
	    !session__has_addresses(profile->session))
		note(notes,
		     "the kmem events of %s only name the data addresses of other samples, and it has none; record them with 'perf data-type record', beside a timer",
		     path);
	if (profile->accesses.halvings)
		note(notes,
		     "%s has %" PRIu64
		     " data addresses, so objects and sharing are judged from slices of its time that hold %zu; narrow it with --time to see all",
		     path, profile->accesses.nr_added, profile->accesses.all.count);
	if (session->file.has_hardware_trace)
		note_trace(notes, profile);
	if (profile->needs & NEED_TYPES && session->file.arch &&
	    !dt_arch__of_uname(session->file.arch))
		note(notes, "%s was recorded on %s, which is not supported; types need %s", path,
		     session->file.arch, dt_arch_names);
	else
		note_objects(notes, profile, &coverage);
	if (profile->needs & NEED_TYPES) {
		note_btf(notes, profile, &coverage);
		note_guesses(notes, profile, &coverage);
	}
	if (profile->needs & NEED_PATHS)
		note_callers(notes, profile, &coverage);
	dt_table__free(&coverage.shortfalls);
}

void notes__free(struct notes *notes)
{
	dt_vec_for_each(text, &notes->all)
		free(*text);
	dt_vec__free(&notes->all);
}

void notes__print_and_free(struct notes *notes)
{
	dt_vec_for_each(text, &notes->all)
		print_message("%s", *text);
	notes__free(notes);
}

void print_notes(const struct profile *profile)
{
	struct notes notes = { 0 };

	if (!profile->options->is_quiet)
		notes__collect(&notes, profile);
	notes__print_and_free(&notes);
}
