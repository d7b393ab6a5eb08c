/* Binary search. bsearch() will not do, as it cannot say where a value that is absent would be. */
#ifndef CTFP_BASE_SEARCH_H
#define CTFP_BASE_SEARCH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* How many items have a key below `value`. Each has a uint64_t at `key_offset`, in rising order. */
static inline size_t ctfp_count_below(const void *items, size_t count, size_t item_size,
                                      size_t key_offset, uint64_t value)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        uint64_t key;
        memcpy(&key, (const char *)items + middle * item_size + key_offset, sizeof key);
        if (key < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The same, for an array of `type` that is sorted by `member`. */
#define CTFP_COUNT_BELOW(items, count, type, member, value)                                        \
    ctfp_count_below(items, count, sizeof(type), offsetof(type, member), value)

#endif
