// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/profile.h"

#include "base/parallel.h"
#include "object/file.h"
#include "profile/callers.h"
#include "symbol/demangle.h"
#include "symbol/find-files.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define MIDR_PART 0xff00fff0 /* the maker and the model, in an Arm CPU's id */
#define CORTEX_A53 0x4100d030
#define MIN_RECORDING 20000000 /* in nanoseconds, with perf's own start */
#define FORGOTTEN_BELOW 65536  /* a decayed hit goes once it is less than one part in this many */

/* perf makes its file when it starts, and last writes it when it stops. */
static bool is_copy(const struct session *session)
{
	u64 birth = dt_file_birth(session->file.fd, ""),
	    duration = session->end_time - DT_MIN(session->start_time, session->end_time);

	return birth && session->file.modified &&
	       session->file.modified < birth + DT_MAX(duration / 2, MIN_RECORDING);
}

bool profile__check_search(const struct profile *profile, struct dt_error *error)
{
	struct search *search = &profile->options->search;
	const char *cpu_id = profile->session.file.cpu_id;
	struct utsname host;
	struct stat status;

	search->release = profile->session.file.release;
	search->is_cortex_a53 = cpu_id && (strtoull(cpu_id, NULL, 16) & MIDR_PART) == CORTEX_A53;
	search->recorded_at = profile->session.file.modified;
	search->is_copy = is_copy(&profile->session);
	search->first_time = profile->session.start_time;
	search->last_time = profile->session.end_time;
	search->is_this_machine = profile->session.file.hostname && !uname(&host) &&
				  !strcmp(host.nodename, profile->session.file.hostname);
	search->kcore_dir = profile->session.file.kcore_dir;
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
	       search__check_vmlinux(search, profile->session.machine.kernel, error);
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

static void init(struct profile *profile, struct profile_options *options)
{
	*profile = (struct profile){
		.options = options,
		.locations = DT_TABLE(struct location, struct location_key),
		.frames = DT_TABLE(struct frame, struct frame),
		.hits = DT_TABLE(struct hit, struct hit_key),
		.alloc_sites = DT_TABLE(struct alloc_site, struct alloc_site_key),
		.calls = DT_TABLE(struct call, struct code_ref),
		.data = DT_TABLE(struct datum, struct datum),
		.spaces = DT_TABLE(u64, u64),
		.unknown.name = "(unknown)",
		.stack_operation.name = "(stack operation)",
		.stack_canary.name = "(stack canary)",
	};
}

bool profile__open(struct profile *profile, struct profile_options *options, struct dt_error *error)
{
	init(profile, options);
	return session__open(&profile->session, options->input, options->force, options->progress,
			     error) &&
	       check_samples(&profile->session, error) && profile__check_search(profile, error);
}

bool profile__open_live(struct profile *profile, struct profile_options *options,
			struct dt_error *error)
{
	init(profile, options);
	return session__open_live(&profile->session, error);
}

bool profile__has_field(const struct profile *profile, u64 field)
{
	dt_vec_for_each(evsel, &profile->session.file.evlist.evsels) {
		/* Beside registers, even the timer is asked for addresses, which stay 0. */
		bool is_empty =
			evsel__is_timer(*evsel) &&
			((*evsel)->reduced_version ||
			 (*evsel)->sample_type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR)) &&
			field & (PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC);

		if ((*evsel)->sample_type & field && !is_empty)
			return true;
	}
	return false;
}

bool profile__has_short_stacks(const struct profile *profile)
{
	dt_vec_for_each(evsel, &profile->session.file.evlist.evsels) {
		if ((*evsel)->sample_type & PERF_SAMPLE_STACK_USER &&
		    (*evsel)->stack_size <= SHORT_STACK)
			return true;
	}
	return evlist__has_mark(&profile->session.file.evlist, EVENT_UNWOUND);
}

/* Whether the registers give addresses, or gave them while the samples were recorded. */
static bool has_registers(const struct profile *profile)
{
	return profile__has_field(profile, PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR) ||
	       evlist__has_mark(&profile->session.file.evlist, EVENT_COMPUTES_ADDRESSES);
}

bool profile__has_addresses(const struct profile *profile)
{
	return has_registers(profile) || profile__has_field(profile, PERF_SAMPLE_ADDR);
}

bool profile__has_callers(const struct profile *profile)
{
	return profile__has_field(profile, PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER);
}

