// SPDX-License-Identifier: GPL-2.0-or-later
/* AT&T syntax as GNU objdump, llvm-objdump and Capstone print it. */
#include "arch/x86.h"

#include <ctype.h>

#define PAIR(a, b) ((a) << 8 | (b))

static bool is_word(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
}

static u8 legacy_register(const char *name)
{
	switch (PAIR(name[0], name[1])) {
	case PAIR('s', 'i'):
		return DT_X86_SI;
	case PAIR('d', 'i'):
		return DT_X86_DI;
	case PAIR('b', 'p'):
		return DT_X86_BP;
	case PAIR('s', 'p'):
		return DT_X86_SP;
	case PAIR('i', 'p'):
		return DT_X86_IP;
	default:
		break;
	}
	if (name[0] < 'a' || name[0] > 'd' || (name[1] != 'x' && name[1] != 'l' && name[1] != 'h'))
		return DT_NO_REG;
	return (const u8[]){ DT_X86_AX, DT_X86_BX, DT_X86_CX, DT_X86_DX }[name[0] - 'a'];
}

const char *dt_x86__parse_register(const char *name, struct dt_x86_operand *operand)
{
	size_t length = 0;
	char last;

	while (is_word(name[length]))
		length++;
	operand->kind = DT_X86_OTHER;
	operand->reg = DT_NO_REG;
	if (length < 2)
		return name + length;
	last = name[length - 1];
	if (name[0] == 'r' && isdigit((u8)name[1])) {
		operand->reg =
			name[1] == '1' && isdigit((u8)name[2]) ? 10 + name[2] - '0' : name[1] - '0';
		operand->width = last == 'd' ? 4 : last == 'w' ? 2 : last == 'b' ? 1 : 8;
	} else if (length > 3 && name[1] == 'm' && name[2] == 'm') {
		unsigned long number = strtoul(name + 3, NULL, 10);

		operand->kind = DT_X86_VECTOR;
		operand->width = name[0] == 'x' ? 16 : name[0] == 'y' ? 32 : 64;
		if (number < DT_SCRATCH - DT_X86_XMM0)
			operand->reg = DT_X86_XMM0 + number;
		return name + length;
	} else if (length == 3 && (name[0] == 'r' || name[0] == 'e')) {
		operand->reg = legacy_register(name + 1);
		operand->width = name[0] == 'r' ? 8 : 4;
	} else if (length == 2 || (length == 3 && last == 'l')) {
		operand->reg = legacy_register(name);
		operand->width = last == 'l' || last == 'h' ? 1 : 2;
		operand->is_high = last == 'h';
	}
	if (operand->reg <= DT_X86_IP)
		operand->kind = DT_X86_GENERAL;
	else
		operand->reg = DT_NO_REG;
	return name + length;
}

static const char *parse_number(const char *text, unsigned int base, s64 *number)
{
	bool is_negative = *text == '-';
	u64 value = 0;

	text += is_negative;
	if (text[0] == '0' && text[1] == 'x') {
		base = 16;
		text += 2;
	}
	for (;; text++) {
		if (*text >= '0' && *text <= '9')
			value = value * base + (u64)(*text - '0');
		else if (base == 16 && *text >= 'a' && *text <= 'f')
			value = value * base + (u64)(*text - 'a' + 10);
		else
			break;
	}
	*number = (s64)(is_negative ? -value : value);
	return text;
}

static const char *parse_address_register(const char *text, u8 *reg)
{
	struct dt_x86_operand part;

	text = dt_skip_blanks(text);
	if (*text != '%')
		return text;
	text = dt_x86__parse_register(text + 1, &part);
	*reg = part.reg;
	return text;
}

