/*
 * What stands for the events and losses beyond the page's limits.
 *
 * Events are counted in batches, each of which gives a tally for each class. A batch is about a
 * thousandth of what came before it, so the summary of a run grows with the logarithm of its size.
 */
#ifndef CTFP_OUTPUT_HTML_SUMMARY_H
#define CTFP_OUTPUT_HTML_SUMMARY_H

#include <ctfprobe/loss.h>

#include "base/arena.h"
#include "output/html/records.h"

struct ctfp_html_summary {
    struct ctfp_html_tally *tallies; /* by class index */
    size_t class_count;
    unsigned run;
    uint64_t batch_events, earlier_events;

    struct ctfp_loss merged;
    uint64_t merged_count;
};

void ctfp_html_summary_start(struct ctfp_html_summary *summary, struct ctfp_arena *arena,
                             size_t class_count);

/* `place` is its cycles, or with no clock its number in the run. */
void ctfp_html_summary_event(struct ctfp_html_summary *summary, struct ctfp_out *out,
                             const struct ctfp_event *event, uint64_t place);
void ctfp_html_summary_loss(struct ctfp_html_summary *summary, struct ctfp_out *out,
                            const struct ctfp_loss *loss);

/* Widens one that stands for several, and that starts as all zeros. */
void ctfp_html_merge_loss(struct ctfp_loss *merged, const struct ctfp_loss *loss);

/* Writes what is still being counted. */
void ctfp_html_summary_flush(struct ctfp_html_summary *summary, struct ctfp_out *out);

#endif
