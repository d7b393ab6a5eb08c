#include "diff/side.h"

#include <stdlib.h>

static bool parse_start(struct ctfp_side *side, struct ctfp_arena *arena, const char *text)
{
    static const char where_word[] = " where ";
    ctfp_reader *reader = side->reader;
    const char *where = strstr(text, where_word);
    char *name = ctfp_arena_text(arena, text, where ? (size_t)(where - text) : strlen(text));
    char *mark = strrchr(name, '#');
    side->starts_left = 1;
    if (mark && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")]) {
        side->starts_left = strtoull(mark + 1, NULL, 10);
        *mark = '\0';
    }
    if (side->starts_left == 0)
        return ctfp_fail(&reader->error, NULL, "'#' takes a number from 1");
    struct ctfp_catalog all = {.classes = reader->catalog.classes, .count = reader->catalog.count};
    return ctfp_filter_add_glob(&side->start, arena, &all, name, &reader->error) &&
           (!where || ctfp_filter_add_where(&side->start, arena, &all, where + strlen(where_word),
                                            &reader->error));
}

bool ctfp_side_align(struct ctfp_side *side, struct ctfp_arena *arena, const char *text)
{
    ctfp_reader *reader = side->reader;
    if (!parse_start(side, arena, text))
        return false;
    for (size_t i = 0; i < reader->catalog.count; i++)
        if (!side->start.is_left_out[i] && ctfp_may_appear(&reader->catalog, i))
            return true;
    return ctfp_fail(&reader->error, NULL, "the filters leave out the event to align on");
}

/* The index of the event to align on, or else the batch's count. */
static size_t find_start(struct ctfp_side *side, const struct ctfp_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct ctfp_record *record = &batch->records[i];
        struct ctfp_batch one = {record, 1, batch->values, batch->origin, false};
        struct ctfp_record passed;
        if (side->start.is_left_out[record->event->index] ||
            !ctfp_filter_batch(&side->start, &one, &passed) || --side->starts_left)
            continue;
        const struct ctfp_clock *clock = side->zero.clock = record->event->stream->clock;
        side->zero.run = clock ? batch->origin.run : 0;
        side->zero.cycles = record->cycles;
        side->zero.time = clock ? ctfp_clock_time(clock, record->cycles) : side->zero.time;
        return i;
    }
    return batch->count;
}

static uint64_t zero_of(const struct ctfp_side *side, const struct ctfp_records *records)
{
    if (records->run != side->zero.run || !records->clock)
        return 0;
    struct ctfp_time_range range = {.has_begin = true, .begin.time = side->zero.time};
    return records->clock == side->zero.clock ? side->zero.cycles
                                              : ctfp_span_on(&range, records->clock).first;
}

static void add_fresh(struct ctfp_side *side, struct ctfp_record_block *block)
{
    block->zero = zero_of(side, &block->records);
    side->fresh_words += CTFP_ITEM_COUNT(block->records.words, uint64_t);
    ctfp_records_push(&side->fresh, block);
}

struct result {
    struct ctfp_records records;
    struct ctfp_record_maker maker;
};

static bool start(void *context, void **place)
{
    const struct ctfp_side *side = context;
    struct result *result = *place = *place ? *place : calloc(1, sizeof *result);
    if (!result)
        return false;
    result->maker.recipes = side->maker.recipes;
    result->records.words.size = result->records.cycles.size = 0;
    return true;
}

static bool add_packed(void *context, struct ctfp_packed *packed)
{
    struct result *result = context;
    result->records.clock = packed->plan->stream->clock;
    result->records.run = packed->origin->run;
    return ctfp_record_packed(&result->maker, packed, &result->records);
}

static bool add_rows(struct ctfp_record_maker *maker, const struct ctfp_batch *batch, size_t first,
                     struct ctfp_records *records)
{
    records->clock = batch->records->event->stream->clock;
    records->run = batch->origin.run;
    return ctfp_record_rows(maker, batch, first, records);
}

