// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/arch.h"
#include "base/failure.h"
#include "disasm/disassembler.h"
#include "disasm/text-cache.h"

#define PACKAGE "perf-data-type" /* bfd.h insists on one */
#include <dis-asm.h>
#include <stdarg.h>
#include <stdio.h>

struct line_buffer {
	char text[256];
	size_t length;
	u64 read_to; /* the address after the last byte that the decoder looked at */
	bool has_address;
};

static void append(struct line_buffer *line, const char *text, size_t most)
{
	for (; most && *text && line->length < sizeof(line->text) - 1; most--)
		line->text[line->length++] = *text++;
}

/* Nearly all output comes through three formats, and printf would double the decoder's cost. */
static int append_format(struct line_buffer *line, const char *format, va_list arguments)
{
	char piece[sizeof(line->text)];

	if (format[0] == '%' && format[1] == 's' && !format[2]) {
		append(line, va_arg(arguments, const char *), SIZE_MAX);
	} else if (format[0] == '%' && format[1] == '.' && !strcmp(format, "%.*s")) {
		size_t most = (size_t)va_arg(arguments, int);

		append(line, va_arg(arguments, const char *), most);
	} else if (!strchr(format, '%')) {
		append(line, format, SIZE_MAX);
	} else {
		vsnprintf(piece, sizeof(piece), format, arguments);
		append(line, piece, SIZE_MAX);
	}
	return 0;
}

static int print_plain(void *line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	append_format(line, format, arguments);
	va_end(arguments);
	return 0;
}

#ifdef HAVE_STYLED_DISASSEMBLY
static int print_styled(void *line, enum disassembler_style style, const char *format, ...)
{
	va_list arguments;

	(void)style;
	va_start(arguments, format);
	append_format(line, format, arguments);
	va_end(arguments);
	return 0;
}
#endif

static void print_address(bfd_vma address, struct disassemble_info *info)
{
	char digits[17] = "", *first = &digits[16];

	do {
		*--first = "0123456789abcdef"[address % 16];
		address /= 16;
	} while (address);
	append(info->stream, first, SIZE_MAX);
	((struct line_buffer *)info->stream)->has_address = true;
}

static int read_memory(bfd_vma address, bfd_byte *bytes, unsigned int size,
		       struct disassemble_info *info)
{
	struct line_buffer *line = info->stream;

	line->read_to = DT_MAX(line->read_to, address + size);
	return buffer_read_memory(address, bytes, size, info);
}

static disassembler_ftype find_decoder(const struct dt_arch *arch, struct disassemble_info *info)
{
	static __thread const struct dt_arch *last;
	static __thread const bfd_arch_info_type *found;

	if (arch != last)
		found = bfd_scan_arch(arch->bfd_name); /* which tries hundreds */
	last = arch;
	if (!found)
		return NULL;
	info->arch = found->arch;
	info->mach = found->mach;
	info->endian = info->endian_code = BFD_ENDIAN_LITTLE;
	return disassembler(info->arch, false, info->mach, NULL);
}

bool dt_opcodes__knows(const struct dt_arch *arch)
{
	struct disassemble_info info;

	return find_decoder(arch, &info) != NULL;
}

/* Returns the length, or 0. */
static size_t decode_one(disassembler_ftype decode, const struct dt_code *code, u64 offset,
			 struct disassemble_info *info)
{
	struct line_buffer *line = info->stream;
	int length;

	line->length = line->read_to = line->has_address = 0;
	length = decode(code->address + offset, info);
	if (length <= 0)
		return 0;
	line->text[line->length] = 0;
	if (!line->has_address && line->read_to == code->address + offset + (u64)length &&
	    (u64)length <= code->size - offset)
		dt_text_cache__add(code->arch, code->bytes + offset, (size_t)length,
				   code->size - offset, line->text);
	return (size_t)length;
}

static void decode_all(disassembler_ftype decode, const struct dt_code *code,
		       struct disassemble_info *info, struct dt_listing *listing)
{
	struct line_buffer *line = info->stream;
	size_t length;

	disassemble_init_for_target(info);
	for (u64 done = 0; done < code->size; done += length) {
		const char *known = dt_text_cache__find(code->arch, code->bytes + done,
							code->size - done, &length);

		if (!known && !(length = decode_one(decode, code, done, info)))
			break;
		dt_listing__add(listing, code->address + done, known ? known : line->text);
	}
	disassemble_free_target(info);
}

bool dt_opcodes__read(void *unused, const struct dt_code *code, struct dt_listing *listing,
		      struct dt_error *error)
{
	static struct dt_lock lock;
	struct disassemble_info info;
	disassembler_ftype decode;
	struct line_buffer line;
	bool is_reentrant = false;

	(void)unused;
#ifdef HAVE_STYLED_DISASSEMBLY
	init_disassemble_info(&info, &line, print_plain, print_styled);
#else
	init_disassemble_info(&info, &line, print_plain);
#endif
	decode = find_decoder(code->arch, &info);
	if (!decode)
		return dt_fail(error, "this libopcodes lacks %s; pass --objdump", code->arch->name);
#ifdef HAVE_STYLED_DISASSEMBLY
	/* The other decoders, and x86's before binutils 2.39, keep their state in globals. */
	is_reentrant = info.arch == bfd_arch_i386;
#endif
	info.buffer = (bfd_byte *)code->bytes;
	info.buffer_vma = code->address;
	info.buffer_length = code->size;
	info.print_address_func = print_address;
	info.read_memory_func = read_memory;
	if (!is_reentrant)
		dt_lock__take(&lock);
	decode_all(decode, code, &info, listing);
	if (!is_reentrant)
		dt_lock__release(&lock);
	return true;
}
