/* The jsonl format: one JSON object a line. docs/formats.md describes it. */
#include <stdio.h>

#include "base/map.h"
#include "base/utf8.h"
#include "output/digits.h"
#include "output/format.h"
#include "output/numbers.h"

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

static void out_string(struct ctfp_out *out, const char *text, size_t size)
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

static void out_terminated(struct ctfp_out *out, const char *text)
{
    out_string(out, text, strlen(text));
}

static void add_string(struct ctfp_builder *builder, const char *text)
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
    out_string(out, text.bytes, text.length);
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

static void print_enumeration(struct ctfp_out *out, const struct ctfp_field *field,
                              const uint64_t *values)
{
    const struct ctfp_enumeration *enumeration = field->enumeration;
    ctfp_out_decimal(out, field, values);
    ctfp_out_text(out, ", \"label\": ");
    size_t index = ctfp_ranges_find(&enumeration->ranges, values[0], 0);
    if (index == CTFP_NO_INDEX) {
        ctfp_out_text(out, "null");
        return;
    }
    out_terminated(out, enumeration->labels[index]);
    if (ctfp_ranges_find_next(&enumeration->ranges, values[0], index) == CTFP_NO_INDEX)
        return;
    for (const char *before = ", \"labels\": ["; index != CTFP_NO_INDEX; before = ", ") {
        ctfp_out_text(out, before);
        out_terminated(out, enumeration->labels[index]);
        index = ctfp_ranges_find_next(&enumeration->ranges, values[0], index);
    }
    ctfp_out_text(out, "]");
}

static void add_field(struct ctfp_builder *builder, const struct ctfp_field *field);

/* The keys of one object, which may gather several structures. */
struct object {
    const char *before; /* the next key */
    bool has_keys;
    struct ctfp_map owners; /* of a name that several of those have: the last of them */
};

static void add_key(struct ctfp_builder *builder, const char *name)
{
    add_string(builder, name);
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
        add_field(builder, member);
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
    add_field(builder, option);
}

