/*
 * Finds which start each end of one pair belongs to, in bounded memory. docs/statistics.md has the
 * rules that users act on, and verdict.c the rest. What comes later can cast doubt on a pair, so
 * each waits in a window for its verdict.
 */
#ifndef CTFP_QUERY_MATCHER_H
#define CTFP_QUERY_MATCHER_H

#include <ctfprobe/loss.h>

#include "base/buffer.h"
#include "decode/batch.h"
#include "model/second.h"
#include "query/catalog.h"

/* When an event was. */
struct ctfp_instant {
    uint64_t cycles;
    struct ctfp_time time;
    unsigned run;
};

/* The same before its time is worked out, which few pairs need. */
struct ctfp_clock_value {
    const struct ctfp_clock *clock;
    uint64_t cycles;
};

struct ctfp_match {
    struct ctfp_instant start, end;
    uint64_t latency; /* in cycles of the pair's clock, or in nanoseconds if it has none */
};

/* What became of a start, or of an end that had none. */
enum ctfp_pair_outcome {
    CTFP_PAIRED,
    CTFP_UNCERTAIN,   /* it took an end that may be another start's */
    CTFP_UNANSWERED,  /* no end came */
    CTFP_INTERRUPTED, /* its end may have been lost */
    CTFP_UNASKED,     /* an end with no start */
    CTFP_OPEN,        /* not known yet */
};

struct ctfp_verdict {
    uint64_t ordinal;                   /* of its event, as that was given */
    struct ctfp_clock_value start, end; /* with no end, the latest time at which it was open */
    unsigned run;
    uint8_t outcome;
    bool is_chosen;
    bool is_disputed; /* a start has no end, and the other rule gives another latency */
    bool is_shifted;  /* and that start is long overdue */
    uint32_t group;   /* as ctfp_latency_group_of() gives it */
};

/* Hears verdicts in the order of their events. Returns whether this one may count. */
typedef bool ctfp_verdict_handler(void *context, const struct ctfp_verdict *verdict);

enum {
    CTFP_PAIR_WINDOW = 1 << 16
}; /* a start is judged after this many later ones */

/* Entries have serial numbers from 1. Those above `judged` are in the window. */
struct ctfp_matcher {
    const struct ctfp_pair *pair;
    ctfp_verdict_handler *handler;
    void *context;
    bool has_failed; /* for want of memory */

    struct ctfp_pair_entry *entries; /* a ring */
    uint64_t *buckets;               /* the latest entry with each hash */
    uint64_t count, judged, offered;
    uint64_t late_disputes; /* pairs that were disputed only after their verdicts */

    struct ctfp_buffer producers;
    size_t first_of_run, latest; /* among those */
    unsigned run;
    struct ctfp_second second;
    bool has_stray_loss; /* in this run, which may be of a producer that has yet to show */
};

void ctfp_matcher_init(struct ctfp_matcher *matcher, const struct ctfp_pair *pair,
                       struct ctfp_arena *arena, ctfp_verdict_handler *handler, void *context);
void ctfp_matcher_free(struct ctfp_matcher *matcher);

/* What the filters make of some events. */
struct ctfp_pair_standing {
    uint64_t ordinal; /* rises; 0 unless ctfp_matcher_choose() is still to decide */
    bool is_chosen;
    bool takes_part; /* else it only shows that time passes */
};

/* Takes every event, whatever the range. */
void ctfp_matcher_batch(struct ctfp_matcher *matcher, const struct ctfp_batch *batch,
                        struct ctfp_pair_standing standing);

/* Takes every loss, with the stream that had it. */
void ctfp_matcher_loss(struct ctfp_matcher *matcher, const struct ctfp_loss *loss,
                       const struct ctfp_stream_class *stream, size_t recording);

/* The stream is over, and its last packet ended in that cycle. */
void ctfp_matcher_silence(struct ctfp_matcher *matcher, const struct ctfp_stream_class *stream,
                          const struct ctfp_origin *origin, uint64_t until);

/* Marks that event as chosen, if it is in the window. Call it with rising ordinals. */
void ctfp_matcher_choose(struct ctfp_matcher *matcher, uint64_t ordinal);

/* No more will come in this run. The starts that are open get this outcome. */
void ctfp_matcher_end(struct ctfp_matcher *matcher, enum ctfp_pair_outcome outcome);

/* After that, gives the verdicts that are left. */
void ctfp_matcher_flush(struct ctfp_matcher *matcher);

/* 0 if `to` is the earlier. */
CTFP_INLINE uint64_t ctfp_nanoseconds_between(struct ctfp_time from, struct ctfp_time to)
{
    uint64_t seconds = (uint64_t)to.seconds - (uint64_t)from.seconds;
    if (ctfp_time_compare(to, from) < 0)
        return 0;
    if (seconds >= UINT64_MAX / CTFP_NS_PER_SECOND)
        return UINT64_MAX;
    return seconds * CTFP_NS_PER_SECOND + to.nanoseconds - from.nanoseconds;
}

CTFP_INLINE struct ctfp_time ctfp_time_at(struct ctfp_matcher *matcher, struct ctfp_clock_value at)
{
    return ctfp_second_time(&matcher->second, at.clock, at.cycles);
}

/* In ns; 0 if `to` is the earlier. */
CTFP_INLINE uint64_t ctfp_elapsed(struct ctfp_matcher *matcher, struct ctfp_clock_value from,
                                  struct ctfp_clock_value to)
{
    uint64_t elapsed;
    if (CTFP_UNLIKELY(
            from.clock != to.clock || !to.clock->ns_per_cycle || to.cycles < from.cycles ||
            __builtin_mul_overflow(to.cycles - from.cycles, to.clock->ns_per_cycle, &elapsed))) {
        struct ctfp_time earlier = ctfp_time_at(matcher, from);
        return ctfp_nanoseconds_between(earlier, ctfp_time_at(matcher, to));
    }
    return elapsed;
}

/* In cycles of the pair's clock, or in nanoseconds if it has none. */
CTFP_INLINE uint64_t ctfp_latency_of(struct ctfp_matcher *matcher,
                                     const struct ctfp_verdict *verdict)
{
    return matcher->pair->clock
               ? verdict->end.cycles - CTFP_MIN(verdict->start.cycles, verdict->end.cycles)
               : ctfp_elapsed(matcher, verdict->start, verdict->end);
}

static inline struct ctfp_match ctfp_match_of(struct ctfp_matcher *matcher,
                                              const struct ctfp_verdict *verdict)
{
    struct ctfp_time start = ctfp_time_at(matcher, verdict->start);
    struct ctfp_time end = ctfp_time_at(matcher, verdict->end);
    return (struct ctfp_match){{verdict->start.cycles, start, verdict->run},
                               {verdict->end.cycles, end, verdict->run},
                               ctfp_latency_of(matcher, verdict)};
}

/*
 * pair_key.c. One integer of up to 64 bits is its own key, and anything else is hashed. False if
 * the event lacks a field of it.
 */
bool ctfp_read_key(const struct ctfp_pair_key *parts, const struct ctfp_event *event,
                   uint64_t *key);

static inline struct ctfp_instant ctfp_instant_of(const struct ctfp_event *event)
{
    struct ctfp_instant instant = {.cycles = event->cycles, .run = event->origin->run};
    ctfp_event_time(event, &instant.time);
    return instant;
}

#endif
