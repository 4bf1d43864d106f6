// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "hist/sample-fields.h"
#include "several.h"

struct script {
	struct input input;
	sample_fields fields;
	struct sample_log log;
	bool shows_header;
};

static bool parse_fields(void *target, const char *value, struct dt_error *error)
{
	return sample_fields__parse(target, value, error);
}

static int parse_options(struct script *s, int argc, char **argv)
{
	const struct option_spec options[] = {
		{ 'F', "fields", OPTION_CALL, &s->fields, "LIST",
		  "the fields of a row; +NAME adds one, and -NAME removes one", parse_fields },
		{ 0, "header", OPTION_FLAG, &s->shows_header, NULL,
		  "start the text with the names of the fields", NULL },
		{ 0, "full-source-path", OPTION_FLAG, &s->input.options.shows_full_paths, NULL,
		  "show whole paths in srcline", NULL },
		SYMBOLS_OPTION(&s->input),
		{ 0 },
	};
	struct command_line line = { .usage = "script [OPTIONS]", .tables = { options } };

	sample_fields__parse(&s->fields, DEFAULT_SAMPLE_FIELDS, NULL);
	return input__parse_options(&s->input, &line, argc, argv);
}

static void print_text(const struct script *s, struct subject subject,
		       const struct logged_sample *sample)
{
	DT_SCOPED_TEXT row = { 0 };

	dt_vec_for_each(field, &s->fields) {
		size_t start = row.length;

		(*field)->add(&row, subject, sample);
		dt_text__add(&row, row.length > start ? "" : "-");
		dt_text__add(&row, field == dt_vec__last(&s->fields) ? "\n" : "\t");
	}
	fputs(dt_text__get(&row), stdout);
}

static void print_json(const struct script *s, struct subject subject,
		       const struct logged_sample *sample)
{
	json_object *row = json_object_new_object();

	dt_vec_for_each(field, &s->fields) {
		DT_SCOPED_TEXT value = { 0 };

		(*field)->add(&value, subject, sample);
		if (value.length)
			json_put(row, (*field)->name,
				 (*field)->is_number ? json_object_new_double_s(0, value.bytes) :
						       json_object_new_string(value.bytes));
	}
	json_print(stdout, row);
}

static bool print_recording(struct script *s, size_t index, struct dt_error *error)
{
	const struct profile *profile;
	struct logged_sample sample;
	unsigned int needs = 0;

	dt_vec_for_each(field, &s->fields)
		needs |= (*field)->needs;
	s->input.options.log = &s->log;
	sample_log__close(&s->log);
	if (!input__open_one(&s->input, index, error) || !sample_log__open(&s->log, error) ||
	    !(profile = input__add_causes(&s->input, input__load(&s->input, needs, NULL, error),
					  needs, error)) ||
	    !sample_log__rewind(&s->log, error))
		return false;
	dt_vec_for_each(field, &s->fields) {
		if (s->shows_header && !index && !s->input.is_json)
			printf("%s%c", (*field)->name,
			       field == dt_vec__last(&s->fields) ? '\n' : '\t');
	}
	while (!ferror(stdout) && sample_log__next(&s->log, &sample)) {
		const struct hit *hit = &profile->hits.at[sample.hit];

		if (hit->location &&
		    profile__shows_event(profile,
					 profile->session->file.evlist.evsels.at[hit->key.event]))
			(s->input.is_json ? print_json : print_text)(
				s, (struct subject){ &hit->key, hit->location, profile }, &sample);
	}
	return true;
}

static bool run(void *command, struct dt_error *error)
{
	struct script *s = command;
	struct merged_notes notes = { 0 };
	bool ok = true;

	for (size_t i = 0; i < s->input.options.inputs.count && !ferror(stdout) &&
			   (ok = print_recording(s, i, error));
	     i++) {
		if (input__has_several(&s->input))
			input__collect_notes(&s->input, &notes);
		else
			print_notes(&s->input.loader.profile);
	}
	print_merged_notes(&notes);
	return ok;
}

int cmd_script(int argc, char **argv)
{
	struct script s = { .input.offers = OFFER_RECORDING | OFFER_SEVERAL };
	int status = input__run(&s.input, parse_options(&s, argc, argv), run, &s);

	sample_log__close(&s.log);
	dt_vec__free(&s.fields);
	return status;
}
