// SPDX-License-Identifier: GPL-2.0-or-later
#include "classes.h"

Homed::~Homed() = default;
