// SPDX-License-Identifier: GPL-2.0-or-later
/* A perf.data file, as far as the text of a report. */
#include "fuzz.h"
#include "view/report.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static FILE *sink;
	struct format_options keys = { .sort = "comm,pid,tgid,cpu,dso,mem,snoop,tlb,weight",
				       .shows_children = true };
	struct report_options view = { .table = { .chains.style = CHAIN_GRAPH,
						  .is_hierarchy = size % 2 },
				       .grouping = size % 3 };
	int fd = memfd_create("recording", 0);
	char *path = dt_format("/proc/self/fd/%d", fd);
	struct profile_options options = { .input = path, .threads = 1 };
	struct profile profile;
	struct dt_error error;
	struct format format;

	if (!sink)
		sink = fopen("/dev/null", "w");
	if (!sink || write(fd, data, size) != (ssize_t)size ||
	    !format__parse(&format, &keys, &error))
		abort();
	/* The steps are taken one by one, so that no path from the input is opened. */
	options.needs = format.needs;
	if (profile__open(&profile, &options, &error) && profile__count(&profile, &error) &&
	    profile__find_symbols(&profile, &error)) {
		profile_for_each(struct hit, hit, &profile.hits)
			hit->location = profile__location(&profile, hit->key.location);
		print_report(sink, &profile, &format, &view);
	}
	profile__free(&profile);
	free(path);
	close(fd);
	return 0;
}
