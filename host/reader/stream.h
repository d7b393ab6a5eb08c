/* One stream on its way through a reader: frames go in, and events and losses come out. */
#ifndef CTFP_READER_STREAM_H
#define CTFP_READER_STREAM_H

#include <ctfprobe/loss.h>

#include "decode/event.h"
#include "framing/packet.h"
#include "framing/scanner.h"
#include "model/second.h"
#include "reader/workers.h"

struct ctfp_report {
    struct ctfp_loss loss;
    char cause[CTFP_CAUSE_SIZE];
};

enum {
    CTFP_STREAM_REPORTS =
        4, /* before one packet: a skip or gap, a reset, a repeat, dropped events */
};

struct ctfp_stream {
    /* What is ready to be handed out. Reports come first. */
    size_t next_record, record_count;
    size_t next_report, report_count;
    struct ctfp_record *ready;
    const uint64_t *values;
    struct ctfp_origin origin;
    bool is_consumed, is_filtered, is_chunk_proved;

    /* Those come from the open packet; or else from the latest job, whose buffers these were. */
    struct ctfp_decoder decoder;
    struct ctfp_buffer records;
    struct ctfp_buffer chunk_bytes, chunk_packets;
    struct ctfp_batches batches;
    size_t next_batch, counted_packets;

    struct ctfp_demux *demux;
    struct ctfp_stream_key key;
    unsigned first_run;
    struct ctfp_span span; /* of the events to hand out */
    bool salvage;
    bool is_counted; /* in the totals */

    struct ctfp_packet *first, *last; /* waiting */
    size_t queued_bytes;
    struct ctfp_packet *spare;

    struct ctfp_packet *packet; /* open */
    bool is_spent;              /* all its events have been decoded */
    bool is_withheld;
    uint64_t withheld_events;
    struct ctfp_decoder start;    /* as it was before the packet's first event; owns nothing */
    struct ctfp_endless *endless; /* if it has no size */

    struct ctfp_time_before before;
    struct ctfp_loss_edge edge; /* the latest time that the stream is known to have reached */
    unsigned diagnoses;
    unsigned resets;     /* that only the times of its events have shown */
    uint64_t run_events; /* decoded in this run */

    /* For the merge. */
    bool is_merging;
    struct ctfp_second second;
    struct ctfp_turn {
        unsigned run;
        struct ctfp_time time;
    } turn;

    struct ctfp_report reports[CTFP_STREAM_REPORTS];
};

static inline struct ctfp_record *ctfp_stream_record(const struct ctfp_stream *stream)
{
    return stream->ready + stream->next_record;
}

/* The field that gives a packet its first time; may be NULL. */
static inline const struct ctfp_field *ctfp_first_stamp(const struct ctfp_stream_class *stream)
{
    const struct ctfp_field *begin = stream->roles[CTFP_ROLE_PACKET_BEGIN];
    return begin ? begin : stream->roles[CTFP_ROLE_TIMESTAMP];
}

/* NULL if memory is short. */
struct ctfp_stream *ctfp_stream_new(const struct ctfp_plan *plan, struct ctfp_stream_key key);
void ctfp_stream_free(struct ctfp_stream *stream);

/* Takes the packet over. */
void ctfp_stream_push(struct ctfp_stream *stream, struct ctfp_packet *packet);

enum ctfp_stream_state {
    CTFP_STREAM_NO_MEMORY,
    CTFP_STREAM_EMPTY,
    CTFP_STREAM_READY
};

/*
 * Makes a report or a record ready, which voids the earlier ones. It goes on to a waiting packet
 * only if `may_open`: between packets, the demux gets a turn to read ahead.
 */
enum ctfp_stream_state ctfp_stream_prepare(struct ctfp_stream *stream, bool may_open);

/* For the open packet. One that is out of turn lies in the past, so narrow times must not go on. */
struct ctfp_time_before ctfp_stream_time_before(const struct ctfp_stream *stream);

/* Of an empty stream: takes the job's batches, and goes on as if it had decoded the chunk. */
void ctfp_stream_take_job(struct ctfp_stream *stream, struct ctfp_job *job);

/*
 * Takes the events up to its decoder's end from another decoder of the same packet, whose `values`
 * change places with its own. Their times must not fall.
 */
void ctfp_stream_take_decoded(struct ctfp_stream *stream, struct ctfp_record *records, size_t count,
                              struct ctfp_buffer *values);

/* Shows a writer what the open packet has given since `start`. */
void ctfp_stream_show_segment(const struct ctfp_stream *stream, bool closes);

/* reports.c, for stream.c and endless.c. Each adds to the stream's reports. */
struct ctfp_loss_edge ctfp_stream_edge(const struct ctfp_stream *stream, uint64_t cycles);
void ctfp_report_arrival(struct ctfp_stream *stream, struct ctfp_loss_edge begin,
                         struct ctfp_loss_edge end);
void ctfp_report_fault(struct ctfp_stream *stream, struct ctfp_loss_edge end);
void ctfp_report_fall(struct ctfp_stream *stream, bool is_reset);

/* Of the bytes that an endless packet has skipped. `resumes` if its events go on after them. */
void ctfp_report_gap(struct ctfp_stream *stream, bool resumes);

#endif
