// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/answers.h"

#include "base/parallel.h"
#include "symbol/demangle.h"
#include "symbol/module-text.h"

struct loading {
	const struct search *search;
	DT_VEC(struct dso *) dsos;
};

static void load_one(void *context, size_t job, unsigned int worker)
{
	struct loading *loading = context;

	(void)worker;
	dso__load(loading->dsos.at[job], loading->search);
}

static bool load_kallsyms(struct resolver *resolver, const struct loading *loading,
			  struct dt_error *error)
{
	struct dso *kernel = resolver->session->machine.kernel;
	DT_SCOPED DT_VEC(struct dso *) modules = { 0 };
	bool lacks_kernel =
		kernel && kernel->is_loaded && !kernel->object && !kernel->listed.symbols.count;
	bool ok = true;

	dt_vec_for_each(dso, &loading->dsos) {
		if ((*dso)->kind == DSO_MODULE && (!(*dso)->object || dso__has_movable_text(*dso)))
			dt_vec__add(&modules, *dso);
	}
	if (kernel && (modules.count || (lacks_kernel && loading->dsos.count)))
		ok = kallsyms__load(kernel, modules.at, modules.count, loading->search, error);
	return ok;
}

static bool load_dsos(const struct counts *counts, struct resolver *resolver,
		      struct dt_error *error)
{
	struct loading loading = { .search = &resolver->options->search };
	const struct name_list *names = &resolver->options->filter.dsos;
	const struct dso *kernel = resolver->session->machine.kernel;
	bool ok;

	dt_table_for_each(const struct counted_location, location, &counts->locations) {
		struct dso *dso = location->key.dso;

		if (dso && !dso->has_locations) {
			dso->has_locations = true;
			if (counts->needs & NEED_CHAINS || dso__is_kernel(dso) ||
			    name_list__passes(names, dso->short_name) ||
			    name_list__passes(names, dso->path))
				dt_vec__add(&loading.dsos, dso);
		}
	}
	dt_parallel(resolver->options->threads, loading.dsos.count, load_one, &loading);
	ok = kernel && kernel->is_fatal ? dt_fail(error, "%s", kernel->problem) :
					  load_kallsyms(resolver, &loading, error);
	dt_vec__free(&loading.dsos);
	return ok;
}

static bool is_listed(const struct name_list *list, const struct map_symbol *ms)
{
	dt_vec_for_each(name, &list->names) {
		if (ms->symbol && symbol_has_name(ms->symbol, ms->name, *name))
			return true;
	}
	return false;
}

static bool passes(const struct filter *filter, const struct map_symbol *ms)
{
	if (!name_list__passes(&filter->dsos, ms->dso ? ms->dso->short_name : "[unknown]") &&
	    !(ms->dso && name_list__passes(&filter->dsos, dso__long_name(ms->dso))))
		return false;
	return (!filter->symbols.names.count || is_listed(&filter->symbols, ms)) &&
	       (!filter->needs_symbol || ms->symbol) &&
	       (!filter->in_symbol || (ms->symbol && strstr(ms->name, filter->in_symbol)));
}

static struct answered_location find_symbol(struct resolver *resolver,
					    const struct location_key *key)
{
	struct map_symbol ms = { 0 };
	u64 address;

	if (key->dso && dso__address(key->dso, key->offset, &address))
		ms = resolver__map_symbol(resolver, key->dso, address);
	if (!ms.symbol)
		ms = (struct map_symbol){ .dso = key->dso, .address = key->offset };
	return (struct answered_location){ ms, ms, .query.answer.verdict = DT_NO_SYM,
					   .is_shown = passes(&resolver->options->filter, &ms) };
}

/* Why a location cannot be put to the engine, or DT_TYPED if it can. */
static enum dt_verdict obstacle(const struct map_symbol *sampled, bool is_fetch)
{
	const struct dso *dso = sampled->dso;

