/* Decides which events pass: by name and fields, then by their neighbours, then by their number. */
#ifndef CTFP_QUERY_FILTER_H
#define CTFP_QUERY_FILTER_H

#include "decode/batch.h"
#include "query/held.h"
#include "query/where.h"

struct ctfp_filter {
    bool is_active;
    bool *is_left_out; /* by class index; NULL until a filter is set */
    bool has_globs;
    struct ctfp_term ***expressions; /* for each, by class index */
    size_t expression_count;
    uint64_t before, after;
    bool has_first, has_last;
    uint64_t first, last;
    bool shows_hidden; /* so the reader must meet, in its place, each event that does not match */

    uint64_t ordinal, matches;
    uint64_t after_left;
    struct ctfp_queue waiting;      /* to see whether a match follows */
    struct ctfp_queue kept;         /* to see whether they are among the last */
    struct ctfp_held *oldest_match; /* of those kept */
    struct ctfp_queue ready;
    struct ctfp_held *given;
};

/* Within ctfp_arena_try(). False sets `error`. */
bool ctfp_filter_add_glob(struct ctfp_filter *filter, struct ctfp_arena *arena,
                          const struct ctfp_catalog *catalog, const char *glob,
                          struct ctfp_message *error);
bool ctfp_filter_add_where(struct ctfp_filter *filter, struct ctfp_arena *arena,
                           const struct ctfp_catalog *catalog, const char *text,
                           struct ctfp_message *error);

/* Forgets all that has passed through, and frees it. The filters stay. */
void ctfp_filter_rewind(struct ctfp_filter *filter);

enum ctfp_filtering {
    CTFP_FILTER_NO_MEMORY,
    CTFP_FILTER_TAKEN,  /* dropped, or held; a copy of it or of others may now be ready */
    CTFP_FILTER_PASSED, /* hand it on as it is */
};

enum ctfp_filtering ctfp_filter_event(struct ctfp_filter *filter, const struct ctfp_event *event);
enum ctfp_filtering ctfp_filter_loss(struct ctfp_filter *filter, const struct ctfp_loss *loss);

/* Whether an event that does not pass at once may still do so later. */
static inline bool ctfp_filter_holds_events(const struct ctfp_filter *filter)
{
    return filter->before || filter->after || filter->has_last;
}

/* Whether each event passes or not by itself, whatever came before. */
static inline bool ctfp_filter_is_memoryless(const struct ctfp_filter *filter)
{
    return !ctfp_filter_holds_events(filter) && !filter->has_first && !filter->shows_hidden;
}

/* For such a filter. Copies the records that pass, which it may do in place, and counts them. */
size_t ctfp_filter_batch(const struct ctfp_filter *filter, const struct ctfp_batch *batch,
                         struct ctfp_record *passed);

/*
 * Whether an event is what the user means by a start or an end: whether it would match, time and
 * number aside. Context brings in the classes that cannot match.
 */
bool ctfp_filter_lets_pair(const struct ctfp_filter *filter, const struct ctfp_event *event);

/* Whether no further event could pass. */
static inline bool ctfp_filter_is_full(const struct ctfp_filter *filter)
{
    return filter->has_first && filter->matches >= filter->first && filter->after_left == 0;
}

/* At the end: makes ready what it still holds. */
void ctfp_filter_drain(struct ctfp_filter *filter);

/* The next that is ready, or NULL. It lasts until the next call. */
const struct ctfp_held *ctfp_filter_take(struct ctfp_filter *filter);

#endif
