// SPDX-License-Identifier: GPL-2.0-or-later
/* An ELF file with its DWARF or BTF, through the analysis of its functions to the advice on its
 * types. */
#include "annotate-data.h"
#include "fuzz.h"
#include "layout/listing.h"
#include "layout/suggestion.h"
#include "object/btf.h"
#include "types/outline.h"

#define MAX_FUNCTIONS 24
#define MAX_SIZE 1024
#define MAX_ADVISED 3 /* of a function's first instructions */

static void suggest(const struct dt_answer *answer, bool parts_writes)
{
	struct touch touches[] = { { 0, true, answer->offset, 8, 1 },
				   { 0, false, dt_type__size(answer->type) / 2, 8, 1 } };
	struct type_usage type = { .type = answer->type,
				   .sum.weight = WEIGHT_OF_A_SAMPLE,
				   .users = { &(double){ 1 }, 1, 1 },
				   .touches = { touches, 2, 2 } };
	struct advisor advisor = { &(struct usage){ .line_size = DEFAULT_CACHE_LINE },
				   .parts_writes = parts_writes };
	struct dt_text name = { 0 };
	struct listing listing;
	struct suggestion suggestion;
	struct field_span span;

	field_span__find(&span, answer, NULL, &name);
	dt_text__free(&name);
	listing__build(&listing, &type, DEFAULT_CACHE_LINE);
	listing__free(&listing);
	suggestion__build(&suggestion, &advisor, &type, NULL);
	suggestion__free(&suggestion);
}

static void analyse(struct dt_engine *engine, const struct dt_object *object,
		    const struct dt_symbol *symbol)
{
	struct dt_listing listing = { 0 };
	struct data_loc_info *queries;
	bool has_explained = false;
	struct dt_error error;

	dt_engine__annotate(engine, object, symbol, false, &listing, &queries, &error);
	for (size_t i = 0; i < listing.lines.count; i++) {
		struct dt_outline outline = { 0 };

		if (!queries[i].answer.type)
			continue;
		dt_type__merge_key(queries[i].answer.type);
		dt_type__outline(queries[i].answer.type, &outline);
		dt_outline__free(&outline);
		if (i < MAX_ADVISED)
			suggest(&queries[i].answer, i % 2);
		if (!has_explained)
			has_explained = dt_engine__explain(engine, &queries[i], &error);
	}
	dt_listing__free(&listing);
	free(queries);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dt_engine_setup setup = { .disassembler.read = dt_opcodes__read, .threads = 1 };
	struct dt_error error;
	struct dt_elf *file =
		dt_elf__from_memory("input", memcpy(dt_zalloc(size, 1), data, size), size, &error);
	struct dt_object *object;
	struct dt_btf *btf = NULL;
	struct dt_engine *engine;
	size_t count = 0;

	if (!file)
		return 0;
	object = dt_object__new(file, dt_elf__has_dwarf(file) ? file : NULL, NULL,
				(struct dt_unpacking){ 0 }, &error);
	if (!object->debug && dt_elf__has_btf(file))
		btf = dt_btf__from_elf(file, NULL, &error);
	if (btf && dt_btf__bind(btf, object, &error))
		object->btf = btf;
	engine = dt_engine__new(&setup);
	dt_vec_for_each(symbol, &object->functions.symbols) {
		if (object->arch && symbol->end - symbol->start <= MAX_SIZE &&
		    count++ < MAX_FUNCTIONS)
			analyse(engine, object, symbol);
	}
	dt_engine__delete(engine);
	dt_object__delete(object);
	dt_btf__delete(btf);
	return 0;
}
