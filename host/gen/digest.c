/* A name for a text, in the form of a UUID. It guards against slips, not against forgery. */
#include "gen/design.h"

struct wide {
    uint64_t high, low;
};

/* A step of 128-bit FNV-1a, whose prime is 2^88 + 0x13b. */
static struct wide step(struct wide hash, uint8_t byte)
{
    const uint64_t factor = 0x13b;
    uint64_t low = hash.low ^ byte;
    uint64_t carry = ((low >> 32) * factor + ((low & UINT32_MAX) * factor >> 32)) >> 32;
    return (struct wide){hash.high * factor + carry + (low << 24), low * factor};
}

void ctfp_gen_digest(const void *bytes, size_t size, uint8_t uuid[CTFP_UUID_BYTES])
{
    struct wide hash = {0x6c62272e07bb0142, 0x62b821756295c58d};
    /* Twice, so that a change near the end reaches every bit too. */
    for (size_t i = 0; i < 2 * size; i++)
        hash = step(hash, ((const uint8_t *)bytes)[i % size]);
    for (unsigned i = 0; i < CTFP_UUID_BYTES; i++)
        uuid[i] = (uint8_t)((i < 8 ? hash.high : hash.low) >> (56 - i % 8 * 8));
    uuid[6] = (uuid[6] & 0x0f) | 0x80; /* version 8: made by a rule of its own */
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
}
