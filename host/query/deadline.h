/* Holds the starts of one pair to a longest latency. */
#ifndef CTFP_QUERY_DEADLINE_H
#define CTFP_QUERY_DEADLINE_H

#include "query/matcher.h"

struct ctfp_deadline {
    uint64_t longest; /* in the pair's unit */

    /* Starts that are known to wait longer. With no end, a wait is for as long as it was watched.
     */
    uint64_t missed;
    struct ctfp_match first_missed;
    bool first_has_end;

    /* The others. Those with no end are open, and a pair that may be two halves is uncertain. */
    uint64_t met, open, uncertain;
    struct ctfp_match first_open;
};

/* Within ctfp_arena_try(). NULL sets `error`. */
struct ctfp_deadline *ctfp_deadline_new(struct ctfp_arena *arena, const struct ctfp_pair *pair,
                                        const struct ctfp_moment *longest,
                                        struct ctfp_message *error);

/* Takes each verdict that counts. */
void ctfp_deadline_add(struct ctfp_deadline *deadline, struct ctfp_matcher *matcher,
                       const struct ctfp_verdict *verdict);

#endif
