// SPDX-License-Identifier: GPL-2.0-or-later
/* What the functions of the C library and the compiler do with their pointers. */
#include "patch/flow/reader.h"

#include <sys/mman.h>

/* Of the nodes for what a thread returns, and what it keeps under a key. */
#define JOINED_KEY 2
#define SPECIFIC_KEY 3
/* Of that for the pointers that are written to a descriptor, as to a pipe to another thread. */
#define SENT_KEY 4

struct model {
	const char *names;
	size_t least_arguments;
	flow_id (*apply)(struct flow_reader *r, const struct flow_call *call, const char *name);
};

static flow_id last_argument(const struct flow_call *call)
{
	return *dt_vec__last(&call->arguments);
}

static flow_id fresh_result(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	(void)name;
	return flow__temporary(r, cx.getCanonicalType(cx.getResultType(call->type)));
}

static flow_id same_result(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	(void)r;
	(void)name;
	return call->arguments.at[0];
}

/* It returns the pointer. */
static flow_id release(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	flow__add_fact(r, (struct flow_fact){ call->arguments.at[0], .kind = FACT_RELEASE },
		       call->cursor);
	return same_result(r, call, name);
}

/* An edit replaces the callee's name, which may be in a macro. */
static void place_at_name(struct flow_reader *r, struct flow_fact *fact,
			  const struct flow_call *call)
{
	struct source_location name = unit__spelled_start(r->unit, call->cursor);

	fact->is_direct = name.file && name.file == fact->place.file &&
			  name.offset == fact->place.offset &&
			  token_is(name.file, token_at(name.file, name.offset), fact->words);
	fact->is_in_c_inline = !r->unit->is_cxx && cursor__is_function(r->in.cursor) &&
			       cx.Cursor_isFunctionInlined(r->in.cursor) &&
			       cx.getCursorLinkage(r->in.cursor) == CXLinkage_External;
	fact->place = name.file ? name : fact->place;
}

static flow_id allocate(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	flow_id memory = flow_graph__add_node(r->graph, NODE_LOCAL),
		size = flow_graph__add_node(r->graph, NODE_PRODUCT);
	size_t first = dt_starts_with(name, "mmap") || strstr(name, "realloc") ||
		       dt_is_one_of(name, "aligned_alloc memalign");

	first = !strcmp(name, "posix_memalign") ? 2 : first;
	for (size_t i = first;
	     i < call->arguments.count &&
	     i <= first + (strstr(name, "calloc") || !strcmp(name, "reallocarray"));
	     i++)
		flow__add_edge(
			r, (struct flow_edge){ call->arguments.at[i], size, .kind = EDGE_OPERAND },
			call->cursor);
	flow__add_fact(
		r,
		(struct flow_fact){ memory, .kind = FACT_ALLOCATION, .amount = size,
				    .words = dt_arena__format(&r->graph->arena, "%s", name) },
		call->cursor);
	if (call->written.count && !r->in.is_of_library)
		place_at_name(r, dt_vec__last(&r->graph->facts), call);
	if (strstr(name, "realloc"))
		flow__assign(r, release(r, call, name), memory, call->cursor);
	if (first < 2)
		return memory;
	flow__add_edge(r, (struct flow_edge){ call->arguments.at[0], memory, .kind = EDGE_CELL },
		       call->cursor);
	return 0;
}

/* `operator new(size, place)` gives the place. */
static flow_id allocate_or_place(struct flow_reader *r, const struct flow_call *call,
				 const char *name)
{
	return type__pointee(cx.getCanonicalType(cx.getArgType(call->type, 1))).kind ==
			       CXType_Void ?
		       last_argument(call) :
		       allocate(r, call, name);
}

static flow_id map(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	flow_id memory;
	s64 flags, descriptor;

	if (call->written.count > 4 &&
	    ((cursor__evaluate(call->written.at[3], &flags) && flags & MAP_ANONYMOUS) ||
	     (cursor__evaluate(call->written.at[4], &descriptor) && descriptor == -1)))
		return allocate(r, call, name);
	memory = flow_graph__add_node(r->graph, NODE_LOCAL);
	flow__add_unknown(r, memory, "maps it from a file or from shared memory", call->cursor);
	return memory;
}

static flow_id fill(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	flow__add_fact(
		r,
		(struct flow_fact){
			call->arguments.at[0], .kind = FACT_FILL,
			.amount =
				call->arguments.at[strstr(name, "bzero") ?
							   1 :
							   DT_MIN(2, call->arguments.count - 1)] },
		call->cursor);
	return call->arguments.at[0];
}

