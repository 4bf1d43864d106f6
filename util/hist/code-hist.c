// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/code-hist.h"

static int compare_hists(const void *left, const void *right)
{
	const struct code_hist *a = left, *b = right;
	int order = type_hist__compare_weights(&a->counts, &b->counts);

	if (!order)
		order = strcmp(a->function.name, b->function.name);
	return order ? order : DT_COMPARE(a->function.address, b->function.address);
}

static bool identify_instruction(void *unused, struct subject subject, unsigned int key,
				 struct identity *identity)
{
	const struct map_symbol *ms = &subject.location->blamed;

	(void)unused;
	*identity = (struct identity){ { key ? ms->address : (uintptr_t)ms->symbol } };
	return map_symbol__has_code(ms);
}

void hists__sum_by_instruction(struct hists *sums, const struct profile *profile,
			       const struct event_group *group)
{
	hists__sum(sums, profile, group,
		   &(struct splitter){ .nr_keys = 2, .identify = identify_instruction });
}

static u64 address_of(const struct location *location)
{
	return location->blamed.address;
}

void code_hists__build(code_hists *all, const struct profile *profile,
		       const struct event_group *group)
{
	struct hists sums;

	hists__sum_by_instruction(&sums, profile, group);
	dt_vec_for_each(row, &sums.root.below)
		dt_vec__add(all, (struct code_hist){ (*row)->subject.location->blamed,
						     type_hist__of_row(*row, address_of) });
	hists__free(&sums);
	dt_vec__sort(all, compare_hists);
}

void code_hists__free(code_hists *all)
{
	dt_vec_for_each(hist, all)
		type_hist__free(&hist->counts);
	dt_vec__free(all);
}

struct dt_table profile__latencies(const struct profile *profile)
{
	struct dt_table all = DT_TABLE(struct latency, struct latency_key);

	dt_vec_for_each(hit, &profile->hits) {
		struct latency *latency;

		if (!hit->location)
			continue;
		latency = dt_table__findnew(&all,
					    &(struct latency_key){ hit->location->blamed.symbol,
								   hit->location->blamed.address,
								   hit->key.event });
		latency->sum += hit->key.weight * hit->tally.samples;
		latency->samples += hit->tally.samples;
	}
	return all;
}

u64 latencies__mean(const struct dt_table *latencies, const struct dt_symbol *function, u64 address,
		    u32 event)
{
	const struct latency *latency =
		dt_table__find(latencies, &(struct latency_key){ function, address, event });

	return latency ? latency->sum / latency->samples : 0;
}

/* The engine reads only the usual style. An objdump gives the same lines in another. */
static bool restyle(struct dt_listing *listing, const struct profile_options *options,
		    const struct map_symbol *function, struct dt_error *error)
{
	const struct dt_object *object = function->dso->object;
	const struct dt_symbol *symbol = function->symbol;
	struct dt_cursor bytes = dt_object__bytes(object, symbol->start);
	struct dt_code code = {
		object->arch,  bytes.at,
		symbol->start, DT_MIN(symbol->end - symbol->start, dt_cursor__left(&bytes)),
		object,	       options->code_style
	};
	struct dt_listing styled = { 0 };
	bool ok = dt_objdump__read((void *)options->objdump, &code, &styled, error);

	dt_vec_for_each(line, &listing->lines) {
		size_t at = dt_vec__count_up_to(&styled.lines, line->address);

		if (at && styled.lines.at[at - 1].address == line->address)
			line->text = dt_arena__strndup(&listing->arena,
						       styled.lines.at[at - 1].text, SIZE_MAX);
	}
	dt_listing__free(&styled);
	return ok;
}

bool annotation__build(struct annotation *annotation, const struct profile *profile,
		       const struct map_symbol *function, struct dt_error *error)
{
	*annotation = (struct annotation){ 0 };
	return dt_engine__annotate(resolver__engine(profile->resolver), function->dso->object,
				   function->symbol, false, &annotation->listing,
				   &annotation->queries, error) &&
	       (!profile->options->code_style || !annotation->listing.lines.count ||
		restyle(&annotation->listing, profile->options, function, error));
}

void annotation__free(struct annotation *annotation)
{
	dt_listing__free(&annotation->listing);
	free(annotation->queries);
}