static void add_field(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    if (field->enumeration) {
        ctfp_add_text(builder, "{\"value\": ");
        ctfp_add_call(builder, print_enumeration, field);
        ctfp_add_text(builder, "}");
    } else if (field->kind == CTFP_INTEGER) {
        ctfp_add_decimal(builder, field);
    } else if (field->kind == CTFP_STRUCT) {
        add_struct(builder, field);
    } else if (field->kind == CTFP_ARRAY) {
        ctfp_add_text(builder, "[");
        ctfp_add_array(builder, field, ", ", add_field);
        ctfp_add_text(builder, "]");
    } else if (field->kind == CTFP_VARIANT) {
        ctfp_add_text(builder, "{");
        ctfp_add_variant(builder, field, add_option);
        ctfp_add_text(builder, "}");
    } else {
        ctfp_add_call(builder, field->kind == CTFP_FLOAT ? print_float : print_text, field);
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

static void prepare(struct ctfp_templates *templates, const struct ctfp_event_class *class,
                    struct ctfp_arena *arena, unsigned flags)
{
    const struct ctfp_stream_class *stream = class->stream;
    struct ctfp_builder builder = ctfp_template_start(arena, flags);
    ctfp_add_text(&builder, "{\"name\": ");
    add_string(&builder, class->name);
    ctfp_add_text(&builder, ", \"cycles\": ");
    templates->heading = ctfp_template_finish(&builder);

    struct object context = {.before = ", \"context\": {"};
    claim_names(arena, &context, class->context);
    claim_names(arena, &context, stream->event_context);
    builder = ctfp_template_start(arena, flags);
    add_members(&builder, &context, stream->packet_context, "packet.");
    templates->packet_context = context.has_keys ? ctfp_template_finish(&builder) : NULL;

    builder = ctfp_template_start(arena, flags);
    add_members(&builder, &context, stream->event_context, "stream.");
    add_members(&builder, &context, class->context, "");
    ctfp_add_text(&builder, context.has_keys ? "}, \"fields\": " : ", \"fields\": ");
    add_struct(&builder, class->payload);
    ctfp_add_text(&builder, "}\n");
    templates->body = ctfp_template_finish(&builder);
}

CTFP_INLINE char *put_nanoseconds(char *at, struct ctfp_time time)
{
    uint64_t seconds;
    uint32_t nanoseconds;
    *at = '-';
    at += ctfp_time_magnitude(time, &seconds, &nanoseconds);
    return seconds ? ctfp_put_nine(ctfp_put_unsigned(at, seconds), nanoseconds)
                   : ctfp_put_unsigned(at, nanoseconds);
}

CTFP_INLINE char *put_stream(char *at, uint64_t stream, uint64_t instance, unsigned run)
{
    at = ctfp_put_unsigned(CTFP_PUT(at, ", \"stream\": "), stream);
    if (instance)
        at = ctfp_put_unsigned(CTFP_PUT(at, ", \"instance\": "), instance);
    return run > 1 ? ctfp_put_unsigned(CTFP_PUT(at, ", \"run\": "), run) : at;
}

static void print_event(struct ctfp_out *out, void *state, const struct ctfp_templates *templates,
                        const struct ctfp_event *event)
{
    (void)state;
    const struct ctfp_stream_class *stream = event->class->stream;
    const struct ctfp_origin *origin = event->origin;
    ctfp_template_print(out, templates->heading, NULL);

    char *at = ctfp_out_room(out);
    if (stream->clock) {
        at = CTFP_PUT(ctfp_put_unsigned(at, event->cycles), ", \"ns\": ");
        at = put_nanoseconds(at, ctfp_clock_time(stream->clock, event->cycles));
    } else {
        at = CTFP_PUT(at, "null, \"ns\": null");
    }
    at = put_stream(at, stream->id, origin->stream_instance, origin->run);
    if (origin->trust == CTFP_UNVERIFIED)
        at = CTFP_PUT(at, ", \"unverified\": true");
    if (origin->trust == CTFP_SALVAGED)
        at = CTFP_PUT(at, ", \"salvaged\": true");
    out->at = at;

    if (templates->packet_context)
        ctfp_template_print(out, templates->packet_context, origin->packet_context);
    ctfp_template_print(out, templates->body, event->values);
}

static void out_count(struct ctfp_out *out, const char *key, uint64_t count, bool is_known)
{
    ctfp_out_text(out, key);
    char *at = ctfp_out_room(out);
    out->at = is_known ? ctfp_put_unsigned(at, count) : CTFP_PUT(at, "null");
}

static void out_edge(struct ctfp_out *out, const char *cycles_key, const char *ns_key,
                     const struct ctfp_loss_edge *edge)
{
    out_count(out, cycles_key, edge->cycles, edge->known);
    ctfp_out_text(out, ns_key);
    char *at = ctfp_out_room(out);
    out->at = edge->known ? put_nanoseconds(at, edge->time) : CTFP_PUT(at, "null");
}

static void print_loss(struct ctfp_out *out, const struct ctfp_loss *loss)
{
    ctfp_out_text(out, "{\"loss\": ");
    out_terminated(out, ctfp_loss_name(loss->kind));
    out->at = put_stream(ctfp_out_room(out), loss->stream, loss->stream_instance, loss->run);
    out_count(out, ", \"events\": ", loss->events, loss->events);
    out_count(out, ", \"packets\": ", loss->packets, loss->packets);
    out_count(out, ", \"bytes\": ", loss->bytes, true);
    out_edge(out, ", \"begin_cycles\": ", ", \"begin_ns\": ", &loss->begin);
    out_edge(out, ", \"end_cycles\": ", ", \"end_ns\": ", &loss->end);
    ctfp_out_text(out, loss->is_damage ? ", \"damage\": true" : ", \"damage\": false");
    ctfp_out_text(out, ", \"file\": ");
    out_terminated(out, loss->file);
    out_count(out, ", \"offset\": ", loss->offset, true);
    ctfp_out_text(out, ", \"cause\": ");
    out_terminated(out, loss->cause);
    ctfp_out_text(out, "}\n");
}

const struct ctfp_format ctfp_jsonl_format = {
    .name = "jsonl",
    .prepare = prepare,
    .event = print_event,
    .loss = print_loss,
};
