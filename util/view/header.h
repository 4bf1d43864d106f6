/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `report --header`: what a recording says of itself. */
#pragma once

#include "record/session.h"

#include <stdio.h>

void print_file_header(FILE *file, const struct session *session, bool is_one_of_several);
