/* An expression of --where as a value under a mask, which is all that a probe can compare. */
#ifndef CTFP_QUERY_PATTERN_H
#define CTFP_QUERY_PATTERN_H

#include "query/where.h"

enum {
    CTFP_PATTERN_WORDS = 16
};

/* Of the bits of a payload, lowest first. */
struct ctfp_pattern {
    uint32_t value[CTFP_PATTERN_WORDS];
    uint32_t mask[CTFP_PATTERN_WORDS];
};

/*
 * Makes the pattern that fits exactly the payloads for which `bound` holds, within their first
 * `bits`. If there is none, it sets `error` to the part of the expression that is in the way.
 */
bool ctfp_pattern_make(struct ctfp_pattern *pattern, struct ctfp_term *bound, unsigned bits,
                       struct ctfp_message *error);

#endif
