/* Events in bulk, and those who take them. */
#ifndef CTFP_DECODE_BATCH_H
#define CTFP_DECODE_BATCH_H

#include "base/bitmap.h"
#include "decode/event.h"
#include "decode/packed.h"

/* Events of one packet, in order, as rows. */
struct ctfp_batch {
    const struct ctfp_record *records;
    size_t count; /* at least 1 */
    const uint64_t *values;
    struct ctfp_origin origin;
    bool is_consumed; /* by a job, so that it only marks its place in time */
};

/*
 * What jobs do with the events that pass the filter, while their bytes are in the cache. Each adds
 * them to a result of its own, and the reader's thread commits that or drops it.
 */
struct ctfp_consumer {
    void *context;
    bool needs_order; /* so it is used only while there is nothing to merge */

    /* Any thread empties `*result`, or makes one if that is NULL. False if memory is short. */
    bool (*start)(void *context, void **result);
    /* With no `add_packed`, or if it returns false and adds nothing, `add` gets the rows. */
    bool (*add_packed)(void *result, struct ctfp_packed *packed);
    /* The bytes that the result has grown by; SIZE_MAX if the events must come in order instead. */
    size_t (*add)(void *result, const struct ctfp_batch *batch);
    bool (*commit)(void *context, void *result); /* false if memory is short */
    void (*release)(void *result);
    size_t (*size)(const void *result); /* as `add` gives it; NULL if `add_packed` adds none */
    /*
     * May be NULL. After `add_packed`, adds to `kept` those of the events that `passed` which the
     * reader's thread is to see all the same, with their values.
     */
    void (*keep)(void *result, const struct ctfp_bitmap *passed, struct ctfp_bitmap *kept);
};

CTFP_INLINE struct ctfp_event ctfp_batch_event(const struct ctfp_batch *batch, size_t index)
{
    const struct ctfp_record *record = &batch->records[index];
    return (struct ctfp_event){record->event, record->cycles, batch->values + record->first_value,
                               &batch->origin, record->bits};
}

/* `record` is room for what the batch points to. */
static inline struct ctfp_batch ctfp_batch_of(const struct ctfp_event *event,
                                              struct ctfp_record *record)
{
    *record = (struct ctfp_record){event->class, event->cycles, 0, event->bits};
    return (struct ctfp_batch){record, 1, event->values, *event->origin, false};
}

#endif
