/* The summaries of searches, fields and pairs, which are started when the page asks for them. */
#include "view/view.h"

enum {
    ALL_BYTES = 128 << 20,
    LEAST_BYTES = 2 << 20, /* that one counts as, so that there are not too many threads */
    SAFE_USES = 64, /* one that is among the latest so many is still in sight, and so stays */
};

static struct ctfp_summarizer *find(const ctfp_view *view, struct ctfp_subject subject)
{
    struct ctfp_summarizer *other = view->others;
    while (other && (other->thread.must_stop || other->subject.kind != subject.kind ||
                     other->subject.class_index != subject.class_index ||
                     strcmp(other->subject.text, subject.text) != 0))
        other = other->next;
    return other;
}

struct ctfp_summarizer *ctfp_view_summarizer(ctfp_view *view, struct ctfp_subject subject)
{
    pthread_mutex_lock(&view->mutex);
    struct ctfp_summarizer *summarizer = find(view, subject);
    if (!summarizer && (summarizer = ctfp_summarizer_new(view, subject))) {
        summarizer->next = view->others;
        view->others = summarizer;
    }
    if (summarizer)
        summarizer->last_use = ++view->uses;
    pthread_mutex_unlock(&view->mutex);
    return summarizer;
}

void ctfp_view_dismiss(ctfp_view *view, struct ctfp_subject subject)
{
    pthread_mutex_lock(&view->mutex);
    struct ctfp_summarizer *summarizer = find(view, subject);
    if (summarizer)
        summarizer->thread.must_stop = true;
    pthread_mutex_unlock(&view->mutex);
}

void ctfp_view_wake_others(ctfp_view *view)
{
    pthread_mutex_lock(&view->mutex);
    for (struct ctfp_summarizer *other = view->others; other; other = other->next)
        ctfp_thread_wake(&other->thread);
    pthread_mutex_unlock(&view->mutex);
}

/* Takes it off the list. NULL if all are to stay. */
static struct ctfp_summarizer *take_needless(ctfp_view *view)
{
    struct ctfp_summarizer **oldest = NULL, **at = &view->others;
    size_t bytes = 0;
    for (; *at && !(*at)->thread.must_stop; at = &(*at)->next) {
        bytes += LEAST_BYTES + (*at)->summary.bytes;
        oldest = oldest && (*oldest)->last_use < (*at)->last_use ? oldest : at;
    }
    if (!*at && bytes > ALL_BYTES && (*oldest)->last_use + SAFE_USES < view->uses)
        at = oldest;
    struct ctfp_summarizer *taken = *at;
    *at = taken ? taken->next : NULL;
    return taken;
}

void ctfp_view_sweep(ctfp_view *view)
{
    for (;;) {
        pthread_rwlock_rdlock(&view->lock);
        pthread_mutex_lock(&view->mutex);
        struct ctfp_summarizer *needless = take_needless(view);
        pthread_mutex_unlock(&view->mutex);
        pthread_rwlock_unlock(&view->lock);
        if (!needless)
            return;
        /* Requests that had found it hold the lock until they are done. */
        ctfp_view_begin_change(view);
        ctfp_view_end_change(view);
        ctfp_summarizer_free(needless);
    }
}
