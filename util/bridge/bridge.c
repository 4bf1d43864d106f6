// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The engine's side of the drop-in. perf asks about one sample at a time and keeps no context for
 * us, so the state is static, and a function's first question has all its instructions answered.
 */
#include "../../tools/perf/util/data-type/bridge.h"

#include "annotate-data.h"
#include "base/hash.h"
#include "skid.h"
#include "symbol/dso.h"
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

static struct {
	struct dt_engine *engine;
	struct dt_map dsos, symbols, functions, types;
	struct dt_arena arena;
	const struct dt_bridge_question *question;
	const struct dt_object *object;
	struct dso *kernel;
	bool has_complained, has_told_of_btf, has_failed;
} bridge;

void dt_bridge_add_line(struct dt_listing *listing, uint64_t address, const char *text)
{
	dt_listing__add(listing, address, text);
}

bool dt_bridge_is_late(const struct dt_bridge_event *event)
{
	return dt_event__is_late(&(struct dt_event){ event->type, event->breakpoint_type,
						     event->config, event->period,
						     event->precise_ip, event->has_frequency },
				 event->is_memory);
}

static const char *given(const char *text)
{
	return text && *text ? text : NULL;
}

/*
 * perf's lines of a module have no relocations applied, and those of powerpc are raw words. It
 * cannot read a vmlinuz at all.
 */
static bool read_code(void *unused, const struct dt_code *code, struct dt_listing *listing,
		      struct dt_error *error)
{
	const struct dt_bridge_question *question = bridge.question;

	(void)unused;
	if (!bridge.object->is_module && !(bridge.object->is_kernel && bridge.object->btf) &&
	    code->arch->machine != EM_PPC64 &&
	    question->read_lines(question->context, code->address, code->size, listing))
		return true;
	return dt_objdump__read((void *)given(question->setting.objdump), code, listing, error);
}

static const char *copy(const char *text)
{
	return dt_arena__strndup(&bridge.arena, text ? text : "", SIZE_MAX);
}

static struct dso *findnew_dso(const struct dt_bridge_file *file)
{
	struct dt_build_id id = { .size = (u8)DT_MIN(file->build_id_size, sizeof(id.bytes)) };
	char id_text[DT_BUILD_ID_TEXT];
	struct dso *dso;
	u64 key;

	memcpy(id.bytes, file->build_id, id.size);
	key = dt_hash_text(dt_hash_text(0, file->path), dt_build_id__format(&id, id_text));
	dso = dt_map__get(&bridge.dsos, key);
	if (dso)
		return dso;
	dso = dt_arena__alloc(&bridge.arena, 1, sizeof(*dso));
	dso->path = copy(file->path);
	dso->short_name = copy(file->short_name);
	dso->kind = strstr(dt_basename(dso->path), ".ko") ? DSO_MODULE :
		    file->is_kernel			  ? DSO_KERNEL :
							    DSO_USER;
	dso->anchor = "";
	dso->build_id = id;
	dt_map__set(&bridge.dsos, key, dso);
	return dso;
}

static const struct dt_object *open_object(const struct dt_bridge_question *question)
{
	const struct dt_bridge_setting *setting = &question->setting;
	struct search search = { .symfs = given(setting->symfs),
				 .vmlinux = given(setting->vmlinux),
				 .kallsyms = given(setting->kallsyms),
				 .release = given(setting->release),
				 .recorded_at = time(NULL),
				 .wants_types = true };
	struct dso *dso = findnew_dso(&question->file);

	if (dso->is_loaded)
		return dso->object;
	if (dso__is_kernel(dso) && setting->kernel.path) {
		bridge.kernel = dso->kind == DSO_KERNEL ? dso : findnew_dso(&setting->kernel);
		bridge.kernel->anchor = copy(setting->anchor);
		bridge.kernel->load_address = setting->anchor_address;
		dso->kernel = dso->kind == DSO_MODULE ? bridge.kernel : NULL;
		if (!search.vmlinux && bridge.kernel->path[0] != '[')
			search.vmlinux = bridge.kernel->path;
	}
	dso__load(dso, &search);
	if (dso->object && dso->object->btf && !bridge.has_told_of_btf) {
		bridge.has_told_of_btf = true;
		print_message(
			"types are from BTF (%s), which has no variables; a debug package would add those",
			dso->btf->path);
	}
	return dso->object;
}

/* Unless it is where its module or KASLR would put it, only one function may have the name. */
static const struct dt_symbol *find_by_name(const struct dt_object *object,
					    const struct dt_bridge_question *question)
{
	const struct dt_symbol *found = NULL;
	unsigned int count = 0;

	dt_vec_for_each(symbol, &object->functions.symbols) {
		if (strcmp(symbol->name, question->symbol) != 0)
			continue;
		if (symbol->start == (object->is_module ? object->text_start :
				      bridge.kernel	? bridge.kernel->bias :
							  0) +
					     question->start)
			return symbol;
		found = symbol;
		count++;
	}
	return count == 1 ? found : NULL;
}

