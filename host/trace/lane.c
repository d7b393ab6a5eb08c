#include "trace/lane.h"

#include <stdlib.h>

#include "base/limits.h"
#include "scheme/packet.h"
#include "trace/feed.h"

static const struct ctfp_time_before no_time_before = {0, UINT64_MAX};

struct ctfp_packet *ctfp_packet_new(const struct ctfp_frame *frame, const uint8_t *bytes)
{
    struct ctfp_packet *packet = malloc(sizeof *packet + frame->size + CTFP_BITS_SLACK);
    if (!packet)
        return NULL;
    *packet = (struct ctfp_packet){.frame = *frame};
    memcpy(packet->bytes, bytes, frame->size);
    memset(packet->bytes + frame->size, 0, CTFP_BITS_SLACK);
    return packet;
}

struct ctfp_lane *ctfp_lane_new(const struct ctfp_plan *plan, struct ctfp_stream_key key)
{
    struct ctfp_lane *lane = calloc(1, sizeof *lane);
    if (!lane)
        return NULL;
    lane->key = key;
    lane->origin.stream_instance = key.instance;
    lane->before = no_time_before;
    if (ctfp_decoder_init(&lane->decoder, plan))
        return lane;
    ctfp_lane_free(lane);
    return NULL;
}

static size_t footprint(const struct ctfp_packet *packet)
{
    return sizeof *packet + packet->frame.size;
}

void ctfp_lane_push(struct ctfp_lane *lane, struct ctfp_packet *packet)
{
    *(lane->first ? &lane->last->next : &lane->first) = packet;
    lane->last = packet;
    lane->held_bytes += footprint(packet);
}

static struct ctfp_packet *pop(struct ctfp_lane *lane)
{
    struct ctfp_packet *packet = lane->first;
    lane->first = packet->next;
    lane->held_bytes -= footprint(packet);
    return packet;
}

void ctfp_lane_free(struct ctfp_lane *lane)
{
    while (lane->first)
        free(pop(lane));
    free(lane->packet);
    ctfp_buffer_free(&lane->plain);
    ctfp_buffer_free(&lane->tail);
    ctfp_decoder_free(&lane->decoder);
    free(lane);
}

static bool is_endless(const struct ctfp_lane *lane)
{
    return lane->packet->frame.kind == CTFP_FRAME_ENDLESS;
}

/*
 * An unknown id hides where the next event starts, but need not taint those before it: not if its
 * own time is right, in a packet so short that chance would hardly make it so.
 */
static bool spares_earlier_events(const struct ctfp_lane *lane)
{
    const struct ctfp_decoder *decoder = &lane->decoder;
    const struct ctfp_fault *fault = &decoder->fault;
    if (fault->kind == CTFP_FAULT_OVERRUN)
        return lane->packet->frame.kind == CTFP_FRAME_CUT &&
               decoder->end < lane->packet->frame.head.content_bits;
    if (fault->kind != CTFP_FAULT_UNKNOWN_EVENT)
        return false;
    uint64_t span = decoder->packet_end - decoder->packet_begin;
    bool is_short = span < ctfp_role_mask(lane->key.stream, CTFP_ROLE_TIMESTAMP) / 16;
    return fault->expected <= decoder->packet_end &&
           (decoder->plan->model->has_crc_trailer || (is_short && decoder->latest != UINT64_MAX));
}

/* Returns how many events it decoded, within the span or not. */
static size_t decode_some(struct ctfp_lane *lane)
{
    struct ctfp_decoder *decoder = &lane->decoder;
    size_t count = ctfp_decode_events(decoder, lane->records, CTFP_LANE_RECORDS);
    lane->is_spent = ctfp_decode_is_done(decoder);
    lane->next_record = 0;
    lane->record_count = ctfp_span_is_all(lane->span) ? count : 0;
    for (size_t i = 0; i < count && !ctfp_span_is_all(lane->span); i++)
        if (lane->records[i].cycles >= lane->span.first &&
            lane->records[i].cycles <= lane->span.last)
            lane->records[lane->record_count++] = lane->records[i];
    return count;
}

/* False if there is nothing to decode. Of a piece to salvage, whatever came out will do. */
static bool unwrap(struct ctfp_lane *lane)
{
    const struct ctfp_frame *frame = &lane->packet->frame;
    bool good = ctfp_packet_unwrap(&lane->decoder, &frame->head, frame->size, &lane->plain);
    lane->start = lane->decoder;
    lane->is_withheld = !good;
    lane->withheld_events = 0;
    return good || (frame->kind == CTFP_FRAME_SALVAGE && lane->plain.data);
}

/* No event leaves a packet until the whole of it has been seen to come out right. */
static void vet_packet(struct ctfp_lane *lane)
{
    struct ctfp_decoder *decoder = &lane->decoder;
    if (ctfp_is_wrapped(&lane->packet->frame.head) && !unwrap(lane))
        return;
    uint64_t count = decode_some(lane);
    count += ctfp_decode_ahead(decoder);
    if (decoder->fault.kind == CTFP_FAULT_NONE || spares_earlier_events(lane))
        return;
    lane->is_withheld = true;
    lane->withheld_events = count;
    lane->origin.trust = CTFP_SALVAGED;
    if (!lane->salvage) {
        lane->record_count = 0;
        lane->is_spent = true;
    }
}

