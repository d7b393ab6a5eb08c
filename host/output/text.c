/* The text format: what babeltrace2 prints by default, byte for byte. */
#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"
#include "output/format.h"
#include "output/numbers.h"
#include "output/text_time.h"

static bool is_plain(char c)
{
    return c >= ' ' && c < 0x7f && c != '"' && c != '\\' && c != '\'' && c != '?';
}

static void out_escaped(struct ctfp_out *out, uint8_t c)
{
    static const char meanings[] = "\a\b\033\f\n\r\t\v\"\\'?";
    static const char letters[] = "abefnrtv\"\\'?";
    const char *known = strchr(meanings, c);
    char *at = ctfp_out_room(out);
    out->at += known ? snprintf(at, CTFP_OUT_ROOM, "\\%c", letters[known - meanings])
                     : snprintf(at, CTFP_OUT_ROOM, "\\x%02x", c);
}

/* How many bytes from a non-ASCII one on may go out as they are. */
static size_t safe_length(const struct ctfp_out *out, const char *text, size_t size)
{
    if (!(out->flags & CTFP_PRINT_TERMINAL))
        return 1;
    uint32_t code;
    size_t length = ctfp_utf8_read(text, size, &code);
    return ctfp_is_control(code) ? 0 : length;
}

static void out_quoted(struct ctfp_out *out, const char *text, size_t size)
{
    ctfp_out_text(out, "\"");
    for (size_t at = 0; at < size;) {
        size_t length = 0;
        while (at + length < size && is_plain(text[at + length]))
            length++;
        if (length == 0 && text[at] & 0x80)
            length = safe_length(out, text + at, size - at);
        if (length)
            ctfp_out_bytes(out, text + at, length);
        else
            out_escaped(out, (uint8_t)text[at]);
        at += length ? length : 1;
    }
    ctfp_out_text(out, "\"");
}

static void print_text(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *values)
{
    (void)field;
    struct ctfp_text text = ctfp_text_load(values);
    out_quoted(out, text.bytes, text.length);
}

static void print_float(struct ctfp_out *out, const struct ctfp_field *field,
                        const uint64_t *values)
{
    ctfp_out_float(out, field, values, false);
}

/* Returns whether it has any. */
static bool out_labels(struct ctfp_out *out, const char *before, const struct ctfp_field *field,
                       const uint64_t *values)
{
    size_t first = ctfp_field_label(field, values, 0);
    for (size_t i = first; i != CTFP_NO_INDEX; i = ctfp_field_next_label(field, values, i)) {
        const char *label = field->enumeration->labels[i];
        ctfp_out_text(out, i == first ? before : ", ");
        out_quoted(out, label, strlen(label));
    }
    return first != CTFP_NO_INDEX;
}

static void print_enumeration(struct ctfp_out *out, const struct ctfp_field *field,
                              const uint64_t *values)
{
    if (field->form == CTFP_FORM_BOOLEAN) {
        ctfp_out_text(out, ctfp_field_is_true(field, values) ? "true" : "false");
    } else if (field->form == CTFP_FORM_BIT_MAP) {
        ctfp_out_integer(out, field, values);
        ctfp_out_text(out, out_labels(out, " { ", field, values) ? " }" : "");
    } else {
        ctfp_out_text(out, out_labels(out, "( ", field, values) ? "" : "( <unknown>");
        ctfp_out_text(out, " : container = ");
        ctfp_out_integer(out, field, values);
        ctfp_out_text(out, " )");
    }
}

static void print_blob(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *values)
{
    static const char digits[] = "0123456789abcdef";
    ctfp_out_text(out, "{ ");
    for (uint64_t left = field->key ? *values++ : field->length; left; left--, values++)
        ctfp_out_bytes(out, (char[]){digits[*values >> 4], digits[*values & 15], ' '}, 3);
    ctfp_out_text(out, "}");
}

