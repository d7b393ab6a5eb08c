#include "query/excerpt.h"

#include <stdlib.h>

static bool push(struct ctfp_queue *queue, struct ctfp_held *held, uint64_t ordinal, bool is_match)
{
    if (!held)
        return false;
    held->ordinal = ordinal;
    held->is_match = is_match;
    ctfp_queue_push(queue, held);
    return true;
}

static bool keep(struct ctfp_recent *recent, struct ctfp_held *held)
{
    bool good = push(&recent->queue, held, ++recent->count, false);
    if (recent->queue.events + recent->queue.losses > recent->most)
        free(ctfp_queue_pop(&recent->queue));
    return good;
}

bool ctfp_recent_events(struct ctfp_recent *recent, const struct ctfp_batch *batch, size_t first,
                        size_t end)
{
    size_t kept = (size_t)CTFP_MIN(end - first, recent->most);
    recent->count += end - first - kept;
    for (size_t i = end - kept; i < end; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        if (!keep(recent, ctfp_hold_event(&event)))
            return false;
    }
    return true;
}

bool ctfp_recent_loss(struct ctfp_recent *recent, const struct ctfp_loss *loss)
{
    return keep(recent, ctfp_hold_loss(loss));
}

bool ctfp_excerpt_add(struct ctfp_queue *excerpt, const struct ctfp_recent *recent,
                      const struct ctfp_event *event)
{
    for (const struct ctfp_held *held = recent->queue.first; held; held = held->next)
        if ((!excerpt->first || held->ordinal > excerpt->last->ordinal) &&
            !push(excerpt,
                  held->is_loss ? ctfp_hold_loss(&held->loss) : ctfp_hold_event(&held->event),
                  held->ordinal, false))
            return false;
    return push(excerpt, ctfp_hold_event(event), recent->count + 1, true);
}

void ctfp_queue_free(struct ctfp_queue *queue)
{
    while (queue->first)
        free(ctfp_queue_pop(queue));
}
