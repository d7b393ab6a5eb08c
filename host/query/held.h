/* Events and losses that are kept after the reader has moved on. */
#ifndef CTFP_QUERY_HELD_H
#define CTFP_QUERY_HELD_H

#include <ctfprobe/loss.h>

#include "decode/event.h"

/* One block of memory: release it with free(). */
struct ctfp_held {
    struct ctfp_held *next;
    bool is_loss, is_match;
    uint64_t ordinal; /* of an event, among all in the range */
    struct ctfp_event event;
    struct ctfp_origin origin;
    struct ctfp_loss loss;
    uint64_t storage[];
};

/* NULL if memory is short. */
struct ctfp_held *ctfp_hold_event(const struct ctfp_event *event);
struct ctfp_held *ctfp_hold_loss(const struct ctfp_loss *loss);

struct ctfp_queue {
    struct ctfp_held *first, *last;
    uint64_t events, losses, matches;
};

void ctfp_queue_push(struct ctfp_queue *queue, struct ctfp_held *held);

/* NULL if it is empty. */
struct ctfp_held *ctfp_queue_pop(struct ctfp_queue *queue);

#endif
