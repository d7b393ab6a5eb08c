/* One reading of an excerpt, which gives its events as slices, or one at a time with their ticks.
 */
#ifndef CTFP_VIEW_PASS_H
#define CTFP_VIEW_PASS_H

#include "view/slicing.h"
#include "view/summary.h"

/* A handler returns false to stop the pass. It then fails only if the handler has set `error`. */
struct ctfp_pass {
    const struct ctfp_snapshot *snapshot;
    struct ctfp_excerpt excerpt;
    bool tells_messages;
    void *context;
    struct ctfp_request *request; /* that it serves, if any */

    /* Either these. */
    struct ctfp_measures measures;
    bool (*on_slices)(struct ctfp_pass *pass, uint64_t section, const struct ctfp_slice *slices,
                      size_t count);

    /* Or this, which gets the events that do not match the excerpt's `where` too. */
    bool (*on_event)(struct ctfp_pass *pass, const struct ctfp_event *event, uint64_t tick,
                     bool is_match);

    /* These may be NULL. The second is called about once a mebibyte. */
    bool (*on_loss)(struct ctfp_pass *pass, const struct ctfp_axis *axis,
                    const struct ctfp_loss *loss, bool is_listed);
    bool (*on_progress)(struct ctfp_pass *pass, double share);

    struct ctfp_position reached; /* all before it has been given */
    unsigned runs;                /* the last that it has met */
    struct ctfp_message error;
    bool has_failed;
};

/* False sets `error`. */
bool ctfp_pass_run(struct ctfp_pass *pass);

/* For a handler, whose result it is. */
static inline bool ctfp_pass_needs(struct ctfp_pass *pass, bool had_memory)
{
    if (!had_memory)
        pass->has_failed = !ctfp_fail_memory(&pass->error);
    return had_memory;
}

#endif
