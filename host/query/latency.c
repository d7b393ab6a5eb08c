#include "query/latency.h"

#include <inttypes.h>

#include "query/deadline.h"
#include "query/latency_groups.h"

enum {
    SPARE_DEFERRED = 1024
};

CTFP_NOINLINE static void keep_match(struct ctfp_latency *latency,
                                     const struct ctfp_verdict *verdict, bool is_worst)
{
    struct ctfp_matcher *matcher = &latency->matcher;
    struct ctfp_match match = ctfp_match_of(matcher, verdict);
    latency->worst = is_worst ? match : latency->worst;
    if (!latency->keeps_matches)
        return;
    latency->matches.size = latency->has_shown_matches ? 0 : latency->matches.size;
    latency->has_shown_matches = false;
    matcher->has_failed |= !ctfp_buffer_append(&latency->matches, &match, sizeof match);
}

CTFP_INLINE void count(struct ctfp_latency *latency, const struct ctfp_verdict *verdict)
{
    latency->counts[verdict->outcome]++;
    latency->shifted += verdict->outcome == CTFP_UNCERTAIN && verdict->is_shifted;
    if (CTFP_UNLIKELY(latency->deadline))
        ctfp_deadline_add(latency->deadline, &latency->matcher, verdict);
    if (verdict->outcome != CTFP_PAIRED)
        return;
    uint64_t length = ctfp_latency_of(&latency->matcher, verdict);
    bool is_worst = latency->histogram.count == 0 || length > latency->worst.latency;
    latency->disputed += verdict->is_disputed;
    if (CTFP_UNLIKELY(is_worst || latency->keeps_matches))
        keep_match(latency, verdict, is_worst);
    ctfp_histogram_add(&latency->histogram, length);
    if (CTFP_UNLIKELY(verdict->group))
        ctfp_latency_groups_add(latency->matcher.pair->groups, verdict->group, length);
}

/* Keeps only the verdicts on events that the filter does hold. */
static void prune(struct ctfp_latency *latency)
{
    struct ctfp_verdict *deferred = CTFP_ITEMS(latency->deferred, struct ctfp_verdict);
    size_t end = CTFP_ITEM_COUNT(latency->deferred, struct ctfp_verdict);
    size_t at = latency->next_deferred, kept = 0;
    const struct ctfp_queue *queues[] = {&latency->filter->kept, &latency->filter->waiting};
    for (size_t i = 0; i < CTFP_COUNT(queues); i++)
        for (const struct ctfp_held *held = queues[i]->first; held; held = held->next)
            for (; at < end && deferred[at].ordinal <= held->ordinal; at++)
                if (deferred[at].ordinal == held->ordinal)
                    deferred[kept++] = deferred[at];
    latency->deferred.size = kept * sizeof *deferred;
    latency->next_deferred = 0;
}

/* False if the filter cannot be holding its event. */
CTFP_NOINLINE static bool defer(struct ctfp_latency *latency, const struct ctfp_verdict *verdict)
{
    uint64_t held = latency->filter->kept.events + latency->filter->waiting.events;
    if (!verdict->ordinal || !held)
        return false;
    if (CTFP_ITEM_COUNT(latency->deferred, struct ctfp_verdict) > 4 * held + SPARE_DEFERRED)
        prune(latency);
    latency->matcher.has_failed |=
        !ctfp_buffer_append(&latency->deferred, verdict, sizeof *verdict);
    return true;
}

static bool take_verdict(void *latency, const struct ctfp_verdict *verdict)
{
    if (!verdict->is_chosen)
        return defer(latency, verdict);
    count(latency, verdict);
    return true;
}

struct ctfp_latency *ctfp_latency_new(struct ctfp_arena *arena, const struct ctfp_pair *pair,
                                      const struct ctfp_filter *filter)
{
    struct ctfp_latency *latency = CTFP_NEW(arena, struct ctfp_latency);
    latency->filter = filter;
    ctfp_matcher_init(&latency->matcher, pair, arena, take_verdict, latency);
    return latency;
}

void ctfp_latency_free(struct ctfp_latency *latency)
{
    ctfp_latency_groups_free(latency->matcher.pair->groups);
    ctfp_matcher_free(&latency->matcher);
    ctfp_buffer_free(&latency->deferred);
    ctfp_buffer_free(&latency->matches);
}

void ctfp_latency_choose(struct ctfp_latency *latency, uint64_t ordinal)
{
    const struct ctfp_verdict *deferred = CTFP_ITEMS(latency->deferred, struct ctfp_verdict);
    size_t end = CTFP_ITEM_COUNT(latency->deferred, struct ctfp_verdict);
    for (size_t *at = &latency->next_deferred; *at < end && deferred[*at].ordinal <= ordinal; ++*at)
        if (deferred[*at].ordinal == ordinal)
            count(latency, &deferred[*at]);
    ctfp_matcher_choose(&latency->matcher, ordinal);
}

bool ctfp_latency_settle(struct ctfp_latency *latency)
{
    ctfp_matcher_end(&latency->matcher, CTFP_INTERRUPTED);
    ctfp_matcher_flush(&latency->matcher);
    latency->deferred.size = latency->next_deferred = 0;
    struct ctfp_latency_groups *groups = latency->matcher.pair->groups;
    return !latency->matcher.has_failed && (!groups || ctfp_latency_groups_finish(groups));
}

uint64_t ctfp_latency_disputed(const struct ctfp_latency *latency)
{
    return CTFP_MIN(latency->disputed + latency->matcher.late_disputes, latency->histogram.count);
}

struct ctfp_remarks ctfp_latency_remarks(const struct ctfp_latency *latency)
{
    const struct ctfp_pair *pair = latency->matcher.pair;
    struct ctfp_remarks remarks = {0};
    uint64_t unsure = latency->counts[CTFP_UNCERTAIN] - latency->shifted;
    uint64_t disputed = ctfp_latency_disputed(latency);
    if (unsure)
        ctfp_line_add(
            remarks.lines[remarks.count++],
            "%" PRIu64 " pair%s left out, since the end may answer a start that the trace "
            "lacks or --where hides; %s",
            unsure, CTFP_PLURAL(unsure),
            pair->within
                ? "no pause was longer than --pair-within, or some request was"
                : "give --pair-latest if only one is open at a time, or else --pair-within");
    if (latency->shifted)
        ctfp_line_add(remarks.lines[remarks.count++],
                      "%" PRIu64 " pair%s left out, since a start was never answered and "
                      "--pair-latest gives other latencies",
                      latency->shifted, CTFP_PLURAL(latency->shifted));
    if (disputed)
        ctfp_line_add(remarks.lines[remarks.count++],
                      pair->pairing == CTFP_PAIR_OLDEST
                          ? "if a start with no end was never answered, up to %" PRIu64
                            " of the pairs are too long: compare --pair-latest"
                          : "if several starts can be open at once, %" PRIu64
                            " or more of the pairs are too short: compare --pair",
                      disputed);
    return remarks;
}

const struct ctfp_match *ctfp_latency_next_match(struct ctfp_latency *latency, uint64_t *index)
{
    uint64_t total = latency->histogram.count;
    uint64_t first = total - CTFP_ITEM_COUNT(latency->matches, struct ctfp_match);
    *index = CTFP_MAX(*index, first);
    latency->has_shown_matches = true;
    return *index < total ? CTFP_ITEMS(latency->matches, struct ctfp_match) + ((*index)++ - first)
                          : NULL;
}
