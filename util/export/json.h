/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The documents of `--json`. Documentation/schema.json describes them; a member may be added to
 * them, but none is removed or changed without a new version.
 */
#pragma once

#include "cure/review.h"
#include "export/budget.h"
#include "hist/code-hist.h"
#include "hist/difference.h"
#include "profile/explanation.h"
#include "view/report.h"
#include "view/source.h"

#include <json-c/json_object.h>
#include <stdio.h>

#define JSON_VERSION 1
/* What a page has for each `<`, so that no name can end the element or start a comment there. */
#define ESCAPED_BRACKET "\\u003c"

/* json.c. A document starts with its version, its command and, unless that is NULL, its recording.
 */
json_object *json_document(const char *command, const struct profile *profile);
json_object *json_recording(const struct profile *profile);
/* Adds it as one line of text, and frees it. */
void json_finish(json_object *document, struct dt_text *text);
void json_print(FILE *file, json_object *document);

/* These add a member to an object or, with no key, an element to an array. A key is not copied. */
json_object *json_put(json_object *parent, const char *key, json_object *value);
json_object *json_put_object(json_object *parent, const char *key);
json_object *json_put_array(json_object *parent, const char *key);
/* The name is made printable. NULL gives null. */
void json_put_name(json_object *parent, const char *key, const char *name);
/* Takes text that is printable already, and empties it. */
void json_put_text(json_object *parent, const char *key, struct dt_text *text);
/* As an array of names. */
void json_put_lines(json_object *parent, const char *key, const struct dt_text *text);
void json_put_count(json_object *parent, const char *key, u64 count);
void json_put_real(json_object *parent, const char *key, double value);
void json_put_flag(json_object *parent, const char *key, bool flag);
/* As a string, since many readers keep only 53 bits of a number. */
void json_put_address(json_object *parent, const char *key, u64 address);
/* These add several members. */
void json_put_code_place(json_object *object, const struct map_symbol *place);
/* What the document's percentages are of. */
void json_put_metric(json_object *document, const struct usage *usage);
void json_put_sum(json_object *object, const struct usage *usage, struct sample_sum sum);
void json_put_line(json_object *object, const struct source_line *line);
void json_put_source(json_object *object, struct source_cache *sources,
		     const struct profile *profile, const struct dso *dso, u64 address);

/* json-rows.c */
json_object *json_put_group(json_object *groups, const struct event_group *group);
void json_put_report(json_object *document, const struct profile *profile,
		     const struct format *format, const struct report_options *options);

/* json-code.c */
void json_put_type_hist(json_object *types, const struct type_hist *hist);
bool json_put_code_hist(json_object *functions, const struct profile *profile,
			struct source_cache *sources, const struct code_hist *hist,
			struct dt_error *error);
void json_put_explanation(json_object *array, const struct explanation *explanation,
			  const struct observations *seen);

/* json-summary.c. More sites of a path than this are too light to matter, and make the page large.
 */
#define MAX_SITES 32
void json_put_shares(json_object *document, const struct usage *usage,
		     const struct sample_sum shares[SHARES]);
void json_put_path(json_object *object, const struct path *path);
/* Adds nothing for NULL. */
void json_put_objects(json_object *parent, const struct objects *objects,
		      const struct usage *usage);
/* It has all paths for SIZE_MAX, and else that many of those with a name, as the text does. */
void json_put_summary(json_object *document, const struct review *review, size_t most_paths,
		      struct budget *budget);
/* Of that, only the paths, and without a budget their functions. */
void json_put_paths(json_object *document, const struct review *review, size_t most_paths,
		    struct source_cache *sources, struct budget *budget);

/* json-layout.c */
/* `suggestion` is for the review's types, or NULL. A `budget` is that of a page, else NULL. A page
 * does not even name the types below the review's limit. */
void json_put_layouts(json_object *document, const struct review *review, bool suggests,
		      struct budget *budget);
void json_put_sharing(json_object *document, const struct sharing *sharing,
		      const struct usage *usage, struct budget *budget);
struct patch;
struct try_result;
void json_put_trials(json_object *document, const struct try_result *result);
void json_put_patch(json_object *document, const struct patch *patch, const struct dt_text *diff);

/* json-page.c. The first goes after json_put_summary(), whose paths it refers to. */
void json_put_page_code(json_object *document, const struct review *review, struct budget *budget);
/* The type's other names, such as its typedefs. */
void json_put_aliases(json_object *array, const struct review *review,
		      const struct type_usage *type);

/* json-difference.c */
void json_put_difference(json_object *document, const struct difference *difference);

/* json-causes.c */
#define MIN_DIAGNOSIS_PERCENT 0.5
#define MAX_DIAGNOSED_PATHS 16
void json_put_diagnosis(json_object *object, const struct cure *cure, const struct review *review,
			struct source_cache *sources);
void json_put_shares_of_causes(json_object *document, const struct observations *seen);
void json_put_causes(json_object *document, const struct review *review,
		     struct source_cache *sources);
void json_put_remedy(json_object *parent, const struct cure *cure, const struct observations *seen);
