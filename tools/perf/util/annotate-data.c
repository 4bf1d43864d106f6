// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Takes the place of perf's own annotate-data.c: it puts each sampled instruction to
 * perf-data-type's engine, with perf's disassembly of it. Documentation/drop-in.txt has the seam.
 */
#include "data-type/glue.h"

#include "ui/ui.h"
#include "util/debug.h"
#include "util/disasm.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/maps.h"
#include "util/sort.h"
#include "util/symbol.h"
#include "util/symbol_conf.h"
#include "util/util.h"

#include <stdlib.h>
#include <string.h>

struct asking {
	struct map_symbol *ms;
	struct evsel *evsel;
	u64 start;
};

/* The symbol at an address is the sampled one, or another part of it such as .cold. */
static bool read_lines(void *context, uint64_t address, uint64_t size, struct dt_listing *listing)
{
	struct asking *asking = context;
	struct map_symbol ms = *asking->ms;
	u64 start = ms.sym->start + (address - asking->start);
	struct annotation_line *line;
	bool has_any = false;

	if (start != ms.sym->start)
		ms.sym = map__find_symbol(ms.map, start);
	if (!ms.sym || ms.sym->start != start || symbol__size(ms.sym) < size ||
	    !symbol_conf.init_annotation || !asking->evsel || annotate_opts.disassembler_style ||
	    annotate_opts.show_asm_raw || dso__is_kcore(map__dso(ms.map)) ||
	    symbol__annotate(&ms, asking->evsel, NULL))
		return false;
	list_for_each_entry(line, &symbol__annotation(ms.sym)->src->source, node) {
		if (line->offset < 0 || (u64)line->offset >= size)
			continue;
		dt_bridge_add_line(listing, address + line->offset, line->line);
		has_any = true;
	}
	return has_any;
}

static struct dt_bridge_file describe_file(struct dso *dso)
{
	return (struct dt_bridge_file){
		.path = dso__long_name(dso),
		.short_name = dso__short_name(dso),
		.build_id = dso__bid(dso)->data,
		.build_id_size = dso__bid(dso)->size,
		.is_kernel = dso__kernel(dso),
	};
}

static struct dt_bridge_setting describe_setting(struct map *map)
{
	struct dt_bridge_setting setting = {
		.symfs = symbol_conf.symfs,
		.objdump = annotate_opts.objdump_path,
		.vmlinux = symbol_conf.vmlinux_name,
		.kallsyms = symbol_conf.kallsyms_name,
	};
	struct maps *maps = dso__kernel(map__dso(map)) ? map__kmaps(map) : NULL;
	struct machine *machine = maps ? maps__machine(maps) : NULL;
	struct map *kernel = machine ? machine__kernel_map(machine) : NULL;
	const struct ref_reloc_sym *anchor = kernel ? map__kmap(kernel)->ref_reloc_sym : NULL;

	if (kernel) {
		setting.kernel = describe_file(map__dso(kernel));
		setting.release = machine->env ? machine->env->os_release : NULL;
		setting.anchor = anchor ? anchor->name : NULL;
		setting.anchor_address = anchor ? anchor->addr : 0;
	}
	return setting;
}

static struct dt_bridge_question make_question(struct asking *asking, u64 ip, bool is_late)
{
	struct map_symbol *ms = asking->ms;

	asking->start = map__rip_2objdump(ms->map, ms->sym->start);
	return (struct dt_bridge_question){
		.setting = describe_setting(ms->map),
		.file = describe_file(map__dso(ms->map)),
		.symbol = ms->sym->name,
		.start = asking->start,
		.offset = ip - ms->sym->start,
		.is_late = is_late,
		.read_lines = read_lines,
		.context = asking,
	};
}

/* perf's data_loc_info names a register and an offset. The engine needs other things, and finds
 * more. */
struct inquiry {
	struct data_loc_info dloc;
	struct evsel *evsel;
	bool is_late;
	struct dt_bridge_answer answer;
};

/* perf's own caller of this is replaced, so each dloc is that of an inquiry. */
struct annotated_data_type *find_data_type(struct data_loc_info *dloc)
{
	struct inquiry *inquiry = container_of(dloc, struct inquiry, dloc);
	const struct dt_bridge_answer *answer = &inquiry->answer;
	struct map_symbol *ms = dloc->ms;
	struct asking asking = { .ms = ms, .evsel = inquiry->evsel };
	struct dt_bridge_question question = make_question(&asking, dloc->ip, inquiry->is_late);

	inquiry->answer = dt_bridge_ask(&question);
	dloc->type_offset = 0;
	if (!answer->type || answer->offset > INT_MAX)
		return !strcmp(answer->verdict, "stack_op")	? &stackop_type :
		       !strcmp(answer->verdict, "stack_canary") ? &canary_type :
								  NULL;
	dloc->type_offset = (int)answer->offset;
	return dt_perf_type(map__dso(ms->map), answer);
}

