/* Decides, as a pair leaves the window, whether it is certain. */
#include "query/window.h"

enum {
    PREFETCHED = 16 /* entries */
};

static struct ctfp_pair_entry *latest_like(const struct ctfp_matcher *matcher,
                                           const struct ctfp_pair_entry *entry)
{
    return entry_at(matcher, latest_of(matcher, entry->producer, entry->key));
}

/* Whether it has waited twice as long as others. If it was overtaken, its backlog is no measure. */
static bool is_overdue(struct ctfp_matcher *matcher, uint64_t serial)
{
    const struct ctfp_pair_entry *start = entry_at(matcher, serial);
    const struct producer *producer = producer_at(matcher, start->producer);
    bool is_overtaken = producer->latest_answered > serial && producer->longest_drained;
    uint64_t wait = ctfp_elapsed(matcher, start->verdict.start, producer->now);
    return wait / 2 > (is_overtaken ? producer->longest_drained : producer->longest);
}

/*
 * Closes its key's oldest open start with no end. That may be still to come, or else the start that
 * had none is any in the backlog, and the pairs after that one are too long.
 */
void ctfp_abandon_start(struct ctfp_matcher *matcher, uint64_t serial,
                        enum ctfp_pair_outcome outcome)
{
    struct ctfp_pair_entry *start = entry_at(matcher, serial);
    bool is_shifted = is_overdue(matcher, serial);
    start->verdict.outcome = (uint8_t)outcome;
    const struct producer *producer = producer_at(matcher, start->producer);
    bool fell_silent = producer->silent_until.clock &&
                       ctfp_elapsed(matcher, producer->now, producer->silent_until);
    start->verdict.end = fell_silent ? producer->silent_until : producer->now;
    latest_like(matcher, start)->oldest_open = start->behind;
    if (start->behind)
        entry_at(matcher, start->behind)->ahead = 0;

    struct ctfp_pair_entry *entry = start;
    while (entry->ahead > matcher->judged) {
        entry = entry_at(matcher, entry->ahead);
        entry->verdict.is_disputed = true;
        entry->verdict.is_shifted = is_shifted;
    }
    matcher->late_disputes += entry->judged_ahead;
}

/* Its end may yet come, and would pass for that of the next start. */
static void give_up(struct ctfp_matcher *matcher, uint64_t serial)
{
    ctfp_abandon_start(matcher, serial, CTFP_UNANSWERED);
    for (serial = entry_at(matcher, serial)->behind;
         serial && entry_at(matcher, serial)->basis != BASIS_NONE;
         serial = entry_at(matcher, serial)->behind)
        entry_at(matcher, serial)->basis = BASIS_NONE;
}

/*
 * A gap is a time in which starts may have gone unseen. After one, a pair of --pair counts only if
 * one of these holds, each of which trusts that the design is the same where it was not seen:
 * - Its key has paused for longer than --pair-within, and no latency in the trace is longer.
 * - No key is ever open twice, and there are several keys or a pair from before any gap.
 * - Its own key is never open twice, and was idle for longer than any latency in the trace.
 */
static bool is_certain(const struct ctfp_matcher *matcher, const struct ctfp_pair_entry *entry)
{
    const struct ctfp_pair *pair = matcher->pair;
    const struct producer *producer = producer_at(matcher, entry->producer);
    if (entry->verdict.is_shifted)
        return false;
    bool is_known = is_before_gaps(producer, entry) ||
                    (entry->basis == BASIS_PAUSE && producer->longest <= pair->within);
    if (pair->pairing == CTFP_PAIR_LATEST || (is_known && !producer->answers_hidden))
        return true;
    /* With one key and no sure pair, a full pipeline looks just like one request at a time. */
    if (!producer->has_several_keys && (!producer->has_sure_pair || producer->answers_hidden))
        return false;
    return !producer->reuses_keys ||
           (entry->pause > producer->longest && !latest_like(matcher, entry)->is_reused);
}

void ctfp_judge_oldest(struct ctfp_matcher *matcher)
{
    struct ctfp_pair_entry *entry = entry_at(matcher, matcher->judged + 1);
    struct ctfp_verdict *verdict = &entry->verdict;
    /* The window is larger than the nearer caches. */
    const struct ctfp_pair_entry *later = entry_at(matcher, matcher->judged + PREFETCHED);
    __builtin_prefetch(&later->verdict);
    __builtin_prefetch(&later->behind);
    if (verdict->outcome == CTFP_OPEN)
        give_up(matcher, matcher->judged + 1);
    if (verdict->outcome == CTFP_PAIRED && !is_certain(matcher, entry))
        verdict->outcome = CTFP_UNCERTAIN;
    bool counts = matcher->handler(matcher->context, verdict) && verdict->outcome == CTFP_PAIRED;
    if (entry->behind && !verdict->is_disputed && verdict->outcome <= CTFP_UNCERTAIN)
        entry_at(matcher, entry->behind)->judged_ahead = entry->judged_ahead + counts;
    matcher->judged++;
}