/* By address where perf's agrees with the file's. */
static const struct dt_symbol *find_symbol(const struct dt_object *object,
					   const struct dt_bridge_question *question)
{
	const struct dt_symbol *found = dt_symtab__find(&object->functions, question->start);
	u64 key;

	/* A program's addresses are sound even where perf has given one to the wrong symbol. */
	if (!object->is_kernel)
		return dt_symtab__find(&object->functions, question->start + question->offset);
	if (found && found->start == question->start && !object->is_module &&
	    !strcmp(found->name, question->symbol))
		return found;
	key = dt_hash_text(dt_hash_mix((uintptr_t)object, question->start), question->symbol);
	found = dt_map__get(&bridge.symbols, key);
	if (!found && (found = find_by_name(object, question)))
		dt_map__set(&bridge.symbols, key, (void *)found);
	return found;
}

static void answer_all(struct function *function, const struct dt_symbol *symbol, bool is_late)
{
	struct dt_listing listing = { 0 };
	struct dt_disassembler source = { read_code, NULL };
	struct data_loc_info *queries = NULL;
	struct dt_error error;

	if (!bridge.engine)
		bridge.engine = dt_engine__new(
			&(struct dt_engine_setup){ .disassembler = source, .threads = 1 });
	if (dt_engine__annotate(bridge.engine, bridge.object, symbol, is_late, &listing, &queries,
				&error)) {
		*function = (struct function){ queries, listing.lines.count };
	} else if (!bridge.has_complained) {
		bridge.has_complained = true;
		print_message("%s", error.message);
	}
	dt_listing__free(&listing);
}

static struct dt_bridge_type *share_type(struct dt_type *type)
{
	u64 key = dt_hash_mix(dt_type__merge_key(type), (uintptr_t)bridge.object);
	struct bridged_type *bridged = dt_map__get(&bridge.types, key);
	struct dt_bridge_member *members;

	if (bridged)
		return &bridged->shared;
	bridged = dt_arena__alloc(&bridge.arena, 1, sizeof(*bridged));
	dt_type__outline(type, &bridged->outline);
	members = dt_arena__alloc(&bridge.arena, bridged->outline.lines.count, sizeof(*members));
	bridged->shared.members = members;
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

static struct dt_bridge_answer find_answer(const struct dt_bridge_question *question)
{
	const struct dt_object *object = open_object(question);
	const struct dt_symbol *symbol = object ? find_symbol(object, question) : NULL;
	u64 key = (uintptr_t)symbol | question->is_late, address;
	struct function *function = dt_map__get(&bridge.functions, key);
	const struct dt_answer *answer;
	size_t at;

	if (!symbol || !object->arch)
		return refusal(!object ? DT_NO_DBGINFO : symbol ? DT_NO_ARCH : DT_NO_SYM);
	bridge.object = object;
	if (!function) {
		function = dt_arena__alloc(&bridge.arena, 1, sizeof(*function));
		answer_all(function, symbol, question->is_late);
		dt_map__set(&bridge.functions, key, function);
	}
	address = (object->is_kernel ? symbol->start : question->start) + question->offset;
	at = function->count ? dt_count_up_to(&function->queries->ip, function->count,
					      sizeof(*function->queries), address) :
			       0;
	if (!at || function->queries[at - 1].ip != address)
		return refusal(DT_NO_INSN);
	answer = &function->queries[at - 1].answer;
	return (struct dt_bridge_answer){
		.type = answer->type ? share_type(answer->type) : NULL,
		.offset = answer->offset,
		.field = answer->field,
		.verdict = dt_verdict__name(answer->verdict),
		.mnemonic = answer->mnemonic,
		.is_moved = answer->address != address,
		.is_tracked = answer->is_tracked,
	};
}

/* Runs out of memory at most once. */
static void attempt(void (*run)(void *context), void *context)
{
	if (bridge.has_failed || dt_try(run, context))
		return;
	bridge.has_failed = true;
	fputs("perf-data-type: out of memory; the remaining samples get no types\n", stderr);
}

static void ask(void *answer)
{
	*(struct dt_bridge_answer *)answer = find_answer(bridge.question);
}

struct dt_bridge_answer dt_bridge_ask(const struct dt_bridge_question *question)
{
	struct dt_bridge_answer answer = refusal(DT_NO_DBGINFO);

	bridge.question = question;
	attempt(ask, &answer);
	return answer;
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
