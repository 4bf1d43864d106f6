// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/recorder.h"

#include "live/run-perf.h"
#include "record/session.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#define DECODING(trace, samples)                                                                  \
	((const char *const[]){ "perf", "inject", "--itrace=M", "-f", "-i", trace, "-o", samples, \
				NULL })
#define MEMORY_SAMPLES "memory samples, with data addresses and latencies"

/* The best first. Without its `--`, perf mem would take -p and -t for options of its own. */
static const struct method methods[] = {
	{ "memory",
	  MEMORY_SAMPLES " (Arm SPE)",
	  { "mem", "record", "--", "--sample-cpu" },
	  METHOD_MEMORY | METHOD_TRACE,
	  "arm_spe_0" },
	{ "memory",
	  MEMORY_SAMPLES,
	  { "mem", "record", "--", "--sample-cpu" },
	  METHOD_MEMORY,
	  NULL },
	/* A user may not sample the kernel, which IBS can only leave out in this way. */
	{ "memory",
	  MEMORY_SAMPLES " (AMD IBS)",
	  { "record", "--sample-cpu", "-e", "ibs_op/swfilt=1/u", "--data", "--weight" },
	  METHOD_MEMORY,
	  "ibs_op" },
	{ "precise_cycles",
	  "precise cycles (cycles:pp); this machine gives no memory samples",
	  { "record", "--sample-cpu", "-e", "cycles:pp" },
	  METHOD_PRECISE,
	  NULL },
	{ "timer",
	  "with the timer (cpu-clock); this machine gives no precise events",
	  { "record", "--sample-cpu", "-e", "cpu-clock" },
	  0,
	  NULL },
};

static const struct method as_given = {
	"given", "the events that you gave", { "record", "--sample-cpu" }, 0, NULL
};

static const struct dt_arch *this_arch(void)
{
	struct utsname machine;

	return uname(&machine) ? NULL : dt_arch__of_uname(machine.machine);
}

/* perf's own default has vector or PMU registers too, which a timer cannot give. */
static const char *option_for_registers(void)
{
	const struct dt_arch *arch = this_arch();

	if (arch == &dt_arch_x86_64)
		return "--intr-regs=ax,bx,cx,dx,si,di,bp,sp,ip,r8,r9,r10,r11,r12,r13,r14,r15";
	if (arch == &dt_arch_powerpc)
		return "--intr-regs=r0,r1,r2,r3,r4,r5,r6,r7,r8,r9,r10,r11,r12,r13,r14,r15,r16,r17,r18,r19,r20,r21,r22,r23,r24,r25,r26,r27,r28,r29,r30,r31,nip";
	return arch ? "--intr-regs" : NULL;
}

/* Whether the kernel refuses such an event to this user. */
static bool is_forbidden(struct perf_event_attr attr)
{
	int fd;

	attr.size = sizeof(attr);
	attr.type = PERF_TYPE_SOFTWARE;
	attr.disabled = 1;
	fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	if (fd >= 0)
		close(fd);
	return fd < 0 && (errno == EACCES || errno == EPERM);
}

/* perf falls back to user code by itself, but still asks for the kernel's frames. Linux 7.2 refuses
 * that. */
static bool needs_user_chains(void)
{
	return !is_forbidden((struct perf_event_attr){ .exclude_kernel = 1 }) &&
	       is_forbidden((struct perf_event_attr){ .exclude_kernel = 1,
						      .sample_type = PERF_SAMPLE_CALLCHAIN });
}

/* perf copies the stack only for DWARF chains. With --data it notes the mappings that processes
 * share. */
static void ask_for_context(struct recorder *recorder)
{
	const struct wishes *wishes = &recorder->wishes;

	if (wishes->has_trace || recorder->method->traits & METHOD_TRACE)
		return;
	if (wishes->stack_size && !wishes->has_chains && !wishes->has_tracepoint)
		dt_vec__add(&recorder->words,
			    dt_arena__format(&recorder->arena, "--call-graph=dwarf,%" PRIu64,
					     dt_align(wishes->stack_size, 8)));
	if (needs_user_chains())
		dt_vec__add(&recorder->words, "--user-callchains");
	if (recorder->method->traits & METHOD_MEMORY || wishes->refuses_registers ||
	    !option_for_registers())
		return;
	dt_vec__add(&recorder->words, "--data");
	if (!wishes->has_registers)
		dt_vec__add(&recorder->words, option_for_registers());
}

