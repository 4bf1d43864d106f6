// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/sample-log.h"

#include <errno.h>

static bool fail(struct dt_error *error)
{
	return dt_fail(error, "cannot keep the samples in %s: %s; name another folder with TMPDIR",
		       temporary_folder(), strerror(errno));
}

bool sample_log__open(struct sample_log *log, struct dt_error *error)
{
	int fd = open_temporary_file();

	return (fd >= 0 && (log->file = fdopen(fd, "w+"))) || fail(error);
}

void sample_log__add(struct sample_log *log, const struct perf_sample *sample, u64 address, u32 hit,
		     bool is_waiting)
{
	struct logged_sample row = { sample->time,
				     sample->ip,
				     address,
				     sample->period,
				     hit + (is_waiting ? (u32)log->waited.count : 0),
				     is_waiting };

	fwrite(&row, sizeof(row), 1, log->file);
}

bool sample_log__rewind(struct sample_log *log, struct dt_error *error)
{
	return (!fflush(log->file) && !ferror(log->file) && !fseek(log->file, 0, SEEK_SET)) ||
	       fail(error);
}

bool sample_log__next(struct sample_log *log, struct logged_sample *sample)
{
	if (fread(sample, sizeof(*sample), 1, log->file) != 1)
		return false;
	sample->hit = sample->is_waiting ? log->waited.at[sample->hit] : sample->hit;
	return true;
}

void sample_log__close(struct sample_log *log)
{
	if (log->file)
		fclose(log->file);
	log->file = NULL;
	dt_vec__free(&log->waited);
}
