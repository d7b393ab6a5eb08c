/* An expression of --where as a condition of a probe: values under a mask, and ranges. */
#ifndef CTFP_QUERY_PATTERN_H
#define CTFP_QUERY_PATTERN_H

#include "query/where.h"

enum {
    CTFP_PATTERN_WORDS = 16
};

/* Of the bits of a payload, lowest first, as in "Conditions" of docs/wire-format.md. */
struct ctfp_pattern {
    uint32_t value[CTFP_PATTERN_WORDS];
    uint32_t mask[CTFP_PATTERN_WORDS];
    uint32_t joins[CTFP_PATTERN_WORDS];
};

enum ctfp_pattern_outcome {
    CTFP_PATTERN_REFUSED,
    CTFP_PATTERN_NEVER, /* no payload meets the expression */
    CTFP_PATTERN_MADE,
};

/* False if it fits every payload. */
bool ctfp_pattern_tests_bits(const struct ctfp_pattern *pattern);
bool ctfp_pattern_has_ranges(const struct ctfp_pattern *pattern);

/*
 * Makes the pattern that fits exactly the payloads for which all of `bound` hold, within their
 * first `bits`. If there is none, it sets `error` to the part of the expression that is in the way.
 */
enum ctfp_pattern_outcome ctfp_pattern_make(struct ctfp_pattern *pattern,
                                            struct ctfp_term *const *bound, size_t count,
                                            unsigned bits, struct ctfp_message *error);

#endif
