// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/samples.h"

#include "record/sample-address.h"
#include "record/unwind.h"
#include "reduce/raw-records.h"

#include <linux/perf_event.h>

#define MAX_FRAMES 127 /* as in the kernel's own chains */
#define BEFORE_ADDRESS \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define BEFORE_CPU (BEFORE_ADDRESS | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)

struct reduction {
	struct sample_reducer *reducer;
	const struct perf_sample *sample;
	const struct process *process;
	u64 frames[MAX_FRAMES]; /* the user's */
	u32 nr_frames, marks;
	u64 address;
};

static bool has_all(const struct evsel *evsel, u64 fields)
{
	return (evsel->sample_type & fields) == fields;
}

static u16 marks_of(const struct sample_reducer *reducer, const struct evsel *evsel)
{
	u16 marks = 0;

	if (reducer->added.stack && has_all(evsel, PERF_SAMPLE_STACK_USER | PERF_SAMPLE_CALLCHAIN))
		marks |= EVENT_UNWOUND;
	if (has_all(evsel, PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU) &&
	    evsel->sample_type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR))
		marks |= EVENT_COMPUTES_ADDRESSES;
	return marks;
}

static u64 dropped_fields(const struct sample_reducer *reducer, const struct evsel *evsel)
{
	return evsel->sample_type & ((reducer->added.stack ? PERF_SAMPLE_STACK_USER : 0) |
				     (reducer->added.user_regs ? PERF_SAMPLE_REGS_USER : 0) |
				     (reducer->added.intr_regs ? PERF_SAMPLE_REGS_INTR : 0));
}

void reduce_event(const struct sample_reducer *reducer, const struct evsel *evsel,
		  struct raw_bytes *bytes)
{
	u64 dropped = dropped_fields(reducer, evsel),
	    marks = REDUCED_MAGIC | REDUCED_VERSION << REDUCED_VERSION_SHIFT |
		    marks_of(reducer, evsel);
	size_t size =
		DT_MAX(bytes->size, DT_MAX(ATTR_MARKS_AT + 8, sizeof(struct perf_event_attr)));
	struct perf_event_attr *attr = memcpy(dt_zalloc(size, 1), bytes->bytes, bytes->size);

	free(bytes->bytes);
	*bytes = (struct raw_bytes){ (char *)attr, DT_MAX(bytes->size, ATTR_MARKS_AT + 8) };
	attr->size = (u32)bytes->size;
	attr->sample_type &= ~dropped;
	if (dropped & PERF_SAMPLE_STACK_USER)
		attr->sample_stack_user = attr->exclude_callchain_user = 0;
	if (dropped & PERF_SAMPLE_REGS_USER)
		attr->sample_regs_user = 0;
	if (dropped & PERF_SAMPLE_REGS_INTR)
		attr->sample_regs_intr = 0;
	memcpy(bytes->bytes + ATTR_MARKS_AT, &marks, sizeof(marks));
}

static struct code_place place_in_region(const struct reduction *r, const struct region *region,
					 u64 address)
{
	if (!region || !region->file)
		return (struct code_place){ 0 };
	return code_files__place(
		r->reducer->files, region->file,
		(struct process_map){ r->process->pid, region->start, region->end, 0 },
		address - region->start + region->pgoff);
}

static struct code_place user_place(const struct reduction *r, u64 address)
{
	return place_in_region(r, process__code(r->process, address), address);
}

static bool find_rule(const void *context, u64 address, struct dt_frame_rule *rule)
{
	const struct reduction *r = context;
	const struct region *region = process__code(r->process, address);

	*rule = code_place__frame_rule(place_in_region(r, region, address));
	return region;
}

static void find_callers(struct reduction *r)
{
	r->nr_frames =
		perf_sample__unwind(r->sample, r->reducer->arch,
				    (struct unwind_source){ find_rule, r }, r->frames, MAX_FRAMES);
	/* A 32-bit program's registers are not read. */
	if (!r->nr_frames && r->sample->cpumode == PERF_RECORD_MISC_USER)
		r->frames[r->nr_frames++] = r->sample->ip;
}

