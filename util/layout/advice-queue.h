/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives the advice for a list of types in turn, and searches for the orders of several at once. */
#pragma once

#include "layout/advice.h"

/* Starts with only the first two set. */
struct advice_queue {
	const struct advisor *advisor;
	const type_usages *types;
	struct advice *ready;
	size_t first, end, next; /* among the types */
};

/* Starts on the first ones, while one thread does other work, which may read types. */
void advice_queue__start(struct advice_queue *queue, void (*work)(void *context), void *context);
/* It lasts until the next call. */
const struct advice *advice_queue__next(struct advice_queue *queue);
void advice_queue__free(struct advice_queue *queue);
