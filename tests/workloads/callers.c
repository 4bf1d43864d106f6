// SPDX-License-Identifier: GPL-2.0-or-later
/* Faults a known number of pages in functions that do not know whose data they touch. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define PAGE 4096L
#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif

struct conn {
	char *inbox, *outbox, *name, *tail, *wrapped;
};

struct account {
	long balance;
	pthread_mutex_t guard;
};

static volatile long sink;

APART static void *fresh(long pages)
{
	char *start = mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	if (start == MAP_FAILED)
		exit(EXIT_FAILURE);
	madvise(start, pages * PAGE, MADV_NOHUGEPAGE);
	return start;
}

/* A leaf, which has no frame. */
APART static void poke(void *bytes, long at)
{
	((char *)bytes)[at] = 1;
}

APART static void poke_last(struct conn *conn, long at)
{
	poke(conn->tail, at);
}

APART static long wrap(void *bytes, long size)
{
	memset(bytes, 1, size);
	return sink;
}

APART static void work(struct conn *conn, struct account *accounts, long size)
{
	for (long at = 0; at < 110 * PAGE; at += PAGE)
		memset(conn->inbox + at, 1, size);
	for (long at = 0; at < 120 * PAGE; at += PAGE)
		memcpy(conn->outbox + at, conn->inbox, size);
	for (long at = 0; at < 130 * PAGE; at += PAGE)
		sink = (long)strlen(conn->name + at);
	for (long at = 0; at < 140 * PAGE; at += PAGE)
		poke_last(conn, at);
	for (long at = 0; at < 150 * PAGE; at += PAGE)
		wrap(conn->wrapped + at, size);
	for (long i = 0; i < 160; i++)
		sink = pthread_mutex_trylock(&accounts[i * (PAGE / sizeof(*accounts) + 1)].guard);
}

int main(void)
{
	struct conn conn = { fresh(110), fresh(120), fresh(130), fresh(140), fresh(150) };

	work(&conn, fresh(200), 100);
	return 0;
}
