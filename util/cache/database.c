// SPDX-License-Identifier: GPL-2.0-or-later
#include "cache/database.h"

#include "base/cursor.h"
#include "base/failure.h"
#include "base/hash.h"
#include "object/decompress.h"
#include "object/file.h"

#include <link.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>
#include <zstd.h>

#define PATIENCE_MS 1000 /* for another run's write */
#define SECONDS_OF_A_USE \
	600 /* later uses within this time are not noted, so that they write nothing */

/* A kill leaves a journal that SQLite undoes. A power cut may leave damage, which the checksums
 * find. */
static const char schema[] =
	"PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE;"
	"CREATE TABLE IF NOT EXISTS chunks(id INTEGER PRIMARY KEY, key INTEGER, bytes BLOB);"
	"CREATE INDEX IF NOT EXISTS chunks_by_key ON chunks(key);"
	"CREATE TABLE IF NOT EXISTS uses(key INTEGER PRIMARY KEY, time INTEGER);"
	"CREATE INDEX IF NOT EXISTS uses_by_time ON uses(time);"
	"PRAGMA user_version = 1; COMMIT";

struct pending_write {
	u64 key;
	struct dt_text row;
	bool replaces_all;
};

typedef DT_VEC(struct pending_write) pending_writes;

struct database {
	struct dt_store store;
	struct dt_lock lock;
	u64 limit, version;
	char *path;
	sqlite3 *db;
	int status; /* the first fault since it was opened */
	bool has_tried, was_damaged;
	struct dt_lock write_lock;
	pending_writes waiting;
	atomic_bool is_writing;
};

static bool check(struct database *d, int status)
{
	if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE && !d->status)
		d->status = status;
	return !d->status;
}

/* ?1 and ?2 are the numbers. NULL after a fault. */
static sqlite3_stmt *prepare(struct database *d, const char *sql, u64 first, u64 second)
{
	sqlite3_stmt *statement = NULL;

	if (d->status || !check(d, sqlite3_prepare_v2(d->db, sql, -1, &statement, NULL)))
		return NULL;
	sqlite3_bind_int64(statement, 1, (s64)first);
	sqlite3_bind_int64(statement, 2, (s64)second);
	return statement;
}

static bool step(struct database *d, sqlite3_stmt *statement)
{
	int status = statement ? sqlite3_step(statement) : SQLITE_DONE;

	return check(d, status) && status == SQLITE_ROW;
}

/* Returns the first number that it gives, or 0. */
static u64 run(struct database *d, const char *sql, u64 first, u64 second)
{
	sqlite3_stmt *statement = prepare(d, sql, first, second);
	u64 number = step(d, statement) ? (u64)sqlite3_column_int64(statement, 0) : 0;

	sqlite3_finalize(statement);
	return number;
}

/* Any change of this program, libdw or libopcodes may change answers. */
static int add_to_version(struct dl_phdr_info *loaded, size_t size, void *version)
{
	(void)size;
	*(u64 *)version =
		dt_hash_mix(*(u64 *)version, dt_file_stamp(*loaded->dlpi_name ? loaded->dlpi_name :
										"/proc/self/exe"));
	return 0;
}

static void open_file(struct database *d)
{
	free(d->path);
	d->path = make_cache_file();
	d->status = d->path ? sqlite3_open_v2(d->path, &d->db, SQLITE_OPEN_READWRITE, NULL) :
			      SQLITE_CANTOPEN;
	if (d->status)
		return;
	sqlite3_busy_timeout(d->db, PATIENCE_MS);
	run(d, "PRAGMA synchronous = OFF", 0, 0);
	if (!run(d, "PRAGMA user_version", 0, 0) && !d->status)
		check(d, sqlite3_exec(d->db, schema, NULL, NULL, NULL));
}

/* Deals with a fault. SQLITE_ERROR is what tables other than ours give. */
static void recover(struct database *d)
{
	bool is_damaged = d->status == SQLITE_CORRUPT || d->status == SQLITE_NOTADB ||
			  d->status == SQLITE_ERROR;

	if (!d->status)
		return;
	sqlite3_close(d->db);
	d->db = NULL;
	if (!is_damaged || d->was_damaged || unlink(d->path))
		return;
	d->was_damaged = true;
	open_file(d);
}

/* Returns the key in the file. */
static u64 enter(struct database *d, u64 key)
{
	dt_lock__take(&d->lock);
	if (!d->has_tried) {
		dl_iterate_phdr(add_to_version, &d->version);
		open_file(d);
	}
	d->has_tried = true;
	recover(d);
	return dt_hash_mix(d->version, key);
}

static void leave(struct database *d)
{
	recover(d);
	dt_lock__release(&d->lock);
}

static u64 last_use(struct database *d, u64 key)
{
	return run(d, "SELECT time FROM uses WHERE key = ?1", key, 0);
}

static bool has(struct dt_store *store, u64 key)
{
	struct database *d = dt_container_of(store, struct database, store);
	bool is_there = last_use(d, enter(d, key));

	leave(d);
	return is_there;
}

/* A chunk is its key, and then the row as a zstd frame with a checksum. */
static bool unpack(struct dt_cursor chunk, u64 key, dt_rows *rows)
{
	bool has_key = dt_cursor__u64(&chunk) == key;
	size_t packed = dt_cursor__left(&chunk);
	u64 size = ZSTD_getFrameContentSize(chunk.at, packed);

	if (!has_key || size > DT_MIN(dt_decompressed_limit(packed), INT32_MAX))
		return false;
	dt_vec__add(rows, (struct dt_text){ dt_realloc(NULL, size, 1), size, size });
	if (ZSTD_decompress(dt_vec__last(rows)->bytes, size, chunk.at, packed) == size)
		return true;
	dt_text__free(&rows->at[--rows->count]);
	return false;
}

