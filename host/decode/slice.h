/* Events that follow each other and come from one packet: the unit of work in bulk. */
#ifndef CTFP_DECODE_SLICE_H
#define CTFP_DECODE_SLICE_H

#include "decode/decoder.h"
#include "decode/event.h"

struct ctfp_slice {
    const struct ctfp_record *records;
    size_t count; /* at least 1 */
    const uint64_t *values;
    struct ctfp_origin origin;
    bool is_absorbed;
};

/*
 * For work that does not depend on the order of events: it sees a packet's on the thread that
 * decoded them, while they are in its cache, and with no origin. If it returns true, their slices
 * come later marked as absorbed. It must keep what each thread does apart.
 */
struct ctfp_absorber {
    bool (*absorb)(void *context, unsigned thread, const struct ctfp_slice *slice);
    void *context;
};

CTFP_INLINE struct ctfp_event ctfp_slice_event(const struct ctfp_slice *slice, size_t index)
{
    const struct ctfp_record *record = &slice->records[index];
    return (struct ctfp_event){record->event, record->cycles, slice->values + record->first_value,
                               &slice->origin, record->bits};
}

/* `record` is room for what the slice points to. */
static inline struct ctfp_slice ctfp_slice_of(const struct ctfp_event *event,
                                              struct ctfp_record *record)
{
    *record = (struct ctfp_record){event->class, event->cycles, 0, event->bits};
    return (struct ctfp_slice){record, 1, event->values, *event->origin, false};
}

#endif
