/*
 * Plays a trace's events through a model of the probe, to find how much buffer they need. Where the
 * model is not exact it is the slower, so what it finds is enough. All work within
 * ctfp_arena_try().
 */
#ifndef CTFP_GEN_REPLAY_H
#define CTFP_GEN_REPLAY_H

#include "gen/sizes.h"

enum {
    CTFP_RING_SIZES = 16 /* --packets 2 to 65536 */
};

/* Something that waits until a cycle. */
struct ctfp_waiter {
    uint64_t until;
    uint64_t what; /* an event's source, or a packet's words */
    uint64_t bytes;
};

struct ctfp_waiters {
    struct ctfp_waiter *items;
    size_t first, count, room;
};

/* What goes through block RAM, which takes a cycle longer. That depends on the depths in turn. */
enum ctfp_ram_use {
    CTFP_RAM_UNUSED,
    CTFP_RAM_FOR_ROWS,
    CTFP_RAM_FOR_PAYLOADS,
    CTFP_RAM_USES
};

/* rtl/ctfp_intake.v, with queues as long as they can be. */
struct ctfp_intake_model {
    uint64_t busy_until;
    struct ctfp_waiters events, rows;
    uint64_t *waiting, *most_waiting; /* by source */
    uint64_t most_rows;
    bool has_overflowed;
};

/* The ring and the link, for one value of --packets. */
struct ctfp_ring_model {
    struct ctfp_sizes sizes;
    uint64_t open_words, open_bytes;
    struct ctfp_waiters packets; /* that are complete, until their last byte has left */
    uint64_t stored_words, link_busy_until;
    uint64_t packet_count;
    bool has_overflowed;
};

struct ctfp_source_tally {
    uint64_t count;
    uint64_t depth; /* set by ctfp_replay_finish() */
};

struct ctfp_replay {
    struct ctfp_design *design;
    double bytes_a_second, cycles_a_byte;
    double most_bytes_a_word;
    struct ctfp_intake_model intakes[CTFP_RAM_USES];
    struct ctfp_ring_model rings[CTFP_RING_SIZES];

    bool is_in_run;
    uint64_t last_time, last_arrival;

    struct ctfp_source_tally *sources;
    uint64_t cycles; /* of which the link's share is taken; the caller sets it */

    /* Set by ctfp_replay_finish(). */
    uint64_t packets; /* for gen; 0 if none is enough */
    uint64_t header_bytes, bytes_a_header;
    bool has_depths; /* false if no queue is enough */
};

/* The design has its tracepoints and its settled options, with a link. */
void ctfp_replay_start(struct ctfp_replay *replay, struct ctfp_design *design);

/* Within a run, time must not go back. */
void ctfp_replay_event(struct ctfp_replay *replay, size_t source, uint64_t time);
void ctfp_replay_end_run(struct ctfp_replay *replay);
void ctfp_replay_finish(struct ctfp_replay *replay);

/* advice_report.c. `flags` are those of ctfp_gen_advise(). */
void ctfp_print_advice(const struct ctfp_replay *replay, unsigned flags, struct ctfp_page *page);

#endif
