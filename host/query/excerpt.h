/* Keeps the latest events and losses, so that an event can be shown with what led up to it. */
#ifndef CTFP_QUERY_EXCERPT_H
#define CTFP_QUERY_EXCERPT_H

#include "decode/batch.h"
#include "query/held.h"

/* The ordinal of each that is held counts events and losses alike. */
struct ctfp_recent {
    uint64_t most;
    struct ctfp_queue queue;
    uint64_t count; /* of all that it has been given */
};

/* These return false if memory is short. The events are those from `first` up to `end`. */
bool ctfp_recent_events(struct ctfp_recent *recent, const struct ctfp_batch *batch, size_t first,
                        size_t end);
bool ctfp_recent_loss(struct ctfp_recent *recent, const struct ctfp_loss *loss);

/*
 * Adds to `excerpt` those of the recent ones that it lacks, and then the event, as a match. That is
 * the one to be given next.
 */
bool ctfp_excerpt_add(struct ctfp_queue *excerpt, const struct ctfp_recent *recent,
                      const struct ctfp_event *event);

void ctfp_queue_free(struct ctfp_queue *queue);

#endif
