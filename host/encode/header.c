/*
 * Chooses an event header's form. A form is a choice of option in each variant; it serves if a
 * reader would get the right id and time from it. So no layout is a special case.
 */
#include <inttypes.h>

#include "encode/encoder.h"

enum {
    MOST_FORMS = 1024,
    MOST_TAGS = 16,
    MOST_BLANK_ELEMENTS = 1 << 16,
};

struct draft {
    struct ctfp_buffer *values;
    uint64_t id, cycles;
    size_t form; /* its digits are the options still to be taken */
    struct {
        const struct ctfp_field *field;
        size_t index;
    } tags[MOST_TAGS];
    size_t tag_count;
    bool is_short_of_memory;
};

static size_t count_forms(const struct ctfp_field *field)
{
    size_t count = field->kind == CTFP_VARIANT ? field->child_count : 1;
    for (size_t i = 0; i < field->child_count && count < MOST_FORMS; i++)
        count *= count_forms(&field->children[i]);
    return CTFP_MIN(count, (size_t)MOST_FORMS);
}

static void add(struct draft *draft, const uint64_t *values, size_t count)
{
    draft->is_short_of_memory |= !ctfp_buffer_append(draft->values, values, count * sizeof *values);
}

static void add_value(struct draft *draft, uint64_t value)
{
    add(draft, &value, 1);
}

/* The tag keeps its value, which may be the event's id, if that leads to the option. */
static void steer_tag(struct draft *draft, const struct ctfp_field *variant, size_t option)
{
    for (size_t t = 0; t < draft->tag_count && !draft->is_short_of_memory; t++) {
        if (draft->tags[t].field->key_number != variant->key->key_number)
            continue;
        uint64_t *tag = CTFP_ITEMS(*draft->values, uint64_t) + draft->tags[t].index;
        const struct ctfp_ranges *choices = &variant->choices;
        for (size_t i = 0; i < choices->count && ctfp_ranges_find(choices, *tag, 0) != option; i++)
            if (choices->items[i].index == option)
                *tag = choices->items[i].low;
    }
}

static void draft_field(struct draft *draft, const struct ctfp_field *field, const uint64_t *like);

static void draft_number(struct draft *draft, const struct ctfp_field *field, const uint64_t *like)
{
    uint32_t roles = ctfp_field_roles(field);
    if (field->key_number && draft->tag_count < MOST_TAGS) {
        draft->tags[draft->tag_count].field = field;
        draft->tags[draft->tag_count++].index = CTFP_ITEM_COUNT(*draft->values, uint64_t);
    }
    for (unsigned i = 0; i < ctfp_words_for(field->bits); i++)
        add_value(draft, roles & CTFP_ROLE_BIT(CTFP_ROLE_EVENT_ID)    ? draft->id
                         : roles & CTFP_ROLE_BIT(CTFP_ROLE_TIMESTAMP) ? draft->cycles
                         : like                                       ? like[i]
                                                                      : 0);
}

static void draft_variant(struct draft *draft, const struct ctfp_field *variant,
                          const uint64_t *like)
{
    size_t option = draft->form % variant->child_count;
    draft->form /= variant->child_count;
    steer_tag(draft, variant, option);
    add_value(draft, option);
    draft_field(draft, &variant->children[option], like && *like == option ? like + 1 : NULL);
}

static void draft_field(struct draft *draft, const struct ctfp_field *field, const uint64_t *like)
{
    if (field->kind == CTFP_INTEGER || field->kind == CTFP_FLOAT) {
        draft_number(draft, field, like);
    } else if (field->kind == CTFP_VARIANT) {
        draft_variant(draft, field, like);
    } else if (field->kind == CTFP_STRUCT) {
        for (size_t i = 0; i < field->child_count; i++) {
            draft_field(draft, &field->children[i], like);
            like = like ? ctfp_field_skip(&field->children[i], like) : NULL;
        }
    } else if (like) {
        add(draft, like, (size_t)(ctfp_field_skip(field, like) - like));
    } else if (field->kind != CTFP_ARRAY) {
        add(draft, (const uint64_t[CTFP_TEXT_VALUES]){0}, CTFP_TEXT_VALUES);
    } else if (field->key) {
        add_value(draft, 0);
    } else {
        for (uint64_t i = 0; i < field->length && !draft->is_short_of_memory; i++) {
            draft->is_short_of_memory |= draft->values->size > MOST_BLANK_ELEMENTS * sizeof i;
            draft_field(draft, field->children, NULL);
        }
    }
}

/* Adds the header if it serves. One that has only the id right is OUT_OF_REACH. */
static enum ctfp_outcome try_header(struct ctfp_encoder *encoder,
                                    const struct ctfp_event_class *class, uint64_t cycles,
                                    const uint64_t *values)
{
    const struct ctfp_stream_class *stream = class->stream;
    struct ctfp_undo mark = ctfp_encoder_mark(encoder);
    encoder->event_id = stream->event_count == 1 ? class->id : 0;
    bool has_id =
        ctfp_encode(encoder, stream->event_header, &values) && encoder->event_id == class->id;
    if (has_id && (encoder->clock == cycles || !stream->clock))
        return CTFP_WRITTEN;
    ctfp_encoder_undo(encoder, mark);
    return has_id ? CTFP_OUT_OF_REACH : CTFP_NOT_WRITTEN;
}

static bool draft_form(struct draft *draft, const struct ctfp_field *header, size_t form,
                       const uint64_t *like)
{
    draft->values->size = draft->tag_count = 0;
    draft->form = form;
    if (header)
        draft_field(draft, header, like);
    return !draft->is_short_of_memory;
}

enum ctfp_outcome ctfp_encode_header(struct ctfp_encoder *encoder,
                                     const struct ctfp_event_class *class, uint64_t cycles,
                                     const uint64_t *like, struct ctfp_buffer *scratch)
{
    if (like && try_header(encoder, class, cycles, like) == CTFP_WRITTEN)
        return CTFP_WRITTEN;

    const struct ctfp_field *header = class->stream->event_header;
    struct draft draft = {.values = scratch, .id = class->id, .cycles = cycles};
    struct ctfp_undo mark = ctfp_encoder_mark(encoder);
    size_t best = 0;
    uint64_t best_end = UINT64_MAX;
    bool holds_id = false;
    for (size_t form = 0, count = header ? count_forms(header) : 1; form < count; form++) {
        if (!draft_form(&draft, header, form, like)) {
            ctfp_fail_memory(encoder->error);
            return CTFP_NOT_WRITTEN;
        }
        enum ctfp_outcome outcome =
            try_header(encoder, class, cycles, CTFP_ITEMS(*scratch, uint64_t));
        holds_id |= outcome != CTFP_NOT_WRITTEN;
        if (outcome == CTFP_WRITTEN && encoder->position < best_end) {
            best = form;
            best_end = encoder->position;
        }
        ctfp_encoder_undo(encoder, mark);
    }
    if (best_end != UINT64_MAX && draft_form(&draft, header, best, like))
        return try_header(encoder, class, cycles, CTFP_ITEMS(*scratch, uint64_t));
    if (holds_id)
        return CTFP_OUT_OF_REACH;
    ctfp_fail(encoder->error, NULL, "the event header cannot hold the id of '%s', %" PRIu64,
              class->name, class->id);
    return CTFP_NOT_WRITTEN;
}
