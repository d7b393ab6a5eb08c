/* What a matcher remembers. Only matcher.c and verdict.c include this. */
#ifndef CTFP_QUERY_WINDOW_H
#define CTFP_QUERY_WINDOW_H

#include "query/matcher.h"

enum {
    BUCKET_BITS = 16
};

/* One instance of one recording, in one run. No pair reaches from one to another. */
struct producer {
    size_t recording;
    uint64_t instance;
    struct ctfp_clock_value now;          /* at its latest event */
    struct ctfp_clock_value silent_until; /* no end came before then; with no clock, not known */

    /* A gap is a time in which starts may have gone unseen: a loss, or all before the trace. */
    bool has_gap, has_loss, began_in_flight;
    struct ctfp_time gap_end;
    uint64_t before_gap; /* the last entry that did not come after it */

    /* What it has shown of its ways. */
    bool has_sure_pair, has_several_keys, reuses_keys;
    bool hides_starts, answers_hidden; /* starts that --where leaves out, and ends for them */
    uint64_t first_key;
    uint64_t latest_entry, latest_answered;
    uint64_t longest, longest_drained; /* in ns: of all pairs, and of those in no backlog now */
};

/* Why a start is taken to have no unseen one ahead of it. */
enum basis {
    BASIS_NONE,
    BASIS_PAUSE, /* it, or one before it, followed a pause that no request is said to outlast */
    BASIS_NO_GAP,
};

/* A start, or an end with none. Links are serial numbers, or 0. */
struct ctfp_pair_entry {
    struct ctfp_verdict verdict;
    uint64_t key;
    uint64_t earlier; /* in its bucket */
    uint64_t pause;   /* in ns, for which its key was idle before it */

    /* A backlog is starts of one key, each of which came while the one before it was open. */
    uint64_t ahead, behind;
    uint64_t judged_ahead;  /* how many of them have been counted, and have left the window */
    uint64_t longest_ahead; /* in ns */

    /* Of the key as a whole, and up to date in its latest entry. */
    uint64_t oldest_open;
    bool is_reused; /* while it was open */

    uint8_t basis;
    uint32_t producer;
};

static inline struct producer *producer_at(const struct ctfp_matcher *matcher, size_t index)
{
    return CTFP_ITEMS(matcher->producers, struct producer) + index;
}

static inline size_t producer_count(const struct ctfp_matcher *matcher)
{
    return CTFP_ITEM_COUNT(matcher->producers, struct producer);
}

static inline struct ctfp_pair_entry *entry_at(const struct ctfp_matcher *matcher, uint64_t serial)
{
    return &matcher->entries[serial % CTFP_PAIR_WINDOW];
}

static inline uint64_t *bucket_of(const struct ctfp_matcher *matcher, size_t producer, uint64_t key)
{
    return &matcher->buckets[ctfp_slot_of(key ^ ctfp_mix_key(0, producer), BUCKET_BITS)];
}

/* The key's latest entry in the window, or 0. */
static inline uint64_t latest_of(const struct ctfp_matcher *matcher, size_t producer, uint64_t key)
{
    uint64_t serial = *bucket_of(matcher, producer, key);
    for (; serial > matcher->judged; serial = entry_at(matcher, serial)->earlier)
        if (entry_at(matcher, serial)->key == key &&
            entry_at(matcher, serial)->producer == producer)
            return serial;
    return 0;
}

static inline bool is_before_gaps(const struct producer *producer,
                                  const struct ctfp_pair_entry *entry)
{
    return entry->basis == BASIS_NO_GAP && !producer->began_in_flight;
}

/* verdict.c */
void ctfp_abandon_start(struct ctfp_matcher *matcher, uint64_t serial,
                        enum ctfp_pair_outcome outcome);
void ctfp_judge_oldest(struct ctfp_matcher *matcher);

#endif