static bool is_listed(const struct name_list *list, const struct map_symbol *ms)
{
	dt_vec_for_each(name, &list->names) {
		if (ms->symbol && symbol_has_name(ms->symbol, ms->name, *name))
			return true;
	}
	return false;
}

/* Drops the hits that the filters on dsos and symbols leave out, and counts the rest by location.
 */
static void apply_filters(struct profile *profile)
{
	const struct filter *filter = &profile->options->filter;

	profile_for_each(struct location, location, &profile->locations)
		location->samples = 0;
	profile_for_each(struct hit, hit, &profile->hits) {
		struct location *location = profile__location(profile, hit->key.location);
		const struct map_symbol *ms = &location->sampled;
		const char *dso = ms->dso ? ms->dso->short_name : "[unknown]";

		if (!name_list__passes(&filter->dsos, dso) &&
		    !(ms->dso && name_list__passes(&filter->dsos, dso__long_name(ms->dso))))
			continue;
		if (filter->symbols.names.count && !is_listed(&filter->symbols, ms))
			continue;
		if ((filter->needs_symbol && !ms->symbol) ||
		    (filter->in_symbol && !(ms->symbol && strstr(ms->name, filter->in_symbol))))
			continue;
		hit->location = location;
		location->samples += hit->tally.samples;
	}
}

static void filter_paths(struct profile *profile)
{
	const struct name_list *wanted = &profile->options->filter.paths;

	profile_for_each(struct hit, hit, &profile->hits) {
		if (!hit->location || name_list__passes(wanted, hit__path(hit)->name) ||
		    name_list__passes(wanted, hit__path(hit)->full_name))
			continue;
		hit->location->samples -= hit->tally.samples;
		hit->location = NULL;
	}
}

/* An event weighs as much as it has samples. Memory events divide theirs by latency. */
static void find_scales(struct profile *profile)
{
	const struct evlist *evlist = &profile->session.file.evlist;
	u64 memory_samples = 0, latency = 0;

	dt_vec_for_each(evsel, &evlist->evsels) {
		if ((*evsel)->kind == EVENT_MEMORY) {
			memory_samples += (*evsel)->nr_samples;
			latency += (*evsel)->sampled_latency;
		}
	}
	profile->scales =
		dt_realloc(profile->scales, evlist->evsels.count, sizeof(*profile->scales));
	dt_vec_for_each(evsel, &evlist->evsels) {
		exact_weight weight = (*evsel)->kind == EVENT_MEMORY ?
					      memory_samples * WEIGHT_OF_A_SAMPLE /
						      DT_MAX(latency, 1) *
						      (*evsel)->sampled_latency :
					      (*evsel)->nr_samples * WEIGHT_OF_A_SAMPLE;

		profile->scales[(*evsel)->index] = weight / DT_MAX((*evsel)->total_cost, 1);
	}
}

struct counting {
	struct profile *profile;
	struct dt_error *error;
	bool ok;
};

static void count_or_load_kernel(void *context, size_t job, unsigned int worker)
{
	struct counting *c = context;

	(void)worker;
	if (job)
		dso__load(c->profile->session.machine.kernel, &c->profile->options->search);
	else
		c->ok = profile__count(c->profile, c->error);
}

/* The kernel is sure to be needed, and a count without chains does not look at it. */
static bool count(struct profile *profile, struct dt_error *error)
{
	const struct profile_options *options = profile->options;
	const struct dso *kernel = profile->session.machine.kernel;
	struct counting counting = { profile, error, false };
	bool loads_kernel = kernel && !kernel->is_loaded && profile->session.has_kernel_samples &&
			    (options->needs & (NEED_SYMBOLS | NEED_CHAINS)) == NEED_SYMBOLS &&
			    !profile->nr_named;

	dt_parallel(options->threads, 1 + loads_kernel, count_or_load_kernel, &counting);
	return counting.ok;
}

static bool count_and_resolve(struct profile *profile, struct dt_error *error)
{
	if (!count(profile, error) || !profile__find_symbols(profile, error))
		return false;
	apply_filters(profile);
	return !(profile->options->needs & NEED_TYPES) || profile__find_types(profile, error);
}

/* Only the answers tell which samples need their callers or registers. So a first count finds the
 * instructions.
 */
