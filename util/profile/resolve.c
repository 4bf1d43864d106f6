// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives each location its symbol, and asks the engine what it touches. */
#include "base/parallel.h"
#include "profile/profile.h"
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

static bool load_kallsyms(struct profile *profile, const struct loading *loading,
			  struct dt_error *error)
{
	struct dso *kernel = profile->session.machine.kernel;
	DT_VEC(struct dso *) modules = { 0 };
	bool lacks_kernel =
		kernel && kernel->is_loaded && !kernel->object && !kernel->listed.symbols.count;
	bool ok = true;

	dt_vec_for_each(dso, &loading->dsos) {
		if ((*dso)->kind == DSO_MODULE && (!(*dso)->object || dso__has_movable_text(*dso)))
			dt_vec__add(&modules, *dso);
	}
	if (kernel && (modules.count || (lacks_kernel && loading->dsos.count)))
		ok = kallsyms__load(kernel, modules.at, modules.count, loading->search, error);
	dt_vec__free(&modules);
	return ok;
}

static bool is_wanted(const struct profile *profile, const struct dso *dso)
{
	const struct name_list *names = &profile->options->filter.dsos;

	return profile->options->needs & NEED_CHAINS || dso__is_kernel(dso) ||
	       name_list__passes(names, dso->short_name) || name_list__passes(names, dso->path);
}

static bool load_dsos(struct profile *profile, struct dt_error *error)
{
	struct loading loading = { .search = &profile->options->search };
	const struct dso *kernel = profile->session.machine.kernel;
	bool ok;

	profile_for_each(struct location, location, &profile->locations) {
		struct dso *dso = location->key.dso;

		if (dso && !dso->has_locations) {
			dso->has_locations = true;
			if (is_wanted(profile, dso))
				dt_vec__add(&loading.dsos, dso);
		}
	}
	dt_parallel(profile->options->threads, loading.dsos.count, load_one, &loading);
	ok = kernel && kernel->is_fatal ? dt_fail(error, "%s", kernel->problem) :
					  load_kallsyms(profile, &loading, error);
	dt_vec__free(&loading.dsos);
	return ok;
}

const char *profile__symbol_name(struct profile *profile, const struct dso *dso,
				 const struct dt_symbol *symbol)
{
	const char *name = symbol->name;
	char *plain;

	if (profile->options->keeps_mangling || name[0] != '_' ||
	    (dso__is_kernel(dso) && name[1] != 'R'))
		return name;
	name = dt_map__get(&profile->names, (uintptr_t)symbol);
	if (!name) {
		plain = demangle(symbol->name);
		name = plain ? dt_arena__strndup(&profile->arena, plain, SIZE_MAX) : symbol->name;
		dt_map__set(&profile->names, (uintptr_t)symbol, (void *)name);
		free(plain);
	}
	return name;
}

struct map_symbol profile__map_symbol(struct profile *profile, struct dso *dso, u64 address)
{
	const struct dt_symbol *symbol = dso__symbol(dso, address);

	return (struct map_symbol){ dso, symbol,
				    symbol ? profile__symbol_name(profile, dso, symbol) : NULL,
				    address };
}

bool profile__find_symbols(struct profile *profile, struct dt_error *error)
{
	if (profile->options->needs & NEED_SYMBOLS && !load_dsos(profile, error))
		return false;
	while (profile->nr_named < profile->locations.count) {
		struct location *location = dt_table__at(&profile->locations, profile->nr_named++);
		struct dso *dso = location->key.dso;
		u64 address;

		if (dso && dso__address(dso, location->key.offset, &address))
			location->sampled = profile__map_symbol(profile, dso, address);
		if (!location->sampled.symbol)
			location->sampled =
				(struct map_symbol){ .dso = dso, .address = location->key.offset };
		location->blamed = location->sampled;
		location->query.answer.verdict = DT_NO_SYM;
	}
	profile_for_each(struct call, call, &profile->calls)
		call->place = profile__map_symbol(profile, call->key.dso, call->key.address);
	return true;
}

static void forward_progress(void *context, size_t done, size_t total)
{
	const struct profile_options *options = ((struct profile *)context)->options;

	progress_hook__call(&options->progress, "Finding data types", done, total);
}

static const struct dt_object *find_library(void *context, const struct dt_object *object,
					    size_t nth)
{
	struct profile *profile = context;

	dt_vec_for_each(dso, &profile->session.machine.dsos) {
		if ((*dso)->kind != DSO_USER || !dt_object__needs(object, (*dso)->short_name))
			continue;
		dso__load(*dso, &profile->options->search);
		if ((*dso)->object && (*dso)->object->debug && !nth--)
			return (*dso)->object;
	}
	/* A library may derive from a class of the program that loads it. */
	dt_vec_for_each(dso, &profile->session.machine.dsos) {
		if ((*dso)->kind != DSO_USER || strstr((*dso)->short_name, ".so") ||
		    !strstr(dt_basename(object->path), ".so"))
			continue;
		dso__load(*dso, &profile->options->search);
		if ((*dso)->object && (*dso)->object->debug &&
		    dt_object__needs((*dso)->object, dt_basename(object->path)) && !nth--)
			return (*dso)->object;
	}
	return NULL;
}

