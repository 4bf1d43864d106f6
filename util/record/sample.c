// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/sample.h"

#include <linux/perf_event.h>

/* Newer than the oldest kernel headers that we build with. */
#define SAMPLE_WEIGHT_STRUCT (1 << 24)
#define FORMAT_LOST (1 << 4)
#define BRANCH_HW_INDEX (1 << 17)
#define BRANCH_COUNTERS (1 << 19)

#define MAX_INSTRUCTION 15
#define FAULT_ON_FETCH 0x10 /* in x86's error code */
#define TRAILER_FIELDS                                                                 \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

static unsigned int count_bits(u64 bits)
{
	return (unsigned int)__builtin_popcountll(bits);
}

static u64 word_at(struct dt_cursor body, u64 index)
{
	dt_cursor__take(&body, index, 8);
	return dt_cursor__u64(&body);
}

static u64 word_from_end(struct dt_cursor body, u64 index)
{
	dt_cursor__take(&body, dt_cursor__left(&body) - index * 8, 1);
	return dt_cursor__u64(&body);
}

/* All events keep their id in one place, so the first event's layout finds it. */
static struct evsel *find_evsel(const struct evlist *evlist, const struct record *record)
{
	struct evsel *first = evlist->evsels.count ? evlist->evsels.at[0] : NULL;
	u64 type = first ? first->sample_type : 0, id;
	bool is_sample = record->type == PERF_RECORD_SAMPLE;

	if (evlist->evsels.count < 2 || !(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) ||
	    (!is_sample && !evsel__has_sample_ids(first)))
		return first;
	if (type & PERF_SAMPLE_IDENTIFIER)
		id = is_sample ? word_at(record->body, 0) : word_from_end(record->body, 1);
	else if (is_sample)
		id = word_at(record->body,
			     count_bits(type & (PERF_SAMPLE_IP | PERF_SAMPLE_TID |
						PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)));
	else
		id = word_from_end(record->body, 1 + count_bits(type & (PERF_SAMPLE_STREAM_ID |
									PERF_SAMPLE_CPU)));
	return id ? dt_map__get(&evlist->by_id, id) : first;
}

/* A field that every record of the kernel's may have; 0 if this one does not. */
static u64 common_field(const struct record *record, const struct evlist *evlist, u64 wanted)
{
	const struct evsel *evsel = find_evsel(evlist, record);
	u64 type = evsel ? evsel->sample_type : 0,
	    before = (wanted - 1) | PERF_SAMPLE_IDENTIFIER; /* in a sample */

	if (!(type & wanted))
		return 0;
	if (record->type == PERF_RECORD_SAMPLE)
		return word_at(record->body, count_bits(type & before));
	return evsel__has_sample_ids(evsel) ?
		       word_from_end(record->body, count_bits(type & TRAILER_FIELDS & -wanted)) :
		       0;
}

u64 record__time(const struct record *record, const struct evlist *evlist)
{
	return common_field(record, evlist, PERF_SAMPLE_TIME);
}

s32 record__pid(const struct record *record, const struct evlist *evlist)
{
	return (s32)(common_field(record, evlist, PERF_SAMPLE_TID) >> (record->body.swap ? 32 : 0));
}

static u64 field(struct dt_cursor *body, u64 is_present, u64 otherwise)
{
	return is_present ? dt_cursor__u64(body) : otherwise;
}

