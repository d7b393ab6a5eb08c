/* Merges the streams of all demuxes: by run, and within a run by time. */
#ifndef CTFP_READER_MERGE_H
#define CTFP_READER_MERGE_H

#include "reader/demux.h"

struct ctfp_merge {
    struct ctfp_stream *current; /* whose item was handed out last; it is not in the heap */
    struct ctfp_buffer heap;     /* the other streams that have an item ready */
    struct ctfp_buffer
        demuxes;  /* only those of each recording's current folder that are not over */
    unsigned run; /* of the latest item */
    bool has_begun;

    const struct ctfp_demux_spec *specs;
    size_t spec_count;
    struct ctfp_recording *recordings;
    const struct ctfp_settings *settings;
    struct ctfp_totals *totals;
};

/* Keeps the specs, which are by recording and run. False if memory is short; free it either way.
 */
bool ctfp_merge_init(struct ctfp_merge *merge, const struct ctfp_demux_spec *specs, size_t count,
                     const struct ctfp_settings *settings, struct ctfp_totals *totals);
void ctfp_merge_free(struct ctfp_merge *merge);

/*
 * Sets `current` to the stream whose ready item comes next, or to NULL at the end. The caller takes
 * that item, by moving the stream's index on, before it calls again. False sets `error`.
 */
bool ctfp_merge_next(struct ctfp_merge *merge, struct ctfp_message *error);

/*
 * If the current stream's ready item is an event: the index of its first record that must wait for
 * another stream, or else its count of records. Those before may be taken without asking again.
 */
size_t ctfp_merge_reach(struct ctfp_merge *merge);

/* For the current stream's report of a reset: whether another stream has told of it already. */
bool ctfp_merge_repeats_reset(struct ctfp_merge *merge);

void ctfp_merge_cancel_jobs(struct ctfp_merge *merge);

#endif
