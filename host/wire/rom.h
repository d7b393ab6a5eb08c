/* Metadata as a probe's ROM holds it: without comments, and compressed. */
#ifndef CTFP_WIRE_ROM_H
#define CTFP_WIRE_ROM_H

#include "base/buffer.h"
#include "base/message.h"

/* Both add to their last buffer, which the caller frees whatever the result. */
bool ctfp_rom_pack(const char *metadata, size_t size, struct ctfp_buffer *rom,
                   struct ctfp_message *error);
bool ctfp_rom_unpack(const uint8_t *rom, size_t size, struct ctfp_buffer *metadata,
                     struct ctfp_message *error);

/* dictionary.txt. Probes in the field depend on every byte of it. */
extern const uint8_t ctfp_rom_dictionary[];
extern const size_t ctfp_rom_dictionary_size;

#endif
