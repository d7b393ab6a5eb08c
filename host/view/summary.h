/*
 * What is remembered of a pass over the trace, in bounded memory: a series for each measure and
 * section, and the losses. When it outgrows its budget, neighbouring slices are joined.
 */
#ifndef CTFP_VIEW_SUMMARY_H
#define CTFP_VIEW_SUMMARY_H

#include "encode/spool.h"
#include "view/series.h"
#include "view/snapshot.h"

/* A tick of a section. */
struct ctfp_position {
    uint64_t section, tick;
};

/* A loss among the events of a section. Beyond the first 50,000, one stands for several. */
struct ctfp_placed_loss {
    uint64_t section;
    uint64_t rank; /* how many of the section's events come before it */
    uint64_t first, last;
    uint64_t count;
    uint64_t key;     /* a pass from this tick, or an earlier one, meets it again */
    bool is_open;     /* it reaches to the next event */
    bool is_unplaced; /* and begins there too */
    bool is_closed;   /* that event has come */
    bool is_copy;     /* of one in the run's other section */
    char *texts;      /* that `loss` points to */
    struct ctfp_loss loss;
};

struct ctfp_summary {
    struct ctfp_snapshot *snapshot;
    struct ctfp_buffer series; /* by section, and then by measure */
    struct ctfp_buffer losses; /* by section, and then in the reader's order */
    struct ctfp_buffer spools; /* for each pair, all its bars */
    uint64_t loss_count;
    size_t bytes, budget; /* of the slices */
    struct ctfp_grain grain;

    bool is_complete;
    double progress;              /* until then */
    struct ctfp_position unknown; /* from here on, there may be events that it lacks */
};

/* Keeps the snapshot. */
void ctfp_summary_start(struct ctfp_summary *summary, struct ctfp_snapshot *snapshot,
                        size_t budget);
void ctfp_summary_free(struct ctfp_summary *summary);

static inline size_t ctfp_series_total(const struct ctfp_summary *summary)
{
    return CTFP_ITEM_COUNT(summary->series, struct ctfp_series);
}

static inline struct ctfp_series *ctfp_nth_series(const struct ctfp_summary *summary, size_t index)
{
    return CTFP_ITEMS(summary->series, struct ctfp_series) + index;
}

/* The index of the first series that is not before that one. */
size_t ctfp_summary_find(const struct ctfp_summary *summary, uint64_t section, uint32_t measure);

/* NULL if there are no such events. */
const struct ctfp_series *ctfp_summary_series(const struct ctfp_summary *summary, uint64_t section,
                                              uint32_t measure);

/* These return false if memory is short. */
bool ctfp_summary_add(struct ctfp_summary *summary, uint64_t section,
                      const struct ctfp_slice *slice);

/* Drops all from a fence on, and takes in its place what another pass has found from there. */
bool ctfp_summary_splice(struct ctfp_summary *summary, struct ctfp_position fence,
                         const struct ctfp_summary *tail);

/* losses.c */
struct ctfp_loss_list {
    struct ctfp_placed_loss *items;
    size_t count;
};

struct ctfp_loss_list ctfp_summary_losses(const struct ctfp_summary *summary, uint64_t section);
struct ctfp_loss_list ctfp_summary_all_losses(const struct ctfp_summary *summary);

/* Copies it, with its texts. */
bool ctfp_summary_keep_loss(struct ctfp_summary *summary, const struct ctfp_placed_loss *placed);

/* Places it after the events so far. `is_listed` if it comes from a capture's manifest. */
bool ctfp_summary_add_loss(struct ctfp_summary *summary, const struct ctfp_axis *axis,
                           const struct ctfp_loss *loss, bool is_listed);

/* The section has an event at this tick. */
void ctfp_summary_close_losses(struct ctfp_summary *summary, uint64_t section, uint64_t tick);

void ctfp_summary_cut_losses(struct ctfp_summary *summary, struct ctfp_position fence);

/* The ticks of its events and losses; `first` is the greater if it has none. */
struct ctfp_span ctfp_summary_extent(const struct ctfp_summary *summary, uint64_t section);

#endif
