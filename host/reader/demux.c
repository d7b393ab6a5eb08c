#include "reader/demux.h"

#include <stdlib.h>

#include "framing/evidence.h"
#include "input/summary.h"

enum {
    SALVAGE_STREAMS = 64,
    LOOKAHEAD_BYTES = 8 << 20,
    LOOKAHEAD_MILLISECONDS = 200, /* twice the probe's longest flush time */
    PEEK_MILLISECONDS = 20,
    COMMITTED_BYTES = 1 << 19, /* more than one job takes, but for its last packet */
};

static bool shares_pass(const struct ctfp_demux *demux)
{
    return demux->shares & (demux->shares - 1);
}

struct ctfp_demux *ctfp_demux_new(const struct ctfp_demux_spec *spec, uint64_t shares,
                                  const struct ctfp_settings *settings, struct ctfp_totals *totals,
                                  struct ctfp_message *error)
{
    struct ctfp_demux *demux = calloc(1, sizeof *demux);
    if (!demux) {
        ctfp_fail_memory(error);
        return NULL;
    }
    demux->spec = *spec;
    demux->shares = shares;
    demux->merges_blindly = !shares_pass(demux);
    demux->totals = totals;
    demux->latest.stream = spec->plan->model->streams;
    if (!ctfp_scanner_init(&demux->scanner, spec->plan, settings, error)) {
        ctfp_demux_free(demux);
        return NULL;
    }
    if (!shares_pass(demux))
        ctfp_find_tail(demux);
    return demux;
}

void ctfp_demux_free(struct ctfp_demux *demux)
{
    ctfp_cancel_jobs(demux);
    for (size_t i = 0; i < ctfp_demux_stream_count(demux); i++)
        ctfp_stream_free(ctfp_demux_stream(demux, i));
    ctfp_buffer_free(&demux->streams);
    ctfp_scanner_free(&demux->scanner);
    free(demux);
}

bool ctfp_demux_takes(const struct ctfp_demux *demux, struct ctfp_stream_key key)
{
    for (size_t i = 0; i < demux->spec.key_count; i++)
        if (ctfp_same_key(demux->spec.keys[i], key))
            return demux->shares >> i & 1;
    return demux->shares & 1;
}

bool ctfp_demux_is_starved(struct ctfp_demux *demux)
{
    size_t wanted = (size_t)__builtin_popcountll(demux->shares), held = 0;
    if (!shares_pass(demux) || demux->is_over)
        return false;
    bool is_starved = ctfp_demux_stream_count(demux) < wanted;
    for (size_t i = 0; i < ctfp_demux_stream_count(demux); i++) {
        const struct ctfp_stream *stream = ctfp_demux_stream(demux, i);
        is_starved |= !stream->first && !stream->is_merging;
        held += stream->queued_bytes;
    }
    demux->merges_blindly |= is_starved && held >= CTFP_INTERLEAVED_BYTES;
    return is_starved && held < CTFP_INTERLEAVED_BYTES;
}

static struct ctfp_stream *find_stream(const struct ctfp_demux *demux, struct ctfp_stream_key key)
{
    for (size_t i = 0; i < ctfp_demux_stream_count(demux); i++)
        if (ctfp_same_key(ctfp_demux_stream(demux, i)->key, key))
            return ctfp_demux_stream(demux, i);
    return NULL;
}

static struct ctfp_stream *stream_for(struct ctfp_demux *demux, struct ctfp_stream_key key)
{
    struct ctfp_stream *stream = find_stream(demux, key);
    if (stream)
        return stream;
    if (!ctfp_buffer_reserve(&demux->streams, sizeof(struct ctfp_stream *)))
        return NULL;
    stream = ctfp_stream_new(demux->spec.plan, key);
    if (!stream)
        return NULL;
    stream->demux = demux;
    stream->first_run = stream->origin.run = demux->spec.first_run;
    stream->origin.recording = demux->spec.recording;
    stream->span = ctfp_span_on(&demux->scanner.settings->range, key.stream->clock);
    stream->salvage = demux->scanner.settings->salvage;
    ctfp_buffer_append(&demux->streams, &stream, sizeof(struct ctfp_stream *));
    return stream;
}

