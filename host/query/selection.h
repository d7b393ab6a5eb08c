/*
 * The part of the filter that a job can apply, with no knowledge of the events before: which of
 * some events match, and which of them the reader's own thread has to see.
 */
#ifndef CTFP_QUERY_SELECTION_H
#define CTFP_QUERY_SELECTION_H

#include "base/bitmap.h"
#include "query/prefilter.h"

struct ctfp_selection {
    const struct ctfp_filter *filter;
    const bool *is_paired; /* by class index; NULL if there are no pairs */
    bool has_keys;         /* of pairs, for which the reader's thread reads fields */
    bool is_alone;         /* no other stream's events come between these */
    uint64_t instance;

    struct ctfp_prefilter prefilter;
    struct ctfp_bitmap matches, needed;
    bool is_exact; /* else some of the matches may be none */
};

void ctfp_selection_free(struct ctfp_selection *selection);

/*
 * These set `matches`, and return false if memory is short. The first also leaves only them in the
 * groups, if it `wants_groups`.
 */
bool ctfp_select_packed(struct ctfp_selection *selection, struct ctfp_packed *packed,
                        bool wants_groups);
bool ctfp_select_rows(struct ctfp_selection *selection, const struct ctfp_record *records,
                      size_t count);

/* Then sets `needed`. `ends` has the count of events after each of their packets. */
void ctfp_select_needed(struct ctfp_selection *selection, bool are_consumed, const uint32_t *ends,
                        size_t packet_count);

#endif
