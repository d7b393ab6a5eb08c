#include "reader/job.h"

#include <stdlib.h>

/* What goes through the filter and the consumer at a time, and so should stay in the cache. */
enum {
    PACKED_BYTES = 12 << 10,
    DECODED_EVENTS = 512,
};

/* Some packets' events, which are packed; or else some of one packet's, which the decoder has. */
struct events {
    size_t first_packet, packet_count;
    uint32_t ends[CTFP_MOST_LISTED];
    const struct ctfp_record *records; /* NULL if they are packed */
};

static struct ctfp_batch batch_at(const struct ctfp_batches *batches, size_t index,
                                  struct ctfp_origin origin)
{
    const struct ctfp_batch_entry *entry = ctfp_batch_entry(batches, index);
    const uint64_t *values = CTFP_ITEMS(batches->values, uint64_t);
    origin.packet_context = values + entry->context;
    return (struct ctfp_batch){CTFP_ITEMS(batches->records, struct ctfp_record) + entry->first,
                               entry->count, values, origin, entry->is_consumed};
}

void ctfp_batches_free(struct ctfp_batches *batches)
{
    ctfp_buffer_free(&batches->entries);
    ctfp_buffer_free(&batches->records);
    ctfp_buffer_free(&batches->values);
}

static void clear(struct ctfp_batches *batches)
{
    batches->entries.size = batches->records.size = batches->values.size = 0;
}

void ctfp_job_free(struct ctfp_job *job)
{
    ctfp_buffer_free(&job->chunk.bytes);
    ctfp_buffer_free(&job->chunk.packets);
    ctfp_selection_free(&job->selection);
    ctfp_batches_free(&job->batches);
    ctfp_decoder_free(&job->decoder);
    ctfp_packed_free(&job->packed);
    ctfp_batches_free(&job->scratch);
    ctfp_buffer_free(&job->indexes);
    free(job);
}

static const struct ctfp_content *packet_at(const struct ctfp_job *job, size_t index)
{
    return CTFP_ITEMS(job->chunk.packets, struct ctfp_content) + index;
}

/* Those that follow each other have their values in one piece. */
static bool copy_rows(const struct ctfp_decoder *decoder, const struct events *events,
                      const uint32_t *indexes, size_t count, struct ctfp_batches *out)
{
    const struct ctfp_record *records = events->records;
    for (size_t i = 0, end; i < count; i = end) {
        for (end = i + 1; end < count && indexes[end] == indexes[end - 1] + 1;)
            end++;
        size_t after = indexes[end - 1] + 1U;
        uint32_t from = records[indexes[i]].first_value;
        size_t to = after < events->ends[0] ? records[after].first_value
                                            : CTFP_ITEM_COUNT(decoder->values, uint64_t);
        uint32_t shift = (uint32_t)CTFP_ITEM_COUNT(out->values, uint64_t) - from;
        size_t first = CTFP_ITEM_COUNT(out->records, struct ctfp_record);
        if (!ctfp_buffer_append(&out->records, records + indexes[i], (end - i) * sizeof *records) ||
            !ctfp_buffer_append(&out->values, ctfp_decoder_values(decoder) + from,
                                (to - from) * sizeof(uint64_t)))
            return false;
        for (size_t k = 0; k < end - i; k++)
            CTFP_ITEMS(out->records, struct ctfp_record)[first + k].first_value += shift;
    }
    return true;
}

/*
 * Adds a batch of the chosen events of one of the packets, if it has any. One that `is_bare` has no
 * values, and so can be of all the packets up to that one.
 */
