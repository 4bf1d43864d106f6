// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/loader.h"

#include "base/parallel.h"
#include "object/file.h"
#include "record/event-kind.h"
#include "symbol/find-files.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define MIDR_PART 0xff00fff0 /* the maker and the model, in an Arm CPU's id */
#define CORTEX_A53 0x4100d030
#define DEFAULT_TIME_QUANTUM 100000000
#define MIN_RECORDING 20000000 /* in nanoseconds, with perf's own start */

/* perf makes its file when it starts, and last writes it when it stops. */
static bool is_copy(const struct session *session)
{
	u64 birth = dt_file_birth(session->file.fd, ""),
	    duration = session->end_time - DT_MIN(session->start_time, session->end_time);

	return birth && session->file.modified &&
	       session->file.modified < birth + DT_MAX(duration / 2, MIN_RECORDING);
}

bool profile_loader__check_search(struct profile_loader *loader, struct dt_error *error)
{
	struct search *search = &loader->options->search;
	const char *cpu_id = loader->session.file.cpu_id;
	struct utsname host;
	struct stat status;

	search->release = loader->session.file.release;
	search->is_cortex_a53 = cpu_id && (strtoull(cpu_id, NULL, 16) & MIDR_PART) == CORTEX_A53;
	search->recorded_at = loader->session.file.modified;
	search->is_copy = is_copy(&loader->session);
	search->first_time = loader->session.start_time;
	search->last_time = loader->session.end_time;
	search->is_this_machine = loader->session.file.hostname && !uname(&host) &&
				  !strcmp(host.nodename, loader->session.file.hostname);
	search->kcore_dir = loader->session.file.kcore_dir;
	if (search->symfs && (stat(search->symfs, &status) || !S_ISDIR(status.st_mode)))
		return dt_fail(
			error,
			"%s is not a folder; give --symfs the root of a copy of the recorded machine's files",
			search->symfs);
	if (search->kallsyms && access(search->kallsyms, R_OK))
		return dt_fail(error,
			       "cannot open %s: %s; give --kallsyms a copy of /proc/kallsyms",
			       search->kallsyms, strerror(errno));
	if (search->btf && access(search->btf, R_OK))
		return dt_fail(error,
			       "cannot open %s: %s; give --btf a copy of /sys/kernel/btf/vmlinux",
			       search->btf, strerror(errno));
	return !search->vmlinux ||
	       search__check_vmlinux(search, loader->session.machine.kernel, error);
}

static bool check_samples(const struct session *session, struct dt_error *error)
{
	const struct perf_file *file = &session->file;

	if (session->nr_samples)
		return true;
	if (file->has_hardware_trace)
		return dt_fail(
			error,
			"%s holds a hardware trace and no samples; decode it first: perf inject %s -i %s -o samples.data",
			file->path, evlist__decoding_option(&file->evlist), file->path);
	if (file->is_unfinished)
		return dt_fail(
			error,
			"%s is cut short before its first sample; record again, and let perf exit by itself or stop it with Ctrl-C",
			file->path);
	return dt_fail(error, "%s has no samples; record for longer, or at a higher rate (-F)",
		       file->path);
}

static void init(struct profile_loader *loader, struct profile_options *options)
{
	*loader = (struct profile_loader){
		options, .resolver = { options, .session = &loader->session },
		.profile = { options, .session = &loader->session, .resolver = &loader->resolver }
	};
}

bool profile_loader__open(struct profile_loader *loader, struct profile_options *options,
			  struct dt_error *error)
{
	init(loader, options);
	return session__open(&loader->session, options->input, options->force, options->progress,
			     error) &&
	       check_samples(&loader->session, error) &&
	       profile_loader__check_search(loader, error);
}

bool profile_loader__open_live(struct profile_loader *loader, struct profile_options *options,
			       struct dt_error *error)
{
	init(loader, options);
	loader->is_live = true;
	return session__open_live(&loader->session, error);
}

/* Adds what the view's own needs, and the filters, depend on. */
static unsigned int all_needs(unsigned int needs, const struct session *session,
			      const struct filter *filter)
{
	if (needs & NEED_CAUSES)
		needs |= NEED_PATHS | NEED_THREAD | NEED_CPU | NEED_DATA_SRC | NEED_ACCESSES;
	if (session__has_addresses(session) && (needs & NEED_PATHS || filter->paths.names.count))
		needs |= NEED_ACCESSES;
	if (session__has_registers(session) &&
	    (needs & (NEED_ACCESSES | NEED_DATUM) ||
	     (needs & NEED_TYPES && session->allocations.all.count)))
		needs |= NEED_ADDRESS_EXPRS;
	if (needs & (NEED_CALLER | NEED_ADDRESS_EXPRS) || filter->paths.names.count)
		needs |= NEED_PATHS;
	if (needs & NEED_PATHS)
		needs |= NEED_TYPES;
	if (needs & (NEED_TYPES | NEED_CHAINS | NEED_LINES | NEED_DATUM) ||
	    filter->symbols.names.count || filter->needs_symbol || filter->in_symbol)
		needs |= NEED_SYMBOLS;
	return needs;
}

