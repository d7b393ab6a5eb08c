#include "query/deadline.h"

#include "base/si.h"

struct ctfp_deadline *ctfp_deadline_new(struct ctfp_arena *arena, const struct ctfp_pair *pair,
                                        const struct ctfp_moment *longest,
                                        struct ctfp_message *error)
{
    if (!ctfp_pair_can_measure(pair, longest, error))
        return NULL;
    if (!longest->in_cycles && longest->time.seconds < 0) {
        ctfp_fail(error, NULL, "the longest latency is below zero");
        return NULL;
    }
    struct ctfp_deadline *deadline = CTFP_NEW(arena, struct ctfp_deadline);
    deadline->longest =
        longest->in_cycles
            ? longest->cycles
            : ctfp_cycles_in((uint64_t)longest->time.seconds, longest->time.nanoseconds,
                             pair->clock ? pair->clock->frequency : CTFP_NS_PER_SECOND);
    return deadline;
}

/*
 * A start that the trace lacks can only make a pair look shorter than it is, so even an uncertain
 * one can miss the deadline. One that follows a start with no end may look longer.
 */
void ctfp_deadline_add(struct ctfp_deadline *deadline, struct ctfp_matcher *matcher,
                       const struct ctfp_verdict *verdict)
{
    const struct ctfp_pair *pair = matcher->pair;
    if (verdict->outcome == CTFP_UNASKED)
        return;
    bool has_end = verdict->outcome <= CTFP_UNCERTAIN;
    if (ctfp_latency_of(matcher, verdict) > deadline->longest &&
        !(has_end && verdict->is_shifted)) {
        if (deadline->missed++)
            return;
        deadline->first_missed = ctfp_match_of(matcher, verdict);
        deadline->first_has_end = has_end;
    } else if (has_end) {
        ++*(verdict->outcome == CTFP_PAIRED ? &deadline->met : &deadline->uncertain);
    } else if (strcmp(pair->start, pair->end) != 0 || verdict->outcome == CTFP_INTERRUPTED) {
        /* The last of an event that is paired with itself has no end, whatever the design does. */
        if (deadline->open++ == 0)
            deadline->first_open = ctfp_match_of(matcher, verdict);
    }
}
