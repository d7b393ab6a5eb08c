/*
 * A thread that keeps one summary up with the trace. That of the lanes follows the latest snapshot,
 * and the others follow it.
 */
#ifndef CTFP_VIEW_SUMMARIZER_H
#define CTFP_VIEW_SUMMARIZER_H

#include "view/pass.h"
#include "view/thread.h"

enum ctfp_subject_kind {
    CTFP_OF_LANES,
    CTFP_OF_SEARCH,
    CTFP_OF_FIELDS,
    CTFP_OF_PAIRS,
};

/* What a summary is of. */
struct ctfp_subject {
    enum ctfp_subject_kind kind;
    const char *text; /* an expression; or leaves, with commas between them; or else "" */
    size_t class_index;
};

struct ctfp_summarizer {
    struct ctfp_summarizer *next;
    ctfp_view *view;
    struct ctfp_thread thread;
    uint64_t last_use; /* by the view's count */

    /* Under the view's lock. But for the lanes', the summary has no snapshot until it is begun. */
    struct ctfp_summary summary;
    struct ctfp_position settled; /* what it has before this will not change */
    bool has_failed;
    struct ctfp_message error;

    struct ctfp_subject subject;
    char text[];
};

/* It starts at once. NULL if memory is short. */
struct ctfp_summarizer *ctfp_summarizer_new(ctfp_view *view, struct ctfp_subject subject);
void ctfp_summarizer_free(struct ctfp_summarizer *summarizer); /* takes NULL */

/* subjects.c. Starts one if there is none. It lasts while the lock is held. NULL if memory is
 * short. */
struct ctfp_summarizer *ctfp_view_summarizer(ctfp_view *view, struct ctfp_subject subject);

/* It is not needed any more. */
void ctfp_view_dismiss(ctfp_view *view, struct ctfp_subject subject);

/* Frees those that were dismissed, and those unused for longest if there are too many. */
void ctfp_view_sweep(ctfp_view *view);

void ctfp_view_wake_others(ctfp_view *view);

/* A pass on its way into a summary. */
struct ctfp_round {
    struct ctfp_summarizer *summarizer;
    struct ctfp_summary *summary; /* the summarizer's own, or one that nobody sees yet */
    struct ctfp_pass pass;
    struct ctfp_arena arena;
    uint64_t section;
    _Atomic uint64_t origin; /* the first tick of that */
};

/* What changes the round's summary goes between these. The second says whether to go on. */
void ctfp_round_begin_change(const struct ctfp_round *round);
bool ctfp_round_end_change(const struct ctfp_round *round);

/* pairs.c. In place of ctfp_pass_run(). */
bool ctfp_summarize_pairs(struct ctfp_round *round);

/* The start of a pair, and its latency, in ticks. */
struct ctfp_pair_bar {
    uint64_t start, latency;
};

/* Reads those from an index on, which counts within the series. False sets `error`. */
bool ctfp_read_pair_bars(const struct ctfp_summary *summary, const struct ctfp_series *series,
                         uint64_t index, struct ctfp_pair_bar *bars, size_t count,
                         struct ctfp_message *error);

#endif
