/* The answer that the page draws a frame from. */
#include <math.h>
#include <stdlib.h>

#include "view/bars.h"
#include "view/listing.h"

enum {
    MOST_COLUMNS = 1 << 14,
    MOST_CELLS = 1 << 20, /* columns of all tracks */
    CHEAP_TO_LIST = 300000,
    CHEAP_TO_SEEK = 12,
};

static double asked_real(struct ctfp_request *request, const char *name)
{
    double real = strtod(ctfp_request_text(request, name), NULL);
    if (!isfinite(real))
        ctfp_request_fail(request, "the request's columns are wrong");
    return real;
}

/* The left edge of the first column is `shift` ticks after the first tick, which may be below 0. */
static struct ctfp_grid asked_grid(struct ctfp_request *request)
{
    struct ctfp_grid grid = {
        {ctfp_request_number(request, "first", UINT64_MAX),
         ctfp_request_number(request, "last", UINT64_MAX)},
        .width = (size_t)ctfp_request_number(request, "width", MOST_COLUMNS),
    };
    double span = asked_real(request, "span"), shift = asked_real(request, "shift");
    if (!grid.width || span < 1 || grid.ticks.first > grid.ticks.last)
        ctfp_request_fail(request, "the request's columns are wrong");
    grid.ticks_per_column = span / (double)grid.width;
    uint64_t *edges = ctfp_arena_alloc(&request->arena, grid.width, sizeof *edges);
    uint64_t room = UINT64_MAX - grid.ticks.first;
    for (size_t x = 0; x < grid.width; x++) {
        double offset = x ? fmax(ceil((double)x * span / (double)grid.width + shift), 0) : 0;
        edges[x] = grid.ticks.first + (offset < (double)room ? (uint64_t)offset : room);
    }
    grid.edges = edges;
    return grid;
}

static void out_value(struct ctfp_out *out, const struct ctfp_drawing *drawing, uint64_t value)
{
    ctfp_out_text(out, ",");
    ctfp_out_plotted(out, drawing->track.path.field, value);
}

/* Each is [x, count, first], and with values [..., lowAt, highAt, low, high, latest]. */
static void out_columns(struct ctfp_out *out, const struct ctfp_grid *grid,
                        const struct ctfp_drawing *drawing)
{
    const char *opening = "[";
    ctfp_out_text(out, ",\"columns\":[");
    for (size_t x = 0; x < grid->width; x++) {
        const struct ctfp_slice *column = &drawing->columns[x];
        if (!column->count)
            continue;
        ctfp_out_json_count(out, opening, x, true);
        ctfp_out_json_count(out, ",", column->count, true);
        ctfp_out_offset(out, ",", grid, column->first);
        if (column->measure >= CTFP_MEASURE_VALUES) {
            ctfp_out_offset(out, ",", grid, column->low_at);
            ctfp_out_offset(out, ",", grid, column->high_at);
            out_value(out, drawing, column->low);
            out_value(out, drawing, column->high);
            out_value(out, drawing, column->latest);
        }
        ctfp_out_text(out, "]");
        opening = ",[";
    }
    ctfp_out_text(out, "]");
}

static bool may_lose_between(struct ctfp_loss_list losses, uint64_t from, uint64_t to)
{
    for (const struct ctfp_placed_loss *loss = losses.items; losses.count--; loss++)
        if (loss->first < to && (loss->last > from || loss->first >= from))
            return true;
    return false;
}

static void out_neighbours(struct ctfp_request *request, const struct ctfp_grid *grid,
                           const struct ctfp_drawing *drawing)
{
    struct ctfp_out *out = request->out;
    struct ctfp_loss_list losses = ctfp_summary_losses(request->lanes, drawing->track.section);
    const struct ctfp_slice *before = &drawing->before, *after = &drawing->after;
    if (before->count && !may_lose_between(losses, before->last, grid->ticks.first)) {
        ctfp_out_offset(out, ",\"before\":[", grid, before->last);
        out_value(out, drawing, before->latest);
        ctfp_out_text(out, "]");
    }
    if (after->count && !may_lose_between(losses, grid->ticks.last, after->first)) {
        ctfp_out_offset(out, ",\"after\":[", grid, after->first);
        out_value(out, drawing, after->earliest);
        ctfp_out_text(out, "]");
    }
}

