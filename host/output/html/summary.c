#include "output/html/summary.h"

#include "output/json.h"

enum {
    SMALLEST_BATCH = 256,
    BATCH_SHARE = 1024
};

struct ctfp_html_tally {
    uint64_t count, first, last;
};

void ctfp_html_summary_start(struct ctfp_html_summary *summary, struct ctfp_arena *arena,
                             size_t class_count)
{
    summary->tallies = ctfp_arena_alloc(arena, class_count, sizeof *summary->tallies);
    summary->class_count = class_count;
}

static void flush_tallies(struct ctfp_html_summary *summary, struct ctfp_out *out)
{
    for (size_t i = 0; i < summary->class_count; i++) {
        struct ctfp_html_tally *tally = &summary->tallies[i];
        if (!tally->count)
            continue;
        const uint64_t record[] = {CTFP_HTML_TALLY, summary->run, i,
                                   tally->count,    tally->first, tally->last - tally->first};
        for (size_t part = 0; part < CTFP_COUNT(record); part++)
            ctfp_html_number(out, record[part]);
        tally->count = 0;
    }
    summary->earlier_events += summary->batch_events;
    summary->batch_events = 0;
}

void ctfp_html_summary_event(struct ctfp_html_summary *summary, struct ctfp_out *out,
                             const struct ctfp_event *event, uint64_t place)
{
    if (event->origin->run != summary->run) {
        flush_tallies(summary, out);
        summary->run = event->origin->run;
        summary->earlier_events = 0;
    }
    struct ctfp_html_tally *tally = &summary->tallies[event->class->index];
    if (!tally->count || place < tally->first)
        tally->first = place;
    if (!tally->count || place > tally->last)
        tally->last = place;
    tally->count++;
    if (++summary->batch_events >= SMALLEST_BATCH + summary->earlier_events / BATCH_SHARE)
        flush_tallies(summary, out);
}

static void flush_losses(struct ctfp_html_summary *summary, struct ctfp_out *out)
{
    if (!summary->merged_count)
        return;
    ctfp_html_number(out, CTFP_HTML_MERGED_LOSSES);
    ctfp_html_number(out, summary->merged_count);
    ctfp_out_json_loss(out, &summary->merged);
    ctfp_html_end_json(out);
    summary->merged_count = 0;
}

static void widen(struct ctfp_loss *merged, const struct ctfp_loss_edge *edge)
{
    if (!edge->known)
        return;
    if (!merged->begin.known || ctfp_time_compare(edge->time, merged->begin.time) < 0)
        merged->begin = *edge;
    if (!merged->end.known || ctfp_time_compare(edge->time, merged->end.time) > 0)
        merged->end = *edge;
}

static uint64_t saturated_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

void ctfp_html_merge_loss(struct ctfp_loss *merged, const struct ctfp_loss *loss)
{
    if (!merged->cause)
        *merged = (struct ctfp_loss){
            .kind = loss->kind,
            .file = "",
            .stream = loss->stream,
            .run = loss->run,
            .cause = "too many to list; ctfprobe check --all-losses tells of each",
        };
    merged->is_damage |= loss->is_damage;
    merged->at_least |= loss->at_least;
    merged->events = saturated_sum(merged->events, loss->events);
    merged->packets = saturated_sum(merged->packets, loss->packets);
    merged->bytes += loss->bytes;
    widen(merged, &loss->begin);
    widen(merged, &loss->end);
}

void ctfp_html_summary_loss(struct ctfp_html_summary *summary, struct ctfp_out *out,
                            const struct ctfp_loss *loss)
{
    if (loss->run != summary->merged.run)
        flush_losses(summary, out);
    if (!summary->merged_count++)
        summary->merged = (struct ctfp_loss){0};
    ctfp_html_merge_loss(&summary->merged, loss);
}

void ctfp_html_summary_flush(struct ctfp_html_summary *summary, struct ctfp_out *out)
{
    flush_tallies(summary, out);
    flush_losses(summary, out);
}
