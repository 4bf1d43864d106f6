// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Huge pages for the arrays that slow lines touch. It follows their pointers back to the call that
 * allocates them, and has that ask for huge pages whenever its size is large.
 */
#include "patch/flow/trace.h"
#include "patch/patcher.h"

#include <ctype.h>

#define MIN_PERCENT 5.0
/* Huge pages only shorten a cache miss, and may cost more to map than that saves. So one counts as
 * this part of itself, and not at all if it gets a prefetch. */
#define WEIGHT_OF_MISS 0.25
#define LARGE (4 << 20)
#define FEATURE_MACROS \
	"_GNU_SOURCE _DEFAULT_SOURCE _BSD_SOURCE _XOPEN_SOURCE _POSIX_SOURCE _POSIX_C_SOURCE _LARGEFILE64_SOURCE _FORTIFY_SOURCE"
/* Macros of <sys/mman.h> whose names a program may use for its own ends. */
#define COMMON_NAMES \
	"MAP_TYPE MAP_FILE MAP_SHARED MAP_PRIVATE MAP_FIXED MAP_FAILED MAP_LOCKED MAP_STACK MAP_SYNC PROT_NONE MS_SYNC MS_ASYNC"

static const struct allocator {
	const char *name, *parameters, *arguments, *size;
} allocators[] = {
	{ "malloc", "size_t size", "size", "size" },
	{ "calloc", "size_t count, size_t size", "count, size", "count * size" },
	{ "realloc", "void *old, size_t size", "old, size", "size" },
	{ "aligned_alloc", "size_t alignment, size_t size", "alignment, size", "size" },
};

struct allocation_call {
	struct source_location place;
	const struct allocator *allocator;
	u64 lines; /* that touch its memory, as bits */
};

struct allocation_tracer {
	struct tracer tracer;
	DT_VEC(struct allocation_call) found;
	u64 line;
};

static bool waits_for_pages(const struct evidence *e, const struct hardware *hardware)
{
	(void)hardware;
	return e->cause == CAUSE_PAGE_FAULT || e->cause == CAUSE_TLB_MISS;
}

static bool needs_fewer_pages(const struct evidence *e, const struct hardware *hardware)
{
	return waits_for_pages(e, hardware) || evidence__exceeds_tlb(e, hardware);
}

static const struct slow_line *find_line(const slow_lines *lines, const struct slow_line *line)
{
	dt_vec_for_each(other, lines) {
		if (other->file == line->file && other->line == line->line)
			return other;
	}
	return NULL;
}

static double weigh_lines(struct patcher *p, u64 lines)
{
	DT_SCOPED slow_lines paging = { 0 };
	double percent = 0;

	patcher__find_lines(p, &paging, CHANGE_HUGE_PAGES, waits_for_pages);
	dt_vec_for_each(line, &p->paged) {
		const struct slow_line *faults = find_line(&paging, line),
				       *misses = find_line(&p->loops.lines, line);
		double sure = faults ? faults->percent : 0,
		       weight = p->options->is_for_trials ? 1 :
				misses && p->prefetched >> (misses - p->loops.lines.at) & 1 ?
							    0 :
							    WEIGHT_OF_MISS;

		percent += lines >> (line - p->paged.at) & 1 ?
				   sure + weight * (line->percent - sure) :
				   0;
	}
	return percent;
}

static double percent_of_lines(const struct patcher *p, u64 lines)
{
	double percent = 0;

	for (size_t i = 0; i < p->paged.count; i++)
		percent += lines >> i & 1 ? p->paged.at[i].percent : 0;
	return percent;
}

void patcher__find_pages(struct patcher *p)
{
	patcher__find_lines(p, &p->paged, CHANGE_HUGE_PAGES, needs_fewer_pages);
	if (percent_of_lines(p, UINT64_MAX) < MIN_PERCENT)
		p->paged.count = 0;
	dt_vec_for_each(slow, &p->paged)
		dt_map__set(&p->graph.watched_lines, line_key(slow->file, slow->line), slow);
}

static bool follows(struct tracer *tracer, const struct trace_step *step,
		    const struct flow_edge *edge, struct trace_step *next)
{
	bool is_record = flow_graph__at(tracer->graph, step->node)->record;

	/* All pointers to a struct are one node, so where they are stored adds nothing. */
	return edge->kind != EDGE_BYTES && !edge->is_of_library && !(is_record && next->depth);
}

