/* The table's lines, which are a track's events and the losses among them; and ways to find one. */
#include "view/listing.h"

enum {
    MOST_LINES = 1000,
    MOST_LOSSES = 100000
};

/* The slice that has the event with that index, which then counts from the slice's first. */
static size_t slice_with(const struct ctfp_series *series, uint64_t *index)
{
    size_t at = 0;
    for (; at < ctfp_series_length(series) && ctfp_series_at(series, at)->count <= *index; at++)
        *index -= ctfp_series_at(series, at)->count;
    return at;
}

/* The track's events from that index on: at least so many, if it has them. */
static struct ctfp_listing list_from(struct ctfp_request *request,
                                     const struct ctfp_view_track *track, uint64_t index,
                                     uint64_t count)
{
    size_t from = slice_with(track->series, &index), to = from;
    for (uint64_t sum = 0; to < ctfp_series_length(track->series) && sum < index + count; to++)
        sum += ctfp_series_at(track->series, to)->count;
    struct ctfp_listing listing = ctfp_list_slices(request, track, from, to);
    if (listing.count <= index)
        return (struct ctfp_listing){0};
    listing.items += index;
    listing.count -= (size_t)index;
    return listing;
}

/* Their ranks count the track's own events. */
static struct ctfp_loss_list losses_among(const struct ctfp_request *request,
                                          const struct ctfp_view_track *track)
{
    if (!track->summary)
        return (struct ctfp_loss_list){0};
    struct ctfp_loss_list losses = ctfp_summary_losses(track->summary, track->section);
    size_t known = ctfp_summary_losses(request->lanes, track->section).count;
    losses.count = CTFP_MIN(losses.count, known);
    return losses;
}

static size_t losses_before_line(struct ctfp_loss_list losses, uint64_t line)
{
    size_t count = 0;
    while (count < losses.count && losses.items[count].rank + count < line)
        count++;
    return count;
}

static struct ctfp_view_track asked_track(struct ctfp_request *request)
{
    struct ctfp_view_track track = ctfp_track_named(request, ctfp_request_text(request, "track"));
    if (track.kind == CTFP_TRACK_PAIR)
        ctfp_request_fail(request, "pairs have no lines in the table");
    return track;
}

void ctfp_answer_lines(struct ctfp_request *request)
{
    struct ctfp_view_track track = asked_track(request);
    uint64_t line = ctfp_request_number(request, "from", INT64_MAX);
    uint64_t count = ctfp_request_number(request, "count", MOST_LINES);
    struct ctfp_loss_list losses = losses_among(request, &track);
    size_t loss = losses_before_line(losses, line), event = 0;
    uint64_t first_event = line - loss;
    struct ctfp_listing listing = list_from(request, &track, first_event, count);

    ctfp_out_text(request->out, "[");
    for (size_t i = 0; i < count; i++) {
        bool is_loss = loss < losses.count && losses.items[loss].rank <= first_event + event;
        if (!is_loss && event == listing.count)
            break;
        ctfp_out_text(request->out, i ? "," : "");
        if (is_loss)
            ctfp_out_placed_loss(request->out, ctfp_summary_losses(request->lanes, track.section),
                                 loss++);
        else
            ctfp_out_listed_event(request, &listing, event++);
    }
    ctfp_out_text(request->out, "]");
}

/* The request's `row`, or else its `tick`. */
struct place {
    bool is_row;
    uint64_t rank;          /* of the first event from that row on */
    size_t losses;          /* before that row */
    struct ctfp_span ticks; /* within which it lies */
};

