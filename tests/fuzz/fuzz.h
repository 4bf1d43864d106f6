/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What libFuzzer calls with each input. `make fuzz` runs the targets. */
#pragma once

#include "base/base.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);