static bool survey(struct profile *profile, struct dt_error *error)
{
	struct dt_table hits = profile->hits;
	bool ok;

	profile->hits = DT_TABLE(struct hit, struct hit_key);
	profile->is_surveying = true;
	ok = count_and_resolve(profile, error);
	profile->is_surveying = false;
	dt_table__free(&profile->hits);
	profile->hits = hits;
	return ok;
}

bool profile__load(struct profile *profile, struct dt_error *error)
{
	struct profile_options *options = profile->options;

	if (has_registers(profile) &&
	    (options->needs & (NEED_ACCESSES | NEED_DATUM) ||
	     (options->needs & NEED_TYPES && profile->session.allocations.all.count)))
		options->needs |= NEED_ADDRESS_EXPRS;
	if (options->needs & (NEED_CALLER | NEED_ADDRESS_EXPRS) ||
	    options->filter.paths.names.count)
		options->needs |= NEED_PATHS;
	if (options->needs & NEED_PATHS)
		options->needs |= NEED_TYPES;
	if (options->cache_line)
		profile->session.file.cache_line = options->cache_line;
	options->search.threads = options->threads;
	if (!profile->session.file.modified)
		options->search.recorded_at = dt_clock(CLOCK_REALTIME);
	options->search.wants_types |= options->needs & NEED_TYPES;
	if (options->needs & (NEED_TYPES | NEED_CHAINS | NEED_LINES | NEED_DATUM) ||
	    options->filter.symbols.names.count || options->filter.needs_symbol ||
	    options->filter.in_symbol)
		options->needs |= NEED_SYMBOLS;
	if ((options->needs & (NEED_ADDRESS_EXPRS | NEED_DATUM) ||
	     (options->needs & NEED_PATHS && profile__has_callers(profile))) &&
	    !survey(profile, error))
		return false;
	if (!count_and_resolve(profile, error))
		return false;
	/* They are written while this goes on, and so are kept even if a pager ends the run early.
	 */
	if (profile->engine)
		dt_engine__save(profile->engine);
	profile__borrow_addresses(profile);
	accesses__sort(&profile->accesses, profile->session.file.cache_line);
	find_scales(profile);
	profile__merge_types(profile);
	if (options->needs & NEED_PATHS)
		profile__find_paths(profile);
	if (options->filter.paths.names.count)
		filter_paths(profile);
	if (options->needs & NEED_LINES)
		profile__find_lines(profile);
	profile__name_alloc_sites(profile);
	return true;
}

void profile__decay(struct profile *profile, unsigned int eighths)
{
	struct dt_table old = profile->hits;

	profile->hits = DT_TABLE(struct hit, struct hit_key);
	dt_vec_for_each(evsel, &profile->session.file.evlist.evsels) {
		(*evsel)->nr_samples = (*evsel)->nr_samples * eighths / 8;
		(*evsel)->total_period = (*evsel)->total_period * eighths / 8;
		(*evsel)->total_cost = (*evsel)->total_cost * eighths / 8;
		(*evsel)->sampled_latency = (*evsel)->sampled_latency * eighths / 8;
	}
	profile_for_each(struct hit, hit, &old) {
		hit->tally.samples = (hit->tally.samples * eighths + 4) / 8;
		hit->tally.period = hit->tally.period * eighths / 8;
		hit->tally.cost = hit->tally.cost * eighths / 8;
		if (hit->tally.samples &&
		    hit->tally.period >
			    profile->session.file.evlist.evsels.at[hit->key.event]->total_period /
				    FORGOTTEN_BELOW)
			*(struct hit *)dt_table__findnew(&profile->hits, &hit->key) = *hit;
	}
	dt_table__free(&old);
}

void profile__free(struct profile *profile)
{
	dt_vec_for_each(type, &profile->data_types)
		dt_vec__free(&(*type)->spellings);
	dt_vec__free(&profile->data_types);
	dt_map__free(&profile->types_by_identity);
	dt_map__free(&profile->names);
	dt_map__free(&profile->paths);
	dt_table__free(&profile->calls);
	dt_table__free(&profile->data);
	dt_table__free(&profile->spaces);
	dt_vec__free(&profile->accesses.all);
	profile__free_callers(profile);
	dt_table__free(&profile->locations);
	dt_table__free(&profile->frames);
	dt_table__free(&profile->hits);
	dt_table__free(&profile->alloc_sites);
	free(profile->scales);
	dt_engine__delete(profile->engine);
	session__close(&profile->session);
	dt_arena__free(&profile->arena);
}
