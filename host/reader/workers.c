#include "reader/workers.h"

#include <stdlib.h>

#include "framing/evidence.h"
#include "reader/demux.h"

enum {
    JOBS_PER_THREAD = 3, /* ahead, for all demuxes together */
    JOBS_OF_A_PIPE = 3, /* ahead: one thread reads for them all, and what it holds takes room too */
    ALL_ROOM = 10 << 20,
    ROOM_BESIDE_PAIRS = 3 << 20,
    LEAST_ROOM = 64 << 10,
    GREATEST_ROOM = 2 << 20,
    USUAL_PART = 4, /* of its room, that a job should fill */
    LEAST_CHUNK = 8 << 10,
    GREATEST_CHUNK = 256 << 10,
    LONGEST_PAUSE = 16 << 20,
};

bool ctfp_workers_start(struct ctfp_workers *workers, size_t demux_count)
{
    size_t demuxes = CTFP_MAX(demux_count, 1);
    size_t jobs = workers->threads > 1 ? (size_t)JOBS_PER_THREAD * workers->threads : 0;
    workers->jobs_ahead = jobs / demuxes ? jobs / demuxes : demuxes <= 2 * jobs;
    workers->share = (workers->is_paired ? ROOM_BESIDE_PAIRS : ALL_ROOM) / demuxes;
    workers->room = workers->share / (jobs ? 2 : 1);
    workers->room = CTFP_MIN(CTFP_MAX(workers->room, (size_t)LEAST_ROOM), (size_t)GREATEST_ROOM);
    if (jobs && !workers->pool)
        workers->pool = ctfp_pool_new(workers->threads);
    return workers->pool || !jobs;
}

static void drop_result(const struct ctfp_workers *workers, struct ctfp_job *job)
{
    if (job->result)
        workers->consumer->release(job->result);
    job->result = NULL;
}

void ctfp_workers_drop_spares(struct ctfp_workers *workers)
{
    for (struct ctfp_job *job; (job = workers->spare); ctfp_job_free(job)) {
        workers->spare = job->next;
        drop_result(workers, job);
    }
}

void ctfp_workers_stop(struct ctfp_workers *workers)
{
    ctfp_pool_free(workers->pool);
    ctfp_workers_drop_spares(workers);
}

static struct ctfp_workers *workers_of(const struct ctfp_demux *demux)
{
    return demux->scanner.settings->workers;
}

static void retire(struct ctfp_demux *demux, struct ctfp_job *job)
{
    job->next = workers_of(demux)->spare;
    workers_of(demux)->spare = job;
}

static bool is_alone(const struct ctfp_demux *demux)
{
    return workers_of(demux)->lone_run == ctfp_demux_stream(demux, 0)->origin.run;
}

static const struct ctfp_consumer *consumer_for(const struct ctfp_demux *demux)
{
    const struct ctfp_workers *workers = workers_of(demux);
    const struct ctfp_consumer *consumer = workers->consumer;
    bool is_wanted =
        !workers->consumed_run || workers->consumed_run == ctfp_demux_stream(demux, 0)->origin.run;
    return consumer && is_wanted && !demux->ahead.has_declined &&
                   (!consumer->needs_order || is_alone(demux))
               ? consumer
               : NULL;
}

/* From `from` on, with the packet that goes over its end and the header after that. */
static size_t bytes_needed(const struct ctfp_demux *demux, uint64_t from, uint64_t until)
{
    return (size_t)(until - from + LEAST_CHUNK +
                    CTFP_MIN(demux->scanner.framer.largest_packet, CTFP_AWAITED_BYTES));
}

/* A job reads a plain file by itself. Any other source is read for it, as far as takes no waiting.
 */
static bool has_bytes_for(struct ctfp_demux *demux, uint64_t from, uint64_t until)
{
    struct ctfp_source *source = demux->scanner.source;
    size_t before = (size_t)(from - source->offset);
    if (ctfp_source_is_seekable(source))
        return from < demux->spec.files[demux->next_file - 1].size;
    return ctfp_source_read_ahead(source, before + bytes_needed(demux, from, until), 0) &&
           before < ctfp_source_size(source);
}

/* Bytes that have been read already are not read again. */
static bool give_bytes(const struct ctfp_demux *demux, struct ctfp_chunk *chunk)
{
    const struct ctfp_source *source = demux->scanner.source;
    size_t before = (size_t)CTFP_MIN(chunk->from - source->offset, ctfp_source_size(source));
    chunk->file = ctfp_source_is_seekable(source) ? source : NULL;
    chunk->bytes.size = 0;
    return ctfp_buffer_append(&chunk->bytes, ctfp_source_bytes(source) + before,
                              CTFP_MIN(ctfp_source_size(source) - before,
                                       bytes_needed(demux, chunk->from, chunk->until)));
}

