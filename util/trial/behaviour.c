// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/behaviour.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#define DELETED 0

/* What a job did under one root, as the overlay has put it in the job's layer. */
struct layer_reader {
	struct behaviour *behaviour;
	const struct workspace *workspace;
	const char *root;
	size_t top_length; /* of the layer's folder for that root */
	int start;	   /* the root as the job found it */
};

u64 hash_file(const char *path)
{
	FILE *file = fopen(path, "re");
	char bytes[1 << 16];
	u64 hash = 0;

	for (size_t count; file && (count = fread(bytes, 1, sizeof(bytes), file));)
		hash = dt_hash_bytes(hash, bytes, count);
	if (file)
		fclose(file);
	return hash;
}

/* It drops the commas of "1,900", and takes no others. */
static double parse_figure(char *text)
{
	char *end = text;
	double figure;

	for (const char *at = text; *at; at++) {
		if (*at != ',' || strspn(at + 1, "0123456789") != 3)
			*end++ = *at;
	}
	*end = 0;
	figure = strtod(text, &end);
	return end[strspn(end, ",. \t\r")] ? NAN : figure;
}

u64 read_metric(const regex_t *metric, const char *path, double *figure)
{
	FILE *file = fopen(path, "re");
	DT_SCOPED char *line = NULL;
	size_t room = 0;
	u64 hash = 0;

	for (ssize_t length; file && (length = getline(&line, &room, file)) > 0;) {
		regmatch_t parts[2];

		if (regexec(metric, line, DT_COUNT(parts), parts, 0) || parts[1].rm_so < 0) {
			hash = dt_hash_bytes(hash, line, (size_t)length);
			continue;
		}
		line[parts[1].rm_eo] = 0;
		*figure = parse_figure(line + parts[1].rm_so);
	}
	if (file)
		fclose(file);
	return hash;
}

static int compare_files(const void *left, const void *right)
{
	return strcmp(((const struct written_file *)left)->path,
		      ((const struct written_file *)right)->path);
}

size_t count_written_files(const struct workspace *w, unsigned int layer)
{
	DT_SCOPED char *top = dt_format("%s/%u", w->folder, layer);
	FTS *tree = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	size_t count = 0;

	for (const FTSENT *entry; tree && (entry = fts_read(tree));)
		count += entry->fts_info == FTS_F;
	if (tree)
		fts_close(tree);
	return count;
}

static void add_file(struct behaviour *b, char *path, u64 hash)
{
	dt_vec__add(&b->files, (struct written_file){ path, .hash = hash });
}

/* Empty, or as in "/src/a.c". */
static const char *path_in_root(const struct layer_reader *r, const FTSENT *entry)
{
	return entry->fts_path + r->top_length;
}

static void add_entry(const struct layer_reader *r, const FTSENT *entry, u64 hash)
{
	add_file(r->behaviour, dt_format("%s%s", r->root, path_in_root(r, entry)), hash);
}

/* A hash of what the overlay has noted of a folder, or 0 if nothing. */
static u64 hash_attribute(const struct layer_reader *r, const FTSENT *entry, const char *name)
{
	DT_SCOPED char *key = dt_format("%s.overlay.%s",
					r->workspace->is_unprivileged ? "user" : "trusted", name);
	char value[PATH_MAX];
	ssize_t length = lgetxattr(entry->fts_path, key, value, sizeof(value));

	return length > 0 ? dt_hash_bytes(0, value, (size_t)length) : 0;
}

