/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What queue-stats.c counts. Each of its two threads has one of the counters. */
struct queue_stats {
	volatile long produced;
#ifdef PADDED
	char padding[56];
#endif
	volatile long consumed;
};
