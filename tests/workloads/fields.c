// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes page faults on known fields: 300 on `total`, 200 on `owner.id`, 100 on `count`. */
#include <stdlib.h>
#include <sys/mman.h>

#define PAGE 4096
#define SEPARATE __attribute__((noinline))

struct person {
	long age;
	long id;
};

struct account {
	long number;
	struct person owner;
	char notes[64];
	long total;
};

typedef struct {
	int kind;
	int count;
} tally_t;

SEPARATE static void set_total(volatile struct account *account)
{
	account->total = 1;
}

SEPARATE static void set_owner(volatile struct account *account)
{
	account->owner.id = 1;
}

SEPARATE static void set_count(volatile tally_t *tally)
{
	tally->count = 1;
}

static void *fresh_page(void)
{
	void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED)
		exit(1);
	return page;
}

int main(void)
{
	for (int i = 0; i < 300; i++)
		set_total(fresh_page());
	for (int i = 0; i < 200; i++)
		set_owner(fresh_page());
	for (int i = 0; i < 100; i++)
		set_count(fresh_page());
	return 0;
}
