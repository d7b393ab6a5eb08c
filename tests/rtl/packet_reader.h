/*
 * Takes the probe's bytes one at a time, and holds each packet to docs/wire-format.md. It shares
 * nothing with the RTL, the metadata or the decoder.
 */
#ifndef CTFP_TESTS_PACKET_READER_H
#define CTFP_TESTS_PACKET_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PACKET_HEADER_BYTES  56
#define PACKET_TRAILER_BYTES 4
#define PACKET_MAX_BYTES     4096

struct packet {
    unsigned stream_id, instance_id;
    size_t bytes, content_bits;
    uint64_t discarded, begin, end;
};

/* Starts as all zeros. */
struct packet_reader {
    uint8_t bytes[PACKET_MAX_BYTES];
    size_t length;        /* of the unfinished packet; 0 between packets */
    uint64_t packets;     /* that are finished */
    struct packet latest; /* of them */
    bool gap_is_due;      /* the latest had neither events nor news of a loss */
};

/* Returns NULL, or the rule that the stream has broken. */
const char *packet_reader_take(struct packet_reader *reader, uint8_t byte);

#endif
