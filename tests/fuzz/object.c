// SPDX-License-Identifier: GPL-2.0-or-later
/* An ELF file with its DWARF, through the analysis of its functions and the listing of its types.
 */
#include "annotate-data.h"
#include "fuzz.h"
#include "types/outline.h"

#define MAX_FUNCTIONS 24
#define MAX_SIZE 1024

static void analyse(struct dt_engine *engine, const struct dt_object *object,
		    const struct dt_symbol *symbol)
{
	struct dt_listing listing = { 0 };
	struct dt_query *queries;
	struct dt_text text = { 0 };
	struct dt_error error;

	dt_engine__annotate(engine, object, symbol, false, &listing, &queries, &error);
	for (size_t i = 0; i < listing.lines.count; i++) {
		struct dt_outline outline = { 0 };

		if (!queries[i].answer.type)
			continue;
		dt_type__merge_key(queries[i].answer.type);
		dt_type__outline(queries[i].answer.type, &outline);
		dt_outline__free(&outline);
		if (!text.length)
			dt_engine__explain(engine, &queries[i], &text, &error);
	}
	dt_text__free(&text);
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
	struct dt_engine *engine;
	size_t count = 0;

	if (!file)
		return 0;
	object = dt_object__new(file, dt_elf__has_dwarf(file) ? file : NULL, NULL, &error);
	engine = dt_engine__new(&setup);
	dt_vec_for_each(symbol, &object->functions.symbols) {
		if (object->arch && symbol->end - symbol->start <= MAX_SIZE &&
		    count++ < MAX_FUNCTIONS)
			analyse(engine, object, symbol);
	}
	dt_engine__delete(engine);
	dt_object__delete(object);
	return 0;
}
