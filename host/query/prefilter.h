/*
 * Most searches ask for a range of one field. That is tested where the events lie, so that none has
 * to be sorted by class, and only the few that pass meet the filter itself.
 */
#ifndef CTFP_QUERY_PREFILTER_H
#define CTFP_QUERY_PREFILTER_H

#include "query/filter.h"

/* Start with all zeros. */
struct ctfp_prefilter {
    struct ctfp_buffer tests; /* an array for each of their members, by layout key */
    const struct ctfp_stream_plan *plan;
    const bool *is_left_out;     /* which tells one state of the filter from another */
    size_t wanted_count, wanted; /* layout keys that are not left out, and the last of them */
};

/*
 * Leaves in the groups only the events that may match. False, with no groups, if they are many and
 * can be of several layouts.
 */
bool ctfp_prefilter_group(struct ctfp_prefilter *prefilter, const struct ctfp_filter *filter,
                          struct ctfp_packed *packed);

#endif
