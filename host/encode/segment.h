/* Whole events of one packet, as bits: what is read to be written again, and what is written. */
#ifndef CTFP_ENCODE_SEGMENT_H
#define CTFP_ENCODE_SEGMENT_H

#include "decode/decoder.h"

/* A packet is one segment, unless it has no size: then it is as many as it takes. */
struct ctfp_segment {
    bool opens, closes;  /* its packet */
    const uint8_t *head; /* if it opens: the packet's first bytes */
    size_t head_size;

    uint8_t *data; /* aligned as the packet is, with CTFP_BITS_SLACK bytes after it */
    size_t size;   /* the bytes of that, padding included, that no later segment will have again */
    uint64_t from, to;
    uint64_t clock_before, clock_after;
};

enum {
    CTFP_CURSOR_RECORDS = 128
};

/* Steps through the events of a stream's segments, and shows their headers too. */
struct ctfp_cursor {
    struct ctfp_decoder decoder;
    struct ctfp_buffer head_bytes, head_values;
    struct ctfp_header head;
    const uint64_t *packet_header, *packet_context;

    /* After ctfp_cursor_next(). */
    const struct ctfp_event_class *class;
    uint64_t cycles;
    const uint64_t *body; /* the stream's context, then its own, then its payload */

    /* Events are decoded in batches, which have no headers. */
    struct ctfp_record records[CTFP_CURSOR_RECORDS];
    size_t next, count;
    uint64_t position, clock; /* before the current event */
    struct ctfp_buffer header;

    bool has_failed;
    struct ctfp_message *error;
};

/* False sets `error`. Free it either way. */
bool ctfp_cursor_init(struct ctfp_cursor *cursor, const struct ctfp_plan *plan,
                      struct ctfp_message *error);
void ctfp_cursor_free(struct ctfp_cursor *cursor);

/* The head's values last until another packet opens, even if the segment does not. */
bool ctfp_cursor_enter(struct ctfp_cursor *cursor, const struct ctfp_segment *segment);

/* False at the end of the segment, or with `has_failed` and `error` set. */
bool ctfp_cursor_next(struct ctfp_cursor *cursor);

/* Decodes the current event's header. NULL sets `has_failed` and `error`. */
const uint64_t *ctfp_cursor_header(struct ctfp_cursor *cursor);

#endif
