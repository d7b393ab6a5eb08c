/*
 * Threads that run tasks, oldest first.
 *
 * One thread owns the pool, and alone submits and awaits. It counts among the pool's threads, and
 * runs tasks itself while it waits. So all is still done if no other thread can be started.
 */
#ifndef CTFP_BASE_POOL_H
#define CTFP_BASE_POOL_H

#include <stdbool.h>

enum {
    CTFP_MOST_THREADS = 8 /* the owner could not keep more of them busy */
};

enum ctfp_task_state {
    CTFP_TASK_IDLE, /* never submitted, or done */
    CTFP_TASK_QUEUED,
    CTFP_TASK_RUNNING,
};

/* From its submission until it has been awaited, what a task writes is nobody else's to touch. */
struct ctfp_task {
    void (*run)(void *context);
    void *context;

    enum ctfp_task_state state;
    struct ctfp_task *next;
};

/* NULL if memory is short. Threads start when there is work for them, and take no signals. */
struct ctfp_pool *ctfp_pool_new(unsigned threads);

/* Every task must have been awaited. */
void ctfp_pool_free(struct ctfp_pool *pool);

void ctfp_pool_submit(struct ctfp_pool *pool, struct ctfp_task *task);
void ctfp_pool_await(struct ctfp_pool *pool, const struct ctfp_task *task);

#endif
