// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/definition.h"

#include <stdio.h>

#define COMMENT_COLUMN 48
#define TAB_WIDTH 8

struct writer {
	struct suggestion *suggestion;
	const struct access_model *model;
	const struct arrangement *arrangement;
	const struct syntax *syntax;
	struct speller speller;
	unsigned int nr_paddings;
	u64 line, padding;
	bool is_after_bits;
};

static void start_comment(const struct syntax *syntax, struct dt_text *code)
{
	const char *line = strrchr(code->bytes, '\n') + 1;
	size_t tabs = strspn(line, "\t"), width = strlen(line) + tabs * (TAB_WIDTH - 1);

	dt_text__printf(code, "%*s%s", width < COMMENT_COLUMN ? (int)(COMMENT_COLUMN - width) : 1,
			"", syntax->comment_start);
}

static bool is_taken(const struct abi_layout *abi, const char *name)
{
	dt_vec_for_each(m, &abi->members) {
		if (m->member->name && !strcmp(m->member->name + (*m->member->name == '_'), name))
			return true;
	}
	return false;
}

static void write_padding(struct writer *w, u64 size)
{
	char name[32];

	do
		snprintf(name, sizeof(name), "line_padding%u", ++w->nr_paddings);
	while (is_taken(w->model->abi, name));
	dt_text__add(&w->suggestion->code, w->syntax->indent);
	w->syntax->pad(&w->speller, &w->suggestion->code, name, size);
	dt_text__add(&w->suggestion->code, "\n");
	w->is_after_bits = false;
	w->padding = size;
}

static void write_member(struct writer *w, const struct run *run, u32 index)
{
	const struct abi_member *m = &w->model->abi->members.at[index];
	u64 start = w->arrangement->starts[index];
	u64 line = (start / 8 + w->model->line_starts.at[0].offset) / w->model->line_size;
	struct dt_text *code = &w->suggestion->code;

	dt_vec__add(&w->suggestion->members, (struct suggested_member){ m, start, w->padding });
	w->padding = 0;
	if (m->is_implicit)
		return;
	if (line != w->line)
		dt_text__printf(code, "%s%scache line %" PRIu64 "%s\n", w->syntax->indent,
				w->syntax->comment_start, line, w->syntax->comment_end);
	w->line = line;
	dt_text__add(code, w->syntax->indent);
	w->syntax->declare(&w->speller, code, m);
	start_comment(w->syntax, code);
	dt_text__printf(code, "%5" PRIu64 " %5" PRIu64 "%s%s%s\n", start / 8,
			dt_member__size(w->model->abi->body, m->member),
			!m->width || run->presence <= 0 ? "" :
			run->is_hot			? "  hot, " :
							  "  warm, ",
			!m->width || run->presence <= 0 ? "" :
			run->group			? "written" :
							  "read",
			w->syntax->comment_end);
	w->is_after_bits = m->member->bits;
}

static void write_run(struct writer *w, struct placed_run placed)
{
	const struct run *run = &w->model->runs.at[placed.run];

	if (placed.padding)
		write_padding(w, placed.padding);
	/* Bit-fields side by side are one memory location, which two threads must not write at
	 * once. */
	if (w->is_after_bits && w->model->abi->members.at[run->first].member->bits)
		dt_text__add(&w->suggestion->code, "\tunsigned char :0;\n");
	for (u32 i = run->first; i < run->first + run->count; i++)
		write_member(w, run, i);
}

bool write_definition(struct suggestion *suggestion, const struct access_model *model,
		      const struct arrangement *arrangement)
{
	struct writer w = { suggestion,
			    model,
			    arrangement,
			    syntax__of(model->type->type),
			    .speller.outer = model->type->type,
			    .line = UINT64_MAX };
	bool is_whole;

	w.syntax->open(&w.speller, &suggestion->code, model->abi);
	dt_text__add(&suggestion->code, "\n");
	dt_vec_for_each(placed, &arrangement->order)
		write_run(&w, *placed);
	if (arrangement->cost.size > abi_layout__size_for(model->abi, arrangement->end))
		write_padding(&w, arrangement->cost.size - arrangement->end);
	suggestion->end_padding = w.padding;
	w.syntax->close(&w.speller, &suggestion->code, model->abi);
	dt_text__add(&suggestion->code, "\n");
	is_whole = !w.speller.is_cut;
	speller__free(&w.speller);
	if (!is_whole) {
		dt_text__free(&suggestion->code);
		dt_vec__free(&suggestion->members);
	}
	return is_whole;
}