static size_t size(const void *context)
{
    const struct result *result = context;
    return result->records.words.size + result->records.cycles.size;
}

static size_t add(void *context, const struct ctfp_batch *batch)
{
    struct result *result = context;
    return add_rows(&result->maker, batch, 0, &result->records) ? size(result) : SIZE_MAX;
}

/* The job's buffers change places with a block's. */
static bool commit(void *context, void *given)
{
    struct ctfp_side *side = context;
    struct result *result = given;
    if (result->records.words.size == 0)
        return true;
    struct ctfp_record_block *block = ctfp_block_new(&side->spares);
    if (!block)
        return false;
    struct ctfp_records empty = block->records;
    block->records = result->records;
    result->records = empty;
    add_fresh(side, block);
    return true;
}

static void release(void *context)
{
    struct result *result = context;
    ctfp_buffer_free(&result->records.words);
    ctfp_buffer_free(&result->records.cycles);
    ctfp_buffer_free(&result->maker.loads);
    free(result);
}

static bool take_batch(struct ctfp_side *side, const struct ctfp_batch *batch)
{
    size_t first = side->starts_left ? find_start(side, batch) : 0;
    side->has_joined_late |= batch->origin.joined_late;
    if (batch->is_consumed || first == batch->count)
        return true;
    struct ctfp_record_block *block = ctfp_block_new(&side->spares);
    bool good = block && add_rows(&side->maker, batch, first, &block->records);
    if (good)
        add_fresh(side, block);
    else
        ctfp_blocks_free(block);
    return good;
}

/* Noise is harmless only if the numbers of the packets around it show that it was no packet. */
static bool hides_events(const ctfp_reader *reader, const struct ctfp_loss *loss)
{
    const struct ctfp_stream *stream = reader->merge.current;
    if (loss->kind != CTFP_LOSS_BYTES_SKIPPED)
        return loss->kind != CTFP_LOSS_OUT_OF_ORDER && loss->kind != CTFP_LOSS_PACKET_REPEATED;
    return !stream || !loss->end.known || (!loss->begin.known && stream->origin.joined_late) ||
           ctfp_loss_may_hide_events(loss, stream->key.stream);
}

static bool take_loss(struct ctfp_side *side, const struct ctfp_loss *loss)
{
    bool hides = hides_events(side->reader, loss);
    if (hides && !side->starts_left) {
        side->state = CTFP_SIDE_LOST;
        return (side->loss = ctfp_hold_loss(loss));
    }
    side->has_early_loss |= hides;
    if (side->options->on_loss)
        side->options->on_loss(side->context, loss);
    return true;
}

bool ctfp_side_read(struct ctfp_side *side, size_t words)
{
    ctfp_reader *reader = side->reader;
    for (side->fresh_words = 0; side->fresh_words < words && side->state == CTFP_SIDE_OPEN;) {
        if (!side->starts_left && !side->is_attached) {
            side->consumer = (struct ctfp_consumer){side, true,   start,   add_packed,
                                                    add,  commit, release, .size = size};
            ctfp_reader_attach(reader, &side->consumer);
            side->is_attached = true;
        }
        struct ctfp_batch batch;
        enum ctfp_item item = ctfp_reader_next_batch(reader, &batch);
        if (item == CTFP_END)
            side->state = CTFP_SIDE_ENDED;
        else if (item != CTFP_FAILED &&
                 !(item == CTFP_LOSS ? take_loss(side, reader->loss) : take_batch(side, &batch)))
            reader->has_failed = !ctfp_fail_memory(&reader->error);
        if (reader->has_failed)
            return false;
    }
    return true;
}

void ctfp_side_free(struct ctfp_side *side)
{
    if (side->is_attached)
        ctfp_reader_detach(side->reader);
    ctfp_blocks_free(side->fresh.head.block);
    ctfp_blocks_free(side->spares);
    free(side->loss);
}