static const char bold[] = "\033[1m";
static const char cyan[] = "\033[36m";

/* Names come from the trace, so they too must not reach a terminal as commands. */
static void add_name(struct ctfp_builder *builder, const char *name, const char *color)
{
    size_t capacity = 4 * strlen(name) + 1;
    char *safe = ctfp_arena_alloc(builder->arena, capacity, 1);
    ctfp_copy_printable(safe, capacity, name, strlen(name));
    bool has_color = color && builder->flags & CTFP_PRINT_COLOR;
    ctfp_add_text(builder, has_color ? color : "");
    ctfp_add_text(builder, safe);
    ctfp_add_text(builder, has_color ? "\033[0m" : "");
}

/* babeltrace2 leaves out all that maps to a clock, and what holds nothing else. */
static bool is_shown(const struct ctfp_field *field)
{
    if (ctfp_is_framing(field) || (field->clock && !field->key_number))
        return false;
    bool is_empty = true;
    for (size_t i = 0; i < field->child_count; i++) {
        if (is_shown(&field->children[i]))
            return true;
        is_empty &= field->children[i].role == CTFP_ROLE_PADDING;
    }
    return is_empty;
}

/* If it shows a variant at all, it shows all of whichever option is chosen. */
static bool is_within_variant(const struct ctfp_field *field)
{
    while (field && field->kind != CTFP_VARIANT)
        field = field->parent;
    return field;
}

static void add_field(struct ctfp_builder *builder, const struct ctfp_field *field);

static void add_members(struct ctfp_builder *builder, const struct ctfp_field *structure)
{
    bool shows_all = is_within_variant(structure);
    const char *separator = " ";
    ctfp_add_text(builder, "{");
    for (size_t i = 0; i < structure->child_count; i++) {
        const struct ctfp_field *member = &structure->children[i];
        if (shows_all ? member->role == CTFP_ROLE_PADDING : !is_shown(member)) {
            ctfp_add_skip(builder, member);
            continue;
        }
        ctfp_add_text(builder, separator);
        add_name(builder, member->name, cyan);
        ctfp_add_text(builder, " = ");
        add_field(builder, member);
        separator = ", ";
    }
    ctfp_add_text(builder, " }");
}

static void add_element(struct ctfp_builder *builder, const struct ctfp_field *element)
{
    ctfp_add_text(builder, " [");
    ctfp_add_index(builder);
    ctfp_add_text(builder, "] = ");
    add_field(builder, element);
}

static void add_option(struct ctfp_builder *builder, const struct ctfp_field *option)
{
    bool is_absent =
        option->parent->form == CTFP_FORM_OPTIONAL && option != option->parent->children;
    ctfp_add_text(builder, is_absent ? "" : "{ ");
    add_field(builder, option);
    ctfp_add_text(builder, is_absent ? "" : " }");
}

static void add_array(struct ctfp_builder *builder, const struct ctfp_field *array)
{
    if (array->form == CTFP_FORM_BLOB) {
        ctfp_add_call(builder, print_blob, array);
        return;
    }
    ctfp_add_text(builder, "[");
    ctfp_add_array(builder, array, ",", add_element);
    ctfp_add_text(builder, " ]");
}

static void add_field(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    switch (field->kind) {
    case CTFP_INTEGER:
        if (field->child_count && !(builder->flags & CTFP_PRINT_JOIN_WIDE))
            add_members(builder, field);
        else if (field->enumeration)
            ctfp_add_labelled(builder, print_enumeration, field);
        else
            ctfp_add_integer(builder, field);
        break;
    case CTFP_FLOAT:
        ctfp_add_call(builder, print_float, field);
        break;
    case CTFP_STRING:
    case CTFP_TEXT:
        ctfp_add_quoted(builder, print_text, field);
        break;
    case CTFP_STRUCT:
        if (field->form == CTFP_FORM_NULL)
            ctfp_add_text(builder, "<none>");
        else
            add_members(builder, field);
        break;
    case CTFP_ARRAY:
        add_array(builder, field);
        break;
    case CTFP_VARIANT:
        ctfp_add_variant(builder, field, add_option);
        break;
    }
}