/* NULL if memory is short. */
static struct ctfp_job *new_job(struct ctfp_demux *demux, uint64_t from, uint64_t until)
{
    struct ctfp_workers *workers = workers_of(demux);
    const struct ctfp_stream *stream = ctfp_demux_stream(demux, 0);
    struct ctfp_job *job = workers->spare ? workers->spare : calloc(1, sizeof *job);
    if (!job)
        return NULL;
    workers->spare = job->next;
    job->next = NULL;
    job->task = (struct ctfp_task){.run = ctfp_job_run, .context = job};
    job->chunk.key = stream->key;
    job->chunk.span = stream->span;
    job->chunk.clock = stream->before.clock;
    job->chunk.from = from;
    job->chunk.until = until;
    job->origin = stream->origin;
    job->origin.trust = CTFP_INTACT;
    job->selection.filter = workers->filter;
    job->selection.is_paired = workers->is_paired;
    job->selection.has_keys = workers->has_keys;
    job->selection.is_alone = is_alone(demux);
    job->selection.instance = stream->key.instance;
    job->consumer = consumer_for(demux);
    job->has_declined = false;
    job->room = workers->room;
    if (job->decoder.plan != demux->spec.plan) { /* its result is of other classes too */
        ctfp_decoder_free(&job->decoder);
        drop_result(workers, job);
    }
    if ((job->decoder.registers || ctfp_decoder_init(&job->decoder, demux->spec.plan)) &&
        give_bytes(demux, &job->chunk) &&
        (!job->consumer || job->consumer->start(job->consumer->context, &job->result)))
        return job;
    job->decoder.plan = NULL;
    retire(demux, job);
    return NULL;
}

static void send_jobs(struct ctfp_demux *demux)
{
    struct ctfp_read_ahead *ahead = &demux->ahead;
    const struct ctfp_workers *workers = workers_of(demux);
    const struct ctfp_source *source = demux->scanner.source;
    size_t count = 0;
    for (const struct ctfp_job *job = ahead->first; job; job = job->next)
        count++;
    size_t most = CTFP_MIN(workers->jobs_ahead, CTFP_MAX(workers->share / ahead->job_bytes, 2) - 1);
    most = ctfp_source_is_seekable(source) ? most : CTFP_MIN(most, (size_t)JOBS_OF_A_PIPE);
    for (; count < most; count++) {
        uint64_t from = CTFP_MAX(ahead->first ? ahead->end : 0, source->offset),
                 until = from + ahead->chunk_bytes;
        struct ctfp_job *job =
            has_bytes_for(demux, from, until) ? new_job(demux, from, until) : NULL;
        if (!job)
            return;
        *(ahead->first ? &ahead->last->next : &ahead->first) = job;
        ahead->last = job;
        ahead->end = job->chunk.until;
        ctfp_pool_submit(workers->pool, &job->task);
    }
}

static struct ctfp_job *await_job(struct ctfp_demux *demux)
{
    struct ctfp_job *job = demux->ahead.first;
    ctfp_pool_await(workers_of(demux)->pool, &job->task);
    demux->ahead.first = job->next;
    return job;
}

void ctfp_cancel_jobs(struct ctfp_demux *demux)
{
    while (demux->ahead.first)
        retire(demux, await_job(demux));
    demux->ahead = (struct ctfp_read_ahead){0};
}

/* A fall in time from the packet before is the stream's to report. */
static bool can_commit(struct ctfp_demux *demux, const struct ctfp_job *job)
{
    const struct ctfp_stream *stream = ctfp_demux_stream(demux, 0);
    const struct ctfp_chunk *chunk = &job->chunk;
    for (size_t i = 0; i < chunk->stream_count; i++) {
        struct ctfp_stream_key key = ctfp_key_of(&chunk->streams[i].first);
        if (!ctfp_same_key(key, stream->key) && ctfp_demux_takes(demux, key))
            return false;
    }
    return job->origin.run == stream->origin.run && job->selection.is_alone == is_alone(demux) &&
           (!job->consumer || job->consumer == consumer_for(demux)) &&
           (!job->events || job->first_cycles >= stream->before.previous) &&
           ctfp_chunk_joins(chunk, &demux->scanner.framer, demux->scanner.source->offset,
                            stream->before.clock);
}

