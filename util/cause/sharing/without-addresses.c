// SPDX-License-Identifier: GPL-2.0-or-later
/* What can be said of sharing from a recording with neither data addresses nor registers. */
#include "abi/layout.h"
#include "cause/sharing/findings.h"

/* Only the heaviest users of a range are compared, and only so many ranges of a group. */
#define MAX_USES 16
#define MAX_RANGES 1024
#define MIN_SAMPLES 4 /* of each side of a suspect */
/* Two threads divide two fields if each one's own outweighs the other's this much, multiplied. */
#define DIVIDED_RATIO 16
#define MALLOC_ALIGNMENT 16 /* objects that start elsewhere are too rare to suspect */

struct judge {
	struct sharing *sharing;
	const struct usage *usage;
	struct joiner *joiner;
	struct dt_map alignments;
};

static struct use use_by(const struct line_range *range, struct accessor accessor)
{
	dt_vec_for_each(use, &range->uses) {
		if (accessor__equal(use->accessor, accessor))
			return *use;
	}
	return (struct use){ 0 };
}

static bool overlap(const struct line_range *a, const struct line_range *b)
{
	const struct field_span *x = &a->key.field->span, *y = &b->key.field->span;

	if (a->key.is_line)
		return line_range__overlaps(a, b);
	return x->offset - y->offset < y->size || y->offset - x->offset < x->size;
}

/* With objects of their own, threads that run the same code would use the fields alike. */
static bool are_divided(const struct line_range *written, const struct use *writer,
			const struct line_range *used, const struct use *user)
{
	double own = (double)writer->writes * (double)user->samples;

	if (written == used)
		return (double)(user->writes + 1) * (double)(writer->samples - writer->writes + 1) *
			       DIVIDED_RATIO <=
		       (double)writer->writes * (double)(user->samples - user->writes);
	return (double)(use_by(written, user->accessor).writes + 1) *
		       (double)(use_by(used, writer->accessor).samples + 1) * DIVIDED_RATIO <=
	       own;
}

static bool may_contend(const struct use *writer, const struct use *user)
{
	return use__can_contend(writer, user) && writer->writes >= MIN_SAMPLES &&
	       user->samples >= MIN_SAMPLES && writer->last_time >= user->first_time &&
	       user->last_time >= writer->first_time;
}

/* `is_busy` is set if the two run at the same time, whatever that means. */
static enum grounds weigh(const struct line_range *written, const struct line_range *used,
			  bool *is_busy)
{
	for (size_t i = 0; i < DT_MIN(written->uses.count, MAX_USES); i++) {
		for (size_t j = 0; j < DT_MIN(used->uses.count, MAX_USES); j++) {
			const struct use *writer = &written->uses.at[i], *user = &used->uses.at[j];

			if (!may_contend(writer, user))
				continue;
			*is_busy = true;
			if (written->key.is_line ||
			    (written->variable && written->key.tag == used->key.tag))
				return GROUNDS_GLOBAL;
			if (written->key.field->name && are_divided(written, writer, used, user))
				return GROUNDS_DIVIDED;
		}
	}
	return GROUNDS_NONE;
}

static bool may_share_line(struct judge *j, const struct line_range *a, const struct line_range *b)
{
	const struct line_range *low = a->key.field->span.offset < b->key.field->span.offset ? a :
											       b,
				*high = low == a ? b : a;
	u64 alignment = type_alignment(&j->alignments, a->key.field->owner->type);

	return high->key.field->span.offset <
	       first_offset_apart(low->key.field->span.offset + low->key.field->span.size,
				  DT_MAX(alignment, MALLOC_ALIGNMENT), j->usage->line_size);
}

static bool may_be_one_object(const struct line_range *a, const struct line_range *b)
{
	return a->key.field->owner == b->key.field->owner &&
	       (!a->variable || !b->variable || a->key.tag == b->key.tag);
}

static void judge_pair(struct judge *j, struct line_range *written, struct line_range *used)
{
	bool is_busy = false;
	struct pairing pairing = { overlap(written, used) ? SHARING_TRUE : SHARING_FALSE,
				   weigh(written, used, &is_busy), written, used, .count = 1 };

	if (!pairing.grounds && is_busy && written == used)
		j->sharing->unjudged += sample_sum__weight(written->sum);
	if (!pairing.grounds)
		return;
	if (may_be_one_object(written, used))
		written->key.field->owner->facts.is_shared = true;
	/* A global is judged in its line. What has no field is told apart by function. */
	if (!written->key.is_line &&
	    ((written->key.address && used->key.address) ||
	     (!written->key.field->name && written != used) ||
	     (pairing.kind == SHARING_FALSE && !may_share_line(j, written, used))))
		return;
	pairing.placement.kind = pairing.kind == SHARING_TRUE ? PLACED_IN_SAME_BYTES :
				 may_be_one_object(written, used) && written->key.field->name ?
								PLACED_IN_ONE_OBJECT :
								PLACED_BY_CHANCE;
	joiner__pair(j->joiner, &pairing);
}

void sharing__find_suspects(struct sharing *sharing, const struct usage *usage,
			    const struct dt_table *ranges, struct joiner *joiner)
{
	struct judge j = { .sharing = sharing, .usage = usage, .joiner = joiner };

	for (size_t first = 0, end; first < ranges->count; first = end) {
		struct line_range *group = dt_table__at(ranges, first), *last;

		for (end = first + 1; end < ranges->count &&
				      line_range__is_beside(group, dt_table__at(ranges, end));)
			end++;
		last = group + DT_MIN(end - first, MAX_RANGES);
		for (struct line_range *written = group; written < last; written++) {
			for (struct line_range *used = group; written->sum.writes && used < last;
			     used++)
				judge_pair(&j, written, used);
		}
	}
	dt_map__free(&j.alignments);
}
