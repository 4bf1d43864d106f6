// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/diagnosis.h"

#include "view/phrases.h"

#include <ctype.h>

/* A path or a function is listed if it has one part in this many of the diagnosis. */
#define MIN_PART 25
#define MAX_NAMES 8
#define ROOM_FOR_REST 12

void add_title(struct dt_text *text, const struct diagnosis *diagnosis)
{
	const char *name = diagnosis->finding ? finding__title(diagnosis->finding) :
						cause__kind(diagnosis->cause)->name;

	dt_text__printf(text, "%c%s", toupper(*name), name + 1);
}

/* The end of a path says most, so a long one loses its start. */
static void add_path_name(struct dt_text *text, const struct path *path, size_t room)
{
	DT_SCOPED_TEXT name = { 0 };
	const char *start;

	dt_text__add_printable(&name, room == SIZE_MAX ? path->full_name : path->name);
	if (name.length > room / 2)
		drop_arguments(&name);
	start = dt_text__get(&name);
	if (name.length > room) {
		dt_text__add(text, "...");
		for (start += name.length - room + strlen("..."); (*start & 0xc0) == 0x80;)
			start++;
	}
	dt_text__add(text, start);
}

struct names {
	struct dt_text text;
	const struct path *shown[MAX_NAMES];
	size_t count, room;
};

static bool is_shown(const struct names *list, const struct path *path)
{
	for (size_t i = 0; i < list->count; i++) {
		if (list->shown[i] == path)
			return true;
	}
	return false;
}

static bool add_name(struct names *list, const char *separator, const struct path *path)
{
	size_t length = list->text.length;

	dt_text__add(&list->text, list->count ? separator : "");
	add_path_name(&list->text, path, list->room);
	if (list->count == MAX_NAMES || (list->count && list->text.length > list->room)) {
		dt_text__cut(&list->text, length);
		return false;
	}
	list->shown[list->count++] = path;
	return true;
}

static void add_paths(struct dt_text *text, const struct cure *cure, size_t room)
{
	const struct diagnosis *d = &cure->diagnosis;
	struct names list = { .room = d->paths.count > 1 && room != SIZE_MAX ?
					      room - ROOM_FOR_REST :
					      room };
	size_t left_out = 0;

	for (const struct evidence *const *link = cure->chain;
	     *link && add_name(&list, " -> ", (*link)->key.path);)
		link++;
	/* The heaviest must not be the one that finds no room. */
	if (list.count && !is_shown(&list, diagnosis__heaviest(d)->key.path)) {
		list.count = 0;
		dt_text__cut(&list.text, 0);
	}
	dt_vec_for_each(each, &d->paths) {
		if (!is_shown(&list, each->path) &&
		    (!list.count || each->sum.weight >= d->sum.weight / MIN_PART))
			left_out += !add_name(&list, ", ", each->path);
	}
	dt_text__add(text, dt_text__get(&list.text));
	if (left_out)
		dt_text__printf(text, " and %zu more", left_out);
	dt_text__free(&list.text);
}

/* The allocator's own data is of no use to its user. */
static void add_clients(struct dt_text *text, const struct diagnosis *d, size_t room)
{
	DT_SCOPED_MAP shown = { 0 };
	size_t start = text->length;

	dt_vec_for_each(client, &d->clients) {
		size_t length = text->length;

		if (dt_map__get(&shown, (uintptr_t)client->code->symbol) ||
		    (shown.count && client->sum.weight < d->sum.weight / MIN_PART))
			continue;
		dt_text__add(text, shown.count ? ", " : "for ");
		add_function(text, client->code);
		if (shown.count && text->length - start > room) {
			dt_text__cut(text, length);
			break;
		}
		dt_map__set(&shown, (uintptr_t)client->code->symbol, client);
	}
	dt_text__add(text, shown.count ? "" :
			   diagnosis__heaviest(d)->key.service == SERVICE_COLLECTOR ?
					 "the garbage collector" :
					 "for code that is not known");
}

void add_data(struct dt_text *text, const struct cure *cure, size_t room)
{
	const struct diagnosis *d = &cure->diagnosis;
	const struct evidence *e = diagnosis__heaviest(d);

	if (d->finding)
		add_finding_fields(text, d->finding);
	else if (e->key.service &&
		 !(e->hit->key.is_named_by_client && e->key.path->kind >= DT_PATH_LOCAL))
		add_clients(text, d, room);
	else
		add_paths(text, cure, room);
}

void add_grounds(struct dt_text *text, const struct diagnosis *d, const struct observations *seen)
{
	const struct evidence *e = diagnosis__heaviest(d);

	if (!e)
		dt_text__add(text, finding__grounds(d->finding));
	else
		evidence__add_grounds(e, text, seen);
}

struct diagnosed_code diagnosis__code(const struct diagnosis *d)
{
	const struct profile *profile = diagnosis__profile(d);
	const struct hit *hit = d->finding ? finding__next_field(d->finding, NULL)->heaviest :
					     diagnosis__heaviest(d)->hit;
	const struct location *location = profile__location(profile, hit->key.location);

	if (d->clients.count)
		return (struct diagnosed_code){ .code = d->clients.at->code };
	return (struct diagnosed_code){ profile__code_of(profile, &hit->key, location),
					hit->key.naming_call && location->blamed.symbol ?
						&location->blamed :
						NULL,
					hit->key.is_bulk };
}
