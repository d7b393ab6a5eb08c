#include "reader/endless.h"

#include <stdlib.h>

#include "base/limits.h"
#include "reader/stream.h"

enum {
    HELD_BYTES = 4096,         /* events that start before these are not held back */
    TELLING_BYTES = 1024,      /* after a fault, to show what kind it is */
    LONGEST_FILLER = 16 << 10, /* that may yet turn out to be events */
    HINTING_BYTES = 256 << 10, /* searched without salvage, only for the sake of the report */
};

bool ctfp_endless_begin(struct ctfp_stream *stream)
{
    struct ctfp_endless *endless = stream->endless = calloc(1, sizeof *endless);
    if (!endless || !ctfp_decoder_init(&endless->lookahead.decoder, stream->decoder.plan))
        return false;
    /* The packet stays, since its context may point into it. Decoding goes on in a copy. */
    const struct ctfp_packet *packet = stream->packet;
    ctfp_packet_begin(packet, &endless->lookahead.decoder, ctfp_stream_time_before(stream));
    endless->lookahead.decoder.watches_order = false;
    endless->tail_offset = packet->frame.offset;
    endless->has_work = true;
    if (!ctfp_buffer_append(&endless->tail, packet->bytes, packet->frame.size))
        return false;
    stream->decoder.data = endless->tail.data;
    return true;
}

void ctfp_endless_free(struct ctfp_endless *endless)
{
    if (!endless)
        return;
    ctfp_buffer_free(&endless->tail);
    ctfp_decoder_free(&endless->lookahead.decoder);
    free(endless);
}

/* Drops bytes from the front. The stream's decoder is then at `position` among the rest. */
static void move_tail(struct ctfp_stream *stream, size_t done, uint64_t position)
{
    struct ctfp_endless *endless = stream->endless;
    ctfp_stream_show_segment(stream, false);
    ctfp_buffer_drop_front(&endless->tail, done);
    endless->tail_offset += done;
    stream->decoder.position = stream->decoder.end = position;
    stream->start = stream->decoder;
}

static size_t pending_bytes(const struct ctfp_stream *stream)
{
    return stream->endless->tail.size - (size_t)(stream->decoder.position / 8);
}

bool ctfp_endless_add(struct ctfp_stream *stream, const uint8_t *bytes, size_t size)
{
    struct ctfp_endless *endless = stream->endless;
    uint64_t step = CTFP_MAX(stream->decoder.plan->model->largest_align, 8U); /* keeps alignments */
    uint64_t position = stream->decoder.position;
    move_tail(stream, (size_t)(position / step * step / 8), position % step);
    if (!ctfp_buffer_append(&endless->tail, bytes, size))
        return false;
    stream->decoder.data = endless->tail.data;

    /* Trying a very long event again for each piece would take quadratic time. */
    size_t pending = pending_bytes(stream);
    endless->is_paused = size == 0;
    endless->has_work = endless->is_paused || pending <= 4 * CTFP_SOURCE_CHUNK ||
                        pending >= 2 * endless->tried_bytes;
    return true;
}

static void give_until(struct ctfp_stream *stream, uint64_t end)
{
    stream->decoder.end = end;
    stream->is_spent = end == stream->decoder.position;
}

/* Of `count` events, those that what is still to come cannot speak against. */
static size_t beyond_recall(const struct ctfp_lookahead *lookahead, size_t count)
{
    size_t sure = count - CTFP_MIN(count, (size_t)CTFP_CHAIN);
    while (lookahead->marks[count].position - lookahead->marks[sure].position >
           HELD_BYTES * UINT64_C(8))
        sure++;
    return sure;
}

static bool ends_events(const struct ctfp_endless *endless, struct ctfp_lookahead_view view)
{
    const struct ctfp_lookahead *lookahead = &endless->lookahead;
    size_t rest = endless->tail.size - (size_t)(lookahead->marks[lookahead->count].position / 8);
    switch (view.then) {
    case CTFP_AHEAD_EVENTS:
        return false;
    case CTFP_AHEAD_END:
        return lookahead->decoder.fault.kind != CTFP_FAULT_NONE &&
               (endless->is_last || rest > CTFP_MAX_PACKET_BYTES);
    case CTFP_AHEAD_FILLER:
        return endless->is_last || rest > LONGEST_FILLER;
    default:
        return endless->is_last || endless->is_paused || rest > TELLING_BYTES;
    }
}

static void note_gap(struct ctfp_stream *stream, struct ctfp_lookahead_view view)
{
    struct ctfp_endless *endless = stream->endless;
    const struct ctfp_lookahead *lookahead = &endless->lookahead;
    struct ctfp_endless_gap *gap = &endless->gap;
    *gap = (struct ctfp_endless_gap){.fault = lookahead->decoder.fault,
                                     .is_text = view.then == CTFP_AHEAD_TEXT,
                                     .is_at_start = lookahead->vouched == 0};
    gap->fault.position += (endless->tail_offset - stream->packet->frame.offset) * 8;
    if (view.then == CTFP_AHEAD_END && !endless->is_last)
        gap->fault = (struct ctfp_fault){.kind = CTFP_FAULT_TOO_LARGE, .found = endless->tail.size};
    else if (view.then == CTFP_AHEAD_FILLER && gap->fault.kind != CTFP_FAULT_OVERRUN)
        gap->fault.kind = CTFP_FAULT_NONE;
    bool salvages = stream->salvage && view.doubted;
    endless->doubted_end = salvages ? lookahead->marks[view.sure + view.doubted].position : 0;
    endless->state = CTFP_ENDLESS_AT_GAP;

    /* An event that has lost bytes can make them up from the one before, and seem whole. */
    bool is_within = view.then == CTFP_AHEAD_NOISE && gap->fault.kind && !gap->is_at_start;
    endless->search = (struct ctfp_entry_search){
        .position = is_within ? lookahead->marks[lookahead->count].position : 0};
}

