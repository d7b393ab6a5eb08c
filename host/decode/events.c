/* A packet's events: shortcuts where the plan has them, and the careful path for the rest. */
#include "decode/decoder.h"

/* Enough for a usual packet in one go, and few enough to stay in the cache. */
enum {
    BATCH_VALUES = 8192,
    AHEAD_RECORDS = 256
};

static bool fail(struct ctfp_decoder *decoder, enum ctfp_fault_kind kind, uint64_t position,
                 uint64_t found, uint64_t expected)
{
    decoder->fault = (struct ctfp_fault){
        .kind = kind, .position = position, .found = found, .expected = expected};
    return false;
}

static bool read_header(struct ctfp_decoder *decoder, struct ctfp_record *record)
{
    const struct ctfp_stream_class *stream = decoder->stream->stream;
    uint64_t start = decoder->position;
    size_t size = decoder->values.size;
    decoder->registers[CTFP_ROLE_EVENT_ID] = stream->event_count == 1 ? stream->events[0].id : 0;
    if (!ctfp_run_program(decoder, decoder->stream->event_header))
        return false;
    decoder->values.size = size;

    uint64_t id = decoder->registers[CTFP_ROLE_EVENT_ID];
    *record = (struct ctfp_record){ctfp_stream_event(stream, id), decoder->clock,
                                   (uint32_t)(size / sizeof(uint64_t)), 0};
    if (record->cycles < decoder->earliest)
        return fail(decoder, CTFP_FAULT_TIME, start, record->cycles, decoder->packet_begin);
    if (record->cycles > decoder->latest)
        return fail(decoder, CTFP_FAULT_TIME, start, record->cycles, decoder->packet_end);
    return record->event || fail(decoder, CTFP_FAULT_UNKNOWN_EVENT, start, id, record->cycles);
}

static bool read_body(struct ctfp_decoder *decoder, const struct ctfp_event_class *event)
{
    const struct ctfp_stream_plan *plan = decoder->stream;
    int skew = event == decoder->skewed ? decoder->skew : 0;
    uint64_t start = decoder->position;
    if (skew < 0)
        decoder->end -= (uint64_t)skew; /* the caller has padded the data */
    bool good = ctfp_run_program(decoder, plan->event_context) &&
                ctfp_run_program(decoder, plan->bodies[event - plan->stream->events]);
    if (skew < 0)
        decoder->end += (uint64_t)skew;
    if (!good || !skew)
        return good;
    decoder->position += (uint64_t)skew;
    return (decoder->position >= start && decoder->position <= decoder->end) ||
           fail(decoder, CTFP_FAULT_OVERRUN, start, 0, 0);
}

/* What is left is too little for an event, and no more than a producer needs to fill up. */
static bool is_padding(const struct ctfp_decoder *decoder, uint64_t start)
{
    const struct ctfp_field *header = decoder->stream->stream->event_header;
    return (decoder->ends_on_byte && decoder->end - start < 8) ||
           (header && ctfp_align_up(start, header->align) == decoder->end);
}

static bool decode_carefully(struct ctfp_decoder *decoder, struct ctfp_record *record)
{
    uint64_t start = decoder->position;
    uint64_t clock = decoder->clock;
    record->event = NULL;
    if (read_header(decoder, record) && read_body(decoder, record->event) &&
        (decoder->position > start || fail(decoder, CTFP_FAULT_EMPTY_EVENT, start, 0, 0))) {
        record->bits = (uint32_t)(decoder->position - start);
        return true;
    }

    decoder->fault.event = record->event;
    decoder->position = start;
    decoder->clock = clock;
    if (decoder->fault.kind == CTFP_FAULT_OVERRUN && !decoder->goes_on &&
        is_padding(decoder, start)) {
        decoder->fault.kind = CTFP_FAULT_NONE;
        decoder->position = decoder->end;
    }
    return false;
}

CTFP_INLINE void unpack(uint64_t *values, const struct ctfp_leaf *leaves, uint32_t from,
                        uint32_t to, const uint8_t *data, uint64_t start, bool has_long_leaves)
{
    for (uint32_t i = from; i < to; i++) {
        uint64_t position = start + leaves[i].offset;
        uint64_t raw = has_long_leaves ? ctfp_read_bits(data, position, 64, false)
                                       : ctfp_peek_bits(data, position);
        values[i] = ctfp_leaf_value(&leaves[i], raw);
    }
}

