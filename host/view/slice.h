/* A slice stands for the events of one measure in a stretch of ticks. */
#ifndef CTFP_VIEW_SLICE_H
#define CTFP_VIEW_SLICE_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

/* Which events a slice counts. */
enum {
    CTFP_MEASURE_ALL,
    CTFP_MEASURE_DOUBTFUL,
    CTFP_MEASURE_LANE,             /* plus a class's index */
    CTFP_MEASURE_VALUES = 1 << 30, /* plus a number for a field or a pair */
};

struct ctfp_slice {
    uint64_t first, last; /* the ticks of its first event and its last */
    uint64_t count;
    uint32_t measure;
    uint32_t weight; /* about how many events of any kind must be read to get its own */

    /* From CTFP_MEASURE_VALUES on. Values are unsigned numbers that are in their order. */
    uint64_t low, high, earliest, latest;
    uint64_t low_at, high_at; /* the first tick with each */
};

/* As much of a slice as is kept. */
static inline size_t ctfp_slice_size(uint32_t measure)
{
    return measure >= CTFP_MEASURE_VALUES ? sizeof(struct ctfp_slice)
                                          : offsetof(struct ctfp_slice, low);
}

static inline struct ctfp_slice ctfp_slice_of(uint32_t measure, uint64_t tick, uint64_t value)
{
    return (struct ctfp_slice){tick, tick, 1, measure, 1, value, value, value, value, tick, tick};
}

CTFP_INLINE void ctfp_slice_join(struct ctfp_slice *slice, const struct ctfp_slice *other)
{
    if (slice->measure >= CTFP_MEASURE_VALUES) {
        if (other->low < slice->low ||
            (other->low == slice->low && other->low_at < slice->low_at)) {
            slice->low = other->low;
            slice->low_at = other->low_at;
        }
        if (other->high > slice->high ||
            (other->high == slice->high && other->high_at < slice->high_at)) {
            slice->high = other->high;
            slice->high_at = other->high_at;
        }
        slice->earliest = other->first < slice->first ? other->earliest : slice->earliest;
        slice->latest = other->last >= slice->last ? other->latest : slice->latest;
    }
    slice->first = CTFP_MIN(slice->first, other->first);
    slice->last = CTFP_MAX(slice->last, other->last);
    slice->count += other->count;
    slice->weight += CTFP_MIN(other->weight, UINT32_MAX - slice->weight);
}

#endif
