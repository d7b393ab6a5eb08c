/* A range of time, and what it comes to on one clock. */
#ifndef CTFP_QUERY_SPAN_H
#define CTFP_QUERY_SPAN_H

#include <ctfprobe/loss.h>
#include <ctfprobe/query.h>

#include "model/clock.h"

struct ctfp_time_range {
    bool has_begin, has_end;
    struct ctfp_moment begin, end;
};

/* The cycles from `first` to `last`; none if `first` is the greater. */
struct ctfp_span {
    uint64_t first, last;
};

/* With no clock, which is NULL, any bound leaves nothing. */
struct ctfp_span ctfp_span_on(const struct ctfp_time_range *range, const struct ctfp_clock *clock);

static inline bool ctfp_span_is_all(struct ctfp_span span)
{
    return span.first == 0 && span.last == UINT64_MAX;
}

/* Whether any of a loss may lie within the span. */
bool ctfp_span_meets(struct ctfp_span span, const struct ctfp_loss *loss);

#endif
