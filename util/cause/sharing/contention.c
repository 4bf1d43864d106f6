// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells false from true sharing in each line that contenders use at once, and finds the cure that
 * fits.
 */
#include "cause/sharing/findings.h"
#include "cause/sharing/interleaving.h"
#include "hist/objects.h"

/* One part in this many is too small to count: of a range's writes or meetings, or of a line's
 * samples. */
#define STRAY 20
#define MINOR 10
/* With one writer, the others must have this part of the samples for the sharing to cost. */
#define READERS_SHARE 4

/* What is known of a range beside its uses. */
struct writers {
	unsigned int nr_writers;
	bool is_shared; /* contenders meet in these very bytes */
};

struct judge {
	struct sharing *sharing;
	const struct usage *usage;
	struct joiner *joiner;
	struct interleaving interleaving;
	struct writers writers[MAX_LINE_RANGES];
	u64 samples; /* of the line */
};

static bool is_writer(const struct line_range *range, const struct use *use)
{
	return use->writes && use->writes * STRAY * range->uses.count >= range->sum.writes;
}

static bool have_common_writer(const struct line_range *a, const struct line_range *b)
{
	dt_vec_for_each(own, &a->uses) {
		dt_vec_for_each(their, &b->uses) {
			if (accessor__equal(own->accessor, their->accessor) && is_writer(a, own) &&
			    is_writer(b, their))
				return true;
		}
	}
	return false;
}

static struct writers find_writers(const struct interleaving *interleaving, unsigned int index)
{
	const struct line_range *range = &interleaving->ranges[index];
	struct writers writers = { 0 };
	u64 same = 0, all = 0;

	dt_vec_for_each(use, &range->uses)
		writers.nr_writers += is_writer(range, use);
	for (unsigned int i = 0; i < interleaving->count; i++) {
		all += interleaving->meetings[index][i];
		if (line_range__overlaps(range, &interleaving->ranges[i]) &&
		    (range->sum.writes || interleaving->ranges[i].sum.writes))
			same += interleaving->meetings[index][i];
	}
	writers.is_shared = same >= MIN_MEETINGS && same * STRAY >= all;
	return writers;
}

/* Whether the users of the victim would be spared their misses if the written range were elsewhere.
 */
static bool is_false_sharing(const struct judge *j, unsigned int written, unsigned int victim)
{
	const struct line_range *cause = &j->interleaving.ranges[written],
				*other = &j->interleaving.ranges[victim];
	const struct writers *own = &j->writers[written], *their = &j->writers[victim];

	if (!cause->sum.writes || line_range__overlaps(cause, other) ||
	    j->interleaving.meetings[written][victim] < MIN_MEETINGS)
		return false;
	/* A lock and what it guards belong together. */
	if (own->is_shared && own->nr_writers > 1)
		return their->nr_writers < 2 && cause->path != other->path &&
		       other->sum.samples * MINOR >= j->samples;
	if (!have_common_writer(cause, other))
		return true;
	/* So do the parts of a message. */
	return !their->is_shared &&
	       (their->nr_writers > 1 ||
		(cause->path != other->path && cause->sum.writes > MINOR * other->sum.writes));
}

/* A queue's slots have one writer and one reader each, and are only handed on. */
static bool is_true_sharing(const struct judge *j, unsigned int index)
{
	const struct line_range *range = &j->interleaving.ranges[index];
	u64 read_by_others = 0;

	if (!j->writers[index].is_shared || j->writers[index].nr_writers > 1 || range->hitms)
		return j->writers[index].is_shared;
	dt_vec_for_each(use, &range->uses)
		read_by_others += is_writer(range, use) ? 0 : use->samples;
	return read_by_others * READERS_SHARE >= range->sum.samples &&
	       !strstr(range->path->name, "[]");
}

/* An index hides where its struct starts. The other range's object either has the element, or is a
 * neighbour. */
static enum placement_kind beside_array(const struct line_range *element, u64 other_start)
{
	const struct field_span *span = &element->key.field->span;

	return element->key.address - other_start - span->array_start < span->array_size ?
		       PLACED_IN_ONE_OBJECT :
		       PLACED_IN_NEIGHBOURS;
}