static enum ctfp_trust trust_in(enum ctfp_frame_kind kind)
{
    if (kind == CTFP_FRAME_SALVAGE)
        return CTFP_SALVAGED;
    return kind == CTFP_FRAME_CUT || kind == CTFP_FRAME_SUSPECT ? CTFP_UNVERIFIED : CTFP_INTACT;
}

/* A packet that was never closed has no content size, so its events end where the filler starts. */
static size_t readable_size(const struct ctfp_packet *packet)
{
    const struct ctfp_frame *frame = &packet->frame;
    size_t size = frame->size;
    bool is_open = frame->kind == CTFP_FRAME_SALVAGE && !frame->head.roles[CTFP_ROLE_CONTENT_SIZE];
    uint8_t filler = packet->bytes[size - 1];
    while (is_open && (filler == 0 || filler == 0xff) && size && packet->bytes[size - 1] == filler)
        size--;
    return size;
}

static bool is_out_of_turn(const struct ctfp_frame *frame)
{
    return frame->kind == CTFP_FRAME_SALVAGE || frame->progress.order == CTFP_ORDER_LATE ||
           frame->progress.order == CTFP_ORDER_REPEAT;
}

static void begin_decoding(struct ctfp_lane *lane)
{
    const struct ctfp_frame *frame = &lane->packet->frame;
    struct ctfp_decoder *decoder = &lane->decoder;
    struct ctfp_head head;
    ctfp_decode_head(decoder, lane->packet->bytes, frame->size, &head);
    bool exact = frame->kind == CTFP_FRAME_CUT || frame->kind == CTFP_FRAME_SALVAGE;
    ctfp_decode_begin(decoder, &head, readable_size(lane->packet), lane->before, exact);
    lane->start = *decoder;
}

static struct ctfp_loss_edge end_of_packet(const struct ctfp_lane *lane)
{
    uint64_t end = lane->decoder.packet_end;
    return end == UINT64_MAX ? (struct ctfp_loss_edge){0} : ctfp_lane_edge(lane, end);
}

static bool is_outside_span(const struct ctfp_lane *lane)
{
    const struct ctfp_frame *frame = &lane->packet->frame;
    return ctfp_lies_outside(&frame->head, lane->span, lane->decoder.earliest);
}

static bool open_packet(struct ctfp_lane *lane)
{
    lane->packet = pop(lane);
    const struct ctfp_frame *frame = &lane->packet->frame;
    struct ctfp_decoder *decoder = &lane->decoder;
    lane->is_withheld = false;
    lane->abandoned_bytes = 0;
    lane->is_spent = true;
    decoder->fault.kind = CTFP_FAULT_NONE;

    unsigned run = lane->first_run + frame->run;
    if (run != lane->origin.run) {
        lane->before = no_time_before;
        /* Only what is skipped just before the reset itself still belongs to the old run. */
        lane->edge.known &= frame->progress.order == CTFP_ORDER_RESET;
    }
    lane->origin.run = run;
    lane->origin.trust = trust_in(frame->kind);
    if (ctfp_frame_is_bare(frame)) {
        ctfp_report_arrival(lane, (struct ctfp_loss_edge){0}, (struct ctfp_loss_edge){0});
        return true;
    }
    if (frame->size * UINT64_C(8) < frame->head.head_bits)
        return true; /* a piece to salvage that is shorter than its header */

    begin_decoding(lane);
    bool has_begin = lane->key.stream->roles[CTFP_ROLE_PACKET_BEGIN];
    ctfp_report_arrival(
        lane, has_begin ? ctfp_lane_edge(lane, decoder->packet_begin) : (struct ctfp_loss_edge){0},
        end_of_packet(lane));
    if (frame->kind == CTFP_FRAME_ENDLESS) {
        /* The packet stays, since its context may point into it. Decoding goes on in a copy. */
        lane->tail.size = 0;
        lane->tail_offset = frame->offset;
        lane->is_spent = false;
        decoder->goes_on = true;
        if (!ctfp_buffer_append(&lane->tail, lane->packet->bytes, frame->size))
            return false;
        decoder->data = lane->tail.data;
    } else if (frame->progress.order != CTFP_ORDER_REPEAT && !is_outside_span(lane)) {
        vet_packet(lane);
    }
    return true;
}

/* A narrow end is known in full only now, from the events before it. */
static void move_time_to_end(struct ctfp_lane *lane)
{
    const struct ctfp_stream_class *stream = lane->key.stream;
    const struct ctfp_decoder *decoder = &lane->decoder;
    uint64_t last = lane->before.last_event;
    if (decoder->packet_end == UINT64_MAX)
        return;
    uint64_t from = last - CTFP_MIN(last - decoder->packet_begin, ctfp_time_slack(stream));
    lane->before.clock = ctfp_has_full_time(stream, CTFP_ROLE_PACKET_END)
                             ? decoder->packet_end
                             : ctfp_clock_advance(from, decoder->packet_end,
                                                  ctfp_role_mask(stream, CTFP_ROLE_PACKET_END));
    lane->edge = ctfp_lane_edge(lane, lane->before.clock);
}