/* From a job that was sent ahead, if one has guessed right. NULL if there is none to commit. */
static struct ctfp_job *next_job(struct ctfp_demux *demux)
{
    struct ctfp_read_ahead *ahead = &demux->ahead;
    uint64_t offset = demux->scanner.source->offset;
    struct ctfp_job *job;
    while (ahead->first && ahead->first->chunk.from <= offset) {
        if (can_commit(demux, job = await_job(demux)))
            return job;
        retire(demux, job);
    }
    uint64_t until = offset + ahead->chunk_bytes;
    has_bytes_for(demux, offset, until); /* fewer will do */
    if (!(job = new_job(demux, offset,
                        ahead->first ? CTFP_MIN(until, ahead->first->chunk.from) : until)))
        return NULL;
    ctfp_job_run(job);
    if (can_commit(demux, job))
        return job;
    retire(demux, job);
    return NULL;
}

/* The latest packet was a good one, and nothing is left to say about it. */
static bool is_between_packets(struct ctfp_demux *demux)
{
    const struct ctfp_scanner *scanner = &demux->scanner;
    struct ctfp_window here = {.offset = scanner->source->offset};
    return scanner->has_packets && ctfp_framer_is_between_packets(&scanner->framer) &&
           !ctfp_has_wasted_much(&scanner->framer, &here, 0);
}

/* Chunks grow while they come out whole, and as far as their rows have room. */
static void size_chunks(struct ctfp_demux *demux, const struct ctfp_job *job)
{
    struct ctfp_read_ahead *ahead = &demux->ahead;
    uint64_t length = job->chunk.end - job->chunk.start;
    const struct ctfp_workers *workers = workers_of(demux);
    size_t room = CTFP_MIN(job->room, workers->share / (1 + workers->jobs_ahead));
    uint64_t fitting = length * (room / USUAL_PART) / CTFP_MAX(job->used, 1);
    uint64_t most = CTFP_MIN(CTFP_MIN(fitting, room / 2), (uint64_t)GREATEST_CHUNK);
    most = CTFP_MIN(most, length * GREATEST_CHUNK / CTFP_MAX(job->chunk.plain_bytes, 1));
    ahead->job_bytes = job->used + job->chunk.bytes.size + job->chunk.plain_bytes;
    bool is_whole = ahead->is_whole = job->chunk.end >= job->chunk.until;
    ahead->chunk_bytes = CTFP_MIN(is_whole ? 2 * ahead->chunk_bytes : length, most);
    ahead->chunk_bytes =
        CTFP_MAX(CTFP_MAX(ahead->chunk_bytes, job->chunk.largest_packet), LEAST_CHUNK);
    ahead->has_declined |= job->has_declined;
    ahead->pause_bytes = 0;
    ahead->pause_until = job->chunk.end + !is_whole;
}

enum ctfp_commit ctfp_commit_chunk(struct ctfp_demux *demux)
{
    struct ctfp_read_ahead *ahead = &demux->ahead;
    struct ctfp_scanner *scanner = &demux->scanner;
    struct ctfp_source *source = scanner->source;
    if (!workers_of(demux)->filter ||
        source->offset < CTFP_MAX(ahead->pause_until, scanner->seek.tail) ||
        demux->spec.is_rejects || ctfp_demux_stream_count(demux) != 1 ||
        !ctfp_has_chunks(ctfp_demux_stream(demux, 0)->key.stream) || !is_between_packets(demux))
        return CTFP_COMMIT_NOTHING;

    ahead->chunk_bytes = CTFP_MAX(ahead->chunk_bytes, LEAST_CHUNK);
    struct ctfp_job *job = next_job(demux);
    if (!job) {
        ahead->pause_until = source->offset + 1 + ahead->pause_bytes;
        ahead->pause_bytes = CTFP_MIN(2 * ahead->pause_bytes + LEAST_CHUNK / 8, LONGEST_PAUSE);
        ahead->chunk_bytes = LEAST_CHUNK;
        ahead->is_whole = false;
        return CTFP_COMMIT_NOTHING;
    }

    bool was_whole = ahead->is_whole;
    bool leads_on = ctfp_chunk_leads_on(&job->chunk, workers_of(demux)->jobs_ahead);
    size_chunks(demux, job);
    ctfp_chunk_pass(&job->chunk, &scanner->framer);
    demux->latest = job->chunk.latest;
    ctfp_source_jump(source, job->chunk.end);
    ctfp_scanner_meter(scanner, ctfp_source_file_offset(source));
    workers_of(demux)->committed_events += job->events;
    bool good = !job->consumer || job->consumer->commit(job->consumer->context, job->result);
    ctfp_stream_take_job(ctfp_demux_stream(demux, 0), job);
    retire(demux, job);
    if (was_whole && ahead->is_whole && leads_on)
        send_jobs(demux);
    return good ? CTFP_COMMIT_DONE : CTFP_COMMIT_NO_MEMORY;
}
