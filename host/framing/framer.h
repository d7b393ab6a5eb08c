/*
 * Finds the good packets among any bytes. It does no I/O, and can stop and go on at any byte, so
 * files, pipes and live links all pass through it.
 *
 * A CRC settles whether a packet is good. Without one, a packet is held back if:
 *
 * - its magic number, UUID, stream id or sizes are wrong, or it ends before it begins;
 * - an id in it is unknown, a field passes its end, or a time lies outside its own;
 * - its padding holds a later packet;
 * - its stream's next header does not follow it, and another packet starts within it;
 * - its number, time or count of drops does not fit between those of its neighbours.
 *
 * If anything but the next header follows a packet, all its ids, times and its length must be
 * exactly right. Otherwise an event may lie a little outside its packet, as real tracers' do: by 10
 * ms or a quarter of the timestamp's period, whichever is less.
 *
 * A payload may hold a magic number, or even a whole packet. So a header inside a packet is
 * believed only if the outer packet is in doubt, and there is evidence for the inner one: it has
 * the next number, further packets follow it, it reaches beyond the outer one, or its CRC is right.
 */
#ifndef CTFP_FRAMING_FRAMER_H
#define CTFP_FRAMING_FRAMER_H

#include "framing/history.h"
#include "source/forms.h"

/* A stretch of bytes that belong to no good packet. */
struct ctfp_skip {
    uint64_t offset, bytes;
    uint64_t packets;        /* how many in it could be told for packets */
    struct ctfp_fault fault; /* the first of those packets' */
    uint64_t fault_offset;
    uint64_t last_start;          /* of anything in it that began as a packet does */
    struct ctfp_stream_key owner; /* the stream that those packets are of, if that is known */
    bool is_shared;               /* there are several streams, and it is not */
    bool is_after_reset;          /* all of it, as salvage has found */
    uint64_t printable;           /* of the other bytes */
    bool is_uniform;
    uint8_t first_byte;
};

/* Adds bytes at `offset`, and notes what they are like. */
void ctfp_skip_add(struct ctfp_skip *skip, uint64_t offset, const uint8_t *bytes, size_t size);

enum ctfp_frame_kind {
    CTFP_FRAME_GOOD,
    CTFP_FRAME_SUSPECT, /* it came out right, but what follows it did not */
    CTFP_FRAME_CUT,     /* the input ends in it */
    CTFP_FRAME_SALVAGE, /* damaged; the skip in a later frame covers it */
    CTFP_FRAME_ENDLESS, /* the start of a packet that has no size */
    CTFP_FRAME_MORE,    /* more of that packet; it is empty if a pipe has paused */
    CTFP_FRAME_SKIP,    /* no packet: only a skip, of another stream than the packet after it */
    CTFP_FRAME_END,     /* no packet: the input is over */
};

struct ctfp_frame {
    enum ctfp_frame_kind kind;
    struct ctfp_skip skip; /* what came just before, if `bytes` is not 0 */
    uint64_t offset;
    size_t size;
    struct ctfp_header header;
    struct ctfp_progress progress;
    bool is_after_reset; /* of salvage: it is of the next run, which no good packet has yet begun */
    bool is_proved;      /* by a checksum or a tag among its schemes */
    unsigned run;        /* from 0 */
};

/* The input from the first byte that is not yet used. */
struct ctfp_window {
    const uint8_t *bytes;
    size_t size;
    uint64_t offset;
    bool is_last;
    bool is_idle;    /* more may come, but none has for a while */
    bool is_patient; /* its owner goes idle soon, however bytes trickle in, so waiting is cheap */
};

enum {
    CTFP_AWAITED_BYTES = 1 << 20 /* a patient window has all of such a packet before it is judged */
};

static inline bool ctfp_frame_is_bare(const struct ctfp_frame *frame)
{
    return frame->kind == CTFP_FRAME_SKIP || frame->kind == CTFP_FRAME_END;
}

static inline bool ctfp_is_out_of_turn(const struct ctfp_frame *frame)
{
    return frame->kind == CTFP_FRAME_SALVAGE || frame->progress.order == CTFP_ORDER_LATE ||
           frame->progress.order == CTFP_ORDER_REPEAT;
}

/* How far a packet has been searched for another within it, so that waiting costs nothing. */
struct ctfp_search {
    uint64_t packet; /* its offset, plus 1 */
    size_t at;
    unsigned kind;
};

/* What the CRC and the schemes of the latest packet said, so that waiting costs nothing. */
struct ctfp_checked {
    uint64_t packet; /* its offset, plus 1 */
    struct ctfp_fault fault;
    bool is_proved;
};

struct ctfp_framer {
    struct ctfp_magic magic;
    bool salvage;
    struct ctfp_decoder decoder;
    struct ctfp_history history;
    struct ctfp_skip skip;
    struct ctfp_skip orphan; /* waits for a frame of its own */
    struct ctfp_stream_key latest;

    bool is_endless, is_lost; /* for the rest of the input */
    bool has_paused;          /* the latest frame was empty */
    uint64_t largest_packet;
    struct ctfp_search search;
    struct ctfp_checked checked;
    unsigned locked;       /* packets in a row that need a key or a library */
    uint64_t wasted_bytes; /* checked, and found not to be a packet */
    bool saw_header;       /* at least one made sense */
};

struct ctfp_magic ctfp_magic_of(const struct ctfp_model *model);

/* False if memory is short. Free it either way. */
bool ctfp_framer_init(struct ctfp_framer *framer, const struct ctfp_plan *plan, bool salvage);
void ctfp_framer_free(struct ctfp_framer *framer);

/* The next window is of another file of the same streams. */
void ctfp_framer_next_file(struct ctfp_framer *framer);

/* It holds nothing against the bytes before, so that good packets can be taken past it. */
static inline bool ctfp_framer_is_between_packets(const struct ctfp_framer *framer)
{
    return !framer->skip.bytes && !framer->orphan.bytes && !framer->is_endless && !framer->is_lost;
}

enum ctfp_framing {
    CTFP_FRAMING_NO_MEMORY,
    CTFP_FRAMING_LOCKED, /* `checked` says what the reader lacks */
    CTFP_FRAMING_NEEDS_BYTES,
    CTFP_FRAMING_WOULD_LIKE_BYTES, /* with `is_idle` it might do without */
    CTFP_FRAMING_FOUND,
};

/* Moves the window past what it has used. A frame's bytes lie just before where it then starts. */
enum ctfp_framing ctfp_framer_step(struct ctfp_framer *framer, struct ctfp_window *window,
                                   struct ctfp_frame *frame);

#endif