/* A late sample on a function's first instruction is about the call, which may read a pointer. */
static bool is_at_entry(const struct reduction *r, struct code_place place)
{
	const struct dt_symbol *function =
		dt_object__function(place.file->dso->object, place.address);

	return r->nr_frames > 1 && r->reducer->arch->entry_cfa &&
	       r->sample->cpumode == PERF_RECORD_MISC_USER && function &&
	       function->start == place.address && r->frames[1] == r->sample->stack_top;
}

/* Were the instruction the wrong one, its register could hold anything, and so a secret. */
static bool is_plausible(const struct reduction *r, u64 address)
{
	return process__may_have(r->process, address) ||
	       (r->sample->cpumode == PERF_RECORD_MISC_KERNEL &&
		address >> 56 == r->sample->ip >> 56);
}

static void find_address(struct reduction *r, struct code_place place, bool is_late)
{
	const struct perf_sample *sample = r->sample;
	struct code_place caller =
		r->marks & SAMPLE_AT_ENTRY ? user_place(r, r->frames[1]) : (struct code_place){ 0 };
	const struct dt_address_row *row =
		caller.file == place.file ?
			code_files__address_row(r->reducer->files, caller, DT_SAMPLED_CALLEE) :
			code_files__address_row(r->reducer->files, place,
						is_late ? DT_SAMPLED_AFTER : DT_SAMPLED_AT);
	u64 computed =
		row && place.file ?
			perf_sample__compute_address(sample, place.file->dso->object->arch,
						     &row->expr, sample->ip - place.address) :
			0;

	if (!computed)
		return;
	if (row->is_next) {
		if (!sample->addr && is_plausible(r, computed))
			r->marks |= SAMPLE_HAS_NEXT | (u32)(computed / NEXT_UNIT)
							      << SAMPLE_NEXT_SHIFT;
	} else if (sample->addr) {
		r->marks |= SAMPLE_CHECKED;
		if (!perf_sample__agrees_with(sample, computed, row->size))
			r->marks |= SAMPLE_DIFFERS;
	} else if (is_plausible(r, computed)) {
		r->marks |= SAMPLE_COMPUTED;
		r->address = computed;
	}
}

static void add_word(struct dt_text *text, u64 word)
{
	dt_text__add_bytes(text, (const char *)&word, sizeof(word));
}

/*
 * In code without frame pointers, the kernel follows the program's data and reports it as frames.
 * So a chain ends at the first of the user's callers that is in no code.
 */
static void add_recorded_frames(const struct reduction *r, struct dt_cursor chain, bool is_user)
{
	for (bool is_first = true; dt_cursor__left(&chain);) {
		u64 word = dt_cursor__u64(&chain);

		if (word >= (u64)PERF_CONTEXT_MAX && !(is_user && !is_first)) {
			is_user = word == (u64)PERF_CONTEXT_USER;
		} else if (is_user) {
			if (!is_first && !process__code(r->process, word - 1))
				break;
			user_place(r, word - !is_first);
			is_first = false;
		} else if (r->sample->cpumode == PERF_RECORD_MISC_KERNEL) {
			code_files__kernel_place(r->reducer->files, word);
		}
		add_word(&r->reducer->result, word);
	}
}

static void add_chain(const struct reduction *r, struct dt_cursor recorded, bool is_user)
{
	struct dt_text *result = &r->reducer->result;
	size_t start = result->length;
	u64 count;

	add_word(result, 0);
	add_recorded_frames(r, recorded, is_user);
	if (r->nr_frames)
		add_word(result, (u64)PERF_CONTEXT_USER);
	dt_text__add_bytes(result, (const char *)r->frames, r->nr_frames * sizeof(u64));
	count = (result->length - start) / sizeof(u64) - 1;
	memcpy(result->bytes + start, &count, sizeof(count));
}

/* Copies the record up to a field whose values follow one word, and goes on after `end`. */
static void cut_field(struct dt_text *result, struct dt_cursor *rest, const u8 *values,
		      const u8 *end)
{
	dt_text__add_bytes(result, (const char *)rest->at,
			   (size_t)(values - sizeof(u64) - rest->at));
	rest->at = end;
}

