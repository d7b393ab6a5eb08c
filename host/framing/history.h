/*
 * What a file's packets so far say of the next: whether it follows on, repeats, or starts anew.
 *
 * A design may send the same packets after each reset, and a link may send a packet twice. Packets
 * count as a new run if they start at or near the first one, and the next twelve do not leap back
 * to the old run. Where packets have no full time, a reset is a 64-bit time that falls to less than
 * half.
 */
#ifndef CTFP_FRAMING_HISTORY_H
#define CTFP_FRAMING_HISTORY_H

#include "decode/decoder.h"

static inline int ctfp_compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* Which stream a packet is of. */
struct ctfp_stream_key {
    const struct ctfp_stream_class *stream;
    uint64_t instance;
};

static inline struct ctfp_stream_key ctfp_key_of(const struct ctfp_header *header)
{
    return (struct ctfp_stream_key){header->stream, header->roles[CTFP_ROLE_STREAM_INSTANCE]};
}

static inline bool ctfp_same_key(struct ctfp_stream_key a, struct ctfp_stream_key b)
{
    return a.stream == b.stream && a.instance == b.instance;
}

enum ctfp_order {
    CTFP_ORDER_ONWARD,
    CTFP_ORDER_RESET,
    CTFP_ORDER_REPEAT,
    CTFP_ORDER_LATE,
    CTFP_ORDER_IMPOSSIBLE, /* its header must be damaged */
};

/* What a packet shows of its stream. */
struct ctfp_progress {
    enum ctfp_order order;
    bool is_first;          /* of its stream in this run */
    bool follows_whole_run; /* the reset before it lost nothing */
    uint64_t missing_packets;
    uint64_t discarded_events;
    bool at_least; /* more were discarded than that */
};

enum {
    CTFP_REMEMBERED = 32 /* packets of a stream whose repeat is recognised */
};

struct ctfp_history {
    struct ctfp_buffer streams;
    size_t latest; /* the index of the stream last looked up */
    unsigned run;  /* the latest that any stream has begun, from 0 */
};

/* A packet to be judged. */
struct ctfp_arrival {
    const struct ctfp_header *header;
    const struct ctfp_header *followers; /* the headers that come next, of any stream */
    size_t follower_count;
    bool is_after_skip;
    uint64_t fingerprint;
    bool is_verified; /* by its CRC, so that its header is what was sent */
};

void ctfp_history_free(struct ctfp_history *history);

/* Whether the headers show no packet missing between two of one stream. */
bool ctfp_leaves_no_gap(const struct ctfp_header *header, const struct ctfp_header *next);

/* Whether `next` is the very next packet of the stream, with nothing about it going back. */
bool ctfp_goes_straight_on(const struct ctfp_header *header, const struct ctfp_header *next);

/* Whether it does, and has nothing to report either. */
bool ctfp_is_uneventful(const struct ctfp_header *header, const struct ctfp_header *next);

/* Whether `next` may be a later packet of the stream in the same run, however many lie between. */
bool ctfp_comes_later(const struct ctfp_header *header, const struct ctfp_header *next);

/* Whether `next` is numbered a little after `header`, in the same stream. */
bool ctfp_follows_soon(const struct ctfp_header *header, const struct ctfp_header *next);

/* The header of a stream's latest packet, or NULL. */
const struct ctfp_header *ctfp_history_latest(struct ctfp_history *history,
                                              struct ctfp_stream_key key);

/* Likewise; but NULL too if another stream has been reset since, so that this one may have been. */
const struct ctfp_header *ctfp_history_last(struct ctfp_history *history,
                                            struct ctfp_stream_key key);

/* A stream that goes on while another is reset stays in its run. A new one joins the latest. */
unsigned ctfp_history_run(struct ctfp_history *history, struct ctfp_stream_key key);

/* Whether nothing about a packet goes back from the latest of its stream. */
bool ctfp_history_expects(struct ctfp_history *history, const struct ctfp_header *header);

/* Whether it is a copy of one of its stream's latest. */
bool ctfp_history_has_duplicate(struct ctfp_history *history, const struct ctfp_header *header,
                                uint64_t fingerprint);

/* Copies those of a known stream's latest packets, in no order. Spare ones are left alone. */
void ctfp_history_recall(struct ctfp_history *history, struct ctfp_stream_key key,
                         uint64_t fingerprints[CTFP_REMEMBERED]);

/* Whether ctfp_history_judge() would gain by being shown what follows. */
bool ctfp_history_doubts(struct ctfp_history *history, const struct ctfp_arrival *arrival);

size_t ctfp_history_stream_count(const struct ctfp_history *history);

/* So many of a stream's packets have been reported lost, and its next gap is not to count them. */
void ctfp_history_excuse(struct ctfp_history *history, struct ctfp_stream_key key,
                         uint64_t packets);

struct ctfp_progress ctfp_history_judge(struct ctfp_history *history,
                                        const struct ctfp_arrival *arrival);

/* Returns the fault that keeps the packet out, or NONE. */
enum ctfp_fault_kind ctfp_history_add(struct ctfp_history *history,
                                      const struct ctfp_arrival *arrival, enum ctfp_order order);

/* Packets that each go straight on from the one before. */
struct ctfp_packet_range {
    uint64_t count;
    struct ctfp_header first, last;
    uint64_t fingerprints[CTFP_REMEMBERED]; /* of the latest, each at its number modulo that */
};

/* Adds them all, if the first goes straight on from the latest of its stream. */
void ctfp_history_pass(struct ctfp_history *history, const struct ctfp_packet_range *range);

#endif