static struct placement find_placement(const struct judge *j, const struct line_range *a,
				       const struct line_range *b)
{
	struct in_object own = usage__in_object(j->usage, a->heaviest),
			 their = usage__in_object(j->usage, b->heaviest);
	u64 line = j->usage->line_size, start = a->key.address - own.offset;
	struct placement placement = { PLACED_BY_CHANCE, own.type, own.size, start % line };
	bool is_one_type = a->key.field->owner == b->key.field->owner && a->key.field->name;

	if (a->key.tag != b->key.tag && a->key.tag && b->key.tag)
		return placement;
	if (own.is_element && !their.is_element)
		return find_placement(j, b, a);
	if (own.type && their.type ?
		    dt_type__merge_key(own.type) == dt_type__merge_key(their.type) :
		    a->path == b->path)
		placement.kind = start == b->key.address - their.offset ? PLACED_IN_ONE_OBJECT :
									  PLACED_IN_NEIGHBOURS;
	else if (is_one_type)
		placement.kind = own.is_element ? PLACED_IN_ONE_OBJECT : beside_array(b, start);
	if (placement.kind == PLACED_IN_NEIGHBOURS && !(own.size % line))
		placement.kind = PLACED_IN_MISALIGNED;
	return placement;
}

static void pair(struct judge *j, enum sharing_kind kind, unsigned int a, unsigned int b)
{
	struct line_range *own = &j->interleaving.ranges[a], *other = &j->interleaving.ranges[b];
	struct pairing pairing = { kind,
				   GROUNDS_ADDRESS,
				   own,
				   other,
				   { .kind = PLACED_IN_SAME_BYTES },
				   DT_MAX(j->interleaving.meetings[a][b], 1) };

	if (kind == SHARING_FALSE)
		pairing.placement = find_placement(j, own, other);
	if (pairing.placement.kind == PLACED_IN_ONE_OBJECT || kind == SHARING_TRUE)
		own->key.field->owner->facts.is_shared = true;
	joiner__pair(j->joiner, &pairing);
}

static void judge_line(struct judge *j)
{
	const struct interleaving *interleaving = &j->interleaving;
	unsigned int first_true = MAX_LINE_RANGES;

	j->samples = 0;
	for (unsigned int i = 0; i < interleaving->count; i++) {
		j->writers[i] = find_writers(interleaving, i);
		j->samples += interleaving->ranges[i].sum.samples;
	}
	for (unsigned int i = 0; i < interleaving->count; i++) {
		for (unsigned int k = 0; k < interleaving->count; k++) {
			if (is_false_sharing(j, i, k))
				pair(j, SHARING_FALSE, i, k);
		}
		if (is_true_sharing(j, i)) {
			first_true = DT_MIN(first_true, i);
			pair(j, SHARING_TRUE, first_true, i);
		}
	}
	for (unsigned int i = 0; i < interleaving->count; i++) {
		if (interleaving->ranges[i].hitms >= MIN_MEETINGS && !interleaving->ranges[i].kinds)
			pair(j, SHARING_UNCLEAR, i, i);
	}
}

/* Each range holds a line, by time. Its middle sample stands for it. */
static void note_near_miss(struct judge *j, const struct access *first, const struct access *second,
			   const struct access *end)
{
	const struct access *a = first + (second - first) / 2, *b = second + (end - second) / 2;
	const struct hit *x = profile__hit_of(j->usage->profile, a),
			 *y = profile__hit_of(j->usage->profile, b);
	u64 samples = (u64)DT_MIN(second - first, end - second);
	struct in_object own, their;

	if (samples < DT_MAX(FEW_ADDRESSES, j->sharing->near_miss.samples) ||
	    a->space != b->space || b->address - a->address >= j->usage->line_size ||
	    first->time > end[-1].time || second->time > second[-1].time || !x->location ||
	    !y->location || hit__path(x) != hit__path(y) || x->key.thread == y->key.thread ||
	    (x->key.cpu == y->key.cpu && x->key.cpu != ANY_CPU) ||
	    !(x->location->answer.writes || dt_answer__addressing(&x->location->answer)->updates))
		return;
	own = usage__in_object(j->usage, x);
	their = usage__in_object(j->usage, y);
	if (own.type && own.size < j->usage->line_size &&
	    a->address - own.offset != b->address - their.offset)
		j->sharing->near_miss =
			(struct near_miss){ hit__path(x), b->address - a->address, samples };
}

void sharing__judge_addresses(struct sharing *sharing, const struct usage *usage,
			      struct joiner *joiner)
{
	const struct accesses *accesses = &usage->profile->accesses;
	const struct access *end = accesses->all.at + accesses->all.count;
	struct judge j = { .sharing = sharing, .usage = usage, .joiner = joiner };

	interleaving__init(&j.interleaving, usage);
	for (const struct access *first = accesses->all.at, *before = NULL, *next; first < end;
	     before = first, first = next) {
		for (next = first + 1;
		     next < end && access__is_beside(first, next, usage->line_size);)
			next++;
		if (interleaving__read(&j.interleaving, usage, first, next))
			judge_line(&j);
		else if (before)
			note_near_miss(&j, before, first, next);
	}
	interleaving__free(&j.interleaving);
}
