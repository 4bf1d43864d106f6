// SPDX-License-Identifier: GPL-2.0-or-later
/* Any text as the disassembly of a function, through the whole analysis. */
#include "annotate-data.h"
#include "fuzz.h"

#define START 0x1000

static bool read_text(void *text, const struct dt_code *code, struct dt_listing *listing,
		      struct dt_error *error)
{
	char *copy = dt_strdup(text), *place;

	(void)code;
	(void)error;
	for (char *line = strtok_r(copy, "\n", &place); line; line = strtok_r(NULL, "\n", &place))
		dt_listing__parse(listing, line);
	free(copy);
	return true;
}

static void analyse(const struct dt_arch *arch, char *text, size_t size)
{
	static const u8 bytes[0x1000];
	struct dt_section section = { START, sizeof(bytes), bytes, ".text",
				      SHF_ALLOC | SHF_EXECINSTR };
	struct dt_symbol symbol = { .start = START, .end = START + sizeof(bytes), .name = "f" };
	struct dt_object object = { .arch = arch,
				    .sections = { &section, 1, 1 },
				    .is_kernel = size & 1,
				    .is_fixed = size & 3 };
	struct dt_engine *engine = dt_engine__new(
		&(struct dt_engine_setup){ .disassembler = { read_text, text }, .threads = 1 });
	struct dt_listing listing = { 0 };
	struct data_loc_info *queries;
	struct dt_error error;

	dt_engine__annotate(engine, &object, &symbol, size & 4, &listing, &queries, &error);
	free(queries);
	dt_listing__free(&listing);
	dt_engine__delete(engine);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = dt_format("%.*s", (int)size, (const char *)data);

	analyse(dt_arch__of_uname("x86_64"), text, size);
	analyse(dt_arch__of_uname("aarch64"), text, size);
	analyse(dt_arch__of_uname("ppc64le"), text, size);
	free(text);
	return 0;
}
