#include "capture/follower.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "reader/reader.h"

struct ctfp_follower {
    const char *folder;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct ctfp_buffer extents;
    size_t taken; /* of them */
    bool has_ended;
    _Atomic uint64_t lag;

    /* Of the run that is being followed. */
    ctfp_reader *reader;
    struct ctfp_extent extent; /* what is left of the one that is being read */
    int file;                  /* that it is in, while it has a size */
};

struct ctfp_follower *ctfp_follower_new(const char *folder)
{
    struct ctfp_follower *follower = calloc(1, sizeof *follower);
    if (follower) {
        follower->folder = folder;
        pthread_mutex_init(&follower->lock, NULL);
        pthread_condattr_t attributes;
        pthread_condattr_init(&attributes);
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
        pthread_cond_init(&follower->changed, &attributes);
        pthread_condattr_destroy(&attributes);
    }
    return follower;
}

static size_t waiting(const struct ctfp_follower *follower)
{
    return CTFP_ITEM_COUNT(follower->extents, struct ctfp_extent) - follower->taken;
}

static struct ctfp_extent *first_waiting(const struct ctfp_follower *follower)
{
    return CTFP_ITEMS(follower->extents, struct ctfp_extent) + follower->taken;
}

void ctfp_follower_add(struct ctfp_follower *follower, const struct ctfp_extent *extent)
{
    if (!follower)
        return;
    pthread_mutex_lock(&follower->lock);
    size_t count = waiting(follower);
    struct ctfp_extent *last = count ? first_waiting(follower) + count - 1 : NULL;
    bool goes_on = last && strcmp(last->name, extent->name) == 0;
    if (goes_on)
        last->size += extent->size;
    if (goes_on || ctfp_buffer_append(&follower->extents, extent, sizeof *extent))
        follower->lag += extent->size;
    pthread_cond_broadcast(&follower->changed);
    pthread_mutex_unlock(&follower->lock);
}

void ctfp_follower_end(struct ctfp_follower *follower)
{
    if (!follower)
        return;
    pthread_mutex_lock(&follower->lock);
    follower->has_ended = true;
    pthread_cond_broadcast(&follower->changed);
    pthread_mutex_unlock(&follower->lock);
}

uint64_t ctfp_follower_lag(struct ctfp_follower *follower)
{
    return follower ? follower->lag : 0;
}

/* False if nothing has come in so long, which may be CTFP_WAIT_FOREVER. */
static bool await_news(struct ctfp_follower *follower, int milliseconds)
{
    struct timespec limit;
    clock_gettime(CLOCK_MONOTONIC, &limit);
    int64_t nanoseconds = limit.tv_nsec + (int64_t)milliseconds * 1000000;
    limit = (struct timespec){limit.tv_sec + nanoseconds / CTFP_NS_PER_SECOND,
                              nanoseconds % CTFP_NS_PER_SECOND};
    int fault = 0;
    pthread_mutex_lock(&follower->lock);
    while (!waiting(follower) && !follower->has_ended && !fault)
        fault = milliseconds < 0
                    ? pthread_cond_wait(&follower->changed, &follower->lock)
                    : pthread_cond_timedwait(&follower->changed, &follower->lock, &limit);
    pthread_mutex_unlock(&follower->lock);
    return !fault;
}

/* The next extent, if there is one. The start of a run is left where it is, unless `may_begin_run`.
 */
static bool take(struct ctfp_follower *follower, bool may_begin_run, struct ctfp_extent *extent)
{
    pthread_mutex_lock(&follower->lock);
    bool is_taken = waiting(follower) && (may_begin_run || first_waiting(follower)->size);
    if (is_taken) {
        *extent = *first_waiting(follower);
        follower->taken++;
    }
    if (follower->taken >= waiting(follower)) {
        ctfp_buffer_drop_front(&follower->extents, follower->taken * sizeof *extent);
        follower->taken = 0;
    }
    pthread_mutex_unlock(&follower->lock);
    return is_taken;
}

static void path_of(const struct ctfp_follower *follower, const struct ctfp_extent *extent,
                    char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", follower->folder, extent->name);
}

static void pass(struct ctfp_follower *follower, uint64_t size)
{
    follower->lag -= size;
    follower->extent.offset += size;
    follower->extent.size -= size;
    if (size && !follower->extent.size && follower->file >= 0)
        close(follower->file);
}

/* What rotation has removed meanwhile is passed over, and the reader reports it as missing. */
static int64_t read_run(void *context, void *bytes, size_t size, int milliseconds)
{
    struct ctfp_follower *follower = context;
    struct ctfp_extent *extent = &follower->extent;
    for (;;) {
        if (!extent->size) {
            if (!await_news(follower, milliseconds))
                return CTFP_READ_NOTHING_YET;
            if (!take(follower, false, extent))
                return 0;
            char path[PATH_MAX];
            path_of(follower, extent, path);
            follower->file = open(path, O_RDONLY | O_CLOEXEC);
        }
        ssize_t got = pread(follower->file, bytes, (size_t)CTFP_MIN(extent->size, size),
                            (off_t)extent->offset);
        pass(follower, got > 0 ? (uint64_t)got : extent->size);
        if (got > 0)
            return got;
    }
}

static void leave_run(struct ctfp_follower *follower)
{
    ctfp_reader_free(follower->reader);
    follower->reader = NULL;
    pass(follower, follower->extent.size);
}

static bool enter_run(struct ctfp_follower *follower, const struct ctfp_extent *start)
{
    char metadata[PATH_MAX];
    path_of(follower, start, metadata);
    ctfp_reader *reader = follower->reader = ctfp_reader_new();
    if (!reader)
        return false;
    ctfp_reader_set_saved_as(reader, CTFP_SAVED_RAW);
    if (!ctfp_reader_set_metadata(reader, &(const char *){metadata}, 1) ||
        !ctfp_reader_add_callbacks(reader, follower->folder,
                                   &(struct ctfp_input){follower, .read = read_run}) ||
        !ctfp_arrange_inputs(&reader->inputs))
        return false;
    reader->inputs.specs[0].first_run = start->run;
    reader->inputs.specs[0].follows_reset = start->run > 1;
    return true;
}

ctfp_reader *ctfp_follower_next(struct ctfp_follower *follower)
{
    leave_run(follower);
    for (struct ctfp_extent extent;
         await_news(follower, CTFP_WAIT_FOREVER) && take(follower, true, &extent);) {
        if (extent.size == 0 && enter_run(follower, &extent))
            return follower->reader;
        leave_run(follower);
        follower->lag -= extent.size;
    }
    return NULL;
}

void ctfp_follower_free(struct ctfp_follower *follower)
{
    if (!follower)
        return;
    leave_run(follower);
    ctfp_buffer_free(&follower->extents);
    pthread_cond_destroy(&follower->changed);
    pthread_mutex_destroy(&follower->lock);
    free(follower);
}
