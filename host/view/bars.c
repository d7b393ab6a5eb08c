#include "view/bars.h"

#include <stdlib.h>

#include "view/listing.h"

struct bar {
    uint64_t first, last, count;
    size_t loss; /* its index, or CTFP_NO_INDEX */
};

struct bars {
    struct ctfp_request *request;
    const struct ctfp_grid *grid;
    struct bar *items;
    size_t count;
};

static void add(struct bars *bars, struct bar bar)
{
    if (bar.last >= bars->grid->ticks.first && bar.first <= bars->grid->ticks.last)
        *CTFP_PUSH(&bars->request->arena, bars->items, bars->count) = bar;
}

static size_t column_of(const struct bars *bars, const struct bar *bar)
{
    return ctfp_column_of(bars->grid, CTFP_MAX(bar->first, bars->grid->ticks.first));
}

static int by_first(const void *left, const void *right)
{
    const struct bar *a = left, *b = right;
    return a->first != b->first ? ctfp_compare_numbers(a->first, b->first)
                                : ctfp_compare_numbers(a->loss, b->loss);
}

static void out_bars(const struct bars *bars, struct ctfp_loss_list losses)
{
    struct ctfp_out *out = bars->request->out;
    if (bars->count)
        qsort(bars->items, bars->count, sizeof *bars->items, by_first);
    ctfp_out_text(out, ",\"bars\":[");
    for (size_t i = 0; i < bars->count;) {
        ctfp_out_text(out, i ? "," : "");
        struct bar bar = bars->items[i++];
        for (; bars->count > bars->grid->width && i < bars->count &&
               column_of(bars, &bars->items[i]) == column_of(bars, &bar);
             i++)
            bar = (struct bar){bar.first, CTFP_MAX(bar.last, bars->items[i].last),
                               bar.count + bars->items[i].count, CTFP_NO_INDEX};
        ctfp_out_offset(out, "{\"from\":", bars->grid, bar.first);
        ctfp_out_offset(out, ",\"to\":", bars->grid, bar.last);
        ctfp_out_json_count(out, ",\"count\":", bar.count, true);
        if (bar.loss != CTFP_NO_INDEX) {
            ctfp_out_text(out, ",\"item\":");
            ctfp_out_placed_loss(out, losses, bar.loss);
        }
        ctfp_out_text(out, "}");
    }
    ctfp_out_text(out, "]");
}

void ctfp_out_loss_bars(struct ctfp_request *request, const struct ctfp_grid *grid,
                        struct ctfp_drawing *drawing)
{
    struct ctfp_loss_list losses = ctfp_summary_losses(request->lanes, drawing->track.section);
    struct bars bars = {request, .grid = grid};
    for (size_t i = 0; i < losses.count; i++) {
        const struct ctfp_placed_loss *loss = &losses.items[i];
        add(&bars, (struct bar){loss->first, loss->last, loss->count, i});
        if (loss->first < grid->ticks.first || loss->first > grid->ticks.last)
            continue;
        struct ctfp_slice *column = &drawing->columns[ctfp_column_of(grid, loss->first)];
        column->first = column->count ? CTFP_MIN(column->first, loss->first) : loss->first;
        column->count += loss->count;
    }
    out_bars(&bars, losses);
}

static void add_pair(void *context, struct ctfp_pair_bar pair)
{
    add(context, (struct bar){pair.start, pair.start + pair.latency, 1, CTFP_NO_INDEX});
}

/* No more pairs are open at once than the matcher's window has, which bounds those that touch. */
void ctfp_out_pair_bars(struct ctfp_request *request, const struct ctfp_grid *grid,
                        const struct ctfp_drawing *drawing)
{
    const struct ctfp_series *series = drawing->track.series;
    if (drawing->count > grid->width / 4)
        return;
    struct bars bars = {request, .grid = grid};
    uint64_t index = 0;
    for (size_t i = 0, end = ctfp_series_end(series, grid->ticks.last); i < end; i++) {
        const struct ctfp_slice *slice = ctfp_series_at(series, i);
        if (slice->last >= grid->ticks.first || grid->ticks.first - slice->last <= slice->high)
            ctfp_visit_bars(request, &drawing->track, index, slice->count, add_pair, &bars);
        index += slice->count;
    }
    out_bars(&bars, (struct ctfp_loss_list){0});
}
