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