/* "host:process:(pid) name: " */
static void add_heading(struct ctfp_builder *builder, const struct ctfp_event_class *class)
{
    static const char *const keys[] = {"hostname", "procname", "vpid"};
    bool has_any = false;
    for (size_t i = 0; i < CTFP_COUNT(keys); i++) {
        const struct ctfp_env_entry *entry = ctfp_model_env(class->stream->model, keys[i]);
        if (!entry)
            continue;
        char number[32];
        snprintf(number, sizeof number, "(%" PRId64 ")", entry->number);
        ctfp_add_text(builder, has_any ? ":" : "");
        add_name(builder, entry->text ? entry->text : number, NULL);
        has_any = true;
    }
    ctfp_add_text(builder, has_any ? " " : "");
    add_name(builder, class->name, bold);
    ctfp_add_text(builder, ": ");
}

/* The heading starts whichever template comes first. */
static void *prepare(struct ctfp_print *print, const struct ctfp_event_class *class)
{
    struct ctfp_arena *arena = &print->arena;
    unsigned flags = print->out.flags;
    struct ctfp_body *body = CTFP_NEW(arena, struct ctfp_body);
    struct ctfp_builder builder = ctfp_template_start(arena, flags);
    add_heading(&builder, class);

    const struct ctfp_field *packet_context = class->stream->packet_context;
    bool has_any = packet_context && is_shown(packet_context);
    if (has_any) {
        add_field(&builder, packet_context);
        body->packet_context = ctfp_template_finish(&builder);
        builder = ctfp_template_start(arena, flags);
    }

    const struct ctfp_field *scopes[] = {class->stream->event_context, class->context,
                                         class->payload};
    for (size_t i = 0; i < CTFP_COUNT(scopes); i++) {
        if (scopes[i] && is_shown(scopes[i])) {
            ctfp_add_text(&builder, has_any ? ", " : "");
            add_field(&builder, scopes[i]);
            has_any = true;
        } else if (scopes[i]) {
            ctfp_add_skip(&builder, scopes[i]);
        }
    }
    ctfp_add_text(&builder, "\n");
    body->steps = ctfp_template_finish(&builder);
    return body;
}

CTFP_INLINE void print_lines(struct ctfp_print *print, const struct ctfp_batch batch,
                             const char *bodies)
{
    const struct ctfp_clock *clock = batch.records->event->stream->clock;
    struct ctfp_text_time *state = print->state;
    struct ctfp_out *out = &print->out;
    ctfp_text_time_enter(state, clock, batch.origin.run);
    char *at = out->at;
    for (const struct ctfp_record *record = batch.records; record < batch.records + batch.count;
         record++) {
        const struct ctfp_body *body = bodies ? NULL : ctfp_prepared(print, record->event);
        if (CTFP_UNLIKELY(!bodies && !body))
            break;
        at = ctfp_out_room_at(out, at);
        if (CTFP_UNLIKELY(!bodies && batch.origin.trust == CTFP_SALVAGED))
            at = CTFP_PUT(at, "(salvaged) ");
        at = ctfp_put_text_time(at, state, out->flags, clock, record->cycles, batch.origin.run);
        at = bodies
                 ? ctfp_copy_body(out, at, ctfp_record_body(bodies, record))
                 : ctfp_put_body(out, at, body, batch.values + record->first_value, &batch.origin);
    }
    out->at = at;
}

CTFP_PRINT_BATCH(print_batch, print_lines)

const struct ctfp_format ctfp_text_format = {
    .name = "text",
    .state_size = sizeof(struct ctfp_text_time),
    .has_bodies = true,
    .prepare = prepare,
    .print = print_batch,
};
