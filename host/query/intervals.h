/*
 * Gives each group the time from its events to the next of their kind: the next of the same name,
 * from the same stream and instance. A time that may hold an unseen event is counted apart.
 */
#ifndef CTFP_QUERY_INTERVALS_H
#define CTFP_QUERY_INTERVALS_H

#include "query/groups.h"

/* The time since the latest event of one kind. */
struct ctfp_interval {
    uint64_t start; /* in cycles */
    size_t row;     /* of its group; CTFP_NO_INDEX if it is no group's */
    bool has_loss;
};

/* One instance of one stream of one recording, in the present run. */
struct ctfp_timed_stream {
    struct ctfp_timed_stream *next;
    const struct ctfp_stream_class *stream;
    size_t recording;
    uint64_t last;                    /* the cycles of its latest event that was counted */
    uint64_t sure_from;               /* before this, an event may lie within a loss */
    struct ctfp_interval intervals[]; /* by kind */
};

struct ctfp_intervals {
    const size_t *kinds;  /* by class index: the place in its stream of the first of that name */
    bool has_listed_loss; /* which a file beside the streams tells of, with no place */
    unsigned run;
    struct ctfp_timed_stream *streams;
    struct ctfp_table index; /* of those */
    uint64_t total;          /* of all times, so that an overflow shows */
};

/* Within ctfp_arena_try(). False sets `error`. */
bool ctfp_intervals_init(struct ctfp_groups *groups, struct ctfp_arena *arena,
                         const struct ctfp_catalog *catalog, struct ctfp_message *error);
void ctfp_intervals_free(struct ctfp_groups *groups);

/* An event that the filter hides still ends the time of the one before it. */
void ctfp_intervals_hide(struct ctfp_groups *groups, const struct ctfp_event *event);

/* Takes every loss, with the stream that had it. */
void ctfp_intervals_loss(struct ctfp_groups *groups, const struct ctfp_loss *loss,
                         const struct ctfp_stream_class *stream, size_t recording);

/* No more events will come in this run. */
void ctfp_intervals_end(struct ctfp_groups *groups, enum ctfp_apart cause);

/* NULL if the stream has no clock, or memory is short. */
struct ctfp_timed_stream *ctfp_timed_stream_of(struct ctfp_groups *groups,
                                               const struct ctfp_stream_class *stream,
                                               const struct ctfp_origin *origin);

/* For an event of a class that has the key. `row` may be CTFP_NO_INDEX. */
void ctfp_intervals_event(struct ctfp_groups *groups, struct ctfp_timed_stream *timed,
                          const struct ctfp_event *event, size_t row);

/* Gives an interval's time to its group, or else counts it apart. */
void ctfp_interval_close(struct ctfp_groups *groups, const struct ctfp_timed_stream *timed,
                         const struct ctfp_interval *interval, uint64_t end, enum ctfp_apart cause);

CTFP_INLINE void ctfp_add_time(struct ctfp_groups *groups, uint64_t *sum, uint64_t time)
{
    uint64_t *total = &groups->intervals->total;
    if (CTFP_UNLIKELY(__builtin_add_overflow(*total, time, total)))
        groups->has_overflowed = true;
    *sum += time;
}

/* The same for an event that is to be trusted. */
CTFP_INLINE void ctfp_intervals_advance(struct ctfp_groups *groups, struct ctfp_timed_stream *timed,
                                        size_t class_index, uint64_t cycles, size_t row)
{
    struct ctfp_interval *interval = &timed->intervals[groups->intervals->kinds[class_index]];
    if (CTFP_UNLIKELY(interval->row == CTFP_NO_INDEX || interval->has_loss ||
                      cycles < interval->start || !groups->cycles_per_second))
        ctfp_interval_close(groups, timed, interval, cycles, CTFP_APART_CAUSES);
    else
        ctfp_add_time(groups, &ctfp_group_at(groups, interval->row)->time,
                      cycles - interval->start);
    *interval = (struct ctfp_interval){cycles, row, cycles < timed->sure_from};
}

#endif
