/*
 * The handle behind <ctfprobe/view.h>.
 *
 *     files -> watcher -> snapshot -> summarizers -> summaries -> requests -> server -> page
 *                            \-------------- passes, for detail ---/
 *
 * A request is answered from the summaries as far as they are fine enough, and by reading the trace
 * for the rest. So its cost depends on the pixels, and hardly on the size of the trace.
 */
#ifndef CTFP_VIEW_VIEW_H
#define CTFP_VIEW_VIEW_H

#include "view/summarizer.h"

enum {
    CTFP_VIEW_ADDRESS_SIZE = 64
};

struct ctfp_view {
    struct ctfp_view_options options;

    /* Over every summary, and what goes with it. A request holds it to read while it runs. */
    pthread_rwlock_t lock;
    uint64_t version; /* counts the changes under that */
    struct ctfp_summarizer *lanes;
    bool cannot_follow;
    struct ctfp_message why_not;

    /* Over these three. It is taken after the lock, if both are. */
    pthread_mutex_t mutex;
    struct ctfp_snapshot *latest;
    struct ctfp_summarizer *others;
    uint64_t uses; /* of those */

    struct ctfp_thread watcher;
    uint64_t signature; /* of the files, when the latest snapshot was opened */

    struct ctfp_server *server;
    char address[CTFP_VIEW_ADDRESS_SIZE];
    bool has_failed;
    struct ctfp_message error;
};

static inline void ctfp_view_begin_change(ctfp_view *view)
{
    pthread_rwlock_wrlock(&view->lock);
    view->version++;
}

static inline void ctfp_view_end_change(ctfp_view *view)
{
    pthread_rwlock_unlock(&view->lock);
}

/* watcher.c. Opens the first snapshot. False sets the view's error. */
bool ctfp_view_open(ctfp_view *view);

/* Takes the view, and opens a snapshot whenever the files have changed. */
void *ctfp_view_watch(void *context);

/* server.c. Sets the address. NULL sets the view's error. */
struct ctfp_server *ctfp_server_start(ctfp_view *view);
void ctfp_server_stop(struct ctfp_server *server); /* takes NULL */

#endif
