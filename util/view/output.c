// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/output.h"

#include "object/file.h"

#include <stdarg.h>

#define PATIENCE_MS 500
#define LOG_MS 1000
#define REFRESH_MS 100

void print_name(FILE *file, const char *name)
{
	DT_SCOPED_TEXT text = { 0 };

	dt_text__add_printable(&text, name);
	fputs(dt_text__get(&text), file);
}

void print_message(const char *format, ...)
{
	va_list arguments;
	char message[2048];

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	fflush(stdout);
	fputs("perf-data-type: ", stderr);
	print_name(stderr, message);
	fputc('\n', stderr);
}

u64 milliseconds_now(void)
{
	return dt_clock(CLOCK_MONOTONIC) / 1000000;
}

void progress__update(void *context, const char *what, u64 done, u64 total)
{
	struct progress *progress = context;
	u64 now = milliseconds_now();

	if (!progress->started)
		progress->started = now;
	if (progress->is_logged && !progress->is_off) {
		if (done == total || now - progress->started > LOG_MS) {
			fprintf(stderr, "%s: %.0f%%\n", what,
				done == total ? 100 : percent_of(done, total));
			progress->started = now;
		}
	} else if (done == total && progress->shown) {
		fputs("\r\033[K", stderr);
		progress->shown = 0;
	} else if (done < total && !progress->is_off && now - progress->started > PATIENCE_MS &&
		   now - progress->shown > REFRESH_MS) {
		fprintf(stderr, "\r%s: %.0f%%", what, percent_of(done, total));
		progress->shown = now;
	}
}
