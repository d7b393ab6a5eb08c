#include "query/held.h"

#include <stdlib.h>

#include "query/path.h"

/* With no `values` to write to, it only measures. */
struct copier {
    uint64_t *values;
    char *texts;
    size_t value_count, text_size;
};

static const uint64_t *copy_values(struct copier *c, const uint64_t *from, size_t count)
{
    if (c->values)
        memcpy(c->values + c->value_count, from, count * sizeof *from);
    c->value_count += count;
    return from + count;
}

static const uint64_t *copy_field(struct copier *c, const struct ctfp_field *field,
                                  const uint64_t *from)
{
    if (field->kind == CTFP_INTEGER || field->kind == CTFP_FLOAT)
        return copy_values(c, from, ctfp_words_for(field->bits));
    if (field->kind == CTFP_VARIANT)
        return copy_field(c, &field->children[*from], copy_values(c, from, 1));
    if (field->kind == CTFP_STRING || field->kind == CTFP_TEXT) {
        struct ctfp_text text = ctfp_text_load(from);
        if (c->values) {
            text.bytes = memcpy(c->texts + c->text_size, text.bytes, text.length);
            memcpy(c->values + c->value_count, &text, sizeof text);
        }
        c->text_size += text.length;
        c->value_count += CTFP_TEXT_VALUES;
        return from + ctfp_text_value_count(from);
    }
    uint64_t rounds = field->kind == CTFP_STRUCT ? 1 : field->key ? *from : field->length;
    for (from = copy_values(c, from, field->key != NULL); rounds; rounds--)
        for (size_t i = 0; i < field->child_count; i++)
            from = copy_field(c, &field->children[i], from);
    return from;
}

/* The packet's context goes first. Returns the number of its values. */
static size_t copy_event(struct copier *c, const struct ctfp_event *event)
{
    size_t packet_values = 0;
    for (int scope = 0; scope <= CTFP_SCOPE_PAYLOAD; scope++) {
        const struct ctfp_field *field = ctfp_scope_of(event->class, (enum ctfp_scope)scope);
        if (field)
            copy_field(c, field, ctfp_scope_values(event, (enum ctfp_scope)scope));
        if (scope == CTFP_SCOPE_PACKET_CONTEXT)
            packet_values = c->value_count;
    }
    return packet_values;
}

struct ctfp_held *ctfp_hold_event(const struct ctfp_event *event)
{
    struct copier size = {0};
    copy_event(&size, event);
    struct ctfp_held *held = malloc(sizeof *held + size.value_count * sizeof(uint64_t) +
                                    size.text_size + CTFP_BITS_SLACK);
    if (!held)
        return NULL;
    *held = (struct ctfp_held){.event = *event, .origin = *event->origin};
    struct copier copier = {.values = held->storage,
                            .texts = (char *)(held->storage + size.value_count)};
    held->event.values = held->storage + copy_event(&copier, event);
    held->event.origin = &held->origin;
    held->origin.packet_context = held->storage;
    return held;
}

/* Its file's name lasts as long as the reader. */
struct ctfp_held *ctfp_hold_loss(const struct ctfp_loss *loss)
{
    size_t size = strlen(loss->cause) + 1;
    struct ctfp_held *held = malloc(sizeof *held + size);
    if (!held)
        return NULL;
    *held = (struct ctfp_held){.is_loss = true, .loss = *loss};
    held->loss.cause = memcpy(held->storage, loss->cause, size);
    return held;
}

void ctfp_queue_push(struct ctfp_queue *queue, struct ctfp_held *held)
{
    held->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = held;
    queue->last = held;
    queue->events += !held->is_loss;
    queue->losses += held->is_loss;
    queue->matches += held->is_match;
}

struct ctfp_held *ctfp_queue_pop(struct ctfp_queue *queue)
{
    struct ctfp_held *held = queue->first;
    if (!held)
        return NULL;
    queue->first = held->next;
    queue->events -= !held->is_loss;
    queue->losses -= held->is_loss;
    queue->matches -= held->is_match;
    return held;
}
