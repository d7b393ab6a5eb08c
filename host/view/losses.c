/* The losses of a summary, and where each lies among the events. */
#include <stdlib.h>

#include "base/search.h"
#include "output/html/summary.h"
#include "view/summary.h"

enum {
    SINGLE_LOSSES = 50000,
    MERGED_SHARE = 2000, /* of all so far, that one may stand for: so their number grows slowly */
};

struct ctfp_loss_list ctfp_summary_all_losses(const struct ctfp_summary *summary)
{
    return (struct ctfp_loss_list){CTFP_ITEMS(summary->losses, struct ctfp_placed_loss),
                                   CTFP_ITEM_COUNT(summary->losses, struct ctfp_placed_loss)};
}

/* How many are in earlier sections. */
static size_t count_before(struct ctfp_loss_list all, uint64_t section)
{
    return CTFP_COUNT_BELOW(all.items, all.count, struct ctfp_placed_loss, section, section);
}

struct ctfp_loss_list ctfp_summary_losses(const struct ctfp_summary *summary, uint64_t section)
{
    struct ctfp_loss_list all = ctfp_summary_all_losses(summary);
    size_t from = count_before(all, section);
    return (struct ctfp_loss_list){from ? all.items + from : all.items,
                                   count_before(all, section + 1) - from};
}

static bool may_merge(const struct ctfp_summary *summary, const struct ctfp_placed_loss *last,
                      const struct ctfp_placed_loss *placed)
{
    uint64_t fence = summary->grain.fence;
    return ctfp_summary_all_losses(summary).count >= SINGLE_LOSSES &&
           last->count + placed->count <= summary->loss_count / MERGED_SHARE &&
           (last->key < fence) == (placed->key < fence) && last->is_copy == placed->is_copy;
}

static void merge(struct ctfp_placed_loss *last, const struct ctfp_placed_loss *placed)
{
    struct ctfp_loss merged = {0};
    ctfp_html_merge_loss(&merged, &last->loss);
    ctfp_html_merge_loss(&merged, &placed->loss);
    last->loss = merged;
    free(last->texts);
    last->texts = NULL;
    last->count += placed->count;
    last->first = CTFP_MIN(last->first, placed->first);
    last->last = CTFP_MAX(last->last, placed->last);
    last->is_open = placed->is_open;
    last->is_closed = placed->is_closed;
    last->is_unplaced = false;
}

bool ctfp_summary_keep_loss(struct ctfp_summary *summary, const struct ctfp_placed_loss *placed)
{
    struct ctfp_loss_list own = ctfp_summary_losses(summary, placed->section);
    summary->loss_count += placed->count;
    if (own.count && may_merge(summary, &own.items[own.count - 1], placed)) {
        merge(&own.items[own.count - 1], placed);
        return true;
    }
    size_t at = count_before(ctfp_summary_all_losses(summary), placed->section + 1);
    size_t file_size = strlen(placed->loss.file) + 1, cause_size = strlen(placed->loss.cause) + 1;
    char *texts = malloc(file_size + cause_size);
    if (!texts || !ctfp_buffer_append(&summary->losses, placed, sizeof *placed)) {
        free(texts);
        return false;
    }
    struct ctfp_loss_list all = ctfp_summary_all_losses(summary);
    struct ctfp_placed_loss *kept = &all.items[at];
    memmove(kept + 1, kept, (all.count - 1 - at) * sizeof *kept);
    *kept = *placed;
    kept->texts = texts;
    kept->loss.file = memcpy(texts, placed->loss.file, file_size);
    kept->loss.cause = memcpy(texts + file_size, placed->loss.cause, cause_size);
    return true;
}

/* One that does not say when it began follows the event before it. */
static struct ctfp_placed_loss place(const struct ctfp_summary *summary,
                                     const struct ctfp_axis *axis, const struct ctfp_loss *loss,
                                     uint64_t section)
{
    const struct ctfp_series *all = ctfp_summary_series(summary, section, CTFP_MEASURE_ALL);
    struct ctfp_placed_loss placed = {section, ctfp_series_count(all), .count = 1, .loss = *loss};
    if (ctfp_is_clockless(section)) {
        placed.first = placed.last = placed.rank + 1;
        return placed;
    }
    uint64_t previous = all ? ctfp_series_last(all) : 0;
    uint64_t begin = ctfp_axis_tick(axis, loss->begin.cycles, loss->begin.time);
    uint64_t end = ctfp_axis_tick(axis, loss->end.cycles, loss->end.time);
    placed.key = loss->begin.known ? begin : loss->end.known ? end : previous;
    placed.first = !loss->begin.known && all ? previous : placed.key;
    placed.last = loss->end.known ? CTFP_MAX(end, placed.first) : placed.first;
    placed.is_open = !loss->end.known;
    placed.is_unplaced = !loss->begin.known && !loss->end.known && !all;
    return placed;
}

/* A loss at no known time belongs on both axes. */
bool ctfp_summary_add_loss(struct ctfp_summary *summary, const struct ctfp_axis *axis,
                           const struct ctfp_loss *loss, bool is_listed)
{
    bool is_timed = loss->begin.known || loss->end.known;
    bool has_clock = axis->has_clock || is_timed;
    struct ctfp_placed_loss placed =
        place(summary, axis, loss, ctfp_section(loss->run, !has_clock));
    placed.key = is_listed ? UINT64_MAX : placed.key;
    if (!ctfp_summary_keep_loss(summary, &placed))
        return false;
    if (!has_clock || is_timed || !axis->has_clockless)
        return true;
    placed = place(summary, axis, loss, ctfp_section(loss->run, true));
    placed.is_copy = true;
    return ctfp_summary_keep_loss(summary, &placed);
}

void ctfp_summary_close_losses(struct ctfp_summary *summary, uint64_t section, uint64_t tick)
{
    struct ctfp_loss_list own = ctfp_summary_losses(summary, section);
    for (size_t i = own.count; i-- && !own.items[i].is_closed;) {
        struct ctfp_placed_loss *placed = &own.items[i];
        if (placed->is_unplaced)
            placed->first = i + 1 < own.count ? CTFP_MIN(placed[1].first, tick) : tick;
        placed->last = placed->is_open ? CTFP_MAX(tick, placed->first) : placed->last;
        placed->is_closed = true;
    }
}

void ctfp_summary_cut_losses(struct ctfp_summary *summary, struct ctfp_position fence)
{
    struct ctfp_loss_list all = ctfp_summary_all_losses(summary);
    size_t kept = count_before(all, fence.section);
    for (size_t i = kept; i < all.count; i++) {
        if (all.items[i].section == fence.section && all.items[i].key < fence.tick) {
            all.items[kept++] = all.items[i];
        } else {
            summary->loss_count -= all.items[i].count;
            free(all.items[i].texts);
        }
    }
    summary->losses.size = kept * sizeof *all.items;
}
