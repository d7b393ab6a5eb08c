/*
 * The quick path: takes the plan's shortcuts until a record has none, or anything at all is out of
 * the ordinary. It reports no fault: the careful path meets the same record next, and says what is
 * wrong.
 *
 * Events come in no order that a processor could foresee, so between records of plain fields there
 * is no branch on the id or on the number of fields.
 */
#include "decode/packed.h"
#include "decode/quad.h"

CTFP_INLINE void unpack_plain(uint64_t *values, const struct ctfp_shortcut *shortcut,
                              unsigned least_quads, const uint8_t *first, uint64_t skip,
                              ctfp_quad_unpacker *unpack)
{
    const struct ctfp_quad *quads = shortcut->quads;
    size_t i = 0;
    for (; i < least_quads; i++)
        unpack(values + 4 * i, &quads[i], first, skip);
    for (; CTFP_UNLIKELY(4 * i < shortcut->leaf_count); i++)
        unpack(values + 4 * i, &quads[i], first, skip);
}

CTFP_INLINE uint64_t read_any(const struct ctfp_leaf *leaf, const uint8_t *data, uint64_t start)
{
    return ctfp_read_bits(data, start + leaf->offset, leaf->bits, leaf->big_endian);
}

CTFP_INLINE void unpack_any(uint64_t *values, const struct ctfp_shortcut *shortcut,
                            const uint8_t *data, uint64_t start, ctfp_quad_unpacker *unpack)
{
    if (shortcut->quads) {
        unpack_plain(values, shortcut, 0, data + start / 8, start % 8, unpack);
        return;
    }
    const struct ctfp_leaf *leaves = shortcut->leaves;
    for (uint32_t i = 0, count = shortcut->leaf_count; i < count; i++)
        values[i] = ctfp_leaf_value(&leaves[i], read_any(&leaves[i], data, start));
}

/* Where the path stands. */
struct place {
    uint64_t position, clock;
    uint32_t value_count;
    struct ctfp_record *record;
};

/* Each start hangs on the one before, so as few steps as can be lead from one to the next. */
CTFP_INLINE void take_plain_records(const struct ctfp_decoder *decoder, struct place *place,
                                    const struct ctfp_record *full, unsigned least_quads,
                                    ctfp_quad_unpacker *unpack)
{
    const struct ctfp_shortcuts *shortcuts = &decoder->stream->shortcuts;
    const struct ctfp_id_table table = shortcuts->direct;
    const uint8_t *const data = decoder->data;
    const uint64_t end = decoder->end;
    uint64_t *const values = ctfp_decoder_values(decoder);

    uint64_t start = ctfp_align_up(place->position, shortcuts->align);
    uint64_t clock = place->clock;
    if (start >= end || clock < decoder->earliest || clock > decoder->latest)
        return;
    uint64_t time_left = CTFP_MIN(decoder->latest - clock, decoder->stream->longest_step);
    uint32_t padding = (uint32_t)(start - place->position);
    uint32_t value_count = place->value_count;
    struct ctfp_record *record = place->record;
    for (; record < full; record++) {
        const uint8_t *first = data + start / 8;
        uint64_t skip = start % 8;
        uint64_t header = ctfp_load_le64(first) >> skip;
        uint64_t id = header >> table.id.offset & table.id.mask;
        if (CTFP_UNLIKELY(id >= table.count))
            break;
        const struct ctfp_shortcut *shortcut = &table.by_id[id];
        uint64_t next = start + table.strides[id];
        uint64_t step = ((header >> shortcut->stamp.offset) - clock) & shortcut->stamp.mask;
        if (CTFP_UNLIKELY(next > end || __builtin_sub_overflow(time_left, step, &time_left)))
            break;
        clock += step;
        *record =
            (struct ctfp_record){shortcut->event, clock, value_count, padding + shortcut->bits};
        unpack_plain(values + value_count, shortcut, least_quads, first, skip, unpack);
        value_count += shortcut->leaf_count;
        padding = shortcut->padding;
        start = next;
    }
    *place = (struct place){start - padding, clock, value_count, record};
}

