/* Counts the events of each class, on the reader's threads. */
#include <stdlib.h>

#include "trace/reader.h"

struct counting {
    size_t class_count;
    uint64_t *by_thread[CTFP_MOST_THREADS]; /* each made by its own, when first needed */
};

static void add_slice(uint64_t *counts, const struct ctfp_slice *slice)
{
    const struct ctfp_record *records = slice->records;
    for (size_t i = 0, count = slice->count; i < count; i++)
        counts[records[i].event->index]++;
}

static bool absorb(void *context, unsigned thread, const struct ctfp_slice *slice)
{
    struct counting *counting = context;
    uint64_t **counts = &counting->by_thread[thread];
    if (!*counts)
        *counts = calloc(counting->class_count, sizeof **counts);
    if (*counts)
        add_slice(*counts, slice);
    return *counts;
}

bool ctfp_reader_count_all(ctfp_reader *reader, uint64_t *counts, ctfp_loss_handler *on_loss,
                           void *context)
{
    struct counting counting = {.class_count = ctfp_reader_class_count(reader)};
    ctfp_reader_absorb(reader, (struct ctfp_absorber){absorb, &counting});
    struct ctfp_slice slice;
    enum ctfp_item item;
    while ((item = ctfp_reader_next_slice(reader, &slice)) > CTFP_END) {
        if (item == CTFP_EVENT && !slice.is_absorbed)
            add_slice(counts, &slice);
        else if (item == CTFP_LOSS && on_loss)
            on_loss(context, ctfp_reader_loss(reader));
    }
    ctfp_reader_absorb(reader, (struct ctfp_absorber){0});

    for (size_t thread = 0; thread < CTFP_MOST_THREADS; thread++) {
        for (size_t i = 0; counting.by_thread[thread] && i < counting.class_count; i++)
            counts[i] += counting.by_thread[thread][i];
        free(counting.by_thread[thread]);
    }
    return item == CTFP_END;
}
