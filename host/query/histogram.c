#include "query/histogram.h"

#include <stdbool.h>

#include "base/compiler.h"

enum {
    EQUAL_BARS = 20,
    WIDE_SPREAD = 16
};

static unsigned bit_length(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* How many low bits a value's bucket ignores. */
static unsigned blur_of(uint64_t value)
{
    return bit_length(value >> CTFP_HISTOGRAM_BITS | 1) - 1;
}

size_t ctfp_histogram_bucket(uint64_t value)
{
    return ((size_t)blur_of(value) << CTFP_HISTOGRAM_BITS) + (size_t)(value >> blur_of(value));
}

uint64_t ctfp_histogram_top(size_t bucket)
{
    unsigned blur = (unsigned)CTFP_MAX(bucket >> CTFP_HISTOGRAM_BITS, 1) - 1;
    return ((uint64_t)(bucket - ((size_t)blur << CTFP_HISTOGRAM_BITS) + 1) << blur) - 1;
}

void ctfp_histogram_add(struct ctfp_histogram *histogram, uint64_t value)
{
    histogram->least = histogram->count++ ? CTFP_MIN(histogram->least, value) : value;
    histogram->most = CTFP_MAX(histogram->most, value);
    histogram->sum += (double)value;
    histogram->buckets[ctfp_histogram_bucket(value)]++;
}

uint64_t ctfp_histogram_percentile(const struct ctfp_histogram *histogram, unsigned thousandths)
{
    uint64_t rank = ctfp_percentile_rank(histogram->count, thousandths);
    size_t bucket = ctfp_histogram_bucket(histogram->least);
    for (uint64_t seen = histogram->buckets[bucket]; seen < rank;)
        seen += histogram->buckets[++bucket];
    return CTFP_MIN(ctfp_histogram_top(bucket), histogram->most);
}

/* A bar's edges are multiples of a power of two, so that no bucket lies across one. */
size_t ctfp_histogram_bars(const struct ctfp_histogram *histogram,
                           struct ctfp_bar bars[CTFP_MOST_BARS])
{
    if (histogram->count == 0)
        return 0;
    unsigned shift = blur_of(histogram->most);
    while ((histogram->most >> shift) - (histogram->least >> shift) >= EQUAL_BARS)
        shift++;
    uint64_t median = ctfp_histogram_percentile(histogram, 500);
    bool doubles = shift > 1 && histogram->most / WIDE_SPREAD > median;

    size_t count = 0;
    size_t bucket = ctfp_histogram_bucket(histogram->least);
    for (uint64_t low = histogram->least;; low = bars[count - 1].high + 1) {
        unsigned width = doubles ? CTFP_MAX(bit_length(low), 1U) - 1 : shift;
        struct ctfp_bar *bar = &bars[count++];
        *bar = (struct ctfp_bar){low, low | ((UINT64_C(1) << width) - 1), 0};
        for (; bucket <= ctfp_histogram_bucket(bar->high); bucket++)
            bar->count += histogram->buckets[bucket];
        if (bar->high >= histogram->most) {
            bar->high = histogram->most;
            return count;
        }
    }
}