void ctfp_demux_count_packets(struct ctfp_demux *demux, uint64_t packets, uint64_t bytes)
{
    struct ctfp_totals *totals = demux->totals;
    totals->bytes += bytes;
    totals->packets += packets;
    totals->crc_packets += demux->spec.plan->model->has_crc_trailer ? packets : 0;
}

void ctfp_demux_count_run(struct ctfp_demux *demux, unsigned run)
{
    demux->last_run = CTFP_MAX(demux->last_run, run);
    demux->totals->runs = CTFP_MAX(demux->totals->runs, run);
}

void ctfp_demux_count_frame(struct ctfp_stream *stream, const struct ctfp_frame *frame)
{
    struct ctfp_demux *demux = stream->demux;
    struct ctfp_totals *totals = demux->totals;
    bool is_packet = !ctfp_frame_is_bare(frame) && frame->kind != CTFP_FRAME_SALVAGE;
    bool is_new_stream = !stream->is_counted;
    stream->is_counted |= is_packet;
    if (is_packet || frame->progress.order == CTFP_ORDER_RESET)
        ctfp_demux_count_run(demux, demux->spec.first_run + frame->run);
    if (!is_packet || frame->progress.order == CTFP_ORDER_REPEAT)
        return;
    ctfp_demux_count_packets(demux, frame->kind != CTFP_FRAME_MORE, frame->size);
    if (frame->kind == CTFP_FRAME_MORE)
        return;
    totals->streams += is_new_stream;
    totals->sealed_packets += frame->is_proved;
}

/* What is no packet goes with its owner, or the packet before it. Damaged headers may found only a
 * few streams.
 */
static struct ctfp_stream_key key_for(const struct ctfp_demux *demux,
                                      const struct ctfp_frame *frame)
{
    struct ctfp_stream_key key = ctfp_key_of(&frame->header);
    if (ctfp_frame_is_bare(frame) && frame->skip.bytes && frame->skip.owner.stream)
        return frame->skip.owner;
    if (ctfp_frame_is_bare(frame) || frame->kind == CTFP_FRAME_MORE)
        return demux->latest;
    bool is_doubtful = frame->kind == CTFP_FRAME_SALVAGE && ctfp_demux_takes(demux, key) &&
                       !find_stream(demux, key) &&
                       ctfp_demux_stream_count(demux) >= SALVAGE_STREAMS;
    return is_doubtful ? (struct ctfp_stream_key){0} : key;
}

static bool enqueue(struct ctfp_demux *demux, struct ctfp_stream *stream,
                    const struct ctfp_frame *frame, const uint8_t *bytes)
{
    const struct ctfp_source *source = demux->scanner.source;
    struct ctfp_packet *packet = ctfp_packet_new(&stream->spare, frame, bytes);
    if (!packet)
        return false;
    packet->file = demux->spec.name ? demux->spec.name : source->name;
    packet->source_damage = frame->kind == CTFP_FRAME_END ? source->damage : NULL;
    packet->arrived = source->is_pipe ? ctfp_milliseconds() : 0;
    ctfp_stream_push(stream, packet);
    return true;
}

/* The reset that a run's folder stands for comes before all that is in the folder. */
static bool enqueue_reset(struct ctfp_demux *demux, struct ctfp_stream *stream,
                          const uint8_t *bytes)
{
    static const struct ctfp_frame reset = {.kind = CTFP_FRAME_SKIP,
                                            .progress.order = CTFP_ORDER_RESET};
    demux->spec.follows_reset = false;
    return enqueue(demux, stream, &reset, bytes);
}

