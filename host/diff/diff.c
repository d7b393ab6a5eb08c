/* Reads whichever trace is behind, and deals its records to their sequences. */
#include <errno.h>
#include <stdlib.h>

#include "base/reserved.h"
#include "diff/comparison.h"

enum {
    DEALT_WORDS = 8192,        /* at a time, since every kind is looked at after each deal */
    BLOCK_BYTES = 128 << 10,   /* of a kind's words */
    WAITING_BYTES = 128 << 20, /* for the other trace's events of their kind */
};

static bool check_options(ctfp_reader *reader, const struct ctfp_diff_options *options)
{
    const char *wrong = ctfp_check_reserved(options->reserved, CTFP_COUNT(options->reserved));
    if (wrong)
        return ctfp_fail(&reader->error, NULL, "%s", wrong);
    if (options->tolerance && !options->tolerance->in_cycles &&
        options->tolerance->time.seconds < 0)
        return ctfp_fail(&reader->error, NULL, "a tolerance cannot be negative");
    for (size_t i = 0; options->tolerance && i < reader->catalog.count; i++)
        if (ctfp_may_appear(&reader->catalog, i) && !reader->catalog.classes[i]->stream->clock)
            return ctfp_fail(&reader->error, NULL, "'%s' has no time to hold to a tolerance",
                             reader->catalog.classes[i]->name);
    return true;
}

static void plan(void *context)
{
    struct ctfp_comparison *c = context;
    const struct ctfp_diff_options *options = c->options;
    ctfp_reader *readers[CTFP_SIDES] = {c->sides[0].reader, c->sides[1].reader};
    for (size_t i = 0; i < CTFP_SIDES; i++) {
        readers[i]->has_failed =
            !check_options(readers[i], options) ||
            (options->align && !ctfp_side_align(&c->sides[i], &c->arena, options->align));
        if (readers[i]->has_failed)
            return;
    }
    readers[0]->has_failed =
        !ctfp_plan_kinds(&c->kinds, &c->arena, readers, options, &readers[0]->error);
    if (readers[0]->has_failed)
        return;
    for (size_t i = 0; i < CTFP_SIDES; i++)
        c->sides[i].maker.recipes = c->kinds.recipes[i];
    size_t count = options->by_event ? CTFP_MAX(c->kinds.count, 1) : 1;
    c->sequences = ctfp_arena_alloc(&c->arena, count, sizeof *c->sequences);
    c->sequence_count = count;
}

/* The queue's last block, if one like `model` may go on there; or else a new one, or NULL. */
CTFP_INLINE struct ctfp_records *room_in(struct ctfp_comparison *c, struct ctfp_record_queue *queue,
                                         const struct ctfp_record_block *model)
{
    struct ctfp_record_block *last = queue->head.block ? queue->last : NULL;
    if (last && last->records.words.size < BLOCK_BYTES && last->records.run == model->records.run &&
        last->records.clock == model->records.clock)
        return &last->records;
    if (!(last = ctfp_block_new(&c->spares)))
        return NULL;
    last->records.run = model->records.run;
    last->records.clock = model->records.clock;
    last->zero = model->zero;
    ctfp_records_push(queue, last);
    return &last->records;
}

/* The buffer's slack takes a second word, which spares a branch on the count. */
CTFP_INLINE bool add_words(struct ctfp_buffer *buffer, const uint64_t *words, size_t count)
{
    size_t size = count * sizeof *words;
    if (count > 2 || size > buffer->capacity - buffer->size)
        return ctfp_buffer_append(buffer, words, size);
    memcpy(buffer->data + buffer->size, words, 2 * sizeof *words);
    buffer->size += size;
    return true;
}

/* False if memory is short. */
static bool deal_block(struct ctfp_comparison *c, size_t side, struct ctfp_record_block *block)
{
    struct ctfp_record_place start = {.block = block};
    const uint64_t *record = ctfp_words_at(start), *cycles = ctfp_cycles_at(start);
    for (size_t left = ctfp_records_left(start), length; left; left--, record += length, cycles++) {
        const struct ctfp_kind_of_event *kind = ctfp_kind_of(&c->kinds, record);
        struct ctfp_sequence *sequence = &c->sequences[kind->number];
        length = ctfp_record_length(kind, record);
        if (sequence->finding || sequence->is_cut[side])
            continue;
        struct ctfp_records *room = room_in(c, &sequence->queues[side], block);
        if (!room || !add_words(&room->words, record, length) ||
            !add_words(&room->cycles, cycles, 1))
            return false;
    }
    return true;
}

