// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/summary.h"

#include "view/diagnosis.h"

/* A row that has a share of all recordings has at least that share of one. */
#define MIN_DESCRIBED_PERCENT 0.2

struct adder {
	struct merged_summary *merged;
	const struct review *review;
	struct source_cache sources;
	bool has_named;
};

void merged_summary__init(struct merged_summary *merged, const struct profile_options *options,
			  bool wants_all, bool wants_json)
{
	*merged = (struct merged_summary){
		.wants_all = wants_all,
		.wants_json = wants_json,
		.summary = { options, &merged->seen, .shares = merged->shares },
	};
	merged_summary__init_json(merged);
}

struct merged_part *merged_part__root(struct merged_part *part)
{
	while (part->parent)
		part = part->parent;
	return part;
}

static void mark_recordings(struct merged_part *root, size_t word, u64 bits)
{
	while (root->recordings.count <= word)
		dt_vec__add(&root->recordings, 0);
	root->recordings.at[word] |= bits;
}

static void drop_words(struct merged_part *part)
{
	summary_row__free(&part->row);
	json_object_put(part->json);
	part->json = NULL;
}

/* Either may be NULL. Returns the root of both, which is the one with the better words. */
static struct merged_part *join(struct merged_part *root, struct merged_part *other)
{
	if (!root || root == other)
		return other;
	if (other->heaviest > root->heaviest || (other->recording && !root->recording))
		return join(other, root);
	other->parent = root;
	sample_sum__add(&root->row.sum, other->row.sum);
	for (size_t i = 0; i < other->recordings.count; i++)
		mark_recordings(root, i, other->recordings.at[i]);
	dt_vec__free(&other->recordings);
	drop_words(other);
	return root;
}

/* Returns its root. */
static struct merged_part *add_part(struct merged_summary *m, u64 name, const struct path *path,
				    struct sample_sum sum)
{
	struct merged_part *part = dt_map__get(&m->by_name, name);

	if (!part) {
		part = dt_arena__alloc(&m->names.arena, 1, sizeof(*part));
		part->path = kept_names__text(&m->names, path->name);
		part->full_path = kept_names__text(&m->names, path->full_name);
		part->serial = m->parts.count;
		dt_map__set(&m->by_name, name, part);
		dt_vec__add(&m->parts, part);
	}
	totals__count(&m->totals, &part->sum, sum);
	return merged_part__root(part);
}

static struct merged_part *add_parts(struct adder *a, const struct diagnosis *d)
{
	struct merged_part *root = NULL;

	dt_vec_for_each(e, &d->parts)
		root = join(root, add_part(a->merged, evidence__group_name(*e, &a->review->seen),
					   (*e)->key.path, (*e)->sum));
	/* Sharing that is only suspected has no parts, and must not add to sharing that was seen.
	 */
	for (size_t i = 0; !d->parts.count && i < d->finding->fields.count; i++) {
		const struct finding_field *field = &d->finding->fields.at[i];
		u64 name = dt_hash_text(dt_hash_text(0, finding__title(d->finding)),
					field->path->full_name);

		root = join(root, add_part(a->merged, name, field->path, field->sum));
	}
	return root;
}

static void take_words(struct adder *a, struct merged_part *root, struct summary_row row)
{
	const struct cure *cure = row.cure;
	struct merged_summary *m = a->merged;

	row.sum = root->row.sum;
	drop_words(root);
	root->row = row;
	root->recording =
		kept_names__text(&m->names, a->review->seen.usage.profile->session->file.path);
	summary_row__describe(&root->row, &a->review->seen, &a->sources);
	if (!m->wants_json || row.kind != ROW_FINDING || !cure->diagnosis.parts.count)
		return;
	root->json = json_object_new_object();
	json_put_diagnosis(root->json, cure, a->review, &a->sources);
}

static void add_cure(struct adder *a, const struct cure *cure)
{
	struct merged_summary *m = a->merged;
	struct merged_part *root = add_parts(a, &cure->diagnosis);
	struct summary_row row = summary_row__of(cure);
	exact_weight weight = sample_sum__scaled(row.sum, m->totals.scale).weight;
	size_t number = m->totals.nr_recordings - 1;
	bool may_be_shown = m->wants_all || row.is_sharing ||
			    diagnosis__percent(&cure->diagnosis) >= MIN_DESCRIBED_PERCENT ||
			    (row.kind == ROW_NAMED && !a->has_named);

	a->has_named |= row.kind == ROW_NAMED;
	totals__count(&m->totals, &root->row.sum, row.sum);
	mark_recordings(root, number / 64, (u64)1 << number % 64);
	if (!may_be_shown || (root->recording && weight <= root->heaviest))
		return;
	root->heaviest = weight;
	take_words(a, root, row);
}

static void add_huge_pages(struct merged_summary *m, const struct review *review)
{
	const struct evidence *heaviest;
	struct sample_sum sum =
		sample_sum__scaled(review__beyond_tlb(review, &heaviest), m->totals.scale);

	sample_sum__add(&m->beyond_tlb, sum);
	if (!heaviest || sum.weight <= m->advised_weight)
		return;
	m->advised_weight = sum.weight;
	dt_text__cut(&m->huge_page_advice, 0);
	add_huge_page_advice(&m->huge_page_advice, heaviest, review->seen.usage.profile);
}

