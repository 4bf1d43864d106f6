// SPDX-License-Identifier: GPL-2.0-or-later
/* What a recording says for or against a change of each struct. */
#include "patch/patcher.h"

/* An installed program or library that touches a type of this name. */
struct installed_user {
	const struct dso *dso;
	const struct type_usage *type;
};

/* NULL if the hit has none, or the facts of its type are complete. */
static const struct field_usage *open_field_of(const struct usage *usage, const struct hit *hit)
{
	const struct field_usage *field = usage__field_of(usage, hit);

	return field && !field->owner->facts.is_complete ? field : NULL;
}

static void find_waiting(const struct observations *seen)
{
	dt_table_for_each(const struct evidence, e, &seen->evidences.all) {
		const struct field_usage *field = open_field_of(&seen->usage, e->hit);

		/* No order changes the lines of a long array. */
		if (field && e->cause != CAUSE_WORKING &&
		    field->span.array_size <= 2 * (u64)seen->usage.line_size)
			sample_sum__add(&field->owner->facts.waiting, e->sum);
	}
}

static bool is_in_mapped_file(const struct access *access, const struct hit *hit)
{
	const struct map *map = maps__find(hit->key.thread->maps, access->address, access->time);

	return map && map->dso && map->dso->kind == DSO_USER && !map->dso->is_code &&
	       !is_scratch_memory(map->dso->path) && map->dso->path[0] == '/';
}

static void find_shared_memory(const struct usage *usage)
{
	dt_vec_for_each(access, &usage->profile->accesses.all) {
		const struct hit *hit = profile__hit_of(usage->profile, access);
		const struct field_usage *field = open_field_of(usage, hit);

		if (field && !access->is_borrowed && access->space != KERNEL_SPACE &&
		    (access->is_shared || is_in_mapped_file(access, hit)))
			field->owner->facts.is_in_shared_memory = true;
	}
}

static struct dt_table list_installed_users(const struct usage *usage)
{
	struct dt_table users = DT_TABLE(struct installed_user, struct installed_user);

	dt_vec_for_each(hit, &usage->profile->hits) {
		const struct field_usage *field = usage__field_of(usage, hit);
		const struct dso *dso = field ? hit->location->blamed.dso : NULL;

		if (dso && field->owner->type && (dso__is_installed(dso) || dso__is_kernel(dso)))
			dt_table__findnew(&users, &(struct installed_user){ dso, field->owner });
	}
	return users;
}

static void complete_facts(const struct review *review)
{
	const struct usage *usage = &review->seen.usage;
	DT_SCOPED_TABLE users = list_installed_users(usage);

	find_waiting(&review->seen);
	find_shared_memory(usage);
	dt_vec_for_each(type, &review->types) {
		const struct objects *objects = object_counts__of(&review->object_counts, *type);
		struct type_facts *facts = &(*type)->facts;

		if (facts->is_complete)
			continue;
		facts->is_complete = true;
		facts->fits_first_cache =
			objects &&
			objects__fit_first_cache(objects, &usage->profile->session->file);
		dt_table_for_each(const struct installed_user, user, &users) {
			if (!facts->other_user && user->dso != (*type)->dso &&
			    !strcmp(user->type->name, (*type)->name))
				facts->other_user = user->dso->path;
		}
	}
}

void patch__find_facts(const struct review *review)
{
	dt_vec_for_each(type, &review->types) {
		if (!(*type)->facts.is_complete) {
			complete_facts(review);
			return;
		}
	}
}
