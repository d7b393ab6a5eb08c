/* Builds one of Arrow's arrays from the values of a field. */
#ifndef CTFP_BINDING_COLUMN_H
#define CTFP_BINDING_COLUMN_H

#include <ctfprobe/arrow.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/map.h"
#include "model/field.h"

/* The labels of all the enumerations that share a column, each once. */
struct ctfp_arrow_dictionary {
    const char **labels;
    size_t label_count;
    struct ctfp_map indexes; /* of each label: a uint64_t */
    struct ctfp_translation {
        const struct ctfp_enumeration *enumeration;
        const uint64_t *indexes; /* by its own */
    } * translations;
    size_t translation_count;
};

struct ctfp_arrow_column {
    const char *name;
    const char *format;                       /* Arrow's name for its type */
    size_t width;                             /* of a number, in bytes; else 0 */
    struct ctfp_arrow_dictionary *dictionary; /* if it holds labels, as indexes */
    struct ctfp_arrow_column *children;
    size_t child_count;

    size_t length, null_count;
    struct ctfp_buffer validity; /* empty until there is a null */
    struct ctfp_buffer offsets;  /* where each text or list starts */
    struct ctfp_buffer data;
};

static inline bool ctfp_arrow_has_offsets(const struct ctfp_arrow_column *column)
{
    return column->format[0] == 'u' || (column->format[0] == '+' && column->format[1] == 'l');
}

/* types.c. Those with an arena are for use within ctfp_arena_try(). */

/* Whether it is an enumeration, or an array of them, and so has a second column for its labels. */
bool ctfp_arrow_has_labels(const struct ctfp_field *field);

struct ctfp_arrow_column ctfp_arrow_column_for(struct ctfp_arena *arena, const char *name,
                                               const struct ctfp_field *field, bool of_labels);

/* Lets `column` take the values of `other`'s field too. False if their types differ. */
bool ctfp_arrow_unite(struct ctfp_arena *arena, struct ctfp_arrow_column *column,
                      const struct ctfp_arrow_column *other);

/* An empty column of the same type. It reads nothing that adding to `column` writes. */
struct ctfp_arrow_column ctfp_arrow_column_like(struct ctfp_arena *arena,
                                                const struct ctfp_arrow_column *column);

/* column.c. Those that return false do so if memory is short. */
void ctfp_arrow_column_free(struct ctfp_arrow_column *column);
void ctfp_arrow_clear(struct ctfp_arrow_column *column);

/* What its buffers hold. */
size_t ctfp_arrow_bytes(const struct ctfp_arrow_column *column);

/* No `values` is a null. */
bool ctfp_arrow_add(struct ctfp_arrow_column *column, const struct ctfp_field *field,
                    const uint64_t *values);

/* So many values of a field that takes one word. No `values` are nulls. */
bool ctfp_arrow_add_words(struct ctfp_arrow_column *column, const struct ctfp_field *field,
                          const uint64_t *values, size_t count);

/* Adds all that a column of the same type has. */
bool ctfp_arrow_append(struct ctfp_arrow_column *column, const struct ctfp_arrow_column *more);

/* Adds the offset at which the last text or list ends. */
bool ctfp_arrow_add_offset(struct ctfp_arrow_column *column);

/* export.c. The array takes the column's buffers over, and leaves it empty. */
bool ctfp_arrow_describe(const struct ctfp_arrow_column *column, struct ArrowSchema *schema);
bool ctfp_arrow_export(struct ctfp_arrow_column *column, struct ArrowArray *array);

#endif