/* Adds what the file's place among others says, which its bytes do not. */
static void place_frame(struct ctfp_demux *demux, struct ctfp_stream_key key,
                        struct ctfp_frame *frame)
{
    struct ctfp_demux_spec *spec = &demux->spec;
    const struct ctfp_input_file *file = &spec->files[demux->next_file - 1];
    frame->run = spec->is_rejects ? 0 : ctfp_history_run(&demux->scanner.framer.history, key);
    if (file->ring.size) {
        frame->offset = (frame->offset + file->ring.start) % file->ring.size;
        if (frame->skip.bytes)
            frame->skip.offset = (frame->skip.offset + file->ring.start) % file->ring.size;
    }
    if (frame->progress.is_first && frame->progress.discarded_events >= spec->discarded_elsewhere) {
        frame->progress.discarded_events -= spec->discarded_elsewhere;
        spec->discarded_elsewhere = 0;
    }
}

/* Puts the frame in its stream, if that is one of this demux's. False if memory is short. */
static bool sort(struct ctfp_demux *demux, struct ctfp_frame *frame, const uint8_t *bytes,
                 bool *is_taken)
{
    struct ctfp_stream_key key = key_for(demux, frame);
    if (frame->kind != CTFP_FRAME_SALVAGE && !ctfp_frame_is_bare(frame))
        demux->latest = key;
    *is_taken = key.stream && ctfp_demux_takes(demux, key);
    if (!*is_taken)
        return true;

    place_frame(demux, key, frame);
    struct ctfp_stream *stream = stream_for(demux, key);
    return stream && (!demux->spec.follows_reset || enqueue_reset(demux, stream, bytes)) &&
           enqueue(demux, stream, frame, bytes);
}

/* Its streams are not known beforehand, so it is read ahead in order to merge them. */
static bool needs_lookahead(const struct ctfp_demux *demux)
{
    const struct ctfp_source *source = demux->scanner.source;
    return source && source->is_pipe && ctfp_may_interleave(demux->spec.plan->model);
}

/*
 * Whether the headers in the next `size` bytes of a pipe are all of its one stream. Then there is
 * nothing to merge, so the packets need not be queued, and jobs can take them.
 */
static bool is_alone_for(struct ctfp_demux *demux, size_t size)
{
    struct ctfp_source *source = demux->scanner.source;
    struct ctfp_framer *framer = &demux->scanner.framer;
    uint64_t at = CTFP_MAX(demux->alone_until, source->offset) - source->offset;
    size += COMMITTED_BYTES + (size_t)CTFP_MIN(framer->largest_packet, CTFP_AWAITED_BYTES);
    if (at >= size)
        return true;
    if (source->offset < demux->look_again || ctfp_demux_stream_count(demux) != 1 ||
        !ctfp_framer_is_between_packets(framer))
        return false;
    if (ctfp_source_read_ahead(source, size + CTFP_MAX_HEADER_BYTES, PEEK_MILLISECONDS)) {
        struct ctfp_window window = {ctfp_source_bytes(source), .size = ctfp_source_size(source)};
        struct ctfp_header header;
        while (at < window.size &&
               ctfp_read_header_at(framer, &window, (size_t)at, &header) == CTFP_YES &&
               ctfp_same_key(ctfp_key_of(&header), demux->latest) &&
               header.packet_bytes <= CTFP_AWAITED_BYTES)
            at += header.packet_bytes;
        at = source->ended && at == window.size ? UINT64_MAX - source->offset : at;
    }
    demux->alone_until = source->offset + at;
    demux->look_again = at < size ? source->offset + LOOKAHEAD_BYTES : 0;
    return at >= size;
}

/* 0 if the demux has read as far ahead as it should; else until when it may wait for more. */
static int64_t lookahead_deadline(struct ctfp_demux *demux)
{
    if (!needs_lookahead(demux))
        return ctfp_demux_is_starved(demux) ? CTFP_NO_DEADLINE : 0;
    size_t held = 0;
    int64_t oldest = ctfp_milliseconds() - LOOKAHEAD_MILLISECONDS;
    bool is_holding = false;
    for (size_t i = 0; i < ctfp_demux_stream_count(demux); i++) {
        const struct ctfp_stream *stream = ctfp_demux_stream(demux, i);
        held += stream->queued_bytes;
        if (stream->first && (!is_holding || stream->first->arrived < oldest))
            oldest = stream->first->arrived;
        is_holding |= stream->first != NULL;
    }
    if (is_alone_for(demux, LOOKAHEAD_BYTES - CTFP_MIN(held, (size_t)LOOKAHEAD_BYTES)))
        return 0;
    return held < LOOKAHEAD_BYTES ? CTFP_MAX(oldest + LOOKAHEAD_MILLISECONDS, 1) : 0;
}

