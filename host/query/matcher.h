/* Matches the starts and ends of one pair as they come, in bounded memory. */
#ifndef CTFP_QUERY_MATCHER_H
#define CTFP_QUERY_MATCHER_H

#include <ctfprobe/loss.h>

#include "query/catalog.h"

/* When an event was. */
struct ctfp_instant {
    uint64_t cycles;
    struct ctfp_time time;
    unsigned run;
};

struct ctfp_match {
    struct ctfp_instant start, end;
    uint64_t latency; /* in cycles of the pair's clock, or in nanoseconds if it has none */
    uint64_t key;     /* an integer of up to 64 bits is itself; anything else, a hash */
};

enum {
    CTFP_OPEN_STARTS = 1 << 16
}; /* a start is given up after this many later ones */

struct ctfp_matcher {
    const struct ctfp_pair *pair;
    struct ctfp_open_start *starts; /* a ring, in order of arrival */
    struct ctfp_bucket *buckets;
    uint64_t start_count;
    uint64_t era; /* how many losses and runs there have been */
    unsigned run;

    uint64_t open;        /* starts that have no end yet */
    uint64_t unanswered;  /* starts that were given up */
    uint64_t interrupted; /* starts whose end may have been lost */
    uint64_t unasked;     /* ends with no start */
};

void ctfp_matcher_init(struct ctfp_matcher *matcher, const struct ctfp_pair *pair,
                       struct ctfp_arena *arena);

/* True if the event ends a pair. */
bool ctfp_matcher_event(struct ctfp_matcher *matcher, const struct ctfp_event *event,
                        struct ctfp_match *match);

/* No pair reaches across a loss, for its real end may be among what is gone. */
void ctfp_matcher_loss(struct ctfp_matcher *matcher, const struct ctfp_loss *loss);

static inline struct ctfp_instant ctfp_instant_of(const struct ctfp_event *event)
{
    struct ctfp_instant instant = {.cycles = event->cycles, .run = event->origin->run};
    ctfp_event_time(event, &instant.time);
    return instant;
}

#endif
