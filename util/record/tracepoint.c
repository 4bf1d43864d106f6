// SPDX-License-Identifier: GPL-2.0-or-later
/* Tracing data is trace-cmd's container around the kernel's `format` files, which libtraceevent
 * reads. */
#include "record/tracepoint.h"

#include "base/text.h"

#include <regex.h>
#include <traceevent/event-parse.h>

#define MAGIC "\027\010\104tracing"
#define MAX_FORMAT_SIZE 8192

#define WORD "[A-Za-z_][A-Za-z0-9_]*"
#define HEAD "^name: " WORD "\nID: [0-9]{1,9}\nformat:\n"
#define FIELD                                                        \
	"^\tfield:(__data_loc char\\[\\] |(" WORD " )+(\\* )?)" WORD \
	";\toffset:[0-9]{1,5};\tsize:[0-9]{1,5};\tsigned:[01];\n"

#define FAULT_FIELDS (1 << TRACE_IP | 1 << TRACE_ADDRESS | 1 << TRACE_ERROR_CODE)
#define ALLOCATION_FIELDS (1 << TRACE_POINTER | 1 << TRACE_CALL_SITE | 1 << TRACE_BYTES)

static const struct known_tracepoint {
	const char *system, *names;
	enum trace_kind kind;
	unsigned int needed; /* a bit for each field */
} known[] = {
	{ "exceptions", "page_fault_user", TRACE_USER_FAULT, FAULT_FIELDS },
	{ "exceptions", "page_fault_kernel", TRACE_KERNEL_FAULT, FAULT_FIELDS },
	{ "kmem", "kmalloc kmalloc_node kmem_cache_alloc kmem_cache_alloc_node", TRACE_ALLOCATION,
	  ALLOCATION_FIELDS },
	{ "kmem", "kfree kmem_cache_free", TRACE_FREE, 1 << TRACE_POINTER },
};

static const char *const field_names[TRACE_FIELDS] = {
	[TRACE_IP] = "ip",
	[TRACE_ADDRESS] = "address",
	[TRACE_ERROR_CODE] = "error_code",
	[TRACE_POINTER] = "ptr",
	[TRACE_CALL_SITE] = "call_site",
	[TRACE_BYTES] = "bytes_alloc",
	[TRACE_CACHE_NAME] = "name",
};

const struct tracepoint *tracepoints__find(const tracepoints *all, u64 id)
{
	dt_vec_for_each(tracepoint, all) {
		if (tracepoint->id == id)
			return tracepoint;
	}
	return NULL;
}

static bool add_event(tracepoints *all, const struct known_tracepoint *what,
		      struct tep_event *event)
{
	struct tracepoint tracepoint = { .id = (u64)event->id, .kind = what->kind };
	unsigned int found = 0;

	for (int i = 0; i < TRACE_FIELDS; i++) {
		const struct tep_format_field *field = tep_find_field(event, field_names[i]);
		bool is_string = field && field->flags & TEP_FIELD_IS_DYNAMIC;

		if (field && (field->size == 4 || field->size == 8) &&
		    is_string == (i == TRACE_CACHE_NAME)) {
			tracepoint.fields[i].offset = (u32)field->offset;
			tracepoint.fields[i].size = (u32)field->size;
			found |= 1u << i;
		}
	}
	if (!tracepoints__find(all, tracepoint.id))
		dt_vec__add(all, tracepoint);
	return (found & what->needed) == what->needed;
}

static const struct known_tracepoint *find_known(const char *system, const char *format)
{
	char name[32];

	if (sscanf(format, "name: %31s", name) != 1)
		return NULL;
	for (size_t i = 0; i < DT_COUNT(known); i++) {
		if (!strcmp(system, known[i].system) && dt_is_one_of(name, known[i].names))
			return &known[i];
	}
	return NULL;
}

