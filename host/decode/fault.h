/* Why some bytes are not a good packet. A fault is a plain value; words come only on demand. */
#ifndef CTFP_DECODE_FAULT_H
#define CTFP_DECODE_FAULT_H

#include "model/model.h"

enum ctfp_fault_kind {
    CTFP_FAULT_NONE,
    CTFP_FAULT_MEMORY,

    /* In a field. */
    CTFP_FAULT_OVERRUN,
    CTFP_FAULT_NO_OPTION, /* found: the tag */
    CTFP_FAULT_TOO_MANY_VALUES,
    CTFP_FAULT_TOO_MANY_EMPTY,

    /* In an event. */
    CTFP_FAULT_UNKNOWN_EVENT, /* found: the id; expected: its cycles */
    CTFP_FAULT_EMPTY_EVENT,
    CTFP_FAULT_TIME, /* found: the event's cycles; expected: the nearer bound */

    /* In a packet's header or context. */
    CTFP_FAULT_MAGIC,
    CTFP_FAULT_UUID,
    CTFP_FAULT_UNKNOWN_STREAM, /* found: the id */
    CTFP_FAULT_SIZES,          /* found: the content's; expected: the packet's */
    CTFP_FAULT_TOO_LARGE,      /* found: its bytes */
    CTFP_FAULT_NEVER_CLOSED,
    CTFP_FAULT_ENDS_BEFORE_BEGIN,
    CTFP_FAULT_SCHEME,

    /* In how a packet sits among the bytes around it. */
    CTFP_FAULT_CRC,
    CTFP_FAULT_OVERLAP, /* found: its bytes before the next header; expected: its size */
    CTFP_FAULT_CUT,     /* found: its bytes before the input ends; expected: its size, or 0 */
    CTFP_FAULT_SIZE_IN_BYTES,
    CTFP_FAULT_OUT_OF_PLACE,
    CTFP_FAULT_TOO_MANY_STREAMS,
};

struct ctfp_fault {
    enum ctfp_fault_kind kind;
    uint64_t position; /* in bits from the start of the packet */
    uint64_t found, expected;
    const struct ctfp_event_class *event; /* NULL if that is not known yet */
    const struct ctfp_field *field;
    uint8_t uuid[CTFP_UUID_BYTES];
};

void ctfp_fault_describe(char line[CTFP_CAUSE_SIZE], const struct ctfp_fault *fault,
                         const struct ctfp_model *model);

#endif
