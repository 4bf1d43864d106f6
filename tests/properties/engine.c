// SPDX-License-Identifier: GPL-2.0-or-later
/* The engine as a whole, asked about this very program. */
#include "properties.h"

#include "symbol/dso.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#define NR_FUNCTIONS 40
#define MAX_FUNCTION 3000

typedef DT_VEC(struct data_loc_info) query_list;

static struct dt_engine *new_engine(unsigned int threads)
{
	struct dt_engine_setup setup = { .disassembler.read = dt_objdump__read,
					 .threads = threads };

#ifdef HAVE_LIBOPCODES
	setup.disassembler.read = dt_opcodes__read;
#endif
	return dt_engine__new(&setup);
}

static const struct dt_object *load_self(struct dso *dso)
{
	*dso = (struct dso){ .kind = DSO_USER, .path = "/proc/self/exe" };
	dso__load(dso, &(struct search){ .recorded_at = time(NULL), .wants_types = true });
	return dso->object;
}

static void ask_about_functions(struct dt_engine *engine, const struct dt_object *object,
				query_list *all)
{
	for (int found = 0; found < NR_FUNCTIONS;) {
		const struct dt_symbol *symbol =
			&object->functions.symbols
				 .at[random_below(object->functions.symbols.count)];
		struct dt_listing listing = { 0 };
		struct data_loc_info *queries;
		struct dt_error error;

		if (!dt_starts_with(symbol->name, "dt_") ||
		    symbol->end - symbol->start > MAX_FUNCTION)
			continue;
		CHECK(dt_engine__annotate(engine, object, symbol, found++ % 2, &listing, &queries,
					  &error));
		for (size_t i = 0; i < listing.lines.count; i++)
			dt_vec__add(all, queries[i]);
		dt_listing__free(&listing);
		free(queries);
	}
}

static bool is_same(const struct dt_answer *a, const struct dt_answer *b)
{
	return a->verdict == b->verdict && a->address == b->address && a->rules == b->rules &&
	       (!a->type || (a->offset == b->offset &&
			     !strcmp(dt_type__name(a->type), dt_type__name(b->type))));
}

/* Asks a new engine some of the questions, in a random order and in batches. */
static void ask_again(const query_list *first, unsigned int threads)
{
	struct data_loc_info *copies = dt_zalloc(first->count, sizeof(*copies)),
			     **order = dt_zalloc(first->count, sizeof(*order));
	size_t count = first->count / (1 + random_below(8));
	struct dt_engine *engine = new_engine(threads);
	struct dt_error error;

	for (size_t i = 0; i < first->count; i++) {
		size_t other = random_below(i + 1);

		copies[i] = first->at[i];
		copies[i].answer = (struct dt_answer){ 0 };
		order[i] = order[other];
		order[other] = &copies[i];
	}
	for (size_t done = 0, batch; done < count; done += batch) {
		batch = 1 + random_below(count - done);
		CHECK(dt_engine__resolve(engine, order + done, batch, &error));
	}
	for (size_t i = 0; i < count; i++)
		CHECK(is_same(&order[i]->answer, &first->at[order[i] - copies].answer));
	dt_engine__delete(engine);
	free(copies);
	free(order);
}

void test_order_of_queries(void)
{
	struct dt_engine *engine = new_engine(1);
	query_list first = { 0 };
	size_t typed = 0;
	struct dso self;

	ask_about_functions(engine, load_self(&self), &first);
	dt_vec_for_each(query, &first)
		typed += query->answer.type != NULL;
	CHECK(typed > NR_FUNCTIONS);
	for (unsigned int threads = 1; threads <= 3; threads++)
		ask_again(&first, threads);
	dt_vec__free(&first);
	dt_engine__delete(engine);
	dso__unload(&self);
}

/* The linker sends the engine's allocations here. The one that brings this to 0 fails. */
static atomic_long allocations_left = -1;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__real_reallocarray(void *memory, size_t count, size_t size);
void *__wrap_reallocarray(void *memory, size_t count, size_t size);

void *__wrap_reallocarray(void *memory, size_t count, size_t size)
{
	return --allocations_left ? __real_reallocarray(memory, count, size) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void ask_on_threads(void *context)
{
	const query_list *queries = context;
	struct data_loc_info **all = dt_zalloc(queries->count, sizeof(*all));
	struct dt_error error;

	for (size_t i = 0; i < queries->count; i++)
		all[i] = &queries->at[i];
	dt_engine__resolve(new_engine(3), all, queries->count, &error);
}

/* A child does it, since what was half built cannot be freed. */
static bool survives_failure(query_list *queries, long allocation)
{
	pid_t child = fork();
	int status;

	if (!child) {
		alarm(120); /* against a thread that waits for the one that failed */
		allocations_left = allocation;
		_exit(dt_try(ask_on_threads, queries) == (allocations_left > 0) ? 77 : 1);
	}
	return waitpid(child, &status, 0) == child && WIFEXITED(status) &&
	       WEXITSTATUS(status) == 77;
}

void test_out_of_memory(void)
{
	struct dt_engine *engine = new_engine(1);
	query_list queries = { 0 };
	struct dso self;

	ask_about_functions(engine, load_self(&self), &queries);
	for (int i = 0; i < 26; i++)
		CHECK(survives_failure(&queries, 1 + (long)random_below(1 << i / 2)));
	dt_vec__free(&queries);
	dt_engine__delete(engine);
	dso__unload(&self);
}
