// SPDX-License-Identifier: GPL-2.0-or-later
#include "disasm/known.h"

#include "base/hash.h"

#include <stdatomic.h>

#define SLOTS (1 << 14)
#define STARTS (1 << 14)

struct slot {
	const struct dt_arch *_Atomic arch; /* set last */
	atomic_uchar length;		    /* set first, by the thread that takes the slot */
	u8 bytes[11];
	char text[44];
};

static struct slot slots[SLOTS];
/* By an instruction's first two bytes, a bit for each length that was seen. */
static atomic_ushort lengths[STARTS];

static atomic_ushort *lengths_of(const u8 *bytes)
{
	return &lengths[(bytes[0] * 67u + bytes[1] * 251u) % STARTS];
}

static struct slot *slot_of(const u8 *bytes, size_t length)
{
	return &slots[dt_hash_bytes(0, (const char *)bytes, length) % SLOTS];
}

const char *dt_known__find(const struct dt_arch *arch, const u8 *bytes, size_t left, size_t *length)
{
	for (unsigned int seen = left < 2 ? 0 : *lengths_of(bytes); seen; seen &= seen - 1) {
		const struct slot *slot;

		*length = (size_t)__builtin_ctz(seen);
		if (*length > left)
			break;
		slot = slot_of(bytes, *length);
		if (slot->arch == arch && slot->length == *length &&
		    !memcmp(slot->bytes, bytes, *length))
			return slot->text;
	}
	return NULL;
}

void dt_known__add(const struct dt_arch *arch, const u8 *bytes, size_t length, size_t left,
		   const char *text)
{
	struct slot *slot = slot_of(bytes, length);
	size_t size = strlen(text) + 1;
	unsigned char none = 0;

	if (left < 2 || length > sizeof(slot->bytes) || size > sizeof(slot->text))
		return;
	if (!(*lengths_of(bytes) & 1u << length))
		*lengths_of(bytes) |= (unsigned short)(1u << length);
	if (slot->length ||
	    !atomic_compare_exchange_strong(&slot->length, &none, (unsigned char)length))
		return;
	memcpy(slot->bytes, bytes, length);
	memcpy(slot->text, text, size);
	slot->arch = arch;
}
