// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/findings.h"

struct node_key {
	const void *data; /* a path that has a name, else a field */
	const struct dt_symbol *tag;
	u64 kind;
};

/* A union-find forest. */
struct node {
	struct node_key key;
	size_t parent;
	struct party party;
	enum evidence evidence;
	struct cure cures[CURES];
	u64 votes[CURES], total_votes[CURES]; /* the second in a root */
	u64 nr_lines;
	struct spot_key last; /* for counting lines; those of one come together */
	size_t finding;	      /* 1 + its index, in a root */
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
	struct node_key key = { spot->path && spot->path->kind >= DT_ROUTE_LOCAL ?
					(const void *)spot->path :
					spot->key.field,
				spot->key.tag, kind };
	struct node *node = dt_table__findnew(&joiner->nodes, &key);
	size_t index = dt_table__index(&joiner->nodes, node);
	struct party *party = &node->party;

	node->evidence = DT_MAX(node->evidence, evidence);
	if (!party->field) {
		node->parent = index;
		party->field = spot->key.field;
		party->variable = spot->variable;
		party->path = hit__path(spot->heaviest);
	}
	if (spot->kinds & 1u << kind)
		return index;
	spot->kinds |= 1u << kind;
	heat__add(&party->heat, spot->heat);
	party->hitms += spot->hitms;
	if (!party->heaviest || spot->heaviest->tally.samples > party->heaviest->tally.samples)
		party->heaviest = spot->heaviest;
	node->nr_lines +=
		spot->key.is_line && (!node->last.is_line || node->last.space != spot->key.space ||
				      node->last.group != spot->key.group);
	node->last = spot->key;
	dt_vec_for_each(use, &spot->uses)
		add_actor(party, use->actor);
	return index;
}

void joiner__pair(struct joiner *joiner, const struct pairing *p)
{
	size_t first = count_spot(joiner, p->kind, p->evidence, p->a),
	       second = count_spot(joiner, p->kind, p->evidence, p->b);

	node_at(joiner, first)->cures[p->cure.kind] = p->cure;
	node_at(joiner, first)->votes[p->cure.kind] += p->count;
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

static void take_cure(struct finding *finding, struct node *root, const struct node *node)
{
	for (enum cure_kind kind = 0; kind < CURES; kind++) {
		root->total_votes[kind] += node->votes[kind];
		if (node->votes[kind] &&
		    root->total_votes[kind] >= root->total_votes[finding->cure.kind])
			finding->cure = node->cures[kind];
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
		finding->evidence = DT_MAX(finding->evidence,
					   node->evidence == EVIDENCE_ADDRESS && node->party.hitms ?
						   EVIDENCE_HITM :
						   node->evidence);
		finding->nr_lines = DT_MAX(finding->nr_lines, node->nr_lines);
		finding->hitms += node->party.hitms;
		take_cure(finding, root, node);
		heat__add(&finding->heat, node->party.heat);
		dt_vec__add(&finding->parties, node->party);
	}
	dt_vec_for_each(finding, &sharing->findings)
		dt_vec__sort(&finding->parties, compare_parties);
	dt_vec__sort(&sharing->findings, compare_findings);
	dt_table__free(&joiner->nodes);
}
