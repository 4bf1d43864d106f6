// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/kallsyms.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dso kernel = { .kind = DSO_KERNEL, .anchor = "_text", .load_address = 0x1000 };
	struct dso module = { .kind = DSO_MODULE, .short_name = "[xfs]" }, *modules = &module;
	struct kallsyms list = { 0 };
	FILE *file = size ? fmemopen((void *)data, size, "r") : NULL;

	if (!file)
		return 0;
	kallsyms__parse(&list, file);
	kallsyms__name(&list, &kernel, &modules, 1);
	dt_vec_for_each(symbol, &kernel.listed.symbols) {
		const struct dt_symbol *found = dt_symtab__find(&kernel.listed, symbol->start);

		if (!found || found->start != symbol->start)
			abort();
	}
	kallsyms__free(&list);
	dso__unload(&kernel);
	dso__unload(&module);
	return 0;
}
