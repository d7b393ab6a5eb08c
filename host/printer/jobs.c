/* Jobs print the bodies of their events, and the reader's thread puts them into their lines. */
#include <stdlib.h>

#include "printer/printer.h"

enum {
    MOST_AT_ONCE = 1 << 20, /* bytes that columns may take */
    SPARSE = 8,             /* fewer matches than one in so many are quicker as rows */
};

struct result {
    struct ctfp_buffer records; /* as ctfp_record_body() reads them */
    struct ctfp_buffer text;
    struct ctfp_origin origin;
    struct ctfp_buffer rows, values; /* for events that columns do not suit */
    struct ctfp_print print;
};

static bool start(void *context, void **place)
{
    ctfp_printer *printer = context;
    struct result *result = *place = *place ? *place : calloc(1, sizeof *result);
    if (!result)
        return false;
    result->records.size = result->text.size = 0;
    result->print.state = printer->print.state;
    result->print.catalog = printer->print.catalog;
    result->print.prepared = printer->print.prepared;
    result->print.prepare = printer->print.prepare;
    result->print.printer = printer;
    ctfp_out_start_keeping(&result->print.out, printer->print.out.flags, &result->text);
    return true;
}

static size_t text_size(const struct result *result)
{
    return result->text.size + (size_t)(result->print.out.at - result->print.out.start);
}

static size_t size_of(const void *context)
{
    const struct result *result = context;
    return result->records.size + text_size(result);
}

/* Room for so many more; NULL if memory is short. */
static struct ctfp_record *next_records(struct result *result, size_t count)
{
    return ctfp_buffer_reserve(&result->records, count * sizeof(struct ctfp_record))
               ? (void *)(result->records.data + result->records.size)
               : NULL;
}

static struct ctfp_record print_row(struct result *result, const struct ctfp_body *body,
                                    const struct ctfp_batch *batch, size_t index)
{
    struct ctfp_event event = ctfp_batch_event(batch, index);
    size_t first = text_size(result);
    if (body->steps)
        result->print.out.at = ctfp_put_body(&result->print.out, result->print.out.at, body,
                                             event.values, event.origin);
    else
        result->print.printer->format->print_body(&result->print, body, &event);
    return ctfp_record_of_body(event.class, event.cycles, first, text_size(result) - first);
}

static size_t add(void *context, const struct ctfp_batch *batch)
{
    struct result *result = context;
    struct ctfp_record *records = next_records(result, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        const struct ctfp_body *body = ctfp_prepared(&result->print, batch->records[i].event);
        if (!records || !body || body->needs_order)
            return SIZE_MAX;
        records[i] = print_row(result, body, batch, i);
    }
    result->records.size += batch->count * sizeof *records;
    result->origin = batch->origin;
    return result->print.out.error ? SIZE_MAX : size_of(result);
}

/* These two put each record at its event's index. */
static bool print_rows(struct result *result, const struct ctfp_body *body,
                       const struct ctfp_block *block, struct ctfp_record *records)
{
    result->rows.size = result->values.size = 0;
    if (!ctfp_packed_unpack(block->packed, block->members, block->count, &result->rows,
                            &result->values))
        return false;
    struct ctfp_batch batch = {CTFP_ITEMS(result->rows, struct ctfp_record), block->count,
                               CTFP_ITEMS(result->values, uint64_t), result->origin, false};
    for (size_t i = 0; i < block->count; i++)
        records[block->members[i]] = print_row(result, body, &batch, i);
    ctfp_out_flush(&result->print.out);
    return !result->print.out.error;
}

static bool print_columns(struct result *result, const struct ctfp_body *body,
                          struct ctfp_block *block, struct ctfp_record *records)
{
    size_t room = ctfp_template_room(body->steps), count = block->count;
    if (!room || !ctfp_buffer_reserve(&result->text, count * room))
        return false;
    char *const text = (char *)result->text.data, *ends[CTFP_COLUMN_LENGTH];
    size_t first = result->text.size;
    if (!ctfp_template_put_columns(body->steps, block, text + first, room, ends))
        return false;
    const struct ctfp_packed_event *events = block->packed->events;
    const struct ctfp_event_class *class = block->shortcut->event;
    const uint32_t *members = block->members;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, first += room) {
        size_t index = members[i], size = (size_t)(ends[i] - (text + first));
        records[index] = ctfp_record_of_body(class, events[index].cycles, first, size);
    }
    result->text.size = first;
    return true;
}

/* How many events the groups have; 0 if they are better taken as rows. */
static size_t count_suited(struct result *result, const struct ctfp_packed *packed)
{
    size_t count = 0, size = 0;
    for (size_t i = 0; i < packed->group_count; i++) {
        const struct ctfp_event_group *group = &packed->groups[i];
        if (group->count == 0)
            continue;
        const struct ctfp_body *body = ctfp_prepared(&result->print, group->shortcut->event);
        if (!body || !body->steps || body->packet_context || body->needs_order)
            return 0;
        count += group->count;
        size += group->count * ctfp_template_room(body->steps);
    }
    return size <= MOST_AT_ONCE && count >= packed->count / SPARSE ? count : 0;
}

static bool add_packed(void *context, struct ctfp_packed *packed)
{
    struct result *result = context;
    size_t count = count_suited(result, packed);
    struct ctfp_record *records = count ? next_records(result, packed->count) : NULL;
    if (!records)
        return false;
    if (count < packed->count)
        memset(records, 0, packed->count * sizeof *records);
    result->origin = *packed->origin;
    ctfp_out_flush(&result->print.out);
    ctfp_packed_sort(packed);

    struct ctfp_block block;
    for (const struct ctfp_event_group *group = packed->groups;
         group < packed->groups + packed->group_count; group++) {
        for (size_t first = 0; first < group->count; first += block.count) {
            const struct ctfp_body *body = ctfp_prepared(&result->print, group->shortcut->event);
            ctfp_block_start(&block, packed, group, first);
            if (!print_columns(result, body, &block, records) &&
                !print_rows(result, body, &block, records))
                return false;
        }
    }
    for (size_t i = 0, kept = 0; count < packed->count && i < packed->count; i++) {
        records[kept] = records[i];
        kept += records[i].event != NULL;
    }
    result->records.size += count * sizeof *records;
    return true;
}

static bool commit(void *context, void *given)
{
    struct ctfp_print *print = &((ctfp_printer *)context)->print;
    struct result *result = given;
    ctfp_out_flush(&result->print.out);
    if (result->print.out.error || !ctfp_buffer_reserve(&result->text, CTFP_BODY_PIECE))
        return false;
    struct ctfp_batch batch = {CTFP_ITEMS(result->records, struct ctfp_record),
                               CTFP_ITEM_COUNT(result->records, struct ctfp_record),
                               .origin = result->origin};
    print->bodies = (const char *)result->text.data;
    if (batch.count && !print->out.error)
        print->printer->format->print(print, &batch);
    print->bodies = NULL;
    return true;
}

static void release(void *context)
{
    struct result *result = context;
    ctfp_buffer_free(&result->records);
    ctfp_buffer_free(&result->text);
    ctfp_buffer_free(&result->rows);
    ctfp_buffer_free(&result->values);
    free(result);
}

struct ctfp_consumer ctfp_printing_consumer(ctfp_printer *printer)
{
    return (struct ctfp_consumer){.context = printer,
                                  .needs_order = true,
                                  .start = start,
                                  .add_packed = add_packed,
                                  .add = add,
                                  .commit = commit,
                                  .release = release,
                                  .size = size_of};
}
