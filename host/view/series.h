/* The slices of one measure in one section. They are in order, and no two share a tick. */
#ifndef CTFP_VIEW_SERIES_H
#define CTFP_VIEW_SERIES_H

#include "base/buffer.h"
#include "view/slice.h"

enum {
    CTFP_FINEST_SHARE =
        13 /* a slice is at most 2^-13 of the time before it, and so below a pixel */
};

struct ctfp_series {
    uint64_t section;
    uint32_t measure;
    uint64_t count; /* of events */
    struct ctfp_buffer slices;
};

/* How far slices are joined. */
struct ctfp_grain {
    uint64_t weight; /* the most that one may have */
    unsigned share;  /* as above */
    uint64_t fence;  /* none has ticks both before this and from this on */
};

/* These four take NULL for a series with no slices. */
static inline size_t ctfp_series_length(const struct ctfp_series *series)
{
    return series ? series->slices.size / ctfp_slice_size(series->measure) : 0;
}

static inline uint64_t ctfp_series_count(const struct ctfp_series *series)
{
    return series ? series->count : 0;
}

/* The index of the first slice that does not end before the tick. */
size_t ctfp_series_find(const struct ctfp_series *series, uint64_t tick);

/* The index after the last slice that does not start after the tick. */
size_t ctfp_series_end(const struct ctfp_series *series, uint64_t tick);

/* It has only ctfp_slice_size() bytes. */
static inline struct ctfp_slice *ctfp_series_at(const struct ctfp_series *series, size_t index)
{
    return (void *)(series->slices.data + index * ctfp_slice_size(series->measure));
}

/* The tick of its last event. It must have one. */
static inline uint64_t ctfp_series_last(const struct ctfp_series *series)
{
    return ctfp_series_at(series, ctfp_series_length(series) - 1)->last;
}

/* The events in the slices from one index up to another. */
uint64_t ctfp_series_sum(const struct ctfp_series *series, size_t from, size_t to);

/* Anywhere, but quickest at the end. False if memory is short. */
bool ctfp_series_add(struct ctfp_series *series, const struct ctfp_slice *slice,
                     const struct ctfp_grain *grain);

void ctfp_series_coarsen(struct ctfp_series *series, const struct ctfp_grain *grain);

/* Drops the slices from a fence on. */
void ctfp_series_cut(struct ctfp_series *series, uint64_t fence);

#endif
