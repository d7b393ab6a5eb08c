/* Turns events into slices: in a job, or on the reader's thread. */
#ifndef CTFP_VIEW_SLICING_H
#define CTFP_VIEW_SLICING_H

#include "decode/batch.h"
#include "view/field.h"
#include "view/slice.h"

struct ctfp_measures {
    bool has_all;
    bool has_lanes; /* and the doubtful events */
    const struct ctfp_plotted *fields;
    size_t field_count;

    /* The last tick that may be in a slice which starts at this one. Any thread may call it. */
    uint64_t (*reach)(const void *context, uint64_t tick);
    const void *context;
};

struct ctfp_slicing {
    const struct ctfp_measures *measures;
    size_t class_count;
    struct ctfp_buffer slices; /* those of a measure are nearly in order, and may overlap */
    bool has_failed;           /* for want of memory */

    struct ctfp_open_slice *open; /* for all, the doubtful, each class and each field */
    uint64_t events;              /* that it has been given one at a time */
    uint64_t epoch;               /* how often it has been emptied */
    struct ctfp_buffer chosen;
};

/* NULL if memory is short. */
struct ctfp_slicing *ctfp_slicing_new(const struct ctfp_measures *measures, size_t class_count);
void ctfp_slicing_free(struct ctfp_slicing *slicing);
void ctfp_slicing_empty(struct ctfp_slicing *slicing);

void ctfp_slice_event(struct ctfp_slicing *slicing, const struct ctfp_event *event, uint64_t tick);

/* Those in its groups; their ticks are their cycles. False if they must come one at a time. */
bool ctfp_slice_packed(struct ctfp_slicing *slicing, struct ctfp_packed *packed);

#endif
