// SPDX-License-Identifier: GPL-2.0-or-later
/* A family of processes that map, fork and exec, against a copy of each one's memory at each time.
 */
#include "properties.h"

#include "symbol/maps.h"

#define ROUNDS 60
#define BYTES 24
#define STEPS 120
#define PROCESSES 40

struct family {
	struct maps maps[PROCESSES];
	u64 born[PROCESSES];
	u8 mapped_at[STEPS][PROCESSES][BYTES]; /* the time of the map that is there, or 0 */
	size_t count;
};

static void take_step(struct family *f, u8 time)
{
	/* Mostly the youngest, so that the generations are many. */
	size_t who = random_below(8) ? f->count - 1 : random_below(f->count);
	u64 choice = random_below(100), start = random_below(BYTES);
	u64 size = 1 + random_below(time < 10 ? BYTES - start : 1);
	u8(*now)[BYTES] = memcpy(f->mapped_at[time], f->mapped_at[time - 1], sizeof(*f->mapped_at));

	if (!choice) {
		dt_vec__add(&f->maps[who].exec_times, time);
		memset(now[who], 0, BYTES);
	} else if (choice < 60 && time >= 10 && f->count < PROCESSES) {
		f->maps[f->count] = (struct maps){ .parent = &f->maps[who], .fork_time = time };
		f->born[f->count] = time;
		memcpy(now[f->count++], now[who], BYTES);
	} else {
		maps__add(&f->maps[who], (struct map){ .start = start + 1,
						       .last = start + size,
						       .time = time,
						       .shared_file = time % 2 });
		memset(now[who] + start, time, size);
	}
}

static void try_family(struct family *f)
{
	for (u8 time = 1; time < STEPS; time++)
		take_step(f, time);
	for (size_t i = 0; i < f->count; i++)
		maps__finish(&f->maps[i]);
	for (int i = 0; i < 5000; i++) {
		size_t who = random_below(f->count);
		u64 time = f->born[who] + random_below(STEPS - f->born[who]);
		u64 byte = random_below(BYTES), wanted = f->mapped_at[time][who][byte];
		const struct map *map = maps__find(&f->maps[who], byte + 1, time);

		CHECK((map ? map->time : 0) == wanted);
		CHECK(maps__find_shared(&f->maps[who], byte + 1, time) ==
		      (wanted % 2 ? map : NULL));
	}
	for (size_t i = 0; i < f->count; i++)
		maps__free(&f->maps[i]);
}

void test_maps(void)
{
	static struct family family;

	for (int i = 0; i < ROUNDS; i++) {
		family = (struct family){ .count = 1 };
		try_family(&family);
	}
}
