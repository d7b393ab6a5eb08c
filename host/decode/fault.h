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
    CTFP_FAULT_TOO_WIDE,
    CTFP_FAULT_PART_OF_CHARACTER, /* found: the text's bytes */
    CTFP_FAULT_ABSENT_KEY,
    CTFP_FAULT_UNEVEN_UNION,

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

    /* In how a packet sits among the bytes around it. */
    CTFP_FAULT_CRC, /* found: its bits that are wrong, which a sink makes all of them for an x */
    CTFP_FAULT_OVERLAP, /* found: its bytes before the next header; expected: its size */
    CTFP_FAULT_CUT,     /* found: its bytes before the input ends; expected: its size, or 0 */
    CTFP_FAULT_SIZE_IN_BYTES,
    CTFP_FAULT_OUT_OF_PLACE,
    CTFP_FAULT_TOO_MANY_STREAMS,

    /* In how a packet is stored. */
    CTFP_FAULT_SCHEME, /* found: its number */
    CTFP_FAULT_UNSIZED,
    CTFP_FAULT_CHECKSUM,
    CTFP_FAULT_TAG,
    CTFP_FAULT_COMPRESSION,
    CTFP_FAULT_EXPANSION, /* found: the compressed bytes; expected: their limit */
    /* These are the reader's lack, and no damage. */
    CTFP_FAULT_NO_KEY,
    CTFP_FAULT_WRONG_KEY,
    CTFP_FAULT_NO_LIBRARY,
};

struct ctfp_fault {
    enum ctfp_fault_kind kind;
    uint64_t position; /* in bits from the start of the packet */
    uint64_t found, expected;
    const struct ctfp_event_class *event; /* NULL if that is not known yet */
    const struct ctfp_field *field;
    const char *scheme; /* the name of the one at fault */
    uint8_t uuid[CTFP_UUID_BYTES];
};

void ctfp_fault_describe(char line[CTFP_CAUSE_SIZE], const struct ctfp_fault *fault,
                         const struct ctfp_model *model);

static inline bool ctfp_is_lock(enum ctfp_fault_kind kind)
{
    return kind >= CTFP_FAULT_NO_KEY && kind <= CTFP_FAULT_NO_LIBRARY;
}

/* scheme_fault.c. NULL for 0, and for a number that CTF does not define for the role. */
const char *ctfp_scheme_name(enum ctfp_role role, uint64_t number);

/* NONE if CTF defines all three. */
struct ctfp_fault ctfp_undefined_scheme(uint64_t compression, uint64_t encryption,
                                        uint64_t checksum);
void ctfp_describe_scheme_fault(char line[CTFP_CAUSE_SIZE], const struct ctfp_fault *fault);

/* These set an error, with its cure, and return false. The fault is one of a scheme. */
bool ctfp_fail_unbuilt(struct ctfp_message *error, const char *file, const char *scheme);
bool ctfp_fail_fault(struct ctfp_message *error, const char *file, uint64_t offset,
                     const struct ctfp_fault *fault);

#endif