CTFP_INLINE const struct ctfp_shortcut *look_up(const struct ctfp_decoder *decoder, uint64_t start)
{
    const struct ctfp_shortcuts *shortcuts = &decoder->stream->shortcuts;
    for (const struct ctfp_id_table *table = &shortcuts->direct;; table = &shortcuts->escaped) {
        if (table->count == 0 || start + table->id.offset + table->id.bits > decoder->end)
            return NULL;
        uint64_t id = read_any(&table->id, decoder->data, start);
        if (table == &shortcuts->escaped || id != shortcuts->escape_id || !shortcuts->escaped.count)
            return id < table->count ? &table->by_id[id] : NULL;
    }
}

/* Whether all that a shortcut covers is there, and its time is right. */
CTFP_INLINE bool fits(const struct ctfp_decoder *decoder, const struct ctfp_shortcut *shortcut,
                      uint64_t start, uint64_t *cycles)
{
    if (!shortcut->event || start + shortcut->bits > decoder->end)
        return false;
    uint64_t stamp = read_any(&shortcut->stamp, decoder->data, start);
    uint64_t before = *cycles;
    *cycles = ctfp_clock_advance(before, stamp, shortcut->stamp.mask);
    return *cycles >= before && *cycles - before <= decoder->stream->longest_step &&
           *cycles >= decoder->earliest && *cycles <= decoder->latest;
}

bool ctfp_decode_header_quickly(struct ctfp_decoder *decoder, struct ctfp_record *record)
{
    uint64_t start = ctfp_align_up(decoder->position, decoder->stream->shortcuts.align);
    uint64_t cycles = decoder->clock;
    const struct ctfp_shortcut *shortcut = decoder->careful ? NULL : look_up(decoder, start);
    if (!shortcut || !shortcut->is_header_only || !fits(decoder, shortcut, start, &cycles))
        return false;
    *record = (struct ctfp_record){shortcut->event, cycles,
                                   (uint32_t)CTFP_ITEM_COUNT(decoder->values, uint64_t), 0};
    decoder->position = start + shortcut->bits;
    decoder->clock = cycles;
    return true;
}

/* In either byte order, with fields of any width, and by either table. */
CTFP_INLINE bool take_any_record(const struct ctfp_decoder *decoder, struct place *place,
                                 ctfp_quad_unpacker *unpack)
{
    uint64_t start = ctfp_align_up(place->position, decoder->stream->shortcuts.align);
    uint64_t cycles = place->clock;
    const struct ctfp_shortcut *shortcut = look_up(decoder, start);
    if (!shortcut || shortcut->is_header_only || !fits(decoder, shortcut, start, &cycles))
        return false;
    unpack_any(ctfp_decoder_values(decoder) + place->value_count, shortcut, decoder->data, start,
               unpack);
    uint64_t end = start + shortcut->bits;
    *place->record = (struct ctfp_record){shortcut->event, cycles, place->value_count,
                                          (uint32_t)(end - place->position)};
    *place =
        (struct place){end, cycles, place->value_count + shortcut->leaf_count, place->record + 1};
    return true;
}

CTFP_INLINE void take_records(const struct ctfp_decoder *decoder, struct place *place,
                              const struct ctfp_record *full, ctfp_quad_unpacker *unpack)
{
    unsigned least_quads = decoder->stream->shortcuts.least_quads;
    do {
        if (least_quads == 1)
            take_plain_records(decoder, place, full, 1, unpack);
        else if (least_quads == 2)
            take_plain_records(decoder, place, full, 2, unpack);
    } while (place->record < full && take_any_record(decoder, place, unpack));
}

CTFP_WIDELY static void take_records_widely(const struct ctfp_decoder *decoder, struct place *place,
                                            const struct ctfp_record *full)
{
    take_records(decoder, place, full, ctfp_unpack_quad_widely);
}

