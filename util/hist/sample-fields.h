/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fields of `script`. A new one is a row in sample-fields.c. */
#pragma once

#include "hist/sort.h"
#include "profile/sample-log.h"

#define DEFAULT_SAMPLE_FIELDS "time,host,build_id,tid,sym,srcline,path,type,field,cause,addr"

struct sample_field {
	const char *name;
	unsigned int needs;
	bool is_number;
	/* Adds printable text, or nothing where the sample has no such value. */
	void (*add)(struct dt_text *text, struct subject subject,
		    const struct logged_sample *sample);
};

typedef DT_VEC(const struct sample_field *) sample_fields;

/* A list of names replaces the fields. In one of +NAME and -NAME, each adds or removes. */
bool sample_fields__parse(sample_fields *fields, const char *list, struct dt_error *error);
