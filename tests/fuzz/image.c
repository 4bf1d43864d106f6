// SPDX-License-Identifier: GPL-2.0-or-later
/* Any bytes as a kernel's image, and as its memory. */
#include "fuzz.h"
#include "symbol/kernel-object.h"

#include <sys/mman.h>
#include <unistd.h>

static char symbols[] = "ffffffff81000000 T _text\nffffffff81000000 T _stext\n"
			"ffffffff81000040 t f\nffffffff81000100 T _etext\n"
			"ffffffff81000100 R __start_rodata\nffffffff81000100 R __start_notes\n"
			"ffffffff81000140 R __stop_notes\nffffffff81000140 R __start___jump_table\n"
			"ffffffff81000180 R __stop___jump_table\nffffffff81000200 T _sinittext\n"
			"ffffffffc0400000 t g\t[xfs]\n";

static void as_image(const u8 *data, size_t size, const struct kallsyms *list)
{
	struct dt_image image;
	struct dt_error error;

	if (!dt_image__unpack(&image, "input", memcpy(dt_zalloc(size, 1), data, size), size,
			      &error))
		return;
	dt_image__has_release(&image, "6.12.0");
	dt_btf__delete(dt_btf__parse("input", dt_image__find_btf(&image), NULL, &error));
	dt_object__delete(kernel_object__from_image(&image, "input", list, &error));
}

static void as_memory(const u8 *data, size_t size, const struct kallsyms *list)
{
	struct dso module = { .short_name = "[xfs]",
			      .load_address = 0xffffffffc0400000,
			      .load_size = 4096 };
	int fd = memfd_create("input", 0);
	char *path = dt_format("/proc/self/fd/%d", fd);
	struct dt_kcore kcore;
	struct dt_error error;

	if (write(fd, data, size) == (ssize_t)size && dt_kcore__open(&kcore, path, &error)) {
		kernel_object__build_id(&kcore, list);
		dt_object__delete(kernel_object__from_kcore(&kcore, path, list, &error));
		dt_object__delete(module_object__from_kcore(&kcore, path, list, &module));
		dt_kcore__close(&kcore);
	}
	free(path);
	close(fd);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	FILE *file = fmemopen(symbols, strlen(symbols), "r");
	struct kallsyms list = { .path = dt_strdup("list") };

	kallsyms__parse(&list, file);
	as_image(data, size, &list);
	as_memory(data, size, &list);
	kallsyms__free(&list);
	return 0;
}