/* `rm -r out; mkdir out` leaves no trace of each file that it deletes, as `rm out/a` does. */
static void add_lost_files(const struct layer_reader *r, const FTSENT *entry, const char *name)
{
	int fd = openat(r->start, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *listing = fd < 0 ? NULL : fdopendir(fd);

	for (const struct dirent *old; listing && (old = readdir(listing));) {
		DT_SCOPED char *now = dt_format("%s/%s", entry->fts_path, old->d_name);
		struct stat status;

		if (lstat(now, &status))
			add_file(r->behaviour, dt_format("%s%s", r->root, now + r->top_length),
				 DELETED);
	}
	if (listing)
		closedir(listing);
	else if (fd >= 0)
		close(fd);
}

/* The layer also has each folder that only held a temporary file. That is no change. */
static void add_folder(const struct layer_reader *r, FTSENT *entry)
{
	DT_SCOPED char *name = dt_format(".%s", path_in_root(r, entry));
	u64 renamed_from = hash_attribute(r, entry, "redirect");
	mode_t mode = entry->fts_statp->st_mode;
	struct stat old;
	bool is_old = !fstatat(r->start, name, &old, AT_SYMLINK_NOFOLLOW) && S_ISDIR(old.st_mode);

	/* fts_number: whether it, or a folder around it, hides all that was there. */
	entry->fts_number = entry->fts_parent->fts_number || hash_attribute(r, entry, "opaque");
	/* The mode of the top one is partly ours, so it is only compared between runs. */
	if (!entry->fts_level || !is_old || old.st_mode != mode || renamed_from)
		add_entry(r, entry, dt_hash_mix(renamed_from, mode));
	if (is_old && entry->fts_number)
		add_lost_files(r, entry, name);
}

static u64 hash_entry(const FTSENT *entry)
{
	const struct stat *status = entry->fts_statp;
	char target[PATH_MAX];
	u64 content = status->st_rdev;

	if (S_ISCHR(status->st_mode) && !status->st_rdev)
		return DELETED; /* the overlay's whiteout */
	if (S_ISREG(status->st_mode)) {
		content = hash_file(entry->fts_path);
	} else if (S_ISLNK(status->st_mode)) {
		ssize_t length = readlink(entry->fts_path, target, sizeof(target));

		content = dt_hash_bytes(0, target, (size_t)DT_MAX(length, 0));
	}
	return dt_hash_mix(dt_hash_mix(0, status->st_mode), content);
}

/* Opening an inherited descriptor again puts its file in the layer. */
static bool is_only_open(const struct layer_reader *r, const FTSENT *entry)
{
	DT_SCOPED char *name = dt_format(".%s", path_in_root(r, entry));
	const struct stat *now = entry->fts_statp;
	struct stat old;

	return !fstatat(r->start, name, &old, AT_SYMLINK_NOFOLLOW) && old.st_size == now->st_size &&
	       !memcmp(&old.st_mtim, &now->st_mtim, sizeof(old.st_mtim));
}

static bool add_root(struct behaviour *b, const struct workspace *w, size_t index,
		     struct layers layers, struct dt_error *error)
{
	DT_SCOPED char *top = dt_format("%s/%u/%zu", w->folder, layers.numbers[0], index);
	struct layer_reader r = { b, w, w->roots.at[index], strlen(top),
				  workspace__open_start(w, index, layers) };
	FTS *tree;

	if (r.start < 0)
		return dt_fail(error, "cannot read %s as it was before the run: %s", r.root,
			       strerror(errno));
	tree = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	for (FTSENT *entry; tree && (entry = fts_read(tree));) {
		b->has_written |= entry->fts_info == FTS_F && !is_only_open(&r, entry);
		if (entry->fts_info == FTS_D)
			add_folder(&r, entry);
		else if (entry->fts_info != FTS_NS && !S_ISDIR(entry->fts_statp->st_mode))
			add_entry(&r, entry, hash_entry(entry));
	}
	if (tree)
		fts_close(tree);
	close(r.start);
	return true;
}

bool behaviour__add_files(struct behaviour *b, const struct workspace *w, struct layers layers,
			  const struct descriptors *descriptors, struct dt_error *error)
{
	for (size_t i = 0; i < w->roots.count; i++) {
		if (!add_root(b, w, i, layers, error))
			return false;
	}
	dt_vec_for_each(d, &descriptors->all) {
		DT_SCOPED char *output = descriptor__output(d, w);
		u64 hash;

		if (d->kind != DESCRIPTOR_OUTPUT)
			continue;
		hash = hash_file(output);
		b->has_written |= hash && (d->flags & O_ACCMODE) == O_WRONLY;
		add_file(b, dt_format("descriptor %d", d->number), hash);
	}
	dt_vec__sort(&b->files, compare_files);
	return true;
}

static const struct written_file *find_file(const struct behaviour *b,
					    const struct written_file *file)
{
	return b->files.count ?
		       bsearch(file, b->files.at, b->files.count, sizeof(*file), compare_files) :
		       NULL;
}

static bool has_same(const struct behaviour *b, const struct written_file *file)
{
	const struct written_file *own = find_file(b, file);

	return own && own->hash == file->hash;
}

static const char *find_new_file(const struct behaviour *plain, const struct behaviour *seen)
{
	dt_vec_for_each(file, &seen->files) {
		if (!find_file(plain, file))
			return file->path;
	}
	return NULL;
}

const char *behaviour__learn(struct behaviour *plain, const struct behaviour *again)
{
	const char *first = find_new_file(plain, again);

	plain->output_varies |= again->output != plain->output;
	plain->has_other_files |= !!first;
	dt_vec_for_each(file, &plain->files) {
		file->varies |= !has_same(again, file);
		first = file->varies && !first ? file->path : first;
	}
	return first;
}

const char *behaviour__find_changed_file(const struct behaviour *plain,
					 const struct behaviour *seen)
{
	dt_vec_for_each(file, &plain->files) {
		if (!file->varies && !has_same(seen, file))
			return file->path;
	}
	return plain->has_other_files ? NULL : find_new_file(plain, seen);
}

void behaviour__free(struct behaviour *b)
{
	dt_vec_for_each(file, &b->files)
		free(file->path);
	dt_vec__free(&b->files);
}