static void show_stretch(const struct ctfp_lane *lane, bool closes)
{
    const struct ctfp_tap *tap = &lane->feed->scanner.settings->tap;
    if (tap->stretch)
        tap->stretch(tap->context, lane, closes);
}

static void close_packet(struct ctfp_lane *lane)
{
    const struct ctfp_frame *frame = &lane->packet->frame;
    const struct ctfp_decoder *decoder = &lane->decoder;
    show_stretch(lane, true);
    bool is_in_turn = !ctfp_frame_is_bare(frame) && !is_out_of_turn(frame);
    if (is_in_turn) {
        uint64_t reached = lane->is_withheld ? decoder->packet_begin : decoder->clock;
        lane->before = (struct ctfp_time_before){reached, reached};
        lane->edge = ctfp_lane_edge(lane, reached);
    }
    bool is_flawed = decoder->fault.kind != CTFP_FAULT_NONE || frame->kind == CTFP_FRAME_CUT;
    if (is_flawed && frame->kind != CTFP_FRAME_SALVAGE)
        ctfp_report_fault(lane, end_of_packet(lane));
    if (is_in_turn)
        move_time_to_end(lane);
    free(lane->packet);
    lane->packet = NULL;
}

/* Drops what has been decoded, in steps that keep every alignment, and adds the next piece. */
static bool extend_tail(struct ctfp_lane *lane, const struct ctfp_packet *more)
{
    struct ctfp_decoder *decoder = &lane->decoder;
    uint64_t step = CTFP_MAX(decoder->plan->model->largest_align, 8U);
    size_t done = (size_t)(decoder->position / step * step / 8);
    show_stretch(lane, false);
    ctfp_buffer_drop_front(&lane->tail, done);
    lane->tail_offset += done;
    decoder->position -= (uint64_t)done * 8;
    if (!ctfp_buffer_append(&lane->tail, more->bytes, more->frame.size))
        return false;
    decoder->data = lane->tail.data;
    decoder->end = (uint64_t)lane->tail.size * 8;
    lane->start = *decoder;
    return true;
}

/* An endless packet has been decoded as far as it goes: it takes more bytes, or ends. */
static bool continue_endless(struct ctfp_lane *lane)
{
    struct ctfp_decoder *decoder = &lane->decoder;
    enum ctfp_fault_kind fault = decoder->fault.kind;
    if (fault == CTFP_FAULT_OVERRUN && lane->tail.size > CTFP_MAX_PACKET_BYTES)
        decoder->fault =
            (struct ctfp_fault){.kind = CTFP_FAULT_TOO_LARGE, .found = lane->tail.size};
    bool can_go_on = fault == CTFP_FAULT_NONE || decoder->fault.kind == CTFP_FAULT_OVERRUN;

    if (lane->first->frame.kind != CTFP_FRAME_MORE) {
        decoder->goes_on = false;
        lane->is_spent = !can_go_on;
        return true;
    }
    struct ctfp_packet *more = pop(lane);
    bool good = !can_go_on || extend_tail(lane, more);
    lane->abandoned_bytes = can_go_on ? 0 : lane->abandoned_bytes + more->frame.size;
    free(more);

    /* Trying a very long event again for each piece would take quadratic time. */
    size_t pending = lane->tail.size - (size_t)(decoder->position / 8);
    if (can_go_on && (pending <= 4 * CTFP_SOURCE_CHUNK || pending >= lane->tried_bytes * 2)) {
        lane->tried_bytes = pending;
        lane->is_spent = false;
    }
    return good;
}

enum ctfp_lane_state ctfp_lane_prepare(struct ctfp_lane *lane, bool may_open)
{
    for (;;) {
        while (lane->next_report < lane->report_count &&
               !ctfp_span_meets(lane->span, &lane->reports[lane->next_report].loss))
            lane->next_report++;
        if (lane->next_report < lane->report_count || lane->next_record < lane->record_count) {
            lane->origin.packet_context =
                ctfp_decoder_values(&lane->decoder) + lane->decoder.context_first;
            return CTFP_LANE_READY;
        }
        lane->next_report = lane->report_count = 0;

        bool good = true;
        bool wants_more = lane->packet && is_endless(lane) && lane->decoder.goes_on;
        if (lane->packet && !lane->is_spent)
            decode_some(lane);
        else if (lane->packet && !wants_more)
            close_packet(lane);
        else if (!lane->first || !may_open)
            return CTFP_LANE_EMPTY;
        else
            good = wants_more ? continue_endless(lane) : open_packet(lane);
        if (!good || lane->decoder.fault.kind == CTFP_FAULT_MEMORY)
            return CTFP_LANE_NO_MEMORY;
    }
}
