/*
 * A hash table of rows of 64-bit words, the first of which are the key. Rows are numbered from 1 in
 * the order in which their keys came. Row 0 stands for all the keys that found the table full.
 */
#ifndef CTFP_BASE_TABLE_H
#define CTFP_BASE_TABLE_H

#include "base/bits.h"
#include "base/buffer.h"

enum {
    CTFP_TABLE_BATCH = 64
};

struct ctfp_table {
    size_t key_words, row_words;
    size_t count, most; /* of rows, but for row 0 */
    struct ctfp_buffer rows;
    uint32_t *slots; /* a row's number, or 0 */
    unsigned slot_bits;
    bool has_failed; /* for want of memory, and is full for that reason */
};

/* False if memory is short. Free it even so. */
bool ctfp_table_init(struct ctfp_table *table, size_t key_words, size_t row_words, size_t most);
void ctfp_table_free(struct ctfp_table *table);
void ctfp_table_clear(struct ctfp_table *table);

/* It lasts until a row is added. */
CTFP_INLINE uint64_t *ctfp_table_row(const struct ctfp_table *table, size_t number)
{
    return CTFP_ITEMS(table->rows, uint64_t) + number * table->row_words;
}

/* The number of the key's row; 0 if it has none. */
uint32_t ctfp_table_get(const struct ctfp_table *table, const uint64_t *key);

/* The same, but it adds a row if there is room. The rest of a new row is zeros. */
uint32_t ctfp_table_find(struct ctfp_table *table, const uint64_t *key);

/* That, for each of up to CTFP_TABLE_BATCH keys in turn, which lie `stride` words apart. */
void ctfp_table_find_all(struct ctfp_table *table, const uint64_t *keys, size_t stride,
                         size_t count, uint32_t *numbers);

#endif
