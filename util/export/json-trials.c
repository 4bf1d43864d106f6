// SPDX-License-Identifier: GPL-2.0-or-later
/* What `try` measured. */
#include "export/json.h"
#include "trial/result.h"

static void put_figures(json_object *parent, const char *key, const struct try_result *r,
			const struct figures *sums)
{
	json_object *object = json_put_object(parent, key);

	json_put_real(object, "wall_seconds", sums->wall / sums->runs);
	json_put_real(object, "cpu_seconds", sums->cpu / sums->runs);
	json_put_count(object, "peak_bytes", (u64)(sums->memory / sums->runs));
	if (r->bench->options->metric)
		json_put_real(object, "metric", sums->metric / sums->runs);
}

static void put_trial(json_object *object, const struct try_result *r, const struct trial *trial)
{
	static const char *const outcomes[] = { "untried", "rejected", "unclear", "worse",
						"better" };

	json_put_name(object, "outcome", outcomes[trial->outcome]);
	json_put_count(object, "runs", trial->gains.count);
	if (trial->outcome == OUTCOME_FAILED) {
		json_put_name(object, "reason", trial->failure);
		json_put_lines(object, "log", &trial->log);
	} else if (trial->gains.count) {
		json_put_real(object, "percent", try_result__percent(r, trial->gain.mean));
		if (trial->gains.count > 1) {
			json_put_real(object, "low", try_result__percent(r, trial->gain.low));
			json_put_real(object, "high", try_result__percent(r, trial->gain.high));
		}
		put_figures(object, "before", r, &trial->other);
		put_figures(object, "after", r, &trial->own);
	}
}

void json_put_trials(json_object *document, const struct try_result *r)
{
	json_object *all = json_put_array(document, "trials"),
		    *kept = json_put_object(document, "kept"),
		    *notes = json_put_array(document, "notes");

	dt_vec_for_each(trial, &r->search->all) {
		json_object *object = trial__is_listed(*trial) ? json_put_object(all, NULL) : NULL;

		if (!object)
			continue;
		json_put_name(object, "name", (*trial)->name);
		json_put_flag(object, "is_kept", search__keeps(r->search, *trial));
		put_trial(object, r, *trial);
	}
	if (r->search->choice)
		put_trial(json_put_object(document, "choice"), r, r->search->choice);
	json_put_lines(kept, "diff", &r->diff);
	json_put_lines(kept, "environment", &r->environment);
	dt_vec_for_each(note, r->notes)
		json_put_name(notes, NULL, *note);
}
