/*
 * A slice that is narrower than a column is drawn as it is. The events of a wider one are read, and
 * sliced again at the edges of the columns. So are those of one that reaches out of the view, which
 * makes what is in view exact.
 */
#include "view/drawing.h"

#include <stdlib.h>

enum {
    WORTH_SHARING = 16, /* events of a slice that lies across two columns */
    BARS_AT_ONCE = 1024,
};

size_t ctfp_column_of(const struct ctfp_grid *grid, uint64_t tick)
{
    double guess = (double)(tick - grid->ticks.first) / grid->ticks_per_column;
    size_t x = guess < (double)grid->width ? (size_t)guess : grid->width - 1;
    while (x && grid->edges[x] > tick)
        x--;
    while (x + 1 < grid->width && grid->edges[x + 1] <= tick)
        x++;
    return x;
}

static bool must_read(const struct ctfp_grid *grid, const struct ctfp_slice *slice)
{
    if (slice->last < grid->ticks.first || slice->first > grid->ticks.last)
        return false;
    return slice->first < grid->ticks.first || slice->last > grid->ticks.last ||
           (double)(slice->last - slice->first) >= grid->ticks_per_column;
}

static void join(struct ctfp_slice *sum, const struct ctfp_slice *slice)
{
    if (sum->count)
        ctfp_slice_join(sum, slice);
    else
        memcpy(sum, slice, ctfp_slice_size(slice->measure));
}

/* Without sharing, an even density would show as stripes. */
static void paint(const struct ctfp_grid *grid, struct ctfp_drawing *drawing,
                  const struct ctfp_slice *slice)
{
    if (slice->last < grid->ticks.first || slice->first > grid->ticks.last) {
        join(slice->last < grid->ticks.first ? &drawing->before : &drawing->after, slice);
        return;
    }
    size_t x = ctfp_column_of(grid, slice->first);
    drawing->count += slice->count;
    if (slice->measure >= CTFP_MEASURE_VALUES || slice->count < WORTH_SHARING ||
        x + 1 == grid->width || slice->last < grid->edges[x + 1]) {
        join(&drawing->columns[x], slice);
        return;
    }
    uint64_t edge = grid->edges[x + 1];
    double share = (double)(edge - slice->first) / ((double)(slice->last - slice->first) + 1);
    uint64_t left = 1 + (uint64_t)(share * (double)(slice->count - 2) + 0.5);
    join(&drawing->columns[x],
         &(struct ctfp_slice){slice->first, edge - 1, left, .measure = slice->measure});
    join(&drawing->columns[x + 1],
         &(struct ctfp_slice){edge, slice->last, slice->count - left, .measure = slice->measure});
}

void ctfp_visit_bars(struct ctfp_request *request, const struct ctfp_view_track *track,
                     uint64_t index, uint64_t count, ctfp_bar_visitor *visit, void *context)
{
    struct ctfp_pair_bar bars[BARS_AT_ONCE];
    for (size_t some; count; count -= some, index += some) {
        some = (size_t)CTFP_MIN(count, (uint64_t)BARS_AT_ONCE);
        ctfp_request_check(request, ctfp_read_pair_bars(track->summary, track->series, index, bars,
                                                        some, &request->error));
        for (size_t i = 0; i < some; i++)
            visit(context, bars[i]);
    }
}

/* The drawings that one pass serves. */
struct detail {
    const struct ctfp_grid *grid;
    struct ctfp_drawing **drawings;
    size_t count;
    struct ctfp_plotted *fields;
    struct ctfp_spans spans;
    uint64_t *cuts; /* the ticks with which a slice must start */
    size_t cut_count;
    uint64_t missing;
    struct ctfp_pass pass;
};

static void paint_bar(void *context, struct ctfp_pair_bar bar)
{
    const struct detail *detail = context;
    struct ctfp_slice slice = ctfp_slice_of(CTFP_MEASURE_VALUES, bar.start, bar.latency);
    paint(detail->grid, *detail->drawings, &slice);
}

static void ask_for(struct ctfp_request *request, struct detail *detail,
                    struct ctfp_drawing *drawing)
{
    const struct ctfp_view_track *track = &drawing->track;
    struct ctfp_measures *measures = &detail->pass.measures;
    uint32_t measure = CTFP_MEASURE_VALUES + (uint32_t)detail->count;
    if (track->kind == CTFP_TRACK_FIELD)
        *CTFP_PUSH(&request->arena, detail->fields, measures->field_count) =
            (struct ctfp_plotted){track->class_index, measure, track->path};
    measures->fields = detail->fields;
    measures->has_all |= track->kind == CTFP_TRACK_ALL || track->kind == CTFP_TRACK_FOUND;
    measures->has_lanes |= track->kind == CTFP_TRACK_LANE || track->kind == CTFP_TRACK_DOUBTFUL;
    detail->pass.excerpt.where = track->where;
    *CTFP_PUSH(&request->arena, detail->drawings, detail->count) = drawing;
}

