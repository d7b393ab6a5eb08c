/* Looks at the files now and then. It only ever reads, so a capture never waits for it. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for fts.h */
#include <fts.h>
#include <sys/stat.h>
#include <time.h>

#include "base/files.h"
#include "view/view.h"

enum {
    PAUSE_MILLISECONDS = 100,
    IDLE_SHARE = 4,    /* it rests this many times as long as it has worked */
    STILL_SECONDS = 2, /* a trace that has not changed for so long is taken to be finished */
};

struct sight {
    uint64_t signature; /* changes when any file does */
    bool is_live;
};

static void see(struct sight *sight, const struct stat *file, struct timespec now)
{
    uint64_t mixed = ctfp_mix_key(ctfp_mix_key(0, file->st_ino), (uint64_t)file->st_size);
    sight->signature += ctfp_mix_key(ctfp_mix_key(mixed, (uint64_t)file->st_mtim.tv_sec),
                                     (uint64_t)file->st_mtim.tv_nsec);
    double age = (double)(now.tv_sec - file->st_mtim.tv_sec) +
                 (double)(now.tv_nsec - file->st_mtim.tv_nsec) / CTFP_NS_PER_SECOND;
    sight->is_live |= age > -STILL_SECONDS && age < STILL_SECONDS;
}

static struct sight look(const struct ctfp_view_options *options)
{
    struct sight sight = {0};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (size_t i = 0; i < options->input_count; i++) {
        char *paths[] = {(char *)options->inputs[i], NULL};
        FTS *tree = fts_open(paths, FTS_LOGICAL | FTS_NOCHDIR, NULL);
        for (const FTSENT *entry; tree && (entry = fts_read(tree));)
            if (entry->fts_info == FTS_F)
                see(&sight, entry->fts_statp, now);
        if (tree)
            fts_close(tree);
    }
    return sight;
}

static bool refuse_pipes(const struct ctfp_view_options *options, struct ctfp_message *error)
{
    for (size_t i = 0; i < options->input_count; i++) {
        const char *path = options->inputs[i];
        if (ctfp_is_pipe(path) && !ctfp_is_folder(path)) {
            ctfp_fail(error, strcmp(path, "-") == 0 ? "standard input" : path,
                      "a view reads its input many times, and a pipe can be read only once");
            return ctfp_hint(error, "save it in a file, which can be viewed while it grows");
        }
    }
    return true;
}

bool ctfp_view_open(ctfp_view *view)
{
    struct sight sight = look(&view->options);
    view->signature = sight.signature;
    return refuse_pipes(&view->options, &view->error) &&
           (view->latest = ctfp_snapshot_open(&view->options, NULL, sight.is_live, &view->error));
}

static void publish(ctfp_view *view, struct ctfp_snapshot *snapshot)
{
    pthread_mutex_lock(&view->mutex);
    struct ctfp_snapshot *former = view->latest;
    view->latest = snapshot;
    pthread_mutex_unlock(&view->mutex);
    ctfp_snapshot_release(former);
    ctfp_thread_wake(&view->lanes->thread);
}

/* Files that are being written may well not open for a moment, so that is told only if it lasts. */
static void renew(ctfp_view *view, bool is_live)
{
    struct ctfp_message why = {0};
    struct ctfp_snapshot *snapshot =
        ctfp_snapshot_open(&view->options, view->latest, is_live, &why);
    if (snapshot)
        publish(view, snapshot);
    if (view->cannot_follow || (!snapshot && !is_live)) {
        ctfp_view_begin_change(view);
        view->cannot_follow = !snapshot;
        view->why_not = why;
        ctfp_view_end_change(view);
    }
}

/* A file's time may be another machine's, so a change that is seen counts as much as a new time. */
void *ctfp_view_watch(void *context)
{
    ctfp_view *view = context;
    ctfp_snapshot_index(view->latest);
    bool was_live = view->latest->is_live;
    int64_t changed_at = INT64_MIN, worked = 0;
    while (ctfp_thread_rest(&view->watcher, CTFP_MAX(PAUSE_MILLISECONDS, IDLE_SHARE * worked))) {
        ctfp_view_sweep(view);
        int64_t began = ctfp_milliseconds();
        struct sight sight = look(&view->options);
        bool has_changed = sight.signature != view->signature;
        changed_at = has_changed ? began : changed_at;
        bool is_live = sight.is_live || changed_at > began - (int64_t)STILL_SECONDS * 1000;
        if (has_changed || is_live != was_live)
            renew(view, is_live);
        view->signature = sight.signature;
        was_live = is_live;
        worked = ctfp_milliseconds() - began;
    }
    return NULL;
}