/*
 * Goes on until a record has no shortcut, or anything at all is out of the ordinary. It reports
 * no fault: the careful path meets the same record next, and says what is wrong.
 */
CTFP_INLINE size_t take_shortcuts(struct ctfp_decoder *decoder, struct ctfp_record *records,
                                  size_t most, size_t value_limit, bool has_long_leaves)
{
    const struct ctfp_shortcuts table = decoder->stream->shortcuts;
    const uint8_t *data = decoder->data;
    const uint64_t end = decoder->end;
    const uint64_t earliest = decoder->earliest;
    const uint64_t span = decoder->latest - earliest;
    uint64_t *values = ctfp_decoder_values(decoder);
    size_t value_count = CTFP_ITEM_COUNT(decoder->values, uint64_t);
    uint64_t position = decoder->position;
    uint64_t clock = decoder->clock;

    size_t count = 0;
    for (; count < most && value_count < value_limit; count++) {
        uint64_t start = ctfp_align_up(position, table.align);
        if (start + table.id_end > end)
            break;
        uint64_t id = ctfp_peek_bits(data, start + table.id_offset) & table.id_mask;
        if (id >= table.count)
            break;
        const struct ctfp_shortcut *shortcut = &table.by_id[id];
        if (!shortcut->event || start + shortcut->bits > end)
            break;
        uint64_t stamp = ctfp_read_bits(data, start + shortcut->stamp_offset, 64, false);
        uint64_t cycles = ctfp_clock_advance(clock, stamp, shortcut->stamp_mask);
        if (cycles - earliest > span)
            break;

        uint64_t *out = values + value_count;
        unpack(out, shortcut->leaves, 0, table.batch_width, data, start, has_long_leaves);
        unpack(out, shortcut->leaves, table.batch_width, shortcut->leaf_count, data, start,
               has_long_leaves);
        records[count] = (struct ctfp_record){shortcut->event, cycles, (uint32_t)value_count,
                                              (uint32_t)(start + shortcut->bits - position)};
        value_count += shortcut->leaf_count;
        position = start + shortcut->bits;
        clock = cycles;
    }
    decoder->values.size = value_count * sizeof(uint64_t);
    decoder->position = position;
    decoder->clock = clock;
    return count;
}

static size_t decode_quickly(struct ctfp_decoder *decoder, struct ctfp_record *records, size_t most,
                             size_t value_limit)
{
    const struct ctfp_shortcuts *table = &decoder->stream->shortcuts;
    if (decoder->careful || table->count == 0 || decoder->latest < decoder->earliest)
        return 0;
    /* The careful path grows the values; this one stays within what there is. */
    size_t capacity = decoder->values.capacity / sizeof(uint64_t);
    value_limit = CTFP_MIN(value_limit, capacity - CTFP_MIN(capacity, table->most_leaves));
    return table->has_long_leaves ? take_shortcuts(decoder, records, most, value_limit, true)
                                  : take_shortcuts(decoder, records, most, value_limit, false);
}

/* Keeps the values that are there. */
static size_t decode_batch(struct ctfp_decoder *decoder, struct ctfp_record *records, size_t most)
{
    size_t limit = CTFP_ITEM_COUNT(decoder->values, uint64_t) + BATCH_VALUES;
    size_t count = 0;
    for (;;) {
        count += decode_quickly(decoder, records + count, most - count, limit);
        if (count == most || CTFP_ITEM_COUNT(decoder->values, uint64_t) >= limit ||
            decoder->position >= decoder->end || !decode_carefully(decoder, &records[count]))
            return count;
        count++;
    }
}

size_t ctfp_decode_events(struct ctfp_decoder *decoder, struct ctfp_record *records, size_t most)
{
    decoder->values.size = decoder->context_end * sizeof(uint64_t);
    decoder->fault.kind = CTFP_FAULT_NONE;
    return decode_batch(decoder, records, most);
}

uint64_t ctfp_decode_ahead(struct ctfp_decoder *decoder)
{
    uint64_t position = decoder->position;
    uint64_t clock = decoder->clock;
    size_t size = decoder->values.size;
    uint64_t count = 0;
    while (!ctfp_decode_is_done(decoder)) {
        struct ctfp_record records[AHEAD_RECORDS];
        count += decode_batch(decoder, records, AHEAD_RECORDS);
        decoder->values.size = size;
    }
    decoder->position = position;
    decoder->clock = clock;
    return count;
}
