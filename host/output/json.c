#include "output/json.h"

#include <math.h>
#include <stdio.h>

#include "base/map.h"
#include "base/utf8.h"
#include "output/numbers.h"
#include "output/times.h"
#include "query/path.h"

enum {
    LONGEST_ESCAPE = 6
};

/* Writes the next character as JSON has it, and returns how many bytes of `text` that was. */
static size_t escape(char **at, const char *text, size_t size)
{
    static const char meanings[] = "\b\f\n\r\t\"\\";
    static const char letters[] = "bfnrt\"\\";
    uint32_t code;
    size_t length = ctfp_utf8_read(text, size, &code);
    const char *known = *text ? strchr(meanings, *text) : NULL;
    if (known)
        *at += snprintf(*at, LONGEST_ESCAPE + 1, "\\%c", letters[known - meanings]);
    else if (!length || ctfp_is_control(code) || code == 0x2028 || code == 0x2029)
        *at += snprintf(*at, LONGEST_ESCAPE + 1, "\\u%04x", length ? (uint16_t)code : 0xfffd);
    else
        *at = (char *)memcpy(*at, text, length) + length;
    return length ? length : 1;
}

static bool is_plain(char c)
{
    return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
}

void ctfp_out_json_string(struct ctfp_out *out, const char *text, size_t size)
{
    ctfp_out_text(out, "\"");
    for (size_t at = 0; at < size;) {
        size_t length = 0;
        while (at + length < size && is_plain(text[at + length]))
            length++;
        ctfp_out_bytes(out, text + at, length);
        at += length;
        ctfp_out_room(out);
        if (at < size)
            at += escape(&out->at, text + at, size - at);
    }
    ctfp_out_text(out, "\"");
}

void ctfp_out_json_text(struct ctfp_out *out, const char *text)
{
    ctfp_out_json_string(out, text, strlen(text));
}

void ctfp_add_json_string(struct ctfp_builder *builder, const char *text)
{
    ctfp_add_text(builder, "\"");
    for (size_t size = strlen(text), at = 0; at < size;) {
        char escaped[LONGEST_ESCAPE + 1];
        char *end = escaped;
        at += escape(&end, text + at, size - at);
        *end = '\0';
        ctfp_add_text(builder, escaped);
    }
    ctfp_add_text(builder, "\"");
}

static void print_text(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *values)
{
    (void)field;
    struct ctfp_text text = ctfp_text_load(values);
    ctfp_out_json_string(out, text.bytes, text.length);
}

static void print_float(struct ctfp_out *out, const struct ctfp_field *field,
                        const uint64_t *values)
{
    struct ctfp_float_parts parts = ctfp_float_split(field, values);
    if (parts.is_finite)
        ctfp_out_float(out, field, values, true);
    else if (parts.fraction_is_zero)
        ctfp_out_text(out, parts.negative ? "\"-Infinity\"" : "\"Infinity\"");
    else
        ctfp_out_text(out, "\"NaN\"");
}

static void out_labels(struct ctfp_out *out, const char *before, const struct ctfp_field *field,
                       const uint64_t *values, size_t index)
{
    ctfp_out_text(out, before);
    while (index != CTFP_NO_INDEX) {
        ctfp_out_json_text(out, field->enumeration->labels[index]);
        index = ctfp_field_next_label(field, values, index);
        ctfp_out_text(out, index == CTFP_NO_INDEX ? "" : ", ");
    }
    ctfp_out_text(out, "]");
}

static void print_boolean(struct ctfp_out *out, const struct ctfp_field *field,
                          const uint64_t *values)
{
    ctfp_out_text(out, ctfp_field_is_true(field, values) ? "true" : "false");
}

void ctfp_out_json_scalar(struct ctfp_out *out, const struct ctfp_field *field,
                          const uint64_t *values)
{
    (field->form == CTFP_FORM_BOOLEAN ? print_boolean
     : field->kind == CTFP_INTEGER    ? ctfp_out_decimal
     : field->kind == CTFP_FLOAT      ? print_float
                                      : print_text)(out, field, values);
}

