// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/evsel.h"

#include "answer/skid.h"
#include <linux/perf_event.h>

/* Positions in perf_event_attr's bit-fields. */
#define INHERIT (1 << 1)
#define EXCLUDE_USER (1 << 4)
#define EXCLUDE_KERNEL (1 << 5)
#define EXCLUDE_IDLE (1 << 7)
#define FREQUENCY (1 << 10)
#define ENABLE_ON_EXEC (1 << 12)
#define PRECISE_SHIFT 15
#define SAMPLE_ID_ALL (1 << 18)
#define EXCLUDE_HOST (1 << 19)

/* A big-endian compiler fills each byte with bit-fields from the top. */
static u64 read_flags(struct dt_cursor *attr)
{
	u64 flags = 0;

	for (int byte = 0; byte < 8; byte++) {
		u8 bits = dt_cursor__u8(attr);

		for (int bit = 0; bit < 8; bit++)
			flags |= (u64)(bits >> (attr->swap ? 7 - bit : bit) & 1)
				 << (8 * byte + bit);
	}
	return flags;
}

static void read_marks(struct evsel *evsel, struct dt_cursor attr)
{
	u64 word;

	dt_cursor__take(&attr, ATTR_MARKS_AT, 1);
	word = dt_cursor__u64(&attr);
	if (word >> 32 << 32 != REDUCED_MAGIC)
		return;
	evsel->reduced_version = (u16)(word >> REDUCED_VERSION_SHIFT);
	evsel->marks = (u16)word;
}

struct evsel *evlist__add(struct evlist *evlist, struct dt_cursor attr, struct dt_cursor ids)
{
	struct evsel *evsel;

	if (dt_cursor__left(&attr) < PERF_ATTR_SIZE_VER0)
		return NULL;
	evsel = dt_zalloc(1, sizeof(*evsel));
	evsel->index = evsel->leader = (u32)evlist->evsels.count;
	evsel->nr_members = 1;
	read_marks(evsel, attr);
	evsel->type = dt_cursor__u32(&attr);
	dt_cursor__u32(&attr); /* size */
	evsel->config = dt_cursor__u64(&attr);
	evsel->period = dt_cursor__u64(&attr);
	evsel->sample_type = dt_cursor__u64(&attr);
	evsel->read_format = dt_cursor__u64(&attr);
	evsel->flags = read_flags(&attr);
	dt_cursor__u32(&attr); /* wakeup_events */
	evsel->breakpoint_type = dt_cursor__u32(&attr);
	evsel->config1 = dt_cursor__u64(&attr);
	/* An older attr ends before these, which then read as 0. */
	evsel->config2 = dt_cursor__u64(&attr);
	evsel->branch_sample_type = dt_cursor__u64(&attr);
	evsel->regs_user = dt_cursor__u64(&attr);
	evsel->stack_size = dt_cursor__u32(&attr);
	dt_cursor__u32(&attr); /* clockid */
	evsel->regs_intr = dt_cursor__u64(&attr);
	while (dt_cursor__left(&ids) >= 8)
		dt_map__set(&evlist->by_id, dt_cursor__u64(&ids), evsel);
	dt_vec__add(&evlist->evsels, evsel);
	return evsel;
}

static char *default_name(const struct evsel *evsel)
{
	static const char *const hardware[] = { "cycles",
						"instructions",
						"cache-references",
						"cache-misses",
						"branches",
						"branch-misses",
						"bus-cycles",
						"stalled-cycles-frontend",
						"stalled-cycles-backend",
						"ref-cycles" };
	static const char *const software[] = { "cpu-clock",	    "task-clock",
						"page-faults",	    "context-switches",
						"cpu-migrations",   "minor-faults",
						"major-faults",	    "alignment-faults",
						"emulation-faults", "dummy" };
	const char *mode = evsel->flags & EXCLUDE_KERNEL ? "u" :
			   evsel->flags & EXCLUDE_USER	 ? "k" :
							   "";
	int precise = (int)evsel__precision(evsel);
	const char *known = NULL;

	if (evsel->type == PERF_TYPE_HARDWARE && (u32)evsel->config < DT_COUNT(hardware))
		known = hardware[(u32)evsel->config];
	else if (evsel->type == PERF_TYPE_SOFTWARE && evsel->config < DT_COUNT(software))
		known = software[evsel->config];
	if (!known)
		return dt_format("type %u, config 0x%" PRIx64, evsel->type, evsel->config);
	return dt_format("%s%s%s%.*s", known, *mode || precise ? ":" : "", mode, precise, "ppp");
}