static void ignore_sample(void *context, const struct perf_sample *sample, u64 when)
{
	(void)context;
	(void)sample;
	(void)when;
}

static bool all_have(const struct evlist *evlist, u64 field)
{
	dt_vec_for_each(evsel, &evlist->evsels) {
		if (!((*evsel)->sample_type & field) && !evsel__is_dummy(*evsel))
			return false;
	}
	return true;
}

static bool prepare_filter(struct filter *filter, struct session *session, struct dt_error *error)
{
	if (filter->cpus.intervals.count && !all_have(&session->file.evlist, PERF_SAMPLE_CPU))
		return dt_fail(
			error,
			"%s does not say which CPU a sample is from, which -C needs; record with -a or --sample-cpu",
			session->file.path);
	if (filter->time_text && !all_have(&session->file.evlist, PERF_SAMPLE_TIME))
		return dt_fail(
			error,
			"%s does not say when a sample was taken, which --time needs; record with -T",
			session->file.path);
	if (filter->shares.intervals.count && !filter->times.intervals.count) {
		if (!session__read_samples(session, ignore_sample, NULL, error))
			return false;
		filter__set_time_span(filter, session->first_time, session->last_time);
	}
	return true;
}

/* After this, no stage changes the options or the needs. */
static bool prepare(struct profile_loader *loader, unsigned int needs, struct dt_error *error)
{
	struct profile_options *options = loader->options;
	struct perf_file *file = &loader->session.file;

	needs |= options->shows_latencies ? NEED_WEIGHT : 0;
	if (!loader->counts.locations.key_size)
		counts__init(&loader->counts, all_needs(needs, &loader->session, &options->filter));
	evlist__classify(&file->evlist, file->cpu_id);
	if (options->merges_hybrid)
		evlist__merge_twins(&file->evlist);
	if (!options->time_quantum)
		options->time_quantum = DEFAULT_TIME_QUANTUM;
	if (options->cache_line)
		file->cache_line = options->cache_line;
	if (!file->modified)
		options->search.recorded_at = dt_clock(CLOCK_REALTIME);
	options->search.threads = options->threads;
	options->search.wants_types |= loader->counts.needs & NEED_TYPES;
	return prepare_filter(&options->filter, &loader->session, error);
}

struct pass {
	struct profile_loader *loader;
	bool is_for_locations;
	struct dt_error *error;
	bool ok;
};

static void count_or_load_kernel(void *context, size_t job, unsigned int worker)
{
	struct pass *pass = context;
	struct profile_loader *l = pass->loader;

	(void)worker;
	if (job)
		dso__load(l->session.machine.kernel, &l->options->search);
	else if (pass->is_for_locations)
		pass->ok = counts__add_locations(&l->counts, &l->resolver, pass->error);
	else
		pass->ok = counts__add_samples(&l->counts, &l->answers, &l->resolver, pass->error);
}

/* The kernel is sure to be needed, and a count without chains does not look at it. */
static bool count_and_answer(struct profile_loader *l, bool is_for_locations,
			     struct dt_error *error)
{
	const struct dso *kernel = l->session.machine.kernel;
	struct pass pass = { l, is_for_locations, error, false };
	bool loads_kernel = kernel && !kernel->is_loaded && l->session.has_kernel_samples &&
			    (l->counts.needs & (NEED_SYMBOLS | NEED_CHAINS)) == NEED_SYMBOLS &&
			    !l->answers.all.count;

	dt_parallel(l->options->threads, 1 + loads_kernel, count_or_load_kernel, &pass);
	return pass.ok && answers__add(&l->answers, &l->counts, &l->resolver, error);
}

static bool needs_answers_first(unsigned int needs, const struct session *session)
{
	return needs & (NEED_ADDRESS_EXPRS | NEED_DATUM | NEED_CAUSES) ||
	       (needs & NEED_PATHS && session__has_callers(session));
}

const struct profile *profile_loader__load(struct profile_loader *l, unsigned int needs,
					   struct dt_error *error)
{
	if (!prepare(l, needs, error) ||
	    (needs_answers_first(l->counts.needs, &l->session) &&
	     !count_and_answer(l, true, error)) ||
	    !count_and_answer(l, false, error))
		return NULL;
	/* They are written while this goes on, and so are kept even if a pager ends the run early.
	 */
	if (l->resolver.engine)
		dt_engine__save(l->resolver.engine);
	profile__free(&l->profile);
	profile__build(&l->profile, &l->counts, &l->answers, &l->resolver);
	if (!l->is_live)
		counts__free_accesses(&l->counts); /* the profile has its own */
	return &l->profile;
}

void profile_loader__free(struct profile_loader *loader)
{
	profile__free(&loader->profile);
	dt_vec__free(&loader->answers.all);
	counts__free(&loader->counts);
	resolver__free(&loader->resolver);
	session__close(&loader->session);
}
