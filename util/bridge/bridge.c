// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The engine's side of the drop-in. perf asks about one sample at a time and keeps no context for
 * us, so the state is static. The sampled instructions are answered beforehand, on all threads. A
 * question about any other has all instructions of its function answered.
 */
#include "annotate-data.h"
#include "answer/skid.h"
#include "base/failure.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "bridge/find.h"
#include "view/output.h"
#include "view/type-layout.h"

struct bridged_type {
	struct dt_bridge_type shared;
	struct dt_outline outline;
};

struct function {
	struct data_loc_info *queries; /* by address */
	size_t count;
};

struct place {
	const struct dt_object *object;
	u64 address, is_late;
};

struct prepared {
	struct place key;
	struct data_loc_info query;
};

static struct {
	struct dt_engine *engine;
	struct dt_map functions, types;
	struct dt_table prepared;
	struct dt_arena arena;
	const struct dt_bridge_question *questions; /* of the current call */
	size_t nr_questions;
	struct dt_map by_object;  /* one of those for each object */
	struct dt_lock perf_lock; /* perf's disassembler is not for several threads */
	bool has_complained, has_failed;
} bridge = { .prepared = { .key_size = DT_KEY_SIZE(struct place),
			   .record_size = sizeof(struct prepared) } };

void dt_bridge_add_line(struct dt_listing *listing, uint64_t address, const char *text)
{
	dt_listing__add(listing, address, text);
}

bool dt_bridge_is_late(const struct dt_bridge_event *event)
{
	return dt_event__is_late(&(struct dt_event){ .type = event->type,
						     .breakpoint_type = event->breakpoint_type,
						     .config = event->config,
						     .period = event->period,
						     .precise_ip = event->precise_ip,
						     .has_frequency = event->has_frequency,
						     .arch = dt_arch__of_uname(event->arch) },
				 event->is_memory);
}

/*
 * perf's lines of a module have no relocations applied, and those of powerpc are raw words. It
 * cannot read a vmlinuz at all.
 */
static bool read_code(void *unused, const struct dt_code *code, struct dt_listing *listing,
		      struct dt_error *error)
{
	const struct dt_object *object = code->object;
	const struct dt_bridge_question *question =
		dt_map__get(&bridge.by_object, (uintptr_t)object);
	bool has_lines = false;

	(void)unused;
	if (question && !object->is_module && !(object->is_kernel && object->btf) &&
	    !code->arch->needs_objdump) {
		dt_lock__take(&bridge.perf_lock);
		has_lines =
			question->read_lines(question->context, code->address, code->size, listing);
		dt_lock__release(&bridge.perf_lock);
	}
	return has_lines || dt_objdump__read((void *)given(bridge.questions->setting.objdump), code,
					     listing, error);
}

static struct dt_engine *get_engine(void)
{
	if (!bridge.engine)
		bridge.engine = dt_engine__new(&(struct dt_engine_setup){
			.disassembler = { read_code, NULL }, .threads = dt_default_workers() });
	return bridge.engine;
}

static void complain(const struct dt_error *error)
{
	if (!bridge.has_complained)
		print_message("%s", error->message);
	bridge.has_complained = true;
}

static void answer_all(struct function *function, const struct place *place,
		       const struct dt_symbol *symbol)
{
	struct dt_listing listing = { 0 };
	struct data_loc_info *queries = NULL;
	struct dt_error error;

	if (dt_engine__annotate(get_engine(), place->object, symbol, place->is_late, &listing,
				&queries, &error))
		*function = (struct function){ queries, listing.lines.count };
	else
		complain(&error);
	dt_listing__free(&listing);
}

static struct dt_bridge_type *share_type(const struct dt_object *object, struct dt_type *type)
{
	u64 key = dt_hash_mix(dt_type__merge_key(type), (uintptr_t)object);
	struct bridged_type *bridged = dt_map__get(&bridge.types, key);
	struct dt_bridge_member *members;
	DT_SCOPED_TEXT name = { 0 };

	if (bridged)
		return &bridged->shared;
	bridged = dt_arena__alloc(&bridge.arena, 1, sizeof(*bridged));
	dt_type__outline(type, &bridged->outline);
	members = dt_arena__alloc(&bridge.arena, bridged->outline.lines.count, sizeof(*members));
	bridged->shared.members = members;
	add_type_in_code(&name, type);
	bridged->shared.name_in_code =
		dt_arena__strndup(&bridge.arena, dt_text__get(&name), name.length);
	dt_vec_for_each(line, &bridged->outline.lines)
		members[bridged->shared.nr_members++] =
			(struct dt_bridge_member){ line->type_name, line->name, line->offset,
						   line->size, line->depth };
	dt_map__set(&bridge.types, key, bridged);
	return &bridged->shared;
}

static struct dt_bridge_answer refusal(enum dt_verdict verdict)
{
	return (struct dt_bridge_answer){ .verdict = dt_verdict__name(verdict), .mnemonic = "" };
}

/* Returns the function there, or NULL. */
static const struct dt_symbol *find_place(const struct dt_bridge_question *question,
					  struct place *place)
{
	const struct dt_object *object = bridge__open_object(question);
	const struct dt_symbol *symbol = object ? bridge__find_symbol(object, question) : NULL;

