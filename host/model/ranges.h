/* Ranges of integers that each stand for something: the labels of an enumeration, the options of
 * a variant. */
#ifndef CTFP_MODEL_RANGES_H
#define CTFP_MODEL_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

/* A signed bound is held as its two's complement. */
struct ctfp_range {
    uint64_t low, high;
    size_t index; /* of the label or option */
};

struct ctfp_ranges {
    struct ctfp_range *items;
    size_t count;
    bool is_signed;
    bool overlap;
};

#define CTFP_NO_INDEX SIZE_MAX

/* Call once, after the last range is added. */
void ctfp_ranges_finish(struct ctfp_ranges *ranges);

/* The lowest index, from `first` on, that has a range with `value` in it; or CTFP_NO_INDEX. */
size_t ctfp_ranges_find(const struct ctfp_ranges *ranges, uint64_t value, size_t first);

/* Every value, in order, in stretches that have one lowest index each, or else CTFP_NO_INDEX. */
struct ctfp_ranges ctfp_ranges_flatten(struct ctfp_arena *arena, const struct ctfp_ranges *ranges);

struct ctfp_enumeration {
    const char **labels; /* each once, in the order of their declaration */
    size_t label_count;
    struct ctfp_ranges ranges;
    bool is_symbols; /* of a program, and not from the metadata */
};

#endif
