// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/sort.h"

#include "profile/data-source.h"
#include "symbol/demangle.h"

#include <strings.h>

#define ADDRESS_DIGITS 16
#define PID_WIDTH 8 /* the number and its colon */

#define ID(...) ((struct identity){ { __VA_ARGS__ } })

static void print_name(const struct cell *cell, const char *name, int width, bool cuts)
{
	size_t end = cell->text->length + (size_t)DT_MAX(width, 0);

	dt_text__add_printable(cell->text, name);
	if (cuts)
		dt_text__cut(cell->text, end);
	dt_text__pad(cell->text, end);
}

static int printed_length(const char *name)
{
	DT_SCOPED_TEXT text = { 0 };
	size_t length;

	dt_text__add_printable(&text, name);
	length = text.length;
	return (int)DT_MIN(length, UINT16_MAX);
}

static const struct dt_answer *answer_of(struct subject s)
{
	return &s.location->answer;
}

/* The keys whose rows go by one number, with the least first. */
#define NUMBER_KEY(what, number)                                      \
	static struct identity identify_##what(struct subject s)      \
	{                                                             \
		return ID((u64)(number));                             \
	}                                                             \
	static int compare_##what(struct subject a, struct subject b) \
	{                                                             \
		return DT_COMPARE((s64)identify_##what(a).words[0],   \
				  (s64)identify_##what(b).words[0]);  \
	}

NUMBER_KEY(rules, answer_of(s)->rules)
NUMBER_KEY(cpu, s.hit->cpu)
NUMBER_KEY(time, s.hit->time)
NUMBER_KEY(weight, s.hit->weight ^ INT64_MAX) /* which turns the order around */

/* Two machines may give one number to different tasks. */
static struct identity identify_task(struct subject s, s32 id, const struct thread *task)
{
	return ID((u64)id, s.profile->is_merged ? (uintptr_t)thread__comm(task, UINT64_MAX) : 0);
}

static struct identity identify_thread(struct subject s)
{
	return identify_task(s, s.hit->thread->tid, s.hit->thread);
}

static int compare_thread(struct subject a, struct subject b)
{
	return DT_COMPARE(a.hit->thread->tid, b.hit->thread->tid);
}

static struct identity identify_process(struct subject s)
{
	return identify_task(s, s.hit->thread->pid, s.hit->thread->leader);
}

static int compare_process(struct subject a, struct subject b)
{
	return DT_COMPARE(a.hit->thread->pid, b.hit->thread->pid);
}

static struct identity identify_type(struct subject s)
{
	return ID((uintptr_t)s.location->data_type);
}

/* perf puts types of equal weight in descending order. */
static int compare_type(struct subject a, struct subject b)
{
	const struct annotated_data_type *x = a.location->data_type, *y = b.location->data_type;
	int order = x == y ? 0 : strcmp(y->name, x->name);

	return order || x == y || !x->type || !y->type ?
		       order :
		       DT_COMPARE(dt_type__identity(x->type), dt_type__identity(y->type));
}

static const char *type_name(struct subject s, const struct cell *cell)
{
	return namesakes__name(cell->namesakes, s.location->data_type);
}

static void print_type(struct subject s, const struct cell *cell)
{
	print_name(cell, type_name(s, cell), cell->width, false);
}

static const char *field_of(struct subject s)
{
	return answer_of(s)->field ? answer_of(s)->field : "no field";
}

/* Bytes of another build share no row with those of the type's first. */
static const char *build_mark(struct subject s)
{
	return s.location->is_of_other_build ? " in another build" : "";
}

static int compare_build(struct subject a, struct subject b)
{
	int order = compare_type(a, b);

	return order ? order :
		       DT_COMPARE(a.location->is_of_other_build, b.location->is_of_other_build);
}

static struct identity identify_offset(struct subject s)
{
	return ID((uintptr_t)s.location->data_type, answer_of(s)->offset,
		  dt_hash_text(0, field_of(s)) + s.location->is_of_other_build);
}

static int compare_offset(struct subject a, struct subject b)
{
	int order = compare_build(a, b);

	if (!order)
		order = DT_COMPARE(answer_of(b)->offset, answer_of(a)->offset);
	return order ? order : strcmp(field_of(a), field_of(b));
}

static void print_offset(struct subject s, const struct cell *cell)
{
	dt_text__add_printable(cell->text, type_name(s, cell));
	if (!annotated_data_type__has_offsets(s.location->data_type))
		return;
	dt_text__printf(cell->text, " +%#" PRIx64 " (", answer_of(s)->offset);
	dt_text__add_printable(cell->text, field_of(s));
	dt_text__printf(cell->text, ")%s", build_mark(s));
}

static struct identity identify_line(struct subject s)
{
	return ID((uintptr_t)s.location->data_type, s.location->cache_line,
		  s.location->is_of_other_build);
}

static int compare_line(struct subject a, struct subject b)
{
	int order = compare_build(a, b);

	return order ? order : DT_COMPARE(b.location->cache_line, a.location->cache_line);
}

static void print_line(struct subject s, const struct cell *cell)
{
	dt_text__add_printable(cell->text, type_name(s, cell));
	dt_text__printf(cell->text, ": cache-line %" PRIu64 "%s", s.location->cache_line,
			build_mark(s));
}

static void print_rules(struct subject s, const struct cell *cell)
{
	size_t start = cell->text->length;

	dt_rules__add_names(answer_of(s)->rules, cell->text);
	dt_text__add(cell->text, answer_of(s)->rules ? "" : "-");
	dt_text__pad(cell->text, start + (size_t)cell->width);
}

static int measure_rules(struct subject s, bool is_verbose)
{
	DT_SCOPED_TEXT names = { 0 };

	(void)is_verbose;
	dt_rules__add_names(answer_of(s)->rules, &names);
	return (int)names.length;
}

static struct identity identify_path(struct subject s)
{
	return ID((uintptr_t)subject__path(s));
}

static int compare_path(struct subject a, struct subject b)
{
	return strcmp(subject__path(a)->full_name, subject__path(b)->full_name);
}

static const char *path_name(struct subject s, bool is_verbose)
{
	return is_verbose ? subject__path(s)->full_name : subject__path(s)->name;
}

static void print_path(struct subject s, const struct cell *cell)
{
	print_name(cell, path_name(s, cell->is_verbose), cell->width, false);
}

static int measure_path(struct subject s, bool is_verbose)
{
	return printed_length(path_name(s, is_verbose));
}

static struct identity identify_cause(struct subject s)
{
	return ID((uintptr_t)subject__cause(s));
}

static int compare_cause(struct subject a, struct subject b)
{
	return strcmp(subject__cause(a), subject__cause(b));
}

static void print_cause(struct subject s, const struct cell *cell)
{
	print_name(cell, subject__cause(s), cell->width, false);
}

static int measure_cause(struct subject s, bool is_verbose)
{
	(void)is_verbose;
	return (int)strlen(subject__cause(s));
}

/* The keys whose text is made anew for each use. */
#define TEXT_KEY(what)                                                      \
	static struct identity identify_##what(struct subject s)            \
	{                                                                   \
		char *text = what##_text(s, true);                          \
		u64 hash = dt_hash_text(0, text);                           \
                                                                            \
		free(text);                                                 \
		return ID(hash);                                            \
	}                                                                   \
	static int compare_##what(struct subject a, struct subject b)       \
	{                                                                   \
		char *x = what##_text(a, true), *y = what##_text(b, true);  \
		int order = strverscmp(x, y);                               \
                                                                            \
		free(x);                                                    \
		free(y);                                                    \
		return order;                                               \
	}                                                                   \
	static void print_##what(struct subject s, const struct cell *cell) \
	{                                                                   \
		char *text = what##_text(s, cell->is_verbose);              \
                                                                            \
		print_name(cell, text, cell->width, false);                 \
		free(text);                                                 \
	}                                                                   \
	static int measure_##what(struct subject s, bool is_verbose)        \
	{                                                                   \
		char *text = what##_text(s, is_verbose);                    \
		int length = printed_length(text);                          \
                                                                            \
		free(text);                                                 \
		return length;                                              \
	}

static char *source_text(struct subject s, bool is_verbose)
{
	const struct dt_position *line = &s.location->line;

	return dt_format("%s:%d",
			 !line->file ? "??" :
			 is_verbose || s.profile->options->shows_full_paths ?
				       line->file :
				       dt_basename(line->file),
			 line->line);
}

static char *source_file_text(struct subject s, bool is_verbose)
{
	char *text = source_text(s, is_verbose);

	*strrchr(text, ':') = 0;
	return text;
}

static char *size_text(struct subject s, bool is_verbose)
{
	const struct dt_symbol *symbol = s.location->sampled.symbol;

	(void)is_verbose;
	return symbol ? dt_format("%" PRIu64, symbol->end - symbol->start) : dt_strdup("unknown");
}

static char *caller_text(struct subject s, bool is_verbose)
{
	const struct map_symbol *call = profile__call(s.profile, s.hit->caller);
	struct dt_text text = { 0 };

	if (!call || !call->symbol)
		return dt_format("[%s]", call ? call->dso->short_name : "unknown");
	(is_verbose ? dt_text__add : dt_text__add_shortened)(&text, call->name);
	return text.bytes ? text.bytes : dt_strdup("");
}

/* As perf prints it: a variable and an offset, else the address. */
static char *datum_text(struct subject s, u64 alignment)
{
	const struct datum *datum =
		s.hit->datum ? dt_table__at(&s.profile->counts->data, s.hit->datum - 1) :
			       &(struct datum){ 0 };
	u64 address = datum->address & -alignment,
	    linked = datum->linked - (datum->address - address);
	const struct dt_symbol *symbol =
		datum->object ? dt_symtab__find(&datum->object->data, linked) : NULL;
	char level = address >> 63 ? 'k' : '.',
	     *plain = symbol && !s.profile->options->keeps_mangling ? demangle(symbol->name) : NULL;
	char *text = symbol ? dt_format("[%c] %s+0x%" PRIx64, level, plain ? plain : symbol->name,
					linked - symbol->start) :
			      dt_format("[%c] %#.*" PRIx64, level, ADDRESS_DIGITS, address);

	free(plain);
	return text;
}

static char *byte_text(struct subject s, bool is_verbose)
{
	(void)is_verbose;
	return datum_text(s, 1);
}

static char *data_line_text(struct subject s, bool is_verbose)
{
	(void)is_verbose;
	return datum_text(s, s.profile->session->file.cache_line);
}

static char *cgroup_text(struct subject s, bool is_verbose)
{
	const char *path = machine__cgroup(&s.profile->session->machine, s.hit->cgroup);

	(void)is_verbose;
	return dt_strdup(path ? path : s.hit->cgroup ? "unknown" : "N/A");
}

TEXT_KEY(cgroup)
TEXT_KEY(byte)
TEXT_KEY(data_line)
TEXT_KEY(source)
TEXT_KEY(source_file)
TEXT_KEY(size)
TEXT_KEY(caller)

static const char *dso_name(struct subject s, bool is_verbose)
{
	const struct dso *dso = s.location->key.dso;

	return !dso ? "[unknown]" : is_verbose ? dso__long_name(dso) : dso->short_name;
}

/* Short names are interned, and perf merges objects that share one. */
static struct identity identify_dso(struct subject s)
{
	return ID(s.location->key.dso ? (uintptr_t)s.location->key.dso->short_name : 0);
}

static int compare_dso(struct subject a, struct subject b)
{
	return strcmp(dso_name(a, false), dso_name(b, false));
}

static void print_dso(struct subject s, const struct cell *cell)
{
	print_name(cell, dso_name(s, cell->is_verbose), cell->width, true);
}

static int measure_dso(struct subject s, bool is_verbose)
{
	return DT_MAX(printed_length(dso_name(s, is_verbose)),
		      s.location->sampled.symbol ? 0 : ADDRESS_DIGITS);
}

static struct identity identify_symbol(struct subject s)
{
	const struct map_symbol *ms = &s.location->sampled;

	return ID((uintptr_t)ms->symbol, ms->symbol ? 0 : ms->address);
}

static int compare_names(const struct map_symbol *a, const struct map_symbol *b)
{
	if (!a->symbol || !b->symbol)
		return a->symbol || b->symbol ? DT_COMPARE(!a->symbol, !b->symbol) :
						DT_COMPARE(a->address, b->address);
	return a->symbol == b->symbol ? 0 : strcmp(a->name, b->name);
}

static int compare_symbol(struct subject a, struct subject b)
{
	return compare_names(&a.location->sampled, &b.location->sampled);
}

static void print_symbol(struct subject s, const struct cell *cell)
{
	const struct map_symbol *ms = &s.location->sampled;
	size_t end = cell->text->length + (size_t)cell->width;

	if (cell->is_verbose)
		dt_text__printf(cell->text, "%-#18" PRIx64 " %c ", ms->address,
				!ms->symbol		? '!' :
				dso__is_kernel(ms->dso) ? 'v' :
							  'B');
	dt_text__printf(cell->text, "[%c] ", s.location->key.level);
	if (ms->symbol) {
		dt_text__add_printable(cell->text, ms->name);
		dt_text__cut(cell->text, end);
	} else {
		dt_text__printf(cell->text, "%#.*" PRIx64, ADDRESS_DIGITS, ms->address);
	}
}

static int measure_symbol(struct subject s, bool is_verbose)
{
	const struct map_symbol *ms = &s.location->sampled;

	return 4 + (ms->symbol ? printed_length(ms->name) : 2 + ADDRESS_DIGITS) +
	       (is_verbose ? 21 : 0);
}

static struct identity identify_instruction(struct subject s)
{
	return ID((uintptr_t)s.location->blamed.symbol, s.location->blamed.address);
}

static int compare_instruction(struct subject a, struct subject b)
{
	int order = compare_names(&a.location->blamed, &b.location->blamed);

	return order ? order : DT_COMPARE(b.location->blamed.address, a.location->blamed.address);
}

static void print_instruction(struct subject s, const struct cell *cell)
{
	const struct map_symbol *ms = &s.location->blamed;

	dt_text__printf(cell->text, "[%c] ", s.location->key.level);
	if (ms->symbol) {
		dt_text__add_printable(cell->text, ms->name);
		dt_text__printf(cell->text, "+0x%" PRIx64, ms->address - ms->symbol->start);
	} else {
		dt_text__printf(cell->text, "%#.*" PRIx64,
				DT_MIN(DT_MAX(cell->width - 4, 0), ADDRESS_DIGITS), ms->address);
	}
}

static struct identity identify_comm(struct subject s)
{
	return ID((uintptr_t)s.hit->comm);
}

static int compare_comm(struct subject a, struct subject b)
{
	return strcmp(a.hit->comm, b.hit->comm);
}

static void print_comm(struct subject s, const struct cell *cell)
{
	print_name(cell, s.hit->comm, cell->width, true);
}

static int measure_comm(struct subject s, bool is_verbose)
{
	(void)is_verbose;
	return printed_length(s.hit->comm);
}

static void print_task(const struct cell *cell, s32 id, const struct thread *thread)
{
	dt_text__printf(cell->text, "%7d:", id);
	print_name(cell, thread__comm(thread, UINT64_MAX), cell->width - PID_WIDTH, true);
}

static void print_thread(struct subject s, const struct cell *cell)
{
	print_task(cell, s.hit->thread->tid, s.hit->thread);
}

static int measure_thread(struct subject s, bool is_verbose)
{
	(void)is_verbose;
	return PID_WIDTH + printed_length(thread__comm(s.hit->thread, UINT64_MAX));
}

static void print_process(struct subject s, const struct cell *cell)
{
	print_task(cell, s.hit->thread->pid, s.hit->thread->leader);
}

static int measure_process(struct subject s, bool is_verbose)
{
	(void)is_verbose;
	return PID_WIDTH + printed_length(thread__comm(s.hit->thread->leader, UINT64_MAX));
}

static void print_cpu(struct subject s, const struct cell *cell)
{
	dt_text__printf(cell->text, "%*.*d", cell->width, cell->width, s.hit->cpu);
}

static void print_time(struct subject s, const struct cell *cell)
{
	bool is_exact = s.profile->options->shows_nanoseconds;
	DT_SCOPED char *text =
		dt_format("%" PRIu64 ".%0*" PRIu64, s.hit->time / 1000000000, is_exact ? 9 : 6,
			  s.hit->time % 1000000000 / (is_exact ? 1 : 1000));

	print_name(cell, text, cell->width, false);
}

static int measure_time(struct subject s, bool is_verbose)
{
	DT_SCOPED_TEXT text = { 0 };

	print_time(s, &(struct cell){ &text, .is_verbose = is_verbose });
	return DT_MAX((int)text.length, s.profile->options->shows_nanoseconds ? 16 : 12);
}

static void print_local_weight(struct subject s, const struct cell *cell)
{
	dt_text__printf(cell->text, "%-*" PRIu64, cell->width, s.hit->weight);
}

static void print_total_weight(struct subject s, const struct cell *cell)
{
	dt_text__printf(cell->text, "%-*" PRIu64, cell->width, s.hit->weight * cell->samples);
}

/* The keys that each show one part of a sample's data source. */
#define SOURCE_KEY(part)                                                                         \
	static struct identity identify_##part(struct subject s)                                 \
	{                                                                                        \
		return ID(dt_hash_text(0, data_source__##part(s.hit->data_src).text));           \
	}                                                                                        \
	static int compare_##part(struct subject a, struct subject b)                            \
	{                                                                                        \
		return strcmp(data_source__##part(a.hit->data_src).text,                         \
			      data_source__##part(b.hit->data_src).text);                        \
	}                                                                                        \
	static void print_##part(struct subject s, const struct cell *cell)                      \
	{                                                                                        \
		print_name(cell, data_source__##part(s.hit->data_src).text, cell->width, false); \
	}

SOURCE_KEY(level)
SOURCE_KEY(snoop)
SOURCE_KEY(tlb)
SOURCE_KEY(operation)
SOURCE_KEY(lock)

#define KEY(what) .identify = identify_##what, compare_##what, print_##what

/* Where a short name could mean several keys, the first is taken. */
static const struct sort_key keys[] = {
	{ "pid", NULL, "    Pid:Command", NEED_THREAD, 0, KEY(thread), measure_thread },
	{ "comm", NULL, "Command", NEED_COMM, 0, KEY(comm), measure_comm },
	{ "dso", NULL, "Shared Object", 0, 0, KEY(dso), measure_dso },
	{ "symbol", "sym", "Symbol", NEED_SYMBOLS, 0, KEY(symbol), measure_symbol },
	{ "cpu", NULL, "CPU", NEED_CPU, 0, KEY(cpu) },
	{ "type", NULL, "Data Type", NEED_TYPES, 0, KEY(type), .names_type = true },
	{ "typeoff", NULL, "Data Type Offset", NEED_TYPES, 0, KEY(offset), .names_type = true },
	{ "typecln", NULL, "Data Type Cacheline", NEED_TYPES, 0, KEY(line), .names_type = true },
	{ "symoff", NULL, "Symbol Offset", NEED_SYMBOLS, 0, KEY(instruction) },
	{ "tid", NULL, "    Tid:Command", NEED_THREAD, 0, KEY(thread), measure_thread },
	{ "tgid", NULL, "   Tgid:Command", NEED_THREAD, 0, KEY(process), measure_process },
	{ "mem", NULL, "Memory access", NEED_DATA_SRC, 39, KEY(level) },
	{ "snoop", NULL, "Snoop", NEED_DATA_SRC, 12, KEY(snoop) },
	{ "tlb", NULL, "TLB access", NEED_DATA_SRC, 22, KEY(tlb) },
	{ "op", NULL, "Mem Op", NEED_DATA_SRC, 8, KEY(operation) },
	{ "locked", NULL, "Locked", NEED_DATA_SRC, 0, KEY(lock) },
	{ "local_weight", NULL, "Local Weight", NEED_WEIGHT, 0, identify_weight, compare_weight,
	  .print = print_local_weight },
	{ "weight", NULL, "Weight", NEED_WEIGHT, 12, identify_weight, compare_weight,
	  .print = print_total_weight },
	{ "rules", NULL, "Rules", NEED_TYPES, 0, KEY(rules), measure_rules },
	{ "path", NULL, "Data Path", NEED_TYPES | NEED_PATHS, 0, KEY(path), measure_path },
	{ "srcline", NULL, "Source:Line", NEED_LINES, 0, KEY(source), measure_source },
	{ "caller", NULL, "Caller", NEED_TYPES | NEED_CALLER, 0, KEY(caller), measure_caller },
	{ "cause", NULL, "Cause", NEED_CAUSES, 0, KEY(cause), measure_cause },
	{ "symbol_daddr", NULL, "Data Symbol", NEED_DATUM | NEED_BYTE, 0, KEY(byte), measure_byte },
	{ "dcacheline", NULL, "Data Cacheline", NEED_DATUM, 0, KEY(data_line), measure_data_line },
	{ "srcfile", NULL, "Source File", NEED_LINES, 0, KEY(source_file), measure_source_file },
	{ "symbol_size", NULL, "Symbol size", NEED_SYMBOLS, 0, KEY(size), measure_size },
	{ "time", NULL, "Time", NEED_TIME, 0, KEY(time), measure_time },
	{ "cgroup", NULL, "Cgroup", NEED_CGROUP, 0, KEY(cgroup), measure_cgroup },
};

const struct sort_key *sort_key__find(const char *name)
{
	for (size_t i = 0; *name && i < DT_COUNT(keys); i++) {
		if (!strncasecmp(name, keys[i].name, strlen(name)))
			return &keys[i];
	}
	return NULL;
}

void sort_key__list(struct dt_text *names)
{
	for (size_t i = 0; i < DT_COUNT(keys); i++)
		dt_text__printf(names, "%s%s", i ? ", " : "",
				keys[i].alias ? keys[i].alias : keys[i].name);
}
