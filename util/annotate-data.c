// SPDX-License-Identifier: GPL-2.0-or-later
#include "annotate-data.h"

#include "base/failure.h"
#include "base/parallel.h"
#include "btf/loader.h"
#include "cache/cache.h"
#include "dwarf/loader.h"
#include "track/field/evidence.h"
#include "track/guess/analyse.h"
#include "track/guess/interprocedural.h"
#include "track/query.h"

#include <stdatomic.h>

/*
 * Functions of one unit go to one thread, which then reads it once, up to this much code. More
 * leaves threads idle on a program of one unit; less has several threads read each unit.
 */
#define JOB_SIZE (24 << 10)

struct worker {
	struct dt_engine *engine;
	unsigned int number;
};

struct known_object {
	const struct dt_loader *loader; /* or NULL */
	void *index;
	struct dt_debuginfo *views[DT_MAX_WORKERS];
};

struct dt_engine {
	struct dt_engine_setup setup;
	struct dt_lock lock;
	struct dt_cache *cache; /* or NULL */
	struct dt_map by_object;
	DT_VEC(struct known_object *) objects;
	struct worker workers[DT_MAX_WORKERS];
};

static const struct dt_object *library_of(void *context, const struct dt_object *object, size_t nth)
{
	struct dt_engine *engine = ((struct worker *)context)->engine;
	const struct dt_object *library;

	if (!engine->setup.library)
		return NULL;
	dt_lock__take(&engine->lock);
	library = engine->setup.library(engine->setup.context, object, nth);
	if (engine->cache)
		dt_cache__note_library(engine->cache, object, nth, library);
	dt_lock__release(&engine->lock);
	return library;
}

static const struct dt_loader *choose_loader(const struct dt_object *object)
{
	return object->debug ? &dt_dwarf_loader : object->btf ? &dt_btf_loader : NULL;
}

static struct dt_debuginfo *view_of(void *context, const struct dt_object *object)
{
	struct worker *worker = context;
	struct dt_engine *engine = worker->engine;
	struct known_object *known;
	struct dt_debuginfo **view;

	dt_lock__take(&engine->lock);
	known = dt_map__get(&engine->by_object, (uintptr_t)object);
	if (!known) {
		known = dt_zalloc(1, sizeof(*known));
		known->loader = choose_loader(object);
		if (known->loader && known->loader->new_index)
			known->index = known->loader->new_index();
		dt_map__set(&engine->by_object, (uintptr_t)object, known);
		dt_vec__add(&engine->objects, known);
	}
	dt_lock__release(&engine->lock);
	view = &known->views[worker->number];
	if (!*view)
		*view = dt_debuginfo__new(object, known->loader, known->index,
					  (struct dt_neighbours){ view_of, library_of, worker });
	return *view;
}

struct dt_engine *dt_engine__new(const struct dt_engine_setup *setup)
{
	struct dt_engine *engine = dt_zalloc(1, sizeof(*engine));

	engine->setup = *setup;
	for (unsigned int i = 0; i < DT_MAX_WORKERS; i++)
		engine->workers[i] = (struct worker){ engine, i };
	if (setup->store)
		engine->cache =
			dt_cache__new(setup->store, (struct dt_neighbours){ view_of, library_of,
									    &engine->workers[0] });
	return engine;
}

void dt_engine__delete(struct dt_engine *engine)
{
	if (!engine)
		return;
	dt_cache__delete(engine->cache);
	dt_vec_for_each(known, &engine->objects) {
		for (unsigned int i = 0; i < DT_MAX_WORKERS; i++)
			dt_debuginfo__delete((*known)->views[i]);
		if ((*known)->index)
			(*known)->loader->delete_index((*known)->index);
		free(*known);
	}
	dt_vec__free(&engine->objects);
	dt_map__free(&engine->by_object);
	free(engine);
}

struct dt_debuginfo *dt_engine__debuginfo(struct dt_engine *engine, const struct dt_object *object)
{
	return view_of(&engine->workers[0], object);
}

struct dt_debuginfo *dt_engine__sources(struct dt_engine *engine, const struct dt_object *object)
{
	return engine->cache ? dt_cache__debuginfo(engine->cache, object) :
			       dt_engine__debuginfo(engine, object);
}

void dt_engine__save(struct dt_engine *engine)
{
	if (!engine->cache)
		return;
	dt_vec_for_each(known, &engine->objects) {
		for (unsigned int i = 0; i < DT_MAX_WORKERS; i++) {
			if ((*known)->views[i] && (*known)->views[i]->has_other_files)
				dt_cache__distrust(engine->cache, (*known)->views[i]->object);
		}
	}
	dt_cache__save(engine->cache);
}