static unsigned int count_times(u64 read_format)
{
	return count_bits(read_format &
			  (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

static void parse_counters(struct perf_sample *sample, struct dt_cursor *body)
{
	u64 format = sample->evsel->read_format,
	    words = 1 + count_bits(format & (PERF_FORMAT_ID | FORMAT_LOST));

	sample->nr_counters = field(body, format & PERF_FORMAT_GROUP, 1);
	if (format & PERF_FORMAT_GROUP)
		dt_cursor__take(body, count_times(format), 8);
	else
		words += count_times(format);
	sample->counters = *body;
	dt_cursor__take(body, sample->nr_counters, words * 8);
	if (!(format & PERF_FORMAT_ID))
		sample->nr_counters = 0;
}

bool perf_sample__next_counter(struct perf_sample *sample, u64 *id, u64 *value)
{
	u64 format = sample->evsel->read_format;

	if (!sample->nr_counters)
		return false;
	sample->nr_counters--;
	*value = dt_cursor__u64(&sample->counters);
	if (!(format & PERF_FORMAT_GROUP))
		dt_cursor__take(&sample->counters, count_times(format), 8);
	*id = dt_cursor__u64(&sample->counters);
	field(&sample->counters, format & FORMAT_LOST, 0);
	return true;
}

static struct sampled_regs read_regs(struct dt_cursor *body, u64 is_present, u64 mask)
{
	u64 abi = field(body, is_present, PERF_SAMPLE_REGS_ABI_NONE);

	return (struct sampled_regs){ abi == PERF_SAMPLE_REGS_ABI_64 ? mask : 0,
				      dt_cursor__split(body, abi ? count_bits(mask) * 8 : 0) };
}

bool sampled_regs__get(const struct sampled_regs *regs, unsigned int number, u64 *value)
{
	if (!(regs->mask >> number & 1))
		return false;
	*value = word_at(regs->words, count_bits(regs->mask & (((u64)1 << number) - 1)));
	return true;
}

/* The fields of varying size between the raw data and the weight. */
static void read_dumps(struct perf_sample *sample, struct dt_cursor *body)
{
	const struct evsel *evsel = sample->evsel;
	u64 type = evsel->sample_type, size = field(body, type & PERF_SAMPLE_BRANCH_STACK, 0);
	struct dt_cursor branches;

	field(body, type & PERF_SAMPLE_BRANCH_STACK && evsel->branch_sample_type & BRANCH_HW_INDEX,
	      0);
	branches = dt_cursor__split(body, DT_MIN(size, UINT16_MAX) * BRANCH_ENTRY_SIZE);
	dt_cursor__take(body, size, evsel->branch_sample_type & BRANCH_COUNTERS ? 8 : 0);
	sample->calls = evsel->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK ?
				branches :
				dt_cursor__new(NULL, 0, false);
	sample->user_regs = read_regs(body, type & PERF_SAMPLE_REGS_USER, evsel->regs_user);
	size = field(body, type & PERF_SAMPLE_STACK_USER, 0);
	sample->stack = dt_cursor__split(body, size);
	/* The kernel says how much of it it could read. */
	size = field(body, size, 0);
	sample->stack.end = sample->stack.at + DT_MIN(size, dt_cursor__left(&sample->stack));
	sample->stack_top = word_at(sample->stack, 0);
}

/* The sample's own address is in the fault handler. That of the instruction is in its raw data. */
static void move_to_fault(struct perf_sample *sample)
{
	const struct tracepoint *fault = sample->tracepoint;

	sample->ip = tracepoint__number(fault, TRACE_IP, &sample->raw);
	sample->addr = tracepoint__number(fault, TRACE_ADDRESS, &sample->raw);
	sample->is_fetch =
		tracepoint__number(fault, TRACE_ERROR_CODE, &sample->raw) & FAULT_ON_FETCH;
	sample->cpumode =
		fault->kind == TRACE_USER_FAULT ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL;
}

static void interpret(struct perf_sample *sample, const struct perf_file *file)
{
	const struct evsel *evsel = sample->evsel;

	sample->is_fetch = sample->addr && sample->addr - sample->ip < MAX_INSTRUCTION &&
			   evsel->type == PERF_TYPE_SOFTWARE && !(sample->marks & SAMPLE_COMPUTED);
	/* The chain is then the user's mark, the instruction, and that word. */
	if (sample->marks & SAMPLE_AT_ENTRY)
		sample->stack_top = word_at(sample->callchain, 2);
	sample->tracepoint =
		evsel->type == PERF_TYPE_TRACEPOINT && evsel->sample_type & PERF_SAMPLE_RAW ?
			tracepoints__find(&file->tracepoints, evsel->config) :
			NULL;
	if (sample->tracepoint && !tracepoint__is_kmem(sample->tracepoint))
		move_to_fault(sample);
}

const char *perf_sample__parse(struct perf_sample *sample, const struct perf_file *file,
			       const struct record *record)
{
	const struct evlist *evlist = &file->evlist;
	struct evsel *evsel = find_evsel(evlist, record);
	struct dt_cursor body = record->body;
	u64 type, depth;

	sample->evsel = evsel;
	if (!evsel)
		return evlist->evsels.count ? NULL : "a sample comes before any event is described";
	type = evsel->sample_type;
	sample->cpumode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	sample->is_exact = sample->is_precise = record->misc & PERF_RECORD_MISC_EXACT_IP;
	sample->pid = sample->tid = sample->cpu = -1;
	sample->nr_counters = sample->marks = 0;
	field(&body, type & PERF_SAMPLE_IDENTIFIER, 0);
	sample->ip = field(&body, type & PERF_SAMPLE_IP, 0);
	if (type & PERF_SAMPLE_TID) {
		sample->pid = (s32)dt_cursor__u32(&body);
		sample->tid = (s32)dt_cursor__u32(&body);
	}
	sample->time = field(&body, type & PERF_SAMPLE_TIME, 0);
	sample->addr = field(&body, type & PERF_SAMPLE_ADDR, 0);
	field(&body, type & PERF_SAMPLE_ID, 0);
	field(&body, type & PERF_SAMPLE_STREAM_ID, 0);
	if (type & PERF_SAMPLE_CPU) {
		sample->cpu = (s32)dt_cursor__u32(&body);
		sample->marks = dt_cursor__u32(&body) * !!evsel->reduced_version;
	}
	sample->period = field(&body, type & PERF_SAMPLE_PERIOD, evsel->period);
	if (type & PERF_SAMPLE_READ)
		parse_counters(sample, &body);
	depth = field(&body, type & PERF_SAMPLE_CALLCHAIN, 0);
	sample->callchain = dt_cursor__split(&body, DT_MIN(depth, UINT16_MAX) * 8);
	sample->raw = dt_cursor__split(&body, type & PERF_SAMPLE_RAW ? dt_cursor__u32(&body) : 0);
	read_dumps(sample, &body);
	sample->weight = field(&body, type & (PERF_SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT), 0);
	if (type & SAMPLE_WEIGHT_STRUCT)
		sample->weight = (u32)sample->weight;
	sample->data_src = field(&body, type & PERF_SAMPLE_DATA_SRC, 0);
	field(&body, type & PERF_SAMPLE_TRANSACTION, 0);
	sample->regs = read_regs(&body, type & PERF_SAMPLE_REGS_INTR, evsel->regs_intr);
	field(&body, type & PERF_SAMPLE_PHYS_ADDR, 0);
	sample->cgroup = field(&body, type & PERF_SAMPLE_CGROUP, 0);
	interpret(sample, file);
	return body.overrun || sample->raw.overrun ? "a sample is shorter than its event says" :
						     NULL;
}
