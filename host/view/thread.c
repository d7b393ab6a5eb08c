#include "view/thread.h"

#include <time.h>

bool ctfp_thread_start(struct ctfp_thread *thread, void *(*run)(void *context), void *context)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&thread->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&thread->mutex, NULL);
    thread->is_woken = true;
    return thread->is_running = pthread_create(&thread->id, NULL, run, context) == 0;
}

void ctfp_thread_wake(struct ctfp_thread *thread)
{
    pthread_mutex_lock(&thread->mutex);
    thread->is_woken = true;
    pthread_cond_signal(&thread->changed);
    pthread_mutex_unlock(&thread->mutex);
}

void ctfp_thread_stop(struct ctfp_thread *thread)
{
    if (!thread->is_running)
        return;
    thread->must_stop = true;
    ctfp_thread_wake(thread);
    pthread_join(thread->id, NULL);
    pthread_cond_destroy(&thread->changed);
    pthread_mutex_destroy(&thread->mutex);
    thread->is_running = false;
}

bool ctfp_thread_await(struct ctfp_thread *thread)
{
    pthread_mutex_lock(&thread->mutex);
    while (!thread->is_woken && !thread->must_stop)
        pthread_cond_wait(&thread->changed, &thread->mutex);
    thread->is_woken = false;
    pthread_mutex_unlock(&thread->mutex);
    return !thread->must_stop;
}

bool ctfp_thread_rest(struct ctfp_thread *thread, int64_t milliseconds)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    milliseconds += until.tv_nsec / 1000000;
    until = (struct timespec){until.tv_sec + milliseconds / 1000, milliseconds % 1000 * 1000000};
    pthread_mutex_lock(&thread->mutex);
    while (!thread->must_stop &&
           pthread_cond_timedwait(&thread->changed, &thread->mutex, &until) == 0)
        continue;
    pthread_mutex_unlock(&thread->mutex);
    return !thread->must_stop;
}
