// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/recording.h"

#include "live/run-perf.h"
#include "object/file.h"
#include "record/reduced.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A child that -p took in may end before perf has opened it. The last attempt has small buffers,
 * since another recording may have taken the memory for large ones. */
#define MAX_ATTEMPTS 3
/* In nanoseconds. A command that ran for longer did some work, whatever its status. */
#define MAX_FALSE_START 1000000000
/* The kernel counts a process's time in ticks. */
#define MIN_KERNEL_SECONDS 0.05
/* What a page fault may take in a virtual machine, with the clearing and freeing of its page. */
#define SLOW_FAULT_SECONDS 5e-6
/* A recording with fewer tells nothing. */
#define FEW_SAMPLES 100

static bool make_command(struct recording *recording, struct dt_error *error)
{
	struct recorder *recorder = recording->recorder;
	DT_SCOPED char *raw = path_for_perf(recording->raw),
		       *control = path_for_perf(recording->control[0]);
	bool is_own_file = recorder->is_reduced || recorder->is_decoded;

	return recorder__make_command(
		recorder, is_own_file ? raw : recorder->options->output,
		recorder->is_reduced && !recorder->options->has_control ? control : NULL, error);
}

static bool samples_kernel(const struct perf_file *trial)
{
	dt_vec_for_each(event, &trial->raw_events) {
		struct perf_event_attr attr = { 0 };

		memcpy(&attr, event->attr.bytes, DT_MIN(event->attr.size, sizeof(attr)));
		if (!attr.exclude_kernel)
			return true;
	}
	return false;
}

static void prepare_reducer(struct recording *recording)
{
	const struct recorder *recorder = recording->recorder;
	const struct record_options *options = recorder->options;
	struct code_files *files = &recording->files;

	recording->kept = (struct kept_files){ .limit = options->copies_limit,
					       .started = dt_clock(CLOCK_REALTIME_COARSE) };
	code_files__start(files, options->vmlinux);
	files->lists_all = options->lists_all_build_ids;
	if (!options->refuses_copies && !options->refuses_build_ids)
		files->kept = &recording->kept;
	if (samples_kernel(&recorder->trial))
		code_files__read_kernel(files);
	recording->reducer.setup = (struct reducer_setup){
		recording->raw,	      recording->output.file.fd,   recorder->added,
		options->compression, !options->refuses_build_ids, files
	};
}

/* A trace may be larger than the memory, and holds none of the program's data. */
static int open_raw_file(const struct recording *recording)
{
	struct new_file trace = { .fd = -1 };

	if (!recording->recorder->is_decoded)
		return memfd_create("perf.data", MFD_CLOEXEC);
	if (new_file__open(&trace, recording->output.path ? recording->output.path : "") &&
	    trace.temporary)
		unlink(trace.temporary);
	free(trace.temporary);
	return trace.fd;
}

bool recording__prepare(struct recording *recording, struct recorder *recorder,
			struct dt_error *error)
{
	const struct record_options *options = recorder->options;

	*recording = (struct recording){ .recorder = recorder,
					 .output = { .file.fd = -1, .stream = -1 },
					 .raw = -1,
					 .control = { -1, -1 } };
	if (!recorder->is_reduced && !recorder->is_decoded)
		return make_command(recording, error);
	if (!record_output__open(&recording->output, options, error))
		return false;
	recording->raw = open_raw_file(recording);
	if (recording->raw < 0 || pipe2(recording->control, O_CLOEXEC | O_NONBLOCK))
		return dt_fail(error, "cannot make a buffer for samples: %s", strerror(errno));
	if (recorder->is_reduced)
		prepare_reducer(recording);
	return make_command(recording, error);
}

/* A file that is cut short while it is read then reads as zeroes, and does not end the recording.
 */
static void fill_page(int number, siginfo_t *fault, void *context)
{
	size_t page = (size_t)getpagesize();

	(void)context;
	if (mmap((char *)fault->si_addr - (uintptr_t)fault->si_addr % page, page,
		 PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1,
		 0) == MAP_FAILED)
		signal(number, SIG_DFL);
}

