#include "query/groups.h"

#include <stdlib.h>

#include "query/intervals.h"

bool ctfp_groups_init(struct ctfp_groups *groups, struct ctfp_arena *arena,
                      const struct ctfp_catalog *catalog, const char *const *texts, size_t count,
                      enum ctfp_weight weight, struct ctfp_message *error)
{
    if (!ctfp_keys_init(&groups->keys, arena, catalog, texts, count, error))
        return false;
    size_t key_words = ctfp_key_words(&groups->keys);
    size_t size =
        weight == CTFP_WEIGHT_TIME ? sizeof(struct ctfp_group) : offsetof(struct ctfp_group, time);
    if (!ctfp_table_init(&groups->table, key_words, key_words + size / sizeof(uint64_t),
                         CTFP_MOST_GROUPS))
        return ctfp_fail_memory(error);
    return weight != CTFP_WEIGHT_TIME || ctfp_intervals_init(groups, arena, catalog, error);
}

void ctfp_groups_free(struct ctfp_groups *groups)
{
    if (!groups)
        return;
    ctfp_intervals_free(groups);
    ctfp_keys_free(&groups->keys);
    ctfp_table_free(&groups->table);
    free(groups->ranking);
}

void ctfp_groups_batch(struct ctfp_groups *groups, const struct ctfp_batch *batch)
{
    struct ctfp_timed_stream *timed =
        groups->intervals
            ? ctfp_timed_stream_of(groups, batch->records->event->stream, &batch->origin)
            : NULL;
    for (size_t i = 0; i < batch->count && !batch->is_consumed; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        size_t row = ctfp_key_find(&groups->keys, &event, &groups->table);
        if (row == CTFP_NO_INDEX)
            groups->ungrouped++;
        else
            ++*ctfp_group_count(&groups->table, row);
        if (timed && groups->keys.parts[event.class->index])
            ctfp_intervals_event(groups, timed, &event, row);
    }
    if (timed)
        timed->last = CTFP_MAX(timed->last, batch->records[batch->count - 1].cycles);
}

void ctfp_groups_add_samples(struct ctfp_groups *groups, const struct ctfp_samples *samples)
{
    size_t stride = ctfp_sample_words(groups);
    size_t left = CTFP_ITEM_COUNT(samples->words, uint64_t) / stride;
    struct ctfp_timed_stream *timed =
        groups->intervals && left ? ctfp_timed_stream_of(groups, samples->stream, &samples->origin)
                                  : NULL;
    groups->ungrouped += samples->ungrouped;
    for (const uint64_t *next = CTFP_ITEMS(samples->words, uint64_t); left;) {
        uint32_t rows[CTFP_TABLE_BATCH];
        size_t count = CTFP_MIN(left, (size_t)CTFP_TABLE_BATCH);
        ctfp_table_find_all(&groups->table, next, stride, count, rows);
        const struct ctfp_table table = groups->table;
        for (size_t i = 0; i < count; i++)
            ++*ctfp_group_count(&table, rows[i]);
        for (size_t i = 0; timed && i < count; i++) {
            const uint64_t *tail = next + i * stride + table.key_words;
            ctfp_intervals_advance(groups, timed, (size_t)tail[1], tail[0], rows[i]);
        }
        next += count * stride;
        left -= count;
    }
}

bool ctfp_groups_are_good(const struct ctfp_groups *groups)
{
    return !groups->has_failed && !groups->keys.dictionary.has_failed &&
           !groups->table.has_failed && !groups->has_overflowed;
}

struct rank {
    uint64_t value;
    uint32_t row;
};

static int by_falling_value(const void *one, const void *other)
{
    const struct rank *a = one, *b = other;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

uint32_t *ctfp_rank_rows(const struct ctfp_table *table, size_t word)
{
    struct rank *ranks = calloc(table->count + 1, sizeof *ranks);
    uint32_t *rows = ranks ? calloc(table->count + 1, sizeof *rows) : NULL;
    if (rows) {
        for (uint32_t i = 0; i < table->count; i++)
            ranks[i] = (struct rank){ctfp_table_row(table, i + 1)[word], i + 1};
        qsort(ranks, table->count, sizeof *ranks, by_falling_value);
        for (size_t i = 0; i < table->count; i++)
            rows[i] = ranks[i].row;
    }
    free(ranks);
    return rows;
}

bool ctfp_groups_finish(struct ctfp_groups *groups)
{
    if (groups->intervals)
        ctfp_intervals_end(groups, CTFP_APART_END);
    groups->count = groups->time = 0;
    for (size_t row = 0; row <= groups->table.count; row++) {
        groups->count += ctfp_group_read(groups, row).count;
        groups->time += ctfp_group_read(groups, row).time;
    }
    size_t offset =
        groups->intervals ? offsetof(struct ctfp_group, time) : offsetof(struct ctfp_group, count);
    free(groups->ranking);
    groups->ranking =
        ctfp_rank_rows(&groups->table, groups->table.key_words + offset / sizeof(uint64_t));
    return groups->ranking && ctfp_groups_are_good(groups);
}
