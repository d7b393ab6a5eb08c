/* Hands columns over as the structures of Arrow's C data interface. */
#include <stdlib.h>

#include "binding/column.h"

/* The type of a dictionary's values. */
static const struct ctfp_arrow_column text_column = {.name = "", .format = "u"};

/* A consumer may move a child out, so each has an allocation of its own. */
static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    if (schema->dictionary && schema->dictionary->release)
        schema->dictionary->release(schema->dictionary);
    free(schema->private_data);
    schema->release = NULL;
}

bool ctfp_arrow_describe(const struct ctfp_arrow_column *column, struct ArrowSchema *schema)
{
    size_t count = column->child_count, name_size = strlen(column->name) + 1,
           format_size = strlen(column->format) + 1;
    struct ArrowSchema *children =
        calloc(1, (count + 1) * (sizeof *children + sizeof(void *)) + name_size + format_size);
    *schema = (struct ArrowSchema){0};
    if (!children)
        return false;
    struct ArrowSchema **pointers = (struct ArrowSchema **)(children + count + 1);
    char *texts = (char *)(pointers + count);
    *schema = (struct ArrowSchema){.format = memcpy(texts + name_size, column->format, format_size),
                                   .name = memcpy(texts, column->name, name_size),
                                   .flags = ARROW_FLAG_NULLABLE,
                                   .n_children = (int64_t)count,
                                   .children = pointers,
                                   .release = release_schema,
                                   .private_data = children};
    bool good = !column->dictionary ||
                ctfp_arrow_describe(&text_column, schema->dictionary = &children[count]);
    for (size_t i = 0; i < count; i++)
        good &= ctfp_arrow_describe(&column->children[i], pointers[i] = &children[i]);
    if (!good)
        release_schema(schema);
    return good;
}

struct owner {
    const void *buffers[3];
    struct ArrowArray dictionary, children[];
};

static void release_array(struct ArrowArray *array)
{
    struct owner *owner = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
    if (owner->dictionary.release)
        owner->dictionary.release(&owner->dictionary);
    for (size_t i = 0; i < CTFP_COUNT(owner->buffers); i++)
        free((void *)owner->buffers[i]);
    free(owner);
    array->release = NULL;
}

/* The next array is likely to be about as long, and so need not be moved as it grows. */
static const void *take_over(struct ctfp_buffer *buffer)
{
    struct ctfp_buffer full = *buffer;
    *buffer = (struct ctfp_buffer){0};
    if (full.size)
        ctfp_buffer_reserve(buffer, full.size + full.size / 8);
    return full.data;
}

static bool export_labels(const struct ctfp_arrow_dictionary *dictionary, struct ArrowArray *array)
{
    static const struct ctfp_field string = {.kind = CTFP_STRING};
    struct ctfp_arrow_column column = text_column;
    bool good = true;
    for (size_t i = 0; good && i < dictionary->label_count; i++) {
        uint64_t values[CTFP_TEXT_VALUES];
        struct ctfp_text text = {.bytes = dictionary->labels[i],
                                 .length = strlen(dictionary->labels[i])};
        good = ctfp_arrow_add(&column, &string, memcpy(values, &text, sizeof text));
    }
    good = good && ctfp_arrow_export(&column, array);
    ctfp_arrow_column_free(&column);
    return good;
}

bool ctfp_arrow_export(struct ctfp_arrow_column *column, struct ArrowArray *array)
{
    size_t count = column->child_count;
    bool is_null = column->format[0] == 'n', has_data = column->format[0] != '+' && !is_null;
    bool has_offsets = ctfp_arrow_has_offsets(column);
    *array = (struct ArrowArray){0};
    if ((has_offsets && !ctfp_arrow_add_offset(column)) ||
        (has_data && !ctfp_buffer_reserve(&column->data, 0)))
        return false;
    struct owner *owner =
        calloc(1, sizeof *owner + count * (sizeof *owner->children + sizeof(void *)));
    if (!owner)
        return false;
    *array = (struct ArrowArray){.length = (int64_t)column->length,
                                 .null_count = (int64_t)column->null_count,
                                 .n_children = (int64_t)count,
                                 .buffers = owner->buffers,
                                 .children = (struct ArrowArray **)(owner->children + count),
                                 .release = release_array,
                                 .private_data = owner};
    if (column->null_count == 0 || is_null)
        ctfp_buffer_free(&column->validity);
    if (!is_null)
        owner->buffers[array->n_buffers++] = take_over(&column->validity);
    if (has_offsets)
        owner->buffers[array->n_buffers++] = take_over(&column->offsets);
    if (has_data)
        owner->buffers[array->n_buffers++] = take_over(&column->data);
    column->length = column->null_count = 0;
    bool good = !column->dictionary ||
                export_labels(column->dictionary, array->dictionary = &owner->dictionary);
    for (size_t i = 0; i < count; i++)
        good &= ctfp_arrow_export(&column->children[i], array->children[i] = &owner->children[i]);
    if (!good)
        release_array(array);
    return good;
}
