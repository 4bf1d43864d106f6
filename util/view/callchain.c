// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/callchain.h"

#include "hist/chain-tree.h"
#include "view/output.h"

#include <ctype.h>

#define MARGIN "            "
#define BRANCH "|          "
#define NO_BRANCH "           "

static bool take_word(struct chain_options *options, const char *word, unsigned int *numbers)
{
	static const char *const styles[] = { "none", "graph", "fractal", "flat", "folded" };
	static const char *const values[] = { "percent", "period", "count" };
	char *end;

	if (isdigit((u8)word[0]) || word[0] == '.') {
		double number = strtod(word, &end);

		if ((*numbers)++)
			options->limit = (unsigned int)DT_MIN(number, 1e9);
		else
			options->threshold = number;
		return !*end;
	}
	for (size_t i = 0; i < DT_COUNT(styles); i++) {
		if (dt_starts_with(styles[i], word)) {
			options->style = i;
			return true;
		}
	}
	for (size_t i = 0; i < DT_COUNT(values); i++) {
		if (!strcmp(values[i], word)) {
			options->value = i;
			return true;
		}
	}
	if (!dt_is_one_of(word, "caller callee"))
		return !strcmp(word, "function");
	options->has_order = true;
	options->starts_at_caller = !strcmp(word, "caller");
	return true;
}

bool chain_options__parse(struct chain_options *options, const char *text, struct dt_error *error)
{
	char *copy = dt_strdup(text), *place;
	unsigned int numbers = 0;
	bool ok = true;

	for (char *word = strtok_r(copy, ",", &place); word && ok;
	     word = strtok_r(NULL, ",", &place)) {
		ok = take_word(options, word, &numbers) ||
		     dt_fail(error,
			     "--call-graph cannot use '%s'; it takes none, graph, fractal, flat or folded, a threshold and a limit, caller or callee, and percent, period or count",
			     word);
	}
	free(copy);
	return ok;
}

struct graph {
	FILE *file;
	const struct chain_options *options;
	u64 total;
	struct chain_tree tree;
	struct dt_text prefix;
};

static int compare_ending(const void *left, const void *right)
{
	const struct chain_node *a = *(struct chain_node *const *)left,
				*b = *(struct chain_node *const *)right;

	return a->own_period != b->own_period ? DT_COMPARE(b->own_period, a->own_period) :
						DT_COMPARE(a->serial, b->serial);
}

static void print_function(const struct graph *g, const struct chain_node *node)
{
	if (node->function->symbol)
		print_name(g->file, node->function->name);
	else
		fprintf(g->file, "%#" PRIx64, node->function->address);
}

static void print_value(const struct graph *g, u64 period, u64 samples, u64 whole)
{
	if (g->options->value == CHAIN_PERCENT)
		fprintf(g->file, "%.2f%%", percent_of(period, whole));
	else
		fprintf(g->file, "%" PRIu64, g->options->value == CHAIN_PERIOD ? period : samples);
}

/* Prints a run of functions that all of the same chains pass, and returns its last. */
static struct chain_node *print_run(struct graph *g, struct chain_node *node)
{
	for (;; node = node->below.at[0]) {
		print_function(g, node);
		fputc('\n', g->file);
		if (node->below.count != 1 || node->own_period)
			return node;
		fputs(dt_text__get(&g->prefix), g->file);
	}
}

static void print_branches(struct graph *g, struct chain_node *parent, unsigned int limit)
{
	u64 whole = g->options->style == CHAIN_FRACTAL ? parent->period : g->total;
	size_t length = g->prefix.length, count = 0;

	while (count < parent->below.count && (!limit || count < limit) &&
	       percent_of(parent->below.at[count]->period, whole) >= g->options->threshold)
		count++;
	for (size_t i = 0; i < count; i++) {
		struct chain_node *node = parent->below.at[i];

		fprintf(g->file, "%s" BRANCH "\n%s%c--", dt_text__get(&g->prefix),
			dt_text__get(&g->prefix), i + 1 < count ? '|' : ' ');
		print_value(g, node->period, node->samples, whole);
		fputs("--", g->file);
		dt_text__add(&g->prefix, i + 1 < count ? BRANCH : NO_BRANCH);
		print_branches(g, print_run(g, node), 0);
		dt_text__cut(&g->prefix, length);
	}
}

static void print_tree(struct graph *g, struct chain_node *root)
{
	dt_text__add(&g->prefix, MARGIN);
	if (root->below.count == 1) {
		fputs(MARGIN "|\n" MARGIN "---", g->file);
		dt_text__add(&g->prefix, "   ");
		root = print_run(g, root->below.at[0]);
	}
	print_branches(g, root, g->options->limit);
}

static void print_path(const struct graph *g, const struct chain_node *node, const char *separator)
{
	if (node->parent->parent) {
		print_path(g, node->parent, separator);
		fputs(separator, g->file);
	}
	print_function(g, node);
}

static void print_paths(struct graph *g)
{
	bool is_folded = g->options->style == CHAIN_FOLDED;

	dt_vec__sort(&g->tree.nodes, compare_ending);
	for (size_t i = 0; i < g->tree.nodes.count && (!g->options->limit || i < g->options->limit);
	     i++) {
		const struct chain_node *node = g->tree.nodes.at[i];

		if (!node->own_period ||
		    percent_of(node->own_period, g->total) < g->options->threshold)
			break;
		fputs(is_folded ? "" : NO_BRANCH, g->file);
		print_value(g, node->own_period, node->own_samples, g->total);
		fputs(is_folded ? " " : "\n    " MARGIN, g->file);
		print_path(g, node, is_folded ? ";" : "\n    " MARGIN);
		fputs(is_folded ? "\n" : "\n\n", g->file);
	}
}

void print_callchain(FILE *file, const struct hist_entry *entry, u64 total_period,
		     const struct chain_options *options)
{
	struct graph g = { .file = file, .options = options, .total = total_period };
	struct chain_node *root = &g.tree.root;

	if (options->style == CHAIN_NONE)
		return;
	chain_tree__build(&g.tree, entry, options->starts_at_caller);
	if (options->style >= CHAIN_FLAT) {
		print_paths(&g);
	} else if (root->below.count &&
		   (options->style == CHAIN_FRACTAL ||
		    percent_of(root->below.at[0]->period, total_period) >= options->threshold)) {
		print_tree(&g, root);
		fputc('\n', file);
	}
	chain_tree__free(&g.tree);
	dt_text__free(&g.prefix);
}
