#include "reader/stream.h"

#include <stdlib.h>

#include "base/limits.h"
#include "reader/demux.h"
#include "reader/endless.h"
#include "scheme/packet.h"

enum {
    SETTLED_EVENTS = 8 /* before so many, even a small fall can halve the time */
};

struct ctfp_stream *ctfp_stream_new(const struct ctfp_plan *plan, struct ctfp_stream_key key)
{
    struct ctfp_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return NULL;
    stream->key = key;
    stream->origin.stream_instance = key.instance;
    stream->before = CTFP_NO_TIME_BEFORE;
    if (ctfp_decoder_init(&stream->decoder, plan))
        return stream;
    ctfp_stream_free(stream);
    return NULL;
}

void ctfp_stream_push(struct ctfp_stream *stream, struct ctfp_packet *packet)
{
    *(stream->first ? &stream->last->next : &stream->first) = packet;
    stream->last = packet;
    stream->queued_bytes += ctfp_packet_footprint(packet);
}

static struct ctfp_packet *pop(struct ctfp_stream *stream)
{
    struct ctfp_packet *packet = stream->first;
    stream->first = packet->next;
    stream->queued_bytes -= ctfp_packet_footprint(packet);
    return packet;
}

void ctfp_stream_free(struct ctfp_stream *stream)
{
    while (stream->first)
        ctfp_packet_free(pop(stream));
    ctfp_packet_free(stream->packet);
    ctfp_packet_free(stream->spare);
    ctfp_buffer_free(&stream->chunk_bytes);
    ctfp_buffer_free(&stream->chunk_packets);
    ctfp_batches_free(&stream->batches);
    ctfp_buffer_free(&stream->records);
    ctfp_endless_free(stream->endless);
    ctfp_decoder_free(&stream->decoder);
    free(stream);
}

/*
 * An unknown id hides where the next event starts, but need not taint those before it: not if its
 * own time is right, in a packet so short that chance would hardly make it so.
 */
static bool spares_earlier_events(const struct ctfp_stream *stream)
{
    const struct ctfp_decoder *decoder = &stream->decoder;
    const struct ctfp_fault *fault = &decoder->fault;
    if (fault->kind == CTFP_FAULT_OVERRUN)
        return stream->packet->frame.kind == CTFP_FRAME_CUT &&
               decoder->end < stream->packet->frame.header.content_bits;
    if (fault->kind != CTFP_FAULT_UNKNOWN_EVENT)
        return false;
    uint64_t span = decoder->packet_end - decoder->packet_begin;
    bool is_short = span < ctfp_role_mask(stream->key.stream, CTFP_ROLE_TIMESTAMP) / 16;
    return fault->expected <= decoder->packet_end &&
           (decoder->plan->model->has_crc_trailer || (is_short && decoder->latest != UINT64_MAX));
}

/* Makes ready those that are within the span. */
static void take_records(struct ctfp_stream *stream, struct ctfp_record *records, size_t count)
{
    stream->ready = records;
    stream->is_spent = ctfp_decode_is_done(&stream->decoder);
    stream->run_events += count;
    stream->next_record = 0;
    stream->record_count = ctfp_span_is_all(stream->span) ? count : 0;
    for (size_t i = 0; i < count && !ctfp_span_is_all(stream->span); i++)
        if (records[i].cycles >= stream->span.first && records[i].cycles <= stream->span.last)
            records[stream->record_count++] = records[i];
    /* The merge still needs the first and the last, to put losses in their order. */
    if (stream->demux->scanner.settings->tap.is_only_consumer && stream->record_count > 2) {
        records[1] = records[stream->record_count - 1];
        stream->record_count = 2;
    }
}

static void decode_batch(struct ctfp_stream *stream)
{
    ctfp_decode_batch(&stream->decoder, &stream->records,
                      stream->demux->scanner.settings->workers->room);
    take_records(stream, CTFP_ITEMS(stream->records, struct ctfp_record),
                 CTFP_ITEM_COUNT(stream->records, struct ctfp_record));
}

static void swap(struct ctfp_buffer *a, struct ctfp_buffer *b)
{
    struct ctfp_buffer kept = *a;
    *a = *b;
    *b = kept;
}

void ctfp_stream_take_decoded(struct ctfp_stream *stream, struct ctfp_record *records, size_t count,
                              struct ctfp_buffer *values)
{
    struct ctfp_decoder *decoder = &stream->decoder;
    swap(&decoder->values, values);
    decoder->fault.kind = CTFP_FAULT_NONE;
    decoder->position = decoder->end;
    decoder->clock = decoder->previous = records[count - 1].cycles;
    take_records(stream, records, count);
}

