/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives the advice for a list of types in turn, and searches for the orders of several at once. */
#pragma once

#include "layout/suggestion.h"

/* Starts with only the first two set. */
struct suggestion_queue {
	const struct advisor *advisor;
	const type_usages *types;
	struct suggestion *ready;
	size_t first, end, next; /* among the types */
};

/* Starts on the first ones, while one thread does other work, which may read types. */
void suggestion_queue__start(struct suggestion_queue *queue, void (*work)(void *context),
			     void *context);
/* It lasts until the next call. */
const struct suggestion *suggestion_queue__next(struct suggestion_queue *queue);
void suggestion_queue__free(struct suggestion_queue *queue);
