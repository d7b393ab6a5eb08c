/* The latencies of one pair for each key: that of its start, or else that of its end. */
#ifndef CTFP_QUERY_LATENCY_GROUPS_H
#define CTFP_QUERY_LATENCY_GROUPS_H

#include "query/key.h"

/* What follows the key in a group's row. */
struct ctfp_latency_group {
    uint64_t count, least, most;
    uint64_t sum_low, sum_high;
    uint64_t first_bucket; /* once finished: among the sorted ones */
};

struct ctfp_latency_groups {
    struct ctfp_keys keys;
    bool goes_by_end;
    struct ctfp_table table;
    struct ctfp_table buckets; /* the histograms of all groups: a row for each bucket in use */

    /* Once finished. */
    uint32_t *ranking; /* the rows, with the most pairs first */
    size_t count;      /* of those that have any */
    uint64_t *sorted;  /* a copy of the buckets' rows */
};

/*
 * Within ctfp_arena_try(), for texts that are known to be right. Sets the pair's `groups`, unless
 * neither of its events has the key. False if memory is short.
 */
bool ctfp_group_latencies(struct ctfp_pair *pair, struct ctfp_arena *arena,
                          const struct ctfp_catalog *catalog, const char *const *texts,
                          size_t count);
void ctfp_latency_groups_free(struct ctfp_latency_groups *groups);

/* 1 more than the event's row; 0 if it has no key. */
uint32_t ctfp_latency_group_of(struct ctfp_latency_groups *groups, const struct ctfp_event *event);

/* Takes what that gave, if it is not 0. */
void ctfp_latency_groups_add(struct ctfp_latency_groups *groups, uint32_t group, uint64_t latency);

/* Call before reading the figures. False if memory was short. */
bool ctfp_latency_groups_finish(struct ctfp_latency_groups *groups);

static inline struct ctfp_latency_group *
ctfp_latency_group_at(const struct ctfp_latency_groups *groups, size_t row)
{
    return (struct ctfp_latency_group *)(ctfp_table_row(&groups->table, row) +
                                         groups->table.key_words);
}

/* NaN if it has no pair. */
double ctfp_latency_group_mean(const struct ctfp_latency_group *group);

/* As ctfp_histogram_percentile(). False if the group has no pair, or its histogram had no room. */
bool ctfp_latency_group_percentile(const struct ctfp_latency_groups *groups, size_t row,
                                   unsigned thousandths, uint64_t *latency);

#endif
