/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compilers describe this class only in the unit that defines its first virtual function. */
#pragma once

struct Homed {
	virtual ~Homed();
	long id, weight;
};
