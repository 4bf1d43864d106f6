// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/findings.h"

struct node_key {
	const struct field_usage *field;
	const struct dt_symbol *tag;
	u64 kind, is_measured;
};

/* A union-find forest. */
struct node {
	struct node_key key;
	size_t parent;
	struct party party;
	enum evidence evidence;
	u64 nr_lines;
	const struct spot *last; /* for counting lines; those of one come together */
	size_t finding;		 /* 1 + its index, in a root */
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

static void add_actor(struct party *party, struct actor actor)
{
	dt_vec_for_each(known, &party->actors) {
		if (actor__equal(*known, actor))
			return;
	}
	dt_vec__add(&party->actors, actor);
}

static size_t count_spot(struct joiner *joiner, enum sharing_kind kind, enum evidence evidence,
			 struct spot *spot)
{
	struct node_key key = { spot->key.field, spot->key.tag, kind, spot->key.is_measured };
	struct node *node = dt_table__findnew(&joiner->nodes, &key);
	size_t index = dt_table__index(&joiner->nodes, node);
	struct party *party = &node->party;

	node->evidence = DT_MAX(node->evidence, evidence);
	if (!party->field) {
		node->parent = index;
		party->field = spot->key.field;
		party->variable = spot->variable;
	}
	if (spot->kinds & 1u << kind)
		return index;
	spot->kinds |= 1u << kind;
	heat__add(&party->heat, spot->heat);
	party->hitms += spot->hitms;
	if (!party->heaviest || spot->heaviest->tally.samples > party->heaviest->tally.samples)
		party->heaviest = spot->heaviest;
	node->nr_lines += spot->key.is_line && !(node->last && spot__is_beside(node->last, spot));
	node->last = spot;
	dt_vec_for_each(use, &spot->uses)
		add_actor(party, use->actor);
	return index;
}

void joiner__pair(struct joiner *joiner, enum sharing_kind kind, enum evidence evidence,
		  struct spot *a, struct spot *b)
{
	size_t first = count_spot(joiner, kind, evidence, a),
	       second = count_spot(joiner, kind, evidence, b);

	node_at(joiner, root_of(joiner, second))->parent = root_of(joiner, first);
}

static int compare_parties(const void *left, const void *right)
{
	const struct party *a = left, *b = right;
	int order = strcmp(a->field->owner->name, b->field->owner->name);

	if (!order)
		order = strcmp(a->variable ? a->variable : "", b->variable ? b->variable : "");
	if (!order)
		order = DT_COMPARE(a->field->place.offset, b->field->place.offset);
	return order ? order : DT_COMPARE(a->heaviest, b->heaviest);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (a->hitms != b->hitms)
		return DT_COMPARE(b->hitms, a->hitms);
	if (a->heat.weight != b->heat.weight)
		return DT_COMPARE(b->heat.weight, a->heat.weight);
	return a->kind != b->kind ? DT_COMPARE(a->kind, b->kind) :
				    compare_parties(a->parties.at, b->parties.at);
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
		finding->evidence =
			DT_MAX(finding->evidence, node->key.is_measured && node->party.hitms ?
							  EVIDENCE_HITM :
							  node->evidence);
		finding->nr_lines = DT_MAX(finding->nr_lines, node->nr_lines);
		finding->hitms += node->party.hitms;
		heat__add(&finding->heat, node->party.heat);
		dt_vec__add(&finding->parties, node->party);
	}
	dt_vec_for_each(finding, &sharing->findings)
		dt_vec__sort(&finding->parties, compare_parties);
	dt_vec__sort(&sharing->findings, compare_findings);
	dt_table__free(&joiner->nodes);
}
