/*
 * Finds where each field of a packet's head or an event lies.
 *
 * Offsets hold within a run. A field of varying size ends one, and so does an alignment whose
 * padding depends on what came before in the packet.
 */
#include "model/layout.h"

#include <inttypes.h>

struct sheet {
    struct ctfp_arena arena;
    struct ctfp_page page;
    const struct ctfp_model *model;
    const struct ctfp_event_class *event; /* NULL in the head of a packet */

    struct ctfp_box *boxes; /* of this run */
    size_t box_count;
    uint64_t position;
    uint32_t start_align; /* the run starts at a multiple of this */
};

static void end_run(struct sheet *sheet, uint32_t next_align)
{
    ctfp_draw_boxes(&sheet->page, sheet->boxes, sheet->box_count);
    sheet->boxes = NULL;
    sheet->box_count = 0;
    sheet->position = 0;
    sheet->start_align = next_align;
}

static void add_box(struct sheet *sheet, const struct ctfp_field *field, uint64_t bits,
                    const char *name, const char *kind)
{
    if (bits)
        *CTFP_PUSH(&sheet->arena, sheet->boxes, sheet->box_count) =
            (struct ctfp_box){field, sheet->position, bits, name, kind};
    sheet->position += bits;
}

static void add_padding(struct sheet *sheet, uint64_t bits)
{
    add_box(sheet, NULL, bits, "padding", "ignored");
}

static void align(struct sheet *sheet, uint32_t bits)
{
    if (bits <= sheet->start_align) {
        add_padding(sheet, ctfp_align_up(sheet->position, bits) - sheet->position);
        return;
    }
    end_run(sheet, bits);
    ctfp_print(&sheet->page,
               "    Padding, to a multiple of %u bits from the start of the packet.\n",
               (unsigned)bits);
}

static const char *printable(struct sheet *sheet, const char *text)
{
    char line[CTFP_CAUSE_SIZE] = "";
    ctfp_line_add(line, "%s", text);
    return ctfp_format(&sheet->arena, "%s", line);
}

static const char *kind_of(struct sheet *sheet, const struct ctfp_field *field)
{
    static const char *const kinds[] = {
        [CTFP_FLOAT] = "IEEE 754",  [CTFP_STRING] = "text that ends with a NUL",
        [CTFP_TEXT] = "characters", [CTFP_STRUCT] = "structure",
        [CTFP_ARRAY] = "elements",  [CTFP_VARIANT] = "one option",
    };
    static const char *const forms[CTFP_FORM_OPTIONAL + 1] = {
        [CTFP_FORM_BIT_ARRAY] = "bits",        [CTFP_FORM_BIT_MAP] = "flags",
        [CTFP_FORM_BOOLEAN] = "boolean",       [CTFP_FORM_BLOB] = "bytes",
        [CTFP_FORM_OPTIONAL] = "there or not",
    };
    const char *kind = forms[field->form]            ? forms[field->form]
                       : field->kind != CTFP_INTEGER ? kinds[field->kind]
                       : field->clock                ? "time"
                       : field->enumeration          ? "enumeration"
                       : field->is_signed            ? "signed"
                                                     : "unsigned";
    if (field->encoding != CTFP_UTF8)
        kind = ctfp_format(&sheet->arena, "%s UTF-%u",
                           field->kind == CTFP_TEXT ? "bytes of" : "text that ends with a NUL, in",
                           8 * ctfp_unit_bytes(field->encoding));
    if (field->key)
        return ctfp_format(&sheet->arena, "%s, by the value of '%s'", kind,
                           printable(sheet, field->key->name ? field->key->name : "an element"));
    if (field->kind == CTFP_TEXT || field->kind == CTFP_ARRAY)
        return ctfp_format(&sheet->arena, "%" PRIu64 " %s", field->length, kind);
    return ctfp_format(&sheet->arena, "%s%s%s%s", kind, field->big_endian ? ", big-endian" : "",
                       field->is_reversed ? ", bits reversed" : "",
                       field->is_leb128 ? ", LEB128" : "");
}

static const char *always(struct sheet *sheet, uint64_t value)
{
    return ctfp_format(&sheet->arena, "= %" PRIu64, value);
}

/* The value, where the metadata fixes it. */
static const char *describe(struct sheet *sheet, const struct ctfp_field *field)
{
    if (field->role == CTFP_ROLE_EVENT_ID && sheet->event)
        return always(sheet, sheet->event->id);
    if (field->role == CTFP_ROLE_MAGIC)
        return ctfp_format(&sheet->arena, "= 0x%X", CTFP_PACKET_MAGIC);
    if (field->role == CTFP_ROLE_UUID && sheet->model->has_uuid)
        return ctfp_format(&sheet->arena, "= %s", ctfp_uuid_format(sheet->model->uuid).text);
    return kind_of(sheet, field);
}

static bool has_own_id(const struct ctfp_field *field)
{
    for (size_t i = 0; i < field->child_count; i++)
        if (has_own_id(&field->children[i]))
            return true;
    return field->role == CTFP_ROLE_EVENT_ID;
}

