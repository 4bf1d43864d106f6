/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `diff`: each type, with its fields under it, in both recordings. */
#pragma once

#include "hist/difference.h"

#include <stdio.h>

void print_difference(FILE *file, const struct difference *difference);
