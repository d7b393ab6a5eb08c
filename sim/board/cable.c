#include "cable.h"

/* The magic number and the operation, as docs/wire-format.md has them. */
#define START_COMMAND 0xC57A02

void cable_carry_up(struct cable *cable, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size && cable->to_corrupt > 0; i++, cable->to_corrupt--)
        bytes[i] ^= (uint8_t)(1U << (cable->bytes_to_host + i) % 8);
    cable->bytes_to_host += size;
}

void cable_carry_down(struct cable *cable, const uint8_t *bytes, size_t size)
{
    cable->bytes_from_host += size;
    for (size_t i = 0; i < size; i++) {
        cable->last_written = cable->last_written << 8 | bytes[i];
        cable->saw_start |= (cable->last_written & 0xFFFFFF) == START_COMMAND;
    }
}
