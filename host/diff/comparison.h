/* What one call of ctfp_diff() works on. */
#ifndef CTFP_DIFF_COMPARISON_H
#define CTFP_DIFF_COMPARISON_H

#include "diff/side.h"

enum ctfp_finding {
    CTFP_FOUND_NOTHING_YET,
    CTFP_FOUND_SAME,
    CTFP_FOUND_DIFFERENCE, /* at the heads of the queues, of which one may be empty */
    CTFP_FOUND_LOSS,
    CTFP_FOUND_TOO_FAR_APART,
};

/* The events whose order counts: all of them, or those of one kind. */
struct ctfp_sequence {
    struct ctfp_record_queue queues[CTFP_SIDES];
    bool is_cut[CTFP_SIDES]; /* there was no room for the rest */
    uint64_t agreed;
    enum ctfp_finding finding;
};

struct ctfp_comparison {
    const struct ctfp_diff_options *options;
    struct ctfp_arena arena;
    struct ctfp_kinds kinds;
    struct ctfp_sequence *sequences; /* NULL until all is planned */
    size_t sequence_count;
    struct ctfp_record_block *spares; /* for the queues of kinds */
    struct ctfp_side sides[CTFP_SIDES];
    struct ctfp_out out;
};

/* sequence.c. Compares what both queues hold, and sets the finding if that is now known. */
void ctfp_compare_sequence(struct ctfp_comparison *c, struct ctfp_sequence *sequence);

/* From its side's zero, in the tolerance's unit. Negative ones are two's complement. */
uint64_t ctfp_record_time(const struct ctfp_comparison *c, struct ctfp_record_place place);

/* report.c */
void ctfp_report_comparison(struct ctfp_comparison *c);

#endif
