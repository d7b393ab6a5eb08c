#include "writer/json_printer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/utf8.h"
#include "output/digits.h"
#include "output/json.h"
#include "output/numbers.h"

enum {
    MOST_FLOAT_WORDS = (CTFP_MAX_MANTISSA_BITS + CTFP_MAX_EXPONENT_BITS) / 64 + 1
};

bool ctfp_json_printer_init(struct ctfp_json_printer *printer, const struct ctfp_plan *plan,
                            struct ctfp_out *out, struct ctfp_message *error)
{
    *printer = (struct ctfp_json_printer){.out = out};
    printer->keys = calloc((size_t)plan->model->key_count + 1, sizeof *printer->keys);
    return printer->keys ? ctfp_cursor_init(&printer->cursor, plan, error)
                         : ctfp_fail_memory(error);
}

void ctfp_json_printer_free(struct ctfp_json_printer *printer)
{
    free(printer->keys);
    ctfp_cursor_free(&printer->cursor);
}

static bool is_utf8(struct ctfp_text text)
{
    uint32_t code;
    for (size_t at = 0, length; at < text.length; at += length)
        if (!(length = ctfp_utf8_read(text.bytes + at, text.length - at, &code)))
            return false;
    return true;
}

/* A JSON string is Unicode, so any other bytes go as numbers. */
static void print_text(struct ctfp_out *out, struct ctfp_text text)
{
    if (is_utf8(text)) {
        ctfp_out_json_string(out, text.bytes, text.length);
        return;
    }
    for (size_t i = 0; i < text.length; i++) {
        ctfp_out_text(out, i ? ", " : "[");
        out->at = ctfp_put_unsigned(ctfp_out_room(out), (uint8_t)text.bytes[i]);
    }
    ctfp_out_text(out, "]");
}

/* An array of characters keeps what follows its first NUL, though no reader shows it. */
static struct ctfp_text whole_text(const struct ctfp_json_printer *printer,
                                   const struct ctfp_field *field, const uint64_t *values)
{
    struct ctfp_text text = ctfp_text_load(values);
    if (field->kind == CTFP_STRING || ctfp_text_is_copied(field))
        return text;
    text.length = (size_t)(field->key ? printer->keys[field->key->key_number] : field->length);
    while (text.length && !text.bytes[text.length - 1])
        text.length--;
    return text;
}

static void print_unsigned(struct ctfp_out *out, const uint64_t *words, uint32_t bits)
{
    ctfp_out_decimal(out, &(struct ctfp_field){.kind = CTFP_INTEGER, .bits = bits}, words);
}

/* Exactly, as the smallest mantissa times a power of two; or as its bits if it is no such number.
 */
static void print_float(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *words)
{
    struct ctfp_float_parts parts = ctfp_float_split(field, words);
    bool is_zero = parts.fraction_is_zero && !parts.leading_one;
    if (!parts.is_finite || (is_zero && parts.negative)) {
        ctfp_out_text(out, "{\"bits\": ");
        print_unsigned(out, words, field->bits);
        ctfp_out_text(out, "}");
        return;
    }
    unsigned low = 0;
    while (low < parts.fraction_bits && !ctfp_word_bits(words, low, 1))
        low++;
    unsigned bits = parts.fraction_bits - low;
    uint64_t mantissa[MOST_FLOAT_WORDS] = {0};
    for (unsigned at = 0; at < bits; at += 64)
        mantissa[at / 64] = ctfp_word_bits(words, low + at, CTFP_MIN(bits - at, 64));
    mantissa[bits / 64] |= (uint64_t)parts.leading_one << bits % 64;

    ctfp_out_text(out, parts.negative ? "{\"mantissa\": -" : "{\"mantissa\": ");
    print_unsigned(out, mantissa, bits + 1);
    ctfp_out_print(out, ", \"exponent\": %" PRId64 "}", is_zero ? 0 : parts.exponent + low);
}

/* A variable-length stamp may have had more bytes than its value needs, and those count. */
static void print_integer(struct ctfp_json_printer *printer, const struct ctfp_field *field,
                          const uint64_t *words)
{
    printer->keys[field->key_number] = words[0];
    if (printer->is_in_header && field->is_leb128 && field->role == CTFP_ROLE_TIMESTAMP)
        words = &printer->cursor.cycles;
    if (field->form == CTFP_FORM_BOOLEAN && field->bits <= 64 && words[0] <= 1)
        ctfp_out_text(printer->out, words[0] ? "true" : "false");
    else
        ctfp_out_decimal(printer->out, field, words);
}

static const uint64_t *print_field(struct ctfp_json_printer *printer,
                                   const struct ctfp_field *field, const uint64_t *values);

static const uint64_t *print_members(struct ctfp_json_printer *printer,
                                     const struct ctfp_field *structure, const uint64_t *values)
{
    struct ctfp_out *out = printer->out;
    const char *separator = "";
    ctfp_out_text(out, "{");
    for (size_t i = 0; i < structure->child_count; i++) {
        const struct ctfp_field *member = &structure->children[i];
        if (member->role == CTFP_ROLE_PADDING) {
            values = ctfp_field_skip(member, values);
            continue;
        }
        ctfp_out_text(out, separator);
        ctfp_out_json_text(out, ctfp_declared_name(member));
        ctfp_out_text(out, ": ");
        values = print_field(printer, member, values);
        separator = ", ";
    }
    ctfp_out_text(out, "}");
    return values;
}