static void meets(struct tracer *tracer, const struct trace_step *step,
		  const struct flow_fact *fact)
{
	struct allocation_tracer *a = dt_container_of(tracer, struct allocation_tracer, tracer);
	const struct source_file *file = fact->place.file;
	const struct dt_map none = { 0 };
	struct amount size;

	if (fact->kind != FACT_ALLOCATION || step->depth || !file || !file->name || !file->text ||
	    file->is_generated || !dt_is_printable(file->name) || fact->is_in_c_inline)
		return;
	size = flow_graph__amount(tracer->graph, fact->amount, step, &none);
	dt_vec_for_each(known, &a->found) {
		if (known->place.file == file && known->place.offset == fact->place.offset) {
			known->lines |= size.is_unknown || size.most >= LARGE ? a->line : 0;
			return;
		}
	}
	for (size_t i = 0; i < DT_COUNT(allocators) && (size.is_unknown || size.most >= LARGE);
	     i++) {
		if (!strcmp(fact->words, allocators[i].name))
			dt_vec__add(&a->found, (struct allocation_call){ fact->place,
									 &allocators[i], a->line });
	}
}

/* The line after the last #include, or #define of an allocator, before the offset; else 0. It is
 * outside all braces, and each #if that the offset is not in. */
static u32 find_top(const struct source_file *file, u32 offset)
{
	DT_SCOPED DT_VEC(u32) outer = { 0 };
	int braces = 0;
	u32 top = 0;

	for (size_t token = 0; token < token_at(file, offset); token++) {
		const char *end = strchrnul(file->text + file->tokens.at[token].start, '\n');
		bool is_directive = token_is(file, token - 1, "#");

		braces += token_is(file, token, "{") - token_is(file, token, "}");
		if (is_directive && token_is(file, token, "if ifdef ifndef")) {
			dt_vec__add(&outer, top);
		} else if (is_directive && outer.count &&
			   token_is(file, token, "else elif endif")) {
			bool had_include = top != *dt_vec__last(&outer);

			top = *dt_vec__last(&outer);
			outer.count -= token_is(file, token, "endif");
			top = had_include && token_is(file, token, "endif") && *end ?
				      (u32)(end + 1 - file->text) :
				      top;
		} else if (is_directive && !braces && *end && end[-1] != '\\' &&
			   (token_is(file, token, "include") ||
			    (token_is(file, token, "define") &&
			     token_is(file, token + 1, "malloc calloc realloc") &&
			     (u32)(end - file->text) < offset))) {
			top = (u32)(end + 1 - file->text);
		}
	}
	return top;
}

/* Empty for a unit's own file. One that is included may be there twice, or beside another. */
static const char *find_prefix(struct patcher *p, const struct source_file *file)
{
	char *stem = keep(p, "%.*s_", (int)strcspn(dt_basename(file->name), "."),
			  dt_basename(file->name));

	dt_vec_for_each(command, &p->source->commands) {
		if (command->file != file && dt_map__get(&command->included, (uintptr_t)file)) {
			for (char *at = stem; *at; at++)
				*at = isalpha((unsigned char)*at) ? (char)tolower(*at) : '_';
			return stem;
		}
	}
	return "";
}

