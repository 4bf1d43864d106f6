// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/suggestion.h"

#include "layout/definition.h"

#define MAX_MEMBERS 4096
#define FEW_SAMPLES 30
/* A gain in lines counts from this many, and this share of those before. */
#define MIN_GAIN 0.1
#define MIN_GAIN_SHARE 0.05

#define say(suggestion, list, ...) \
	dt_vec__add(&(suggestion)->list, dt_arena__format(&(suggestion)->arena, __VA_ARGS__))

/* If not, some size or alignment is misjudged, and new offsets would be wrong too. */
static bool follows_from_order(const struct abi_layout *abi)
{
	u64 end = 0;

	dt_vec_for_each(m, &abi->members) {
		if (m->width && abi_member__place(m, end) != m->start)
			return false;
		end = m->width ? abi_member__end(m) : DT_MAX(end, m->start);
	}
	return abi_layout__size_for(abi, end / 8) == abi->size;
}

static const char *find_obstacle(const struct abi_layout *abi)
{
	const struct syntax *syntax = syntax__of(abi->body);
	bool is_cxx = type_is_cxx(abi->body);
	const char *reason;
	u64 end = 0;

	if (!dt_type__is_aggregate(abi->body) || !abi->members.count)
		return "It has no members to reorder.";
	if (!syntax)
		return "It is not C, C++, Go or Rust, so its compiler may choose the order itself.";
	reason = syntax->find_obstacle ? syntax->find_obstacle(abi) : NULL;
	if (reason)
		return reason;
	if (abi->body->overlaps)
		return "It is a union, so its members have no order to change.";
	if (abi->is_packed)
		return "It is packed, so its layout is likely to be fixed by a format or a device.";
	if (abi->members.count > MAX_MEMBERS)
		return "It has too many members to search for an order.";
	dt_vec_for_each(m, &abi->members) {
		if (m->start < end && !m->member->is_base && !m[-1].member->is_base)
			return "Some of its members share bytes, which an order alone cannot keep.";
		end = m->member->is_base ? DT_MAX(end, abi_member__end(m)) : abi_member__end(m);
	}
	if (is_cxx ? dt_align(end, abi->alignment * 8) < abi->size * 8 : end > abi->size * 8)
		return is_cxx ?
			       "It has a virtual base class, whose place depends on the whole object." :
			       "Its debug info puts members past its end.";
	if (syntax != &syntax_c && !follows_from_order(abi))
		return "Its offsets and size do not follow from the types of its fields.";
	return NULL;
}

static bool is_fewer(double after, double before)
{
	return before - after >= DT_MAX(MIN_GAIN, MIN_GAIN_SHARE * before);
}

/*
 * Objects that are no larger than a line share each line with a neighbour, so the program uses as
 * many lines in any order. Moving the hot members into one has been seen to make it slower.
 */
static bool is_gain(const struct layout_cost *before, const struct layout_cost *after,
		    u64 line_size)
{
	if (after->clashes != before->clashes)
		return after->clashes < before->clashes;
	if (before->size <= line_size && after->size >= before->size)
		return false;
	if (is_fewer(after->lines_per_use, before->lines_per_use))
		return true;
	return !is_fewer(before->lines_per_use, after->lines_per_use) &&
	       (is_fewer(after->hot_lines, before->hot_lines) ||
		(after->size < before->size && !is_fewer(before->hot_lines, after->hot_lines)));
}

static const char *summarize(const struct layout_cost *before, const struct layout_cost *after)
{
	bool packs = is_fewer(after->lines_per_use, before->lines_per_use) ||
		     is_fewer(after->hot_lines, before->hot_lines);

	if (after->clashes < before->clashes)
		return packs ? "This order needs fewer lines, and keeps written members out of the lines of others." :
			       "This order keeps written members out of the lines of others.";
	if (is_fewer(after->lines_per_use, before->lines_per_use))
		return "This order packs the members that are used together into fewer lines.";
	return packs ? "This order has fewer hot cache lines, though a loop or function touches about as many." :
		       "This order makes it smaller.";
}

