/* Records that wait to be compared, in blocks that go round. */
#ifndef CTFP_DIFF_QUEUE_H
#define CTFP_DIFF_QUEUE_H

#include "diff/records.h"

struct ctfp_record_block {
    struct ctfp_record_block *next;
    struct ctfp_records records;
    uint64_t zero; /* the cycle from which their times count */
};

/* One record of a block; none if `block` is NULL. */
struct ctfp_record_place {
    struct ctfp_record_block *block;
    size_t word, index;
};

struct ctfp_record_queue {
    struct ctfp_record_place head;
    struct ctfp_record_block *last;
    struct ctfp_record_block *previous; /* the one before the head's, for the report */
};

static inline const uint64_t *ctfp_words_at(struct ctfp_record_place place)
{
    return CTFP_ITEMS(place.block->records.words, const uint64_t) + place.word;
}

static inline const uint64_t *ctfp_cycles_at(struct ctfp_record_place place)
{
    return CTFP_ITEMS(place.block->records.cycles, const uint64_t) + place.index;
}

/* From the place to the end of its block. */
static inline size_t ctfp_words_left(struct ctfp_record_place place)
{
    return CTFP_ITEM_COUNT(place.block->records.words, uint64_t) - place.word;
}

static inline size_t ctfp_records_left(struct ctfp_record_place place)
{
    return CTFP_ITEM_COUNT(place.block->records.cycles, uint64_t) - place.index;
}

/* An empty one, which is a spare if there is any. NULL if memory is short. */
struct ctfp_record_block *ctfp_block_new(struct ctfp_record_block **spares);

/* These two take a block and all that follow it. */
void ctfp_blocks_spare(struct ctfp_record_block **spares, struct ctfp_record_block *block);
void ctfp_blocks_free(struct ctfp_record_block *block);

void ctfp_records_push(struct ctfp_record_queue *queue, struct ctfp_record_block *block);

/* Moves the head on, by no more than its block has left. */
void ctfp_records_pass(struct ctfp_record_queue *queue, size_t words, size_t count,
                       struct ctfp_record_block **spares);

/* Frees all blocks but the head's and the one before. */
void ctfp_records_cut(struct ctfp_record_queue *queue);

/* The memory that its waiting blocks take. */
size_t ctfp_records_bytes(const struct ctfp_record_queue *queue);

/* The record that was passed last. */
struct ctfp_record_place ctfp_records_latest(const struct ctfp_record_queue *queue,
                                             const struct ctfp_kinds *kinds);

#endif
