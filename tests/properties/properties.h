/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Laws that must hold for all inputs, tried on random ones. SEED=n in the environment picks others.
 */
#pragma once

#include "annotate-data.h"

void check(bool is_true, const char *what, const char *file, int line);
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)

/* From 0 up to, but not including, the limit. */
u64 random_below(u64 limit);

#define NR_RANDOM_STRUCTS 12

/* Structs of scalars, arrays and one another, as a compiler would lay them out. */
struct random_types {
	struct dt_object *object;
	struct dt_btf *btf;
	struct dt_engine *engine;
	struct dt_type *structs[NR_RANDOM_STRUCTS];
};

void random_types__make(struct random_types *types);
void random_types__free(struct random_types *types);

void test_containers(void);
void test_cursor(void);
void test_maps(void);
void test_meet(void);
void test_arrangement(void);
void test_trials(void);
void test_order_of_queries(void);
void test_out_of_memory(void);