static bool has_fitted(struct ctfp_demux *demux, const struct ctfp_frame *frame,
                       struct ctfp_message *error)
{
    struct ctfp_scanner *scanner = &demux->scanner;
    return scanner->has_packets || !demux->spec.is_pipe ||
           ctfp_diagnose(scanner, &frame->skip, error) == CTFP_ONLY_DAMAGED;
}

static void mark_rejected(struct ctfp_frame *frame)
{
    frame->kind = ctfp_frame_is_bare(frame) ? frame->kind : CTFP_FRAME_SALVAGE;
    frame->progress = (struct ctfp_progress){0};
    frame->is_after_reset = false;
    frame->skip.is_shared = true; /* so that only the gaps in the streams count its packets */
}

/* Sets `is_taken` if a stream has gained the frame. */
static enum ctfp_fill read_frame(struct ctfp_demux *demux, int64_t deadline, bool *is_taken,
                                 struct ctfp_message *error)
{
    struct ctfp_frame frame;
    const uint8_t *bytes;
    enum ctfp_fill result = ctfp_scanner_next(&demux->scanner, deadline, &frame, &bytes, error);
    if (result != CTFP_FILL_DONE)
        return result;
    if (demux->spec.is_rejects)
        mark_rejected(&frame);
    if ((frame.kind == CTFP_FRAME_END && !has_fitted(demux, &frame, error)) ||
        (!sort(demux, &frame, bytes, is_taken) && !ctfp_fail_memory(error)))
        return CTFP_FILL_FAILED;
    if (frame.kind == CTFP_FRAME_END) {
        ctfp_cancel_jobs(demux);
        ctfp_scanner_close(&demux->scanner);
        demux->is_over = demux->next_file == demux->spec.file_count;
    }
    return CTFP_FILL_DONE;
}

static bool open_next_file(struct ctfp_demux *demux, struct ctfp_message *error)
{
    struct ctfp_scanner *scanner = &demux->scanner;
    size_t at = demux->next_file++;
    const struct ctfp_input_file *file = &demux->spec.files[at];
    const struct ctfp_time_range *range = &scanner->settings->range;
    if (scanner->settings->seeks_often && (range->has_begin || range->has_end))
        ctfp_index_file(file, demux->spec.plan, scanner->settings);
    scanner->seek.tail = at < demux->tail_file    ? UINT64_MAX
                         : at == demux->tail_file ? demux->tail_offset
                                                  : 0;
    return ctfp_scanner_open(scanner, file, error);
}

bool ctfp_demux_read(struct ctfp_demux *demux, bool must, struct ctfp_message *error)
{
    while (!demux->is_over) {
        int64_t deadline = must ? CTFP_NO_DEADLINE : lookahead_deadline(demux);
        if (deadline == 0)
            break;
        if (!demux->scanner.source && !open_next_file(demux, error))
            return false;
        bool may_commit = must && !shares_pass(demux) &&
                          (!needs_lookahead(demux) || is_alone_for(demux, LOOKAHEAD_BYTES));
        enum ctfp_commit commit = may_commit ? ctfp_commit_chunk(demux) : CTFP_COMMIT_NOTHING;
        if (commit != CTFP_COMMIT_NOTHING)
            return commit == CTFP_COMMIT_DONE || ctfp_fail_memory(error);
        if (demux->look_again)
            ctfp_source_shrink(demux->scanner.source); /* as its bytes move to the queues */
        bool is_taken = false;
        enum ctfp_fill result = read_frame(demux, deadline, &is_taken, error);
        if (result != CTFP_FILL_DONE)
            return result == CTFP_FILL_IDLE;
        must &= !is_taken;
    }
    return true;
}
