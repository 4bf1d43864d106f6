// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/verdict.h"

#include <math.h>

#define HOW_TO_CONFIRM \
	"To confirm it, run each build several times on the same work, as 'perf stat -r 10' does."

static const struct {
	const char *name, *sentence;
} obstacles[OBSTACLES] = {
	[OBSTACLE_NO_SAMPLES] = { "no_samples", "the filters leave one recording no samples." },
	[OBSTACLE_EVENTS] = { "events",
			      "the events differ, or their settings do, as between runs with and without sudo. Record both alike." },
	[OBSTACLE_UNITS] = { "units",
			     "the counts of different events do not add up. Choose one with --event." },
	[OBSTACLE_MACHINE] = { "machine", "the recordings are from different hosts or CPUs." },
	[OBSTACLE_SCOPE] = { "scope",
			     "the recordings follow different tasks or start differently, as with and without -a, -p or -D. Record both alike." },
	[OBSTACLE_RATE] = { "rate",
			    "the sampling rates differ, and sampling itself slows a program. Record both at one rate." },
	[OBSTACLE_UNFINISHED] = { "unfinished", "a recording was cut short. Record it again." },
	[OBSTACLE_FAILED] = { "failed",
			      "the command failed, or was stopped, in just one of the runs." },
	[OBSTACLE_LOST] = { "lost",
			    "samples were lost. Record with larger buffers (-m), or at a lower rate (-F)." },
	[OBSTACLE_THROTTLED] = { "throttled",
				 "the kernel throttled the sampling, so samples are missing. Record at a lower rate (-F)." },
	[OBSTACLE_IDLE] = { "idle",
			    "the samples include idle CPUs. Choose the program with --comms." },
	[OBSTACLE_CORES] = { "cores",
			     "the runs were on different kinds of core. Keep both on one kind, with taskset." },
};

static const struct {
	const char *name, *less, *more;
} quantities[METRICS] = {
	[METRIC_TIME] = { "cpu_time", "less CPU time", "more CPU time" },
	[METRIC_LATENCY] = { "latency", "less memory latency", "more memory latency" },
	[METRIC_COUNT] = { "events", "fewer events", "more events" },
};

const char *verdict__name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_NONE] = "none",
		[VERDICT_NOISE] = "noise",
		[VERDICT_SAME_BUILD] = "same_build",
		[VERDICT_UNCONFIRMED] = "unconfirmed",
		[VERDICT_CHANGED] = "changed",
		[VERDICT_FASTER] = "faster",
		[VERDICT_SLOWER] = "slower",
	};

	return names[verdict];
}

const char *obstacle__name(enum obstacle obstacle)
{
	return obstacles[obstacle].name;
}

const char *quantity__name(enum metric quantity)
{
	return quantities[quantity].name;
}

static void add_obstacles(struct dt_text *text, unsigned int bits)
{
	const char *start = "No verdict: ";

	for (enum obstacle obstacle = 0; obstacle < OBSTACLES; obstacle++) {
		if (bits >> obstacle & 1) {
			dt_text__printf(text, "%s%s", start, obstacles[obstacle].sentence);
			start = "\nAlso, ";
		}
	}
}

static void add_change(struct dt_text *text, const char *title, const struct difference *d,
		       const char *rest)
{
	dt_text__printf(text, "%s: %.1f%% %s%s", title, 100 * fabs(d->ratio - 1),
			d->ratio < 1 ? quantities[d->quantity].less : quantities[d->quantity].more,
			rest);
}

void add_verdict(struct dt_text *text, const struct difference *d)
{
	switch (d->verdict) {
	case VERDICT_NONE:
		add_obstacles(text, d->obstacles);
		break;
	case VERDICT_NOISE:
		dt_text__printf(text, "No change that these samples can tell from noise (%+.1f%%).",
				100 * (d->ratio - 1));
		break;
	case VERDICT_SAME_BUILD:
		add_change(
			text, "Same build", d,
			", but both runs are of the same program files.\n"
			"So that comes from the input, the settings or the machine. If you changed the code, build it again.");
		break;
	case VERDICT_UNCONFIRMED:
		add_change(text, "Unconfirmed", d,
			   " in this one pair of runs.\n"
			   "Repeated runs of one build can differ as much.\n" HOW_TO_CONFIRM);
		break;
	default:
		add_change(
			text,
			d->verdict == VERDICT_FASTER ? "Faster" :
			d->verdict == VERDICT_SLOWER ? "Slower" :
						       "Changed",
			d,
			" in this one pair of runs.\n"
			"One pair is no proof, since repeated runs of one build differ too.\n" HOW_TO_CONFIRM);
	}
}
