/*
 * An event's values, in the order of its fields. An integer is a number for each 64 bits, and a
 * float or a text is JSON. A length that is not fixed, or a variant's choice, comes first.
 */
#include "output/html/records.h"
#include "output/json.h"
#include "output/numbers.h"
#include "query/path.h"

static const uint64_t *out_integer(struct ctfp_out *out, const struct ctfp_field *field,
                                   const uint64_t *words)
{
    for (uint32_t bits = field->bits; bits > 64; bits -= 64)
        ctfp_html_number(out, *words++);
    ctfp_html_number(out, field->is_signed ? ctfp_html_fold_sign(*words) : *words);
    return words + 1;
}

static void out_float(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *words)
{
    struct ctfp_float_parts parts = ctfp_float_split(field, words);
    const char *infinity = parts.negative ? "-Infinity" : "Infinity";
    if (parts.is_finite)
        ctfp_out_float(out, field, words, true);
    else
        ctfp_out_json_text(out, parts.fraction_is_zero ? infinity : "NaN");
}

static void out_text(struct ctfp_out *out, const uint64_t *values)
{
    struct ctfp_text text = ctfp_text_load(values);
    ctfp_out_json_string(out, text.bytes, text.length);
}

static const uint64_t *out_field(struct ctfp_out *out, const struct ctfp_field *field,
                                 const uint64_t *values);

static const uint64_t *out_members(struct ctfp_out *out, const struct ctfp_field *structure,
                                   const uint64_t *values)
{
    for (size_t i = 0; structure && i < structure->child_count; i++) {
        const struct ctfp_field *member = &structure->children[i];
        values = ctfp_is_framing(member) ? ctfp_field_skip(member, values)
                                         : out_field(out, member, values);
    }
    return values;
}

static const uint64_t *out_elements(struct ctfp_out *out, const struct ctfp_field *array,
                                    const uint64_t *values)
{
    uint64_t length = array->key ? *values++ : array->length;
    if (array->key)
        ctfp_html_number(out, length);
    for (; length; length--)
        values = out_field(out, array->children, values);
    return values;
}

static const uint64_t *out_field(struct ctfp_out *out, const struct ctfp_field *field,
                                 const uint64_t *values)
{
    switch (field->kind) {
    case CTFP_INTEGER:
        return out_integer(out, field, values);
    case CTFP_STRUCT:
        return out_members(out, field, values);
    case CTFP_ARRAY:
        return out_elements(out, field, values);
    case CTFP_VARIANT:
        ctfp_html_number(out, *values);
        return out_field(out, &field->children[*values], values + 1);
    default:
        if (field->kind == CTFP_FLOAT)
            out_float(out, field, values);
        else
            out_text(out, values);
        ctfp_html_end_json(out);
        return ctfp_field_skip(field, values);
    }
}

void ctfp_html_values(struct ctfp_out *out, struct ctfp_html_displays *displays,
                      const struct ctfp_event *event)
{
    const struct ctfp_event_class *class = event->class;
    out_members(out, class->stream->packet_context, event->origin->packet_context);
    const uint64_t *values = out_members(out, class->stream->event_context, event->values);
    values = out_members(out, class->context, values);
    out_members(out, class->payload, values);
    ctfp_html_display_text(out, displays, event);
}
