/* Every limit on input. docs/reading.md states them for users. */
#ifndef CTFP_BASE_LIMITS_H
#define CTFP_BASE_LIMITS_H

enum {
    CTFP_MAX_METADATA_BYTES = 64 << 20,
    CTFP_MAX_NESTING = 64,
    CTFP_MAX_FIELDS = 1 << 20,      /* in one trace, after type names are expanded */
    CTFP_MAX_JSON_VALUES = 1 << 23, /* in CTF 2 metadata, names included */
    CTFP_MAX_NUMBER_BITS = 1 << 16,
    CTFP_MAX_EXPONENT_BITS = 60,
    CTFP_MAX_MANTISSA_BITS = 1024,
    CTFP_MAX_ALIGN_BITS = 1 << 20,
    CTFP_MAX_PACKET_BYTES = 256 << 20,
    CTFP_MAX_HEADER_BYTES = 64 << 10,    /* a packet's header and context together */
    CTFP_MAX_EXPANSION = 2048,           /* of a compressed packet; gzip cannot pass 1,032 */
    CTFP_FREE_EXPANSION_BYTES = 4 << 20, /* on top of that */
    CTFP_MAX_CHECKSUM_BITS = 512,
    CTFP_MAX_EVENT_VALUES = 1 << 24,
    CTFP_MAX_EMPTY_ELEMENTS = 4096, /* array elements of no bits, in one event */
    CTFP_MAX_STREAMS = 4096,        /* in one file */
    CTFP_MAX_FOLDER_DEPTH = 64,
    CTFP_MOST_EVENTS = 256, /* of one probe */
};

#endif