/* Why a location cannot be put to the engine, or DT_TYPED if it can. */
static enum dt_verdict obstacle(const struct location *location)
{
	const struct dso *dso = location->key.dso;

	if (!dso)
		return DT_NO_SYM;
	if (location->key.is_fetch)
		return DT_NO_MEM_OPS;
	if (dso->kind == DSO_BPF)
		return DT_BPF_CODE;
	if (dso->kind == DSO_JIT || dso->kind == DSO_TRAMPOLINE)
		return DT_JIT_CODE;
	if (!dso->object)
		return DT_NO_DBGINFO;
	if (!location->sampled.symbol)
		return dso->object->debug || dso->object->btf ? DT_NO_SYM : DT_NO_DBGINFO;
	return DT_TYPED;
}

struct dt_engine *profile__engine(struct profile *profile)
{
	struct dt_engine_setup setup = {
		.disassembler = dt_disassembler__choose(profile->options->objdump),
		.threads = profile->options->threads,
		.store = profile->options->search.store,
		.progress = forward_progress,
		.library = find_library,
		.context = profile,
	};

	if (!profile->engine)
		profile->engine = dt_engine__new(&setup);
	return profile->engine;
}

bool profile__ask(struct profile *profile, struct data_loc_info **queries, size_t count,
		  struct dt_error *error)
{
	bool ok = dt_engine__resolve(profile__engine(profile), queries, count, error);

	forward_progress(profile, count, count);
	return ok;
}

/* Code that has no symbol gets no type, but may have a path. Returns false if there is nothing to
 * ask. */
static bool make_query(const struct profile *profile, struct location *location)
{
	const struct dso *dso = location->key.dso;
	bool wants_path = profile->options->needs & NEED_PATHS;
	struct data_loc_info query = { .is_late = location->key.is_late,
				       .wants_block = profile->options->needs & NEED_BLOCKS,
				       .question = profile->options->needs & NEED_ADDRESS_EXPRS ?
							   DT_ASK_ADDRESS_EXPR :
						   wants_path ? DT_ASK_PATH :
								DT_ASK_TYPE };
	const struct dt_symbol *symbol = location->sampled.symbol;

	if (location->query.answer.verdict != DT_TYPED &&
	    !(wants_path && dso && dso->object && !location->key.is_fetch))
		return false;
	query.object = dso->object;
	if (!dso__address(dso, location->key.offset, &query.ip) ||
	    (!symbol && !dt_symtab__find(&dso->object->unnamed, query.ip)))
		return false;
	/* A late sample on a function's first instruction is about the call, if the stack says
	 * which. */
	query.is_return = location->key.stack_top && symbol && query.ip == symbol->start &&
			  dso->object->arch && dso->object->arch->entry_cfa &&
			  dso__address(dso, location->key.stack_top, &query.ip);
	location->query = query;
	return true;
}

static void take_answer(struct profile *profile, struct location *location)
{
	struct data_loc_info *query = &location->query;

	if (query->is_return && !query->answer.type)
		*query = (struct data_loc_info){ .object = query->object,
						 .ip = location->sampled.address,
						 .is_late = true,
						 .answer = { .address = location->sampled.address,
							     .verdict = DT_STACK_OPERATION } };
	if (!location->sampled.symbol) {
		query->answer.verdict = obstacle(location);
		query->answer.type = NULL;
		query->answer.field = NULL;
		query->answer.offset = query->answer.rules = 0;
	} else if (query->answer.address != location->sampled.address) {
		location->blamed =
			profile__map_symbol(profile, location->key.dso, query->answer.address);
	}
}

bool profile__find_types(struct profile *profile, struct dt_error *error)
{
	DT_VEC(struct data_loc_info *) queries = { 0 };
	bool ok;

	profile_for_each(struct location, location, &profile->locations) {
		if (location->query.object)
			continue;
		location->query.answer.verdict = obstacle(location);
		if (location->samples && make_query(profile, location))
			dt_vec__add(&queries, &location->query);
	}
	ok = profile__ask(profile, queries.at, queries.count, error);
	dt_vec_for_each(query, &queries)
		take_answer(profile, dt_container_of(*query, struct location, query));
	dt_vec__free(&queries);
	return ok;
}

void profile__find_lines(struct profile *profile)
{
	profile_for_each(struct location, location, &profile->locations) {
		if (!location->line.file && map_symbol__has_code(&location->blamed))
			location->line = dt_debuginfo__position_of_code(
				dt_engine__sources(profile__engine(profile),
						   location->key.dso->object),
				location->blamed.address);
	}
}
