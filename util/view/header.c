// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/header.h"

#include "view/output.h"

static void print_fact(FILE *file, const char *name, const char *value)
{
	if (!value)
		return;
	fprintf(file, "# %s : ", name);
	print_name(file, value);
	fputc('\n', file);
}

void print_file_header(FILE *file, const struct session *session, bool is_one_of_several)
{
	const struct perf_file *recording = &session->file;

	fputs("# ========\n", file);
	print_fact(file, "recording", is_one_of_several ? recording->path : NULL);
	print_fact(file, "hostname", recording->hostname);
	print_fact(file, "os release", recording->release);
	print_fact(file, "perf version", recording->perf_version);
	print_fact(file, "arch", recording->arch);
	print_fact(file, "cpudesc", recording->cpu_name);
	dt_vec_for_each(evsel, &recording->evlist.evsels) {
		fputs("# event : name = ", file);
		print_name(file, (*evsel)->name);
		fprintf(file,
			", type = %u, config = %#" PRIx64
			", { sample_period, sample_freq } = %" PRIu64 "\n",
			(*evsel)->type, (*evsel)->config, (*evsel)->period);
	}
	fputs("# ========\n#\n", file);
}
