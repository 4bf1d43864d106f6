// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/keep-files.h"

#include "hist/profile.h"
#include "symbol/find-files.h"
#include "symbol/provenance.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_file(const char *from, const char *to)
{
	char *temporary = dt_format("%s.%d.tmp", to, getpid());
	int in = open(from, O_RDONLY | O_CLOEXEC),
	    out = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	ssize_t sent;
	bool ok;

	while ((sent = sendfile(out, in, NULL, INT32_MAX)) > 0)
		;
	ok = !close(out) && !sent && !rename(temporary, to);
	close(in);
	unlink(temporary);
	free(temporary);
	return ok;
}

static void make_folders(const char *path)
{
	char *folder = dt_strdup(path);

	for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = 0;
		mkdir(folder, 0700);
	}
	free(folder);
}

static bool is_fleeting(const char *path)
{
	return path && dt_starts_with(path, "/proc/");
}

/* Many recordings of one file have links to one copy. */
static void keep(const struct dt_elf *file, const char *link)
{
	char *copy;

	if (!file || !file->stamp || !is_fleeting(file->path))
		return;
	copy = dt_format("%.*sfile-%016" PRIx64, (int)(dt_basename(link) - link), link,
			 file->stamp);
	make_folders(link);
	if ((!access(copy, F_OK) || copy_file(file->path, copy)) &&
	    symlink(dt_basename(copy), link))
		unlink(link);
	free(copy);
}

static void keep_files_of(const struct dso *dso, const struct search *search)
{
	char *link = dso__copy_path(dso), *debug_link = dt_format("%s.debug", link);
	struct found_files found;
	struct provenance provenance;

	dso__trace(dso, search, &provenance);
	if (is_fleeting(provenance.path)) {
		dso__find_files(dso, search, &found);
		keep(found.code, link);
		keep(found.debug != found.code ? found.debug : NULL, debug_link);
		if (found.debug != found.code)
			dt_elf__close(found.debug);
		dt_elf__close(found.code);
		dt_elf__close(found.alt);
	} else if (provenance.doubt) {
		make_folders(link);
		if (symlink("lost", link))
			unlink(link);
	}
	provenance__free(&provenance);
	free(debug_link);
	free(link);
}

static bool has_vanishing_code(const struct profile *profile)
{
	bool has = false;

	dt_vec_for_each(dso, &profile->session.machine.dsos) {
		struct provenance provenance;

		if (has || (*dso)->kind != DSO_USER || !(*dso)->is_code)
			continue;
		dso__trace(*dso, &profile->options->search, &provenance);
		has = is_fleeting(provenance.path) || provenance.doubt;
		provenance__free(&provenance);
	}
	return has;
}

void keep_vanishing_files(const char *recording, const struct watcher *watcher)
{
	struct profile_options options = { .input = recording,
					   .force = true,
					   .threads = 1,
					   .search = { .skips_servers = true,
						       .open_files = &watcher->descriptors } };
	struct dt_error ignored;
	struct profile profile;

	if (profile__open(&profile, &options, &ignored) && has_vanishing_code(&profile) &&
	    profile__load(&profile, &ignored)) {
		profile_for_each(struct location, location, &profile.locations) {
			struct dso *dso = location->key.dso;

			if (dso && dso->kind == DSO_USER && !dso->has_locations) {
				dso->has_locations = true;
				keep_files_of(dso, &options.search);
			}
		}
	}
	profile__free(&profile);
}