static bool add_batch(struct ctfp_job *job, const struct events *events, size_t index,
                      const struct ctfp_bitmap *chosen, struct ctfp_batches *out, bool is_bare)
{
    const struct ctfp_selection *selection = &job->selection;
    uint32_t *indexes = CTFP_ITEMS(job->indexes, uint32_t);
    size_t first = index && !is_bare ? events->ends[index - 1] : 0;
    size_t count = ctfp_bitmap_list(chosen, first, events->ends[index], indexes);
    if (count == 0)
        return true;
    struct ctfp_batch_entry entry = {
        .packet = (uint32_t)(events->first_packet + index),
        .first = (uint32_t)CTFP_ITEM_COUNT(out->records, struct ctfp_record),
        .count = (uint32_t)count,
        .context = (uint32_t)CTFP_ITEM_COUNT(out->values, uint64_t),
        .is_consumed = job->consumer && out == &job->batches,
        .is_filtered = selection->is_exact,
    };
    for (size_t i = 0; selection->filter->is_left_out && i < count; i++)
        entry.is_filtered &= ctfp_bitmap_has(&selection->matches, indexes[i]);

    struct ctfp_decoder *decoder = &job->decoder;
    const struct ctfp_content *packet = packet_at(job, entry.packet);
    struct ctfp_buffer *values = is_bare ? NULL : &out->values;
    if (!events->records && values)
        ctfp_decode_context(decoder, job->chunk.bytes.data + packet->offset, packet->size,
                            job->chunk.key.stream);
    size_t context_count = values ? decoder->context_end - decoder->context_first : 0;
    return decoder->fault.kind == CTFP_FAULT_NONE &&
           ctfp_buffer_append(&out->entries, &entry, sizeof entry) &&
           ctfp_buffer_append(&out->values, ctfp_decoder_values(decoder) + decoder->context_first,
                              context_count * sizeof(uint64_t)) &&
           (events->records
                ? copy_rows(decoder, events, indexes, count, out)
                : ctfp_packed_unpack(&job->packed, indexes, count, &out->records, values));
}

/* Those of one of the packets. The decoder's own rows will do if they all match. */
static bool gather_matches(struct ctfp_job *job, const struct events *events, size_t index,
                           struct ctfp_batch *batch)
{
    const struct ctfp_bitmap *matches = &job->selection.matches;
    *batch = (struct ctfp_batch){.origin = job->origin};
    if (events->records && ctfp_bitmap_size(matches) == events->ends[0]) {
        batch->records = events->records;
        batch->count = events->ends[0];
        batch->values = ctfp_decoder_values(&job->decoder);
        batch->origin.packet_context = batch->values + job->decoder.context_first;
        return true;
    }
    clear(&job->scratch);
    if (!add_batch(job, events, index, matches, &job->scratch, false))
        return false;
    if (ctfp_batch_count(&job->scratch))
        *batch = batch_at(&job->scratch, 0, job->origin);
    return true;
}

static bool consume(struct ctfp_job *job, const struct events *events, size_t *result_size)
{
    const struct ctfp_consumer *consumer = job->consumer;
    job->has_declined = !job->selection.is_exact;
    if (job->has_declined)
        return false;
    if (!events->records && consumer->add_packed &&
        consumer->add_packed(job->result, &job->packed)) {
        *result_size = consumer->size ? consumer->size(job->result) : 0;
        return true;
    }
    for (size_t i = 0; i < events->packet_count && *result_size <= job->room; i++) {
        struct ctfp_batch batch;
        if (!gather_matches(job, events, i, &batch))
            return false;
        if (batch.count == 0)
            continue;
        *result_size = consumer->add(job->result, &batch);
        job->has_declined = *result_size == SIZE_MAX;
    }
    return *result_size <= job->room;
}

static bool take_events(struct ctfp_job *job, const struct events *events, size_t *result_size)
{
    struct ctfp_selection *selection = &job->selection;
    size_t count = events->ends[events->packet_count - 1];
    bool wants_groups = job->consumer && job->consumer->add_packed;
    if (count == 0)
        return true;
    if (!ctfp_buffer_reserve(&job->indexes, count * sizeof(uint32_t)) ||
        !(events->records ? ctfp_select_rows(selection, events->records, count)
                          : ctfp_select_packed(selection, &job->packed, wants_groups)) ||
        (job->consumer && !consume(job, events, result_size)))
        return false;

    if (selection->filter->has_last && selection->is_exact)
        job->matches += ctfp_bitmap_size(&selection->matches);
    struct ctfp_batches *batches = &job->batches;
    ctfp_select_needed(selection, job->consumer, events->ends, events->packet_count);
    if (job->consumer && job->consumer->keep)
        job->consumer->keep(job->result, &selection->matches, &selection->needed);
    bool is_bare = job->consumer && !job->consumer->keep && !events->records &&
                   !selection->has_keys && !selection->filter->expression_count;
    for (size_t i = is_bare ? events->packet_count - 1 : 0; i < events->packet_count; i++)
        if (!add_batch(job, events, i, &selection->needed, batches, is_bare))
            return false;
    job->used = batches->records.size + batches->values.size + *result_size;
    return job->used <= job->room;
}