static struct place asked_place(struct ctfp_request *request, uint64_t section)
{
    if (!ctfp_request_has(request, "row")) {
        uint64_t tick = ctfp_request_number(request, "tick", UINT64_MAX);
        return (struct place){.ticks = {tick, tick}};
    }
    uint64_t row = ctfp_request_number(request, "row", INT64_MAX);
    const struct ctfp_series *all = ctfp_summary_series(request->lanes, section, CTFP_MEASURE_ALL);
    size_t losses = losses_before_line(ctfp_summary_losses(request->lanes, section), row);
    size_t at = slice_with(all, &(uint64_t){row - losses});
    struct ctfp_span ticks = {UINT64_MAX, UINT64_MAX};
    if (at < ctfp_series_length(all))
        ticks = (struct ctfp_span){ctfp_series_at(all, at)->first, ctfp_series_at(all, at)->last};
    return (struct place){true, row - losses, losses, ticks};
}

static uint64_t events_before(struct ctfp_request *request, const struct ctfp_view_track *track,
                              const struct place *place)
{
    size_t from = ctfp_series_find(track->series, place->ticks.first);
    size_t to = ctfp_series_end(track->series, place->ticks.last);
    uint64_t count = ctfp_series_sum(track->series, 0, from);
    if (!place->is_row && from < to &&
        ctfp_series_at(track->series, from)->first == place->ticks.first)
        return count;
    struct ctfp_listing listing = ctfp_list_slices(request, track, from, to);
    for (size_t i = 0; i < listing.count; i++)
        count += place->is_row ? listing.items[i].rank < place->rank
                               : listing.items[i].tick < place->ticks.first;
    return count;
}

/* With `events` of those that the ranks count before the place. */
static size_t losses_before(struct ctfp_loss_list losses, const struct place *place,
                            uint64_t events)
{
    if (place->is_row)
        return CTFP_MIN(place->losses, losses.count);
    size_t count = 0;
    for (const struct ctfp_placed_loss *loss = losses.items; count < losses.count; loss++, count++)
        if (loss->rank > events || (loss->rank == events && loss->first >= place->ticks.first))
            break;
    return count;
}

void ctfp_answer_line(struct ctfp_request *request)
{
    struct ctfp_view_track track = asked_track(request);
    struct place place = asked_place(request, track.section);
    uint64_t events = events_before(request, &track, &place);
    ctfp_out_json_count(request->out, "",
                        events + losses_before(losses_among(request, &track), &place, events),
                        true);
}

static void seek_loss(struct ctfp_request *request, uint64_t section, const struct place *place,
                      bool is_back)
{
    struct ctfp_loss_list losses = ctfp_summary_losses(request->lanes, section);
    size_t at = place->losses;
    while (!place->is_row && at < losses.count && losses.items[at].first < place->ticks.first)
        at++;
    if (is_back ? at > 0 : at < losses.count)
        ctfp_out_placed_loss(request->out, losses, at - is_back);
    else
        ctfp_out_text(request->out, "null");
}

void ctfp_answer_seek(struct ctfp_request *request)
{
    struct ctfp_view_track track = asked_track(request);
    struct place place = asked_place(request, track.section);
    bool is_back = ctfp_request_has(request, "back");
    if (track.kind == CTFP_TRACK_LOSSES) {
        seek_loss(request, track.section, &place, is_back);
        return;
    }
    uint64_t before = events_before(request, &track, &place);
    struct ctfp_listing listing = {0};
    if (before || !is_back)
        listing = list_from(request, &track, before - is_back, 1);
    if (listing.count)
        ctfp_out_listed_event(request, &listing, 0);
    else
        ctfp_out_text(request->out, "null");
}

void ctfp_answer_losses(struct ctfp_request *request)
{
    uint64_t most = ctfp_request_number(request, "count", MOST_LOSSES), count = 0;
    struct ctfp_loss_list all = ctfp_summary_all_losses(request->lanes);
    ctfp_out_text(request->out, "[");
    for (size_t i = 0; i < all.count && count < most; i++) {
        struct ctfp_loss_list own = ctfp_summary_losses(request->lanes, all.items[i].section);
        if (all.items[i].is_copy)
            continue;
        ctfp_out_text(request->out, count++ ? "," : "");
        ctfp_out_placed_loss(request->out, own, (size_t)(&all.items[i] - own.items));
    }
    ctfp_out_text(request->out, "]");
}
