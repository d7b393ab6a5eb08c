#include "view/summary.h"

enum {
    FINEST_WEIGHT = 2048
};

void ctfp_summary_start(struct ctfp_summary *summary, struct ctfp_snapshot *snapshot, size_t budget)
{
    *summary = (struct ctfp_summary){
        .snapshot = ctfp_snapshot_keep(snapshot),
        .budget = budget,
        .grain = {FINEST_WEIGHT, CTFP_FINEST_SHARE, snapshot->settled},
    };
}

static void drop_series(struct ctfp_summary *summary, size_t kept)
{
    for (size_t i = kept; i < ctfp_series_total(summary); i++)
        ctfp_buffer_free(&ctfp_nth_series(summary, i)->slices);
    summary->series.size = kept * sizeof(struct ctfp_series);
}

void ctfp_summary_free(struct ctfp_summary *summary)
{
    drop_series(summary, 0);
    ctfp_summary_cut_losses(summary, (struct ctfp_position){0});
    for (size_t i = 0; i < CTFP_ITEM_COUNT(summary->spools, struct ctfp_spool); i++)
        ctfp_spool_close(CTFP_ITEMS(summary->spools, struct ctfp_spool) + i);
    ctfp_buffer_free(&summary->series);
    ctfp_buffer_free(&summary->losses);
    ctfp_buffer_free(&summary->spools);
    ctfp_snapshot_release(summary->snapshot);
}

size_t ctfp_summary_find(const struct ctfp_summary *summary, uint64_t section, uint32_t measure)
{
    size_t low = 0;
    for (size_t high = ctfp_series_total(summary); low < high;) {
        size_t middle = (low + high) / 2;
        const struct ctfp_series *series = ctfp_nth_series(summary, middle);
        if (series->section != section ? series->section < section : series->measure < measure)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const struct ctfp_summary *summary, size_t at, uint64_t section, uint32_t measure)
{
    return at < ctfp_series_total(summary) && ctfp_nth_series(summary, at)->section == section &&
           ctfp_nth_series(summary, at)->measure == measure;
}

const struct ctfp_series *ctfp_summary_series(const struct ctfp_summary *summary, uint64_t section,
                                              uint32_t measure)
{
    size_t at = ctfp_summary_find(summary, section, measure);
    return is_at(summary, at, section, measure) && ctfp_nth_series(summary, at)->count
               ? ctfp_nth_series(summary, at)
               : NULL;
}

static void count_bytes(struct ctfp_summary *summary)
{
    summary->bytes = 0;
    for (size_t i = 0; i < ctfp_series_total(summary); i++)
        summary->bytes += ctfp_nth_series(summary, i)->slices.size;
}

/* Slices get wider than a pixel of the whole trace only if more weight is not enough. */
static void coarsen(struct ctfp_summary *summary)
{
    struct ctfp_grain *grain = &summary->grain;
    for (unsigned attempt = 0; summary->bytes > summary->budget / 4 * 3 && grain->share;
         attempt++) {
        grain->weight = CTFP_MIN(grain->weight << (attempt > 0), 2 * (uint64_t)UINT32_MAX);
        grain->share -= attempt > 2;
        for (size_t i = 0; i < ctfp_series_total(summary); i++)
            ctfp_series_coarsen(ctfp_nth_series(summary, i), grain);
        count_bytes(summary);
    }
}

bool ctfp_summary_add(struct ctfp_summary *summary, uint64_t section,
                      const struct ctfp_slice *slice)
{
    size_t at = ctfp_summary_find(summary, section, slice->measure);
    if (!is_at(summary, at, section, slice->measure)) {
        struct ctfp_series added = {section, .measure = slice->measure};
        size_t later = ctfp_series_total(summary) - at;
        if (!ctfp_buffer_append(&summary->series, &added, sizeof added))
            return false;
        memmove(ctfp_nth_series(summary, at + 1), ctfp_nth_series(summary, at),
                later * sizeof added);
        *ctfp_nth_series(summary, at) = added;
    }
    struct ctfp_series *series = ctfp_nth_series(summary, at);
    summary->bytes -= series->slices.size;
    bool good = ctfp_series_add(series, slice, &summary->grain);
    summary->bytes += series->slices.size;
    if (slice->measure == CTFP_MEASURE_ALL)
        ctfp_summary_close_losses(summary, section, slice->first);
    if (summary->bytes > summary->budget)
        coarsen(summary);
    return good;
}

bool ctfp_summary_splice(struct ctfp_summary *summary, struct ctfp_position fence,
                         const struct ctfp_summary *tail)
{
    drop_series(summary, ctfp_summary_find(summary, fence.section + 1, 0));
    for (size_t i = ctfp_summary_find(summary, fence.section, 0); i < ctfp_series_total(summary);
         i++)
        ctfp_series_cut(ctfp_nth_series(summary, i), fence.tick);
    count_bytes(summary);
    ctfp_summary_cut_losses(summary, fence);
    const struct ctfp_series *all = ctfp_summary_series(summary, fence.section, CTFP_MEASURE_ALL);
    uint64_t kept = ctfp_series_count(all), previous = all ? ctfp_series_last(all) : 0;

    ctfp_snapshot_release(summary->snapshot);
    summary->snapshot = ctfp_snapshot_keep(tail->snapshot);
    summary->grain.fence = tail->grain.fence;

    bool good = true;
    for (size_t i = 0; i < ctfp_series_total(tail); i++) {
        const struct ctfp_series *series = ctfp_nth_series(tail, i);
        for (size_t k = 0; good && k < ctfp_series_length(series); k++)
            good = ctfp_summary_add(summary, series->section, ctfp_series_at(series, k));
    }
    struct ctfp_loss_list losses = ctfp_summary_all_losses(tail);
    for (size_t i = 0; good && i < losses.count; i++) {
        struct ctfp_placed_loss placed = losses.items[i];
        bool is_cut = placed.section == fence.section;
        if (is_cut && kept && !placed.rank && !placed.loss.begin.known) {
            placed.first = previous;
            placed.last = CTFP_MAX(placed.last, previous);
            placed.is_unplaced = false;
        }
        placed.rank += is_cut ? kept : 0;
        if (!is_cut || placed.key >= fence.tick)
            good = ctfp_summary_keep_loss(summary, &placed);
    }
    return good;
}

struct ctfp_span ctfp_summary_extent(const struct ctfp_summary *summary, uint64_t section)
{
    struct ctfp_span extent = {UINT64_MAX, 0};
    const struct ctfp_series *all = ctfp_summary_series(summary, section, CTFP_MEASURE_ALL);
    if (all)
        extent = (struct ctfp_span){ctfp_series_at(all, 0)->first, ctfp_series_last(all)};
    struct ctfp_loss_list losses = ctfp_summary_losses(summary, section);
    for (size_t i = 0; i < losses.count; i++) {
        extent.first = CTFP_MIN(extent.first, losses.items[i].first);
        extent.last = CTFP_MAX(extent.last, losses.items[i].last);
    }
    return extent;
}