/* perf has no flag for this, and its histograms do not keep each sample's mark of exactness. */
static bool is_late(const struct evsel *evsel)
{
	static bool has_told;
	const struct perf_event_attr *attr = &evsel__leader(evsel)->core.attr;
	const char *choice = getenv("PERF_DATA_TYPE_SKID");
	const struct perf_env *env = evsel__env((struct evsel *)evsel);
	struct dt_bridge_event event;

	if (!(attr->sample_type & PERF_SAMPLE_READ))
		attr = &evsel->core.attr;
	event = (struct dt_bridge_event){
		.arch = env ? env->arch : NULL,
		.type = attr->type,
		.breakpoint_type = attr->bp_type,
		.precise_ip = attr->precise_ip,
		.config = attr->config,
		.period = attr->sample_period,
		.has_frequency = attr->freq,
		.is_memory = attr->sample_type & PERF_SAMPLE_DATA_SRC &&
			     attr->sample_type & PERF_SAMPLE_WEIGHT_TYPE,
	};
	if ((choice && !strcmp(choice, "off")) || !dt_bridge_is_late(&event))
		return false;
	if (!has_told && !quiet && use_browser <= 0)
		puts("# Skid: inexact samples are attributed to the stalled instruction (PERF_DATA_TYPE_SKID=off for the reported one)");
	has_told = true;
	return true;
}

/* perf first asks while it merges the entries, so all but the first two still wait in `hists`. */
static void prepare_all(struct hists *hists, bool is_late)
{
	struct dt_bridge_question *questions;
	struct asking *askings;
	size_t most = 0, count = 0;

	for (int tree = 0; tree < 2; tree++) {
		for (struct rb_node *node = rb_first_cached(&hists->entries_in_array[tree]); node;
		     node = rb_next(node))
			most++;
	}
	questions = calloc(most + 1, sizeof(*questions));
	askings = calloc(most + 1, sizeof(*askings));
	for (int tree = 0; tree < 2 && questions && askings; tree++) {
		for (struct rb_node *node = rb_first_cached(&hists->entries_in_array[tree]); node;
		     node = rb_next(node)) {
			struct hist_entry *he = rb_entry(node, struct hist_entry, rb_node_in);

			if (!he->ms.map || !he->ms.sym)
				continue;
			askings[count] =
				(struct asking){ .ms = &he->ms, .evsel = hists_to_evsel(hists) };
			questions[count] = make_question(&askings[count], he->ip, is_late);
			count++;
		}
	}
	if (count)
		dt_bridge_prepare(questions, count);
	free(questions);
	free(askings);
}

static void count_mnemonic(const char *name, bool is_good)
{
	struct annotated_item_stat *stat;

	list_for_each_entry(stat, &ann_insn_stat, list) {
		if (!strcmp(stat->name, name))
			break;
	}
	if (&stat->list == &ann_insn_stat) {
		stat = calloc(1, sizeof(*stat));
		if (!stat || !(stat->name = strdup(name))) {
			free(stat);
			return;
		}
		list_add_tail(&stat->list, &ann_insn_stat);
	}
	stat->good += is_good;
	stat->bad += !is_good;
}

/* perf has a fixed set of counters, so our finer reasons go to the nearest. */
static int *reason_counter(const char *verdict)
{
	struct annotated_data_stat *s = &ann_data_stat;
	const struct {
		const char *verdict;
		int *counter;
	} counters[] = {
		{ "no_sym", &s->no_sym },
		{ "no_insn", &s->no_insn },
		{ "no_arch", &s->no_insn },
		{ "skid_unknown", &s->no_insn },
		{ "no_mem_ops", &s->no_mem_ops },
		{ "no_dbginfo", &s->no_dbginfo },
		{ "no_cuinfo", &s->no_cuinfo },
		{ "no_typeinfo", &s->no_typeinfo },
		{ "invalid_size", &s->invalid_size },
		{ "bad_offset", &s->bad_offset },
	};

	for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
		if (!strcmp(verdict, counters[i].verdict))
			return counters[i].counter;
	}
	return &s->no_var;
}

struct annotated_data_type *hist_entry__get_data_type(struct hist_entry *he)
{
	static struct hists *prepared;
	struct evsel *evsel = hists_to_evsel(he->hists);
	struct inquiry inquiry = { .dloc = { .ms = &he->ms, .ip = he->ip }, .evsel = evsel };
	struct annotated_data_type *type;
	struct dt_bridge_answer answer;

	ann_data_stat.total++;
	if (!he->ms.map || !he->ms.sym) {
		ann_data_stat.no_sym++;
		return NULL;
	}
	inquiry.is_late = is_late(evsel);
	/* In `perf top`, another thread is adding entries. */
	if (prepared != he->hists && perf_singlethreaded)
		prepare_all(he->hists, inquiry.is_late);
	prepared = he->hists;
	type = find_data_type(&inquiry.dloc);
	answer = inquiry.answer;
	he->mem_type_off = inquiry.dloc.type_offset;
	if (!type)
		++*reason_counter(answer.verdict);
	ann_data_stat.insn_track += answer.is_tracked;
	if (*answer.mnemonic && strcmp(answer.verdict, "no_mem_ops") != 0)
		count_mnemonic(answer.mnemonic, type);
	if (type && answer.type && symbol_conf.annotate_data_sample)
		annotated_data_type__update_samples(type, evsel, he->mem_type_off,
						    he->stat.nr_events, he->stat.period);
	return type;
}

struct annotated_data_type *dt_type_of_line(struct hist_entry *he, const void *arch __maybe_unused,
					    void *debuginfo __maybe_unused, struct disasm_line *dl,
					    int *offset)
{
	struct inquiry inquiry = {
		.dloc = { .ms = &he->ms, .ip = he->ms.sym->start + dl->al.offset },
		.evsel = hists_to_evsel(he->hists),
	};
	struct annotated_data_type *type = find_data_type(&inquiry.dloc);

	*offset = inquiry.dloc.type_offset;
	if (!type || inquiry.answer.is_moved)
		return NULL;
	return inquiry.answer.type ? dt_perf_type_in_code(type) : type;
}