/* False if there is nothing to decode. Of a piece to salvage, whatever came out will do. */
static bool unwrap(struct ctfp_stream *stream)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    bool good =
        ctfp_packet_unwrap(&stream->decoder, &frame->header, frame->size, &stream->packet->plain);
    stream->start = stream->decoder;
    stream->is_withheld = !good;
    stream->withheld_events = 0;
    return good || (frame->kind == CTFP_FRAME_SALVAGE && stream->packet->plain.data);
}

/* No event leaves a packet until the whole of it has been seen to come out right. */
static void vet_packet(struct ctfp_stream *stream)
{
    struct ctfp_decoder *decoder = &stream->decoder;
    if (ctfp_is_wrapped(&stream->packet->frame.header) && !unwrap(stream))
        return;
    decode_batch(stream);
    uint64_t count = CTFP_ITEM_COUNT(stream->records, struct ctfp_record);
    count += ctfp_decode_ahead(decoder);
    if (decoder->fault.kind == CTFP_FAULT_NONE || spares_earlier_events(stream))
        return;
    stream->is_withheld = true;
    stream->withheld_events = count;
    stream->origin.trust = CTFP_SALVAGED;
    decoder->watches_order = false;
    decoder->fall = 0;
    if (!stream->salvage) {
        stream->record_count = 0;
        stream->is_spent = true;
    }
}

static enum ctfp_trust trust_in(enum ctfp_frame_kind kind)
{
    if (kind == CTFP_FRAME_SALVAGE)
        return CTFP_SALVAGED;
    return kind == CTFP_FRAME_CUT || kind == CTFP_FRAME_SUSPECT ? CTFP_UNVERIFIED : CTFP_INTACT;
}

struct ctfp_time_before ctfp_stream_time_before(const struct ctfp_stream *stream)
{
    enum ctfp_order order = stream->packet->frame.progress.order;
    const struct ctfp_field *stamp = ctfp_first_stamp(stream->key.stream);
    struct ctfp_time_before before = stream->before;
    if (stamp && (order == CTFP_ORDER_LATE || order == CTFP_ORDER_REPEAT))
        before.clock -= CTFP_MIN(before.clock, ctfp_role_mask(stream->key.stream, stamp->role));
    return before;
}

static struct ctfp_loss_edge end_of_packet(const struct ctfp_stream *stream)
{
    uint64_t end = stream->decoder.packet_end;
    return end == UINT64_MAX ? (struct ctfp_loss_edge){0} : ctfp_stream_edge(stream, end);
}

static bool is_outside_span(const struct ctfp_stream *stream)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    return ctfp_lies_outside(&frame->header, stream->span, stream->decoder.earliest);
}

static bool open_packet(struct ctfp_stream *stream)
{
    stream->packet = pop(stream);
    ctfp_demux_count_frame(stream, &stream->packet->frame);
    const struct ctfp_frame *frame = &stream->packet->frame;
    struct ctfp_decoder *decoder = &stream->decoder;
    stream->is_withheld = stream->is_consumed = stream->is_filtered = false;
    stream->is_spent = true;
    decoder->fault.kind = CTFP_FAULT_NONE;

    unsigned run = stream->first_run + frame->run + frame->is_after_reset + stream->resets;
    if (frame->kind == CTFP_FRAME_SALVAGE || ctfp_frame_is_bare(frame))
        run = CTFP_MAX(run, stream->origin.run);
    if (run != stream->origin.run) {
        stream->before = CTFP_NO_TIME_BEFORE;
        stream->run_events = 0;
        /* Only what is skipped just before the reset itself still belongs to the old run. */
        stream->edge.known &= frame->progress.order == CTFP_ORDER_RESET;
    }
    if (run != stream->origin.run || frame->progress.is_first)
        stream->origin.joined_late =
            stream->demux->spec.is_captured || frame->header.roles[CTFP_ROLE_SEQUENCE] != 0;
    if (stream->resets)
        ctfp_demux_count_run(stream->demux, run);
    stream->origin.run = run;
    stream->origin.trust = trust_in(frame->kind);
    if (ctfp_frame_is_bare(frame)) {
        ctfp_report_arrival(stream, (struct ctfp_loss_edge){0}, (struct ctfp_loss_edge){0});
        return true;
    }
    if (frame->size * UINT64_C(8) < frame->header.header_bits)
        return true; /* a piece to salvage that is shorter than its header */

    ctfp_packet_begin(stream->packet, decoder, ctfp_stream_time_before(stream));
    stream->start = *decoder;
    bool has_begin = stream->key.stream->roles[CTFP_ROLE_PACKET_BEGIN];
    ctfp_report_arrival(stream,
                        has_begin ? ctfp_stream_edge(stream, decoder->packet_begin)
                                  : (struct ctfp_loss_edge){0},
                        end_of_packet(stream));
    if (frame->kind == CTFP_FRAME_ENDLESS)
        return ctfp_endless_begin(stream);
    if (frame->progress.order != CTFP_ORDER_REPEAT && !is_outside_span(stream))
        vet_packet(stream);
    return true;
}

