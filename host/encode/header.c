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

struct candidate {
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

static void add(struct candidate *candidate, const uint64_t *values, size_t count)
{
    candidate->is_short_of_memory |=
        !ctfp_buffer_append(candidate->values, values, count * sizeof *values);
}

static void add_value(struct candidate *candidate, uint64_t value)
{
    add(candidate, &value, 1);
}

/* The tag keeps its value, which may be the event's id, if that leads to the option. */
static void steer_tag(struct candidate *candidate, const struct ctfp_field *variant, size_t option)
{
    for (size_t t = 0; t < candidate->tag_count && !candidate->is_short_of_memory; t++) {
        if (candidate->tags[t].field->key_number != variant->key->key_number)
            continue;
        uint64_t *tag = CTFP_ITEMS(*candidate->values, uint64_t) + candidate->tags[t].index;
        const struct ctfp_ranges *choices = &variant->choices;
        for (size_t i = 0; i < choices->count && ctfp_ranges_find(choices, *tag, 0) != option; i++)
            if (choices->items[i].index == option)
                *tag = choices->items[i].low;
    }
}

static void candidate_field(struct candidate *candidate, const struct ctfp_field *field,
                            const uint64_t *like);

static void candidate_number(struct candidate *candidate, const struct ctfp_field *field,
                             const uint64_t *like)
{
    uint32_t roles = ctfp_field_roles(field);
    if (field->key_number && candidate->tag_count < MOST_TAGS) {
        candidate->tags[candidate->tag_count].field = field;
        candidate->tags[candidate->tag_count++].index =
            CTFP_ITEM_COUNT(*candidate->values, uint64_t);
    }
    for (unsigned i = 0; i < ctfp_words_for(field->bits); i++)
        add_value(candidate, roles & CTFP_ROLE_BIT(CTFP_ROLE_EVENT_ID)    ? candidate->id
                             : roles & CTFP_ROLE_BIT(CTFP_ROLE_TIMESTAMP) ? candidate->cycles
                             : like                                       ? like[i]
                                                                          : 0);
}

static void candidate_variant(struct candidate *candidate, const struct ctfp_field *variant,
                              const uint64_t *like)
{
    size_t option = candidate->form % variant->child_count;
    candidate->form /= variant->child_count;
    steer_tag(candidate, variant, option);
    add_value(candidate, option);
    candidate_field(candidate, &variant->children[option],
                    like && *like == option ? like + 1 : NULL);
}

static void candidate_field(struct candidate *candidate, const struct ctfp_field *field,
                            const uint64_t *like)
{
    if (field->kind == CTFP_INTEGER || field->kind == CTFP_FLOAT) {
        candidate_number(candidate, field, like);
    } else if (field->kind == CTFP_VARIANT) {
        candidate_variant(candidate, field, like);
    } else if (field->kind == CTFP_STRUCT) {
        for (size_t i = 0; i < field->child_count; i++) {
            candidate_field(candidate, &field->children[i], like);
            like = like ? ctfp_field_skip(&field->children[i], like) : NULL;
        }
    } else if (like) {
        add(candidate, like, (size_t)(ctfp_field_skip(field, like) - like));
    } else if (field->kind != CTFP_ARRAY) {
        add(candidate, (const uint64_t[CTFP_TEXT_VALUES]){0}, CTFP_TEXT_VALUES);
    } else if (field->key) {
        add_value(candidate, 0);
    } else {
        for (uint64_t i = 0; i < field->length && !candidate->is_short_of_memory; i++) {
            candidate->is_short_of_memory |=
                candidate->values->size > MOST_BLANK_ELEMENTS * sizeof i;
            candidate_field(candidate, field->children, NULL);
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

static bool candidate_form(struct candidate *candidate, const struct ctfp_field *header,
                           size_t form, const uint64_t *like)
{
    candidate->values->size = candidate->tag_count = 0;
    candidate->form = form;
    if (header)
        candidate_field(candidate, header, like);
    return !candidate->is_short_of_memory;
}

enum ctfp_outcome ctfp_encode_header(struct ctfp_encoder *encoder,
                                     const struct ctfp_event_class *class, uint64_t cycles,
                                     const uint64_t *like, struct ctfp_buffer *scratch)
{
    if (like && try_header(encoder, class, cycles, like) == CTFP_WRITTEN)
        return CTFP_WRITTEN;

    const struct ctfp_field *header = class->stream->event_header;
    struct candidate candidate = {.values = scratch, .id = class->id, .cycles = cycles};
    struct ctfp_undo mark = ctfp_encoder_mark(encoder);
    size_t best = 0;
    uint64_t best_end = UINT64_MAX;
    bool holds_id = false;
    for (size_t form = 0, count = header ? count_forms(header) : 1; form < count; form++) {
        if (!candidate_form(&candidate, header, form, like)) {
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
    if (best_end != UINT64_MAX && candidate_form(&candidate, header, best, like))
        return try_header(encoder, class, cycles, CTFP_ITEMS(*scratch, uint64_t));
    if (holds_id)
        return CTFP_OUT_OF_REACH;
    ctfp_fail(encoder->error, NULL, "the event header cannot hold the id of '%s', %" PRIu64,
              class->name, class->id);
    return CTFP_NOT_WRITTEN;
}
