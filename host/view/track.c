#include "view/track.h"

#include <stdlib.h>

enum {
    WORTH_A_SEEK = 100000 /* events */
};

const struct ctfp_summary *ctfp_usable_summary(const struct ctfp_request *request,
                                               const struct ctfp_summarizer *summarizer)
{
    const struct ctfp_summary *summary = &summarizer->summary;
    return summary->snapshot && summary->snapshot->lineage == request->snapshot->lineage ? summary
                                                                                         : NULL;
}

static const struct ctfp_summarizer *summarizer_of(struct ctfp_request *request,
                                                   struct ctfp_subject subject)
{
    const struct ctfp_summarizer *summarizer = ctfp_view_summarizer(request->view, subject);
    ctfp_request_check(request, summarizer);
    return summarizer;
}

const struct ctfp_summarizer *ctfp_request_search(struct ctfp_request *request)
{
    return summarizer_of(request, (struct ctfp_subject){
                                      CTFP_OF_SEARCH, .text = ctfp_request_text(request, "where")});
}

static _Noreturn void refuse_name(struct ctfp_request *request)
{
    ctfp_request_fail(request, "the request names no track that there is");
}

/* Takes a colon and a number that is below `limit`. */
static size_t take_index(struct ctfp_request *request, const char **at, size_t limit)
{
    char *end = NULL;
    uint64_t index = **at == ':' ? strtoull(*at + 1, &end, 10) : UINT64_MAX;
    if (index >= limit)
        refuse_name(request);
    *at = end;
    return (size_t)index;
}

static uint32_t take_field(struct ctfp_request *request, struct ctfp_view_track *track,
                           const char *at)
{
    size_t index = take_index(request, &at, CTFP_MEASURE_VALUES);
    const char *leaves =
        *at == ':' ? ctfp_arena_text(&request->arena, at + 1, strcspn(at + 1, " ")) : "";
    const char *leaf = leaves;
    for (size_t i = 0; i < index && leaf; i++)
        leaf = strchr(leaf, ',') ? strchr(leaf, ',') + 1 : NULL;
    if (leaf && *leaf)
        track->path = ctfp_leaf_path(
            &request->arena, request->snapshot->reader->catalog.classes[track->class_index], leaf);
    if (!track->path.field)
        refuse_name(request);
    track->summarizer =
        summarizer_of(request, (struct ctfp_subject){CTFP_OF_FIELDS, leaves, track->class_index});
    return CTFP_MEASURE_VALUES + (uint32_t)index;
}

/* Takes what follows the kind in its name. */
static uint32_t take_measure(struct ctfp_request *request, struct ctfp_view_track *track,
                             const char *at)
{
    switch (track->kind) {
    case CTFP_TRACK_DOUBTFUL:
        return CTFP_MEASURE_DOUBTFUL;
    case CTFP_TRACK_FOUND:
        track->summarizer = ctfp_request_search(request);
        track->where = track->summarizer->subject.text;
        return CTFP_MEASURE_ALL;
    case CTFP_TRACK_LANE:
    case CTFP_TRACK_FIELD:
        track->class_index = take_index(request, &at, request->snapshot->reader->catalog.count);
        return track->kind == CTFP_TRACK_LANE ? CTFP_MEASURE_LANE + (uint32_t)track->class_index
                                              : take_field(request, track, at);
    case CTFP_TRACK_PAIR: {
        size_t index = take_index(request, &at, request->snapshot->chooser->catalog.pair_count);
        track->summarizer =
            summarizer_of(request, (struct ctfp_subject){CTFP_OF_PAIRS, .text = ""});
        return CTFP_MEASURE_VALUES + (uint32_t)index;
    }
    default:
        return CTFP_MEASURE_ALL;
    }
}

struct ctfp_view_track ctfp_track_named(struct ctfp_request *request, const char *name)
{
    static const char *const kinds[] = {
        [CTFP_TRACK_ALL] = "all",     [CTFP_TRACK_DOUBTFUL] = "doubtful",
        [CTFP_TRACK_FOUND] = "found", [CTFP_TRACK_LOSSES] = "losses",
        [CTFP_TRACK_LANE] = "lane",   [CTFP_TRACK_FIELD] = "field",
        [CTFP_TRACK_PAIR] = "pair",
    };
    struct ctfp_view_track track = {
        .section = ctfp_request_number(request, "section", UINT32_MAX),
        .summarizer = request->view->lanes,
    };
    size_t length = strcspn(name, ": ");
    while (strlen(kinds[track.kind]) != length || strncmp(name, kinds[track.kind], length) != 0)
        if (++track.kind == CTFP_COUNT(kinds))
            refuse_name(request);
    uint32_t measure = take_measure(request, &track, name + length);
    track.summary = ctfp_usable_summary(request, track.summarizer);
    if (track.summary && track.kind != CTFP_TRACK_LOSSES)
        track.series = ctfp_summary_series(track.summary, track.section, measure);
    return track;
}

