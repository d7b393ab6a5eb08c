#include "diff/queue.h"

#include <stdlib.h>

struct ctfp_record_block *ctfp_block_new(struct ctfp_record_block **spares)
{
    struct ctfp_record_block *block = *spares ? *spares : calloc(1, sizeof *block);
    if (!block)
        return NULL;
    *spares = block->next;
    block->next = NULL;
    block->records.words.size = block->records.cycles.size = 0;
    return block;
}

void ctfp_blocks_spare(struct ctfp_record_block **spares, struct ctfp_record_block *block)
{
    for (struct ctfp_record_block *next; block; block = next) {
        next = block->next;
        block->next = *spares;
        *spares = block;
    }
}

void ctfp_blocks_free(struct ctfp_record_block *block)
{
    for (struct ctfp_record_block *next; block; block = next) {
        next = block->next;
        ctfp_buffer_free(&block->records.words);
        ctfp_buffer_free(&block->records.cycles);
        free(block);
    }
}

void ctfp_records_push(struct ctfp_record_queue *queue, struct ctfp_record_block *block)
{
    *(queue->head.block ? &queue->last->next : &queue->head.block) = block;
    queue->last = block;
}

void ctfp_records_pass(struct ctfp_record_queue *queue, size_t words, size_t count,
                       struct ctfp_record_block **spares)
{
    queue->head.word += words;
    queue->head.index += count;
    if (ctfp_words_left(queue->head))
        return;
    ctfp_blocks_spare(spares, queue->previous);
    queue->previous = queue->head.block;
    queue->head = (struct ctfp_record_place){.block = queue->previous->next};
    queue->previous->next = NULL;
}

void ctfp_records_cut(struct ctfp_record_queue *queue)
{
    queue->last = queue->head.block;
    if (queue->last) {
        ctfp_blocks_free(queue->last->next);
        queue->last->next = NULL;
    }
}

size_t ctfp_records_bytes(const struct ctfp_record_queue *queue)
{
    size_t bytes = 0;
    for (const struct ctfp_record_block *block = queue->head.block; block; block = block->next)
        bytes += sizeof *block + block->records.words.capacity + block->records.cycles.capacity;
    return bytes;
}

struct ctfp_record_place ctfp_records_latest(const struct ctfp_record_queue *queue,
                                             const struct ctfp_kinds *kinds)
{
    struct ctfp_record_place place = {.block =
                                          queue->head.index ? queue->head.block : queue->previous};
    size_t count = queue->head.index ? queue->head.index
                   : place.block     ? ctfp_records_left(place)
                                     : 0;
    for (; place.index + 1 < count; place.index++) {
        const uint64_t *record = ctfp_words_at(place);
        place.word += ctfp_record_length(ctfp_kind_of(kinds, record), record);
    }
    return place;
}