static void add_notes(struct merged_summary *m, const struct usage *usage)
{
	const struct session *session = usage->profile->session;
	DT_SCOPED_TEXT hidden = { 0 };
	struct notes notes = { 0 };

	if (usage->weighing.metric == METRIC_TIME)
		add_hidden_time(&hidden, session);
	if (hidden.length)
		dt_vec__add(&notes.all, dt_format("%s %.*s", session->file.path,
						  (int)hidden.length - 1, hidden.bytes));
	m->hides_kernel |= hidden.length;
	m->lacks_addresses |= !session__has_addresses(session);
	notes__collect(&notes, usage->profile);
	merged_notes__add(&m->notes, &notes, session->file.path);
}

bool merged_summary__add(struct merged_summary *merged, const struct review *review,
			 struct dt_error *error)
{
	struct adder a = { .merged = merged, .review = review };

	if (!totals__add(&merged->totals, &review->seen.usage, error))
		return false;
	for (enum cause cause = 0; cause < NR_CAUSES; cause++)
		totals__count(&merged->totals, &merged->seen.shares[cause],
			      review->seen.shares[cause]);
	for (enum share share = 0; share < SHARES; share++)
		totals__count(&merged->totals, &merged->shares[share], review->paths.shares[share]);
	dt_vec_for_each(cure, &review->cures)
		add_cure(&a, cure);
	add_huge_pages(merged, review);
	add_notes(merged, &review->seen.usage);
	if (merged->wants_json)
		merged_summary__add_json(merged, review, &a.sources);
	source_cache__free(&a.sources);
	return true;
}

static bool is_shown(const struct merged_part *part)
{
	return !part->parent && part->recording;
}

static int compare_parts(const void *left, const void *right)
{
	const struct merged_part *a = *(struct merged_part *const *)left,
				 *b = *(struct merged_part *const *)right;

	return is_shown(a) != is_shown(b) ? DT_COMPARE(is_shown(b), is_shown(a)) :
	       a->row.sum.weight != b->row.sum.weight ?
					    DT_COMPARE(b->row.sum.weight, a->row.sum.weight) :
					    DT_COMPARE(a->serial, b->serial);
}

static void move_row(struct merged_summary *m, struct merged_part *root)
{
	size_t count = 0;

	dt_vec_for_each(word, &root->recordings)
		count += (size_t)__builtin_popcountll(*word);
	dt_text__printf(&root->row.origin, "Seen in %zu of %zu, %sin ", count,
			m->totals.nr_recordings, count > 1 ? "most " : "");
	dt_text__add_printable(&root->row.origin, root->recording);
	dt_text__add(&root->row.origin, ": ");
	if (root->json) {
		json_put_count(root->json, "nr_recordings", count);
		json_put_name(root->json, "recording", root->recording);
	}
	dt_vec__add(&m->summary.rows, root->row);
	root->row = (struct summary_row){ .sum = root->row.sum };
}

void merged_summary__finish(struct merged_summary *merged)
{
	struct summary *summary = &merged->summary;
	struct sample_sum heaviest = { 0 };

	merged->seen.usage = merged->totals.usage;
	dt_vec__sort(&merged->parts, compare_parts);
	dt_vec_for_each(part, &merged->parts) {
		if (!is_shown(*part))
			break;
		if (!heaviest.weight && (*part)->row.kind == ROW_FINDING)
			heaviest = (*part)->row.sum;
		move_row(merged, *part);
	}
	add_shares_of_time(&summary->overview, &merged->seen, merged->hides_kernel,
			   !merged->lacks_addresses);
	dt_text__add(&summary->overview, " ");
	add_scatter(&summary->overview, &merged->seen, heaviest);
	add_whole(&summary->overview, &merged->seen.usage);
	dt_text__printf(&summary->overview, "%zu recordings.", merged->totals.nr_recordings);
	add_share_beyond_tlb(&summary->hint,
			     usage__percent(&merged->seen.usage, merged->beyond_tlb));
	if (summary->hint.length)
		dt_text__add(&summary->hint, dt_text__get(&merged->huge_page_advice));
	notes__add_size(&summary->notes, merged->totals.usage.samples);
	merged_notes__move(&merged->notes, &summary->notes);
}

void merged_summary__free(struct merged_summary *merged)
{
	dt_vec_for_each(part, &merged->parts) {
		drop_words(*part);
		dt_vec__free(&(*part)->recordings);
	}
	merged_notes__move(&merged->notes, &merged->summary.notes);
	summary__free(&merged->summary);
	dt_vec__free(&merged->parts);
	dt_map__free(&merged->by_name);
	dt_text__free(&merged->huge_page_advice);
	summed_list__free(&merged->paths);
	summed_list__free(&merged->functions);
	summed_list__free(&merged->findings);
	kept_names__free(&merged->names);
	totals__free(&merged->totals);
}