/* offset(base,index,scale) */
static const char *parse_memory(const char *text, u64 next, struct dt_x86_operand *operand)
{
	struct dt_sum *sum = &operand->sum;
	s64 scale = 1;

	operand->kind = DT_X86_MEMORY;
	text = parse_number(text, 10, &sum->offset);
	if (*text != '(')
		return text;
	text = parse_address_register(text + 1, &sum->base);
	if (*text == ',')
		text = parse_address_register(text + 1, &sum->index);
	if (*text == ',')
		text = parse_number(dt_skip_blanks(text + 1), 10, &scale);
	sum->scale = (s32)(scale & 15);
	if (sum->base == DT_X86_IP) {
		sum->base = DT_NO_REG;
		sum->special = sum->special ? sum->special : DT_SPECIAL_IMAGE;
		sum->offset = dt_add(sum->offset, (s64)next);
	}
	return text;
}

static const char *parse_operand(const char *text, u64 next, bool is_branch, u8 segment,
				 struct dt_x86_operand *operand)
{
	*operand = (struct dt_x86_operand){ .sum = dt_sum__special(segment), .reg = DT_NO_REG };
	if (*text == '*') {
		is_branch = false;
		text++;
	}
	if (text[0] == '%' && text[1] && text[2] == 's' && text[3] == ':') {
		operand->sum.special = text[1] == 'f' ? DT_SPECIAL_THREAD :
				       text[1] == 'g' ? DT_SPECIAL_CPU :
							DT_SPECIAL_NONE;
		return parse_memory(text + 4, next, operand);
	}
	if (*text == '%')
		return dt_x86__parse_register(text + 1, operand);
	if (*text == '$') {
		operand->kind = DT_X86_IMMEDIATE;
		return parse_number(text + 1, 10, &operand->sum.offset);
	}
	if (is_branch) {
		operand->kind = DT_X86_TARGET;
		return parse_number(text, 16, &operand->sum.offset);
	}
	if (*text == '-' || *text == '(' || isdigit((u8)*text))
		return parse_memory(text, next, operand);
	return text;
}

/* Notes a prefix, and tells whether the word was one. */
static bool take_prefix(const char *word, struct dt_x86_insn *insn, u8 *segment)
{
	if (!strchr("abcdefglnrsx", word[0]))
		return false;
	if (word[1] == 's' && !word[2]) {
		*segment = word[0] == 'f' ? DT_SPECIAL_THREAD :
			   word[0] == 'g' ? DT_SPECIAL_CPU :
					    *segment;
		return true;
	}
	if (word[0] == 'r' && word[1] == 'e') {
		insn->repeats |= word[2] == 'p';
		return word[2] == 'p' || word[2] == 'x';
	}
	insn->is_locked |= !strcmp(word, "lock");
	return strlen(word) > 4 ? dt_is_one_of(word, "data16 addr32 notrack xacquire xrelease") :
				  !strcmp(word, "lock") || !strcmp(word, "bnd");
}

static const char *take_word(const char *text, char *word, size_t size)
{
	size_t length = 0;

	for (; (u8)*text > ' '; text++) {
		if (length < size - 1 && *text != ';')
			word[length++] = *text;
	}
	word[length] = 0;
	return dt_skip_blanks(text);
}

void dt_x86__parse(const struct dt_disasm_line *line, u64 next, struct dt_x86_insn *insn)
{
	const char *text = line->operands;
	u8 segment = DT_SPECIAL_NONE;
	bool is_branch;

	insn->count = 0;
	insn->is_locked = insn->repeats = insn->is_broadcast = false;
	take_word(line->name, insn->name, sizeof(insn->name));
	while (*text >= 'a' && insn->name[0] && take_prefix(insn->name, insn, &segment))
		text = take_word(text, insn->name, sizeof(insn->name));
	is_branch = insn->name[0] == 'j' || dt_starts_with(insn->name, "call") ||
		    dt_starts_with(insn->name, "loop") || dt_starts_with(insn->name, "xbegin");
	while (*text && *text != '#' && insn->count < DT_COUNT(insn->operands)) {
		text = parse_operand(text, next, is_branch, segment,
				     &insn->operands[insn->count++]);
		for (; *text && *text != ',' && *text != '#' && *text != '<'; text++)
			insn->is_broadcast |= text[0] == '{' && text[1] == '1';
		if (*text != ',')
			break;
		text = dt_skip_blanks(text + 1);
	}
}
