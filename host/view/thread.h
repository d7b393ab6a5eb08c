/* A thread that sleeps until it is woken, or asked to stop. */
#ifndef CTFP_VIEW_THREAD_H
#define CTFP_VIEW_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct ctfp_thread {
    pthread_t id;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool is_running, is_woken;
    _Atomic bool must_stop;
};

bool ctfp_thread_start(struct ctfp_thread *thread, void *(*run)(void *context), void *context);

/* Waits for it to end, if it was started. */
void ctfp_thread_stop(struct ctfp_thread *thread);
void ctfp_thread_wake(struct ctfp_thread *thread);

/* For the thread itself. These return false once it must stop. */
bool ctfp_thread_await(struct ctfp_thread *thread);
bool ctfp_thread_rest(struct ctfp_thread *thread, int64_t milliseconds);

#endif