void evlist__name_events(struct evlist *evlist)
{
	dt_vec_for_each(evsel, &evlist->evsels) {
		if (!(*evsel)->name)
			(*evsel)->name = default_name(*evsel);
	}
}

/* An id that is not known may be that of any event. */
void evlist__note_throttle(struct evlist *evlist, struct dt_cursor body)
{
	const struct evsel *throttled;

	dt_cursor__u64(&body); /* time */
	throttled = dt_map__get(&evlist->by_id, dt_cursor__u64(&body));
	dt_vec_for_each(evsel, &evlist->evsels)
		(*evsel)->nr_throttles += !throttled || (*evsel)->leader == throttled->leader;
}

void evlist__free(struct evlist *evlist)
{
	dt_vec_for_each(evsel, &evlist->evsels) {
		free((*evsel)->name);
		free((*evsel)->group_name);
		free(*evsel);
	}
	dt_vec__free(&evlist->evsels);
	dt_map__free(&evlist->by_id);
}

/* Without the M, each load that Arm's SPE traced is a sample of up to four events, or perf refuses.
 */
const char *evlist__decoding_option(const struct evlist *evlist)
{
	dt_vec_for_each(evsel, &evlist->evsels) {
		if ((*evsel)->name && dt_starts_with((*evsel)->name, "arm_spe"))
			return "--itrace=M";
	}
	return "--itrace";
}

bool evsel__has_sample_ids(const struct evsel *evsel)
{
	return evsel->flags & SAMPLE_ID_ALL;
}

bool evsel__is_dummy(const struct evsel *evsel)
{
	return evsel->type == PERF_TYPE_SOFTWARE && evsel->config == PERF_COUNT_SW_DUMMY;
}

bool evsel__is_timer(const struct evsel *evsel)
{
	return evsel->type == PERF_TYPE_SOFTWARE && evsel->config <= PERF_COUNT_SW_TASK_CLOCK;
}

u64 evsel__frequency(const struct evsel *evsel)
{
	return evsel->flags & FREQUENCY ? evsel->period : 0;
}

bool evsel__is_inherited(const struct evsel *evsel)
{
	return evsel->flags & INHERIT;
}

bool evsel__starts_at_exec(const struct evsel *evsel)
{
	return evsel->flags & ENABLE_ON_EXEC;
}

unsigned int evsel__precision(const struct evsel *evsel)
{
	return evsel->flags >> PRECISE_SHIFT & 3;
}

/* The hypervisor and guests are left out, since perf's versions differ in their defaults. */
u64 evsel__excluded_modes(const struct evsel *evsel)
{
	return evsel->flags & (EXCLUDE_USER | EXCLUDE_KERNEL | EXCLUDE_IDLE | EXCLUDE_HOST);
}

bool evsel__skids(const struct evsel *evsel, const struct dt_arch *arch, u64 data_src)
{
	struct dt_event event = {
		.arch = arch,
		.has_latencies = evsel->sample_type & PERF_SAMPLE_DATA_SRC &&
				 evsel->sample_type & PERF_SAMPLE_WEIGHT_TYPE,
		.type = evsel->type,
		.breakpoint_type = evsel->breakpoint_type,
		.config = evsel->config,
		.period = evsel->period,
		.precise_ip = evsel__precision(evsel),
		.has_frequency = evsel->flags & FREQUENCY,
	};

	return dt_event__is_late(&event, data_src & (PERF_MEM_OP_LOAD | PERF_MEM_OP_STORE));
}

bool evlist__has_mark(const struct evlist *evlist, enum event_mark mark)
{
	dt_vec_for_each(evsel, &evlist->evsels) {
		if ((*evsel)->marks & mark)
			return true;
	}
	return false;
}

u32 evlist__marked_number(const struct evlist *evlist, unsigned int shift, u32 mask)
{
	return evlist->evsels.count ? evlist->evsels.at[0]->marks >> shift & mask : 0;
}

bool evlist__excludes_kernel(const struct evlist *evlist)
{
	dt_vec_for_each(evsel, &evlist->evsels) {
		if (!((*evsel)->flags & EXCLUDE_KERNEL) && !evsel__is_dummy(*evsel))
			return false;
	}
	return true;
}