static void print_enumeration(struct ctfp_out *out, const struct ctfp_field *field,
                              const uint64_t *values)
{
    const struct ctfp_enumeration *enumeration = field->enumeration;
    ctfp_out_decimal(out, field, values);
    size_t index = ctfp_field_label(field, values, 0);
    if (field->form == CTFP_FORM_BIT_MAP) {
        out_labels(out, ", \"flags\": [", field, values, index);
        return;
    }
    ctfp_out_text(out, ", \"label\": ");
    if (index == CTFP_NO_INDEX) {
        ctfp_out_text(out, "null");
        return;
    }
    ctfp_out_json_text(out, enumeration->labels[index]);
    if (ctfp_field_next_label(field, values, index) != CTFP_NO_INDEX)
        out_labels(out, ", \"labels\": [", field, values, index);
}

/* The keys of one object, which may gather several structures. */
struct object {
    const char *before; /* the next key */
    bool has_keys;
    struct ctfp_map owners; /* of a name that several of those have: the last of them */
};

static void add_key(struct ctfp_builder *builder, const char *name)
{
    ctfp_add_json_string(builder, name);
    ctfp_add_text(builder, ": ");
}

/* A member that a later structure's would hide has `prefix` before its name. */
static void add_members(struct ctfp_builder *builder, struct object *object,
                        const struct ctfp_field *structure, const char *prefix)
{
    for (size_t i = 0; structure && i < structure->child_count; i++) {
        const struct ctfp_field *member = &structure->children[i];
        if (ctfp_is_framing(member)) {
            ctfp_add_skip(builder, member);
            continue;
        }
        const struct ctfp_field *owner = ctfp_map_get(&object->owners, NULL, member->name);
        ctfp_add_text(builder, object->has_keys ? ", " : object->before);
        add_key(builder, owner && owner != structure
                             ? ctfp_arena_join(builder->arena, prefix, member->name, "")
                             : member->name);
        ctfp_add_json_field(builder, member);
        object->has_keys = true;
    }
}

static void add_struct(struct ctfp_builder *builder, const struct ctfp_field *structure)
{
    ctfp_add_text(builder, "{");
    add_members(builder, &(struct object){.before = ""}, structure, "");
    ctfp_add_text(builder, "}");
}

static void add_option(struct ctfp_builder *builder, const struct ctfp_field *option)
{
    add_key(builder, option->name);
    ctfp_add_json_field(builder, option);
}

void ctfp_add_json_field(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    if (field->form == CTFP_FORM_BOOLEAN) {
        ctfp_add_call(builder, print_boolean, field);
    } else if (field->form == CTFP_FORM_NULL) {
        ctfp_add_text(builder, "null");
    } else if (field->form == CTFP_FORM_OPTIONAL) {
        ctfp_add_variant(builder, field, ctfp_add_json_field);
    } else if (field->enumeration) {
        ctfp_add_text(builder, "{\"value\": ");
        ctfp_add_labelled(builder, print_enumeration, field);
        ctfp_add_text(builder, "}");
    } else if (field->kind == CTFP_INTEGER) {
        ctfp_add_decimal(builder, field);
    } else if (field->kind == CTFP_STRUCT) {
        add_struct(builder, field);
    } else if (field->kind == CTFP_ARRAY) {
        ctfp_add_text(builder, "[");
        ctfp_add_array(builder, field, ", ", ctfp_add_json_field);
        ctfp_add_text(builder, "]");
    } else if (field->kind == CTFP_VARIANT) {
        ctfp_add_text(builder, "{");
        ctfp_add_variant(builder, field, add_option);
        ctfp_add_text(builder, "}");
    } else if (field->kind == CTFP_FLOAT) {
        ctfp_add_call(builder, print_float, field);
    } else {
        ctfp_add_quoted(builder, print_text, field);
    }
}

static void claim_names(struct ctfp_arena *arena, struct object *object,
                        const struct ctfp_field *structure)
{
    for (size_t i = 0; structure && i < structure->child_count; i++)
        if (structure->children[i].name)
            ctfp_map_add(&object->owners, arena, NULL, structure->children[i].name,
                         (void *)structure);
}

