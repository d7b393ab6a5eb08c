/*
 * Counts events by their keys, and the time from each to the next of its kind.
 *
 * Keys get their groups as they come, until there is no room for more. So a group's figures are
 * always whole, and events must come in order for the same groups to be kept each time.
 */
#ifndef CTFP_QUERY_GROUPS_H
#define CTFP_QUERY_GROUPS_H

#include <ctfprobe/statistics.h>

#include "decode/batch.h"
#include "query/key.h"

enum {
    CTFP_MOST_GROUPS = 1 << 18
};

/* What follows the key in a group's row. The times are there only if they are weighed. */
struct ctfp_group {
    uint64_t count;
    uint64_t time, time_apart;
};

/* Why the time after an event is not known to be its own. */
enum ctfp_apart {
    CTFP_APART_LOSS,
    CTFP_APART_RESET,
    CTFP_APART_END,
    CTFP_APART_CAUSES,
};

struct ctfp_groups {
    struct ctfp_keys keys;
    struct ctfp_table table;
    uint64_t ungrouped; /* events that lack the key */

    /* Only if time is weighed. */
    struct ctfp_intervals *intervals;
    uint64_t cycles_per_second; /* 0 if the clocks differ, and times are in nanoseconds */
    struct ctfp_apart_figures apart[CTFP_APART_CAUSES];

    uint32_t *ranking;    /* once finished: the rows, largest first */
    uint64_t count, time; /* likewise: of all rows */
    bool has_failed, has_overflowed;
};

/* Within ctfp_arena_try(), on zeros. False sets `error`. Free them even so. */
bool ctfp_groups_init(struct ctfp_groups *groups, struct ctfp_arena *arena,
                      const struct ctfp_catalog *catalog, const char *const *texts, size_t count,
                      enum ctfp_weight weight, struct ctfp_message *error);
void ctfp_groups_free(struct ctfp_groups *groups);

/* Takes the events that pass the filter, and those that jobs have consumed too. */
void ctfp_groups_batch(struct ctfp_groups *groups, const struct ctfp_batch *batch);

/* Keys that a job has read, in the order of their events. */
struct ctfp_samples {
    struct ctfp_buffer words;
    const struct ctfp_stream_class *stream;
    struct ctfp_origin origin;
    uint64_t ungrouped;
};

/* A sample is a key. If time is weighed, the event's cycles and its class's index follow. */
static inline size_t ctfp_sample_words(const struct ctfp_groups *groups)
{
    return ctfp_key_words(&groups->keys) + (groups->intervals ? 2 : 0);
}

void ctfp_groups_add_samples(struct ctfp_groups *groups, const struct ctfp_samples *samples);

/* False if memory is short, or `has_overflowed`. */
bool ctfp_groups_are_good(const struct ctfp_groups *groups);

/* Call before reading the figures. False as above. */
bool ctfp_groups_finish(struct ctfp_groups *groups);

CTFP_INLINE uint64_t *ctfp_group_count(const struct ctfp_table *table, size_t row)
{
    return ctfp_table_row(table, row) + table->key_words;
}

/* Only if time is weighed. */
CTFP_INLINE struct ctfp_group *ctfp_group_at(const struct ctfp_groups *groups, size_t row)
{
    return (struct ctfp_group *)ctfp_group_count(&groups->table, row);
}

static inline struct ctfp_group ctfp_group_read(const struct ctfp_groups *groups, size_t row)
{
    return groups->intervals ? *ctfp_group_at(groups, row)
                             : (struct ctfp_group){.count = *ctfp_group_count(&groups->table, row)};
}

static inline uint64_t ctfp_groups_units_per_second(const struct ctfp_groups *groups)
{
    return groups->cycles_per_second ? groups->cycles_per_second : CTFP_NS_PER_SECOND;
}

/*
 * The numbers of a table's rows, to be freed, by the falling value of one word; where that is the
 * same, in the order in which they came. NULL if memory is short.
 */
uint32_t *ctfp_rank_rows(const struct ctfp_table *table, size_t word);

/* groups_jobs.c. Does the work of `inner` too, and has no `start` if it cannot. This must last. */
struct ctfp_grouping_jobs {
    struct ctfp_groups *groups;
    const struct ctfp_consumer *inner;
};

struct ctfp_consumer ctfp_grouping_consumer(struct ctfp_grouping_jobs *jobs);

#endif
