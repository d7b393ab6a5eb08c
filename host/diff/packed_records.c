/*
 * Makes records straight from the bits of packets. Fields that lie in a packet as they do in the
 * record come with one load and one mask for each word. The loads go by tables, and every event
 * gets as many as the longest, so no branch depends on its id.
 */
#include "base/vectors.h"
#include "diff/records.h"

enum {
    MOST_WORDS = 16,
    MOST_STRAYS = 32,
};

struct load {
    uint64_t mask, offset;
};

/* For one shortcut. */
struct loads {
    const struct ctfp_shortcut *shortcut;
    const struct ctfp_record_piece *pieces;
    uint64_t number;
    uint32_t word_count; /* 0 if its events must come as rows */
    uint32_t stray_count;
    struct load words[MOST_WORDS];
    uint16_t strays[MOST_STRAYS]; /* the pieces that their word's load does not bring */
};

static bool join(struct load *load, const struct ctfp_record_piece *piece,
                 const struct ctfp_leaf *leaf)
{
    uint64_t own = piece->mask & leaf->mask >> piece->from;
    uint64_t start = (uint64_t)leaf->offset + piece->from;
    if (leaf->big_endian || (leaf->sign && own != piece->mask) || start < piece->shift ||
        (load->mask && load->offset != start - piece->shift))
        return false;
    if (own)
        *load = (struct load){load->mask | own << piece->shift, start - piece->shift};
    return true;
}

static void plan_loads(struct loads *loads, const struct ctfp_shortcut *shortcut,
                       const struct ctfp_recipe *recipe)
{
    *loads = (struct loads){shortcut, recipe->pieces, .number = recipe->kind->number};
    if (recipe->kind->has_text || recipe->kind->word_count > MOST_WORDS)
        return;
    for (size_t i = 0; i < recipe->piece_count; i++) {
        const struct ctfp_record_piece *piece = &recipe->pieces[i];
        if (join(&loads->words[piece->word], piece, &shortcut->leaves[piece->value]))
            continue;
        if (loads->stray_count == MOST_STRAYS)
            return;
        loads->strays[loads->stray_count++] = (uint16_t)i;
    }
    loads->word_count = recipe->kind->word_count;
}

CTFP_INLINE void add_strays(const struct loads *loads, const uint8_t *data, uint64_t start,
                            uint64_t *record)
{
    for (size_t i = 0; i < loads->stray_count; i++) {
        const struct ctfp_record_piece *piece = &loads->pieces[loads->strays[i]];
        const struct ctfp_leaf *leaf = &loads->shortcut->leaves[piece->value];
        uint64_t value = ctfp_leaf_value(
            leaf, ctfp_read_bits(data, start + leaf->offset, leaf->bits, leaf->big_endian));
        record[piece->word] |= (value >> piece->from & piece->mask) << piece->shift;
    }
}

/* Returns the end of the records. Each is written over the spare words of the one before. */
CTFP_INLINE uint64_t *load_all(const struct ctfp_packed *packed, const struct loads *restrict table,
                               size_t width, uint64_t *restrict record, uint64_t *restrict cycles)
{
    const struct ctfp_packed_event *events = packed->events;
    const uint8_t *data = packed->data;
    for (size_t i = 0, count = packed->count; i < count; i++) {
        const struct loads *loads = &table[events[i].key.index];
        uint64_t start = events[i].start;
        for (size_t k = 0; k < width; k++)
            record[k] =
                (ctfp_peek_bits(data, start + loads->words[k].offset) & loads->words[k].mask) |
                (k ? 0 : loads->number);
        if (CTFP_UNLIKELY(loads->stray_count))
            add_strays(loads, data, start, record);
        record += loads->word_count;
        cycles[i] = events[i].cycles;
    }
    return record;
}

CTFP_MULTIVERSION(add_records,
                  (const struct ctfp_packed *packed, const struct loads *table, size_t width,
                   struct ctfp_records *records),
                  (packed, table, width, records))
{
    uint64_t *first = (uint64_t *)(void *)(records->words.data + records->words.size);
    uint64_t *cycles = (uint64_t *)(void *)(records->cycles.data + records->cycles.size);
    uint64_t *end = width == 1   ? load_all(packed, table, 1, first, cycles)
                    : width == 2 ? load_all(packed, table, 2, first, cycles)
                                 : load_all(packed, table, width, first, cycles);
    records->words.size += (size_t)(end - first) * sizeof *first;
    records->cycles.size += packed->count * sizeof *cycles;
}

/* The most words that any group's record has; 0 if a group must come as rows. */
static size_t plan_groups(struct ctfp_record_maker *maker, const struct ctfp_packed *packed)
{
    size_t width = 0;
    for (size_t i = 0, key = 0; i < packed->group_count; i++) {
        const struct ctfp_shortcut *shortcut = packed->groups[i].shortcut;
        while (ctfp_shortcut_of(&packed->plan->shortcuts, key) != shortcut)
            key = (key + 1) % packed->plan->shortcuts.walk.key_count;
        struct ctfp_buffer *table = &maker->loads;
        while (CTFP_ITEM_COUNT(*table, struct loads) <= key)
            if (!ctfp_buffer_append(table, &(struct loads){0}, sizeof(struct loads)))
                return 0;
        struct loads *loads = CTFP_ITEMS(*table, struct loads) + key;
        if (loads->shortcut != shortcut)
            plan_loads(loads, shortcut, &maker->recipes[shortcut->event->index]);
        if (loads->word_count == 0)
            return 0;
        width = CTFP_MAX(width, loads->word_count);
    }
    return width;
}

bool ctfp_record_packed(struct ctfp_record_maker *maker, const struct ctfp_packed *packed,
                        struct ctfp_records *records)
{
    size_t matches = 0;
    for (size_t i = 0; i < packed->group_count; i++)
        matches += packed->groups[i].count;
    size_t width = matches == packed->count ? plan_groups(maker, packed) : 0;
    if (!width || !ctfp_buffer_reserve(&records->words, matches * width * sizeof(uint64_t)) ||
        !ctfp_buffer_reserve(&records->cycles, matches * sizeof(uint64_t)))
        return false;
    add_records(packed, CTFP_ITEMS(maker->loads, struct loads), width, records);
    return true;
}
