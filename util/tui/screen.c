// SPDX-License-Identifier: GPL-2.0-or-later
#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS

#include "tui/screen.h"

#include <curses.h>
#include <locale.h>
#include <signal.h>
#include <term.h>
#include <unistd.h>
#include <wchar.h>

#define HEAD_LINES 2
#define ESCAPE_DELAY_MS 50
/* As in perf. */
#define HOT_PERCENT 5.0
#define WARM_PERCENT 0.5

enum colour {
	HOT = 1,
	WARM,
	SOURCE,
};

struct screen_state {
	SCREEN *curses;
	FILE *keyboard;
};

/* The standard input may be the recording. */
static FILE *open_keyboard(void)
{
	FILE *keyboard = fopen("/dev/tty", "re");

	return keyboard || !isatty(STDIN_FILENO) ? keyboard : fdopen(dup(STDIN_FILENO), "r");
}

bool screen_is_available(void)
{
	FILE *keyboard = isatty(STDOUT_FILENO) ? open_keyboard() : NULL;
	bool can_draw = false;
	int result;

	if (keyboard && setupterm(NULL, STDOUT_FILENO, &result) == OK) {
		can_draw = tigetstr("cup") != NULL;
		del_curterm(set_curterm(NULL));
	}
	if (keyboard)
		fclose(keyboard);
	return can_draw;
}

bool screen__open(struct screen *screen, struct dt_error *error)
{
	struct screen_state *state;

	if (!screen_is_available())
		return dt_fail(
			error,
			"the browser needs a terminal that TERM describes, on the standard output; use --stdio for text");
	setlocale(LC_CTYPE, "");
	signal(SIGINT, SIG_DFL); /* only then does ncurses restore the terminal on it */
	fflush(stdout);
	state = screen->state = dt_zalloc(1, sizeof(*state));
	state->keyboard = open_keyboard();
	state->curses = state->keyboard ? newterm(NULL, stdout, state->keyboard) : NULL;
	if (!state->curses) {
		free(state);
		return dt_fail(error, "cannot set up the terminal; use --stdio for text");
	}
	screen->input = fileno(state->keyboard);
	raw();
	noecho();
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	if (!getenv("NO_COLOR") && start_color() == OK && use_default_colors() == OK) {
		init_pair(HOT, COLOR_RED, -1);
		init_pair(WARM, COLOR_GREEN, -1);
		init_pair(SOURCE, COLOR_CYAN, -1);
	}
	return true;
}

void screen__close(struct screen *screen)
{
	endwin();
	delscreen(screen->state->curses);
	fclose(screen->state->keyboard);
	free(screen->state);
}

void screen__suspend(struct screen *screen)
{
	(void)screen;
	kill(0, SIGTSTP); /* ncurses's handler gives the terminal back, and takes it again */
}

int screen__key(struct screen *screen)
{
	static const int names[][2] = {
		{ ERR, KEY_IS_NONE },
		{ KEY_UP, KEY_IS_UP },
		{ KEY_DOWN, KEY_IS_DOWN },
		{ KEY_LEFT, KEY_IS_LEFT },
		{ KEY_RIGHT, KEY_IS_RIGHT },
		{ KEY_PPAGE, KEY_IS_PAGE_UP },
		{ KEY_NPAGE, KEY_IS_PAGE_DOWN },
		{ KEY_HOME, KEY_IS_HOME },
		{ KEY_END, KEY_IS_END },
		{ KEY_BTAB, KEY_IS_BACK_TAB },
		{ KEY_BACKSPACE, KEY_IS_BACKSPACE },
		{ 0x7f, KEY_IS_BACKSPACE },
		{ CONTROL('H'), KEY_IS_BACKSPACE },
		{ KEY_F(1), KEY_IS_HELP },
		{ KEY_RESIZE, KEY_IS_RESIZE },
		{ KEY_ENTER, '\n' },
		{ '\r', '\n' },
	};
	int key = getch();

	(void)screen;
	for (size_t i = 0; i < DT_COUNT(names); i++) {
		if (names[i][0] == key)
			return names[i][1];
	}
	return key;
}

