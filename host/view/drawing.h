/* A track's events, sorted into columns of pixels. */
#ifndef CTFP_VIEW_DRAWING_H
#define CTFP_VIEW_DRAWING_H

#include "view/track.h"

/* The ticks in view. */
struct ctfp_grid {
    struct ctfp_span ticks;
    size_t width;
    const uint64_t *edges; /* the first tick of each column */
    double ticks_per_column;
};

/* The tick must not lie before the view. */
size_t ctfp_column_of(const struct ctfp_grid *grid, uint64_t tick);

struct ctfp_drawing {
    struct ctfp_view_track track;
    struct ctfp_slice *columns;
    struct ctfp_slice before, after; /* the nearest outside the view */
    uint64_t count;                  /* in view */
};

/* Fills them in. They are all of one section. */
void ctfp_draw(struct ctfp_request *request, const struct ctfp_grid *grid,
               struct ctfp_drawing *drawings, size_t count);

/* Calls `visit` for each pair in a slice of the track. `index` counts the pairs before that. */
typedef void ctfp_bar_visitor(void *context, struct ctfp_pair_bar bar);
void ctfp_visit_bars(struct ctfp_request *request, const struct ctfp_view_track *track,
                     uint64_t index, uint64_t count, ctfp_bar_visitor *visit, void *context);

#endif
