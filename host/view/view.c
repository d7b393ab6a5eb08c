#include "view/view.h"

#include <signal.h>
#include <stdlib.h>

#include "base/reserved.h"

static bool start(ctfp_view *view)
{
    const char *wrong =
        ctfp_check_reserved(view->options.reserved, CTFP_COUNT(view->options.reserved));
    if (wrong)
        return ctfp_fail(&view->error, NULL, "%s", wrong);
    if (!ctfp_view_open(view))
        return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before); /* the threads inherit that, and so get none */
    view->lanes = ctfp_summarizer_new(view, (struct ctfp_subject){CTFP_OF_LANES, .text = ""});
    if (view->lanes && ctfp_thread_start(&view->watcher, ctfp_view_watch, view))
        view->server = ctfp_server_start(view);
    else
        ctfp_fail_memory(&view->error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return view->server;
}

ctfp_view *ctfp_view_new(const struct ctfp_view_options *options)
{
    ctfp_view *view = calloc(1, sizeof *view);
    if (!view)
        return NULL;
    view->options = *options;
    pthread_rwlock_init(&view->lock, NULL);
    pthread_mutex_init(&view->mutex, NULL);
    view->has_failed = !start(view);
    return view;
}

void ctfp_view_free(ctfp_view *view)
{
    if (!view)
        return;
    ctfp_server_stop(view->server);
    ctfp_thread_stop(&view->watcher);
    if (view->lanes)
        ctfp_thread_stop(&view->lanes->thread);
    for (struct ctfp_summarizer *other; (other = view->others); ctfp_summarizer_free(other))
        view->others = other->next;
    ctfp_summarizer_free(view->lanes);
    ctfp_snapshot_release(view->latest);
    pthread_mutex_destroy(&view->mutex);
    pthread_rwlock_destroy(&view->lock);
    free(view);
}

const ctfp_message *ctfp_view_error(const ctfp_view *view)
{
    return view->has_failed ? &view->error : NULL;
}

const char *ctfp_view_address(const ctfp_view *view)
{
    return view->address;
}
