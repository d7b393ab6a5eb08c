/*
 * Refuses fields of two byte orders in one byte, where they would read each other's bits.
 *
 * This follows each event class as if it came first in its packet, for as long as the position
 * within a byte does not depend on the data.
 */
#include "ctf2/reader.h"

struct phase {
    bool is_known;
    unsigned bit;    /* within a byte */
    bool big_endian; /* of the bits before that */
};

static const struct phase unknown = {0};
static const struct phase on_byte = {.is_known = true};

static struct phase walk(struct ctf2_reader *r, const struct ctfp_field *field, struct phase phase);

static struct phase either(struct phase a, struct phase b)
{
    bool is_same =
        a.is_known && b.is_known && a.bit == b.bit && (a.bit == 0 || a.big_endian == b.big_endian);
    return is_same ? a : unknown;
}

static struct phase walk_number(struct ctf2_reader *r, const struct ctfp_field *field,
                                struct phase phase)
{
    if (field->role == CTFP_ROLE_PADDING)
        return unknown;
    if (phase.is_known && phase.bit && phase.big_endian != field->big_endian)
        ctfp_ctf2_fail(r, field->place, "align it to 8 bits",
                       "this field would share a byte with one of the other byte order");
    return (struct phase){phase.is_known, (phase.bit + field->bits) % 8, field->big_endian};
}

static struct phase walk_array(struct ctf2_reader *r, const struct ctfp_field *array,
                               struct phase phase)
{
    if (!array->key && array->length == 0)
        return phase;
    struct phase after = walk(r, array->children, phase);
    return !array->key && array->length == 1 ? after : either(phase, after);
}

static struct phase walk_children(struct ctf2_reader *r, const struct ctfp_field *field,
                                  struct phase start)
{
    bool are_in_turn = field->kind == CTFP_STRUCT && field->form != CTFP_FORM_UNION;
    struct phase phase = start;
    for (size_t i = 0; i < field->child_count; i++) {
        struct phase after = walk(r, &field->children[i], are_in_turn ? phase : start);
        phase = are_in_turn || i == 0 ? after : either(phase, after);
    }
    return phase;
}

static struct phase walk(struct ctf2_reader *r, const struct ctfp_field *field, struct phase phase)
{
    if (!field)
        return phase;
    if (field->align >= 8)
        phase = on_byte;
    phase.bit = (unsigned)ctfp_align_up(phase.bit, field->align) % 8;
    switch (field->kind) {
    case CTFP_INTEGER:
    case CTFP_FLOAT:
        return walk_number(r, field, phase);
    case CTFP_STRING:
        return phase;
    case CTFP_TEXT:
    case CTFP_ARRAY:
        return walk_array(r, field, phase);
    default:
        return walk_children(r, field, phase);
    }
}

void ctfp_ctf2_check_byte_orders(struct ctf2_reader *r)
{
    const struct ctfp_model *model = r->model;
    struct phase after_header = walk(r, model->packet_header, on_byte);
    for (size_t s = 0; s < model->stream_count; s++) {
        const struct ctfp_stream_class *stream = &model->streams[s];
        struct phase phase = walk(r, stream->packet_context, after_header);
        phase = walk(r, stream->event_context, walk(r, stream->event_header, phase));
        for (size_t e = 0; e < stream->event_count; e++)
            walk(r, stream->events[e].payload, walk(r, stream->events[e].context, phase));
    }
}
