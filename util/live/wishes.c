// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/wishes.h"

/* The kernel's limit. */
#define LARGEST_STACK_SIZE 65528
/* What may follow a colon in an event that is no tracepoint, as in cycles:ppu or mem:0x1000:rw. */
#define MODIFIERS "ukhpPGHSDIWebRrwx"

/* The options of perf record that take a value, in the same word or the next. */
#define VALUE_LETTERS "cCDeFGjkmoprtu"
#define VALUE_NAMES                                                                                                               \
	"--event --filter --pid --tid --cpu --count --output --freq --mmap-pages --call-graph --cgroup --delay --uid "            \
	"--branch-filter --clockid --realtime --proc-map-timeout --max-size --affinity --control --synth --vmlinux --mmap-flush " \
	"--num-thread-synthesize --switch-max-files --switch-output-event --clang-path --clang-opt --setup-filter --off-cpu-thresh"

static void note_event(struct wishes *wishes, const char *events)
{
	wishes->has_event = true;
	wishes->has_trace |= strstr(events, "arm_spe") || strstr(events, "intel_pt") ||
			     strstr(events, "intel_bts") || strstr(events, "cs_etm");
	for (const char *colon = events; (colon = strchr(colon, ':')); colon++)
		wishes->has_tracepoint |= !strchr(",}0", colon[1 + strspn(colon + 1, MODIFIERS)]);
}

/* `value` is NULL for an option that has none. */
static void note_option(struct wishes *wishes, char letter, const char *value)
{
	wishes->is_system_wide |= letter == 'a' || letter == 'C';
	wishes->has_chains |= letter == 'g';
	wishes->has_registers |= letter == 'I';
	wishes->refuses_copies |= letter == 'N' || letter == 'B';
	wishes->is_quiet |= letter == 'q';
	if (letter == 'e' && value)
		note_event(wishes, value);
	if (letter == 'p')
		wishes->pids = value;
	if (letter == 'o' && value)
		wishes->output = value;
}

/* Each of these returns whether the next word is the option's value. */
static bool read_letters(struct wishes *wishes, char **word)
{
	for (const char *letter = *word + 1; *letter; letter++) {
		bool has_value = strchr(VALUE_LETTERS, *letter);

		note_option(wishes, *letter, !has_value ? NULL : letter[1] ? letter + 1 : word[1]);
		if (has_value || *letter == 'I')
			return has_value && !letter[1];
	}
	return false;
}

static bool is_option(const char *word, const char *name)
{
	return dt_starts_with(word, name) && strchr("=", word[strlen(name)]);
}

static const char *value_of(char **word)
{
	return strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1];
}

static bool read_long_option(struct wishes *wishes, char **word)
{
	static const char *const names[] = { "e--event",     "a--all-cpus",   "C--cpu",
					     "q--quiet",     "g--call-graph", "o--output",
					     "I--intr-regs", "p--pid",	      "N--no-buildid-cache",
					     "B--no-buildid" };

	for (size_t i = 0; i < DT_COUNT(names); i++) {
		if (is_option(*word, names[i] + 1))
			note_option(wishes, names[i][0], value_of(word));
	}
	wishes->has_several_files |= is_option(*word, "--threads") || is_option(*word, "--kcore") ||
				     is_option(*word, "--switch-output") ||
				     is_option(*word, "--switch-output-event") ||
				     is_option(*word, "--timestamp-filename");
	return dt_is_one_of(*word, VALUE_NAMES);
}

static bool read_stack_size(struct wishes *wishes, const char *value, struct dt_error *error)
{
	char *end = NULL;

	wishes->stack_size = value ? strtoul(value, &end, 10) : 0;
	return (value && *value && !*end && wishes->stack_size <= LARGEST_STACK_SIZE) ||
	       dt_fail(error, "--stack-size cannot use '%s'; give bytes from 0 to %d",
		       value ? value : "", LARGEST_STACK_SIZE);
}

bool wishes__read(struct wishes *wishes, char **word, struct dt_error *error)
{
	*wishes = (struct wishes){ .stack_size = DEFAULT_STACK_SIZE, .output = "perf.data" };
	for (; *word && **word == '-' && strcmp(*word, "--") != 0; word++) {
		if (is_option(*word, "--stack-size")) {
			if (!read_stack_size(wishes, value_of(word), error))
				return false;
			word += !strchr(*word, '=');
		} else if (!strcmp(*word, "--no-stack")) {
			wishes->stack_size = 0;
		} else if (!strcmp(*word, "--no-registers")) {
			wishes->refuses_registers = true;
			wishes->stack_size = 0;
		} else {
			dt_vec__add(&wishes->options, *word);
			if (((*word)[1] == '-' ? read_long_option : read_letters)(wishes, word) &&
			    word[1])
				dt_vec__add(&wishes->options, *++word);
		}
	}
	wishes->command = word;
	return true;
}