	*place = (struct place){ object, .is_late = question->is_late };
	if (symbol) {
		place->address =
			(object->is_kernel ? symbol->start : question->start) + question->offset;
		dt_map__set(&bridge.by_object, (uintptr_t)object, (void *)question);
	}
	return symbol;
}

static void prepare(void *unused)
{
	size_t first = bridge.prepared.count;
	DT_SCOPED DT_VEC(struct data_loc_info *) queries = { 0 };
	struct dt_error error;
	struct place place;

	(void)unused;
	for (size_t i = 0; i < bridge.nr_questions; i++) {
		const struct dt_symbol *symbol = find_place(&bridge.questions[i], &place);

		if (symbol && place.address < symbol->end)
			dt_table__findnew(&bridge.prepared, &place);
	}
	for (size_t i = first; i < bridge.prepared.count; i++) {
		struct prepared *prepared = dt_table__at(&bridge.prepared, i);

		prepared->query = (struct data_loc_info){ .object = prepared->key.object,
							  .ip = prepared->key.address,
							  .is_late = prepared->key.is_late };
		dt_vec__add(&queries, &prepared->query);
	}
	/* One file that cannot be disassembled ends the batch, but need not cost the others. */
	if (!dt_engine__resolve(get_engine(), queries.at, queries.count, &error)) {
		complain(&error);
		dt_vec_for_each(query, &queries)
			(*query)->object = NULL;
	}
}

static const struct data_loc_info *find_query(const struct place *place,
					      const struct dt_symbol *symbol)
{
	const struct prepared *prepared = dt_table__find(&bridge.prepared, place);
	u64 key = (uintptr_t)symbol | place->is_late;
	struct function *function = dt_map__get(&bridge.functions, key);
	size_t at;

	if (prepared && prepared->query.object)
		return &prepared->query;
	if (!function) {
		function = dt_arena__alloc(&bridge.arena, 1, sizeof(*function));
		answer_all(function, place, symbol);
		dt_map__set(&bridge.functions, key, function);
	}
	at = function->count ? dt_count_up_to(&function->queries->ip, function->count,
					      sizeof(*function->queries), place->address) :
			       0;
	return at && function->queries[at - 1].ip == place->address ? &function->queries[at - 1] :
								      NULL;
}

static struct dt_bridge_answer find_answer(const struct dt_bridge_question *question)
{
	struct place place;
	const struct dt_symbol *symbol = find_place(question, &place);
	const struct data_loc_info *query;
	const struct dt_answer *answer;

	if (!symbol || !place.object->arch)
		return refusal(!place.object ? DT_NO_DBGINFO : symbol ? DT_NO_ARCH : DT_NO_SYM);
	query = find_query(&place, symbol);
	if (!query)
		return refusal(DT_NO_INSN);
	answer = &query->answer;
	return (struct dt_bridge_answer){
		.type = answer->type ? share_type(place.object, answer->type) : NULL,
		.offset = answer->offset,
		.field = answer->field,
		.verdict = dt_verdict__name(answer->verdict),
		.mnemonic = answer->mnemonic,
		.is_moved = answer->address != place.address,
		.is_tracked = answer->is_tracked,
	};
}

/* Runs out of memory at most once. */
static void attempt(const struct dt_bridge_question *questions, size_t count,
		    void (*run)(void *context), void *context)
{
	bridge.questions = questions;
	bridge.nr_questions = count;
	if (bridge.has_failed)
		return;
	dt_map__free(&bridge.by_object);
	if (dt_try(run, context))
		return;
	bridge.has_failed = true;
	fputs("perf-data-type: out of memory; the remaining samples get no types\n", stderr);
}

static void ask(void *answer)
{
	*(struct dt_bridge_answer *)answer = find_answer(bridge.questions);
}

struct dt_bridge_answer dt_bridge_ask(const struct dt_bridge_question *question)
{
	struct dt_bridge_answer answer = refusal(DT_NO_DBGINFO);

	attempt(question, 1, ask, &answer);
	return answer;
}

void dt_bridge_prepare(const struct dt_bridge_question *questions, size_t count)
{
	attempt(questions, count, prepare, NULL);
}

static struct tally count_range(const void *context, unsigned int event, u64 start, u64 end)
{
	const struct dt_bridge_layout *layout = context;
	struct tally tally = { 0 };

	layout->count(layout->context, event, start, end, &tally.samples, &tally.period);
	return tally;
}

static void print_layout(void *context)
{
	const struct dt_bridge_layout *layout = context;

	print_type_layout(stdout,
			  &(struct type_layout){
				  .outline = &((const struct bridged_type *)layout->type)->outline,
				  .type_name = layout->type->members[0].type_name,
				  .object_name = layout->object_name,
				  .event_names = layout->event_names,
				  .nr_events = layout->nr_events,
				  .value = layout->shows_period	 ? SHOW_PERIOD :
					   layout->shows_samples ? SHOW_SAMPLES :
								   SHOW_PERCENT,
				  .count = count_range,
				  .context = layout,
			  });
}

void dt_bridge_print_layout(const struct dt_bridge_layout *layout)
{
	if (!dt_try(print_layout, (void *)layout))
		fputs("perf-data-type: out of memory; a type is left out\n", stderr);
}
