#include <ctfprobe/schema.h>

#include "reader/reader.h"

const ctfp_class *ctfp_reader_class(const ctfp_reader *reader, size_t index)
{
    return index < ctfp_reader_class_count(reader)
               ? CTFP_ITEMS(reader->inputs.classes, const ctfp_class *)[index]
               : NULL;
}

uint64_t ctfp_class_id(const ctfp_class *event)
{
    return event->id;
}

uint64_t ctfp_class_stream(const ctfp_class *event)
{
    return event->stream->id;
}

const ctfp_field *ctfp_class_scope(const ctfp_class *event, enum ctfp_scope scope)
{
    return scope <= CTFP_SCOPE_PAYLOAD ? ctfp_scope_of(event, scope) : NULL;
}

const ctfp_clock *ctfp_class_clock(const ctfp_class *event)
{
    return event->stream->clock;
}

const char *ctfp_class_env(const ctfp_class *event, size_t index, const char **text,
                           int64_t *number)
{
    const struct ctfp_model *model = event->stream->model;
    struct ctfp_env_entry entry =
        index < model->env_count ? model->env[index] : (struct ctfp_env_entry){0};
    *text = entry.text;
    *number = entry.number;
    return entry.name;
}

const char *ctfp_clock_name(const ctfp_clock *clock)
{
    return clock->name;
}

uint64_t ctfp_clock_frequency(const ctfp_clock *clock)
{
    return clock->frequency;
}

bool ctfp_clock_offset(const ctfp_clock *clock, struct ctfp_time *offset)
{
    *offset = ctfp_clock_time(clock, 0);
    return clock->is_absolute;
}

static const ctfp_field *content_of(const ctfp_field *field)
{
    while (field->form == CTFP_FORM_OPTIONAL)
        field = field->children;
    return field;
}

const char *ctfp_field_name(const ctfp_field *field)
{
    return ctfp_value_name((ctfp_value){{field}});
}

enum ctfp_kind ctfp_field_value_kind(const ctfp_field *field)
{
    return ctfp_value_kind((ctfp_value){{content_of(field)}});
}

unsigned ctfp_field_bits(const ctfp_field *field)
{
    return content_of(field)->bits;
}

bool ctfp_field_is_framing(const ctfp_field *field)
{
    return ctfp_is_framing(field);
}

unsigned ctfp_field_base(const ctfp_field *field)
{
    return content_of(field)->kind == CTFP_INTEGER ? content_of(field)->base : 0;
}

const ctfp_field *ctfp_field_child(const ctfp_field *field, size_t index)
{
    field = content_of(field);
    for (size_t i = 0; field->kind >= CTFP_STRUCT && i < field->child_count; i++)
        if (field->children[i].role != CTFP_ROLE_PADDING && index-- == 0)
            return &field->children[i];
    return NULL;
}

bool ctfp_field_length(const ctfp_field *field, uint64_t *length)
{
    field = content_of(field);
    bool is_fixed = field->kind == CTFP_ARRAY && !field->key;
    *length = is_fixed ? field->length : 0;
    return is_fixed;
}

const char *ctfp_field_range(const ctfp_field *field, size_t index, uint64_t *low, uint64_t *high)
{
    const struct ctfp_enumeration *enumeration = content_of(field)->enumeration;
    if (!enumeration || index >= enumeration->ranges.count)
        return NULL;
    const struct ctfp_range *range = &enumeration->ranges.items[index];
    *low = range->low;
    *high = range->high;
    return enumeration->labels[range->index];
}

struct ctfp_handle {
    size_t count;
    struct ctfp_path paths[]; /* by class index */
};

struct request {
    ctfp_reader *reader;
    const char *name;
    const ctfp_handle *found;
};

static void find_paths(void *context)
{
    struct request *request = context;
    const struct ctfp_catalog *catalog = &request->reader->catalog;
    struct ctfp_arena *arena = &request->reader->inputs.arena;
    ctfp_handle *handle =
        ctfp_arena_alloc(arena, 1, sizeof *handle + catalog->count * sizeof *handle->paths);
    for (; handle->count < catalog->count; handle->count++) {
        handle->paths[handle->count] =
            ctfp_path_find(arena, catalog->classes[handle->count], request->name, NULL);
        request->found = handle->paths[handle->count].field ? handle : request->found;
    }
}

const ctfp_handle *ctfp_reader_handle(ctfp_reader *reader, const char *name)
{
    struct request request = {reader, name, NULL};
    ctfp_reader_seal(reader);
    return ctfp_arena_try(&reader->inputs.arena, find_paths, &request) ? request.found : NULL;
}

ctfp_value ctfp_event_field(const ctfp_event *event, const ctfp_handle *handle)
{
    size_t index = event->class->index;
    const struct ctfp_path *path = index < handle->count ? &handle->paths[index] : NULL;
    const uint64_t *values = path && path->field ? ctfp_path_follow(path, event) : NULL;
    return ctfp_make_value(values ? path->field : NULL, values);
}