static void out_drawing(struct ctfp_request *request, const struct ctfp_grid *grid,
                        struct ctfp_drawing *drawing, bool is_listed)
{
    struct ctfp_out *out = request->out;
    const struct ctfp_view_track *track = &drawing->track;
    uint64_t unknown;
    ctfp_out_text(out, is_listed ? "{\"isListed\":true" : "{\"isListed\":false");
    if (ctfp_track_is_partial(request, track, &unknown))
        ctfp_out_offset(out, ",\"knownUntil\":", grid, unknown);
    if (track->path.field && track->path.field->bits > 64)
        ctfp_out_text(out, ",\"isRounded\":true");
    if (track->kind == CTFP_TRACK_FIELD)
        out_neighbours(request, grid, drawing);
    if (track->kind == CTFP_TRACK_LOSSES)
        ctfp_out_loss_bars(request, grid, drawing);
    if (track->kind == CTFP_TRACK_PAIR)
        ctfp_out_pair_bars(request, grid, drawing);
    out_columns(out, grid, drawing);
    ctfp_out_text(out, "}");
}

/* Those that are few, if all in view can be read quickly; or else the very few, one by one. */
static void out_items(struct ctfp_request *request, const struct ctfp_grid *grid,
                      const struct ctfp_drawing *drawings, size_t count, bool *is_listed)
{
    const struct ctfp_series *all =
        ctfp_summary_series(request->lanes, drawings->track.section, CTFP_MEASURE_ALL);
    bool is_cheap = ctfp_series_sum(all, ctfp_series_find(all, grid->ticks.first),
                                    ctfp_series_end(all, grid->ticks.last)) <= CHEAP_TO_LIST;
    uint64_t seeks = request->snapshot->is_seekable ? CHEAP_TO_SEEK : 0;
    struct ctfp_view_track *tracks = ctfp_arena_alloc(&request->arena, count, sizeof *tracks);
    struct ctfp_spans spans = {0};
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        const struct ctfp_view_track *track = &drawings[i].track;
        is_listed[i] = track->kind != CTFP_TRACK_ALL && track->kind != CTFP_TRACK_PAIR &&
                       track->kind != CTFP_TRACK_LOSSES && drawings[i].count <= grid->width / 3 &&
                       (is_cheap || drawings[i].count <= seeks);
        if (!is_listed[i])
            continue;
        seeks -= CTFP_MIN(seeks, drawings[i].count);
        tracks[listed++] = *track;
        for (const struct ctfp_slice *column = drawings[i].columns;
             column < drawings[i].columns + grid->width; column++)
            if (column->count)
                ctfp_spans_add(request, &spans, column->first, column->last);
    }
    struct ctfp_listing listing = {0};
    if (spans.count)
        listing = ctfp_list_events(request, tracks, listed, &spans);
    const char *separator = "";
    ctfp_out_text(request->out, "\"items\":[");
    for (size_t i = 0; i < listing.count; i++) {
        if (listing.items[i].tick < grid->ticks.first || listing.items[i].tick > grid->ticks.last)
            continue;
        ctfp_out_text(request->out, separator);
        ctfp_out_listed_event(request, &listing, i);
        separator = ",";
    }
    ctfp_out_text(request->out, "]");
}

/* The names of the tracks have spaces between them. */
void ctfp_answer_picture(struct ctfp_request *request)
{
    struct ctfp_grid grid = asked_grid(request);
    struct ctfp_drawing *drawings = NULL;
    size_t count = 0;
    const char *name = ctfp_request_text(request, "tracks");
    do {
        name += *name == ' ';
        CTFP_PUSH(&request->arena, drawings, count)->track = ctfp_track_named(request, name);
        if (count * grid.width > MOST_CELLS)
            ctfp_request_fail(request, "there are too many tracks in sight to draw");
    } while ((name = strchr(name, ' ')));
    ctfp_draw(request, &grid, drawings, count);

    bool *is_listed = ctfp_arena_alloc(&request->arena, count, sizeof *is_listed);
    ctfp_out_text(request->out, "{");
    out_items(request, &grid, drawings, count, is_listed);
    for (size_t i = 0; i < count; i++) {
        ctfp_out_text(request->out, i ? "," : ",\"tracks\":[");
        out_drawing(request, &grid, &drawings[i], is_listed[i]);
    }
    ctfp_out_text(request->out, "]}");
}