static void move_time_to(struct ctfp_stream *stream, uint64_t reached)
{
    stream->before.clock = stream->before.last_event = reached;
    stream->edge = ctfp_stream_edge(stream, reached);
}

/* A narrow end is known in full only now, from the events before it. */
static void move_time_to_end(struct ctfp_stream *stream)
{
    const struct ctfp_stream_class *stream_class = stream->key.stream;
    const struct ctfp_decoder *decoder = &stream->decoder;
    uint64_t last = stream->before.last_event;
    if (decoder->packet_end == UINT64_MAX)
        return;
    uint64_t from = last - CTFP_MIN(last - decoder->packet_begin, ctfp_time_slack(stream_class));
    stream->before.clock =
        ctfp_has_full_time(stream_class, CTFP_ROLE_PACKET_END)
            ? decoder->packet_end
            : ctfp_clock_advance(from, decoder->packet_end,
                                 ctfp_role_mask(stream_class, CTFP_ROLE_PACKET_END));
    stream->edge = ctfp_stream_edge(stream, stream->before.clock);
}

void ctfp_stream_show_segment(const struct ctfp_stream *stream, bool closes)
{
    const struct ctfp_tap *tap = &stream->demux->scanner.settings->tap;
    if (tap->segment)
        tap->segment(tap->context, stream, closes);
}

static void close_packet(struct ctfp_stream *stream)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    const struct ctfp_decoder *decoder = &stream->decoder;
    ctfp_stream_show_segment(stream, true);
    bool is_in_turn = !ctfp_frame_is_bare(frame) && !ctfp_is_out_of_turn(frame);
    if (is_in_turn)
        move_time_to(stream, stream->is_withheld ? decoder->packet_begin : decoder->clock);
    if (is_in_turn && !stream->is_withheld)
        stream->before.previous = decoder->previous;
    bool is_flawed = decoder->fault.kind != CTFP_FAULT_NONE || frame->kind == CTFP_FRAME_CUT;
    if (is_flawed && frame->kind != CTFP_FRAME_SALVAGE)
        ctfp_report_fault(stream, end_of_packet(stream));
    if (is_in_turn)
        move_time_to_end(stream);
    ctfp_buffer_free(&stream->packet->plain);
    ctfp_packet_free(stream->spare);
    stream->spare = stream->packet;
    stream->packet = NULL;
    ctfp_endless_free(stream->endless);
    stream->endless = NULL;
}

static size_t chunk_packet_count(const struct ctfp_stream *stream)
{
    return CTFP_ITEM_COUNT(stream->chunk_packets, struct ctfp_content);
}

void ctfp_stream_take_job(struct ctfp_stream *stream, struct ctfp_job *job)
{
    swap(&stream->chunk_bytes, &job->chunk.bytes);
    swap(&stream->chunk_packets, &job->chunk.packets);
    swap(&stream->batches.entries, &job->batches.entries);
    swap(&stream->batches.records, &job->batches.records);
    swap(&stream->batches.values, &job->batches.values);
    stream->next_batch = stream->counted_packets = 0;
    stream->is_chunk_proved = job->chunk.is_proved;
    if (chunk_packet_count(stream) == 0)
        return;
    const struct ctfp_content *last =
        CTFP_ITEMS(stream->chunk_packets, struct ctfp_content) + chunk_packet_count(stream) - 1;
    stream->decoder.packet_begin = last->begin;
    stream->decoder.packet_end = last->end;
    move_time_to(stream, job->clock);
    move_time_to_end(stream);
    stream->before.previous = job->events ? job->last_cycles : stream->before.previous;
    stream->run_events += job->events;
    stream->origin.trust = CTFP_INTACT;
}

