#include "base/limits.h"
#include "encode/segment.h"

/* Zeros after a context's values, for the sizes and schemes that a writer may add to it. */
enum {
    SPARE_VALUES = CTFP_ROLE_COUNT + CTFP_MAX_CHECKSUM_BITS / 8
};

bool ctfp_cursor_init(struct ctfp_cursor *cursor, const struct ctfp_plan *plan,
                      struct ctfp_message *error)
{
    *cursor = (struct ctfp_cursor){.error = error};
    return (ctfp_decoder_init(&cursor->decoder, plan) && ctfp_buffer_reserve(&cursor->header, 0)) ||
           ctfp_fail_memory(error);
}

void ctfp_cursor_free(struct ctfp_cursor *cursor)
{
    ctfp_decoder_free(&cursor->decoder);
    ctfp_buffer_free(&cursor->head_bytes);
    ctfp_buffer_free(&cursor->head_values);
    ctfp_buffer_free(&cursor->header);
}

static bool fail(struct ctfp_cursor *cursor)
{
    char cause[CTFP_CAUSE_SIZE] = "";
    cursor->has_failed = true;
    if (cursor->decoder.fault.kind == CTFP_FAULT_MEMORY)
        return ctfp_fail_memory(cursor->error);
    ctfp_fault_describe(cause, &cursor->decoder.fault, cursor->decoder.plan->model);
    return ctfp_fail(cursor->error, NULL, "a packet cannot be read back: %s", cause);
}

/* From copies, since texts point into the bytes, and events' values move the decoder's. */
static bool read_head(struct ctfp_cursor *cursor, const struct ctfp_segment *segment)
{
    struct ctfp_decoder *decoder = &cursor->decoder;
    cursor->head_bytes.size = cursor->head_values.size = 0;
    if (!ctfp_buffer_append(&cursor->head_bytes, segment->head, segment->head_size))
        return ctfp_fail_memory(cursor->error);
    ctfp_decode_header(decoder, cursor->head_bytes.data, segment->head_size, &cursor->head);
    if (!cursor->head.stream)
        return fail(cursor);
    static const uint64_t spare[SPARE_VALUES];
    if (!ctfp_buffer_append(&cursor->head_values, decoder->values.data, decoder->values.size) ||
        !ctfp_buffer_append(&cursor->head_values, spare, sizeof spare))
        return ctfp_fail_memory(cursor->error);
    cursor->packet_header = CTFP_ITEMS(cursor->head_values, uint64_t);
    cursor->packet_context = cursor->packet_header + decoder->context_first;
    return true;
}

bool ctfp_cursor_enter(struct ctfp_cursor *cursor, const struct ctfp_segment *segment)
{
    if (segment->opens && !read_head(cursor, segment))
        return false;
    cursor->decoder.data = segment->data;
    cursor->decoder.position = segment->from;
    cursor->decoder.end = segment->to;
    cursor->decoder.clock = segment->clock_before;
    cursor->decoder.latest = UINT64_MAX;
    cursor->next = cursor->count = 0;
    return true;
}

/* An overrun is only padding, since the events were seen to be whole when the segment was made. */
static bool decode_batch(struct ctfp_cursor *cursor)
{
    struct ctfp_decoder *decoder = &cursor->decoder;
    cursor->position = decoder->position;
    cursor->clock = decoder->clock;
    decoder->previous = 0;
    cursor->next = 0;
    cursor->count = ctfp_decode_events(decoder, cursor->records, CTFP_CURSOR_RECORDS);
    enum ctfp_fault_kind fault = decoder->fault.kind;
    return cursor->count ||
           (fault != CTFP_FAULT_NONE && fault != CTFP_FAULT_OVERRUN && fail(cursor));
}

bool ctfp_cursor_next(struct ctfp_cursor *cursor)
{
    if (cursor->next < cursor->count) {
        cursor->position += cursor->records[cursor->next - 1].bits;
        cursor->clock = cursor->cycles;
    } else if (!decode_batch(cursor)) {
        return false;
    }
    const struct ctfp_record *record = &cursor->records[cursor->next++];
    cursor->class = record->event;
    cursor->cycles = record->cycles;
    cursor->body = ctfp_decoder_values(&cursor->decoder) + record->first_value;
    return true;
}

const uint64_t *ctfp_cursor_header(struct ctfp_cursor *cursor)
{
    struct ctfp_decoder *decoder = &cursor->decoder;
    struct ctfp_buffer bodies = decoder->values;
    uint64_t position = decoder->position, clock = decoder->clock;
    decoder->values = cursor->header;
    decoder->values.size = 0;
    decoder->position = cursor->position;
    decoder->clock = cursor->clock;
    bool good = ctfp_run_program(decoder, decoder->stream->event_header) || fail(cursor);
    cursor->header = decoder->values;
    decoder->values = bodies;
    decoder->position = position;
    decoder->clock = clock;
    return good ? CTFP_ITEMS(cursor->header, uint64_t) : NULL;
}
