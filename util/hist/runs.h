/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether the totals of two recordings may be compared. Many things besides a change to the program
 * make them differ, and the recordings show some of those.
 */
#pragma once

#include "hist/usage.h"

/* The gravest first. */
enum obstacle {
	OBSTACLE_NO_SAMPLES,
	OBSTACLE_EVENTS, /* other events, or the same in other modes or with other settings */
	OBSTACLE_UNITS,	 /* several events whose counts do not add up */
	OBSTACLE_MACHINE,
	OBSTACLE_SCOPE, /* one followed a command, and the other a running process or all CPUs */
	OBSTACLE_RATE,
	OBSTACLE_UNFINISHED,
	OBSTACLE_FAILED, /* the command of just one */
	OBSTACLE_LOST,
	OBSTACLE_THROTTLED,
	OBSTACLE_IDLE,	/* the timer also ran on CPUs that had nothing to do */
	OBSTACLE_CORES, /* the work was spread differently over a hybrid CPU's kinds of core */
	OBSTACLES,
};

/* Returns a bit for each that holds. The profiles were loaded with NEED_THREAD. */
unsigned int runs__find_obstacles(const struct usage *old, const struct usage *new);
/* Whether the recordings show that all the code that matters in them came from the same files. */
bool runs__are_of_one_build(const struct usage *old, const struct usage *new);