static const uint64_t *print_array(struct ctfp_json_printer *printer,
                                   const struct ctfp_field *array, const uint64_t *values)
{
    uint64_t length = array->key ? *values++ : array->length;
    ctfp_out_text(printer->out, "[");
    for (uint64_t i = 0; i < length; i++) {
        ctfp_out_text(printer->out, i ? ", " : "");
        values = print_field(printer, array->children, values);
    }
    ctfp_out_text(printer->out, "]");
    return values;
}

static const uint64_t *print_field(struct ctfp_json_printer *printer,
                                   const struct ctfp_field *field, const uint64_t *values)
{
    if (field->form == CTFP_FORM_NULL)
        ctfp_out_text(printer->out, "null");
    else if (field->kind == CTFP_STRUCT || (field->kind == CTFP_INTEGER && field->child_count))
        return print_members(printer, field, values);
    else if (field->kind == CTFP_ARRAY)
        return print_array(printer, field, values);
    else if (field->kind == CTFP_VARIANT)
        return print_field(printer, &field->children[*values], values + 1);
    else if (field->kind == CTFP_INTEGER)
        print_integer(printer, field, values);
    else if (field->kind == CTFP_FLOAT)
        print_float(printer->out, field, values);
    else
        print_text(printer->out, whole_text(printer, field, values));
    return ctfp_field_skip(field, values);
}

static const uint64_t *print_scope(struct ctfp_json_printer *printer, const char *before,
                                   const struct ctfp_field *scope, const uint64_t *values,
                                   const char *after)
{
    ctfp_out_text(printer->out, before);
    if (scope)
        values = print_field(printer, scope, values);
    else
        ctfp_out_text(printer->out, "{}");
    ctfp_out_text(printer->out, after);
    return values;
}

static void print_event(struct ctfp_json_printer *printer, const uint64_t *header)
{
    const struct ctfp_cursor *cursor = &printer->cursor;
    const struct ctfp_event_class *class = cursor->class;
    const uint64_t *values = cursor->body;
    ctfp_out_text(printer->out, printer->has_events ? ",\n        {" : "\n        {");
    printer->has_events = printer->is_in_header = true;
    print_scope(printer, "\"header\": ", class->stream->event_header, header, ", ");
    printer->is_in_header = false;
    if (class->stream->event_context)
        values =
            print_scope(printer, "\"streamContext\": ", class->stream->event_context, values, ", ");
    if (class->context)
        values = print_scope(printer, "\"eventContext\": ", class->context, values, ", ");
    print_scope(printer, "\"payload\": ", class->payload, values, "}");
}

bool ctfp_json_print_segment(struct ctfp_json_printer *printer, const struct ctfp_segment *segment)
{
    struct ctfp_cursor *cursor = &printer->cursor;
    if (!ctfp_cursor_enter(cursor, segment))
        return false;
    if (segment->opens) {
        const struct ctfp_stream_class *stream = cursor->head.stream;
        print_scope(printer, "      \"header\": ", stream->model->packet_header,
                    cursor->packet_header, ",\n");
        if (stream->packet_context)
            print_scope(printer, "      \"context\": ", stream->packet_context,
                        cursor->packet_context, ",\n");
        if (cursor->head.at_least)
            ctfp_out_text(printer->out, "      \"at_least\": true,\n");
        ctfp_out_text(printer->out, "      \"events\": [");
        printer->has_events = false;
    }
    for (const uint64_t *header; ctfp_cursor_next(cursor) && (header = ctfp_cursor_header(cursor));)
        print_event(printer, header);
    if (segment->closes)
        ctfp_out_text(printer->out, printer->has_events ? "\n      ]\n    }" : "]\n    }");
    return !cursor->has_failed;
}

void ctfp_json_print_start(struct ctfp_out *out, const char *metadata)
{
    ctfp_out_text(out, "{\n  \"metadata\": ");
    print_text(out, (struct ctfp_text){metadata, strlen(metadata)});
    ctfp_out_text(out, ",\n  \"packets\": [");
}

void ctfp_json_print_packet_start(struct ctfp_out *out, bool is_first, unsigned run,
                                  const char *file)
{
    ctfp_out_text(out, is_first ? "\n    {\n" : ",\n    {\n");
    if (run > 1)
        ctfp_out_print(out, "      \"run\": %u,\n", run);
    if (file) {
        ctfp_out_text(out, "      \"file\": ");
        print_text(out, (struct ctfp_text){file, strlen(file)});
        ctfp_out_text(out, ",\n");
    }
}

void ctfp_json_print_end(struct ctfp_out *out, const char *losses)
{
    ctfp_out_text(out, "\n  ]");
    if (losses) {
        ctfp_out_text(out, ",\n  \"losses\": ");
        print_text(out, (struct ctfp_text){losses, strlen(losses)});
    }
    ctfp_out_text(out, "\n}\n");
}
