// SPDX-License-Identifier: GPL-2.0-or-later
/* What is said of a whole profile, before and after its findings. */
#include "cause/phases.h"
#include "view/diagnosis.h"
#include "view/phrases.h"

/* In percent of the profile. */
#define LITTLE 10
#define MUCH_UNKNOWN 25
#define MIN_SHARE 1.0
#define MAX_FUNCTION_NAME 32

static double percent_of_cause(const struct observations *seen, enum cause cause)
{
	return usage__percent(&seen->usage, seen->shares[cause]);
}

static double percent_curable(const struct observations *seen)
{
	return usage__percent(&seen->usage, observations__waiting(seen)) +
	       percent_of_cause(seen, CAUSE_PAGE_FAULT) + percent_of_cause(seen, CAUSE_ALLOCATOR);
}

/* With fewer samples, a finding of that share would have too few addresses to be seen. */
static bool has_little_to_gain(const struct observations *seen)
{
	u64 samples = 0;

	for (enum cause cause = 0; cause < NR_CAUSES; cause++)
		samples += seen->shares[cause].samples;
	return samples * LITTLE >= FEW_ADDRESSES * 100 && percent_curable(seen) < LITTLE &&
	       percent_of_cause(seen, CAUSE_UNKNOWN) < MUCH_UNKNOWN;
}

static void add_other_shares(struct dt_text *text, const struct observations *seen)
{
	static const struct {
		enum cause cause;
		const char *words;
	} others[] = { { CAUSE_PAGE_FAULT, "is in page faults" },
		       { CAUSE_ALLOCATOR, "is in the allocator" },
		       { CAUSE_WORKING, "is work" },
		       { CAUSE_UNKNOWN, "has no known cause" } };

	for (size_t i = 0; i < DT_COUNT(others); i++) {
		if (percent_of_cause(seen, others[i].cause) >= MIN_SHARE)
			dt_text__printf(text, ", %.0f%% %s",
					percent_of_cause(seen, others[i].cause), others[i].words);
	}
	dt_text__add(text, ".");
}

/* A user who may not sample the kernel still has its time counted. */
static u32 hidden_eighths(const struct session *session)
{
	return evlist__marked_number(&session->file.evlist, EVENT_KERNEL_SHIFT, EVENT_KERNEL_MASK);
}

void add_hidden_time(struct dt_text *text, const struct session *session)
{
	const struct evlist *evlist = &session->file.evlist;
	u32 eighths = hidden_eighths(session);

	if (eighths)
		dt_text__printf(
			text,
			"leaves out the kernel, which had over %u%% of the CPU time%s; root can sample it.",
			100 * eighths / 8,
			evlist__has_mark(evlist, EVENT_MANY_FAULTS) ?
				", and enough page faults to explain that" :
				"");
	if (eighths && evlist__has_mark(evlist, EVENT_MANY_FAULTS))
		dt_text__add(text,
			     " Keeping buffers that are freed, or huge pages, would save faults.");
}

void add_shares_of_time(struct dt_text *text, const struct observations *seen, bool hides_kernel,
			bool has_addresses)
{
	bool is_much_unknown = percent_of_cause(seen, CAUSE_UNKNOWN) >= MUCH_UNKNOWN;

	if (seen->usage.weighing.metric != METRIC_TIME) {
		dt_text__add(text, metric__caveat(seen->usage.weighing.metric));
		return;
	}
	dt_text__printf(text, "%.0f%% of the %stime %s for memory",
			usage__percent(&seen->usage, observations__waiting(seen)),
			hides_kernel ? "sampled " : "",
			is_much_unknown ? "is seen to wait" : "waits");
	add_other_shares(text, seen);
	if (hides_kernel)
		return;
	if (has_little_to_gain(seen))
		dt_text__add(
			text,
			" So there is little to gain from the data; 'perf report' shows the code.");
	else if (is_much_unknown && !has_addresses)
		dt_text__add(text,
			     " Causes need data addresses, which 'perf data-type record' gives.");
}

void add_shares_of_causes(struct dt_text *text, const struct observations *seen)
{
	const struct session *session = seen->usage.profile->session;
	bool hides_kernel = seen->usage.weighing.metric == METRIC_TIME && hidden_eighths(session);

	add_shares_of_time(text, seen, hides_kernel, session__has_addresses(session));
	if (!hides_kernel)
		return;
	dt_text__add(text, " That ");
	add_hidden_time(text, session);
}

