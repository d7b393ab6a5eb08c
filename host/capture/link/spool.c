/* Reads a link on a thread of its own, so that nothing else that the host does delays it. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "capture/link/link.h"

enum {
    MOST_BYTES = 64 << 20, /* a second and a half of the fastest link */
    READ_MILLISECONDS = 20,
};

struct chunk {
    struct chunk *next;
    int64_t as_of;
    size_t size;
    uint8_t bytes[];
};

struct spool {
    struct ctfp_link link;
    struct ctfp_link *inner;
    pthread_t thread;
    struct ctfp_message error; /* the thread's, until it has set `end` */

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    struct chunk *first, *last;
    size_t bytes;
    int64_t as_of;
    struct ctfp_link_trouble trouble;
    enum ctfp_flow end; /* idle while the thread runs */
    bool is_closing;
};

static struct chunk *new_chunk(const struct ctfp_buffer *buffer, int64_t as_of)
{
    struct chunk *chunk = malloc(sizeof *chunk + buffer->size);
    if (chunk) {
        *chunk = (struct chunk){.as_of = as_of, .size = buffer->size};
        memcpy(chunk->bytes, buffer->data, buffer->size);
    }
    return chunk;
}

static void wait_for_room(struct spool *spool)
{
    if (spool->bytes < MOST_BYTES)
        return;
    int64_t since = ctfp_now();
    while (spool->bytes >= MOST_BYTES && !spool->is_closing)
        pthread_cond_wait(&spool->changed, &spool->lock);
    spool->trouble.held_up += ctfp_now() - since;
}

/* False if the thread is to end. */
static bool hand_over(struct spool *spool, struct chunk *chunk, enum ctfp_flow flow)
{
    pthread_mutex_lock(&spool->lock);
    if (chunk) {
        *(spool->first ? &spool->last->next : &spool->first) = chunk;
        spool->last = chunk;
        spool->bytes += sizeof *chunk + chunk->size;
    }
    spool->as_of = spool->inner->as_of;
    spool->trouble.overruns = spool->inner->trouble.overruns;
    spool->end = flow == CTFP_FLOW_BYTES ? CTFP_FLOW_IDLE : flow;
    if (flow != CTFP_FLOW_IDLE)
        pthread_cond_broadcast(&spool->changed);
    wait_for_room(spool);
    bool goes_on = spool->end == CTFP_FLOW_IDLE && !spool->is_closing;
    pthread_mutex_unlock(&spool->lock);
    return goes_on;
}

static void *pump(void *context)
{
    struct spool *spool = context;
    struct ctfp_link *inner = spool->inner;
    struct ctfp_buffer buffer = {0};
    for (bool goes_on = true; goes_on; buffer.size = 0) {
        enum ctfp_flow flow = inner->type->read(inner, &buffer, READ_MILLISECONDS, &spool->error);
        struct chunk *chunk = buffer.size ? new_chunk(&buffer, inner->as_of) : NULL;
        if (buffer.size && !chunk) {
            ctfp_fail_memory(&spool->error);
            flow = CTFP_FLOW_FAILED;
        }
        goes_on = hand_over(spool, chunk, flow);
    }
    ctfp_buffer_free(&buffer);
    return NULL;
}

static enum ctfp_flow read_spool(struct ctfp_link *link, struct ctfp_buffer *into, int milliseconds,
                                 struct ctfp_message *error)
{
    struct spool *spool = (struct spool *)link;
    int64_t until = ctfp_now() + milliseconds * CTFP_MILLISECOND;
    struct timespec deadline = {until / CTFP_SECOND, until % CTFP_SECOND};
    pthread_mutex_lock(&spool->lock);
    while (!spool->first && spool->end == CTFP_FLOW_IDLE &&
           pthread_cond_timedwait(&spool->changed, &spool->lock, &deadline) == 0) {
    }
    struct chunk *chunk = spool->first;
    if (chunk) {
        spool->first = chunk->next;
        spool->bytes -= sizeof *chunk + chunk->size;
        pthread_cond_broadcast(&spool->changed);
    }
    enum ctfp_flow flow = chunk ? CTFP_FLOW_BYTES : spool->end;
    link->as_of = chunk ? chunk->as_of : spool->as_of;
    link->trouble = spool->trouble;
    pthread_mutex_unlock(&spool->lock);

    if (flow == CTFP_FLOW_FAILED)
        *error = spool->error;
    if (chunk && !ctfp_buffer_append(into, chunk->bytes, chunk->size)) {
        ctfp_fail_memory(error);
        flow = CTFP_FLOW_FAILED;
    }
    free(chunk);
    return flow;
}

static void write_spool(struct ctfp_link *link, const uint8_t *bytes, size_t size)
{
    struct ctfp_link *inner = ((struct spool *)link)->inner;
    inner->type->write(inner, bytes, size);
}

static void explain(const struct ctfp_link *link, bool is_noisy, struct ctfp_message *error)
{
    const struct ctfp_link *inner = ((const struct spool *)link)->inner;
    if (inner->type->explain)
        inner->type->explain(inner, is_noisy, error);
}

static void free_spool(struct spool *spool)
{
    while (spool->first) {
        struct chunk *chunk = spool->first;
        spool->first = chunk->next;
        free(chunk);
    }
    pthread_cond_destroy(&spool->changed);
    pthread_mutex_destroy(&spool->lock);
    free(spool);
}

static void close_spool(struct ctfp_link *link)
{
    struct spool *spool = (struct spool *)link;
    pthread_mutex_lock(&spool->lock);
    spool->is_closing = true;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    pthread_join(spool->thread, NULL);
    spool->inner->type->close(spool->inner);
    free_spool(spool);
}

struct ctfp_link *ctfp_link_spool_open(struct ctfp_link *inner)
{
    static const struct ctfp_link_type type = {
        .read = read_spool, .write = write_spool, .explain = explain, .close = close_spool};
    struct spool *spool = malloc(sizeof *spool);
    if (!spool)
        return NULL;
    *spool = (struct spool){
        .link = *inner, .inner = inner, .as_of = inner->as_of, .end = CTFP_FLOW_IDLE};
    spool->link.type = &type;

    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&spool->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&spool->lock, NULL);
    if (pthread_create(&spool->thread, NULL, pump, spool) == 0)
        return &spool->link;
    free_spool(spool);
    return NULL;
}
