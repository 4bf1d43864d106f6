// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses between text, JSON and the browser, and writes the files of --html and --pprof. */
#include "config.h"
#include "export/file.h"
#include "export/html.h"
#include "export/pprof.h"
#include "several.h"
#include "tui/screen.h"

enum output input__output(const struct input *input, bool is_browsable)
{
	if (input->is_json || input->is_tui || input->is_stdio)
		return input->is_json		     ? OUTPUT_JSON :
		       input->is_tui && is_browsable ? OUTPUT_TUI :
						       OUTPUT_TEXT;
	if (input->html || input->pprof)
		return OUTPUT_NONE;
	if (input__has_several(input) ||
	    (input->tui_setting && config__choice(input->tui_setting) < 0))
		return OUTPUT_TEXT;
	return input->offers & OFFER_TUI && is_browsable && screen_is_available() ? OUTPUT_TUI :
										    OUTPUT_TEXT;
}

static bool write_file(const struct profile *profile, const char *path, struct dt_text *bytes,
		       struct dt_error *error)
{
	bool ok = write_output(path, bytes->bytes, bytes->length, &profile->session->file, error);

	if (ok && !profile->options->is_quiet && strcmp(path, "-") != 0)
		print_message("wrote %s", path);
	dt_text__free(bytes);
	return ok;
}

static bool write_html(const struct input *input, const struct profile *profile,
		       const struct review_options *options, struct dt_error *error)
{
	struct dt_text bytes = { 0 };
	struct review review;
	bool ok = review__find_causes(&review, profile, options, error) &&
		  html__build(&bytes, &review,
			      DT_MIN(input->html_megabytes, UINT32_MAX) * (u64)1000000, error) &&
		  write_file(profile, input->html, &bytes, error);

	review__free(&review);
	return ok;
}

static bool write_pprof(const char *path, const struct profile *profile,
			const struct usage_options *options, struct dt_error *error)
{
	struct dt_text bytes = { 0 };
	struct observations seen;
	bool ok = observations__take(&seen, profile, options, error);

	if (ok) {
		pprof__build(&bytes, &seen);
		ok = write_file(profile, path, &bytes, error);
	}
	observations__free(&seen);
	return ok;
}

const struct profile *input__load(struct input *input, unsigned int needs,
				  const struct review_options *review, struct dt_error *error)
{
	const struct profile *profile =
		profile_loader__load(&input->loader,
				     needs | (input->html ? NEED_CAUSES | NEED_BLOCKS : 0) |
					     (input->pprof ? NEED_CAUSES : 0),
				     error);
	bool ok = profile && profile__check_event(profile, error);

	/* `layout` reads some of several recordings again. */
	if (ok && input->filtered.nr_recordings < input->options.inputs.count)
		filtered__add(&input->filtered, profile);
	ok = ok && (!input->html || write_html(input, profile, review, error)) &&
	     (!input->pprof || write_pprof(input->pprof, profile, &review->usage, error));
	return ok ? profile : NULL;
}

const struct profile *input__add_causes(struct input *input, const struct profile *profile,
					unsigned int needs, struct dt_error *error)
{
	if (!profile || !(needs & NEED_CAUSES))
		return profile;
	observations__free(&input->seen);
	return observations__take(&input->seen, profile, &(struct usage_options){ 0 }, error) ?
		       &input->seen.with_causes :
		       NULL;
}
