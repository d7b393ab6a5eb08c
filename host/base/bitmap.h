/* A set of the numbers below some count, a bit for each. */
#ifndef CTFP_BASE_BITMAP_H
#define CTFP_BASE_BITMAP_H

#include "base/bits.h"
#include "base/buffer.h"

struct ctfp_bitmap {
    struct ctfp_buffer room;
    uint64_t *words;
    size_t count;
};

/* Empties it. False if memory is short. */
static inline bool ctfp_bitmap_start(struct ctfp_bitmap *set, size_t count)
{
    size_t size = (count / 64 + 1) * sizeof *set->words;
    if (!ctfp_buffer_reserve(&set->room, size))
        return false;
    set->words = memset(set->room.data, 0, size);
    set->count = count;
    return true;
}

CTFP_INLINE void ctfp_bitmap_add(struct ctfp_bitmap *set, size_t index)
{
    set->words[index / 64] |= UINT64_C(1) << index % 64;
}

CTFP_INLINE bool ctfp_bitmap_has(const struct ctfp_bitmap *set, size_t index)
{
    return set->words[index / 64] >> index % 64 & 1;
}

static inline size_t ctfp_bitmap_size(const struct ctfp_bitmap *set)
{
    size_t size = 0;
    for (size_t i = 0; i <= set->count / 64; i++)
        size += (size_t)__builtin_popcountll(set->words[i]);
    return size;
}

/* From `first` up to `end`. */
static inline void ctfp_bitmap_add_range(struct ctfp_bitmap *set, size_t first, size_t end)
{
    for (size_t bits; first < end; first += bits) {
        bits = CTFP_MIN(end - first, 64 - first % 64);
        set->words[first / 64] |= ctfp_mask((unsigned)bits) << first % 64;
    }
}

/* The least member from `index` on; or else the count. */
static inline size_t ctfp_bitmap_next(const struct ctfp_bitmap *set, size_t index)
{
    for (; index < set->count; index += 64 - index % 64)
        if (set->words[index / 64] >> index % 64)
            return index + (size_t)__builtin_ctzll(set->words[index / 64] >> index % 64);
    return set->count;
}

/* The greatest member below `end`; or else the count. */
static inline size_t ctfp_bitmap_previous(const struct ctfp_bitmap *set, size_t end)
{
    for (; end; end = (end - 1) / 64 * 64) {
        uint64_t below = set->words[(end - 1) / 64] << (63 - (end - 1) % 64);
        if (below)
            return end - 1 - (size_t)__builtin_clzll(below);
    }
    return set->count;
}

/* Adds the greatest `count` members of `from` that are below `end`. */
static inline void ctfp_bitmap_add_last(struct ctfp_bitmap *set, const struct ctfp_bitmap *from,
                                        size_t end, uint64_t count)
{
    while (count-- && (end = ctfp_bitmap_previous(from, end)) < from->count)
        ctfp_bitmap_add(set, end);
}

/* Lists the members from `first` up to `end`, and counts them. */
static inline size_t ctfp_bitmap_list(const struct ctfp_bitmap *set, size_t first, size_t end,
                                      uint32_t *members)
{
    size_t count = 0;
    for (size_t bits; first < end; first += bits) {
        bits = CTFP_MIN(end - first, 64 - first % 64);
        uint64_t word = set->words[first / 64] >> first % 64 & ctfp_mask((unsigned)bits);
        if (word == UINT64_MAX)
            for (uint32_t i = 0; i < 64; i++)
                members[count++] = (uint32_t)first + i;
        else
            for (; word; word &= word - 1)
                members[count++] = (uint32_t)first + (uint32_t)__builtin_ctzll(word);
    }
    return count;
}

#endif
