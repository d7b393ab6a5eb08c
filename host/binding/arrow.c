/* The calls of <ctfprobe/arrow.h>: they read until a table has enough rows, and hand those over. */
#include <errno.h>
#include <stdlib.h>

#include "binding/tables.h"

/* An array ends soon after it passes the first, or all tables together the second. */
enum {
    ARRAY_BYTES = 2 << 20,
    ALL_BYTES = 32 << 20,
};

static bool is_wanted(const ctfp_tables *tables, size_t index)
{
    const struct ctfp_catalog *catalog = &tables->reader->catalog;
    return tables->only ? strcmp(catalog->classes[index]->name, tables->only) == 0
                        : ctfp_may_appear(catalog, index);
}

static void plan_tables(void *context)
{
    ctfp_tables *tables = context;
    ctfp_reader *reader = tables->reader;
    struct ctfp_arena *arena = &tables->arena;
    const struct ctfp_catalog *catalog = &reader->catalog;
    struct ctfp_row_plan *plans = ctfp_arena_alloc(arena, catalog->count, sizeof *plans);
    struct ctfp_map by_name = {0};
    for (size_t i = 0; i < catalog->count; i++) {
        const struct ctfp_event_class *class = catalog->classes[i];
        if (!is_wanted(tables, i))
            continue;
        struct ctfp_arrow_table *table = ctfp_map_get(&by_name, NULL, class->name);
        if (!table) {
            table = ctfp_arrow_table_new(arena, reader, class->name);
            table->index = tables->count;
            *CTFP_PUSH(arena, tables->items, tables->count) = table;
            ctfp_map_add(&by_name, arena, NULL, class->name, table);
        }
        plans[i].table = table;
        if (!ctfp_arrow_table_widen(arena, table, class, &reader->error))
            return;
    }
    if (tables->only && tables->count == 0) {
        ctfp_fail(&reader->error, NULL, "no event is named '%s'", tables->only);
        ctfp_blame(&reader->error, CTFP_BAD_FILTER);
        return;
    }
    for (size_t i = 0; i < catalog->count; i++)
        if (plans[i].table)
            plans[i] = ctfp_plan_rows(arena, plans[i].table, catalog->classes[i]);
    tables->plans = plans;
}

void ctfp_tables_free(ctfp_tables *tables)
{
    if (!tables)
        return;
    if (tables->consumer.start)
        ctfp_reader_detach(tables->reader);
    for (size_t i = 0; i < tables->count; i++)
        ctfp_arrow_column_free(&tables->items[i]->rows);
    ctfp_arena_free(&tables->arena);
    free(tables);
}

ctfp_tables *ctfp_tables_new(ctfp_reader *reader, const char *name, ctfp_loss_handler *on_loss,
                             void *context)
{
    ctfp_reader_seal(reader);
    if (reader->is_draining)
        ctfp_reader_refuse(reader, "the reader is being read already");
    if (reader->has_failed)
        return NULL;
    ctfp_tables *tables = malloc(sizeof *tables);
    if (tables)
        *tables = (ctfp_tables){reader, on_loss, context, .only = name};
    if (!tables || !ctfp_arena_try(&tables->arena, plan_tables, tables))
        ctfp_fail_memory(&reader->error);
    reader->has_failed = !tables || !tables->plans;
    if (reader->has_failed) {
        ctfp_tables_free(tables);
        return NULL;
    }
    tables->consumer = ctfp_arrow_table_consumer(tables);
    ctfp_reader_attach(reader, &tables->consumer);
    return tables;
}

bool ctfp_reader_is_lent(const ctfp_reader *reader)
{
    return reader->is_draining;
}

static int fail_memory(ctfp_tables *tables)
{
    tables->reader->has_failed = !ctfp_fail_memory(&tables->reader->error);
    tables->has_ended = true;
    tables->flushed = tables->count;
    return ENOMEM;
}

