/*
 * Writes what a reader reads, packet by packet. A packet that keeps all its events keeps its bits.
 * One that keeps none is left out, and the numbers close up behind it: only a loss leaves a gap.
 */
#include "reader/reader.h"
#include "writer/writer.h"

struct notice {
    const struct ctfp_stream *stream;
    const struct ctfp_loss *loss;
    bool closes;
};

static bool is_wanted(const ctfp_writer *writer, const struct ctfp_stream *stream, unsigned run)
{
    return (!writer->reader->wanted_run || run == writer->reader->wanted_run) &&
           !ctfp_leaves_stream_out(writer, stream->key.stream);
}

static bool keeps_all(const struct ctfp_output_stream *output)
{
    const struct ctfp_stream *stream = output->stream;
    return !output->writer->reader->filter.is_active &&
           stream->span.first <= stream->decoder.earliest &&
           stream->decoder.latest <= stream->span.last;
}

static bool is_chosen(const struct ctfp_output_stream *output, struct ctfp_filter *filter,
                      const struct ctfp_origin *origin)
{
    const struct ctfp_cursor *cursor = &output->cursor;
    const struct ctfp_stream *stream = output->stream;
    if (cursor->cycles < stream->span.first || cursor->cycles > stream->span.last)
        return false;
    struct ctfp_event event = {cursor->class, cursor->cycles, cursor->body, origin, 0};
    return ctfp_filter_event(filter, &event) == CTFP_FILTER_PASSED;
}

static struct ctfp_segment segment_of(const struct ctfp_stream *stream, bool opens, bool closes)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    return (struct ctfp_segment){
        .opens = opens,
        .closes = closes,
        .head = stream->packet->bytes,
        .head_size = (size_t)(frame->header.header_bits + 7) / 8,
        .data = (uint8_t *)stream->decoder.data,
        .from = stream->start.position,
        .to = stream->is_withheld ? stream->start.position : stream->decoder.position,
        .clock_before = stream->start.clock,
        .clock_after = stream->decoder.clock,
    };
}

/* The first packet keeps its number. Some producers give them all the same one. */
static bool open_packet(struct ctfp_output_stream *output)
{
    struct ctfp_emitter *emitter = &output->emitter;
    uint64_t *next = &emitter->roles.values[CTFP_ROLE_SEQUENCE];
    uint64_t number = output->cursor.head.roles[CTFP_ROLE_SEQUENCE];
    uint64_t before = emitter->lost_packets + ctfp_emitter_marks_loss(emitter);
    if (!emitter->has_started)
        *next = number - CTFP_MIN(number, before);
    else if (number == output->last_number && !before)
        --*next;
    output->last_number = number;
    uint64_t missing = emitter->lost_packets;
    if (!ctfp_emitter_open(emitter, output->stream->decoder.packet_begin))
        return false;
    if (missing)
        ctfp_note_gap(output, missing);
    return true;
}

static bool add_events(struct ctfp_output_stream *output)
{
    struct ctfp_cursor *cursor = &output->cursor;
    struct ctfp_filter filter = output->writer->reader->filter; /* which then holds no event */
    struct ctfp_origin origin = output->stream->origin;
    origin.packet_context = cursor->packet_context;
    while (ctfp_cursor_next(cursor)) {
        if (!is_chosen(output, &filter, &origin)) {
            output->is_whole = false;
            continue;
        }
        struct ctfp_entry entry = {ctfp_output_stream_class(output, cursor->class), cursor->cycles,
                                   ctfp_cursor_header(cursor), cursor->body};
        if (!entry.header || (!output->emitter.packer.is_open && !open_packet(output)) ||
            !ctfp_emitter_add(&output->emitter, &entry))
            return false;
    }
    return !cursor->has_failed;
}

static void warn_of_trust(ctfp_writer *writer)
{
    if (!writer->has_warned_of_trust)
        ctfp_tell(&writer->listener, CTFP_WARNING, ctfp_whole_file(writer->path), NULL,
                  "some of its events are unverified in the input, and nothing in it can say so");
    writer->has_warned_of_trust = true;
}

/* A packet that the range cuts short must not say that nothing happened in the rest of its time. */
static uint64_t end_within_span(const struct ctfp_output_stream *output, uint64_t end)
{
    uint64_t last = output->stream->span.last;
    return end > last ? last + 1 : end;
}

/* An end of 0 stays: it says that the packet was never closed. What is lost of it comes after. */
static bool close_packet(struct ctfp_output_stream *output)
{
    struct ctfp_packer *packer = &output->emitter.packer;
    const struct ctfp_frame *frame = &output->stream->packet->frame;
    uint64_t end = frame->header.roles[CTFP_ROLE_PACKET_END];
    if (end && ctfp_has_full_time(packer->stream, CTFP_ROLE_PACKET_END))
        end = CTFP_MAX(output->is_whole ? end : end_within_span(output, end), packer->begin);
    if (!packer->is_open)
        return true;
    if (output->stream->origin.trust != CTFP_INTACT && !packer->is_empty)
        warn_of_trust(output->writer);
    if (frame->kind == CTFP_FRAME_CUT || output->stream->decoder.fault.kind != CTFP_FAULT_NONE)
        return ctfp_emitter_close(&output->emitter);
    bool keeps_size = output->is_whole && frame->kind != CTFP_FRAME_ENDLESS;
    return ctfp_packer_close(packer, end, keeps_size ? frame->header.packet_bytes : 0);
}