static const char *write_helpers(struct patcher *p, const struct source_file *file, u32 top,
				 unsigned int used, bool is_cxx)
{
	const char *prefix = find_prefix(p, file);
	const char *linkage = !*prefix ? "static" : is_cxx ? "static inline" : "static __inline__";
	const char *tab = strstr(file->text, "\n\t") && !strstr(file->text, "\n    ")	   ? "\t" :
			  strstr(file->text, "\n  if") || strstr(file->text, "\n  return") ? "  " :
											     "    ";
	DT_SCOPED_TEXT text = { 0 }, lines = { 0 };
	char *guard = keep(p, "%sHUGE_PAGES", prefix);

	for (char *at = guard; *at; at++)
		*at = (char)toupper(*at);
	dt_text__add(&text, top ? "\n" : "");
	if (*prefix)
		dt_text__printf(&text, "#ifndef %s\n#define %s\n", guard, guard);
	dt_text__printf(
		&text,
		"%s#ifdef __linux__\n#include <sys/mman.h>\n#include <unistd.h>\n#endif\n\n"
		"/* A large array takes far fewer page faults and misses of the TLB on huge pages. */\n"
		"%s void *%swith_huge_pages(void *memory, size_t size)\n{\n#ifdef MADV_HUGEPAGE\n"
		"\tif (memory && size >= %d * 1024 * 1024) {\n\t\tsize_t skip = %s;\n\n"
		"\t\tmadvise(%s - skip, size + skip, MADV_HUGEPAGE);\n\t}\n"
		"#else\n\t(void)size;\n#endif\n\treturn memory;\n}\n",
		memmem(file->text, top, "<stdlib.h>", strlen("<stdlib.h>")) ?
			"" :
			"#include <stdlib.h>\n",
		linkage, prefix, LARGE >> 20,
		is_cxx ?
			"reinterpret_cast<size_t>(memory) % static_cast<size_t>(sysconf(_SC_PAGESIZE))" :
			"(size_t)memory % (size_t)sysconf(_SC_PAGESIZE)",
		is_cxx ? "static_cast<char *>(memory)" : "(char *)memory");
	for (const struct allocator *a = allocators; a < allocators + DT_COUNT(allocators); a++) {
		if (used >> (a - allocators) & 1)
			dt_text__printf(
				&text,
				"\n%s void *%shuge_%s(%s)\n{\n\treturn %swith_huge_pages(%s(%s), %s);\n}\n",
				linkage, prefix, a->name, a->parameters, prefix, a->name,
				a->arguments, a->size);
	}
	dt_text__printf(&text, "%s%s", *prefix ? "#endif\n" : "",
			strchr("\r\n", file->text[top]) ? "" : "\n");
	for (const char *at = text.bytes; *at; at++) {
		if (*at == '\t' || *at == '\n')
			dt_text__add(&lines, *at == '\t' ? tab : source_file__newline(file));
		else
			dt_text__add_bytes(&lines, at, 1);
	}
	return keep(p, "%s", lines.bytes);
}

static bool is_only_cxx(const struct patcher *p, const struct source_file *file)
{
	dt_vec_for_each(command, &p->source->commands) {
		if (dt_map__get(&command->included, (uintptr_t)file) && !command__is_cxx(command))
			return false;
	}
	return true;
}

static bool asks_for_extensions(const char *text)
{
	return strstr(text, "_GNU_SOURCE") || strstr(text, "_DEFAULT_SOURCE");
}

/* Under -std=c99 and the like, libc declares madvise() only on request. */
static bool hides_madvise(const struct patcher *p, const struct source_file *file)
{
	dt_vec_for_each(command, &p->source->commands) {
		int requests = command->is_guess ? -1 : 0; /* a guess has one anyway */

		if (!dt_map__get(&command->included, (uintptr_t)file) || command__is_cxx(command) ||
		    !command__is_strict(command))
			continue;
		dt_vec_for_each(word, &command->words)
			requests += asks_for_extensions(*word);
		dt_vec_for_each(other, &p->source->files.all)
			requests += (*other)->name && (*other)->text &&
				    dt_map__get(&command->included, (uintptr_t)*other) &&
				    asks_for_extensions((*other)->text);
		if (requests <= 0)
			return true;
	}
	return false;
}

/* Whether a file of the user's that is compiled with this one has a word of the list after that
 * keyword. */
static bool is_named_beside(const struct patcher *p, const struct source_file *file,
			    const char *keyword, const char *words)
{
	dt_vec_for_each(command, &p->source->commands) {
		if (!dt_map__get(&command->included, (uintptr_t)file))
			continue;
		dt_vec_for_each(other, &p->source->files.all) {
			if (!(*other)->name || !dt_map__get(&command->included, (uintptr_t)*other))
				continue;
			for (size_t token = 1; token < (*other)->tokens.count; token++) {
				if (token_is(*other, token - 1, keyword) &&
				    token_is(*other, token, words))
					return true;
			}
		}
	}
	return false;
}