static struct dt_setting setting_for(const struct dt_engine *engine, struct dt_debuginfo *info)
{
	return (struct dt_setting){ info, &engine->setup.disassembler, .reach = DT_FULL_REACH };
}

struct task {
	u64 address; /* the sort key */
	struct data_loc_info *query;
	const struct dt_symbol *symbol;
	u64 unit; /* its number; only in the first task of a function */
};

/* A run of tasks. */
struct job {
	u64 cheapness; /* the sort key, so that long jobs start first */
	size_t first, end;
};

struct batch {
	struct dt_engine *engine;
	DT_VEC(struct task) tasks;
	DT_VEC(struct job) jobs;
	atomic_size_t done;
	atomic_bool has_failed;
	struct dt_error *error;
};

/* It looks at the tasks that are in the same function as the first. */
static bool needs_values(const struct dt_function *fn, const struct task *first,
			 const struct task *end)
{
	for (const struct task *task = first; task < end && task->symbol == first->symbol; task++) {
		if (dt_query__needs_values(task->query, fn))
			return true;
	}
	return false;
}

static void run_job(void *context, size_t index, unsigned int worker)
{
	struct batch *batch = context;
	struct dt_engine *engine = batch->engine;
	const struct job *job = &batch->jobs.at[index];
	struct task *task = &batch->tasks.at[job->first], *end = &batch->tasks.at[job->end];
	struct dt_debuginfo *info = view_of(&engine->workers[worker], task->query->object);
	struct dt_setting setting = setting_for(engine, info);
	size_t done;

	setting.wants_arguments = task->query->question == DT_ASK_ARGUMENTS;
	setting.wants_address_exprs = task->query->question == DT_ASK_ADDRESS_EXPR;
	while (task < end && !atomic_load(&batch->has_failed)) {
		const struct dt_symbol *symbol = task->symbol;
		struct dt_function fn;
		struct dt_path_solver solver = { .fn = &fn };
		struct dt_block_cache cache = { .fn = &fn, .symbol = symbol };
		struct dt_error error;
		bool is_outlined = dt_function__outline(&fn, setting, symbol, &error),
		     is_followed = is_outlined && needs_values(&fn, task, end) &&
				   dt_function__follow(&fn);

		if (error.message[0] && !atomic_exchange(&batch->has_failed, true))
			*batch->error = error;
		for (; task < end && task->symbol == symbol; task++) {
			if (is_followed ||
			    (is_outlined && !dt_query__needs_values(task->query, &fn)))
				dt_query__answer(task->query, &solver);
			if (is_followed)
				dt_query__add_block(task->query, &cache);
		}
		dt_block_cache__free(&cache);
		dt_path_solver__free(&solver);
		dt_function__free(&fn);
	}
	done = atomic_fetch_add(&batch->done, job->end - job->first);
	if (!worker && engine->setup.progress)
		engine->setup.progress(engine->setup.context, done, batch->tasks.count);
}

/* Leaves the query with the answer that stands if its function cannot be analysed. */
static const struct dt_symbol *find_function(struct data_loc_info *query)
{
	const struct dt_symbol *symbol =
		query->question == DT_ASK_TYPE ?
			dt_symtab__find(&query->object->functions, query->ip) :
			dt_object__function(query->object, query->ip);

	dt_query__refuse(query, !query->object->arch ? DT_NO_ARCH :
				symbol		     ? DT_NO_INSN :
						       DT_NO_SYM);
	return query->object->arch ? symbol : NULL;
}

static void list_tasks(struct batch *batch, struct data_loc_info **queries, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct dt_symbol *symbol = find_function(queries[i]);

		/* Symbols lie in their object's table by address, so this orders by both. */
		if (symbol &&
		    !(batch->engine->cache && dt_cache__recall(batch->engine->cache, queries[i])))
			dt_vec__add(&batch->tasks,
				    (struct task){ (uintptr_t)symbol, queries[i], symbol, 0 });
	}
	dt_vec__sort_by_key(&batch->tasks);
}

/* The first look at an object reads its index of units. So each is a job. */
static void find_units(void *context, size_t index, unsigned int worker)
{
	struct batch *batch = context;
	struct task *first = &batch->tasks.at[batch->jobs.at[index].first],
		    *end = &batch->tasks.at[batch->jobs.at[index].end];
	struct dt_debuginfo *info;

	if (first->query->object->is_module)
		return;
	info = view_of(&batch->engine->workers[worker], first->query->object);
	for (struct task *task = first; task < end; task++) {
		if (task == first || task->symbol != task[-1].symbol)
			task->unit = dt_debuginfo__unit_number(info, task->symbol->start);
	}
}

