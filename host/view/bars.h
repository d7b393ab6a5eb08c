/* What has a length: losses and pairs. Each writes `,"bars":[...]`, in offsets from the view. */
#ifndef CTFP_VIEW_BARS_H
#define CTFP_VIEW_BARS_H

#include "view/drawing.h"

/* Also counts them into the drawing's columns. */
void ctfp_out_loss_bars(struct ctfp_request *request, const struct ctfp_grid *grid,
                        struct ctfp_drawing *drawing);

/* Nothing, if there are too many. */
void ctfp_out_pair_bars(struct ctfp_request *request, const struct ctfp_grid *grid,
                        const struct ctfp_drawing *drawing);

/* `prefix` as it is, and then the tick's distance from the first in view. */
static inline void ctfp_out_offset(struct ctfp_out *out, const char *prefix,
                                   const struct ctfp_grid *grid, uint64_t tick)
{
    uint64_t first = grid->ticks.first;
    ctfp_out_text(out, prefix);
    ctfp_out_json_count(out, tick < first ? "-" : "", tick < first ? first - tick : tick - first,
                        true);
}

#endif