static void read_rows(struct dt_store *store, u64 key, dt_rows *rows)
{
	struct database *d = dt_container_of(store, struct database, store);
	u64 now = (u64)time(NULL), used;
	sqlite3_stmt *chunks;

	key = enter(d, key);
	chunks = prepare(d, "SELECT bytes FROM chunks WHERE key = ?1 ORDER BY id", key, 0);
	while (step(d, chunks)) {
		const void *bytes = sqlite3_column_blob(chunks, 0);

		if (!unpack(dt_cursor__new(bytes, (size_t)sqlite3_column_bytes(chunks, 0), false),
			    key, rows))
			check(d, SQLITE_CORRUPT);
	}
	sqlite3_finalize(chunks);
	used = last_use(d, key);
	if (used && now - used > SECONDS_OF_A_USE && !sqlite3_db_readonly(d->db, "main"))
		run(d, "UPDATE uses SET time = ?2 WHERE key = ?1", key, now);
	leave(d);
}

/* The caller frees it. NULL if memory is short, which need not end the run. */
static u8 *pack(u64 key, const struct dt_text *row, size_t *size)
{
	size_t room = ZSTD_compressBound(row->length);
	u8 *chunk = malloc(sizeof(key) + room);
	ZSTD_CCtx *packer = chunk ? ZSTD_createCCtx() : NULL;

	if (packer) {
		ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, -1);
		ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
		*size = ZSTD_compress2(packer, chunk + sizeof(key), room, row->bytes, row->length);
		ZSTD_freeCCtx(packer);
	}
	if (!packer || ZSTD_isError(*size)) {
		free(chunk);
		return NULL;
	}
	*size += sizeof(key);
	return memcpy(chunk, &key, sizeof(key));
}

static void forget(struct database *d, u64 key)
{
	run(d, "DELETE FROM chunks WHERE key = ?1", key, 0);
	run(d, "DELETE FROM uses WHERE key = ?1", key, 0);
}

static u64 size_in_use(struct database *d)
{
	return (run(d, "PRAGMA page_count", 0, 0) - run(d, "PRAGMA freelist_count", 0, 0)) *
	       run(d, "PRAGMA page_size", 0, 0);
}

static void trim(struct database *d, u64 newest)
{
	while (size_in_use(d) > d->limit) {
		u64 oldest =
			run(d, "SELECT key FROM uses WHERE key != ?1 ORDER BY time", newest, 0);

		forget(d, oldest ? oldest : newest);
		if (!oldest)
			break;
		if (!sqlite3_changes(d->db))
			check(d, SQLITE_CORRUPT);
	}
}

static void insert_row(struct database *d, const struct pending_write *pending_write)
{
	u64 key = dt_hash_mix(d->version, pending_write->key);
	sqlite3_stmt *insert;
	size_t size = 0;
	DT_SCOPED u8 *chunk = d->status ? NULL : pack(key, &pending_write->row, &size);

	if (chunk && size < d->limit &&
	    pending_write->row.length <=
		    DT_MIN(dt_decompressed_limit(size - sizeof(key)), INT32_MAX)) {
		if (pending_write->replaces_all)
			forget(d, key);
		insert = prepare(d, "INSERT INTO chunks(key, bytes) VALUES(?1, ?2)", key, 0);
		if (insert && check(d, sqlite3_bind_blob64(insert, 2, chunk, size, SQLITE_STATIC)))
			step(d, insert);
		sqlite3_finalize(insert);
		run(d, "INSERT OR REPLACE INTO uses VALUES(?1, ?2)", key, (u64)time(NULL));
		trim(d, key);
	}
}

static pending_writes take_pending_writes(struct database *d)
{
	pending_writes taken;

	dt_lock__take(&d->write_lock);
	taken = d->waiting;
	d->waiting = (pending_writes){ 0 };
	d->is_writing = taken.count;
	dt_lock__release(&d->write_lock);
	return taken;
}

static void run_pending_writes(void *context)
{
	struct database *d = context;

	for (pending_writes all; (all = take_pending_writes(d)).count; dt_vec__free(&all)) {
		enter(d, 0);
		run(d, "BEGIN IMMEDIATE", 0, 0);
		dt_vec_for_each(pending_write, &all) {
			insert_row(d, pending_write);
			dt_text__free(&pending_write->row);
		}
		run(d, "COMMIT", 0, 0);
		leave(d);
	}
}

static void *writer_main(void *context)
{
	if (!dt_try(run_pending_writes, context))
		((struct database *)context)->is_writing = false;
	return NULL;
}

/* Signals are for the other threads, whose handlers may wait for this one. */
static bool start_writer(struct database *d)
{
	sigset_t all, before;
	pthread_t thread;
	bool ok;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	ok = !pthread_create(&thread, NULL, writer_main, d) && !pthread_detach(thread);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return ok;
}

static void write_row(struct dt_store *store, u64 key, struct dt_text row, bool replaces_all)
{
	struct database *d = dt_container_of(store, struct database, store);

	dt_lock__take(&d->write_lock);
	dt_vec__add(&d->waiting, (struct pending_write){ key, row, replaces_all });
	if (!d->is_writing)
		d->is_writing = start_writer(d);
	dt_lock__release(&d->write_lock);
}

static struct database database = { .store = { has, read_rows, write_row } };

struct dt_store *database__get(u64 limit)
{
	database.limit = limit;
	return &database.store;
}

void database__wait(void)
{
	while (database.is_writing)
		nanosleep(&(struct timespec){ .tv_nsec = 100000 }, NULL);
}
