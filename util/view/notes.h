/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader should know to trust a profile. */
#pragma once

#include "hist/hists.h"

/* The header line that says how inexact samples were attributed; NULL if there were none. */
const char *skid_note(const struct profile *profile, const struct event_group *group);
/* On stderr: what the recording lacks, which objects hold the untyped samples, and the cure. */
void print_notes(const struct profile *profile);
