// SPDX-License-Identifier: GPL-2.0-or-later
#include "config.h"

#include "base/arena.h"
#include "base/lines.h"
#include "base/vec.h"
#include "view/output.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

static struct {
	bool is_read;
	DT_VEC(struct setting) all;
	struct dt_arena arena;
} config;

/* In place. Outside double quotes, # and ; start a comment, and blanks at the end do not count. */
static bool unquote(char *value)
{
	char *to = value, *end = value;
	bool is_quoted = false;

	for (const char *at = value; *at && (is_quoted || !strchr("#;", *at)); at++) {
		if (*at == '"') {
			is_quoted = !is_quoted;
			continue;
		}
		if (*at == '\\' && !*++at)
			return false;
		*to++ = *at;
		if (is_quoted || !isblank((u8)*at))
			end = to;
	}
	*end = 0;
	return !is_quoted;
}

static bool read_setting(char *line, const char **section, const char *path)
{
	size_t length;
	char *value;

	line += strspn(line, BLANKS);
	if (*line == '[') {
		length = strcspn(++line, "]");
		*section = dt_arena__strndup(&config.arena, line, length);
		return line[length] && read_setting(line + length + 1, section, path);
	}
	length = strspn(line, NAME_LETTERS);
	value = line + length + strspn(line + length, BLANKS);
	if (!length || (*value != '=' && !strchr("#;", *value)))
		return !length && strchr("#;", *value);
	value = *value == '=' ? value + 1 + strspn(value + 1, BLANKS) : NULL;
	if (value && !unquote(value))
		return false;
	dt_vec__add(&config.all,
		    (struct setting){
			    dt_arena__format(&config.arena, "%s.%.*s", *section, (int)length, line),
			    value ? dt_arena__strndup(&config.arena, value, SIZE_MAX) : "true",
			    path });
	return true;
}

/* As in perf, another user's file is passed over, since it may name programs to run. */
static void read_file(const char *path)
{
	struct lines reader = { 0 };
	const char *section = "";
	struct stat status;

	if (!stat(path, &status) && (!status.st_uid || status.st_uid == geteuid()))
		reader = lines__read(open_regular(path));
	for (char *line; (line = lines__next(&reader));) {
		if (!read_setting(line, &section, path))
			print_message("line %" PRIu64
				      " of %s is left out; write '[section]' or 'name = value'",
				      reader.number, path);
	}
	if (reader.is_binary)
		print_message("%s " NOT_TEXT, path);
	free(reader.text);
}

static bool is_false(const char *value)
{
	return !*value || !strcasecmp(value, "false") || !strcasecmp(value, "no") ||
	       !strcasecmp(value, "off") || !strcmp(value, "0");
}

static bool is_switched_on(const char *variable)
{
	const char *value = getenv(variable);

	return value && !is_false(value);
}

const struct setting *config__find(const char *key)
{
	const char *only = getenv("PERF_CONFIG"), *home = getenv("HOME");
	const struct setting *last = NULL;

	if (!config.is_read && only)
		read_file(only);
	if (!config.is_read && !only && !is_switched_on("PERF_CONFIG_NOSYSTEM"))
		read_file("/etc/perfconfig");
	if (!config.is_read && !only && home && *home && !is_switched_on("PERF_CONFIG_NOGLOBAL"))
		read_file(dt_arena__format(&config.arena, "%s/.perfconfig", home));
	config.is_read = true;
	dt_vec_for_each(setting, &config.all)
		last = strcasecmp(setting->key, key) ? last : setting;
	return last;
}

int config__choice(const char *key)
{
	const struct setting *setting = config__find(key);

	return !setting ? 0 : is_false(setting->value) ? -1 : 1;
}

void setting__reject(const struct setting *setting, const char *why)
{
	print_message("%s in %s is left out: %s", setting->key, setting->path, why);
}
