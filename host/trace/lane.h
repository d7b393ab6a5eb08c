/* One stream on its way through a reader: frames go in, and events and losses come out. */
#ifndef CTFP_TRACE_LANE_H
#define CTFP_TRACE_LANE_H

#include <ctfprobe/loss.h>

#include "decode/event.h"
#include "trace/scanner.h"

/* A frame with its own copy of the bytes. */
struct ctfp_packet {
    struct ctfp_packet *next;
    const char *file;
    const char *source_damage; /* in the END frame: why the file ended early, or NULL */
    int64_t arrived;           /* in milliseconds, if it came through a pipe */
    struct ctfp_frame frame;
    uint8_t bytes[]; /* with CTFP_BITS_SLACK more */
};

/* NULL if memory is short. Release it with free(). */
struct ctfp_packet *ctfp_packet_new(const struct ctfp_frame *frame, const uint8_t *bytes);

struct ctfp_report {
    struct ctfp_loss loss;
    char cause[CTFP_CAUSE_SIZE];
};

enum {
    CTFP_LANE_RECORDS = 1024,
    CTFP_LANE_REPORTS = 4, /* before one packet: a skip or gap, a reset, a repeat, dropped events */
};

struct ctfp_lane {
    /* What is ready to be handed out. Reports come first. */
    size_t next_record, record_count;
    size_t next_report, report_count;
    struct ctfp_origin origin;
    struct ctfp_decoder decoder;

    struct ctfp_feed *feed;
    struct ctfp_stream_key key;
    unsigned first_run;
    struct ctfp_span span; /* of the events to hand out */
    bool salvage;
    bool is_counted; /* in the totals */

    struct ctfp_packet *first, *last; /* waiting */
    size_t held_bytes;                /* of those */

    struct ctfp_packet *packet; /* open */
    bool is_spent;              /* all its events have been decoded */
    bool is_withheld;
    uint64_t withheld_events;
    struct ctfp_decoder start; /* as it was before the packet's first event; owns nothing */
    struct ctfp_buffer plain;  /* of a compressed or encrypted packet */
    struct ctfp_buffer tail;   /* of an endless packet: the bytes not yet decoded */
    uint64_t tail_offset;
    size_t tried_bytes;       /* the last time that an event did not fit in it */
    uint64_t abandoned_bytes; /* after a fault, and not added to it */

    struct ctfp_time_before before;
    struct ctfp_loss_edge edge; /* the latest time that the stream is known to have reached */
    unsigned diagnoses;

    /* For the merge. */
    bool is_merging;
    struct ctfp_turn {
        unsigned run;
        struct ctfp_time time;
    } turn;

    struct ctfp_report reports[CTFP_LANE_REPORTS];
    struct ctfp_record records[CTFP_LANE_RECORDS];
};

/* NULL if memory is short. */
struct ctfp_lane *ctfp_lane_new(const struct ctfp_plan *plan, struct ctfp_stream_key key);
void ctfp_lane_free(struct ctfp_lane *lane);

/* Takes the packet over. */
void ctfp_lane_push(struct ctfp_lane *lane, struct ctfp_packet *packet);

enum ctfp_lane_state {
    CTFP_LANE_NO_MEMORY,
    CTFP_LANE_EMPTY,
    CTFP_LANE_READY
};

/*
 * Makes a report or a record ready, which voids the earlier ones. It goes on to a waiting packet
 * only if `may_open`: between packets, the feed gets a turn to read ahead.
 */
enum ctfp_lane_state ctfp_lane_prepare(struct ctfp_lane *lane, bool may_open);

/* reports.c, for lane.c. Each adds to the lane's reports. */
struct ctfp_loss_edge ctfp_lane_edge(const struct ctfp_lane *lane, uint64_t cycles);
void ctfp_report_arrival(struct ctfp_lane *lane, struct ctfp_loss_edge begin,
                         struct ctfp_loss_edge end);
void ctfp_report_fault(struct ctfp_lane *lane, struct ctfp_loss_edge end);

#endif
