// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Which fields are used together: by one outermost loop, or by the rest of one function.
 *
 * The samples alone do not tell. Of two loads from one cache line only the first stalls, and a
 * layout that moved the second away would add a miss. So an access counts if its basic block has
 * samples, even where it has none itself.
 */
#include "hist/code-hist.h"
#include "hist/usage.h"

#include <math.h>

/* An element of a longer array is in a line of its own, wherever the array is. */
#define MAX_ARRAY_LINES 2

struct wanted_site {
	struct type_usage *type;
	struct site *site;
};

/* An instruction with samples. */
struct sampled {
	u64 address;					/* the sort key */
	const struct dt_block_accesses *block_accesses; /* or NULL */
	struct sample_sum sum;
};

struct function {
	const struct dt_symbol *symbol; /* the key */
	DT_VEC(struct wanted_site) sites;
	DT_VEC(struct sampled) instructions;
};

struct weighed_block {
	const struct dt_basic_block *block;
	struct sample_sum sum;
};

struct reading {
	struct usage *usage;
	DT_VEC(struct weighed_block) blocks; /* by address */
	struct dt_map users;		     /* by type and loop */
};

static void weigh_blocks(struct reading *r, const struct function *function)
{
	dt_vec_for_each(each, &function->instructions) {
		const struct dt_basic_block *block =
			each->block_accesses ? each->block_accesses->block : NULL;

		if (!block)
			continue;
		if (!r->blocks.count || dt_vec__last(&r->blocks)->block->address != block->address)
			dt_vec__add(&r->blocks, (struct weighed_block){ .block = block });
		sample_sum__add(&dt_vec__last(&r->blocks)->sum, each->sum);
	}
}

static void add_touch(struct reading *r, struct type_usage *type,
		      const struct dt_typed_access *access, struct sample_sum of_block)
{
	const char *inner = r->usage->options.type_name;
	struct touch touch = { .user = (u32)type->users.count - 1, .writes = access->writes };
	u64 key = dt_type__merge_key(type->type);
	struct field_span span;

	if (dt_type__merge_key(access->type) == key)
		inner = NULL;
	else if (!inner)
		return;
	if (!field_span__find(&span,
			      &(struct dt_answer){ .type = access->type,
						   .offset = access->offset,
						   .field = access->field,
						   .size = access->size },
			      inner, NULL) ||
	    dt_type__merge_key(span.type) != key ||
	    span.array_size > MAX_ARRAY_LINES * r->usage->line_size)
		return;
	touch.offset = span.array_size ? span.array_start : span.offset + span.skew;
	touch.size = span.array_size ? span.array_size : DT_MAX(access->size, 1);
	/* How far is not known. Compilers make it for a large part of a struct. */
	if (access->repeats && !span.array_size)
		touch.size =
			dt_type__size(type->type) - DT_MIN(touch.offset, dt_type__size(type->type));
	/* A block's samples follow its stalls more than how often it runs, so they count for less
	 * than in proportion. */
	touch.likelihood = sqrt(sample_sum__weight(of_block));
	dt_vec__add(&type->touches, touch);
}

static void add_user(struct reading *r, struct type_usage *type, u32 loop)
{
	size_t first = type->touches.count;
	double likeliest = 0;

	dt_vec__add(&type->users, 0);
	dt_vec_for_each(each, &r->blocks) {
		for (u32 i = 0;
		     each->block->loop == loop && each->sum.weight && i < each->block->count; i++)
			add_touch(r, type, &each->block->accesses[i], each->sum);
	}
	for (size_t i = first; i < type->touches.count; i++)
		likeliest = DT_MAX(likeliest, type->touches.at[i].likelihood);
	for (size_t i = first; i < type->touches.count; i++)
		type->touches.at[i].likelihood /= likeliest;
}

static void count_site(struct reading *r, struct type_usage *type, const struct site *site)
{
	const struct dt_symbol *function = site->location->blamed.symbol;
	u32 loop = site->block_accesses ? site->block_accesses->block->loop : 0;
	u64 key = dt_hash_mix(dt_hash_mix(0, (uintptr_t)type), loop);
	size_t *user = dt_map__get(&r->users, key);

	if (!user) {
		user = dt_arena__copy(&r->usage->arena, &type->users.count, 1, sizeof(*user));
		dt_map__set(&r->users, key, user);
		add_user(r, type, loop);
		dt_vec__add(&type->user_keys,
			    dt_hash_text(dt_hash_mix(function->end - function->start, loop),
					 function->name));
	}
	type->users.at[*user] += sample_sum__weight(site->sum);
}