static void start_command(struct recorder *recorder, const struct method *method)
{
	recorder->method = method;
	recorder->words.count = 0;
	dt_vec__add(&recorder->words, "perf");
	for (const char *const *word = method->words; *word; word++)
		dt_vec__add(&recorder->words, *word);
	ask_for_context(recorder);
}

static bool runs_quietly(const char *const *words)
{
	struct dt_error ignored;

	return !run_perf(words, true, NULL, &ignored);
}

/* perf may fall back to the timer by itself. */
static bool holds_hardware_events(const char *path, bool wants_trace)
{
	struct dt_error ignored;
	struct session session;
	bool ok = session__open(&session, path, true, (struct progress_hook){ 0 }, &ignored) &&
		  wants_trace == (session.file.has_hardware_trace ||
				  evlist__has_spe(&session.file.evlist));
	bool has_hardware = false;

	dt_vec_for_each(evsel, &session.file.evlist.evsels)
		has_hardware |= (*evsel)->type != PERF_TYPE_SOFTWARE;
	session__close(&session);
	return ok && has_hardware;
}

static bool is_worth_trying(const struct method *method, const struct wishes *wishes)
{
	const char *sysfs = getenv("SYSFS_PATH"); /* as for perf */
	char *path = dt_format("%s/bus/event_source/devices/%s", sysfs ? sysfs : "/sys",
			       method->pmu ? method->pmu : "");
	bool has_pmu = !method->pmu || !access(path, F_OK);

	free(path);
	if (method->traits & METHOD_PRECISE)
		return this_arch() && this_arch()->has_precise_events;
	return has_pmu && !(method->traits & METHOD_TRACE && !wishes__has_one_file(wishes));
}

/* Its recording is only in memory, so that no signal can leave it behind. */
static bool passes_trial(struct recorder *recorder, const struct method *method)
{
	int fd = memfd_create("perf.data", 0);
	const char *path = dt_arena__format(&recorder->arena, "/proc/self/fd/%d", fd);
	const char *const trial[] = { "--no-buildid", "--no-bpf-event", "-o", path,
				      "--",	      "true",		NULL };
	bool is_trace = method->traits & METHOD_TRACE, works;

	start_command(recorder, method);
	if (recorder->wishes.is_system_wide) /* some processors sample memory only so */
		dt_vec__add(&recorder->words, "-a");
	for (size_t i = 0; i < DT_COUNT(trial); i++)
		dt_vec__add(&recorder->words, trial[i]);
	works = fd >= 0 && runs_quietly(recorder->words.at) &&
		holds_hardware_events(path, is_trace) &&
		(!is_trace || runs_quietly(DECODING(path, "/dev/null")));
	if (fd >= 0)
		close(fd);
	return works;
}

static const struct method *find_method(struct recorder *recorder)
{
	const struct method *method = methods;

	while (method->traits &&
	       !(is_worth_trying(method, &recorder->wishes) && passes_trial(recorder, method)))
		method++;
	return method;
}

bool recorder__choose(struct recorder *recorder, char **arguments, struct dt_error *error)
{
	const struct wishes *wishes = &recorder->wishes;

	*recorder = (struct recorder){ 0 };
	if (!wishes__read(&recorder->wishes, arguments, error))
		return false;
	start_command(recorder, wishes->has_event ? &as_given : find_method(recorder));
	dt_vec_for_each(option, &wishes->options)
		dt_vec__add(&recorder->words, *option);
	/* Older versions of perf mem would also look for their options among the command's. */
	if (*wishes->command && **wishes->command != '-' &&
	    !strcmp(recorder->method->words[0], "mem"))
		dt_vec__add(&recorder->words, "--");
	for (char **word = wishes->command; *word; word++)
		dt_vec__add(&recorder->words, *word);
	dt_vec__add(&recorder->words, NULL);
	return true;
}

bool recorder__decode(const struct recorder *recorder, struct dt_error *error)
{
	const char *path = recorder->wishes.output;
	char *samples = dt_format("%s.%d.tmp", path, getpid());
	bool ok = !run_perf(DECODING(path, samples), false, NULL, error) && !rename(samples, path);

	unlink(samples);
	free(samples);
	return ok ||
	       dt_fail(error,
		       "the trace in %s was not decoded; to try again: perf inject --itrace=M -i %s -o samples.data",
		       path, path);
}

void recorder__free(struct recorder *recorder)
{
	dt_vec__free(&recorder->words);
	dt_vec__free(&recorder->wishes.options);
	dt_arena__free(&recorder->arena);
}
