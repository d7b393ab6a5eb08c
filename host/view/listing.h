/* Single events, with their values and their rows. */
#ifndef CTFP_VIEW_LISTING_H
#define CTFP_VIEW_LISTING_H

#include "view/track.h"

struct ctfp_listed_event {
    uint64_t tick;
    uint64_t rank;   /* how many of the section's events come before it */
    size_t from, to; /* of its part of the request's texts */
};

/* It lasts until the request lists again. */
struct ctfp_listing {
    const struct ctfp_listed_event *items;
    size_t count;
    struct ctfp_loss_list losses; /* of the section */
};

/* In order, the events that any of the tracks have in the spans, and perhaps some beside those. */
struct ctfp_listing ctfp_list_events(struct ctfp_request *request,
                                     const struct ctfp_view_track *tracks, size_t track_count,
                                     const struct ctfp_spans *spans);

/* Those that the track has in its slices from one index up to another, and no others. */
struct ctfp_listing ctfp_list_slices(struct ctfp_request *request,
                                     const struct ctfp_view_track *track, size_t from, size_t to);

void ctfp_out_listed_event(struct ctfp_request *request, const struct ctfp_listing *listing,
                           size_t index);

/* The loss with that index in its section's list. */
void ctfp_out_placed_loss(struct ctfp_out *out, struct ctfp_loss_list losses, size_t index);

#endif
