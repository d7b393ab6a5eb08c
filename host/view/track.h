/*
 * A track, as a request names it: all, doubtful, found, losses, lane:CLASS, pair:INDEX, or
 * field:CLASS:INDEX:LEAVES, which is one of some leaves that are summarized together.
 */
#ifndef CTFP_VIEW_TRACK_H
#define CTFP_VIEW_TRACK_H

#include "view/request.h"

enum ctfp_track_kind {
    CTFP_TRACK_ALL,
    CTFP_TRACK_DOUBTFUL,
    CTFP_TRACK_FOUND,
    CTFP_TRACK_LOSSES,
    CTFP_TRACK_LANE,
    CTFP_TRACK_FIELD,
    CTFP_TRACK_PAIR,
};

struct ctfp_view_track {
    enum ctfp_track_kind kind;
    uint64_t section;
    size_t class_index;
    struct ctfp_path path;
    const char *where; /* if it is what was found */

    const struct ctfp_summarizer *summarizer;
    const struct ctfp_summary *summary; /* NULL if nothing of it has been read */
    const struct ctfp_series *series;   /* NULL if it has no events, so far */
};

/* In the request's section. The name ends at a space, if there is one. */
struct ctfp_view_track ctfp_track_named(struct ctfp_request *request, const char *name);

/* The summary, unless it has not been begun or is of another trace. */
const struct ctfp_summary *ctfp_usable_summary(const struct ctfp_request *request,
                                               const struct ctfp_summarizer *summarizer);

/* The summarizer of the request's search. */
const struct ctfp_summarizer *ctfp_request_search(struct ctfp_request *request);

/* False if all of the section is known. Else sets the tick from which the track is not. */
bool ctfp_track_is_partial(const struct ctfp_request *request, const struct ctfp_view_track *track,
                           uint64_t *unknown);

bool ctfp_track_has(const struct ctfp_view_track *track, const struct ctfp_event *event,
                    bool is_match);

/* Ticks that are to be read, in the request's arena. */
struct ctfp_spans {
    struct ctfp_span *items;
    size_t count;
};

static inline void ctfp_spans_add(struct ctfp_request *request, struct ctfp_spans *spans,
                                  uint64_t first, uint64_t last)
{
    *CTFP_PUSH(&request->arena, spans->items, spans->count) = (struct ctfp_span){first, last};
}

/* Sorts them, and joins those that overlap. */
void ctfp_spans_tidy(struct ctfp_spans *spans);

/*
 * Runs the pass over spans that are tidy; also over what lies between two, if that is quicker than
 * to seek. It stops when the handlers have counted `*missing` down to 0, and fails if they do not.
 */
void ctfp_read_spans(struct ctfp_request *request, struct ctfp_pass *pass, uint64_t section,
                     const struct ctfp_spans *spans, const uint64_t *missing);

#endif