static bool has_line_aligned_member(const struct abi_layout *abi, u64 line_size)
{
	dt_vec_for_each(m, &abi->members) {
		if (m->alignment >= line_size && m->start)
			return true;
	}
	return false;
}

static bool has_several_groups(const struct access_model *d)
{
	const struct run *first = NULL;

	dt_vec_for_each(run, &d->runs) {
		if (run->is_hot && first && run->group != first->group)
			return true;
		first = first || !run->is_hot ? first : run;
	}
	return false;
}

static void choose_parting(struct suggestion *a, const struct advisor *advisor,
			   struct access_model *d)
{
	const char *reason = advisor->parts_writes > 0 ?
				     "as asked" :
			     advisor->parts_writes < 0 ?
				     NULL :
			     d->type->facts.is_shared ?
				     "since one thread or CPU writes it while another uses it" :
			     has_line_aligned_member(d->abi, d->line_size) ?
				     "since it already aligns members to lines" :
				     NULL;

	d->parts_groups = reason != NULL;
	if (!has_several_groups(d))
		return;
	if (reason)
		say(a, notes,
		    "Written members get no line in common with read-mostly ones, or with another thread's, %s.",
		    reason);
	else if (!advisor->parts_writes)
		say(a, notes,
		    "No sharing of it was seen, so written and read-mostly members are kept apart only where that costs no cache line; --part-writes always keeps them apart.");
}

static void describe_line_starts(struct suggestion *a, const struct access_model *d)
{
	DT_SCOPED_TEXT list = { 0 };

	for (unsigned int i = 0; i < d->line_starts.count; i++)
		dt_text__printf(&list, "%s%" PRIu64 " (%.0f%%)", i ? ", " : "",
				d->line_starts.at[i].offset, 100 * d->line_starts.at[i].share);
	if (d->type->starts)
		say(a, notes, "By the data addresses, objects start at these bytes of a line: %s.",
		    dt_text__get(&list));
	else if (d->abi->alignment < d->line_size)
		say(a, notes,
		    "The samples have no data addresses, so each object is taken to start a line.");
}

/* Objects of this size in a row start at multiples of this, in their lines. */
static u64 stride_in_line(u64 size, u64 line_size)
{
	return size ? DT_MIN(size & -size, line_size) : line_size;
}

static u64 seen_stride(const struct access_model *d)
{
	u64 stride = stride_in_line(d->abi->size, d->line_size);

	for (unsigned int i = 1; i < d->line_starts.count; i++)
		stride = DT_MIN(stride, stride_in_line(d->line_starts.at[i].offset -
							       d->line_starts.at[0].offset,
						       d->line_size));
	return stride;
}

/* Returns the size that the struct is to be padded to, or 0. */
static u64 check_new_size(struct suggestion *a, const struct access_model *d,
			  const struct arrangement *new)
{
	u64 size = new->cost.size, before = seen_stride(d),
	    after = stride_in_line(size, d->line_size);
	struct line_starts drifted = { .count = (unsigned int)DT_MIN(d->line_size / after,
								     MAX_LINE_STARTS) };
	bool pads;
	double lines;

	if (after >= before || d->nr_tail || (!d->type->starts && before < d->line_size))
		return 0;
	for (unsigned int i = 0; i < drifted.count; i++)
		drifted.at[i] = (struct line_start){ (d->line_starts.at[0].offset +
						      i * d->line_size / drifted.count) %
							     d->line_size,
						     1.0 / drifted.count };
	lines = access_model__cost(d, &drifted, new->starts, size).lines_per_use;
	pads = is_fewer(new->cost.lines_per_use, lines);
	say(a, warnings,
	    "A size of %" PRIu64
	    " changes the alignment of objects in an array or slab: they would start at every %" PRIu64
	    " bytes of a line, not every %" PRIu64
	    ", and a loop or function would touch %.2f lines.%s",
	    size, after, before, lines, pads ? " The padding at the end prevents that." : "");
	return pads ? dt_align(size, before) : 0;
}

