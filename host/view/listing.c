/*
 * An event's rank is counted from the start of its slice among those of all events. So whole slices
 * of those are read, and sorted, since a late packet has its events out of order.
 */
#include "view/listing.h"

#include <stdlib.h>

#include "base/search.h"
#include "output/html/records.h"

enum {
    MOST_LISTED = 2 << 20
};

struct lister {
    struct ctfp_request *request;
    const struct ctfp_view_track *tracks;
    size_t track_count;
    struct ctfp_spans blocks;
    uint64_t missing;
    bool is_in_order;

    struct ctfp_out *out, *hex;
    struct ctfp_html_displays *displays;
};

static bool is_in(const struct ctfp_spans *spans, uint64_t tick)
{
    size_t at = CTFP_COUNT_BELOW(spans->items, spans->count, struct ctfp_span, last, tick);
    return at < spans->count && spans->items[at].first <= tick;
}

static size_t text_size(const struct lister *lister)
{
    return lister->request->texts.size + (size_t)(lister->out->at - lister->out->bytes);
}

static void write_event(struct lister *lister, const struct ctfp_event *event, bool is_match)
{
    struct ctfp_out *out = lister->out;
    ctfp_out_json_count(out, ",\"class\":", event->class->index, true);
    ctfp_out_json_word(out, ",\"cycles\":", event->cycles);
    ctfp_out_json_word(out, ",\"instance\":", event->origin->stream_instance);
    ctfp_out_json_count(out, ",\"trust\":", event->origin->trust, true);
    ctfp_out_text(out, is_match ? ",\"values\":\"" : ",\"misses\":true,\"values\":\"");
    ctfp_html_values(lister->hex, lister->displays, event);
    ctfp_out_flush(lister->hex);
    ctfp_out_text(out, "\"}");
}

static bool take_event(struct ctfp_pass *pass, const struct ctfp_event *event, uint64_t tick,
                       bool is_match)
{
    struct lister *lister = pass->context;
    struct ctfp_buffer *all = &lister->request->listed;
    if (!is_in(&lister->blocks, tick))
        return true;
    size_t count = CTFP_ITEM_COUNT(*all, struct ctfp_listed_event), track = 0;
    struct ctfp_listed_event listed = {tick, count, .from = text_size(lister)};
    while (track < lister->track_count && !ctfp_track_has(&lister->tracks[track], event, is_match))
        track++;
    if (track < lister->track_count)
        write_event(lister, event, is_match);
    listed.to = text_size(lister);
    lister->is_in_order &=
        !count || CTFP_ITEMS(*all, struct ctfp_listed_event)[count - 1].tick <= tick;
    return ctfp_pass_needs(pass, ctfp_buffer_append(all, &listed, sizeof listed)) &&
           --lister->missing;
}

static int by_tick(const void *left, const void *right)
{
    const struct ctfp_listed_event *a = left, *b = right;
    return a->tick != b->tick ? ctfp_compare_numbers(a->tick, b->tick)
                              : ctfp_compare_numbers(a->rank, b->rank);
}

static void find_blocks(struct lister *lister, const struct ctfp_series *all,
                        const struct ctfp_spans *spans)
{
    for (size_t i = 0; i < spans->count; i++) {
        size_t from = ctfp_series_find(all, spans->items[i].first);
        size_t to = ctfp_series_end(all, spans->items[i].last);
        if (from < to)
            ctfp_spans_add(lister->request, &lister->blocks, ctfp_series_at(all, from)->first,
                           ctfp_series_at(all, to - 1)->last);
    }
    ctfp_spans_tidy(&lister->blocks);
    for (size_t i = 0; i < lister->blocks.count; i++)
        lister->missing +=
            ctfp_series_sum(all, ctfp_series_find(all, lister->blocks.items[i].first),
                            ctfp_series_end(all, lister->blocks.items[i].last));
    if (lister->missing > MOST_LISTED)
        ctfp_request_fail(lister->request, "too many events lie together here to list them");
}

