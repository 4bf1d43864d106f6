/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The terminal, through ncurses. Nothing else knows of that library. */
#pragma once

#include "tui/page.h"

/* Other keys are their characters. */
enum key {
	KEY_IS_NONE = -1,
	KEY_IS_UP = 0x1000,
	KEY_IS_DOWN,
	KEY_IS_LEFT,
	KEY_IS_RIGHT,
	KEY_IS_PAGE_UP,
	KEY_IS_PAGE_DOWN,
	KEY_IS_HOME,
	KEY_IS_END,
	KEY_IS_BACK_TAB,
	KEY_IS_BACKSPACE,
	KEY_IS_HELP,
	KEY_IS_RESIZE,
};

#define CONTROL(letter) ((letter)&0x1f)
#define ESCAPE CONTROL('[')

struct screen {
	struct screen_state *state;
	int input; /* to wait on */
};

/* Whether the standard output is a terminal that can be drawn on, with a keyboard. */
bool screen_is_available(void);
bool screen__open(struct screen *screen, struct dt_error *error);
void screen__close(struct screen *screen);
void screen__suspend(struct screen *screen);

/* Never waits. */
int screen__key(struct screen *screen);
size_t screen__rows_per_page(const struct screen *screen);
/* Scrolls the page so that its cursor shows. */
void screen__scroll(const struct screen *screen, struct page *page);
void screen__draw(struct screen *screen, const struct page *page, enum shown_value value,
		  const char *status);
/* One text to a line, until NULL. */
void screen__draw_text(struct screen *screen, const char *const *texts, const char *status);
