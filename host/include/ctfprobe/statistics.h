/* What `ctfprobe stats` prints, as numbers. docs/statistics.md says what each means. */
#ifndef CTFPROBE_STATISTICS_H
#define CTFPROBE_STATISTICS_H

#include <ctfprobe/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A figure that cannot be known is NaN. Each list ends with NULL. */
struct ctfp_field_figures {
    const char *name;
    uint64_t count;
    ctfp_value least, most; /* of a text, its length; NONE if there is no value */
    double mean;
    const char *const *labels;    /* of an enumeration; else NULL */
    const uint64_t *label_counts; /* for each of those, and then for none */
};

struct ctfp_class_figures {
    const char *name;
    uint64_t count, bits;
    double per_second;
    const struct ctfp_field_figures *const *fields;
};

/* The events that have one key. Times are 0 unless they are weighed. */
struct ctfp_group_figures {
    const ctfp_value *key; /* one for each expression, and a label is a text; NULL for the others */
    uint64_t count, time, time_apart;
};

/* Events whose time is not known to be their own, and that time. */
struct ctfp_apart_figures {
    uint64_t count, time;
};

struct ctfp_grouping_figures {
    const char *const *expressions;
    const struct ctfp_group_figures *const *groups; /* the largest first */
    const struct ctfp_group_figures *others; /* all that came when there was no room for more */
    uint64_t ungrouped_events;               /* which lack the key */
    uint64_t units_per_second;               /* of the times: cycles, or else nanoseconds; or 0 */
    const struct ctfp_apart_figures *across_losses, *before_resets, *at_end;
};

/* The pairs that have one key. */
struct ctfp_latency_figures {
    const ctfp_value *key; /* as above */
    uint64_t count, least, most;
    double mean;
};

struct ctfp_pair_figures {
    const char *start, *end;
    uint64_t units_per_second; /* of the latencies: cycles, or else nanoseconds */
    uint64_t count, least, most;
    double mean;
    uint64_t unanswered, interrupted, unasked, uncertain, disputed;
    const char *const *remarks; /* what whoever reads the figures must be told */
    /* The most pairs first. Both are NULL without ctfp_reader_group(), or if it lacks the key. */
    const struct ctfp_latency_figures *const *groups;
    const struct ctfp_latency_figures *other_groups;
};

struct ctfp_statistics {
    uint64_t events, salvaged_events;
    double seconds, per_second;
    uint64_t losses, dropped_events, lost_packets, skipped_bytes;
    bool dropped_at_least;
    const struct ctfp_class_figures *const *classes;
    const struct ctfp_pair_figures *const *pairs; /* in the order of ctfp_reader_pair() */
    const struct ctfp_grouping_figures *grouping; /* NULL without ctfp_reader_group() */
};

/*
 * Reads all that is left, through the reader's filters. `on_loss` may be NULL. NULL if the reader
 * fails. Free the result before the reader.
 */
struct ctfp_statistics *ctfp_reader_statistics(ctfp_reader *reader, ctfp_loss_handler *on_loss,
                                               void *context);
void ctfp_statistics_free(struct ctfp_statistics *statistics);

/* The least latency that so many thousandths of the pairs do not pass; at most 1 in 2,048 too high.
 */
uint64_t ctfp_pair_percentile(const struct ctfp_pair_figures *pair, unsigned thousandths);

/* The same for one group. False if it has no pair, or if there was no room for its histogram. */
bool ctfp_latency_percentile(const struct ctfp_latency_figures *group, unsigned thousandths,
                             uint64_t *latency);

#ifdef __cplusplus
}
#endif

#endif
