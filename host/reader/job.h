/*
 * The one kind of job: it frames a chunk, lists its events, filters them, and runs the consumer.
 * What is left for the reader's own thread comes out as batches.
 *
 * A job decides nothing. Its chunk ends before anything that there could be a report about.
 */
#ifndef CTFP_READER_JOB_H
#define CTFP_READER_JOB_H

#include "base/pool.h"
#include "framing/chunk.h"
#include "query/selection.h"

/* Batches that own what they point to. */
struct ctfp_batches {
    struct ctfp_buffer entries, records, values;
};

struct ctfp_batch_entry {
    uint32_t packet; /* among the chunk's */
    uint32_t first, count, context;
    bool is_consumed, is_filtered;
};

static inline size_t ctfp_batch_count(const struct ctfp_batches *batches)
{
    return CTFP_ITEM_COUNT(batches->entries, struct ctfp_batch_entry);
}

static inline struct ctfp_batch_entry *ctfp_batch_entry(const struct ctfp_batches *batches,
                                                        size_t index)
{
    return CTFP_ITEMS(batches->entries, struct ctfp_batch_entry) + index;
}

void ctfp_batches_free(struct ctfp_batches *batches);

struct ctfp_job {
    struct ctfp_job *next; /* of its file, or among the spare */
    struct ctfp_task task;

    struct ctfp_chunk chunk;
    struct ctfp_origin origin;
    struct ctfp_selection selection;
    const struct ctfp_consumer *consumer; /* may be NULL */
    size_t room;                          /* for the batches and the result, in bytes */

    struct ctfp_batches batches;
    void *result;
    size_t used;              /* of the room */
    bool has_declined;        /* the consumer wants these events in order, and has not had them */
    uint64_t events, matches; /* the second counts only those that are certain */
    uint64_t first_cycles, last_cycles;
    uint64_t clock; /* as the last packet leaves it */

    struct ctfp_decoder decoder;
    struct ctfp_packed packed;
    struct ctfp_batches scratch;
    struct ctfp_buffer indexes;
};

/* Takes a struct ctfp_job, whose decoder is for its stream and whose result has been started. */
void ctfp_job_run(void *context);

/* But for its result. */
void ctfp_job_free(struct ctfp_job *job);

#endif
