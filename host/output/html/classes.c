/* An event class as JSON, with the types that page/values.js needs to read its values. */
#include "output/digits.h"
#include "output/html/records.h"
#include "output/json.h"
#include "query/path.h"

static void out_number(struct ctfp_out *out, const char *before, uint64_t value, bool is_signed)
{
    ctfp_out_text(out, before);
    char *at = ctfp_out_room(out);
    out->at = is_signed ? ctfp_put_signed(at, value) : ctfp_put_unsigned(at, value);
}

static void out_ranges(struct ctfp_out *out, const struct ctfp_enumeration *enumeration)
{
    const struct ctfp_ranges *ranges = &enumeration->ranges;
    ctfp_out_text(out, ",\"ranges\":[");
    for (size_t i = 0; i < ranges->count; i++) {
        const struct ctfp_range *range = &ranges->items[i];
        ctfp_out_text(out, i ? ",[" : "[");
        ctfp_out_json_text(out, enumeration->labels[range->index]);
        out_number(out, ",", range->index, false);
        out_number(out, ",", range->low, ranges->is_signed);
        out_number(out, ",", range->high, ranges->is_signed);
        ctfp_out_text(out, "]");
    }
    ctfp_out_text(out, "]");
}

static void out_type(struct ctfp_out *out, const struct ctfp_field *field);

static void out_children(struct ctfp_out *out, const char *before, const struct ctfp_field *field)
{
    const char *separator = "";
    ctfp_out_text(out, before);
    ctfp_out_text(out, "[");
    for (size_t i = 0; field && i < field->child_count; i++) {
        if (field->kind == CTFP_STRUCT && ctfp_is_framing(&field->children[i]))
            continue;
        ctfp_out_text(out, separator);
        out_type(out, &field->children[i]);
        separator = ",";
    }
    ctfp_out_text(out, "]");
}

static void out_type(struct ctfp_out *out, const struct ctfp_field *field)
{
    static const char *const kinds[] = {
        [CTFP_INTEGER] = "integer", [CTFP_FLOAT] = "float",   [CTFP_STRING] = "text",
        [CTFP_TEXT] = "text",       [CTFP_STRUCT] = "struct", [CTFP_ARRAY] = "array",
        [CTFP_VARIANT] = "variant",
    };
    static const char *const forms[CTFP_FORM_OPTIONAL + 1] = {
        [CTFP_FORM_BIT_MAP] = "flags",
        [CTFP_FORM_BOOLEAN] = "boolean",
        [CTFP_FORM_NULL] = "null",
        [CTFP_FORM_OPTIONAL] = "optional",
    };
    ctfp_out_text(out, "{\"kind\":");
    ctfp_out_json_text(out, kinds[field->kind]);
    ctfp_out_text(out, ",\"name\":");
    ctfp_out_json_text(out, field->name ? field->name : "");
    if (forms[field->form]) {
        ctfp_out_text(out, ",\"form\":");
        ctfp_out_json_text(out, forms[field->form]);
    }
    if (field->kind == CTFP_INTEGER) {
        out_number(out, ",\"bits\":", field->bits, false);
        out_number(out, ",\"base\":", field->base, false);
        ctfp_out_text(out, field->is_signed ? ",\"signed\":true" : "");
    }
    if (field->kind == CTFP_FLOAT) {
        out_number(out, ",\"bits\":", field->bits, false);
        out_number(out, ",\"exponent_bits\":", field->exponent_bits, false);
    }
    if (field->enumeration)
        out_ranges(out, field->enumeration);
    if (field->kind == CTFP_ARRAY && !field->key)
        out_number(out, ",\"length\":", field->length, false);
    if (field->kind == CTFP_STRUCT || field->kind == CTFP_ARRAY || field->kind == CTFP_VARIANT)
        out_children(out, ",\"children\":", field);
    ctfp_out_text(out, "}");
}

void ctfp_html_clock(struct ctfp_out *out, const struct ctfp_clock *clock)
{
    if (!clock) {
        ctfp_out_text(out, ",\"clock\":null");
        return;
    }
    out_number(out, ",\"clock\":{\"frequency\":", clock->frequency, false);
    out_number(out, ",\"seconds\":", (uint64_t)clock->offset_seconds, true);
    out_number(out, ",\"cycles\":", clock->offset_cycles, false);
    ctfp_out_text(out, "}");
}

void ctfp_html_class(struct ctfp_out *out, const struct ctfp_html_displays *displays,
                     const struct ctfp_event_class *class)
{
    ctfp_html_number(out, CTFP_HTML_CLASS);
    out_number(out, "{\"index\":", class->index, false);
    ctfp_out_text(out, ",\"name\":");
    ctfp_out_json_text(out, class->name);
    out_number(out, ",\"stream\":", class->stream->id, false);
    ctfp_html_clock(out, class->stream->clock);
    out_children(out, ",\"contexts\":[", class->stream->packet_context);
    out_children(out, ",", class->stream->event_context);
    out_children(out, ",", class->context);
    out_children(out, "],\"fields\":", class->payload);
    ctfp_out_text(out, ctfp_html_is_display(displays, class) ? ",\"display\":true" : "");
    ctfp_out_text(out, "}");
    ctfp_html_end_json(out);
}
