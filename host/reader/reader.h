/* The handle behind <ctfprobe/reader.h>. */
#ifndef CTFP_READER_READER_H
#define CTFP_READER_READER_H

#include "decode/batch.h"
#include "input/inputs.h"
#include "query/filter.h"
#include "reader/merge.h"

struct ctfp_reader {
    struct ctfp_stream *burst; /* whose records need no merging until `reach`; or NULL */
    size_t reach;
    struct ctfp_event event;
    const struct ctfp_event *shown; /* that, or a copy that the filter held */
    const struct ctfp_loss *loss;
    struct ctfp_record held_record; /* for a batch of such a copy */

    struct ctfp_settings settings;
    unsigned wanted_run;
    bool has_met_wanted_run;
    struct ctfp_inputs inputs;
    struct ctfp_merge merge;
    size_t next_listed_loss;
    struct ctfp_totals totals;

    struct ctfp_workers workers;
    struct ctfp_meter meter;
    struct ctfp_catalog catalog;
    struct ctfp_filter filter;
    ctfp_event_handler *on_hidden; /* or NULL */
    void *hidden_context;
    struct ctfp_time_range range; /* as it was asked for; the streams go by that of `settings` */
    bool wants_tail, is_pairing;
    bool *is_paired;                     /* by class index */
    struct ctfp_span span;               /* the range, while pairing */
    const struct ctfp_clock *span_clock; /* that it is on */

    bool is_cursor;   /* so all of `inputs` but the arena is another reader's */
    bool is_sealed;   /* the classes have been counted on, so there can be no more */
    bool has_printer; /* which has counted on the filters and pairs */
    bool has_no_jobs; /* for tests, which hold them to the careful path */
    bool has_started;
    _Atomic bool is_draining; /* someone reads it to the end, and holds on to what they have read */
    bool has_ended;           /* but the filter may still hold something */
    bool has_failed;
    struct ctfp_message error;
};

/* Makes the reader fail, unless it has already, and returns false. A handler may call it. */
bool ctfp_reader_refuse(ctfp_reader *reader, const char *cause);

/* Whether options and inputs may still be added. If not, the reader has failed. */
bool ctfp_reader_may_add(ctfp_reader *reader);

/* Adds to the words with which a command would read the same. */
void ctfp_note_argument(ctfp_reader *reader, const char *option, const char *value);

/* If an input is a pipe, the reader has failed. */
bool ctfp_reader_can_read_again(ctfp_reader *reader);

/* Sets `catalog`, and `is_sealed`. */
void ctfp_reader_seal(ctfp_reader *reader);

/* As ctfp_reader_next(), but an event comes with those that follow straight on. */
enum ctfp_item ctfp_reader_next_batch(ctfp_reader *reader, struct ctfp_batch *batch);

/* These take batches and losses in order, on the reader's thread. False stops the reading. */
struct ctfp_taker {
    void *context;
    bool (*batch)(void *context, const struct ctfp_batch *batch);
    bool (*loss)(void *context, const struct ctfp_loss *loss);
};

/* Between these two, jobs give events to the consumer where they can. */
void ctfp_reader_attach(ctfp_reader *reader, const struct ctfp_consumer *consumer);
void ctfp_reader_detach(ctfp_reader *reader);

/* Reads to the end. `consumer` may be all zeros. False if the reader has failed. */
bool ctfp_reader_drain(ctfp_reader *reader, const struct ctfp_taker *taker,
                       const struct ctfp_consumer *consumer);

/* Stores an index beside each large stream in and below a folder, where that can be done. */
void ctfp_store_indexes(const char *folder);

/* Back to before the first ctfp_reader_next(). */
void ctfp_reader_rewind(ctfp_reader *reader);

/* query.c. Whether filters and pairs may still be added. If not, the reader has failed. */
bool ctfp_reader_may_select(ctfp_reader *reader);

/* Runs a step within the reader's arena. One that returns false has set `error`. */
bool ctfp_reader_compile(ctfp_reader *reader, bool (*step)(ctfp_reader *reader, void *request),
                         void *request);

/* grouping.c. Takes each item that the reader gives, and returns it, or else CTFP_FAILED. */
enum ctfp_item ctfp_grouping_take(ctfp_reader *reader, enum ctfp_item item,
                                  const struct ctfp_batch *batch);

/* pairing.c */
void ctfp_pairing_start(ctfp_reader *reader);
void ctfp_pairing_rewind(ctfp_reader *reader);
void ctfp_pairing_free(ctfp_reader *reader);

/* The stream that has just had a loss, and that loss with its end if need be. NULL if none has. */
const struct ctfp_stream *ctfp_place_loss(const ctfp_reader *reader, struct ctfp_loss *loss);

/* Takes each item on its way to the filter. False if it lies outside the range. */
bool ctfp_pairing_take(ctfp_reader *reader, enum ctfp_item item);

/* As ctfp_filter_batch() in place, but they are paired on the way. */
size_t ctfp_pairing_filter(ctfp_reader *reader, const struct ctfp_batch *batch,
                           struct ctfp_record *passed);

/* The event with this ordinal has come out of the filter. */
void ctfp_pairing_choose(ctfp_reader *reader, uint64_t ordinal);

#endif
