#include "view/series.h"

#include <string.h>

#include "base/search.h"

size_t ctfp_series_find(const struct ctfp_series *series, uint64_t tick)
{
    if (!series)
        return 0;
    return ctfp_count_below(series->slices.data, ctfp_series_length(series),
                            ctfp_slice_size(series->measure), offsetof(struct ctfp_slice, last),
                            tick);
}

size_t ctfp_series_end(const struct ctfp_series *series, uint64_t tick)
{
    size_t at = ctfp_series_find(series, tick);
    return at + (at < ctfp_series_length(series) && ctfp_series_at(series, at)->first <= tick);
}

uint64_t ctfp_series_sum(const struct ctfp_series *series, size_t from, size_t to)
{
    uint64_t sum = 0;
    for (; from < to; from++)
        sum += ctfp_series_at(series, from)->count;
    return sum;
}

/* Rare events keep a slice each, so that they can be drawn at any zoom without being read. */
static bool is_short(const struct ctfp_series *series, const struct ctfp_grain *grain)
{
    return ctfp_series_length(series) < (size_t)1 << grain->share;
}

static bool may_join(const struct ctfp_slice *a, const struct ctfp_slice *b, uint64_t extent,
                     const struct ctfp_grain *grain)
{
    return (uint64_t)a->weight + b->weight <= grain->weight &&
           b->last - a->first <= extent >> grain->share &&
           (a->first < grain->fence) == (b->last < grain->fence);
}

/* The slice takes the place of those from `from` up to `to`. There is room for one more. */
static void replace(struct ctfp_series *series, size_t from, size_t to,
                    const struct ctfp_slice *slice)
{
    size_t size = ctfp_slice_size(series->measure), later = ctfp_series_length(series) - to;
    memmove(ctfp_series_at(series, from + 1), ctfp_series_at(series, to), later * size);
    memcpy(ctfp_series_at(series, from), slice, size);
    series->slices.size = (from + 1 + later) * size;
}

bool ctfp_series_add(struct ctfp_series *series, const struct ctfp_slice *slice,
                     const struct ctfp_grain *grain)
{
    if (!ctfp_buffer_reserve(&series->slices, sizeof *slice))
        return false;
    series->count += slice->count;
    size_t length = ctfp_series_length(series);
    struct ctfp_slice *last = length ? ctfp_series_at(series, length - 1) : NULL;
    if (!last || last->last < slice->first) {
        if (last && !is_short(series, grain) &&
            may_join(last, slice, slice->last - ctfp_series_at(series, 0)->first, grain))
            ctfp_slice_join(last, slice);
        else
            replace(series, length, length, slice);
        return true;
    }
    size_t from = ctfp_series_find(series, slice->first), to = from + 1;
    struct ctfp_slice *met = ctfp_series_at(series, from);
    if (met->first > slice->last) {
        replace(series, from, from, slice);
        return true;
    }
    struct ctfp_slice joined = {0};
    memcpy(&joined, met, ctfp_slice_size(series->measure));
    for (; to < length && ctfp_series_at(series, to)->first <= slice->last; to++)
        ctfp_slice_join(&joined, ctfp_series_at(series, to));
    ctfp_slice_join(&joined, slice);
    replace(series, from, to, &joined);
    return true;
}

void ctfp_series_coarsen(struct ctfp_series *series, const struct ctfp_grain *grain)
{
    if (is_short(series, grain))
        return;
    size_t length = ctfp_series_length(series), size = ctfp_slice_size(series->measure), kept = 0;
    uint64_t extent = ctfp_series_at(series, length - 1)->last - ctfp_series_at(series, 0)->first;
    for (size_t i = 1; i < length; i++) {
        const struct ctfp_slice *slice = ctfp_series_at(series, i);
        if (may_join(ctfp_series_at(series, kept), slice, extent, grain))
            ctfp_slice_join(ctfp_series_at(series, kept), slice);
        else
            memmove(ctfp_series_at(series, ++kept), slice, size);
    }
    series->slices.size = (kept + 1) * size;
}

void ctfp_series_cut(struct ctfp_series *series, uint64_t fence)
{
    size_t kept = ctfp_series_find(series, fence);
    series->count -= ctfp_series_sum(series, kept, ctfp_series_length(series));
    series->slices.size = kept * ctfp_slice_size(series->measure);
}