struct ctfp_body ctfp_json_event_of(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                    const char *ending)
{
    const struct ctfp_stream_class *stream = class->stream;
    struct ctfp_body json = {0};
    struct object context = {.before = ", \"context\": {"};
    claim_names(arena, &context, class->context);
    claim_names(arena, &context, stream->event_context);
    struct ctfp_builder builder = ctfp_template_start(arena, 0);
    add_members(&builder, &context, stream->packet_context, "packet.");
    json.packet_context = context.has_keys ? ctfp_template_finish(&builder) : NULL;

    builder = ctfp_template_start(arena, 0);
    add_members(&builder, &context, stream->event_context, "stream.");
    add_members(&builder, &context, class->context, "");
    ctfp_add_text(&builder, context.has_keys ? "}, \"fields\": " : ", \"fields\": ");
    add_struct(&builder, class->payload);
    ctfp_add_text(&builder, ending);
    json.steps = ctfp_template_finish(&builder);
    return json;
}

char *ctfp_put_json_origin(char *at, uint64_t stream, const struct ctfp_origin *origin)
{
    at = ctfp_put_unsigned(CTFP_PUT(at, ", \"stream\": "), stream);
    if (origin->stream_instance)
        at = ctfp_put_unsigned(CTFP_PUT(at, ", \"instance\": "), origin->stream_instance);
    if (origin->run > 1)
        at = ctfp_put_unsigned(CTFP_PUT(at, ", \"run\": "), origin->run);
    if (origin->trust == CTFP_UNVERIFIED)
        at = CTFP_PUT(at, ", \"unverified\": true");
    return origin->trust == CTFP_SALVAGED ? CTFP_PUT(at, ", \"salvaged\": true") : at;
}

void ctfp_out_json_count(struct ctfp_out *out, const char *prefix, uint64_t count, bool is_known)
{
    ctfp_out_text(out, prefix);
    char *at = ctfp_out_room(out);
    out->at = is_known ? ctfp_put_unsigned(at, count) : CTFP_PUT(at, "null");
}

void ctfp_out_json_real(struct ctfp_out *out, const char *prefix, double value)
{
    ctfp_out_text(out, prefix);
    if (isfinite(value))
        ctfp_out_double(out, value, true);
    else
        ctfp_out_text(out, "null");
}

void ctfp_out_json_time(struct ctfp_out *out, const char *prefix, struct ctfp_time time,
                        bool is_known)
{
    ctfp_out_text(out, prefix);
    char *at = ctfp_out_room(out);
    out->at = is_known ? ctfp_put_nanoseconds(at, time) : CTFP_PUT(at, "null");
}

void ctfp_out_json_loss(struct ctfp_out *out, const struct ctfp_loss *loss)
{
    struct ctfp_origin origin = {.stream_instance = loss->stream_instance, .run = loss->run};
    ctfp_out_text(out, "{\"loss\": ");
    ctfp_out_json_text(out, ctfp_loss_name(loss->kind));
    out->at = ctfp_put_json_origin(ctfp_out_room(out), loss->stream, &origin);
    ctfp_out_json_count(out, ", \"events\": ", loss->events, loss->events);
    ctfp_out_text(out, loss->at_least ? ", \"at_least\": true" : "");
    ctfp_out_json_count(out, ", \"packets\": ", loss->packets, loss->packets);
    ctfp_out_json_count(out, ", \"bytes\": ", loss->bytes, true);
    ctfp_out_json_count(out, ", \"begin_cycles\": ", loss->begin.cycles, loss->begin.known);
    ctfp_out_json_time(out, ", \"begin_ns\": ", loss->begin.time, loss->begin.known);
    ctfp_out_json_count(out, ", \"end_cycles\": ", loss->end.cycles, loss->end.known);
    ctfp_out_json_time(out, ", \"end_ns\": ", loss->end.time, loss->end.known);
    ctfp_out_text(out, loss->is_damage ? ", \"damage\": true" : ", \"damage\": false");
    ctfp_out_text(out, ", \"file\": ");
    ctfp_out_json_text(out, loss->file);
    ctfp_out_json_count(out, ", \"offset\": ", loss->offset, true);
    ctfp_out_text(out, ", \"cause\": ");
    ctfp_out_json_text(out, loss->cause);
    ctfp_out_text(out, "}");
}
