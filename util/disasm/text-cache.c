// SPDX-License-Identifier: GPL-2.0-or-later
#include "disasm/text-cache.h"

#include "base/hash.h"

#include <endian.h>
#include <stdatomic.h>

#define SLOTS (1 << 14)

#define MAX_BYTES 8

struct slot {
	const struct dt_arch *_Atomic arch; /* set last */
	u64 bytes;
	atomic_uchar length; /* set first, by the thread that takes the slot */
	char text[47];
} __attribute__((aligned(64)));

static struct slot slots[SLOTS];
/* By an instruction's first two bytes, a bit for each length that was seen. */
static atomic_uchar lengths[1 << 16];

static atomic_uchar *lengths_of(const u8 *bytes)
{
	return &lengths[bytes[0] << 8 | bytes[1]];
}

static u64 first_bytes(const u8 *bytes, size_t length)
{
	u64 word;

	memcpy(&word, bytes, sizeof(word));
	return le64toh(word) << 8 * (MAX_BYTES - length);
}

static struct slot *slot_of(u64 word, size_t length)
{
	return &slots[dt_hash_mix(0, word >> 8 * (MAX_BYTES - length)) % SLOTS];
}

const char *dt_text_cache__find(const struct dt_arch *arch, const u8 *bytes, size_t left,
				size_t *length)
{
	for (unsigned int seen = left < MAX_BYTES ? 0 : *lengths_of(bytes); seen;
	     seen &= seen - 1) {
		size_t tried = 1 + (size_t)__builtin_ctz(seen);
		u64 word = first_bytes(bytes, tried);
		const struct slot *slot = slot_of(word, tried);

		if (slot->arch == arch && slot->length == tried && slot->bytes == word) {
			*length = tried;
			return slot->text;
		}
	}
	return NULL;
}

void dt_text_cache__add(const struct dt_arch *arch, const u8 *bytes, size_t length, size_t left,
			const char *text)
{
	size_t size = strlen(text) + 1;
	unsigned char none = 0;
	struct slot *slot;

	if (left < MAX_BYTES || length > MAX_BYTES || size > sizeof(slot->text))
		return;
	slot = slot_of(first_bytes(bytes, length), length);
	if (!(*lengths_of(bytes) & 1u << (length - 1)))
		*lengths_of(bytes) |= (unsigned char)(1u << (length - 1));
	if (slot->length ||
	    !atomic_compare_exchange_strong(&slot->length, &none, (unsigned char)length))
		return;
	slot->bytes = first_bytes(bytes, length);
	memcpy(slot->text, text, size);
	slot->arch = arch;
}