size_t screen__rows_per_page(const struct screen *screen)
{
	(void)screen;
	return (size_t)DT_MAX(LINES - HEAD_LINES - 1, 1);
}

void screen__scroll(const struct screen *screen, struct page *page)
{
	size_t height = screen__rows_per_page(screen);

	if (page->cursor < page->top || page->cursor >= page->top + height) {
		bool is_near = page->cursor + 1 == page->top || page->cursor == page->top + height;

		page->top =
			page->cursor - DT_MIN(page->cursor, !is_near		     ? height / 2 :
							    page->cursor < page->top ? 0 :
										       height - 1);
	}
	page->top = DT_MIN(page->top, page->visible.count - DT_MIN(page->visible.count, height));
}

/* From column `x` to the end of the line, without the first `skipped` characters. Returns the next
 * column. */
static int put_text(int y, int x, const char *text, size_t skipped)
{
	for (size_t left = strlen(text); left;) {
		wchar_t wide[2] = { 0 };
		size_t length = mbrtowc(wide, text, left, &(mbstate_t){ 0 });

		if (length > left || wcwidth(wide[0]) < 1) {
			wide[0] = '?';
			length = length > left ? 1 : length;
		}
		text += length;
		left -= length;
		if (skipped) {
			skipped--;
			continue;
		}
		if (x + wcwidth(wide[0]) > COLS)
			break;
		mvaddwstr(y, x, wide);
		x += wcwidth(wide[0]);
	}
	return x;
}

static void put_bar(int y, const char *text)
{
	attrset(A_REVERSE);
	mvhline(y, 0, ' ', COLS);
	put_text(y, 0, text, 0);
	attrset(A_NORMAL);
}

static void draw_row(int y, const struct page *page, const struct row *row, enum shown_value value,
		     bool is_current)
{
	int colour = row->percent >= HOT_PERCENT ? HOT : row->percent >= WARM_PERCENT ? WARM : 0;
	attr_t base = is_current ? A_REVERSE : A_NORMAL;
	DT_SCOPED_TEXT text = { 0 };
	int x;

	dt_text__add(&text, !row->below.count ? " " : row->is_open ? "-" : "+");
	if (!row->tally.samples)
		dt_text__printf(&text, "%12s", "");
	else if (value == SHOW_PERCENT)
		dt_text__printf(&text, "%11.2f%%", row->percent);
	else
		dt_text__printf(&text, "%12" PRIu64,
				value == SHOW_PERIOD ? row->tally.period : row->tally.samples);
	attrset((int)base);
	mvhline(y, 0, ' ', COLS);
	attrset((int)(base | (is_current ? 0 : (attr_t)COLOR_PAIR(colour))));
	x = put_text(y, 0, text.bytes, 0);
	dt_text__cut(&text, 0);
	dt_text__printf(&text, "%*s%s", 2 * (int)row->depth, "", row->text);
	attrset((int)(base |
		      (row->style == ROW_SOURCE && !is_current ? (attr_t)COLOR_PAIR(SOURCE) : 0)));
	put_text(y, x + 2, text.bytes, page->left);
	attrset(A_NORMAL);
}

void screen__draw(struct screen *screen, const struct page *page, enum shown_value value,
		  const char *status)
{
	DT_SCOPED char *heading = dt_format("%13s  %s", shown_value__header(value), page->heading);

	erase();
	put_bar(0, page->title);
	attrset(A_BOLD);
	put_text(1, 0, heading, 0);
	attrset(A_NORMAL);
	for (size_t i = 0; i < screen__rows_per_page(screen) && page->top + i < page->visible.count;
	     i++)
		draw_row(HEAD_LINES + (int)i, page, page->visible.at[page->top + i], value,
			 page->top + i == page->cursor);
	put_bar(LINES - 1, status);
	refresh();
}

void screen__draw_text(struct screen *screen, const char *const *texts, const char *status)
{
	(void)screen;
	erase();
	for (int y = 0; texts[y] && y < LINES - 1; y++)
		put_text(y, 1, texts[y], 0);
	put_bar(LINES - 1, status);
	refresh();
}
