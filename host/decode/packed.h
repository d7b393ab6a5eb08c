/*
 * Events of fixed layouts, listed where they lie in their packets. A field is read only if someone
 * asks for it: as a column of one class, or with all the others as a row.
 */
#ifndef CTFP_DECODE_PACKED_H
#define CTFP_DECODE_PACKED_H

#include "decode/decoder.h"
#include "decode/event.h"

enum {
    CTFP_PACKETS_IN_STEP = 4,
    CTFP_MOST_LISTED = 64, /* packets at a time */
    CTFP_COLUMN_LENGTH = 512,
};

/* Where a packet's events lie among some bytes, and what its header allows of their times. */
struct ctfp_content {
    uint32_t offset, size; /* of the packet, in bytes */
    uint32_t from, to;     /* of its events, in bits */
    uint64_t begin, end, latest;
};

struct ctfp_packed_event {
    uint64_t cycles;
    uint32_t start; /* in bits */
    struct ctfp_layout_key key;
};

/* Events that have one layout, and so one class. */
struct ctfp_event_group {
    const struct ctfp_shortcut *shortcut;
    uint32_t *members; /* their indexes, in order; NULL until they are sorted */
    size_t count;
};

struct ctfp_packed {
    const struct ctfp_stream_plan *plan;
    const struct ctfp_origin *origin; /* with no packet context */
    const uint8_t *data;              /* with CTFP_PACKED_SLACK bytes after the last packet */
    const struct ctfp_packed_event *events;
    size_t count;
    struct ctfp_event_group *groups;
    size_t group_count;
    struct ctfp_buffer event_room, group_room, member_room, tallies;
};

void ctfp_packed_free(struct ctfp_packed *packed);

/* Empties it. */
void ctfp_packed_start(struct ctfp_packed *packed, const struct ctfp_stream_plan *plan,
                       const uint8_t *data);

/*
 * Adds the events of up to CTFP_MOST_LISTED packets, and sets the count after each. It adds
 * none and returns false if anything is unusual, and the decoder must then say what.
 */
bool ctfp_packed_list(struct ctfp_packed *packed, const struct ctfp_content *packets, size_t count,
                      uint32_t *ends);

/* Sets the groups. False if memory is short. */
bool ctfp_packed_group(struct ctfp_packed *packed);

/* Sets the groups' members, if that has not been done. */
void ctfp_packed_sort(struct ctfp_packed *packed);

/* Sets the group of one layout key alone, with its members. False if memory is short. */
bool ctfp_packed_pick(struct ctfp_packed *packed, size_t key);

/* What a group's events take in their packets, with the padding before each. */
uint64_t ctfp_group_bits(const struct ctfp_packed *packed, const struct ctfp_event_group *group);

/* Up to CTFP_COLUMN_LENGTH members of a group, whose fields can be read as columns. */
struct ctfp_block {
    const struct ctfp_packed *packed;
    const struct ctfp_shortcut *shortcut;
    const uint32_t *members;
    size_t count;
    uint32_t window; /* the offset in each event from which `words` were loaded */
    uint64_t words[CTFP_COLUMN_LENGTH];
};

/* From the member at `first` on. The group must be sorted. */
void ctfp_block_start(struct ctfp_block *block, const struct ctfp_packed *packed,
                      const struct ctfp_event_group *group, size_t first);

/* The value that each event has at this offset among its values. */
void ctfp_block_column(struct ctfp_block *block, size_t offset, uint64_t *column);

/* quick.c. Adds the events with these indexes as rows; `values` may be NULL. False if memory is
 * short. */
bool ctfp_packed_unpack(const struct ctfp_packed *packed, const uint32_t *indexes, size_t count,
                        struct ctfp_buffer *records, struct ctfp_buffer *values);

#endif
