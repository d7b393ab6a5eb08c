/* Counts the events of each class. */
#include <stdlib.h>

#include "reader/reader.h"

struct counting {
    size_t class_count;
    uint64_t *counts;
    ctfp_loss_handler *on_loss;
    void *context;
};

static bool start(void *context, void **counts)
{
    size_t size = ((const struct counting *)context)->class_count * sizeof(uint64_t);
    *counts = *counts ? *counts : malloc(size + 1);
    return *counts && memset(*counts, 0, size);
}

static bool add_packed(void *result, struct ctfp_packed *packed)
{
    uint64_t *counts = result;
    for (size_t i = 0; i < packed->group_count; i++)
        counts[packed->groups[i].shortcut->event->index] += packed->groups[i].count;
    return true;
}

static size_t add(void *result, const struct ctfp_batch *batch)
{
    uint64_t *counts = result;
    const struct ctfp_record *records = batch->records;
    for (size_t i = 0, count = batch->count; i < count; i++)
        counts[records[i].event->index]++;
    return 0;
}

static bool commit(void *context, void *result)
{
    const struct counting *counting = context;
    for (size_t i = 0; i < counting->class_count; i++)
        counting->counts[i] += ((const uint64_t *)result)[i];
    return true;
}

static bool take(void *context, const struct ctfp_batch *batch)
{
    if (!batch->is_consumed)
        add(((const struct counting *)context)->counts, batch);
    return true;
}

static bool take_loss(void *context, const struct ctfp_loss *loss)
{
    const struct counting *counting = context;
    if (counting->on_loss)
        counting->on_loss(counting->context, loss);
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through `counting` */
bool ctfp_reader_count_all(ctfp_reader *reader, uint64_t *counts, ctfp_loss_handler *on_loss,
                           void *context)
{
    struct counting counting = {ctfp_reader_class_count(reader), counts, on_loss, context};
    struct ctfp_consumer consumer = {.context = &counting,
                                     .start = start,
                                     .add_packed = add_packed,
                                     .add = add,
                                     .commit = commit,
                                     .release = free};
    return ctfp_reader_drain(reader, &(struct ctfp_taker){&counting, take, take_loss}, &consumer);
}
