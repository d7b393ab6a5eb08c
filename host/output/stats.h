/* Writes statistics that have been finished. */
#ifndef CTFP_OUTPUT_STATS_H
#define CTFP_OUTPUT_STATS_H

#include "output/out.h"
#include "query/stats.h"

/* One object, with no newline after it. docs/statistics.md lists its keys. */
void ctfp_out_stats_json(struct ctfp_out *out, const struct ctfp_stats *stats);

/* For people. */
void ctfp_out_stats_text(struct ctfp_out *out, const struct ctfp_stats *stats);

/* stats_groups.c. Parts of those. */
void ctfp_out_groups_json(struct ctfp_out *out, const struct ctfp_groups *groups);
void ctfp_out_groups_text(struct ctfp_out *out, const struct ctfp_groups *groups);
void ctfp_out_latency_groups_json(struct ctfp_out *out, const struct ctfp_latency_groups *groups);
void ctfp_out_latency_groups_text(struct ctfp_out *out, const struct ctfp_latency_groups *groups);

/* The percentiles that both give. */
struct ctfp_percentile {
    const char *name;
    unsigned thousandths;
};

enum {
    CTFP_PERCENTILES = 4
};
extern const struct ctfp_percentile ctfp_percentiles[CTFP_PERCENTILES];

#endif
