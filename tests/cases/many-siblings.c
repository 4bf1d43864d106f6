// SPDX-License-Identifier: GPL-2.0-or-later
// A hundred structs start with the same member, and one of them is only ever a cast's.
// build: gcc -O2
// build: clang -O2
#include "expect.h"

#define USED(name)        \
	struct name {     \
		int kind; \
		int name; \
	} name;
#define TEN(make, name) make(name##0) make(name##1) make(name##2) make(name##3) make(name##4) make(name##5) make(name##6) make(name##7) make(name##8) make(name##9)
#define FIFTY(name) TEN(USED, name##0) TEN(USED, name##1) TEN(USED, name##2) TEN(USED, name##3) TEN(USED, name##4)

FIFTY(a)
FIFTY(b)

struct event {
	int kind, source;
	long time;
};

/* Its pointer to itself is no use of it. */
struct key_event {
	int kind;
	long code;
	struct key_event *next;
};

CASE long cast(struct event *event)
{
	return ((struct key_event *)event)->code; // => ambiguous
}

CASE int like_the_used_ones(struct event *event)
{
	return event->source; // => struct event +0x4 (source)
}

int main(void)
{
	return 0;
}