void add_total_size(struct dt_text *text, const struct observations *seen)
{
	const u64 *sizes = seen->usage.profile->session->file.cache_sizes;

	if (!seen->evidences.span)
		return;
	if (seen->evidences.span <= sizes[1]) {
		dt_text__add(text, "The sampled data fits L2.");
		return;
	}
	dt_text__add(text, "The sampled data is spread over ");
	add_bytes(text, seen->evidences.span);
	for (unsigned int i = 1; i < MAX_CACHE_LEVELS && sizes[i]; i++) {
		dt_text__printf(text, i > 1 ? ", L%u " : " (L%u holds ", i + 1);
		add_bytes(text, sizes[i]);
	}
	dt_text__add(text, sizes[1] ? ")." : ".");
}

void add_phases(struct dt_text *text, const struct observations *seen)
{
	struct phases phases = observations__phases(seen);

	for (const struct phase *phase = phases.at; phase < phases.at + phases.count; phase++) {
		DT_SCOPED_TEXT name = { 0 };

		add_function(&name, phase->code);
		drop_arguments(&name);
		dt_text__cut(&name, MAX_FUNCTION_NAME);
		dt_text__printf(text, "%s until %.*f s in %s (",
				phase == phases.at ? "Phases:" : ";",
				phases.at[phases.count - 1].end < 2 ? 2 : 1, phase->end,
				dt_text__get(&name));
		if (phase->cause == CAUSE_PAGE_FAULT || phase->cause == CAUSE_ALLOCATOR)
			dt_text__printf(text, "%s)", cause__kind(phase->cause)->name);
		else
			dt_text__printf(text, "%.0f%% waits)",
					percent_of(phase->waiting, phase->samples));
	}
	dt_text__add(text, phases.count ? "." : "");
}

void add_scatter(struct dt_text *text, const struct observations *seen, struct sample_sum heaviest)
{
	if (seen->usage.weighing.metric == METRIC_TIME && percent_curable(seen) >= LITTLE &&
	    usage__percent(&seen->usage, heaviest) < LITTLE)
		dt_text__add(text,
			     "No finding has a tenth of the time, so no one cure gains much.");
}

void add_share_beyond_tlb(struct dt_text *text, double percent)
{
	if (percent >= LITTLE)
		dt_text__printf(
			text,
			"%.0f%% misses on more pages than the TLB holds, so huge pages may help too: ",
			percent);
}

void add_huge_page_hint(struct dt_text *text, const struct review *review)
{
	const struct evidence *heaviest;

	add_share_beyond_tlb(
		text, usage__percent(&review->seen.usage, review__beyond_tlb(review, &heaviest)));
	if (text->length && heaviest)
		add_huge_page_advice(text, heaviest, review->seen.usage.profile);
}

void add_whole(struct dt_text *text, const struct usage *usage)
{
	dt_text__add(text, dt_ends_with(text->bytes, " ") ? "Percentages are of " :
							    " Percentages are of ");
	add_samples(text, usage->samples, &usage->weighing.events);
	dt_text__add(text, " in ");
}

void add_overview(struct dt_text *text, const struct review *review)
{
	const struct observations *seen = &review->seen;
	const struct event_group *memory = &seen->usage.weighing.memory;
	u64 beside = 0;

	add_shares_of_causes(text, seen);
	dt_text__add(text, " ");
	add_scatter(text, seen, review__heaviest_finding(review));
	add_whole(text, &seen->usage);
	dt_text__add_printable(text, seen->usage.profile->session->file.path);
	for (unsigned int i = 0; i < memory->count; i++)
		beside += memory->members[i]->nr_samples;
	if (beside)
		dt_text__printf(text, ", beside %" PRIu64 " memory samples", beside);
	dt_text__add(text, ". ");
	add_total_size(text, seen);
	dt_text__add(text, dt_ends_with(text->bytes, " ") ? "" : " ");
	add_phases(text, seen);
	dt_text__cut(text, text->length - dt_ends_with(text->bytes, " "));
}