/* The form of the event header that this event takes: the short one if its id allows. Or NULL. */
static const struct ctfp_field *header_option(struct sheet *sheet, const struct ctfp_field *variant)
{
    if (variant->kind != CTFP_VARIANT || variant->key->role != CTFP_ROLE_EVENT_ID || !sheet->event)
        return NULL;
    size_t index = ctfp_ranges_find(&variant->choices, sheet->event->id, 0);
    if (index != CTFP_NO_INDEX && !has_own_id(&variant->children[index]))
        return &variant->children[index];
    for (size_t i = 0; i < variant->choices.count; i++) {
        const struct ctfp_range *range = &variant->choices.items[i];
        if (!has_own_id(&variant->children[range->index]))
            continue;
        for (size_t k = 0; k < sheet->box_count; k++)
            if (sheet->boxes[k].field == variant->key)
                sheet->boxes[k].kind = always(sheet, range->low);
        return &variant->children[range->index];
    }
    return NULL;
}

static void add_field(struct sheet *sheet, const struct ctfp_field *field, const char *name);

static bool ends_on_byte(const struct ctfp_field *field)
{
    return field->kind == CTFP_STRING || field->is_leb128 || field->form == CTFP_FORM_BLOB;
}

/* The first element in full, and one box for the others. */
static void add_array(struct sheet *sheet, const struct ctfp_field *array, const char *name)
{
    uint32_t step_align = array->children->align;
    align(sheet, step_align);
    uint64_t end = ctfp_field_end(array, sheet->position);
    add_field(sheet, array->children, ctfp_format(&sheet->arena, "%s[0]", name));
    if (array->length == 1)
        return;
    align(sheet, step_align);
    add_box(sheet, array, end - sheet->position,
            ctfp_format(&sheet->arena, "%s[%s%" PRIu64 "]", name, array->length > 2 ? "1.." : "",
                        array->length - 1),
            ctfp_format(&sheet->arena, "likewise, at steps of %" PRIu64,
                        ctfp_align_up(ctfp_field_end(array->children, 0), step_align)));
}

static void add_members(struct sheet *sheet, const struct ctfp_field *structure, const char *name)
{
    /* The others of a union lie over its first. */
    size_t count = structure->form == CTFP_FORM_UNION ? 1 : structure->child_count;
    for (size_t i = 0; i < count; i++) {
        const struct ctfp_field *member = &structure->children[i];
        add_field(sheet, member,
                  ctfp_format(&sheet->arena, "%s%s%s", name, *name ? "." : "",
                              printable(sheet, member->name ? member->name : "")));
    }
}

static void add_field(struct sheet *sheet, const struct ctfp_field *field, const char *name)
{
    if (!field)
        return;
    align(sheet, field->align);
    const struct ctfp_field *option = header_option(sheet, field);
    uint64_t bits = ctfp_field_end(field, 0);
    if (option) {
        add_field(sheet, option, option->kind == CTFP_STRUCT ? "" : name);
    } else if (field->role == CTFP_ROLE_PADDING) {
        add_padding(sheet, bits);
    } else if (field->kind == CTFP_STRUCT) {
        add_members(sheet, field, name);
    } else if (bits == CTFP_VARIABLE_SIZE) {
        end_run(sheet, ends_on_byte(field) ? 8 : 1);
        ctfp_print(&sheet->page, "    %s, of varying size: %s.\n", name, kind_of(sheet, field));
    } else if (field->kind == CTFP_ARRAY && bits && field->role == CTFP_ROLE_NONE &&
               field->form != CTFP_FORM_BLOB) {
        add_array(sheet, field, name);
    } else {
        add_box(sheet, field, bits, name, describe(sheet, field));
    }
}

static void draw_event(struct sheet *sheet, const struct ctfp_event_class *event)
{
    const struct ctfp_stream_class *stream = event->stream;
    ctfp_print(&sheet->page, "\nEvent %s, id %" PRIu64 "\n", printable(sheet, event->name),
               event->id);
    sheet->event = event;
    add_field(sheet, stream->event_header, "");
    add_field(sheet, stream->event_context, "");
    add_field(sheet, event->context, "");
    add_field(sheet, event->payload, "");
    end_run(sheet, 1);
}

static void draw_stream(struct sheet *sheet, const struct ctfp_stream_class *stream)
{
    ctfp_print(&sheet->page, "\nThe start of a packet of stream %" PRIu64 "\n", stream->id);
    sheet->event = NULL;
    sheet->start_align = UINT32_MAX;
    add_field(sheet, sheet->model->packet_header, "");
    add_field(sheet, stream->packet_context, "");
    end_run(sheet, 1);
    ctfp_print(&sheet->page, "    The events follow.%s\n",
               sheet->model->has_crc_trailer
                   ? " The packet's last four bytes are the CRC-32 of all its others."
                   : "");
    for (size_t i = 0; i < stream->event_count; i++)
        draw_event(sheet, &stream->events[i]);
}

static void draw(void *context)
{
    struct sheet *sheet = context;
    const char *end = sheet->model->big_endian ? "highest" : "lowest";
    sheet->page.arena = &sheet->arena;
    ctfp_print(&sheet->page,
               "Bits are drawn from left to right as they are sent: each byte fills from its %s "
               "bit,\nand a field's %s bit comes first. Each drawing counts from its own bit 0.\n",
               end, end);
    for (size_t i = 0; i < sheet->model->stream_count; i++)
        draw_stream(sheet, &sheet->model->streams[i]);
}

bool ctfp_write_layout(const struct ctfp_model *model, ctfp_write_handler *write, void *context,
                       struct ctfp_message *error)
{
    struct sheet sheet = {.model = model};
    bool good =
        (ctfp_arena_try(&sheet.arena, draw, &sheet) || ctfp_fail_memory(error)) &&
        (write(context, sheet.page.text, sheet.page.size) || ctfp_fail_errno(error, "the output"));
    ctfp_arena_free(&sheet.arena);
    return good;
}