static bool tick(void *context, pid_t perf)
{
	static const char ping[] = "ping\n";
	struct recording *recording = context;
	const struct writer *writer = &recording->reducer.writer;
	u64 max_size = recording->recorder->options->max_size;

	recording->reducer.own_pids[0] = getpid();
	recording->reducer.own_pids[1] = perf;
	recording->has_failed = !reducer__advance(&recording->reducer, &recording->failure);
	recording->is_full = max_size && writer->size + writer->pending.length >= max_size;
	/* Left alone, perf waits until a buffer is half full. By then a mapped file may be gone. */
	if (recording->reducer.has_started && write(recording->control[1], ping, strlen(ping)) < 0)
		errno = 0; /* the pipe is full, since perf is stopped or has a control of the user's
			    */
	return !recording->has_failed && !recording->is_full && !writer->cause;
}

/* Nobody who only wants to end a recording sends the other signals. */
static int find_killing_signal(const struct recording *recording, int status)
{
	int number = status > 128 && status < 128 + NSIG ? status - 128 : 0;

	return recording->reducer.is_whole || number == SIGHUP || number == SIGQUIT ||
			       number == SIGINT || number == SIGTERM ?
		       0 :
		       number;
}

static u16 marks_of_machine(void)
{
	return (u16)(DT_MIN(this_tlb_entries() / TLB_UNIT, EVENT_TLB_MASK) << EVENT_TLB_SHIFT |
		     (has_transparent_huge_pages() ? 0 : EVENT_NO_HUGE_PAGES));
}

static u16 marks_of_kernel_time(const struct evlist *evlist, struct child_usage usage)
{
	if (!evlist__excludes_kernel(evlist) || usage.kernel < MIN_KERNEL_SECONDS)
		return 0;
	return (u16)((u32)DT_MIN(8 * usage.kernel / (usage.kernel + usage.user), EVENT_KERNEL_MASK)
			     << EVENT_KERNEL_SHIFT |
		     ((double)usage.faults * SLOW_FAULT_SECONDS >= usage.kernel ?
			      EVENT_MANY_FAULTS :
			      0));
}

static void mark_ending(struct recording *recording, int status, u16 marks)
{
	recording->killed_by = find_killing_signal(recording, status);
	if (recording->killed_by || recording->is_full)
		marks |= EVENT_CUT_SHORT;
	else if (status && *recording->recorder->options->command)
		marks |= EVENT_COMMAND_FAILED |
			 (recording->reducer.nr_samples < FEW_SAMPLES ? EVENT_FALSE_START : 0);
	if (marks && recording->reducer.has_started)
		writer__add_marks(&recording->reducer.writer, marks);
}

static int run_reduced(struct recording *recording, char *const *command_line,
		       struct dt_error *error)
{
	struct recorder *recorder = recording->recorder;
	struct reducer *reducer = &recording->reducer;
	struct child_usage usage = { 0 };
	int status = 0;

	sigaction(SIGBUS, &(struct sigaction){ .sa_sigaction = fill_page, .sa_flags = SA_SIGINFO },
		  NULL);
	for (int attempt = 1; !reducer->has_started; attempt++) {
		status = run_perf(recorder->words.at, tick, recording, &usage, error);
		if (recording->has_failed)
			*error = recording->failure;
		if (status < 0 || recording->has_failed ||
		    !reducer__finish(reducer, &recorder->trial, command_line, error))
			return -1;
		if (reducer->has_started || attempt == MAX_ATTEMPTS ||
		    (status > 128 && status < 128 + NSIG))
			break;
		/* The command has not run, since perf writes its header first. */
		if (!recorder->options->pids && !recorder__shrink_buffers(recorder))
			break;
		if (attempt == MAX_ATTEMPTS - 1)
			recorder__shrink_buffers(recorder);
		if (!make_command(recording, error))
			return -1;
	}
	mark_ending(recording, status,
		    marks_of_machine() | marks_of_kernel_time(&reducer->header.evlist, usage));
	if (reducer->writer.cause) {
		dt_error__set(error, "cannot write %s: %s; give -o a file in a folder with room",
			      recorder->options->output, strerror(reducer->writer.cause));
		return -1;
	}
	return recording->is_full ? EXIT_SUCCESS : status;
}

