/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Go's code names a type by the address of a record: to allocate it, look it up, or test for it. */
#pragma once

#include "track/flow/function.h"

/* Adds facts on the results of such calls, and on the data of an interface that was tested. */
void dt_function__add_dynamic_types(struct dt_function *fn);