static void read_batch(ctfp_tables *tables)
{
    ctfp_reader *reader = tables->reader;
    struct ctfp_batch batch;
    enum ctfp_item item = reader->has_failed ? CTFP_FAILED : ctfp_reader_next_batch(reader, &batch);
    tables->has_ended = item <= CTFP_END;
    if (item == CTFP_LOSS && tables->on_loss)
        tables->on_loss(tables->context, reader->loss);
    for (size_t i = 0; item == CTFP_EVENT && !batch.is_consumed && i < batch.count; i++) {
        struct ctfp_event event = ctfp_batch_event(&batch, i);
        const struct ctfp_row_plan *plan = &tables->plans[event.class->index];
        if (plan->table && !ctfp_add_row(&plan->table->rows, plan, &event, &tables->second)) {
            fail_memory(tables);
            return;
        }
        tables->unchecked_bits += event.bits + 1;
    }
}

static struct ctfp_arrow_table *find_full(const ctfp_tables *tables)
{
    struct ctfp_arrow_table *largest = NULL;
    size_t most = 0, total = 0;
    for (size_t i = 0; i < tables->count; i++) {
        struct ctfp_arrow_table *table = tables->items[i];
        size_t bytes = table->rows.length ? ctfp_arrow_bytes(&table->rows) : 0;
        if (bytes >= ARRAY_BYTES)
            return table;
        largest = bytes > most ? table : largest;
        most = CTFP_MAX(most, bytes);
        total += bytes;
    }
    return total >= ALL_BYTES ? largest : NULL;
}

/* The table whose rows go next, or NULL. Those before a failure are true, so they come first. */
static struct ctfp_arrow_table *next_table(ctfp_tables *tables)
{
    for (; !tables->has_ended; read_batch(tables)) {
        if (tables->unchecked_bits < CTFP_BITS_BETWEEN_CHECKS)
            continue;
        struct ctfp_arrow_table *full = find_full(tables);
        if (full)
            return full;
        tables->unchecked_bits = 0;
    }
    while (tables->flushed < tables->count) {
        struct ctfp_arrow_table *table = tables->items[tables->flushed++];
        if (table->rows.length || (!table->is_given && !tables->reader->has_failed))
            return table;
    }
    return NULL;
}

const char *ctfp_tables_next(ctfp_tables *tables, struct ArrowSchema *schema,
                             struct ArrowArray *array)
{
    *array = (struct ArrowArray){0};
    struct ctfp_arrow_table *table = next_table(tables);
    if (!table)
        return NULL;
    table->is_given = true;
    if (ctfp_arrow_export(&table->rows, array) &&
        (!schema || ctfp_arrow_describe(&table->rows, schema)))
        return table->name;
    if (array->release)
        array->release(array);
    fail_memory(tables);
    return NULL;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *array)
{
    ctfp_tables *tables = stream->private_data;
    if (ctfp_tables_next(tables, NULL, array) || !tables->reader->has_failed)
        return 0;
    return tables->reader->error.code == CTFP_NO_MEMORY ? ENOMEM : EIO;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    ctfp_tables *tables = stream->private_data;
    return ctfp_arrow_describe(&tables->items[0]->rows, schema) ? 0 : fail_memory(tables);
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    const ctfp_reader *reader = ((const ctfp_tables *)stream->private_data)->reader;
    return reader->has_failed ? reader->error.cause : NULL;
}

static void release(struct ArrowArrayStream *stream)
{
    ctfp_tables *tables = stream->private_data;
    stream->release = NULL;
    ctfp_tables_free(tables);
}

bool ctfp_reader_arrow(ctfp_reader *reader, const char *name, ctfp_loss_handler *on_loss,
                       void *context, struct ArrowArrayStream *stream)
{
    ctfp_tables *tables = ctfp_tables_new(reader, name, on_loss, context);
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error,
                                        tables ? release : NULL, tables};
    return tables;
}