static void describe_padding(struct suggestion *a, const struct access_model *d)
{
	dt_vec_for_each(run, &d->runs) {
		if (run->is_pinned) {
			say(a, notes,
			    "No field passes the padding that it has, which may be there to prevent false sharing.");
			return;
		}
	}
}

static void add_cautions(struct suggestion *a, const struct access_model *d)
{
	const struct abi_member *first = d->abi->members.at;
	const struct syntax *syntax = syntax__of(d->abi->body);

	if (d->type->sum.samples < FEW_SAMPLES)
		say(a, warnings,
		    "It has few samples (%" PRIu64 "); record for longer before you act on this.",
		    d->type->sum.samples);
	if (syntax->add_cautions) {
		describe_padding(a, d);
		syntax->add_cautions(a);
		return;
	}
	dt_vec_for_each(m, &d->abi->members) {
		if (!m->width && m != dt_vec__last(&d->abi->members) &&
		    dt_type__is(m->type, DT_TYPE_ARRAY)) {
			say(a, warnings,
			    "It has markers of no size, such as %s; code may rely on which members lie between them.",
			    m->member->name ? m->member->name : "one with no name");
			break;
		}
	}
	if (!d->abi->body->unit->states_alignments)
		say(a, warnings,
		    "BTF does not state alignments, so those here are worked out from gaps; keep the attributes that the source has, such as ____cacheline_aligned.");
	else if (type_is_c(d->abi->body) && !d->abi->body->unit->states_atomics)
		say(a, warnings,
		    "Its debug info is older than DWARF 5, and so cannot say _Atomic; keep that word where the source has it.");
	if (d->nr_head && !first->member->is_base && dt_type__is_aggregate(first->type))
		say(a, notes,
		    "The first member stays first, since code may cast between it and the struct.");
	if (type_is_cxx(d->abi->body))
		say(a, notes,
		    "Only the data members are shown. Constructors initialize them in this order.");
	say(a, warnings,
	    "This was made without seeing the source. It lacks macros and comments, and may move members that a cast, an offsetof or an initializer without names relies on. 'perf data-type layout --patch' checks those, and edits your source.");
}

/* No order parts two objects. Each must start a line, and fill its last. */
static void align_to_lines(struct suggestion *a, struct access_model *d)
{
	say(a, warnings,
	    "Threads share lines between neighbouring objects, so it is aligned to %" PRIu64
	    " bytes. %s",
	    d->line_size, syntax__of(d->abi->body)->allocation_advice);
	a->abi.alignment = DT_MAX(a->abi.alignment, d->line_size);
	a->abi.is_aligned_by_hand = a->aligns = true;
	d->line_starts = (struct line_starts){ .at = { { 0, 1 } }, .count = 1 };
}

/* field-affinity.c leaves them out, since each element is in a line of its own wherever the array
 * is. */
static void describe_arrays(struct suggestion *a, const struct access_model *d)
{
	dt_vec_for_each(each, &d->type->fields) {
		const struct field_usage *field = *each;

		if (field->name && field->span.array_size > 2 * d->line_size &&
		    field->sum.weight * 2 > d->type->sum.weight)
			say(a, notes,
			    "Most of its samples are in the long array %s, whose lines the figures do not count, since no order changes them.",
			    field->name);
	}
}

static void measure_present(struct suggestion *a, const struct access_model *d)
{
	DT_SCOPED u64 *starts = dt_zalloc(a->abi.members.count, sizeof(*starts));

	for (size_t i = 0; i < a->abi.members.count; i++)
		starts[i] = a->abi.members.at[i].start;
	a->before = access_model__cost(d, &d->line_starts, starts, a->abi.size);
}