bool ctfp_copy_segment(struct ctfp_output_stream *output, const struct ctfp_segment *segment)
{
    struct ctfp_packer *packer = &output->emitter.packer;
    bool is_needed = keeps_all(output) || ctfp_emitter_has_loss(&output->emitter);
    if (segment->opens && is_needed && !packer->is_open && !open_packet(output))
        return false;
    /* A cut may fall after the alignment for an event, which other readers take for part of one. */
    bool keeps_bits = keeps_all(output) && output->stream->packet->frame.kind != CTFP_FRAME_CUT &&
                      output->directory->metadata->is_same_layout &&
                      ctfp_packer_can_copy(packer, segment);
    bool good = keeps_bits ? ctfp_packer_copy(packer, segment) : add_events(output);
    output->writer->has_copied_events |= packer->is_open && !packer->is_empty;
    return good && (!segment->closes || close_packet(output));
}

static bool take_segment(ctfp_writer *writer, const void *argument)
{
    const struct notice *notice = argument;
    const struct ctfp_stream *stream = notice->stream;
    const struct ctfp_frame *frame = &stream->packet->frame;
    if (ctfp_frame_is_bare(frame) || frame->progress.order == CTFP_ORDER_REPEAT ||
        frame->size * UINT64_C(8) < frame->header.header_bits ||
        !is_wanted(writer, stream, stream->origin.run))
        return true;
    struct ctfp_output_stream *output = ctfp_output_stream_for(writer, stream, stream->origin.run);
    if (!output)
        return false;

    struct ctfp_segment segment = segment_of(stream, !output->is_within_packet, notice->closes);
    output->is_within_packet = !notice->closes;
    output->is_whole = output->is_whole || segment.opens;
    if (!ctfp_cursor_enter(&output->cursor, &segment))
        return false;
    output->emitter.head = output->cursor.packet_header;
    if (stream->is_withheld)
        return true;
    if (frame->progress.order != CTFP_ORDER_LATE)
        return ctfp_copy_segment(output, &segment);
    return ctfp_lies_outside(&frame->header, stream->span, stream->decoder.earliest) ||
           ctfp_copy_late_packet(output, &segment);
}

static bool take_loss(ctfp_writer *writer, const void *argument)
{
    const struct notice *notice = argument;
    return !is_wanted(writer, notice->stream, notice->loss->run) ||
           ctfp_copy_loss(writer, notice->stream, notice->loss);
}

static bool take_end(ctfp_writer *writer, const void *stream)
{
    return ctfp_leave_stream(writer, stream);
}

static void tap_end(void *writer, const struct ctfp_stream *stream)
{
    ctfp_writer_do(writer, take_end, stream);
}

static void tap_segment(void *writer, const struct ctfp_stream *stream, bool closes)
{
    ctfp_writer_do(writer, take_segment, &(struct notice){.stream = stream, .closes = closes});
}

static void tap_loss(void *writer, const struct ctfp_stream *stream, const struct ctfp_loss *loss)
{
    ctfp_writer_do(writer, take_loss, &(struct notice){.stream = stream, .loss = loss});
}

static bool start_copying(ctfp_writer *writer, const void *argument)
{
    ctfp_reader *reader = (ctfp_reader *)argument;
    const struct ctfp_filter *filter = &reader->filter;
    ctfp_reader_seal(reader);
    if (ctfp_reader_error(reader)) {
        writer->error = *ctfp_reader_error(reader);
        return false;
    }
    if (writer->reader || writer->metadata_list || reader->settings.tap.segment ||
        reader->has_started)
        return ctfp_fail(&writer->error, NULL,
                         "a writer copies one reader, from its start, and writes nothing else");
    if (reader->settings.salvage)
        return ctfp_fail(&writer->error, NULL,
                         "salvaged events are not written, since nothing would mark them as such");
    if (filter->has_first || filter->has_last || filter->before || filter->after)
        return ctfp_fail(&writer->error, NULL,
                         "events to be written cannot be chosen by their count or context");
    writer->reader = reader;
    writer->leaves_events_out = filter->is_active || reader->settings.range.has_begin;
    reader->settings.tap = (struct ctfp_tap){tap_segment, tap_loss, tap_end, .context = writer};
    return ctfp_prepare_traces(writer);
}

bool ctfp_writer_copy(ctfp_writer *writer, ctfp_reader *reader)
{
    return ctfp_writer_do(writer, start_copying, reader);
}

static bool check_copying(ctfp_writer *writer, const void *argument)
{
    (void)argument;
    return writer->reader || ctfp_fail(&writer->error, NULL, "ctfp_writer_copy() must come first");
}

bool ctfp_writer_copy_all(ctfp_writer *writer, bool *has_events, ctfp_loss_handler *on_loss,
                          void *context)
{
    enum ctfp_item item = CTFP_FAILED;
    if (ctfp_writer_do(writer, check_copying, NULL))
        writer->reader->settings.tap.is_only_consumer = true;
    while (writer->reader && !writer->has_failed &&
           (item = ctfp_reader_next(writer->reader)) > CTFP_END)
        if (item == CTFP_LOSS && on_loss)
            on_loss(context, ctfp_reader_loss(writer->reader));
    if (has_events)
        *has_events = writer->has_copied_events;
    return item == CTFP_END && !writer->has_failed;
}

void ctfp_stop_copying(ctfp_writer *writer)
{
    if (writer->reader)
        writer->reader->settings.tap = (struct ctfp_tap){0};
    writer->reader = NULL;
}
