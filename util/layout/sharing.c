// SPDX-License-Identifier: GPL-2.0-or-later
/* Decides which spots contend. */
#include "layout/findings.h"
#include "layout/shape.h"

/* Only the heaviest users of a spot are compared, and only so many spots of a group. */
#define MOST_USES 16
#define MOST_SPOTS 1024
#define LEAST_SAMPLES 4 /* of each side of a suspect */
/* Two threads divide two fields if each one's own outweighs the other's this much, multiplied. */
#define DIVIDED_RATIO 16
#define MALLOC_ALIGNMENT 16 /* objects that start elsewhere are too rare to suspect */
#define SMALL_LEAST_PERCENT 10
#define SOLE_WRITER_SHARE 0.9

struct judge {
	struct sharing *sharing;
	const struct usage *usage;
	struct joiner joiner;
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
		return a->key.address - b->key.address < b->size ||
		       b->key.address - a->key.address < a->size;
	return x->offset - y->offset < y->size || y->offset - x->offset < x->size;
}

static u64 object_address(const struct spot *spot)
{
	return spot->key.address - spot->heaviest->location->query.answer.offset;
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

static enum evidence weigh_pair(const struct spot *written, const struct use *writer,
				const struct spot *used, const struct use *user)
{
	if (!writer->writes || actor__equal(writer->actor, user->actor))
		return EVIDENCE_NONE;
	if (written->key.is_measured)
		return EVIDENCE_ADDRESS;
	if (writer->writes < LEAST_SAMPLES || user->samples < LEAST_SAMPLES ||
	    writer->last_time < user->first_time || user->last_time < writer->first_time)
		return EVIDENCE_NONE;
	if (written->key.is_line || (written->variable && written->key.tag == used->key.tag))
		return EVIDENCE_GLOBAL;
	if (written->key.field->name && are_divided(written, writer, used, user))
		return EVIDENCE_DIVIDED;
	if (written->heat.atomics * 2 > written->heat.writes)
		return EVIDENCE_ATOMIC;
	return written == used && user->writes >= LEAST_SAMPLES ? EVIDENCE_SMALL : EVIDENCE_NONE;
}

static enum evidence weigh(const struct spot *written, const struct spot *used)
{
	enum evidence best = EVIDENCE_NONE;

	for (size_t i = 0; i < DT_MIN(written->uses.count, MOST_USES); i++) {
		for (size_t j = 0; j < DT_MIN(used->uses.count, MOST_USES); j++) {
			enum evidence evidence =
				weigh_pair(written, &written->uses.at[i], used, &used->uses.at[j]);

			best = DT_MAX(best, evidence);
		}
	}
	return best;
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

static bool has_close_neighbours(const struct judge *j, const struct spot *spot)
{
	const struct field_usage *field = spot->key.field;
	u64 line = j->usage->line_size;

	return usage__percent(j->usage, spot->heat) >= SMALL_LEAST_PERCENT &&
	       (field->place.array_size ? field->place.array_size <= 2 * line :
					  field->name && dt_type__size(field->owner->type) < line);
}

static bool may_be_one_object(const struct spot *a, const struct spot *b)
{
	if (a->key.field->owner != b->key.field->owner)
		return false;
	return a->key.is_line ? object_address(a) == object_address(b) :
				!a->variable || !b->variable || a->key.tag == b->key.tag;
}

static void judge_pair(struct judge *j, struct spot *written, struct spot *used)
{
	enum evidence evidence = weigh(written, used);
	enum sharing_kind kind = overlap(written, used) ? SHARING_TRUE : SHARING_FALSE;

	if (!evidence)
		return;
	if (evidence >= EVIDENCE_DIVIDED && may_be_one_object(written, used))
		dt_map__set(&j->sharing->shared_types, (uintptr_t)written->key.field->owner,
			    written->key.field);
	if (!written->key.is_line) {
		/* What has addresses is judged in its line. What has no field is told apart by
		 * function. */
		if ((written->key.address && used->key.address) ||
		    (!written->key.field->name && written != used) ||
		    (kind == SHARING_FALSE && !may_share_line(j, written, used)) ||
		    (evidence == EVIDENCE_SMALL && !has_close_neighbours(j, written)))
			return;
		if (evidence == EVIDENCE_SMALL)
			kind = SHARING_UNCLEAR;
	}
	joiner__pair(&j->joiner, kind, evidence, written, used);
}

static void note_sole_writer(struct judge *j, const struct spot *spot)
{
	dt_vec_for_each(use, &spot->uses) {
		if (use->actor.thread && use->writes >= LEAST_SAMPLES &&
		    (double)use->writes >= SOLE_WRITER_SHARE * (double)spot->key.field->heat.writes)
			dt_map__set(&j->sharing->sole_writers, (uintptr_t)spot->key.field,
				    (void *)use->actor.thread);
	}
}

static void judge_group(struct judge *j, struct spot *first, struct spot *end)
{
	for (struct spot *written = first; written < end; written++) {
		for (struct spot *used = first; written->heat.writes && used < end; used++)
			judge_pair(j, written, used);
	}
	for (struct spot *spot = first; spot < end; spot++) {
		j->sharing->has_addresses |= spot->key.is_measured;
		j->sharing->has_hitm |= spot->key.is_measured && spot->hitms;
		if (!spot->key.is_line)
			note_sole_writer(j, spot);
		else if (spot->key.is_measured && spot->hitms && !spot->kinds)
			joiner__pair(&j->joiner, SHARING_UNCLEAR, EVIDENCE_HITM, spot, spot);
	}
}

static size_t count_actors(const struct dt_table *spots)
{
	struct dt_map seen = { 0 };
	size_t count;

	profile_for_each(struct spot, spot, spots) {
		dt_vec_for_each(use, &spot->uses)
			dt_map__set(&seen, (u64)use->actor.id * 2 + !use->actor.thread, spot);
	}
	count = seen.count;
	dt_map__free(&seen);
	return count;
}

void sharing__build(struct sharing *sharing, const struct usage *usage)
{
	struct judge j = { .sharing = sharing, .usage = usage };
	struct dt_table spots;

	*sharing = (struct sharing){ 0 };
	joiner__init(&j.joiner);
	spots__gather(&spots, usage);
	for (size_t first = 0, end; first < spots.count; first = end) {
		struct spot *group = dt_table__at(&spots, first);

		end = first + 1;
		while (end < spots.count && spot__is_beside(group, dt_table__at(&spots, end)))
			end++;
		judge_group(&j, group, group + DT_MIN(end - first, MOST_SPOTS));
	}
	joiner__finish(&j.joiner, sharing);
	sharing->nr_actors = count_actors(&spots);
	spots__free(&spots);
	dt_map__free(&j.alignments);
}

bool sharing__is_shared(const struct sharing *sharing, const struct type_usage *type)
{
	return dt_map__get(&sharing->shared_types, (uintptr_t)type) != NULL;
}

u64 sharing__sole_writer(const struct sharing *sharing, const struct field_usage *field)
{
	const struct thread *thread = dt_map__get(&sharing->sole_writers, (uintptr_t)field);

	return thread ? (u32)thread->tid + (u64)1 : 0;
}

static void finding__free(struct finding *finding)
{
	dt_vec_for_each(party, &finding->parties)
		dt_vec__free(&party->actors);
	dt_vec__free(&finding->parties);
}

void sharing__drop_small(struct sharing *sharing, const struct usage *usage, double percent)
{
	size_t kept = 0;

	dt_vec_for_each(finding, &sharing->findings) {
		if (finding->hitms || usage__percent(usage, finding->heat) >= percent)
			sharing->findings.at[kept++] = *finding;
		else
			finding__free(finding);
	}
	sharing->nr_dropped += sharing->findings.count - kept;
	sharing->findings.count = kept;
}

void sharing__free(struct sharing *sharing)
{
	dt_vec_for_each(finding, &sharing->findings)
		finding__free(finding);
	dt_vec__free(&sharing->findings);
	dt_map__free(&sharing->shared_types);
	dt_map__free(&sharing->sole_writers);
}