	if (!dso)
		return DT_NO_SYM;
	if (is_fetch)
		return DT_NO_MEM_OPS;
	if (dso->kind == DSO_BPF)
		return DT_BPF_CODE;
	if (dso->kind == DSO_JIT || dso->kind == DSO_TRAMPOLINE)
		return DT_JIT_CODE;
	if (!dso->object)
		return DT_NO_DBGINFO;
	if (!sampled->symbol)
		return dso->object->debug || dso->object->btf ? DT_NO_SYM : DT_NO_DBGINFO;
	return DT_TYPED;
}

/* Code that has no symbol gets no type, but may have a path. Returns false if there is nothing to
 * ask. */
static bool make_query(struct answered_location *location, const struct location_key *key,
		       unsigned int needs)
{
	const struct dso *dso = key->dso;
	bool wants_path = needs & NEED_PATHS;
	struct data_loc_info query = { .is_late = key->is_late,
				       .wants_block = needs & NEED_BLOCKS,
				       .question = needs & NEED_ADDRESS_EXPRS ?
							   DT_ASK_ADDRESS_EXPR :
						   wants_path ? DT_ASK_PATH :
								DT_ASK_TYPE };
	const struct dt_symbol *symbol = location->sampled.symbol;

	if (location->query.answer.verdict != DT_TYPED &&
	    !(wants_path && dso && dso->object && !key->is_fetch))
		return false;
	query.object = dso->object;
	if (!dso__address(dso, key->offset, &query.ip) ||
	    (!symbol && !dt_symtab__find(&dso->object->unnamed, query.ip)))
		return false;
	/* A late sample on a function's first instruction is about the call, if the stack says
	 * which. */
	query.is_return = key->stack_top && symbol && query.ip == symbol->start &&
			  dso->object->arch && dso->object->arch->entry_cfa &&
			  dso__address(dso, key->stack_top, &query.ip);
	location->query = query;
	return true;
}

static void take_answer(struct resolver *resolver, struct answered_location *location)
{
	struct data_loc_info *query = &location->query;

	if (query->is_return && !query->answer.type)
		*query = (struct data_loc_info){ .object = query->object,
						 .ip = location->sampled.address,
						 .is_late = true,
						 .answer = { .address = location->sampled.address,
							     .verdict = DT_STACK_OPERATION } };
	if (!location->sampled.symbol) {
		query->answer.verdict = obstacle(&location->sampled, false);
		query->answer.type = NULL;
		query->answer.field = NULL;
		query->answer.offset = query->answer.rules = 0;
	} else if (query->answer.address != location->sampled.address) {
		location->blamed = resolver__map_symbol(resolver, location->sampled.dso,
							query->answer.address);
	}
	location->blamed.to_latch = dt_answer__addressing(&query->answer)->to_latch;
}

static bool find_types(struct answers *answers, const struct counts *counts,
		       struct resolver *resolver, struct dt_error *error)
{
	DT_VEC(struct data_loc_info *) queries = { 0 };
	bool ok;

	for (size_t i = 0; i < answers->all.count; i++) {
		const struct counted_location *counted = dt_table__at(&counts->locations, i);
		struct answered_location *location = &answers->all.at[i];

		if (location->query.object)
			continue;
		location->query.answer.verdict =
			obstacle(&location->sampled, counted->key.is_fetch);
		if (counted->is_sampled && location->is_shown &&
		    make_query(location, &counted->key, counts->needs))
			dt_vec__add(&queries, &location->query);
	}
	ok = resolver__ask(resolver, queries.at, queries.count, error);
	dt_vec_for_each(query, &queries)
		take_answer(resolver, dt_container_of(*query, struct answered_location, query));
	dt_vec__free(&queries);
	return ok;
}

bool answers__add(struct answers *answers, const struct counts *counts, struct resolver *resolver,
		  struct dt_error *error)
{
	if (counts->needs & NEED_SYMBOLS && !load_dsos(counts, resolver, error))
		return false;
	while (answers->all.count < counts->locations.count)
		dt_vec__add(&answers->all, find_symbol(resolver, dt_table__at(&counts->locations,
									      answers->all.count)));
	return !(counts->needs & NEED_TYPES) || find_types(answers, counts, resolver, error);
}
