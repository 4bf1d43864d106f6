/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an event's samples stand for, and when two recordings have the same event. */
#pragma once

#include "record/evsel.h"

/* Sets each event's `kind` and `counts_time`. `cpu_id` is the recorded machine's, or NULL. */
void evlist__classify(struct evlist *evlist, const char *cpu_id);
/* Whether they are one event, perhaps on the two kinds of core of a hybrid CPU. */
bool evsel__is_twin(const struct evsel *a, const struct evsel *b);
/* Sets each event's `first_twin`, and names that without its kind of core. */
void evlist__merge_twins(struct evlist *evlist);
/* Whether they count the same thing in the same modes of the CPU. They may be of two recordings. */
bool evsel__counts_the_same(const struct evsel *a, const struct evsel *b);
/* The same, or they have one name: each machine numbers its PMUs in its own way. */
bool evsel__adds_up_with(const struct evsel *a, const struct evsel *b);
