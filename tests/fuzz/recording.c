// SPDX-License-Identifier: GPL-2.0-or-later
/* A perf.data file, as far as the text of a report. */
#include "fuzz.h"
#include "profile/loader.h"
#include "record/event-kind.h"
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
	struct profile_loader loader;
	struct dt_error error;
	struct format format;

	if (!sink)
		sink = fopen("/dev/null", "w");
	if (!sink || write(fd, data, size) != (ssize_t)size ||
	    !format__parse(&format, &keys, &error))
		abort();
	/* The stages are taken one by one and without symbols, so that no path from the input is
	 * opened. */
	if (profile_loader__open(&loader, &options, &error)) {
		counts__init(&loader.counts, format.needs);
		evlist__classify(&loader.session.file.evlist, loader.session.file.cpu_id);
		if (counts__add_samples(&loader.counts, &loader.answers, &loader.resolver,
					&error) &&
		    answers__add(&loader.answers, &loader.counts, &loader.resolver, &error)) {
			profile__build(&loader.profile, &loader.counts, &loader.answers,
				       &loader.resolver);
			print_report(sink, &loader.profile, &format, &view);
		}
	}
	profile_loader__free(&loader);
	free(path);
	close(fd);
	return 0;
}
