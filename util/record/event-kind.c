// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/event-kind.h"

#include <ctype.h>
#include <linux/perf_event.h>

/* Bits of ibs_op's config. With either, its period is not the cycles between two samples. */
#define IBS_L3_MISSES_ONLY (1 << 16)
#define IBS_COUNTS_OPERATIONS (1 << 19)

#define CYCLES                                                                     \
	"cycles cpu-cycles ref-cycles cpu_cycles ls_not_halted_cyc pm_cyc "        \
	"cpu_clk_unhalted.thread cpu_clk_unhalted.thread_p cpu_clk_unhalted.core " \
	"cpu_clk_unhalted.core_p cpu_clk_unhalted.ref_tsc"

struct bare_name {
	char text[64];
};

/* `cycles` for cycles:pp and for cpu_core/cycles,period=9/P. It is empty for ibs_op//. */
static struct bare_name bare_name(const struct evsel *evsel)
{
	const char *slash = strchr(evsel->name, '/'), *start = evsel->name;
	struct bare_name bare = { "" };
	size_t length;

	/* In cycles/period=9/ the event comes before the slash, and only settings follow. */
	if (slash && slash[1 + strcspn(slash + 1, ",/=")] != '=')
		start = slash + 1;
	length = DT_MIN(strcspn(start, ",/:"), sizeof(bare.text) - 1);
	for (size_t i = 0; i < length; i++)
		bare.text[i] = (char)tolower((u8)start[i]);
	return bare;
}

static bool is_hardware(const struct evsel *evsel)
{
	return evsel->type != PERF_TYPE_SOFTWARE && evsel->type != PERF_TYPE_TRACEPOINT &&
	       evsel->type != PERF_TYPE_BREAKPOINT;
}

static void classify(struct evsel *evsel, bool is_amd)
{
	/* The config cannot tell: all that perf decodes from SPE has that of cycles. */
	bool is_cycles = is_hardware(evsel) && dt_is_one_of(bare_name(evsel).text, CYCLES);
	bool is_ibs = dt_starts_with(evsel->name, "ibs_op/");

	evsel->counts_time = evsel__is_timer(evsel) || is_cycles ||
			     (is_ibs && !evsel->config1 &&
			      !(evsel->config & (IBS_L3_MISSES_ONLY | IBS_COUNTS_OPERATIONS)));
	/* AMD's precise cycles are IBS, which picks an operation before it is known to be slow. */
	if (evsel__is_timer(evsel))
		evsel->kind = EVENT_TIMER;
	else if (is_cycles && !(is_amd && evsel__precision(evsel)))
		evsel->kind = EVENT_CYCLES;
	else if (is_hardware(evsel) && evsel->sample_type & PERF_SAMPLE_DATA_SRC)
		evsel->kind = EVENT_MEMORY;
	else
		evsel->kind = EVENT_OTHER;
}

void evlist__classify(struct evlist *evlist, const char *cpu_id)
{
	bool is_amd = cpu_id && (dt_starts_with(cpu_id, "AuthenticAMD") ||
				 dt_starts_with(cpu_id, "HygonGenuine"));

	dt_vec_for_each(evsel, &evlist->evsels)
		classify(*evsel, is_amd);
}

static bool have_one_name(const struct evsel *a, const struct evsel *b)
{
	return !strcmp(bare_name(a).text, bare_name(b).text);
}

bool evsel__is_twin(const struct evsel *a, const struct evsel *b)
{
	size_t pmu_length = strcspn(a->name, "/");

	return a == b || (a->name[pmu_length] && strchr(b->name, '/') && bare_name(a).text[0] &&
			  have_one_name(a, b) && strncmp(a->name, b->name, pmu_length + 1) != 0);
}

void evlist__merge_twins(struct evlist *evlist)
{
	DT_SCOPED DT_VEC(struct evsel *) merged = { 0 };

	dt_vec_for_each(evsel, &evlist->evsels) {
		struct evsel **first = evlist->evsels.at;

		if ((*evsel)->first_twin)
			continue;
		while (!evsel__is_twin(*first, *evsel) ||
		       evsel__excluded_modes(*first) != evsel__excluded_modes(*evsel))
			first++;
		(*evsel)->first_twin = *first;
		if (first != evsel)
			dt_vec__add(&merged, *first);
	}
	dt_vec_for_each(evsel, &merged) {
		struct bare_name name = bare_name(*evsel);

		free((*evsel)->name);
		(*evsel)->name = dt_strdup(name.text);
	}
}

bool evsel__counts_the_same(const struct evsel *a, const struct evsel *b)
{
	if (a->type != b->type || a->counts_time != b->counts_time ||
	    evsel__excluded_modes(a) != evsel__excluded_modes(b))
		return false;
	/* A tracepoint's number may change with each boot. */
	if (a->type == PERF_TYPE_TRACEPOINT)
		return !strcmp(a->name, b->name);
	return a->config == b->config && a->config1 == b->config1 && a->config2 == b->config2 &&
	       a->breakpoint_type == b->breakpoint_type &&
	       (a->counts_time || !is_hardware(a) || have_one_name(a, b));
}

bool evsel__adds_up_with(const struct evsel *a, const struct evsel *b)
{
	return !strcmp(a->name, b->name) || evsel__counts_the_same(a, b);
}
