// SPDX-License-Identifier: GPL-2.0-or-later
/* What can be said of sharing from a recording with neither data addresses nor registers. */
#include "layout/findings.h"
#include "layout/shape.h"

/* Only the heaviest users of a spot are compared, and only so many spots of a group. */
#define MOST_USES 16
#define MOST_SPOTS 1024
#define LEAST_SAMPLES 4 /* of each side of a suspect */
/* Two threads divide two fields if each one's own outweighs the other's this much, multiplied. */
#define DIVIDED_RATIO 16
#define MALLOC_ALIGNMENT 16 /* objects that start elsewhere are too rare to suspect */

struct judge {
	struct sharing *sharing;
	const struct usage *usage;
	struct joiner *joiner;
	struct dt_map alignments;
};

static struct use use_by(const struct spot *spot, struct actor actor)
{
	dt_vec_for_each(use, &spot->uses) {
		if (actor__equal(use->actor, actor))
			return *use;
	}
	return (struct use){ 0 };
}

static bool overlap(const struct spot *a, const struct spot *b)
{
	const struct place *x = &a->key.field->place, *y = &b->key.field->place;

	if (a->key.is_line)
		return spot__overlaps(a, b);
	return x->offset - y->offset < y->size || y->offset - x->offset < x->size;
}

/* With objects of their own, threads that run the same code would use the fields alike. */
static bool are_divided(const struct spot *written, const struct use *writer,
			const struct spot *used, const struct use *user)
{
	double own = (double)writer->writes * (double)user->samples;

	if (written == used)
		return (double)(user->writes + 1) * (double)(writer->samples - writer->writes + 1) *
			       DIVIDED_RATIO <=
		       (double)writer->writes * (double)(user->samples - user->writes);
	return (double)(use_by(written, user->actor).writes + 1) *
		       (double)(use_by(used, writer->actor).samples + 1) * DIVIDED_RATIO <=
	       own;
}

static bool may_contend(const struct use *writer, const struct use *user)
{
	return use__is_rival(writer, user) && writer->writes >= LEAST_SAMPLES &&
	       user->samples >= LEAST_SAMPLES && writer->last_time >= user->first_time &&
	       user->last_time >= writer->first_time;
}

/* `is_busy` is set if the two run at the same time, whatever that means. */
static enum evidence weigh(const struct spot *written, const struct spot *used, bool *is_busy)
{
	for (size_t i = 0; i < DT_MIN(written->uses.count, MOST_USES); i++) {
		for (size_t j = 0; j < DT_MIN(used->uses.count, MOST_USES); j++) {
			const struct use *writer = &written->uses.at[i], *user = &used->uses.at[j];

			if (!may_contend(writer, user))
				continue;
			*is_busy = true;
			if (written->key.is_line ||
			    (written->variable && written->key.tag == used->key.tag))
				return EVIDENCE_GLOBAL;
			if (written->key.field->name && are_divided(written, writer, used, user))
				return EVIDENCE_DIVIDED;
		}
	}
	return EVIDENCE_NONE;
}

static bool may_share_line(struct judge *j, const struct spot *a, const struct spot *b)
{
	const struct spot *low = a->key.field->place.offset < b->key.field->place.offset ? a : b,
			  *high = low == a ? b : a;
	u64 alignment = type_alignment(&j->alignments, a->key.field->owner->type);

	return high->key.field->place.offset <
	       first_offset_apart(low->key.field->place.offset + low->key.field->place.size,
				  DT_MAX(alignment, MALLOC_ALIGNMENT), j->usage->line_size);
}

static bool may_be_one_object(const struct spot *a, const struct spot *b)
{
	return a->key.field->owner == b->key.field->owner &&
	       (!a->variable || !b->variable || a->key.tag == b->key.tag);
}

static void judge_pair(struct judge *j, struct spot *written, struct spot *used)
{
	bool is_busy = false;
	struct pairing pairing = { overlap(written, used) ? SHARING_TRUE : SHARING_FALSE,
				   weigh(written, used, &is_busy), written, used, .count = 1 };

	if (!pairing.evidence && is_busy && written == used)
		j->sharing->unjudged += heat__weight(written->heat);
	if (!pairing.evidence)
		return;
	if (may_be_one_object(written, used))
		dt_map__set(&j->sharing->shared_types, (uintptr_t)written->key.field->owner,
			    written->key.field);
	/* A global is judged in its line. What has no field is told apart by function. */
	if (!written->key.is_line &&
	    ((written->key.address && used->key.address) ||
	     (!written->key.field->name && written != used) ||
	     (pairing.kind == SHARING_FALSE && !may_share_line(j, written, used))))
		return;
	pairing.cure.kind = pairing.kind == SHARING_TRUE ? CURE_SPLIT :
			    may_be_one_object(written, used) && written->key.field->name ?
							   CURE_PART :
							   CURE_SEPARATE;
	joiner__pair(j->joiner, &pairing);
}

void sharing__find_suspects(struct sharing *sharing, const struct usage *usage,
			    const struct dt_table *spots, struct joiner *joiner)
{
	struct judge j = { .sharing = sharing, .usage = usage, .joiner = joiner };

	for (size_t first = 0, end; first < spots->count; first = end) {
		struct spot *group = dt_table__at(spots, first), *last;

		for (end = first + 1;
		     end < spots->count && spot__is_beside(group, dt_table__at(spots, end));)
			end++;
		last = group + DT_MIN(end - first, MOST_SPOTS);
		for (struct spot *written = group; written < last; written++) {
			for (struct spot *used = group; written->heat.writes && used < last; used++)
				judge_pair(&j, written, used);
		}
	}
	dt_map__free(&j.alignments);
}
