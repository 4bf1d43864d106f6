/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the two units of the made-up kernel share. */
#pragma once

#define PER_CPU __attribute__((section(".data..percpu"), used))

typedef struct {
	int counter;
} atomic_t;
struct task_struct {
	unsigned long flags;
	int state;
};
struct rq {
	struct {
		atomic_t val;
	} lock;
	int pad;
	int nr_running;
	struct task_struct *curr;
};
