#include "base/table.h"

#include <stdlib.h>

enum {
    FIRST_SLOT_BITS = 12,
    SLOTS_PER_ROW = 4, /* at least, so that most searches end at their first */
};

CTFP_INLINE size_t first_slot(const struct ctfp_table *table, const uint64_t *key, size_t key_words)
{
    uint64_t hash = 0;
    for (size_t i = 1; i < key_words; i++)
        hash = ctfp_mix_key(hash, key[i]);
    return ctfp_slot_of(hash ^ key[0], table->slot_bits);
}

CTFP_INLINE bool has_key(const struct ctfp_table *table, uint32_t number, const uint64_t *key,
                         size_t key_words)
{
    const uint64_t *row = ctfp_table_row(table, number);
    uint64_t difference = number == 0;
    for (size_t i = 0; i < key_words; i++)
        difference |= row[i] ^ key[i];
    return !difference;
}

/* The one that has the key, or would. */
static uint32_t *slot_for(const struct ctfp_table *table, const uint64_t *key)
{
    size_t at = first_slot(table, key, table->key_words);
    while (table->slots[at] && !has_key(table, table->slots[at], key, table->key_words))
        at = (at + 1) & (((size_t)1 << table->slot_bits) - 1);
    return &table->slots[at];
}

static bool make_slots(struct ctfp_table *table, unsigned bits)
{
    uint32_t *slots = calloc((size_t)1 << bits, sizeof *slots);
    if (!slots)
        return false;
    free(table->slots);
    table->slots = slots;
    table->slot_bits = bits;
    for (uint32_t number = 1; number <= table->count; number++)
        *slot_for(table, ctfp_table_row(table, number)) = number;
    return true;
}

static bool add_zeros(struct ctfp_table *table)
{
    size_t size = table->row_words * sizeof(uint64_t);
    if (!ctfp_buffer_reserve(&table->rows, size))
        return false;
    memset(table->rows.data + table->rows.size, 0, size);
    table->rows.size += size;
    return true;
}

bool ctfp_table_init(struct ctfp_table *table, size_t key_words, size_t row_words, size_t most)
{
    *table = (struct ctfp_table){.key_words = key_words, .row_words = row_words, .most = most};
    return add_zeros(table) && make_slots(table, FIRST_SLOT_BITS);
}

void ctfp_table_free(struct ctfp_table *table)
{
    ctfp_buffer_free(&table->rows);
    free(table->slots);
}

void ctfp_table_clear(struct ctfp_table *table)
{
    memset(table->slots, 0, sizeof *table->slots << table->slot_bits);
    table->count = table->rows.size = 0;
    add_zeros(table);
}

uint32_t ctfp_table_get(const struct ctfp_table *table, const uint64_t *key)
{
    return *slot_for(table, key);
}

uint32_t ctfp_table_find(struct ctfp_table *table, const uint64_t *key)
{
    uint32_t number = ctfp_table_get(table, key);
    if (number || table->count == table->most || table->has_failed)
        return number;
    bool is_crowded = table->count * SLOTS_PER_ROW >> table->slot_bits;
    table->has_failed =
        (is_crowded && !make_slots(table, table->slot_bits + 1)) || !add_zeros(table);
    if (table->has_failed)
        return 0;
    memcpy(ctfp_table_row(table, ++table->count), key, table->key_words * sizeof *key);
    return *slot_for(table, key) = (uint32_t)table->count;
}

/* With no branch, the loads of many keys wait for memory together. Gives a bit for each miss. */
CTFP_INLINE uint64_t try_first_slots(struct ctfp_table table, const uint64_t *keys,
                                     size_t key_words, size_t stride, size_t count,
                                     uint32_t *numbers)
{
    uint64_t misses = 0;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (uint32_t)first_slot(&table, keys + i * stride, key_words);
        __builtin_prefetch(&table.slots[numbers[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        numbers[i] = table.slots[numbers[i]];
        __builtin_prefetch(ctfp_table_row(&table, numbers[i]));
    }
    for (size_t i = count; i--;)
        misses = 2 * misses + !has_key(&table, numbers[i], keys + i * stride, key_words);
    return misses;
}

void ctfp_table_find_all(struct ctfp_table *table, const uint64_t *keys, size_t stride,
                         size_t count, uint32_t *numbers)
{
    size_t words = table->key_words;
    uint64_t misses = words == 2   ? try_first_slots(*table, keys, 2, stride, count, numbers)
                      : words == 3 ? try_first_slots(*table, keys, 3, stride, count, numbers)
                                   : try_first_slots(*table, keys, words, stride, count, numbers);
    for (; misses; misses &= misses - 1) {
        size_t i = (size_t)__builtin_ctzll(misses);
        numbers[i] = ctfp_table_find(table, keys + i * stride);
    }
}
