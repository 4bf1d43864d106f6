/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What particles.c simulates. Members were added as they were needed, so the hot ones lie apart. */
struct particle {
	double x;
	char name[56];
	double speed_x;
	long created_at;
	unsigned int is_visible : 1, colour : 24;
	char owner[44];
	double y;
	double history[7];
	double speed_y;
	const char *texture;
	char comment[48];
	float mass;
	char material[60];
	int bounces;
	void (*on_expiry)(struct particle *self);
	char script[48];
	double energy;
	char tags[120];
};
