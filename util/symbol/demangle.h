/* SPDX-License-Identifier: GPL-2.0-or-later */
/* C++ and Rust symbols as their authors wrote them. */
#pragma once

#include "base/base.h"

/* From malloc(); NULL if the name is not mangled. */
char *demangle(const char *name, bool with_parameters);