/* Keeps only those that have a text. */
static size_t set_ranks(struct ctfp_listed_event *events, size_t count,
                        const struct ctfp_series *all)
{
    size_t kept = 0, slice = 0;
    uint64_t before = 0, within = 0;
    for (size_t i = 0; i < count; i++) {
        for (; ctfp_series_at(all, slice)->last < events[i].tick; within = 0)
            before += ctfp_series_at(all, slice++)->count;
        events[i].rank = before + within++;
        if (events[i].to > events[i].from)
            events[kept++] = events[i];
    }
    return kept;
}

struct ctfp_listing ctfp_list_events(struct ctfp_request *request,
                                     const struct ctfp_view_track *tracks, size_t track_count,
                                     const struct ctfp_spans *spans)
{
    uint64_t section = tracks->section;
    const struct ctfp_series *all = ctfp_summary_series(request->lanes, section, CTFP_MEASURE_ALL);
    struct lister lister = {request, tracks, track_count, .is_in_order = true};
    find_blocks(&lister, all, spans);
    request->listed.size = request->texts.size = 0;
    lister.out = CTFP_NEW(&request->arena, struct ctfp_out);
    ctfp_out_start(lister.out, 0, ctfp_write_to_buffer, &request->texts);
    lister.hex = ctfp_hex_out(&request->arena, lister.out);
    lister.displays = ctfp_html_displays_new(&request->arena, &request->snapshot->reader->catalog);

    struct ctfp_pass pass = {.context = &lister, .on_event = take_event};
    for (size_t i = 0; i < track_count; i++)
        pass.excerpt.where = tracks[i].where ? tracks[i].where : pass.excerpt.where;
    ctfp_read_spans(request, &pass, section, &lister.blocks, &lister.missing);
    ctfp_out_flush(lister.out);
    ctfp_request_check(request, !lister.out->error);

    struct ctfp_listed_event *events = CTFP_ITEMS(request->listed, struct ctfp_listed_event);
    size_t count = CTFP_ITEM_COUNT(request->listed, struct ctfp_listed_event);
    if (!lister.is_in_order)
        qsort(events, count, sizeof *events, by_tick);
    return (struct ctfp_listing){events, set_ranks(events, count, all),
                                 ctfp_summary_losses(request->lanes, section)};
}

struct ctfp_listing ctfp_list_slices(struct ctfp_request *request,
                                     const struct ctfp_view_track *track, size_t from, size_t to)
{
    if (from >= to)
        return (struct ctfp_listing){0};
    struct ctfp_spans spans = {0};
    for (size_t i = from; i < to; i++)
        ctfp_spans_add(request, &spans, ctfp_series_at(track->series, i)->first,
                       ctfp_series_at(track->series, i)->last);
    struct ctfp_listing listing = ctfp_list_events(request, track, 1, &spans);
    for (; listing.count && listing.items->tick < spans.items->first; listing.count--)
        listing.items++;
    while (listing.count &&
           listing.items[listing.count - 1].tick > spans.items[spans.count - 1].last)
        listing.count--;
    return listing;
}

void ctfp_out_listed_event(struct ctfp_request *request, const struct ctfp_listing *listing,
                           size_t index)
{
    const struct ctfp_listed_event *event = &listing->items[index];
    size_t losses = CTFP_COUNT_BELOW(listing->losses.items, listing->losses.count,
                                     struct ctfp_placed_loss, rank, event->rank + 1);
    ctfp_out_json_count(request->out, "{\"row\":", event->rank + losses, true);
    ctfp_out_json_word(request->out, ",\"tick\":", event->tick);
    ctfp_out_bytes(request->out, (const char *)request->texts.data + event->from,
                   event->to - event->from);
}

void ctfp_out_placed_loss(struct ctfp_out *out, struct ctfp_loss_list losses, size_t index)
{
    const struct ctfp_placed_loss *placed = &losses.items[index];
    ctfp_out_json_count(out, "{\"row\":", placed->rank + index, true);
    ctfp_out_json_count(out, ",\"section\":", placed->section, true);
    ctfp_out_json_word(out, ",\"tick\":", placed->first);
    ctfp_out_json_word(out, ",\"lastTick\":", placed->last);
    ctfp_out_json_count(out, ",\"count\":", placed->count, true);
    ctfp_out_text(out, ",\"loss\":");
    ctfp_out_json_loss(out, &placed->loss);
    ctfp_out_text(out, "}");
}
