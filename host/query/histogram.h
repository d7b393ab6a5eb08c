/* Counts of 64-bit values in bounded memory: exact below 4,096, and to 1 in 2,048 above. */
#ifndef CTFP_QUERY_HISTOGRAM_H
#define CTFP_QUERY_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum {
    CTFP_HISTOGRAM_BITS = 11,
    CTFP_HISTOGRAM_BUCKETS = (64 - CTFP_HISTOGRAM_BITS + 1) << CTFP_HISTOGRAM_BITS,
    CTFP_MOST_BARS = 66,
};

struct ctfp_histogram {
    uint64_t count, least, most;
    double sum;
    uint64_t buckets[CTFP_HISTOGRAM_BUCKETS];
};

void ctfp_histogram_add(struct ctfp_histogram *histogram, uint64_t value);

/* The bucket that has a value, and the greatest value in a bucket. */
size_t ctfp_histogram_bucket(uint64_t value);
uint64_t ctfp_histogram_top(size_t bucket);

/* How many of the values a percentile must cover. */
static inline uint64_t ctfp_percentile_rank(uint64_t count, unsigned thousandths)
{
    return count / 1000 * thousandths + (count % 1000 * thousandths + 999) / 1000;
}

/* The least value that so many thousandths of them do not pass; never too low. */
uint64_t ctfp_histogram_percentile(const struct ctfp_histogram *histogram, unsigned thousandths);

struct ctfp_bar {
    uint64_t low, high, count;
};

/* Up to about twenty of equal width; or, if the values spread far, one for each power of two. */
size_t ctfp_histogram_bars(const struct ctfp_histogram *histogram,
                           struct ctfp_bar bars[CTFP_MOST_BARS]);

#endif