static void read_function(struct usage *usage, const struct function *function)
{
	struct reading r = { .usage = usage };

	weigh_blocks(&r, function);
	dt_vec_for_each(wanted, &function->sites) {
		size_t count = dt_vec__count_up_to(&function->instructions,
						   wanted->site->location->blamed.address);

		wanted->site->block_accesses =
			count ? function->instructions.at[count - 1].block_accesses : NULL;
		count_site(&r, wanted->type, wanted->site);
	}
	dt_vec__free(&r.blocks);
	dt_map__free(&r.users);
}

static void list_instructions(struct function *function, const struct hist_entry *samples)
{
	dt_vec_for_each(row, &samples->below) {
		const struct location *location = (*row)->subject.location;

		dt_vec__add(&function->instructions,
			    (struct sampled){ location->blamed.address,
					      location->answer.block_accesses, (*row)->sum });
	}
	dt_vec__sort_by_key(&function->instructions);
}

static void list_functions(struct dt_table *functions, const struct hists *sums,
			   const type_usages *types)
{
	dt_vec_for_each(type, types) {
		if ((*type)->is_read)
			continue;
		(*type)->is_read = true;
		dt_vec_for_each(field, &(*type)->fields) {
			dt_vec_for_each(site, &(*field)->sites) {
				struct function *function;

				if (!(*type)->type || !site->location->blamed.symbol)
					continue;
				function = dt_table__findnew(functions,
							     &site->location->blamed.symbol);
				dt_vec__add(&function->sites, (struct wanted_site){ *type, site });
			}
		}
	}
	dt_vec_for_each(row, &sums->root.below) {
		struct function *function =
			dt_table__find(functions, &(*row)->subject.location->blamed.symbol);

		if (function)
			list_instructions(function, *row);
	}
}

/* Asks for the block accesses that did not come with the answers. */
static bool read_blocks(const struct profile *profile, const struct dt_table *functions,
			struct dt_error *error)
{
	struct question {
		struct data_loc_info query;
		struct sampled *instruction;
	};
	DT_SCOPED DT_VEC(struct question) questions = { 0 };
	DT_SCOPED DT_VEC(struct data_loc_info *) queries = { 0 };
	bool ok;

	dt_table_for_each(struct function, function, functions) {
		const struct dt_object *object =
			function->sites.at->site->location->blamed.dso->object;

		dt_vec_for_each(each, &function->instructions) {
			if (!each->block_accesses)
				dt_vec__add(&questions,
					    (struct question){ { .object = object,
								 .ip = each->address,
								 .question = DT_ASK_BLOCK },
							       each });
		}
	}
	dt_vec_for_each(question, &questions)
		dt_vec__add(&queries, &question->query);
	ok = resolver__ask(profile->resolver, queries.at, queries.count, error);
	dt_vec_for_each(question, &questions)
		question->instruction->block_accesses = question->query.block_accesses;
	return ok;
}

bool usage__read_code(struct usage *usage, const type_usages *types, struct dt_error *error)
{
	DT_SCOPED_TABLE functions = DT_TABLE(struct function, struct dt_symbol *);
	bool ok;

	if (!usage->by_instruction.profile)
		hists__sum_by_instruction(&usage->by_instruction, usage->profile,
					  &usage->weighing.events);
	list_functions(&functions, &usage->by_instruction, types);
	ok = read_blocks(usage->profile, &functions, error);
	dt_table_for_each(struct function, function, &functions) {
		if (ok)
			read_function(usage, function);
		dt_vec__free(&function->sites);
		dt_vec__free(&function->instructions);
	}
	return ok;
}

u64 type_usage__used_bytes(const struct type_usage *type)
{
	u64 used = 0, end = 0;
	u32 heaviest = 0;

	for (u32 user = 0; user < type->users.count; user++)
		heaviest = type->users.at[user] > type->users.at[heaviest] ? user : heaviest;
	for (const struct touch *next;; end = next->offset + next->size) {
		next = NULL;
		dt_vec_for_each(touch, &type->touches)
			next = touch->user == heaviest && touch->offset + touch->size > end &&
					       (!next || touch->offset < next->offset) ?
				       touch :
				       next;
		if (!next)
			return used;
		used += next->offset + next->size - DT_MAX(next->offset, end);
	}
}
