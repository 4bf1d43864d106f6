// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/sharing/findings.h"

struct node_key {
	const void *data; /* a path that has a name, else a field */
	const struct dt_symbol *tag;
	u64 kind;
};

/* A union-find forest. */
struct node {
	struct node_key key;
	size_t parent;
	struct finding_field shared;
	enum grounds grounds;
	struct placement placements[PLACEMENTS];
	u64 votes[PLACEMENTS], total_votes[PLACEMENTS]; /* the second in a root */
	u64 nr_lines;
	struct line_range_key last; /* for counting lines; those of one come together */
	size_t finding;		    /* 1 + its index, in a root */
};

void joiner__init(struct joiner *joiner)
{
	joiner->nodes = DT_TABLE(struct node, struct node_key);
}

static struct node *node_at(const struct joiner *joiner, size_t index)
{
	return dt_table__at(&joiner->nodes, index);
}

static size_t root_of(const struct joiner *joiner, size_t index)
{
	while (node_at(joiner, index)->parent != index)
		index = node_at(joiner, index)->parent =
			node_at(joiner, node_at(joiner, index)->parent)->parent;
	return index;
}

static void add_accessor(struct finding_field *shared, struct accessor accessor)
{
	dt_vec_for_each(known, &shared->accessors) {
		if (accessor__equal(*known, accessor))
			return;
	}
	dt_vec__add(&shared->accessors, accessor);
}

static size_t count_range(struct joiner *joiner, enum sharing_kind kind, enum grounds grounds,
			  struct line_range *range)
{
	struct node_key key = { range->path && range->path->kind >= DT_PATH_LOCAL ?
					(const void *)range->path :
					range->key.field,
				range->key.tag, kind };
	struct node *node = dt_table__findnew(&joiner->nodes, &key);
	size_t index = dt_table__index(&joiner->nodes, node);
	struct finding_field *shared = &node->shared;

	node->grounds = DT_MAX(node->grounds, grounds);
	if (!shared->field) {
		node->parent = index;
		shared->field = range->key.field;
		shared->variable = range->variable;
		shared->path = hit__path(range->heaviest);
	}
	if (range->kinds & 1u << kind)
		return index;
	range->kinds |= 1u << kind;
	sample_sum__add(&shared->sum, range->sum);
	shared->hitms += range->hitms;
	if (!shared->heaviest || range->heaviest->tally.samples > shared->heaviest->tally.samples)
		shared->heaviest = range->heaviest;
	node->nr_lines += range->key.is_line &&
			  (!node->last.is_line || node->last.space != range->key.space ||
			   node->last.group != range->key.group);
	node->last = range->key;
	dt_vec_for_each(use, &range->uses)
		add_accessor(shared, use->accessor);
	return index;
}

void joiner__pair(struct joiner *joiner, const struct pairing *p)
{
	size_t first = count_range(joiner, p->kind, p->grounds, p->a),
	       second = count_range(joiner, p->kind, p->grounds, p->b);

	node_at(joiner, first)->placements[p->placement.kind] = p->placement;
	node_at(joiner, first)->votes[p->placement.kind] += p->count;
	node_at(joiner, root_of(joiner, second))->parent = root_of(joiner, first);
}

static int compare_fields(const void *left, const void *right)
{
	const struct finding_field *a = left, *b = right;
	int order = strcmp(a->field->owner->name, b->field->owner->name);

	if (!order)
		order = strcmp(a->variable ? a->variable : "", b->variable ? b->variable : "");
	if (!order)
		order = DT_COMPARE(a->field->span.offset, b->field->span.offset);
	return order ? order : DT_COMPARE(a->heaviest, b->heaviest);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (a->hitms != b->hitms)
		return DT_COMPARE(b->hitms, a->hitms);
	if (a->sum.weight != b->sum.weight)
		return DT_COMPARE(b->sum.weight, a->sum.weight);
	return a->kind != b->kind ? DT_COMPARE(a->kind, b->kind) :
				    compare_fields(a->fields.at, b->fields.at);
}

static void take_placement(struct finding *finding, struct node *root, const struct node *node)
{
	for (enum placement_kind kind = 0; kind < PLACEMENTS; kind++) {
		root->total_votes[kind] += node->votes[kind];
		if (node->votes[kind] &&
		    root->total_votes[kind] >= root->total_votes[finding->placement.kind])
			finding->placement = node->placements[kind];
	}
}

void joiner__finish(struct joiner *joiner, struct sharing *sharing)
{
	for (size_t i = 0; i < joiner->nodes.count; i++) {
		struct node *node = node_at(joiner, i), *root = node_at(joiner, root_of(joiner, i));
		struct finding *finding;

		if (!root->finding) {
			dt_vec__add(&sharing->findings,
				    (struct finding){ .kind = (enum sharing_kind)node->key.kind });
			root->finding = sharing->findings.count;
		}
		finding = &sharing->findings.at[root->finding - 1];
		finding->grounds = DT_MAX(finding->grounds,
					  node->grounds == GROUNDS_ADDRESS && node->shared.hitms ?
						  GROUNDS_HITM :
						  node->grounds);
		finding->nr_lines = DT_MAX(finding->nr_lines, node->nr_lines);
		finding->hitms += node->shared.hitms;
		take_placement(finding, root, node);
		sample_sum__add(&finding->sum, node->shared.sum);
		dt_vec__add(&finding->fields, node->shared);
	}
	dt_vec_for_each(finding, &sharing->findings)
		dt_vec__sort(&finding->fields, compare_fields);
	dt_vec__sort(&sharing->findings, compare_findings);
	dt_table__free(&joiner->nodes);
}
