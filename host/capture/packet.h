/* The fixed layout of a probe's packets and replies, which is read before there is any metadata. */
#ifndef CTFP_CAPTURE_PACKET_H
#define CTFP_CAPTURE_PACKET_H

#include "base/bits.h"
#include "base/uuid.h"
#include "wire/protocol.h"

enum {
    CTFP_MAGIC_BYTES = 4,
    CTFP_CRC_BYTES = 4,
    CTFP_SIZES_END = 26, /* packets and replies are alike up to here */
    CTFP_EMPTY_PACKET_BYTES = 60,
    CTFP_LARGEST_PACKET_BYTES = 4096,
};

extern const uint8_t ctfp_magic_bytes[CTFP_MAGIC_BYTES];

/* As in docs/wire-format.md. */
struct ctfp_packet_header {
    uint8_t uuid[CTFP_UUID_BYTES];
    uint8_t stream, instance;
    uint64_t number, dropped, begin, end;
    bool at_least; /* the gap before it lost more than was counted */
};

/* As in docs/wire-format.md. Only the first three hold if the version is not ours. */
struct ctfp_reply {
    uint8_t uuid[CTFP_UUID_BYTES];
    uint8_t instance, version;
    uint8_t tag, state, stream, slot_bits, comparators;
    unsigned trigger_bits;
    uint16_t metadata_bytes;
    uint64_t dropped, now, trigger_time, packets;
    uint8_t page[CTFP_PAGE_BYTES];
};

/* From the first CTFP_SIZES_END bytes: the size, or 0 if they cannot start a packet or a reply. */
size_t ctfp_packet_size(const uint8_t *bytes);
bool ctfp_packet_is_intact(const uint8_t *bytes, size_t size);
bool ctfp_packet_is_reply(const uint8_t *bytes);

/* Whether CTFP_SIZES_END bytes are the start of a packet of that design, if a damaged one. */
bool ctfp_packet_seems_to_start(const uint8_t *bytes, const uint8_t uuid[CTFP_UUID_BYTES]);
uint8_t ctfp_packet_instance(const uint8_t *bytes);

struct ctfp_packet_header ctfp_packet_read(const uint8_t *bytes);
struct ctfp_reply ctfp_reply_read(const uint8_t *bytes, size_t size);

/* Sets a packet's counters, and renews its CRC. */
void ctfp_packet_recount(uint8_t *bytes, size_t size, const struct ctfp_packet_header *header);

void ctfp_packet_write_empty(uint8_t bytes[CTFP_EMPTY_PACKET_BYTES],
                             const struct ctfp_packet_header *header);
void ctfp_command_write(uint8_t bytes[CTFP_COMMAND_BYTES], unsigned operation, uint8_t tag,
                        uint32_t argument);

#endif