static flow_id copy(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	const flow_id *at = call->arguments.at;
	bool orders = !strcmp(name, "memcmp") && r->tested != cursor__key(call->cursor);

	flow__add_edge(r, (struct flow_edge){ at[1], at[0], .kind = EDGE_BYTES, .amount = at[2] },
		       call->cursor);
	for (size_t i = 0; i < 2; i++) {
		flow__add_fact(r, (struct flow_fact){ at[i], .kind = FACT_FILL, .amount = at[2] },
			       call->cursor);
		if (strstr(name, "cmp"))
			flow__add_fact(r,
				       (struct flow_fact){ at[i], .kind = orders ? FACT_ORDER :
										   FACT_EQUALITY },
				       call->cursor);
	}
	return strstr(name, "cmp") ? fresh_result(r, call, name) : at[0];
}

static flow_id transfer(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	for (size_t i = 0; i < call->arguments.count; i++)
		flow__add_fact(r,
			       (struct flow_fact){ call->arguments.at[i], .kind = FACT_IO,
						   .amount = flow__length_after(r, call, i) },
			       call->cursor);
	for (size_t i = 0; i < call->written.count; i++) {
		if (type__pointee(cursor__type(cursor__strip(call->written.at[i]))).kind ==
		    CXType_Pointer)
			flow__add_edge(r,
				       (struct flow_edge){
					       call->arguments.at[i],
					       flow_graph__node(r->graph, SENT_KEY, NODE_STORED),
					       .kind = EDGE_CELL },
				       call->cursor);
	}
	return fresh_result(r, call, name);
}

/* An address may be printed, but a `char *` is read. */
static flow_id print(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	for (size_t i = 0; i < call->written.count; i++) {
		if (type__is_byte(type__pointee(cursor__type(call->written.at[i]))))
			flow__add_unknown(r, call->arguments.at[i], "prints it as text",
					  call->cursor);
	}
	return fresh_result(r, call, name);
}

/* The callee calls one of its arguments with another. */
static void call_back(struct flow_reader *r, const struct flow_call *call, size_t function,
		      unsigned int parameter, size_t argument)
{
	CXType type;
	flow_id callback;

	if (function >= call->written.count || argument >= call->arguments.count)
		return;
	callback = flow__callback(r, call->written.at[function], &type);
	flow__add_edge(r,
		       (struct flow_edge){ call->arguments.at[argument],
					   flow__parameter(r, callback, type, parameter),
					   .kind = EDGE_ARGUMENT, .call = ++r->graph->nr_calls },
		       call->cursor);
	if (!strcmp(call->name, "pthread_create"))
		flow__assign(r, flow__result(r, callback, type),
			     flow_graph__node(r->graph, JOINED_KEY, NODE_STORED), call->cursor);
}

static flow_id sort(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	size_t base = !strcmp(name, "bsearch");

	call_back(r, call, 3 + base, 0, 0);
	call_back(r, call, 3 + base, 1, base);
	if (!strcmp(name, "qsort_r"))
		call_back(r, call, 3, 2, 4);
	flow__add_fact(r,
		       (struct flow_fact){ call->arguments.at[base], .kind = FACT_FILL,
					   .amount = call->arguments.at[2 + base] },
		       call->cursor);
	return call->arguments.at[base];
}

static flow_id thread(struct flow_reader *r, const struct flow_call *call, const char *name)
{
	flow_id kept = flow_graph__node(
		r->graph, strstr(name, "specific") ? SPECIFIC_KEY : JOINED_KEY, NODE_STORED);

	if (!strcmp(name, "pthread_create"))
		call_back(r, call, 2, 0, 3);
	else if (!strcmp(name, "thrd_create"))
		call_back(r, call, 1, 0, 2);
	else if (!strcmp(name, "pthread_join"))
		flow__add_edge(r,
			       (struct flow_edge){ last_argument(call), kept, .kind = EDGE_CELL },
			       call->cursor);
	else if (strcmp(name, "pthread_getspecific") != 0)
		flow__assign(r, last_argument(call), kept, call->cursor);
	else
		return kept;
	return 0;
}

flow_id flow__read_atomic(struct flow_reader *r, const flow_ids *operands, CXType object,
			  CXCursor cursor)
{
	flow_id cell = flow__load(r, operands->at[0], object, cursor);

	/* Each other operand is a value or the address of one. A counter holds no address. */
	object = object.kind == CXType_Atomic ? cx.getCanonicalType(cx.Type_getValueType(object)) :
						object;
	for (size_t i = 1; i < operands->count; i++) {
		if (object.kind == CXType_Record || flow__record(r, object))
			continue;
		flow__assign(r, operands->at[i], cell, cursor);
		if (object.kind == CXType_Pointer && i == 2 && operands->count > 3)
			flow__add_edge(
				r, (struct flow_edge){ operands->at[i], cell, .kind = EDGE_CELL },
				cursor);
	}
	return cell;
}