/* Why the helpers' headers cannot be included at `top`; or NULL. */
static const char *find_obstacle(const struct patcher *p, const struct source_file *file, u32 top,
				 u32 first_call)
{
	if (hides_madvise(p, file))
		return "No patch: huge pages need madvise(), which libc hides under this -std. Build with -D_DEFAULT_SOURCE, and give that in --cflags too.";
	/* A call in a function comes after libc's first header. One in a macro need not. */
	if (is_in_directive(file, first_call) &&
	    !memmem(file->text, top, "include <", strlen("include <")) &&
	    is_named_beside(p, file, "define", FEATURE_MACROS))
		return "No patch: the headers for madvise() might come before a macro such as _GNU_SOURCE, which would then have no effect.";
	if (is_named_beside(p, file, "define", COMMON_NAMES) &&
	    !is_named_beside(p, file, "/", "mman"))
		return "No patch: the program defines a macro that <sys/mman.h> has too.";
	return NULL;
}

/* The calls of one file are one change, since they share the functions that it adds. */
static void plan_file(struct patcher *p, struct source_file *file,
		      const struct allocation_call *all, size_t count)
{
	struct patched result = { .kind = CHANGE_HUGE_PAGES };
	const struct allocation_call *first = NULL;
	const char *obstacle;
	unsigned int used = 0;
	u64 lines = 0;
	u32 top;

	for (const struct allocation_call *a = all; a < all + count; a++) {
		lines |= a->place.file == file ? a->lines : 0;
		first = a->place.file == file && (!first || a->place.offset < first->place.offset) ?
				a :
				first;
	}
	if (!first || weigh_lines(p, lines) < MIN_PERCENT ||
	    strstr(file->text, "with_huge_pages") || !(result.owner = patcher__new_owner(p)))
		return;
	for (const struct allocation_call *a = all; a < all + count; a++) {
		size_t name = a->place.file == file ? token_at(file, a->place.offset) : SIZE_MAX;

		while (token_is(file, name, "std ::"))
			name++;
		if (!token_is(file, name, a->allocator->name))
			continue;
		used |= 1u << (a->allocator - allocators);
		source_file__put(file, &p->source->files, result.owner,
				 (struct span){ a->place.offset, file->tokens.at[name].end },
				 keep(p, "%shuge_%s", find_prefix(p, file), a->allocator->name));
	}
	if (!used)
		return;
	top = find_top(file, first->place.offset);
	source_file__put(file, &p->source->files, result.owner, (struct span){ top, top },
			 write_helpers(p, file, top, used, is_only_cxx(p, file)));
	result.name = keep(p, "%s:%u", file->name, first->place.line);
	result.summary = keep(
		p,
		"Ask for huge pages where this allocates %d MiB or more. %.0f%% of the time waits for that memory.",
		LARGE >> 20, percent_of_lines(p, lines));
	if ((obstacle = find_obstacle(p, file, top, first->place.offset))) {
		result.owner = 0;
		result.summary = obstacle;
	}
	dt_vec__add(&p->patch->all, result);
}

void patcher__plan_huge_pages(struct patcher *p)
{
	struct allocation_tracer a = { .tracer = { &p->graph, follows, meets,
						   .only_sources = true } };
	size_t before = p->patch->all.count;
	DT_SCOPED_MAP files = { 0 };

	dt_vec_for_each(slow, &p->paged) {
		DT_SCOPED trace_steps starts = { 0 };

		dt_vec_for_each(pointer, &p->graph.watched) {
			if (pointer->line == slow)
				dt_vec__add(&starts, (struct trace_step){ .node = pointer->node,
									  .is_backward = true });
		}
		a.line = (u64)1 << (slow - p->paged.at);
		tracer__run(&a.tracer, &starts);
	}
	dt_vec_for_each(each, &a.found) {
		if (!dt_map__get(&files, (uintptr_t)each->place.file))
			plan_file(p, each->place.file, a.found.at, a.found.count);
		dt_map__set(&files, (uintptr_t)each->place.file, p);
	}
	dt_vec__free(&a.found);
	if (p->patch->all.count == before && weigh_lines(p, UINT64_MAX) >= MIN_PERCENT)
		dt_vec__add(
			&p->patch->all,
			(struct patched){
				CHANGE_HUGE_PAGES, "Huge pages",
				.summary =
					"No patch: no large malloc() of the slow data was found that can be edited. GLIBC_TUNABLES=glibc.malloc.hugetlb=1 covers all of the heap." });
}
