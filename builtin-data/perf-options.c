// SPDX-License-Identifier: GPL-2.0-or-later
#include "perf-options.h"

/* `value` is "" if it takes one, and "?" if it may. */
#define ACCEPTED(letter, name, value)                                 \
	{                                                             \
		letter, name, OPTION_IGNORED, NULL, value, NULL, NULL \
	}
#define REFUSED(letter, name, value, why)                            \
	{                                                            \
		letter, name, OPTION_REFUSED, NULL, value, why, NULL \
	}

#define NO_TYPES "it shows no types, so run perf itself"
#define BRANCHES "types are for samples and not for branches, so run perf itself"
#define LATENCY "sort by tid or cpu, or run perf itself"
#define SWITCHES "give --time the span between the two events"
#define PAGES "sort by symbol_daddr or dcacheline, or run perf itself"

/* Modules are always read, and lines and frames come from no other program. */
#define SHARED                                                                    \
	ACCEPTED('m', "modules", NULL), ACCEPTED(0, "addr2line", ""),             \
		ACCEPTED(0, "demangle-kernel", NULL), ACCEPTED(0, "itrace", "?"), \
		REFUSED(0, "gtk", NULL, "give --html FILE for a page, or --tui")

#define SHARED_BY_REPORTS                                                                         \
	SHARED, ACCEPTED(0, "addr2line-style", ""), ACCEPTED(0, "unwind-style", ""),              \
		ACCEPTED('I', "show-info", NULL), ACCEPTED(0, "disable-order", NULL),             \
		ACCEPTED(0, "pretty", ""), ACCEPTED(0, "raw-trace", NULL),                        \
		ACCEPTED(0, "samples", ""), ACCEPTED(0, "show-on-off-events", NULL),              \
		ACCEPTED(0, "stitch-lbr", NULL), ACCEPTED(0, "asm-raw", NULL),                    \
		ACCEPTED(0, "source", NULL), ACCEPTED(0, "percent-type", ""),                     \
		ACCEPTED(0, "show-ref-call-graph", NULL),                                         \
		REFUSED('b', "branch-stack", NULL, BRANCHES),                                     \
		REFUSED(0, "branch-history", NULL, BRANCHES),                                     \
		REFUSED(0, "total-cycles", NULL, BRANCHES), REFUSED(0, "latency", NULL, LATENCY), \
		REFUSED(0, "parallelism", "", LATENCY),                                           \
		REFUSED(0, "socket-filter", "", "give -C the CPUs of that socket"),               \
		REFUSED(0, "switch-on", "", SWITCHES), REFUSED(0, "switch-off", "", SWITCHES),    \
		REFUSED(0, "ignore-callees", "", "sort by caller, or give --max-stack"),          \
		REFUSED(0, "stats", NULL, NO_TYPES), REFUSED(0, "tasks", NULL, NO_TYPES),         \
		REFUSED(0, "mmaps", NULL, NO_TYPES)

const struct option_spec perf_report_options[] = {
	SHARED_BY_REPORTS,
	ACCEPTED('x', "exclude-other", NULL),
	REFUSED('p', "parent", "", "sort by caller, or draw the callers with -g"),
	REFUSED(0, "threads", NULL, "sort by tid"),
	REFUSED('D', "dump-raw-trace", NULL, NO_TYPES),
	{ 0 },
};

const struct option_spec perf_mem_options[] = {
	SHARED_BY_REPORTS,
	REFUSED('p', "phys-data", NULL, PAGES),
	REFUSED(0, "data-page-size", NULL, PAGES),
	REFUSED('D', "dump-raw-samples", NULL, NO_TYPES),
	{ 0 },
};

const struct option_spec perf_annotate_options[] = {
	SHARED,
	REFUSED('D', "dump-raw-trace", NULL, NO_TYPES),
	{ 0 },
};
