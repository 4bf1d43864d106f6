// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * usage: perf-data-type-sampler FREQUENCY now|exec REGISTERS [PID...]
 *
 * Samples those processes, or the whole system, with the timer, which alone has the registers and
 * the stack of its own moment on every machine. It writes perf's records to the standard output:
 * first the event's attr, then all that the kernel sends. It ends when the processes do.
 * REGISTERS is a mask in hex. With 0, samples have neither registers nor a stack.
 *
 * libperf is GPL-2.0-only and libopcodes GPL-3.0, so this is a program of its own.
 */
#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <perf/core.h>
#include <perf/cpumap.h>
#include <perf/evlist.h>
#include <perf/evsel.h>
#include <perf/mmap.h>
#include <perf/threadmap.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define RECORD_ATTR 64
#define RING_PAGES 128
#define STACK_SIZE 512
#define SWEEP_MS 50
#define MAX_THREADS 65536
#define MAX_ATTEMPTS 5 /* a thread may end between being listed and being opened */

#ifdef SANITIZED
/* libperf never lets go of an event's lists of CPUs and threads. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
	return 1;
}
#endif

static int stay_silent(enum libperf_print_level level, const char *format, va_list arguments)
{
	(void)level;
	(void)format;
	(void)arguments;
	return 0;
}

static struct perf_thread_map *list_threads(char **pids)
{
	static pid_t tids[MAX_THREADS];
	int count = 0;

	for (char **pid = pids; *pid; pid++) {
		char path[64];
		DIR *folder;

		snprintf(path, sizeof(path), "/proc/%s/task", *pid);
		folder = opendir(path);
		if (!folder) {
			fprintf(stderr, "there is no process %s; give -p one that is running\n",
				*pid);
			exit(EXIT_FAILURE);
		}
		for (const struct dirent *entry;
		     count < MAX_THREADS && (entry = readdir(folder));) {
			tids[count] = (pid_t)strtol(entry->d_name, NULL, 10);
			count += tids[count] > 0;
		}
		closedir(folder);
	}
	return count ? perf_thread_map__new_array(count, tids) : perf_thread_map__new_dummy();
}

/* Returns 0 or an errno. */
static int open_event(struct perf_evlist **evlist, struct perf_event_attr *attr, char **pids)
{
	struct perf_cpu_map *cpus = perf_cpu_map__new(NULL);
	struct perf_thread_map *threads = list_threads(pids);
	struct perf_evsel *evsel = perf_evsel__new(attr);
	int cause;

	*evlist = perf_evlist__new();
	if (!cpus || !threads || !evsel || !*evlist)
		return ENOMEM;
	perf_evlist__add(*evlist, evsel);
	perf_evlist__set_maps(*evlist, cpus, threads);
	cause = -perf_evlist__open(*evlist);
	perf_cpu_map__put(cpus);
	perf_thread_map__put(threads);
	if (cause)
		perf_evlist__delete(*evlist);
	return cause;
}

/* With and without the kernel; and with build ids, which Linux has since 5.12. */
static int open_in_any_way(struct perf_evlist **evlist, struct perf_event_attr *attr, char **pids)
{
	int cause = EINVAL;

	for (unsigned int way = 0; cause && way < 4; way++) {
		attr->exclude_kernel = attr->exclude_hv = attr->exclude_callchain_kernel = way / 2;
		attr->build_id = !(way & 1);
		for (int attempt = 0;
		     attempt < MAX_ATTEMPTS && (cause = open_event(evlist, attr, pids)) == ESRCH;)
			attempt++;
	}
	return cause;
}

/* The registers give data addresses, and with the top of the stack and the kernel's chain, callers.
 */
static void ask_for_context(struct perf_event_attr *attr, unsigned long long registers)
{
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER |
			     PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_INTR;
	attr->sample_regs_user = attr->sample_regs_intr = registers;
	attr->sample_stack_user = STACK_SIZE;
	attr->exclude_callchain_user = 1;
}

static int complain(int cause, bool is_system_wide)
{
	const char *cure =
		cause == EINVAL ?
			"lower -F, or raise kernel.perf_event_max_sample_rate" :
		cause == EMFILE ?
			"raise the limit on open files" :
		cause == ESRCH ?
			"give -p a process that is running" :
		cause != EACCES && cause != EPERM ?
			"this kernel may lack perf events" :
		is_system_wide ?
			"the whole system needs root, or kernel.perf_event_paranoid=0; or name a command or -p PID" :
			"that needs the process's owner with kernel.perf_event_paranoid=2, or root";

	fprintf(stderr, "cannot sample: %s; %s\n", strerror(cause), cure);
	return EXIT_FAILURE;
}

static bool sweep(struct perf_evlist *evlist)
{
	struct perf_mmap *ring;

	perf_evlist__for_each_mmap(evlist, ring, false)
	{
		if (perf_mmap__read_init(ring) < 0)
			continue;
		for (const void *record; (record = perf_mmap__read_event(ring));
		     perf_mmap__consume(ring))
			fwrite(record, ((const struct perf_event_header *)record)->size, 1, stdout);
		perf_mmap__read_done(ring);
	}
	return !fflush(stdout);
}

static int stream(struct perf_evlist *evlist, const struct perf_event_attr *attr)
{
	struct perf_event_header header = { RECORD_ATTR, 0, sizeof(header) + sizeof(*attr) };

	fwrite(&header, sizeof(header), 1, stdout);
	fwrite(attr, sizeof(*attr), 1, stdout);
	do {
		if (fflush(stdout))
			return EXIT_FAILURE;
		perf_evlist__poll(evlist, SWEEP_MS);
		if (!sweep(evlist))
			return EXIT_FAILURE;
	} while (perf_evlist__filter_pollfd(evlist, POLLERR | POLLHUP));
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.size = sizeof(attr),
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD,
		.freq = 1,
		.disabled = 1,
		.mmap = 1,
		.mmap2 = 1,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.sample_id_all = 1,
	};
	struct perf_evlist *evlist;
	struct rlimit files;
	int cause;

	if (argc < 4) {
		fputs("This program is a part of 'perf data-type top'; run that.\n", stderr);
		return EXIT_FAILURE;
	}
	attr.sample_freq = strtoull(argv[1], NULL, 10);
	attr.enable_on_exec = !strcmp(argv[2], "exec");
	attr.inherit = argc > 4;
	if (strcmp(argv[3], "0") != 0)
		ask_for_context(&attr, strtoull(argv[3], NULL, 16));
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (!getrlimit(RLIMIT_NOFILE, &files))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
	libperf_init(stay_silent);
	cause = open_in_any_way(&evlist, &attr, argv + 4);
	if (cause)
		return complain(cause, argc == 4);
	if (perf_evlist__mmap(evlist, RING_PAGES)) {
		fprintf(stderr,
			"cannot map the buffers for samples: %s; raise kernel.perf_event_mlock_kb\n",
			strerror(errno));
		return EXIT_FAILURE;
	}
	if (!attr.enable_on_exec)
		perf_evlist__enable(evlist);
	return stream(evlist, &attr);
}