/* The copy is followed by how much of it is valid, unless it is empty. */
static const u8 *end_of_stack(const struct perf_sample *sample)
{
	u64 size;

	memcpy(&size, sample->stack.at - sizeof(size), sizeof(size));
	return sample->stack.at + (size ? size + sizeof(u64) : 0);
}

static void finish_record(struct dt_text *result, struct dt_cursor rest)
{
	u16 size;

	dt_text__add_bytes(result, (const char *)rest.at, dt_cursor__left(&rest));
	size = (u16)result->length;
	memcpy(result->bytes + offsetof(struct perf_event_header, size), &size, sizeof(size));
}

static char *field_after(const struct reduction *r, u64 fields)
{
	return r->reducer->result.bytes + RECORD_HEADER_SIZE +
	       sizeof(u64) * (size_t)__builtin_popcountll(r->sample->evsel->sample_type & fields);
}

static void rewrite(const struct reduction *r, const struct record *record)
{
	const struct perf_sample *sample = r->sample;
	u64 dropped = dropped_fields(r->reducer, sample->evsel);
	struct dt_text *result = &r->reducer->result;
	struct dt_cursor rest = record__bytes(record);

	result->length = 0;
	if (has_all(sample->evsel, PERF_SAMPLE_CALLCHAIN)) {
		cut_field(result, &rest, sample->callchain.at, sample->callchain.end);
		add_chain(r, sample->callchain, false);
	}
	if (dropped & PERF_SAMPLE_REGS_USER)
		cut_field(result, &rest, sample->user_regs.words.at, sample->user_regs.words.end);
	if (dropped & PERF_SAMPLE_STACK_USER)
		cut_field(result, &rest, sample->stack.at, end_of_stack(sample));
	if (dropped & PERF_SAMPLE_REGS_INTR)
		cut_field(result, &rest, sample->regs.words.at, sample->regs.words.end);
	finish_record(result, rest);
	if (r->marks & SAMPLE_COMPUTED)
		memcpy(field_after(r, BEFORE_ADDRESS), &r->address, sizeof(r->address));
	if (has_all(sample->evsel, PERF_SAMPLE_CPU))
		memcpy(field_after(r, BEFORE_CPU) + sizeof(u32), &r->marks, sizeof(r->marks));
}

u64 reduce_sample(struct sample_reducer *reducer, const struct record *record,
		  const struct perf_sample *sample, struct process *process)
{
	struct reduction r = { reducer, sample, process, .address = sample->addr };
	bool is_late =
		!sample->is_exact && evsel__skids(sample->evsel, reducer->arch, sample->data_src);
	u16 marks = marks_of(reducer, sample->evsel);
	struct code_place place = { 0 };

	if (sample->cpumode == PERF_RECORD_MISC_USER)
		place = user_place(&r, sample->ip);
	else if (sample->cpumode == PERF_RECORD_MISC_KERNEL)
		place = code_files__kernel_place(reducer->files, sample->ip);
	if (marks & EVENT_UNWOUND)
		find_callers(&r);
	if (place.file && is_late && is_at_entry(&r, place))
		r.marks |= SAMPLE_AT_ENTRY;
	if (place.file && marks & EVENT_COMPUTES_ADDRESSES && !sample->is_fetch &&
	    perf_sample__has_timely_registers(sample, is_late))
		find_address(&r, place, is_late);
	if (r.address && sample->cpumode == PERF_RECORD_MISC_USER)
		r.marks |= process__page_mark(process, r.address);
	rewrite(&r, record);
	return r.address;
}

void reduce_deferred_chain(struct sample_reducer *reducer, const struct record *record,
			   const struct process *process)
{
	struct reduction r = { reducer, &(struct perf_sample){ 0 }, process, .nr_frames = 0 };
	struct dt_cursor rest = record__bytes(record), body = record->body, chain;

	dt_cursor__u64(&body); /* the cookie */
	chain = dt_cursor__split(&body, dt_cursor__u64(&body) * sizeof(u64));
	reducer->result.length = 0;
	if (!body.overrun) {
		cut_field(&reducer->result, &rest, chain.at, chain.end);
		add_chain(&r, chain, true);
	}
	finish_record(&reducer->result, rest);
}
