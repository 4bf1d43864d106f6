/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `sharing`: each finding, with its fields, who uses them and from where. */
#pragma once

#include "cause/sharing/sharing.h"

#include <stdio.h>

void print_sharing(FILE *file, const struct sharing *sharing, const struct usage *usage);
