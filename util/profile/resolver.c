// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/resolver.h"

#include "symbol/demangle.h"

/* In bytes, how far before an instruction with no line another is sought. */
#define MAX_BACK 32

const char *resolver__symbol_name(struct resolver *resolver, const struct dso *dso,
				  const struct dt_symbol *symbol)
{
	const char *name = symbol->name;
	char *plain;

	if (resolver->options->keeps_mangling || name[0] != '_' ||
	    (dso__is_kernel(dso) && name[1] != 'R'))
		return name;
	name = dt_map__get(&resolver->names, (uintptr_t)symbol);
	if (!name) {
		plain = demangle(symbol->name);
		name = plain ? dt_arena__strndup(&resolver->arena, plain, SIZE_MAX) : symbol->name;
		dt_map__set(&resolver->names, (uintptr_t)symbol, (void *)name);
		free(plain);
	}
	return name;
}

struct map_symbol resolver__map_symbol(struct resolver *resolver, struct dso *dso, u64 address)
{
	const struct dt_symbol *symbol = dso__symbol(dso, address);

	return (struct map_symbol){ dso, symbol,
				    symbol ? resolver__symbol_name(resolver, dso, symbol) : NULL,
				    address, 0 };
}

static void forward_progress(void *context, size_t done, size_t total)
{
	const struct profile_options *options = ((struct resolver *)context)->options;

	progress_hook__call(&options->progress, "Finding data types", done, total);
}

static const struct dt_object *find_library(void *context, const struct dt_object *object,
					    size_t nth)
{
	struct resolver *resolver = context;

	dt_vec_for_each(dso, &resolver->session->machine.dsos) {
		if ((*dso)->kind != DSO_USER || !dt_object__needs(object, (*dso)->short_name))
			continue;
		dso__load(*dso, &resolver->options->search);
		if ((*dso)->object && (*dso)->object->debug && !nth--)
			return (*dso)->object;
	}
	/* A library may derive from a class of the program that loads it. */
	dt_vec_for_each(dso, &resolver->session->machine.dsos) {
		if ((*dso)->kind != DSO_USER || strstr((*dso)->short_name, ".so") ||
		    !strstr(dt_basename(object->path), ".so"))
			continue;
		dso__load(*dso, &resolver->options->search);
		if ((*dso)->object && (*dso)->object->debug &&
		    dt_object__needs((*dso)->object, dt_basename(object->path)) && !nth--)
			return (*dso)->object;
	}
	return NULL;
}

struct dt_engine *resolver__engine(struct resolver *resolver)
{
	struct dt_engine_setup setup = {
		.disassembler = dt_disassembler__choose(resolver->options->objdump),
		.threads = resolver->options->threads,
		.store = resolver->options->search.store,
		.progress = forward_progress,
		.library = find_library,
		.context = resolver,
	};

	if (!resolver->engine)
		resolver->engine = dt_engine__new(&setup);
	return resolver->engine;
}

bool resolver__ask(struct resolver *resolver, struct data_loc_info **queries, size_t count,
		   struct dt_error *error)
{
	bool ok = dt_engine__resolve(resolver__engine(resolver), queries, count, error);

	forward_progress(resolver, count, count);
	return ok;
}

struct dt_position resolver__position(struct resolver *resolver, const struct dso *dso, u64 address)
{
	return dso && dso->object ?
		       dt_debuginfo__position_of_code(
			       dt_engine__sources(resolver__engine(resolver), dso->object),
			       address) :
		       (struct dt_position){ 0 };
}

struct inlined_frames resolver__inlined_frames(struct resolver *resolver,
					       const struct map_symbol *code)
{
	u64 key = dt_hash_mix(dt_hash_mix(0, (uintptr_t)code->dso), code->address);
	struct inlined_frames *frames = dt_map__get(&resolver->inlined, key);
	DT_SCOPED dt_inlined_calls calls = { 0 };
	struct inlined_frame *frame;

	if (frames || !code->symbol)
		return frames ? *frames : (struct inlined_frames){ 0 };
	if (code->dso->object)
		dt_debuginfo__inlined_calls(
			dt_engine__sources(resolver__engine(resolver), code->dso->object),
			code->address, &calls);
	frames = dt_arena__alloc(&resolver->arena, 1, sizeof(*frames));
	frames->at = frame = dt_arena__alloc(&resolver->arena, calls.count + 1, sizeof(*frame));
	frame->position = resolver__position(resolver, code->dso, code->address);
	for (size_t i = calls.count; i--;) {
		if (!calls.at[i].name || !calls.at[i].position.file)
			continue;
		frame->name = calls.at[i].name;
		(++frame)->position = calls.at[i].position;
	}
	frame->name = code->name;
	frames->count = (size_t)(frame - frames->at) + 1;
	dt_map__set(&resolver->inlined, key, frames);
	return *frames;
}

void resolver__free(struct resolver *resolver)
{
	dt_engine__delete(resolver->engine);
	dt_map__free(&resolver->names);
	dt_map__free(&resolver->paths);
	dt_map__free(&resolver->inlined);
	dt_map__free(&resolver->roles);
	dt_arena__free(&resolver->arena);
}

/* clang gives no line to what it has merged from several. That goes by the code before it. */
struct dt_position resolver__own_position(struct resolver *resolver, const struct map_symbol *code)
{
	struct dt_position position = { 0 };

	for (u64 back = 0; map_symbol__has_code(code) && !position.file && back <= MAX_BACK &&
			   code->address - back >= code->symbol->start;
	     back += 4)
		position = dt_debuginfo__own_position_of_code(
			dt_engine__sources(resolver__engine(resolver), code->dso->object),
			code->address - back, code->to_latch ? code->address + code->to_latch : 0);
	return position;
}