static void list_objects(struct batch *batch)
{
	for (size_t i = 0; i < batch->tasks.count; i++) {
		if (!i || batch->tasks.at[i].query->object != batch->tasks.at[i - 1].query->object)
			dt_vec__add(&batch->jobs, (struct job){ .first = i });
		dt_vec__last(&batch->jobs)->end = i + 1;
	}
}

static void list_jobs(struct batch *batch)
{
	u64 last_unit = 0, size = 0;

	for (size_t i = 0; i < batch->tasks.count; i++) {
		const struct task *task = &batch->tasks.at[i];

		if (!i || task->symbol != task[-1].symbol) {
			if (!i || task->query->object != task[-1].query->object ||
			    task->unit != last_unit || size > JOB_SIZE) {
				dt_vec__add(&batch->jobs, (struct job){ .first = i });
				size = 0;
			}
			last_unit = task->unit;
			size += DT_MIN(task->symbol->end - task->symbol->start,
				       DT_MAX_FUNCTION_SIZE);
		}
		dt_vec__last(&batch->jobs)->cheapness = ~size;
		dt_vec__last(&batch->jobs)->end = i + 1;
	}
	/* A module's first job relocates its DWARF, and its others would only wait for that. */
	dt_vec_for_each(job, &batch->jobs) {
		const struct task *task = &batch->tasks.at[job->first];

		if (task->query->object->is_module)
			job->cheapness =
				job->first && task[-1].query->object == task->query->object ?
					UINT64_MAX :
					0;
	}
	dt_vec__sort_by_key(&batch->jobs);
}

bool dt_engine__resolve(struct dt_engine *engine, struct data_loc_info **queries, size_t count,
			struct dt_error *error)
{
	struct batch batch = { .engine = engine, .error = error };

	list_tasks(&batch, queries, count);
	list_objects(&batch);
	dt_parallel(engine->setup.threads, batch.jobs.count, find_units, &batch);
	batch.jobs.count = 0;
	list_jobs(&batch);
	dt_parallel(engine->setup.threads, batch.jobs.count, run_job, &batch);
	for (size_t i = 0; engine->cache && !batch.has_failed && i < batch.tasks.count; i++)
		dt_cache__keep(engine->cache, batch.tasks.at[i].query);
	dt_vec__free(&batch.tasks);
	dt_vec__free(&batch.jobs);
	return !batch.has_failed;
}

bool dt_engine__annotate(struct dt_engine *engine, const struct dt_object *object,
			 const struct dt_symbol *symbol, bool is_late, struct dt_listing *listing,
			 struct data_loc_info **queries, struct dt_error *error)
{
	struct dt_function fn;
	bool is_analysed = dt_function__analyse(
		&fn, setting_for(engine, dt_engine__debuginfo(engine, object)), symbol, error);

	*queries = dt_zalloc(fn.listing.lines.count, sizeof(**queries));
	dt_vec_for_each(line, &fn.listing.lines) {
		struct data_loc_info *query = *queries + listing->lines.count;

		if (line->address < symbol->start || line->address >= symbol->end)
			continue;
		dt_listing__add(listing, line->address, line->text);
		*query = (struct data_loc_info){ .object = object,
						 .ip = line->address,
						 .is_late = is_late };
		dt_query__refuse(query, DT_NO_INSN);
		if (is_analysed)
			find_data_type(&fn, query);
	}
	dt_function__free(&fn);
	return !error->message[0];
}

bool dt_engine__explain(struct dt_engine *engine, struct data_loc_info *query,
			struct dt_error *error)
{
	const struct dt_symbol *symbol = find_function(query);
	struct dt_function fn;
	u32 insn = DT_NONE;

	if (!symbol)
		return true;
	if (dt_function__analyse(&fn,
				 setting_for(engine, dt_engine__debuginfo(engine, query->object)),
				 symbol, error))
		insn = find_data_type(&fn, query);
	if (insn != DT_NONE) {
		struct dt_path_solver solver = { .fn = &fn };

		query->answer.evidence = dt_function__whole_evidence(&fn, insn);
		dt_answer__find_path(&query->answer, &solver, insn);
		dt_path_solver__free(&solver);
	}
	dt_function__free(&fn);
	return !error->message[0];
}