/* Packets count as they are reached, so that the totals do not show where a chunk ends. */
static void take_next_batch(struct ctfp_stream *stream)
{
    size_t reached = chunk_packet_count(stream);
    stream->next_record = stream->record_count = 0;
    if (stream->next_batch < ctfp_batch_count(&stream->batches)) {
        const struct ctfp_batch_entry *entry =
            ctfp_batch_entry(&stream->batches, stream->next_batch++);
        reached = entry->packet + 1U;
        stream->ready = CTFP_ITEMS(stream->batches.records, struct ctfp_record) + entry->first;
        stream->record_count = entry->count;
        stream->values = CTFP_ITEMS(stream->batches.values, uint64_t);
        stream->origin.packet_context = stream->values + entry->context;
        stream->is_consumed = entry->is_consumed;
        stream->is_filtered = entry->is_filtered;
    }
    const struct ctfp_content *packets = CTFP_ITEMS(stream->chunk_packets, struct ctfp_content);
    stream->demux->totals->sealed_packets +=
        stream->is_chunk_proved ? reached - stream->counted_packets : 0;
    while (stream->counted_packets < reached)
        ctfp_demux_count_packets(stream->demux, 1, packets[stream->counted_packets++].size);
}

/* The open packet, which is endless, takes the next piece or ends. */
static bool extend_endless(struct ctfp_stream *stream)
{
    if (stream->first->frame.kind != CTFP_FRAME_MORE) {
        stream->endless->is_last = stream->endless->has_work = true;
        return true;
    }
    struct ctfp_packet *more = pop(stream);
    ctfp_demux_count_frame(stream, &more->frame);
    bool good = ctfp_endless_add(stream, more->bytes, more->frame.size);
    ctfp_packet_free(more);
    return good;
}

/*
 * A producer that starts again starts a packet, if it has any, and counts from 0. The framer has
 * seen to it if packets have times that show it.
 */
static bool is_reset(const struct ctfp_stream *stream)
{
    const struct ctfp_decoder *decoder = &stream->decoder;
    const struct ctfp_stream_class *stream_class = stream->key.stream;
    bool is_at_start = stream->endless || decoder->position == stream->start.position;
    return is_at_start && !ctfp_has_full_time(stream_class, CTFP_ROLE_PACKET_BEGIN) &&
           decoder->fall > decoder->previous / 2 &&
           (decoder->fall > ctfp_time_slack(stream_class) ||
            (stream->run_events >= SETTLED_EVENTS && !decoder->stream->slip.mask));
}

/* The next event is earlier than the one before. */
static void take_fall(struct ctfp_stream *stream)
{
    bool starts_run = is_reset(stream);
    if (starts_run && stream->endless) {
        ctfp_stream_show_segment(stream, true);
        stream->start = stream->decoder;
    }
    if (starts_run) {
        stream->resets++;
        stream->origin.run++;
        stream->run_events = 0;
        stream->edge.known = false;
        ctfp_demux_count_run(stream->demux, stream->origin.run);
    }
    ctfp_report_fall(stream, starts_run);
    stream->decoder.previous -= stream->decoder.fall;
    stream->decoder.fall = 0;
}

static void continue_packet(struct ctfp_stream *stream)
{
    if (stream->decoder.fall)
        take_fall(stream);
    decode_batch(stream);
}

enum ctfp_stream_state ctfp_stream_prepare(struct ctfp_stream *stream, bool may_open)
{
    for (;;) {
        while (stream->next_report < stream->report_count &&
               !ctfp_span_meets(stream->span, &stream->reports[stream->next_report].loss))
            stream->next_report++;
        if (stream->packet) {
            stream->values = ctfp_decoder_values(&stream->decoder);
            stream->origin.packet_context = stream->values + stream->decoder.context_first;
        }
        if (stream->next_report < stream->report_count ||
            stream->next_record < stream->record_count)
            return CTFP_STREAM_READY;
        stream->next_report = stream->report_count = 0;

        bool good = true;
        bool wants_more = stream->endless && !stream->endless->is_last;
        if (stream->next_batch < ctfp_batch_count(&stream->batches) ||
            stream->counted_packets < chunk_packet_count(stream))
            take_next_batch(stream);
        else if (stream->packet && !stream->is_spent)
            continue_packet(stream);
        else if (stream->endless && stream->endless->has_work)
            good = ctfp_endless_work(stream);
        else if (stream->packet && !wants_more)
            close_packet(stream);
        else if (!stream->first || !may_open)
            return CTFP_STREAM_EMPTY;
        else
            good = wants_more ? extend_endless(stream) : open_packet(stream);
        if (!good || stream->decoder.fault.kind == CTFP_FAULT_MEMORY)
            return CTFP_STREAM_NO_MEMORY;
    }
}