/* So many more events, whose times rise. False if they do not follow on from those before. */
static bool note_times(struct ctfp_job *job, size_t count, uint64_t first, uint64_t last)
{
    bool is_in_order = first >= job->last_cycles;
    job->first_cycles = job->events ? job->first_cycles : first;
    job->last_cycles = job->clock = last;
    job->events += count;
    return is_in_order;
}

/* Lists enough packets for some hundreds of events; or none, if one needs the decoder. */
static void list_packets(struct ctfp_job *job, struct events *events)
{
    struct ctfp_packed *packed = &job->packed;
    const struct ctfp_content *packets = packet_at(job, events->first_packet);
    size_t left = CTFP_ITEM_COUNT(job->chunk.packets, struct ctfp_content) - events->first_packet;
    size_t count = 0;
    for (size_t bytes = 0; count < CTFP_MIN(left, (size_t)CTFP_MOST_LISTED) &&
                           (bytes < PACKED_BYTES || count % CTFP_PACKETS_IN_STEP);)
        bytes += packets[count++].size;
    ctfp_packed_start(packed, packed->plan, job->chunk.bytes.data);
    events->packet_count = ctfp_packed_list(packed, packets, count, events->ends) ? count : 0;
}

static bool take_listed(struct ctfp_job *job, const struct events *events, size_t *result_size)
{
    const struct ctfp_packed_event *listed = job->packed.events;
    for (size_t i = 0, first = 0; i < events->packet_count; first = events->ends[i++]) {
        job->clock = packet_at(job, events->first_packet + i)->begin;
        if (first < events->ends[i] &&
            !note_times(job, events->ends[i] - first, listed[first].cycles,
                        listed[events->ends[i] - 1].cycles))
            return false;
    }
    return take_events(job, events, result_size);
}

static bool decode_packet(struct ctfp_job *job, size_t index, size_t *result_size)
{
    struct ctfp_decoder *decoder = &job->decoder;
    const struct ctfp_content *packet = packet_at(job, index);
    if (!ctfp_chunk_open(&job->chunk, packet, decoder))
        return false;
    job->clock = decoder->clock;

    struct ctfp_record records[DECODED_EVENTS];
    struct events events = {index, 1, .records = records};
    while (!ctfp_decode_is_done(decoder)) {
        size_t count = ctfp_decode_events(decoder, records, DECODED_EVENTS);
        events.ends[0] = (uint32_t)count;
        if (decoder->fall || decoder->fault.kind != CTFP_FAULT_NONE ||
            (count && !note_times(job, count, records->cycles, records[count - 1].cycles)) ||
            !take_events(job, &events, result_size))
            return false;
    }
    /* Else a narrow end might be of the period before. */
    return decoder->clock >= packet->begin;
}

/* Returns how many packets came out right. If that is not all, the result may be spoilt. */
static size_t take_packets(struct ctfp_job *job, size_t count)
{
    const struct ctfp_stream_class *stream = job->chunk.key.stream;
    job->packed.plan = &job->decoder.plan->streams[stream - stream->model->streams];
    job->packed.origin = &job->origin;
    job->decoder.fault.kind = CTFP_FAULT_NONE;
    job->events = job->matches = job->last_cycles = job->used = 0;
    clear(&job->batches);

    size_t done = 0, result_size = 0;
    for (struct events events; done < count && !ctfp_may_hide_padding(stream);
         done += events.packet_count) {
        events.first_packet = done;
        events.records = NULL;
        list_packets(job, &events);
        if (events.packet_count == 0)
            break;
        if (!take_listed(job, &events, &result_size))
            return done;
    }
    while (done < count && decode_packet(job, done, &result_size))
        done++;
    return done;
}

/* Nothing can be taken out of a result, so it starts again and stops short of the trouble. */
void ctfp_job_run(void *context)
{
    struct ctfp_job *job = context;
    struct ctfp_chunk *chunk = &job->chunk;
    uint64_t until = chunk->until;
    for (;;) {
        ctfp_chunk_frame(chunk, &job->decoder);
        size_t count = CTFP_ITEM_COUNT(chunk->packets, struct ctfp_content);
        size_t good = take_packets(job, count);
        if (good == count)
            break;
        bool can_restart =
            !job->consumer || job->consumer->start(job->consumer->context, &job->result);
        if (job->consumer && (job->has_declined || !can_restart))
            job->consumer = NULL;
        else
            chunk->until = chunk->from + packet_at(job, good)->offset;
    }
    chunk->until = until;
}