/* Returns how many matches it added. */
static size_t add_matches(struct dt_text *text, const char *format, const char *pattern,
			  size_t most)
{
	regmatch_t match;
	regex_t regex;
	size_t count = 0;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE))
		dt_out_of_memory();
	for (; count < most && !regexec(&regex, format, 1, &match, 0);
	     count++, format += match.rm_eo)
		dt_text__add_bytes(text, format + match.rm_so, (size_t)(match.rm_eo - match.rm_so));
	regfree(&regex);
	return count;
}

/* The library crashes on some damaged text, so it gets only the lines that have a plain form. */
static bool sift_format(struct dt_text *sifted, const char *format)
{
	if (!add_matches(sifted, format, HEAD, 1) || !add_matches(sifted, format, FIELD, 1))
		return false;
	dt_text__add(sifted, "\n"); /* which ends the common fields */
	add_matches(sifted, format, FIELD, SIZE_MAX);
	dt_text__add(sifted, "\nprint fmt: \"\"\n");
	return true;
}

static bool parse_format(tracepoints *all, const char *system, struct dt_cursor bytes)
{
	DT_SCOPED_TEXT format = { 0 }, sifted = { 0 };
	const struct known_tracepoint *what;
	bool ok;

	dt_text__add_bytes(&format, (const char *)bytes.at,
			   DT_MIN(dt_cursor__left(&bytes), MAX_FORMAT_SIZE));
	what = find_known(system, dt_text__get(&format));
	ok = !what;
	if (what && sift_format(&sifted, format.bytes)) {
		struct tep_handle *tep = tep_alloc();
		struct tep_event *event = NULL;

		tep_set_loglevel(TEP_LOG_NONE);
		ok = tep && !tep_parse_format(tep, &event, sifted.bytes, sifted.length, system) &&
		     add_event(all, what, event);
		tep_free(tep);
	}
	return ok;
}

static struct dt_cursor read_file(struct dt_cursor *data)
{
	return dt_cursor__split(data, dt_cursor__u64(data));
}

static bool parse_system(tracepoints *all, const char *system, struct dt_cursor *data)
{
	for (u32 left = dt_cursor__u32(data); left && !data->overrun; left--) {
		if (!parse_format(all, system, read_file(data)))
			return false;
	}
	return !data->overrun;
}

bool tracepoints__parse(tracepoints *all, struct dt_cursor data)
{
	const u8 *magic = dt_cursor__take(&data, strlen(MAGIC), 1);
	bool ok;

	if (!magic || memcmp(magic, MAGIC, strlen(MAGIC)) != 0)
		return false;
	dt_cursor__string(&data);	  /* the version */
	data.swap = dt_cursor__u8(&data); /* whether it is big-endian */
	dt_cursor__take(&data, 5, 1);	  /* the sizes of a long and of a page */
	for (int header = 0; header < 2; header++) {
		dt_cursor__string(&data);
		read_file(&data);
	}
	ok = parse_system(all, "ftrace", &data);
	for (u32 left = dt_cursor__u32(&data); ok && left; left--)
		ok = parse_system(all, dt_cursor__string(&data), &data);
	return ok && !data.overrun;
}

u64 tracepoint__number(const struct tracepoint *tracepoint, enum trace_field field,
		       struct dt_cursor *raw)
{
	struct dt_cursor at = *raw;
	u64 value;

	if (!tracepoint->fields[field].size)
		return 0;
	dt_cursor__take(&at, tracepoint->fields[field].offset, 1);
	value = (u64)dt_cursor__number(&at, tracepoint->fields[field].size, false);
	raw->overrun |= at.overrun;
	return value;
}

/* The field holds the string's length above its offset. */
const char *tracepoint__string(const struct tracepoint *tracepoint, enum trace_field field,
			       struct dt_cursor *raw)
{
	u16 offset = (u16)tracepoint__number(tracepoint, field, raw);
	struct dt_cursor at = dt_cursor__new(raw->at, dt_cursor__left(raw), raw->swap);
	const char *text;

	if (!offset)
		return NULL;
	dt_cursor__take(&at, offset, 1);
	text = dt_cursor__string(&at);
	raw->overrun |= at.overrun;
	return *text ? text : NULL;
}