static void read_on(struct ctfp_stream *stream)
{
    struct ctfp_endless *endless = stream->endless;
    struct ctfp_lookahead *lookahead = &endless->lookahead;
    struct ctfp_lookahead_view view = ctfp_lookahead_ahead(
        lookahead, (struct ctfp_event_mark){stream->decoder.position, stream->decoder.clock});
    bool is_gap = ends_events(endless, view);
    bool is_all_there_is =
        (endless->is_last || endless->is_paused) && view.then != CTFP_AHEAD_EVENTS;
    size_t count = is_gap || is_all_there_is ? view.sure : beyond_recall(lookahead, view.sure);
    ctfp_lookahead_vouch(lookahead, count);
    give_until(stream, lookahead->marks[count].position);
    if (count && count <= lookahead->rising &&
        lookahead->records->cycles >= stream->decoder.previous)
        ctfp_stream_take_decoded(stream, lookahead->records, count, &lookahead->decoder.values);
    if (is_gap)
        note_gap(stream, view);
    endless->has_work = is_gap || view.then == CTFP_AHEAD_EVENTS;
}

static void enter_gap(struct ctfp_stream *stream)
{
    struct ctfp_endless *endless = stream->endless;
    if (endless->doubted_end) {
        stream->origin.trust = CTFP_SALVAGED;
        give_until(stream, endless->doubted_end);
        endless->doubted_end = 0;
        return;
    }
    /* The byte in which the last event ends is not skipped. */
    uint64_t position = stream->decoder.position;
    size_t done = (size_t)CTFP_MIN((position + 7) / 8, endless->tail.size - 1);
    move_tail(stream, done, 0);
    /* No event starts at the fault, though the bytes there might pass for one. */
    size_t fault = (size_t)CTFP_MAX(endless->search.position / 8, done);
    endless->search.position = (uint64_t)(fault - done + 1) * 8;
    endless->state =
        endless->gap.fault.kind == CTFP_FAULT_OVERRUN && !endless->gap.is_text && endless->is_last
            ? CTFP_ENDLESS_LOST
            : CTFP_ENDLESS_SEARCHING;
}

static void skip_bytes(struct ctfp_stream *stream, size_t size)
{
    struct ctfp_endless *endless = stream->endless;
    if (size)
        ctfp_skip_add(&endless->gap.skip, endless->tail_offset, endless->tail.data, size);
    move_tail(stream, size, 0);
}

static void search_on(struct ctfp_stream *stream)
{
    struct ctfp_endless *endless = stream->endless;
    struct ctfp_entry_search *search = &endless->search;
    enum ctfp_answer answer =
        ctfp_lookahead_find_entry(&endless->lookahead, stream->decoder.clock, search);
    size_t passed = (size_t)CTFP_MIN(search->position / 8, endless->tail.size);
    skip_bytes(stream, passed);
    search->position -= (uint64_t)passed * 8;

    if (answer == CTFP_YES && stream->salvage) {
        ctfp_report_gap(stream, true);
        move_tail(stream, 0, search->position);
        stream->origin.trust = CTFP_SALVAGED;
        endless->state = CTFP_ENDLESS_READING;
    } else if (answer != CTFP_NOT_YET ||
               (!stream->salvage && endless->gap.skip.bytes > HINTING_BYTES)) {
        bool is_near = endless->gap.skip.bytes <= HINTING_BYTES;
        endless->gap.entry = answer == CTFP_YES && is_near ? endless->tail_offset : 0;
        endless->state = CTFP_ENDLESS_LOST;
    } else {
        endless->has_work = false;
    }
}

static void give_up(struct ctfp_stream *stream)
{
    skip_bytes(stream, stream->endless->tail.size);
    if (stream->endless->is_last)
        ctfp_report_gap(stream, false);
    stream->endless->has_work = false;
}

bool ctfp_endless_work(struct ctfp_stream *stream)
{
    static void (*const steps[])(struct ctfp_stream * stream) = {
        [CTFP_ENDLESS_READING] = read_on,
        [CTFP_ENDLESS_AT_GAP] = enter_gap,
        [CTFP_ENDLESS_SEARCHING] = search_on,
        [CTFP_ENDLESS_LOST] = give_up,
    };
    struct ctfp_endless *endless = stream->endless;
    ctfp_lookahead_see(&endless->lookahead, endless->tail.data, endless->tail.size,
                       endless->is_last);
    steps[endless->state](stream);
    endless->tried_bytes = pending_bytes(stream);
    return endless->lookahead.decoder.fault.kind != CTFP_FAULT_MEMORY;
}
