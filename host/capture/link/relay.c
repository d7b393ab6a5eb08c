/* Reads a link on a thread of its own, so that nothing else that the host does delays it. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "capture/link/link.h"

enum {
    MOST_BYTES = 64 << 20, /* a fifth of a second of the fastest link */
    READ_MILLISECONDS = 20,
};

struct chunk {
    struct chunk *next;
    int64_t as_of;
    size_t size;
    uint8_t bytes[];
};

struct relay {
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

static void wait_for_room(struct relay *relay)
{
    if (relay->bytes < MOST_BYTES)
        return;
    int64_t since = ctfp_now();
    while (relay->bytes >= MOST_BYTES && !relay->is_closing)
        pthread_cond_wait(&relay->changed, &relay->lock);
    relay->trouble.held_up += ctfp_now() - since;
}

/* False if the thread is to end. */
static bool hand_over(struct relay *relay, struct chunk *chunk, enum ctfp_flow flow)
{
    pthread_mutex_lock(&relay->lock);
    if (chunk) {
        *(relay->first ? &relay->last->next : &relay->first) = chunk;
        relay->last = chunk;
        relay->bytes += sizeof *chunk + chunk->size;
    }
    relay->as_of = relay->inner->as_of;
    relay->trouble.overruns = relay->inner->trouble.overruns;
    relay->trouble.ignored_datagrams = relay->inner->trouble.ignored_datagrams;
    relay->end = flow == CTFP_FLOW_BYTES ? CTFP_FLOW_IDLE : flow;
    if (flow != CTFP_FLOW_IDLE)
        pthread_cond_broadcast(&relay->changed);
    wait_for_room(relay);
    bool goes_on = relay->end == CTFP_FLOW_IDLE && !relay->is_closing;
    pthread_mutex_unlock(&relay->lock);
    return goes_on;
}

static void *pump(void *context)
{
    struct relay *relay = context;
    struct ctfp_link *inner = relay->inner;
    struct ctfp_buffer buffer = {0};
    for (bool goes_on = true; goes_on; buffer.size = 0) {
        enum ctfp_flow flow = inner->type->read(inner, &buffer, READ_MILLISECONDS, &relay->error);
        struct chunk *chunk = buffer.size ? new_chunk(&buffer, inner->as_of) : NULL;
        if (buffer.size && !chunk) {
            ctfp_fail_memory(&relay->error);
            flow = CTFP_FLOW_FAILED;
        }
        goes_on = hand_over(relay, chunk, flow);
    }
    ctfp_buffer_free(&buffer);
    return NULL;
}

static enum ctfp_flow read_relay(struct ctfp_link *link, struct ctfp_buffer *into, int milliseconds,
                                 struct ctfp_message *error)
{
    struct relay *relay = (struct relay *)link;
    int64_t until = ctfp_now() + milliseconds * CTFP_MILLISECOND;
    struct timespec deadline = {until / CTFP_SECOND, until % CTFP_SECOND};
    pthread_mutex_lock(&relay->lock);
    while (!relay->first && relay->end == CTFP_FLOW_IDLE &&
           pthread_cond_timedwait(&relay->changed, &relay->lock, &deadline) == 0) {
    }
    struct chunk *chunk = relay->first;
    if (chunk) {
        relay->first = chunk->next;
        relay->bytes -= sizeof *chunk + chunk->size;
        pthread_cond_broadcast(&relay->changed);
    }
    enum ctfp_flow flow = chunk ? CTFP_FLOW_BYTES : relay->end;
    link->as_of = chunk ? chunk->as_of : relay->as_of;
    link->trouble = relay->trouble;
    pthread_mutex_unlock(&relay->lock);

    if (flow == CTFP_FLOW_FAILED)
        *error = relay->error;
    if (chunk && !ctfp_buffer_append(into, chunk->bytes, chunk->size)) {
        ctfp_fail_memory(error);
        flow = CTFP_FLOW_FAILED;
    }
    free(chunk);
    return flow;
}

static void write_relay(struct ctfp_link *link, const uint8_t *bytes, size_t size)
{
    struct ctfp_link *inner = ((struct relay *)link)->inner;
    inner->type->write(inner, bytes, size);
}

static void explain(const struct ctfp_link *link, bool is_noisy, struct ctfp_message *error)
{
    const struct ctfp_link *inner = ((const struct relay *)link)->inner;
    if (inner->type->explain)
        inner->type->explain(inner, is_noisy, error);
}

static void free_relay(struct relay *relay)
{
    while (relay->first) {
        struct chunk *chunk = relay->first;
        relay->first = chunk->next;
        free(chunk);
    }
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
    free(relay);
}

static void close_relay(struct ctfp_link *link)
{
    struct relay *relay = (struct relay *)link;
    pthread_mutex_lock(&relay->lock);
    relay->is_closing = true;
    pthread_cond_broadcast(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
    pthread_join(relay->thread, NULL);
    relay->inner->type->close(relay->inner);
    free_relay(relay);
}

struct ctfp_link *ctfp_link_relay_open(struct ctfp_link *inner)
{
    static const struct ctfp_link_type type = {
        .read = read_relay, .write = write_relay, .explain = explain, .close = close_relay};
    struct relay *relay = malloc(sizeof *relay);
    if (!relay)
        return NULL;
    *relay = (struct relay){
        .link = *inner, .inner = inner, .as_of = inner->as_of, .end = CTFP_FLOW_IDLE};
    relay->link.type = &type;

    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&relay->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&relay->lock, NULL);
    if (pthread_create(&relay->thread, NULL, pump, relay) == 0)
        return &relay->link;
    free_relay(relay);
    return NULL;
}