static const struct model models[] = {
	{ "malloc calloc realloc reallocarray aligned_alloc memalign posix_memalign valloc pvalloc alloca "
	  "mi_malloc mi_calloc mi_realloc je_malloc je_calloc je_realloc tc_malloc tc_calloc tc_realloc "
	  "g_malloc g_malloc0 g_realloc",
	  1, allocate },
	{ "operator_new operator_new[]", 1, allocate_or_place },
	{ "free mi_free je_free tc_free g_free operator_delete operator_delete[]", 1, release },
	{ "munmap madvise posix_madvise mprotect mlock munlock malloc_usable_size prefetch object_size dynamic_object_size constant_p "
	  "va_start va_end va_copy",
	  0, fresh_result },
	{ "expect assume_aligned launder addressof mremap", 1, same_result },
	{ "mmap mmap64 shmat", 0, map },
	{ "memset bzero explicit_bzero", 2, fill },
	{ "memcpy memmove mempcpy bcopy memcmp bcmp", 3, copy },
	{ IO_FUNCTIONS, 2, transfer },
	{ "printf fprintf sprintf snprintf dprintf syslog operator<<", 0, print },
	{ "qsort qsort_r", 4, sort },
	{ "bsearch", 5, sort },
	{ "pthread_create thrd_create pthread_join pthread_exit pthread_setspecific pthread_getspecific",
	  1, thread },
};

bool flow__takes_callback(const char *name)
{
	return dt_is_one_of(name, "qsort qsort_r bsearch pthread_create thrd_create");
}

/* `__builtin___memcpy_chk` is memcpy, and `operator new` is one word. */
static char *plain_name(const char *name)
{
	char *plain, *space;

	name += dt_starts_with(name, "__builtin_") ? strlen("__builtin_") : 0;
	plain = dt_strdup(name + strspn(name, "_"));
	if (dt_ends_with(plain, "_chk"))
		plain[strlen(plain) - strlen("_chk")] = 0;
	space = strchr(plain, ' ');
	if (space)
		*space = '_';
	return plain;
}

#define WIDEST_VECTOR 64

/* What the function demands of its first argument, as _mm256_load_ps() does; or 0. */
static u64 demanded_alignment(const char *name)
{
	if (!strcmp(name, "assume_aligned"))
		return WIDEST_VECTOR;
	if (!dt_starts_with(name, "mm") ||
	    !(strstr(name, "_load_") || strstr(name, "_store_") || strstr(name, "_stream_")))
		return 0;
	return name[2] == '_' ? 16 : strtoul(name + 2, NULL, 10) / 8;
}

bool flow__model_call(struct flow_reader *r, const struct flow_call *call, flow_id *result)
{
	CXCursor definition = cx.getCursorDefinition(call->callee);
	DT_SCOPED char *name = plain_name(call->name);
	bool is_standard = cursor__is_standard(call->callee);
	u64 alignment = demanded_alignment(name);

	if (cx.Cursor_isNull(call->callee) ||
	    (!cx.Cursor_isNull(definition) && !cursor__is_in_system_header(definition)) ||
	    (call->callee.kind != CXCursor_FunctionDecl && !is_standard))
		return false;
	if (alignment && call->arguments.count)
		flow__add_fact(r,
			       (struct flow_fact){ call->arguments.at[0], .kind = FACT_ALIGNED,
						   .size = alignment },
			       call->cursor);
	/* Newer compilers do not make instances of these. */
	if (is_standard && call->arguments.count == 1 &&
	    dt_is_one_of(name, "move forward move_if_noexcept as_const")) {
		*result = call->arguments.at[0];
		return true;
	}
	if (dt_starts_with(call->name, "__sync_") && call->written.count) {
		*result = flow__read_atomic(r, &call->arguments,
					    type__pointee(cursor__type(call->written.at[0])),
					    call->cursor);
		return true;
	}
	for (size_t i = 0; i < DT_COUNT(models); i++) {
		if (call->arguments.count >= models[i].least_arguments &&
		    dt_is_one_of(name, models[i].names)) {
			*result = models[i].apply(r, call, name);
			return true;
		}
	}
	return false;
}
