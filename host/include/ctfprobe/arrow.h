/*
 * The events of each name as a table, through Arrow's C interfaces.
 *
 * Its columns are `cycles`, `ns` and `run`; `instance` if there may be several; `salvaged` if
 * salvage is on; and then the fields, named as in csv. Integers and enumerations keep their sign,
 * in 8 to 64 bits. Wider ones are fixed-size binary, lowest byte first. An enumeration's first
 * label is in a dictionary column, NAME.label. Floats are doubles, text is UTF-8 with U+FFFD for
 * what is not, and arrays are lists. What an event lacks is null.
 */
#ifndef CTFPROBE_ARROW_H
#define CTFPROBE_ARROW_H

#include <ctfprobe/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Arrow's specification fixes these structures, and the guards that let other headers have them
 * too. */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE           2
#define ARROW_FLAG_MAP_KEYS_SORTED    4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};
#endif

typedef struct ctfp_tables ctfp_tables;

/*
 * The table of one name; or, if that is NULL, those of all that the filters let through, which one
 * reading then fills. To pass other events quickly, select the name first. Use the reader for
 * nothing else until they are freed. `on_loss` may be NULL.
 *
 * NULL leaves the reason in the reader, as that no event has the name, or that two that have it
 * give one column different types.
 */
ctfp_tables *ctfp_tables_new(ctfp_reader *reader, const char *name, ctfp_loss_handler *on_loss,
                             void *context);
void ctfp_tables_free(ctfp_tables *tables);

/*
 * Gives a few megabytes of rows, and returns their table's name. Each table comes at least once, if
 * only empty. NULL at the end, or if the reader fails. `schema` may be NULL. It and the array last
 * until their own release.
 */
const char *ctfp_tables_next(ctfp_tables *tables, struct ArrowSchema *schema,
                             struct ArrowArray *array);

/* The same for one name, as a stream. Its release frees the tables. */
bool ctfp_reader_arrow(ctfp_reader *reader, const char *name, ctfp_loss_handler *on_loss,
                       void *context, struct ArrowArrayStream *stream);

/* Whether tables or a stream still have the reader. Any thread may ask. */
bool ctfp_reader_is_lent(const ctfp_reader *reader);

#ifdef __cplusplus
}
#endif

#endif
