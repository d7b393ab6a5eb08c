#include "base/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

enum {
    STACK_BYTES = 1 << 20, /* some C libraries give a thread far less */
    WORTH_WAKING = 3,      /* tasks; waking a thread costs the owner a good part of one */
};

struct ctfp_pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_result;
    struct ctfp_task *first, *last;
    size_t queued;
    bool is_closing;
    unsigned idle_workers, worker_count, most_workers;
    pthread_t workers[];
};

struct ctfp_pool *ctfp_pool_new(unsigned threads)
{
    struct ctfp_pool *pool = malloc(sizeof *pool + threads * sizeof *pool->workers);
    if (pool)
        *pool = (struct ctfp_pool){
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .has_work = PTHREAD_COND_INITIALIZER,
            .has_result = PTHREAD_COND_INITIALIZER,
            .most_workers = threads - 1,
        };
    return pool;
}

void ctfp_pool_free(struct ctfp_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->has_work);
    for (unsigned i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->has_result);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

/* The lock is held before and after. */
static void run_oldest(struct ctfp_pool *pool)
{
    struct ctfp_task *task = pool->first;
    pool->first = task->next;
    pool->queued--;
    task->state = CTFP_TASK_RUNNING;
    pthread_mutex_unlock(&pool->lock);
    task->run(task->context);
    pthread_mutex_lock(&pool->lock);
    task->state = CTFP_TASK_IDLE;
}

static void *work(void *context)
{
    struct ctfp_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (pool->first) {
            run_oldest(pool);
            pthread_cond_signal(&pool->has_result);
        } else {
            pool->idle_workers++;
            pthread_cond_wait(&pool->has_work, &pool->lock);
            pool->idle_workers--;
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool start_worker(struct ctfp_pool *pool)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool good = pthread_create(&pool->workers[pool->worker_count], &attributes, work, pool) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return good;
}

/* The lock is not held. */
static void call_for_help(struct ctfp_pool *pool, bool has_idle_worker)
{
    if (has_idle_worker)
        pthread_cond_signal(&pool->has_work);
    else if (pool->worker_count < pool->most_workers && start_worker(pool))
        pool->worker_count++;
    else
        pool->most_workers = pool->worker_count;
}

void ctfp_pool_submit(struct ctfp_pool *pool, struct ctfp_task *task)
{
    pthread_mutex_lock(&pool->lock);
    task->state = CTFP_TASK_QUEUED;
    task->next = NULL;
    *(pool->first ? &pool->last->next : &pool->first) = task;
    pool->last = task;
    bool wants_help = ++pool->queued >= WORTH_WAKING;
    bool has_idle_worker = pool->idle_workers;
    pthread_mutex_unlock(&pool->lock);
    if (wants_help)
        call_for_help(pool, has_idle_worker);
}

void ctfp_pool_await(struct ctfp_pool *pool, const struct ctfp_task *task)
{
    pthread_mutex_lock(&pool->lock);
    while (task->state != CTFP_TASK_IDLE) {
        if (pool->first)
            run_oldest(pool);
        else
            pthread_cond_wait(&pool->has_result, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}