/* Paints what it can, and leaves the rest to the detail. */
static void sketch(struct ctfp_request *request, struct ctfp_drawing *drawing,
                   struct detail *detail)
{
    const struct ctfp_grid *grid = detail->grid;
    const struct ctfp_view_track *track = &drawing->track;
    size_t from = ctfp_series_find(track->series, grid->ticks.first);
    size_t to = ctfp_series_end(track->series, grid->ticks.last), asked = detail->spans.count;
    from -= from > 0;
    to += to < ctfp_series_length(track->series);
    uint64_t index = track->kind == CTFP_TRACK_PAIR ? ctfp_series_sum(track->series, 0, from) : 0;
    for (size_t i = from; i < to; i++) {
        const struct ctfp_slice *slice = ctfp_series_at(track->series, i);
        if (!must_read(grid, slice)) {
            paint(grid, drawing, slice);
        } else if (track->kind == CTFP_TRACK_PAIR) {
            ctfp_visit_bars(request, track, index, slice->count, paint_bar,
                            &(struct detail){grid, .drawings = &drawing});
        } else {
            ctfp_spans_add(request, &detail->spans, slice->first, slice->last);
            detail->missing += slice->count;
        }
        index += slice->count;
    }
    if (detail->spans.count > asked)
        ask_for(request, detail, drawing);
}

static int by_value(const void *left, const void *right)
{
    return ctfp_compare_numbers(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Then each new slice lies in one column, and wholly within or without any that is being read. */
static void find_cuts(struct ctfp_request *request, struct detail *detail)
{
    const struct ctfp_grid *grid = detail->grid;
    uint64_t *cuts = detail->cuts =
        ctfp_arena_alloc(&request->arena, grid->width + 1 + 2 * detail->spans.count, sizeof *cuts);
    size_t count = grid->width;
    memcpy(cuts, grid->edges, count * sizeof *cuts);
    cuts[count++] = grid->ticks.last + 1;
    for (size_t i = 0; i < detail->spans.count; i++) {
        cuts[count++] = detail->spans.items[i].first;
        cuts[count++] = detail->spans.items[i].last + 1;
    }
    qsort(cuts, count, sizeof *cuts, by_value);
    detail->cut_count = count;
}

static uint64_t reach(const void *context, uint64_t tick)
{
    const struct detail *detail = context;
    size_t low = 0;
    for (size_t high = detail->cut_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (detail->cuts[middle] <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low < detail->cut_count ? detail->cuts[low] - 1 : UINT64_MAX;
}

static bool is_being_read(const struct ctfp_grid *grid, const struct ctfp_series *series,
                          uint64_t tick)
{
    size_t at = ctfp_series_find(series, tick);
    return at < ctfp_series_length(series) && ctfp_series_at(series, at)->first <= tick &&
           must_read(grid, ctfp_series_at(series, at));
}

static bool take_slices(struct ctfp_pass *pass, uint64_t section, const struct ctfp_slice *slices,
                        size_t count)
{
    (void)section;
    struct detail *detail = pass->context;
    for (size_t i = 0; i < detail->count; i++) {
        struct ctfp_drawing *drawing = detail->drawings[i];
        const struct ctfp_series *series = drawing->track.series;
        uint32_t measure = drawing->track.kind == CTFP_TRACK_FIELD
                               ? CTFP_MEASURE_VALUES + (uint32_t)i
                               : series->measure;
        for (const struct ctfp_slice *slice = slices; slice < slices + count; slice++) {
            if (slice->measure == measure && is_being_read(detail->grid, series, slice->first)) {
                paint(detail->grid, drawing, slice);
                detail->missing -= CTFP_MIN(detail->missing, slice->count);
            }
        }
    }
    return detail->missing;
}

static void fill_in(struct ctfp_request *request, struct detail *detail)
{
    if (!detail->count)
        return;
    find_cuts(request, detail);
    ctfp_spans_tidy(&detail->spans);
    detail->pass.context = detail;
    detail->pass.measures.reach = reach;
    detail->pass.measures.context = detail;
    detail->pass.on_slices = take_slices;
    ctfp_read_spans(request, &detail->pass, detail->drawings[0]->track.section, &detail->spans,
                    &detail->missing);
}

void ctfp_draw(struct ctfp_request *request, const struct ctfp_grid *grid,
               struct ctfp_drawing *drawings, size_t count)
{
    struct detail plain = {.grid = grid}, found = {.grid = grid};
    for (struct ctfp_drawing *drawing = drawings; drawing < drawings + count; drawing++) {
        drawing->columns = ctfp_arena_alloc(&request->arena, grid->width, sizeof *drawing->columns);
        sketch(request, drawing, drawing->track.where ? &found : &plain);
    }
    fill_in(request, &plain);
    fill_in(request, &found);
}
