// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/arm64.h"

#include <ctype.h>

/* Immediates start with # and are decimal or 0x; a target is bare hexadecimal. */
static s64 parse_number(const char *text)
{
	bool is_immediate = *text == '#';

	return (s64)strtoull(text + is_immediate, NULL, is_immediate ? 0 : 16);
}

static bool is_modifier(const char *text)
{
	return dt_starts_with(text, "lsl") || dt_starts_with(text, "lsr") ||
	       dt_starts_with(text, "asr") || dt_starts_with(text, "ror") ||
	       dt_starts_with(text, "sxt") || dt_starts_with(text, "uxt") ||
	       dt_starts_with(text, "mul ");
}

static struct dt_arm64_operand parse_operand(const char *text, size_t length, bool is_target)
{
	static const char vector_letters[] = "bhsdq";
	struct dt_arm64_operand operand = { .text = text, .reg = DT_NO_REG };
	const char *vector = length ? strchr(vector_letters, text[0]) : NULL,
		   *hash = memchr(text, '#', length);
	bool is_numbered = length > 1 && isdigit((u8)text[1]);

	if (is_target || text[0] == '#' || isdigit((u8)text[0])) {
		operand.kind = DT_ARM64_NUMBER;
		operand.number = parse_number(text);
	} else if (length == 2 && !strncmp(text, "sp", 2)) {
		operand = (struct dt_arm64_operand){ text, 0, DT_ARM64_GENERAL, DT_ARM64_SP, 8 };
	} else if ((text[0] == 'x' || text[0] == 'w') &&
		   (is_numbered || !strncmp(text + 1, "zr", 2))) {
		unsigned long number = is_numbered ? strtoul(text + 1, NULL, 10) : DT_NO_REG;

		operand = (struct dt_arm64_operand){ text, 0, DT_ARM64_GENERAL,
						     number < DT_ARM64_SP ? (u8)number : DT_NO_REG,
						     text[0] == 'x' ? 8 : 4 };
	} else if (text[0] == '{' || (is_numbered && (vector || strchr("vzp", text[0])))) {
		operand.kind = DT_ARM64_VECTOR;
		operand.width = vector ? (u8)(1 << (vector - vector_letters)) : 0;
	} else if (is_modifier(text)) {
		operand.kind = DT_ARM64_MODIFIER;
		operand.number = hash ? parse_number(hash) : 0;
	}
	return operand;
}

static bool ends_in_target(const char *name)
{
	return dt_starts_with(name, "b.") || dt_starts_with(name, "bc.") ||
	       dt_is_one_of(name, "b bl cbz cbnz tbz tbnz adr adrp");
}

static bool is_end(char c)
{
	return !c || c == '<' || c == '/' || c == ';';
}

void dt_arm64__parse(const struct dt_disasm_line *line, struct dt_arm64_insn *insn)
{
	bool has_target = strchr("abct", line->name[0]) && ends_in_target(line->name);
	const char *text = line->operands;

	*insn = (struct dt_arm64_insn){ 0 };
	for (size_t i = 0; i < DT_COUNT(insn->operands); i++)
		insn->operands[i] = (struct dt_arm64_operand){ .text = "", .reg = DT_NO_REG };
	/* The last two stay empty, so that the lowering may look past any operand. */
	while (!is_end(*text) && insn->count < DT_COUNT(insn->operands) - 2) {
		size_t length;

		if (*text == '[') {
			insn->memory = insn->count;
			text++;
		}
		length = *text == '{' ? strcspn(text, "}") : 0;
		length +=
			strcspn(text + length, insn->memory || text[-1] == '[' ? ",]</;" : ",</;");
		if (text[0] == 'p' && text[length] == '/' && isalpha((u8)text[length + 1]))
			length += 2; /* SVE's p0/z */
		insn->operands[insn->count++] =
			parse_operand(text, length, has_target && text[length] != ',');
		text += length;
		if (*text == ']') {
			insn->memory_end = insn->count;
			insn->writes_back = text[1] == '!';
			text += 1 + insn->writes_back;
		}
		if (*text != ',')
			break;
		text += 1 + strspn(text + 1, " ");
	}
}