bool ctfp_track_is_partial(const struct ctfp_request *request, const struct ctfp_view_track *track,
                           uint64_t *unknown)
{
    const struct ctfp_summary *summary = track->summary;
    if (summary && summary->is_complete && summary->snapshot == request->snapshot &&
        !request->snapshot->is_live)
        return false;
    if (summary && ctfp_section_run(track->section) < ctfp_section_run(summary->unknown.section))
        return false;
    *unknown = summary && track->section == summary->unknown.section ? summary->unknown.tick : 0;
    const struct ctfp_series *own =
        summary == request->lanes ? ctfp_summary_series(summary, track->section, CTFP_MEASURE_ALL)
                                  : track->series;
    if (own)
        *unknown = CTFP_MAX(*unknown, ctfp_series_last(own) + 1);
    return true;
}

bool ctfp_track_has(const struct ctfp_view_track *track, const struct ctfp_event *event,
                    bool is_match)
{
    const uint64_t *words;
    switch (track->kind) {
    case CTFP_TRACK_DOUBTFUL:
        return event->origin->trust != CTFP_INTACT;
    case CTFP_TRACK_FOUND:
        return is_match;
    case CTFP_TRACK_LANE:
        return event->class->index == track->class_index;
    case CTFP_TRACK_FIELD:
        return event->class->index == track->class_index &&
               (words = ctfp_path_follow(&track->path, event)) &&
               ctfp_plotted_value(track->path.field, words, &(uint64_t){0});
    default:
        return track->kind == CTFP_TRACK_ALL;
    }
}

static int by_first(const void *left, const void *right)
{
    return ctfp_compare_numbers(((const struct ctfp_span *)left)->first,
                                ((const struct ctfp_span *)right)->first);
}

void ctfp_spans_tidy(struct ctfp_spans *spans)
{
    if (!spans->count)
        return;
    qsort(spans->items, spans->count, sizeof *spans->items, by_first);
    struct ctfp_span *last = spans->items;
    for (const struct ctfp_span *span = last + 1; span < spans->items + spans->count; span++)
        if (span->first <= last->last)
            last->last = CTFP_MAX(last->last, span->last);
        else
            *++last = *span;
    spans->count = (size_t)(last + 1 - spans->items);
}

static bool are_near(const struct ctfp_request *request, uint64_t section, uint64_t from,
                     uint64_t to)
{
    const struct ctfp_series *all = ctfp_summary_series(request->lanes, section, CTFP_MEASURE_ALL);
    return !request->snapshot->is_seekable || ctfp_is_clockless(section) ||
           ctfp_series_sum(all, ctfp_series_find(all, from) + 1, ctfp_series_find(all, to)) <
               WORTH_A_SEEK;
}

static bool is_awaited(struct ctfp_pass *pass, double share)
{
    (void)share;
    return !pass->request->is_abandoned(pass->request->connection);
}

void ctfp_read_spans(struct ctfp_request *request, struct ctfp_pass *pass, uint64_t section,
                     const struct ctfp_spans *spans, const uint64_t *missing)
{
    pass->snapshot = request->snapshot;
    pass->request = request;
    pass->on_progress = is_awaited;
    pass->excerpt.first_section = pass->excerpt.last_section = section;
    for (size_t i = 0; i < spans->count && *missing;) {
        struct ctfp_span *ticks = &pass->excerpt.ticks;
        for (*ticks = spans->items[i++];
             i < spans->count && are_near(request, section, ticks->last, spans->items[i].first);)
            ticks->last = spans->items[i++].last;
        if (!ctfp_pass_run(pass)) {
            request->error = pass->error;
            ctfp_arena_escape(&request->arena);
        }
    }
    if (*missing)
        ctfp_request_fail(request, "some of these events are no longer in the trace's files");
}