size_t ctfp_decode_quickly(struct ctfp_decoder *decoder, struct ctfp_record *records, size_t most,
                           size_t value_limit)
{
    const struct ctfp_shortcuts *shortcuts = &decoder->stream->shortcuts;
    if (decoder->careful || shortcuts->most_values == 0 || decoder->latest < decoder->earliest ||
        decoder->clock < decoder->previous)
        return 0;
    struct place place = {decoder->position, decoder->clock,
                          (uint32_t)CTFP_ITEM_COUNT(decoder->values, uint64_t), records};
    /* As many as are sure to fit. */
    most = CTFP_MIN(most, (value_limit - place.value_count) / shortcuts->most_values + 1);
    size_t room = most * shortcuts->most_values * sizeof(uint64_t);
    if (room > decoder->values.capacity - decoder->values.size &&
        !ctfp_buffer_reserve(&decoder->values, room))
        return 0;

    if (shortcuts->has_wide_vectors)
        take_records_widely(decoder, &place, records + most);
    else
        take_records(decoder, &place, records + most, ctfp_unpack_quad);
    decoder->values.size = place.value_count * sizeof(uint64_t);
    decoder->position = place.position;
    decoder->clock = place.clock;
    decoder->previous = place.record > records ? place.clock : decoder->previous;
    return (size_t)(place.record - records);
}

/* Returns the number of values after them. */
CTFP_INLINE uint32_t unpack_events(const struct ctfp_packed *packed, const uint32_t *indexes,
                                   size_t count, struct ctfp_record *records, uint64_t *values,
                                   uint32_t value_count, ctfp_quad_unpacker *unpack)
{
    const struct ctfp_shortcuts shortcuts = packed->plan->shortcuts;
    const struct ctfp_packed_event *events = packed->events;
    const uint8_t *data = packed->data;
    for (size_t i = 0; i < count; i++) {
        const struct ctfp_packed_event *event = &events[indexes[i]];
        const struct ctfp_shortcut *shortcut = ctfp_shortcut_of(&shortcuts, event->key.index);
        records[i] = (struct ctfp_record){shortcut->event, event->cycles, value_count,
                                          event[-1].key.padding + shortcut->bits};
        const uint8_t *first = data + event->start / 8;
        if (!unpack)
            continue;
        if (CTFP_UNLIKELY(!shortcut->quads))
            unpack_any(values + value_count, shortcut, data, event->start, unpack);
        else if (shortcuts.least_quads == 2)
            unpack_plain(values + value_count, shortcut, 2, first, event->start % 8, unpack);
        else
            unpack_plain(values + value_count, shortcut, 1, first, event->start % 8, unpack);
        value_count += shortcut->leaf_count;
    }
    return value_count;
}

CTFP_WIDELY static uint32_t unpack_events_widely(const struct ctfp_packed *packed,
                                                 const uint32_t *indexes, size_t count,
                                                 struct ctfp_record *records, uint64_t *values,
                                                 uint32_t value_count)
{
    return unpack_events(packed, indexes, count, records, values, value_count,
                         ctfp_unpack_quad_widely);
}

bool ctfp_packed_unpack(const struct ctfp_packed *packed, const uint32_t *indexes, size_t count,
                        struct ctfp_buffer *records, struct ctfp_buffer *values)
{
    const struct ctfp_shortcuts *shortcuts = &packed->plan->shortcuts;
    if (!ctfp_buffer_reserve(records, count * sizeof(struct ctfp_record)) ||
        (values && !ctfp_buffer_reserve(values, count * shortcuts->most_values * sizeof(uint64_t))))
        return false;
    struct ctfp_record *first =
        CTFP_ITEMS(*records, struct ctfp_record) + CTFP_ITEM_COUNT(*records, struct ctfp_record);
    records->size += count * sizeof *first;
    if (!values) {
        unpack_events(packed, indexes, count, first, NULL, 0, NULL);
        return true;
    }
    uint64_t *words = CTFP_ITEMS(*values, uint64_t);
    uint32_t used = (uint32_t)CTFP_ITEM_COUNT(*values, uint64_t);
    used = shortcuts->has_wide_vectors
               ? unpack_events_widely(packed, indexes, count, first, words, used)
               : unpack_events(packed, indexes, count, first, words, used, ctfp_unpack_quad);
    values->size = used * sizeof *words;
    return true;
}
