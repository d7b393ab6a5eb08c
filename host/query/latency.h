/* The figures of one pair: the matcher's verdicts on the starts that the filters choose. */
#ifndef CTFP_QUERY_LATENCY_H
#define CTFP_QUERY_LATENCY_H

#include "query/filter.h"
#include "query/histogram.h"
#include "query/matcher.h"

struct ctfp_latency {
    struct ctfp_matcher matcher;
    const struct ctfp_filter *filter;

    /* Verdicts on events that the filter may still hold. Those before `next_deferred` are spent. */
    struct ctfp_buffer deferred;
    size_t next_deferred;

    uint64_t counts[CTFP_OPEN]; /* by outcome */
    uint64_t disputed;          /* of the pairs that count */
    uint64_t shifted; /* of the uncertain ones, those that follow a start that was never answered */
    struct ctfp_match worst;
    struct ctfp_histogram histogram;
    struct ctfp_deadline *deadline; /* may be NULL */

    /* For printers that show each pair: the latest that were counted. */
    bool keeps_matches, has_shown_matches;
    struct ctfp_buffer matches;
};

/* Within ctfp_arena_try(). */
struct ctfp_latency *ctfp_latency_new(struct ctfp_arena *arena, const struct ctfp_pair *pair,
                                      const struct ctfp_filter *filter);
void ctfp_latency_free(struct ctfp_latency *latency);

/* The event with this ordinal has come out of the filter. */
void ctfp_latency_choose(struct ctfp_latency *latency, uint64_t ordinal);

/* Call before reading the figures, and to start again. False if memory was short. */
bool ctfp_latency_settle(struct ctfp_latency *latency);

/* How many of the pairs that count the other rule would measure differently. */
uint64_t ctfp_latency_disputed(const struct ctfp_latency *latency);

/* What a reader of the figures must be told, in words that every format shares. */
struct ctfp_remarks {
    char lines[3][CTFP_CAUSE_SIZE];
    size_t count;
};

struct ctfp_remarks ctfp_latency_remarks(const struct ctfp_latency *latency);

/* The pair that was counted after `index` others, or else the next that is kept. NULL if none is.
 */
const struct ctfp_match *ctfp_latency_next_match(struct ctfp_latency *latency, uint64_t *index);

#endif
