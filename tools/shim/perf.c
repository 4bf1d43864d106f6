// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A `perf` that gives data-type commands to perf-data-type, and all others to the next perf on
 * PATH. It only ever execs, so exit statuses and signals are those of the real program.
 */
#include "route.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* `make install-shim` looks for this text, so that it never replaces a real perf. */
#define NAME "perf (perf-data-type's shim)"
#define EXIT_NOT_FOUND 127

static bool is(const char *word, const char *name)
{
	return !strcmp(word, name);
}

/* Returns perf's command. An option such as --version is one itself. Only --buildid-dir matters. */
static char **read_global_options(char **word, const char **cache)
{
	for (; *word; word++) {
		if (word[1] && (is(*word, "--debug") || is(*word, "--debug-file") ||
				is(*word, "--buildid-dir") || is(*word, "--debugfs-dir"))) {
			*cache = is(*word, "--buildid-dir") ? word[1] : *cache;
			word++;
		} else if (!is(*word, "-p") && !is(*word, "--paginate") &&
			   !is(*word, "--no-pager") && strncmp(*word, "--exec-path=", 12) != 0 &&
			   strncmp(*word, "--debugfs-dir=", 14) != 0) {
			break;
		}
	}
	return word;
}

/* Beside the shim once installed, one folder up in the build tree, or else on PATH. */
static int run_data_type(char **command)
{
	static const char *const places[] = { "/perf-data-type", "/../perf-data-type" };
	char *self = realpath("/proc/self/exe", NULL), path[PATH_MAX];

	command[-1] = "perf-data-type";
	for (size_t i = 0; self && i < sizeof(places) / sizeof(places[0]); i++) {
		snprintf(path, sizeof(path), "%.*s%s", (int)(strrchr(self, '/') - self), self,
			 places[i]);
		execv(path, command - 1);
	}
	free(self);
	execvp(command[-1], command - 1);
	fprintf(stderr, NAME ": cannot run perf-data-type: %s; install it with 'make install'\n",
		strerror(errno));
	return EXIT_NOT_FOUND;
}

/* Sets `next` to the first perf after the shim's last place on PATH, so that two shims cannot loop.
 */
static bool find_next_perf(char next[PATH_MAX])
{
	const char *folder = getenv("PATH");
	struct stat self = { 0 }, other;
	char path[PATH_MAX], first[PATH_MAX] = "";

	stat("/proc/self/exe", &self);
	next[0] = 0;
	for (folder = folder ? folder : "/usr/bin:/bin"; folder;
	     folder = strchr(folder, ':') ? strchr(folder, ':') + 1 : NULL) {
		int length = (int)strcspn(folder, ":");

		snprintf(path, sizeof(path), "%.*s/perf", length ? length : 1,
			 length ? folder : ".");
		if (stat(path, &other) || !S_ISREG(other.st_mode) || access(path, X_OK))
			continue;
		if (other.st_dev == self.st_dev && other.st_ino == self.st_ino) {
			if (!first[0])
				strcpy(first, next);
			next[0] = 0;
		} else if (!next[0]) {
			strcpy(next, path);
		}
	}
	/* With none after it, one before will do, unless that is a shim that sent us here. */
	if (!next[0] && first[0] && !getenv("PERF_DATA_TYPE_SHIM_WENT_BACK")) {
		setenv("PERF_DATA_TYPE_SHIM_WENT_BACK", "1", 1);
		strcpy(next, first);
	}
	return next[0];
}

int main(int argc, char **argv)
{
	const char *cache = NULL;
	char **command = read_global_options(argv + (argc > 0), &cache), next[PATH_MAX];

	if (asks_for_data_types(command)) {
		if (cache)
			setenv("PERF_BUILDID_DIR", cache, 1);
		return run_data_type(command);
	}
	if (find_next_perf(next)) {
		execv(next, argv);
		fprintf(stderr, NAME ": cannot run %s: %s\n", next, strerror(errno));
	} else {
		fputs(NAME
		      ": there is no other perf on PATH; install your distribution's (Debian: linux-perf)\n",
		      stderr);
	}
	return EXIT_NOT_FOUND;
}
