/* What the bytes in and after a packet say of it. For framer.c. */
#ifndef CTFP_FRAMING_EVIDENCE_H
#define CTFP_FRAMING_EVIDENCE_H

#include "framing/framer.h"

enum ctfp_answer {
    CTFP_NO,
    CTFP_YES,
    CTFP_NOT_YET
};

/* What comes right after a packet. */
struct ctfp_after_packet {
    bool is_header;
    bool is_noise;
    bool is_end; /* of the input, or of the input but for the start of a header */
    struct ctfp_header header;
};

/* NOT_YET while more bytes could change the answer. Leaves the reason for NO in the decoder. */
enum ctfp_answer ctfp_read_header_at(struct ctfp_framer *framer, const struct ctfp_window *window,
                                     size_t at, struct ctfp_header *header);

/* False while more bytes could change the answer, unless the window is idle. */
bool ctfp_look_after(struct ctfp_framer *framer, const struct ctfp_window *window, size_t size,
                     struct ctfp_after_packet *after);

enum {
    CTFP_FOLLOWERS = 12
};

/* Reads the headers that follow on from `size`. False as ctfp_look_after() is. */
bool ctfp_look_ahead(struct ctfp_framer *framer, const struct ctfp_window *window, size_t size,
                     struct ctfp_header headers[CTFP_FOLLOWERS], size_t *count);

/* Looks, from byte `from` on, for a real packet that starts within those that `outer` claims. */
enum ctfp_answer ctfp_find_inner(struct ctfp_framer *framer, const struct ctfp_window *window,
                                 const struct ctfp_header *outer, size_t from, size_t *at);

/*
 * Headers packed close together, each claiming a large packet, would each cost a CRC of it. This
 * says whether failed CRCs have now cost too much for the bytes read.
 */
bool ctfp_has_wasted_much(const struct ctfp_framer *framer, const struct ctfp_window *window,
                          size_t size);

bool ctfp_crc_matches(const uint8_t *packet, size_t size);

/* Of the whole packet at the front: sets the framer's `checked`, and counts waste and locks. */
void ctfp_check_packet(struct ctfp_framer *framer, const struct ctfp_window *window,
                       const struct ctfp_header *header);

/* A packet is told from others by its first CTFP_FINGERPRINT_BYTES and its `last_four`. */
enum {
    CTFP_FINGERPRINT_BYTES = 256
};

uint64_t ctfp_fingerprint(const uint8_t *packet, size_t size, const uint8_t *last_four);

static inline uint64_t ctfp_fingerprint_whole(const uint8_t *packet, size_t size)
{
    return ctfp_fingerprint(packet, size,
                            packet + size - CTFP_MIN(size, (size_t)CTFP_TRAILER_BYTES));
}

/* Whether every id, time and length in the packet is right. If not, the decoder has the fault. */
bool ctfp_comes_out_right(struct ctfp_framer *framer, const uint8_t *packet, size_t size);

#endif
