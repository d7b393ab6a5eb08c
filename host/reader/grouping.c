/* Keeps the groups up, from what the reader gives and from what its filter hides. */
#include "query/intervals.h"
#include "query/latency_groups.h"
#include "reader/reader.h"

struct request {
    const char *const *expressions;
    size_t count;
    enum ctfp_weight weight;
};

static void watch_hidden(ctfp_reader *reader, ctfp_event_handler *handler, void *context)
{
    reader->filter.shows_hidden = handler;
    reader->on_hidden = handler;
    reader->hidden_context = context;
}

bool ctfp_reader_on_hidden(ctfp_reader *reader, ctfp_event_handler *handler, void *context)
{
    const struct ctfp_filter *filter = &reader->filter;
    if (reader->catalog.groups)
        return !reader->has_failed;
    if (!handler)
        reader->on_hidden = NULL; /* jobs may be reading the filter */
    else if (ctfp_reader_may_select(reader) && filter->is_left_out &&
             !ctfp_filter_holds_events(filter))
        watch_hidden(reader, handler, context);
    return !reader->has_failed;
}

static void end_interval(void *groups, const ctfp_event *event)
{
    ctfp_intervals_hide(groups, event);
}

static bool add_groups(ctfp_reader *reader, void *context)
{
    const struct request *request = context;
    struct ctfp_filter *filter = &reader->filter;
    struct ctfp_arena *arena = &reader->inputs.arena;
    struct ctfp_catalog *catalog = &reader->catalog;
    bool weighs_time = request->weight == CTFP_WEIGHT_TIME;
    if (request->weight > CTFP_WEIGHT_TIME)
        return ctfp_fail(&reader->error, NULL, "this version knows no such weight");
    if (request->count == 0)
        return ctfp_fail(&reader->error, NULL, "there is no expression to group by");
    if (weighs_time && ctfp_filter_holds_events(filter)) {
        ctfp_fail(&reader->error, NULL, "time cannot be weighed with --last, or with context");
        return ctfp_hint(&reader->error, "choose the events with --begin and --end");
    }
    filter->is_active = true;
    catalog->groups = CTFP_NEW(arena, struct ctfp_groups);
    watch_hidden(reader, weighs_time && filter->expression_count ? end_interval : NULL,
                 catalog->groups);
    if (!ctfp_groups_init(catalog->groups, arena, catalog, request->expressions, request->count,
                          request->weight, &reader->error))
        return false;
    if (weighs_time)
        catalog->groups->intervals->has_listed_loss = reader->inputs.listed_loss_count;
    for (size_t i = 0; i < catalog->pair_count; i++)
        if (!ctfp_group_latencies(catalog->pairs[i], arena, catalog, request->expressions,
                                  request->count))
            return ctfp_fail_memory(&reader->error);
    return true;
}

bool ctfp_reader_group(ctfp_reader *reader, const char *const *expressions, size_t count,
                       enum ctfp_weight weight)
{
    return ctfp_reader_may_select(reader) &&
           ctfp_reader_compile(reader, add_groups, &(struct request){expressions, count, weight});
}

enum ctfp_item ctfp_grouping_take(ctfp_reader *reader, enum ctfp_item item,
                                  const struct ctfp_batch *batch)
{
    struct ctfp_groups *groups = reader->catalog.groups;
    struct ctfp_loss loss;
    const struct ctfp_stream *stream;
    if (item == CTFP_EVENT)
        ctfp_groups_batch(groups, batch);
    else if (item == CTFP_LOSS && groups->intervals && (stream = ctfp_place_loss(reader, &loss)))
        ctfp_intervals_loss(groups, &loss, stream->key.stream, stream->origin.recording);
    else if (item == CTFP_END && groups->intervals)
        ctfp_intervals_end(groups, reader->merge.current && !ctfp_filter_is_full(&reader->filter)
                                       ? CTFP_APART_RESET
                                       : CTFP_APART_END);
    if (reader->has_failed || ctfp_groups_are_good(groups))
        return item;
    if (groups->has_overflowed)
        ctfp_fail(&reader->error, NULL, "the times add up to more than 64 bits can hold");
    else
        ctfp_fail_memory(&reader->error);
    reader->has_failed = reader->has_ended = true;
    return CTFP_FAILED;
}
