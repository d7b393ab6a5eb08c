#include "model/ranges.h"

#include <stdlib.h>

/* Flipping the sign bit makes signed values sort as unsigned ones do. */
static uint64_t sort_key(uint64_t value, bool is_signed)
{
    return value ^ (uint64_t)is_signed << 63;
}

static int compare_lows(const struct ctfp_range *a, const struct ctfp_range *b, bool is_signed)
{
    uint64_t left = sort_key(a->low, is_signed);
    uint64_t right = sort_key(b->low, is_signed);
    return (left > right) - (left < right);
}

static int by_unsigned_low(const void *a, const void *b)
{
    return compare_lows(a, b, false);
}

static int by_signed_low(const void *a, const void *b)
{
    return compare_lows(a, b, true);
}

static bool holds(const struct ctfp_range *range, uint64_t value)
{
    return value - range->low <= range->high - range->low;
}

void ctfp_ranges_finish(struct ctfp_ranges *ranges)
{
    if (ranges->count < 2)
        return;
    qsort(ranges->items, ranges->count, sizeof *ranges->items,
          ranges->is_signed ? by_signed_low : by_unsigned_low);
    for (size_t i = 1; i < ranges->count; i++)
        ranges->overlap |= holds(&ranges->items[i - 1], ranges->items[i].low);
}

size_t ctfp_ranges_find(const struct ctfp_ranges *ranges, uint64_t value, size_t first)
{
    /* Count the ranges that start at or below the value. */
    uint64_t key = sort_key(value, ranges->is_signed);
    size_t count = 0;
    for (size_t high = ranges->count; count < high;) {
        size_t middle = (count + high) / 2;
        if (sort_key(ranges->items[middle].low, ranges->is_signed) <= key)
            count = middle + 1;
        else
            high = middle;
    }

    /* Only the last of them can hold it, unless some overlap. */
    size_t found = CTFP_NO_INDEX;
    for (size_t i = ranges->overlap || count == 0 ? 0 : count - 1; i < count; i++) {
        const struct ctfp_range *range = &ranges->items[i];
        if (holds(range, value) && range->index >= first && range->index < found)
            found = range->index;
    }
    return found;
}

static int by_value(const void *left, const void *right)
{
    const uint64_t *a = left;
    const uint64_t *b = right;
    return (*a > *b) - (*a < *b);
}

struct ctfp_ranges ctfp_ranges_flatten(struct ctfp_arena *arena, const struct ctfp_ranges *ranges)
{
    uint64_t flip = (uint64_t)ranges->is_signed << 63; /* so that signed values sort */
    size_t count = 2 * ranges->count + 1;
    uint64_t *starts = ctfp_arena_alloc(arena, count, sizeof *starts);
    for (size_t i = 0; i < ranges->count; i++) {
        starts[2 * i] = ranges->items[i].low ^ flip;
        starts[2 * i + 1] = (ranges->items[i].high ^ flip) + 1;
    }
    qsort(starts, count, sizeof *starts, by_value);

    struct ctfp_ranges cut = {.is_signed = ranges->is_signed};
    struct ctfp_range *last = NULL;
    for (size_t i = 0; i < count; i++) {
        uint64_t low = starts[i] ^ flip;
        size_t index = ctfp_ranges_find(ranges, low, 0);
        if (last && last->index == index)
            continue;
        if (last)
            last->high = low - 1;
        last = CTFP_PUSH(arena, cut.items, cut.count);
        *last = (struct ctfp_range){low, UINT64_MAX ^ flip, index};
    }
    return cut;
}