static void suggest(struct suggestion *a, struct access_model *d)
{
	bool has_neighbours = d->type->facts.has_shared_neighbours;
	struct arrangement new = a->found;
	u64 padded_size;

	/* Padding keeps the next object off this one's lines wherever the two start. */
	padded_size = !has_neighbours ? check_new_size(a, d, &new) :
		      a->aligns	      ? 0 :
					first_offset_apart(new.end, a->abi.alignment, d->line_size);
	if (d->constraints && d->constraints->size_unit)
		padded_size = dt_align(padded_size, d->constraints->size_unit);
	new.nr_breaches += padded_size > new.cost.size && d->constraints &&
			   d->constraints->forbids_new_members;
	new.cost.size = DT_MAX(new.cost.size, padded_size);
	if (new.nr_breaches || (!has_neighbours && !is_gain(&a->before, &new.cost, d->line_size))) {
		a->verdict = SUGGESTION_NO_GAIN;
		a->summary =
			"Nothing is to be gained: no order was found that touches fewer lines or is smaller.";
		a->warnings.count = 0; /* they are about the order that is dropped */
	} else if (write_definition(a, d, &new)) {
		a->verdict = SUGGESTION_REORDER;
		a->summary = a->aligns	    ? "This alignment gives each object lines of its own." :
			     has_neighbours ? "This padding gives each object lines of its own." :
					      summarize(&a->before, &new.cost);
		a->after = new.cost;
		add_cautions(a, d);
	} else {
		a->summary =
			"The types of its members are too deep or too many to print, or have no name that source can use.";
		a->warnings.count = 0;
	}
	arrangement__free(&new);
}

const char *suggestion__read_abi(struct abi_layout *abi, struct dt_type *type)
{
	const struct syntax *syntax = syntax__of(type);
	struct dt_map alignments = { 0 };
	const char *reason;

	abi_layout__read(abi, &alignments, type);
	dt_map__free(&alignments);
	if (type_is_cxx(abi->body) && !abi->body->overlaps && abi->members.count <= MAX_MEMBERS)
		abi_layout__fold_empty_members(abi);
	if (syntax == &syntax_rust)
		abi_layout__order_empty_members(abi);
	reason = find_obstacle(abi);
	if (!reason && syntax->adapt)
		syntax->adapt(abi);
	return reason;
}

bool suggestion__is_possible(struct dt_type *type)
{
	struct abi_layout abi;
	bool is_possible = !suggestion__read_abi(&abi, type);

	abi_layout__free(&abi);
	return is_possible;
}

void suggestion__prepare(struct suggestion *suggestion, const struct advisor *advisor,
			 const struct type_usage *type, const struct constraints *constraints)
{
	struct access_model *model = &suggestion->model;

	*suggestion = (struct suggestion){ .verdict = SUGGESTION_FIXED };
	suggestion->summary = suggestion__read_abi(&suggestion->abi, type->type);
	if (suggestion->summary)
		return;
	access_model__build(model, &suggestion->abi, type, constraints, advisor->usage->line_size);
	describe_arrays(suggestion, model);
	describe_line_starts(suggestion, model);
	choose_parting(suggestion, advisor, model);
	measure_present(suggestion, model);
	if (type->facts.has_shared_neighbours && syntax__of(type->type)->allocation_advice &&
	    !(constraints && constraints->forbids_alignment))
		align_to_lines(suggestion, model);
}

void suggestion__search(struct suggestion *suggestion)
{
	if (!suggestion->summary)
		arrangement__search(&suggestion->found, &suggestion->model);
}

void suggestion__conclude(struct suggestion *suggestion)
{
	if (suggestion->summary)
		return;
	suggest(suggestion, &suggestion->model);
	access_model__free(&suggestion->model);
}

void suggestion__build(struct suggestion *suggestion, const struct advisor *advisor,
		       const struct type_usage *type, const struct constraints *constraints)
{
	suggestion__prepare(suggestion, advisor, type, constraints);
	suggestion__search(suggestion);
	suggestion__conclude(suggestion);
}

void suggestion__free(struct suggestion *suggestion)
{
	dt_vec__free(&suggestion->warnings);
	dt_vec__free(&suggestion->notes);
	dt_vec__free(&suggestion->members);
	dt_text__free(&suggestion->code);
	abi_layout__free(&suggestion->abi);
	dt_arena__free(&suggestion->arena);
}