/* A shell, env and their like end with 126 or 127 if they cannot run what they are given. */
static bool is_false_start(const struct recording *recording, int status)
{
	const struct reducer *reducer = &recording->reducer;

	if (!*recording->recorder->options->command ||
	    reducer->last_time - reducer->first_time > MAX_FALSE_START)
		return false;
	if (status == PERF_FAILED && !reducer->is_whole)
		return true;
	return record_output__replaces(&recording->output) &&
	       (status == 126 || status == 127 || (status && !reducer->nr_samples));
}

static bool decode(struct recording *recording, struct dt_error *error)
{
	DT_SCOPED char *trace = path_for_perf(recording->raw),
		       *samples = path_for_perf(recording->output.file.fd);
	DT_SCOPED_TEXT messages = { 0 };
	bool ok = decode_trace(trace, samples, &messages);

	/* The trace is then saved as it is. */
	if (!ok && (ftruncate(recording->output.file.fd, 0) ||
		    !copy_bytes(recording->raw, recording->output.file.fd, UINT64_MAX)))
		dt_error__set(error, "cannot write %s: %s", recording->output.path,
			      strerror(errno));
	else if (record_output__save(&recording->output, error) && !ok)
		dt_error__set(
			error,
			"the trace in %s was not decoded; to try again: perf inject --itrace=M -i %s -o samples.data",
			recording->output.path, recording->output.path);
	return !error->message[0];
}

/* perf's status does not tell, since it is that of the command. */
static bool has_written(int fd, const char *path, u64 since)
{
	struct stat status;

	return !fstatat(fd, path, &status, AT_EMPTY_PATH) && status.st_size &&
	       dt_nanoseconds(status.st_mtim) >= since;
}

static int run_unreduced(struct recording *recording, struct dt_error *error)
{
	const struct recorder *recorder = recording->recorder;
	u64 started = dt_clock(CLOCK_REALTIME_COARSE);
	int status = run_perf(recorder->words.at, NULL, NULL, NULL, error);

	if (status < 0 ||
	    !(recorder->is_decoded ? has_written(recording->raw, "", 0) :
				     has_written(AT_FDCWD, recorder->options->output, started)))
		return status;
	recording->is_saved = !recorder->is_decoded || decode(recording, error);
	return recording->is_saved ? status : -1;
}

int recording__run(struct recording *recording, char *const *command_line, struct dt_error *error)
{
	const struct record_options *options = recording->recorder->options;
	int status;

	error->message[0] = 0;
	if (!recording->recorder->is_reduced)
		return run_unreduced(recording, error);
	status = run_reduced(recording, command_line, error);
	if (status < 0)
		return status;
	if (!recording->reducer.has_started) {
		dt_error__set(error,
			      "perf ended before it recorded anything; -v shows all that it says");
		return status ? status : EXIT_FAILURE;
	}
	if (is_false_start(recording, status)) {
		dt_error__set(error, "%s failed at once, so %s is left as it was",
			      *options->command, options->output);
		return status;
	}
	recording->is_saved = record_output__save(&recording->output, error);
	if (recording->files.kept)
		recording->nr_pruned = kept_files__prune(&recording->kept);
	return recording->is_saved ? status : -1;
}

void recording__free(struct recording *recording)
{
	const int descriptors[] = { recording->raw, recording->control[0], recording->control[1] };

	for (size_t i = 0; i < DT_COUNT(descriptors); i++) {
		if (descriptors[i] >= 0)
			close(descriptors[i]);
	}
	reducer__free(&recording->reducer);
	code_files__free(&recording->files);
	record_output__close(&recording->output);
}
