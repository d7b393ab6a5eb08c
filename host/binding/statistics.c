#include <ctfprobe/statistics.h>
#include <stdlib.h>

#include "binding/groups.h"
#include "query/stats.h"
#include "reader/reader.h"

struct handle {
    struct ctfp_statistics shown;
    struct ctfp_stats *stats;
    ctfp_loss_handler *on_loss;
    void *context;
    bool has_memory;
};

struct pair {
    struct ctfp_pair_figures shown;
    const struct ctfp_histogram *histogram;
    struct ctfp_remarks remarks;
};

/* Room for so many pointers, and the NULL after them. */
static void *new_list(struct ctfp_arena *arena, size_t count)
{
    return ctfp_arena_alloc(arena, count + 1, sizeof(void *));
}

static ctfp_value bound_of(struct ctfp_arena *arena, const struct ctfp_field_stats *stats,
                           bool most)
{
    static const struct ctfp_field length = {.kind = CTFP_INTEGER, .bits = 64, .base = 10};
    const struct ctfp_field *field = stats->field->bits ? stats->field : &length;
    return ctfp_make_value(stats->count ? field : NULL,
                           ctfp_field_stats_bound(stats, most, CTFP_NEW(arena, uint64_t)));
}

static const struct ctfp_field_figures *show_field(struct ctfp_arena *arena,
                                                   const struct ctfp_field_stats *stats)
{
    const struct ctfp_enumeration *enumeration = stats->field->enumeration;
    const char **labels = enumeration ? new_list(arena, enumeration->label_count) : NULL;
    for (size_t i = 0; labels && i < enumeration->label_count; i++)
        labels[i] = enumeration->labels[i];
    struct ctfp_field_figures *shown = CTFP_NEW(arena, struct ctfp_field_figures);
    *shown = (struct ctfp_field_figures){stats->name,
                                         stats->count,
                                         bound_of(arena, stats, false),
                                         bound_of(arena, stats, true),
                                         ctfp_field_stats_mean(stats),
                                         labels,
                                         stats->label_counts};
    return shown;
}

static const struct ctfp_class_figures *show_class(struct ctfp_arena *arena,
                                                   const struct ctfp_class_stats *stats)
{
    const struct ctfp_field_figures **fields = new_list(arena, stats->field_count);
    for (size_t i = 0; i < stats->field_count; i++)
        fields[i] = show_field(arena, stats->fields[i]);
    struct ctfp_class_figures *shown = CTFP_NEW(arena, struct ctfp_class_figures);
    *shown = (struct ctfp_class_figures){stats->name, stats->count, stats->bits, stats->per_second,
                                         fields};
    return shown;
}

static const struct ctfp_pair_figures *show_pair(struct ctfp_arena *arena,
                                                 const struct ctfp_pair *given)
{
    const struct ctfp_latency *latency = given->latency;
    const struct ctfp_histogram *histogram = &latency->histogram;
    struct pair *pair = CTFP_NEW(arena, struct pair);
    pair->histogram = histogram;
    pair->remarks = ctfp_latency_remarks(latency);
    const char **remarks = new_list(arena, pair->remarks.count);
    for (size_t i = 0; i < pair->remarks.count; i++)
        remarks[i] = pair->remarks.lines[i];
    pair->shown = (struct ctfp_pair_figures){
        .start = given->start,
        .end = given->end,
        .units_per_second = given->clock ? given->clock->frequency : CTFP_NS_PER_SECOND,
        .count = histogram->count,
        .least = histogram->least,
        .most = histogram->most,
        .mean = histogram->count ? histogram->sum / (double)histogram->count : NAN,
        .unanswered = latency->counts[CTFP_UNANSWERED],
        .interrupted = latency->counts[CTFP_INTERRUPTED],
        .unasked = latency->counts[CTFP_UNASKED],
        .uncertain = latency->counts[CTFP_UNCERTAIN],
        .disputed = ctfp_latency_disputed(latency),
        .remarks = remarks,
    };
    if (given->groups)
        ctfp_show_latency_groups(arena, given->groups, &pair->shown);
    return &pair->shown;
}

static void show(void *context)
{
    struct handle *handle = context;
    struct ctfp_stats *stats = handle->stats;
    const struct ctfp_class_figures **classes = new_list(&stats->arena, stats->class_count);
    const struct ctfp_pair_figures **pairs = new_list(&stats->arena, stats->catalog->pair_count);
    for (size_t i = 0; i < stats->class_count; i++)
        classes[i] = show_class(&stats->arena, stats->classes[i]);
    for (size_t i = 0; i < stats->catalog->pair_count; i++)
        pairs[i] = show_pair(&stats->arena, stats->catalog->pairs[i]);
    handle->shown = (struct ctfp_statistics){
        .events = stats->events,
        .salvaged_events = stats->salvaged_events,
        .seconds = stats->has_time ? stats->coverage.seconds : NAN,
        .per_second = stats->per_second,
        .losses = stats->loss_count,
        .dropped_events = stats->dropped_events,
        .lost_packets = stats->lost_packets,
        .skipped_bytes = stats->skipped_bytes,
        .dropped_at_least = stats->dropped_at_least,
        .classes = classes,
        .pairs = pairs,
        .grouping =
            stats->catalog->groups ? ctfp_show_groups(&stats->arena, stats->catalog->groups) : NULL,
    };
}

static bool take_batch(void *context, const struct ctfp_batch *batch)
{
    struct handle *handle = context;
    return handle->has_memory = ctfp_stats_batch(handle->stats, batch);
}

static bool take_loss(void *context, const struct ctfp_loss *loss)
{
    struct handle *handle = context;
    if (handle->on_loss)
        handle->on_loss(handle->context, loss);
    return handle->has_memory = ctfp_stats_loss(handle->stats, loss);
}

struct ctfp_statistics *ctfp_reader_statistics(ctfp_reader *reader, ctfp_loss_handler *on_loss,
                                               void *context)
{
    ctfp_reader_seal(reader);
    reader->has_printer = true;
    struct handle *handle = calloc(1, sizeof *handle);
    if (handle && (handle->stats = ctfp_stats_new(&reader->catalog))) {
        handle->on_loss = on_loss;
        handle->context = context;
        handle->has_memory = true;
        struct ctfp_consumer consumer = ctfp_stats_consumer(handle->stats);
        if (ctfp_reader_drain(reader, &(struct ctfp_taker){handle, take_batch, take_loss},
                              &consumer) &&
            handle->has_memory && ctfp_stats_finish(handle->stats) &&
            ctfp_arena_try(&handle->stats->arena, show, handle))
            return &handle->shown;
    }
    ctfp_statistics_free((struct ctfp_statistics *)handle);
    reader->has_failed = reader->has_failed || !ctfp_fail_memory(&reader->error);
    return NULL;
}

void ctfp_statistics_free(struct ctfp_statistics *statistics)
{
    if (statistics)
        ctfp_stats_free(((struct handle *)statistics)->stats);
    free(statistics);
}

uint64_t ctfp_pair_percentile(const struct ctfp_pair_figures *pair, unsigned thousandths)
{
    return pair->count ? ctfp_histogram_percentile(((const struct pair *)pair)->histogram,
                                                   CTFP_MIN(thousandths, 1000))
                       : 0;
}