static bool read_on(struct ctfp_comparison *c, size_t index)
{
    struct ctfp_side *side = &c->sides[index];
    ctfp_reader *reader = side->reader;
    if (!ctfp_side_read(side, c->options->by_event ? DEALT_WORDS : 1))
        return false;
    if (side->state == CTFP_SIDE_ENDED && side->starts_left)
        reader->has_failed =
            !ctfp_fail(&reader->error, NULL, "%c has no '%s' to align on%s", "AB"[index],
                       c -> options -> align, side -> has_early_loss ? ", unless it was lost" : "");
    for (struct ctfp_record_block *block;
         !reader->has_failed && (block = side->fresh.head.block);) {
        side->fresh.head.block = block->next;
        block->next = NULL;
        if (!c->options->by_event) {
            ctfp_records_push(&c->sequences->queues[index], block);
            continue;
        }
        reader->has_failed = !deal_block(c, index, block) && !ctfp_fail_memory(&reader->error);
        ctfp_blocks_spare(&side->spares, block);
    }
    return !reader->has_failed;
}

/* Compares all that can be. Gives the side to read next, or CTFP_SIDES if all is known. */
static size_t compare_all(struct ctfp_comparison *c)
{
    size_t waiting[CTFP_SIDES] = {0}, most = 0, fullest_side = 0;
    struct ctfp_sequence *fullest = NULL;
    bool is_open = false;
    for (size_t i = 0; i < c->sequence_count; i++) {
        struct ctfp_sequence *sequence = &c->sequences[i];
        if (!sequence->finding)
            ctfp_compare_sequence(c, sequence);
        is_open |= !sequence->finding;
        for (size_t side = 0; !sequence->finding && side < CTFP_SIDES; side++) {
            size_t bytes = sequence->is_cut[side] ? 0 : ctfp_records_bytes(&sequence->queues[side]);
            waiting[side] += bytes;
            if (bytes > most) {
                most = bytes;
                fullest = sequence;
                fullest_side = side;
            }
        }
    }
    if (fullest && c->options->by_event && waiting[0] + waiting[1] > WAITING_BYTES) {
        ctfp_records_cut(&fullest->queues[fullest_side]);
        fullest->is_cut[fullest_side] = true;
    }
    if (!is_open)
        return CTFP_SIDES;
    return c->sides[0].state || (!c->sides[1].state && waiting[0] > waiting[1]);
}

static enum ctfp_diff_result run(struct ctfp_comparison *c)
{
    ctfp_reader *first = c->sides[0].reader;
    if (!ctfp_arena_try(&c->arena, plan, c))
        first->has_failed = !ctfp_fail_memory(&first->error);
    if (!c->sequences || !read_on(c, 0) || !read_on(c, 1))
        return CTFP_DIFF_FAILED;
    for (size_t side; (side = compare_all(c)) < CTFP_SIDES;)
        if (!read_on(c, side))
            return CTFP_DIFF_FAILED;

    ctfp_report_comparison(c);
    ctfp_out_flush(&c->out);
    if (c->out.error) {
        errno = c->out.error;
        first->has_failed = !ctfp_fail_errno(&first->error, NULL);
        return CTFP_DIFF_FAILED;
    }
    enum ctfp_diff_result result = CTFP_DIFF_SAME;
    for (size_t i = 0; i < c->sequence_count && result != CTFP_DIFF_DIFFERENT; i++)
        if (c->sequences[i].finding != CTFP_FOUND_SAME)
            result = c->sequences[i].finding == CTFP_FOUND_DIFFERENCE ? CTFP_DIFF_DIFFERENT
                                                                      : CTFP_DIFF_UNDECIDED;
    return result;
}

static void release(struct ctfp_comparison *c)
{
    for (size_t side = 0; side < CTFP_SIDES; side++) {
        ctfp_side_free(&c->sides[side]);
        for (size_t i = 0; i < c->sequence_count; i++) {
            ctfp_blocks_free(c->sequences[i].queues[side].head.block);
            ctfp_blocks_free(c->sequences[i].queues[side].previous);
        }
    }
    ctfp_blocks_free(c->spares);
    ctfp_arena_free(&c->arena);
    free(c);
}

enum ctfp_diff_result ctfp_diff(ctfp_reader *a, ctfp_reader *b,
                                const struct ctfp_diff_options *options, ctfp_write_handler *write,
                                void *context)
{
    ctfp_reader_seal(a);
    ctfp_reader_seal(b);
    if (a == b || a->is_draining || b->is_draining)
        ctfp_reader_refuse(a, "a comparison needs two readers to itself");
    if (a->has_failed || b->has_failed)
        return CTFP_DIFF_FAILED;
    struct ctfp_comparison *c = calloc(1, sizeof *c);
    if (!c) {
        a->has_failed = !ctfp_fail_memory(&a->error);
        return CTFP_DIFF_FAILED;
    }
    c->options = options;
    for (size_t i = 0; i < CTFP_SIDES; i++) {
        c->sides[i].reader = i ? b : a;
        c->sides[i].options = options;
        c->sides[i].context = context;
    }
    ctfp_out_start(&c->out, 0, write, context);
    enum ctfp_diff_result result = run(c);
    release(c);
    return result;
}
