/*
 * Counts a chunk's matches in its job, as columns. The reader's thread gets only the events that a
 * failure may have to show.
 */
#include <stdlib.h>

#include "query/assertions.h"

struct matches {
    uint64_t count;
    size_t first; /* among the latest packed events, if it is the job's first; or CTFP_NO_INDEX */
};

struct result {
    const struct ctfp_checker *checker;
    uint64_t events;
    struct matches matches[]; /* for each assertion */
};

static bool start(void *context, void **place)
{
    const struct ctfp_checker *checker = context;
    size_t size = sizeof(struct result) + checker->count * sizeof(struct matches);
    struct result *result = *place = *place ? *place : malloc(size);
    if (!result)
        return false;
    memset(result, 0, size);
    result->checker = checker;
    return true;
}

static bool count_group(const struct ctfp_term *bound, const struct ctfp_packed *packed,
                        const struct ctfp_event_group *group, struct matches *matches)
{
    struct ctfp_block block;
    for (size_t first = 0; bound && first < group->count; first += block.count) {
        uint64_t holds[CTFP_COLUMN_LENGTH], count = 0;
        ctfp_block_start(&block, packed, group, first);
        if (!ctfp_where_test_column(bound, &block, holds))
            return false;
        for (size_t i = 0; i < block.count; i++)
            count += holds[i];
        size_t at = 0;
        while (count && !holds[at])
            at++;
        matches->first = count ? CTFP_MIN(matches->first, block.members[at]) : matches->first;
        matches->count += count;
    }
    return true;
}

static bool add_packed(void *given, struct ctfp_packed *packed)
{
    struct result *result = given;
    const struct ctfp_event_group *end = packed->groups + packed->group_count;
    for (const struct ctfp_event_group *group = packed->groups; group < end; group++)
        result->events += group->count;
    for (size_t i = 0; i < result->checker->count; i++) {
        struct ctfp_term *const *bound = result->checker->assertions[i].bound;
        struct matches *matches = &result->matches[i];
        bool had_any = matches->count;
        matches->first = CTFP_NO_INDEX;
        for (const struct ctfp_event_group *group = packed->groups; bound && group < end; group++) {
            ctfp_packed_sort(packed);
            if (!count_group(bound[group->shortcut->event->index], packed, group, matches))
                return false;
        }
        matches->first = had_any ? CTFP_NO_INDEX : matches->first;
    }
    return true;
}

static void keep(void *given, const struct ctfp_bitmap *passed, struct ctfp_bitmap *kept)
{
    const struct result *result = given;
    const struct ctfp_checker *checker = result->checker;
    ctfp_bitmap_add_last(kept, passed, passed->count, checker->recent.most);
    for (size_t i = 0; i < checker->count; i++) {
        size_t first = result->matches[i].first;
        if (checker->assertions[i].kind != CTFP_NEVER || first == CTFP_NO_INDEX)
            continue;
        ctfp_bitmap_add(kept, first);
        ctfp_bitmap_add_last(kept, passed, first, checker->recent.most);
    }
}

static bool commit(void *context, void *given)
{
    struct ctfp_checker *checker = context;
    const struct result *result = given;
    checker->events += result->events;
    for (size_t i = 0; i < checker->count; i++)
        checker->assertions[i].matches += result->matches[i].count;
    return true;
}

struct ctfp_consumer ctfp_checker_consumer(struct ctfp_checker *checker)
{
    bool shows_events = false;
    for (size_t i = 0; i < checker->count; i++)
        shows_events |= checker->assertions[i].kind == CTFP_NEVER;
    return (struct ctfp_consumer){.context = checker,
                                  .needs_order = shows_events,
                                  .start = start,
                                  .add_packed = add_packed,
                                  .add = ctfp_decline_rows,
                                  .commit = commit,
                                  .release = free,
                                  .keep = shows_events ? keep : NULL};
}
