/* Puts each loss into figures and words: what is gone, and the likely reason. */
#include <inttypes.h>

#include "reader/endless.h"
#include "reader/stream.h"

enum {
    DIAGNOSES = 8
}; /* a stream; each takes a few hundred tries at its packet */

static const struct ctfp_loss_edge unknown;
static const char later_times[] = "later times may be early";

const char *ctfp_loss_name(enum ctfp_loss_kind kind)
{
    static const char *const names[] = {
        [CTFP_LOSS_EVENTS_DISCARDED] = "events_discarded",
        [CTFP_LOSS_PACKETS_MISSING] = "packets_missing",
        [CTFP_LOSS_RESET] = "reset",
        [CTFP_LOSS_BYTES_SKIPPED] = "bytes_skipped",
        [CTFP_LOSS_PACKET_DAMAGED] = "packet_damaged",
        [CTFP_LOSS_PACKET_REPEATED] = "packet_repeated",
        [CTFP_LOSS_PACKET_LATE] = "packet_late",
        [CTFP_LOSS_CUT_SHORT] = "cut_short",
        [CTFP_LOSS_OUT_OF_ORDER] = "out_of_order",
    };
    return (size_t)kind < CTFP_COUNT(names) ? names[kind] : "unknown";
}

struct ctfp_loss_edge ctfp_stream_edge(const struct ctfp_stream *stream, uint64_t cycles)
{
    const struct ctfp_clock *clock = stream->key.stream->clock;
    return clock ? (struct ctfp_loss_edge){true, cycles, ctfp_clock_time(clock, cycles)} : unknown;
}

static struct ctfp_report *add_report(struct ctfp_stream *stream, enum ctfp_loss_kind kind,
                                      struct ctfp_loss_edge begin, struct ctfp_loss_edge end)
{
    struct ctfp_report *report = &stream->reports[stream->report_count++];
    report->cause[0] = '\0';
    report->loss = (struct ctfp_loss){
        .kind = kind,
        .is_damage = kind >= CTFP_LOSS_BYTES_SKIPPED && kind != CTFP_LOSS_OUT_OF_ORDER,
        .file = stream->packet->file,
        .offset = stream->packet->frame.offset,
        .stream = stream->key.stream->id,
        .stream_instance = stream->key.instance,
        .run = stream->origin.run,
        .begin = begin,
        .end = end,
        .cause = report->cause,
    };
    return report;
}

static bool is_padding(const struct ctfp_skip *skip)
{
    return skip->is_uniform && skip->bytes >= 4;
}

static void describe_noise(char *line, const struct ctfp_skip *skip, bool packets_are_missing)
{
    if (is_padding(skip))
        ctfp_line_add(line, "they are all 0x%02x, as padding or unused memory is",
                      skip->first_byte);
    else if (skip->printable == skip->bytes)
        ctfp_line_add(line, "they are text, such as boot messages on the same line");
    else if (packets_are_missing)
        ctfp_line_add(line, "a packet's header was lost or damaged");
    else if (skip->offset == 0)
        ctfp_line_add(line, "the dump starts with noise, or in the middle of a packet");
    else
        ctfp_line_add(line, "they are noise, or a packet that lost its header");
}

/* Narrow stamps count on every wrap being seen. */
static void warn_of_wraps(char *line, const struct ctfp_stream_class *stream_class,
                          const char *doubt)
{
    const struct ctfp_field *stamp = ctfp_first_stamp(stream_class);
    if (stamp && !ctfp_has_full_time(stream_class, stamp->role))
        ctfp_line_add(line, "; %s by a multiple of 2^%u cycles", doubt, (unsigned)stamp->bits);
}

static void report_skip(struct ctfp_stream *stream, struct ctfp_loss_edge end, bool ends_run)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    const struct ctfp_model *model = stream->key.stream->model;
    const struct ctfp_skip *skip = &frame->skip;
    bool is_last = frame->kind == CTFP_FRAME_END;
    bool is_cut = is_last && skip->packets && skip->fault.kind == CTFP_FAULT_CUT;
    struct ctfp_report *report = add_report(
        stream, is_cut ? CTFP_LOSS_CUT_SHORT : CTFP_LOSS_BYTES_SKIPPED, stream->edge, end);
    struct ctfp_loss *loss = &report->loss;
    loss->offset = skip->offset;
    loss->bytes = skip->bytes;
    uint64_t missing = ends_run ? 0 : frame->progress.missing_packets;
    loss->packets = missing || skip->is_shared ? missing : skip->packets;
    loss->run -= ends_run;
    /* It may have cost another stream a packet, whose own gap will count it and give its time. */
    if (skip->is_shared && !missing && !skip->is_uniform && skip->printable < skip->bytes)
        loss->begin = loss->end = unknown;

    char *line = report->cause;
    ctfp_line_add(line, "skipped %" PRIu64 " byte%s", skip->bytes, CTFP_PLURAL(skip->bytes));
    if (loss->packets)
        ctfp_line_add(line, " and lost %" PRIu64 " packet%s", loss->packets,
                      CTFP_PLURAL(loss->packets));
    ctfp_line_add(line, ": ");
    if (skip->packets && ends_run && skip->fault.kind != CTFP_FAULT_CRC &&
        skip->fault.kind != CTFP_FAULT_ENDS_BEFORE_BEGIN && skip->fault.kind < CTFP_FAULT_SCHEME)
        ctfp_line_add(line, "the reset that follows cut a packet short");
    else if (skip->packets)
        ctfp_fault_describe(line, &skip->fault, model);
    else
        describe_noise(line, skip, loss->packets);

    if (is_cut && model->has_crc_trailer && skip->fault.expected && !stream->salvage)
        ctfp_line_add(line, "; its events need --salvage, since without its CRC a dropped byte "
                            "looks the same as a cut");
    if (!model->roles[CTFP_ROLE_MAGIC] && !is_cut && is_last)
        ctfp_line_add(line, "; packets have no magic number by which to find the next");
    if (loss->packets && !is_last && !frame->progress.is_first)
        warn_of_wraps(line, stream->key.stream, later_times);
}

static void report_missing(struct ctfp_stream *stream, struct ctfp_loss_edge end)
{
    uint64_t count = stream->packet->frame.progress.missing_packets;
    struct ctfp_report *report = add_report(stream, CTFP_LOSS_PACKETS_MISSING, stream->edge, end);
    report->loss.packets = count;
    ctfp_line_add(report->cause, "lost %" PRIu64 " packet%s: %s sequence number%s missing", count,
                  CTFP_PLURAL(count), count == 1 ? "its" : "their", count == 1 ? " is" : "s are");
    warn_of_wraps(report->cause, stream->key.stream, later_times);
}

static struct ctfp_report *report_reset(struct ctfp_stream *stream)
{
    struct ctfp_report *report = add_report(stream, CTFP_LOSS_RESET, unknown, unknown);
    ctfp_line_add(report->cause,
                  "the producer was reset, and run %u begins; what it had not yet sent is lost",
                  stream->origin.run);
    return report;
}

static void report_stray(struct ctfp_stream *stream, struct ctfp_loss_edge begin,
                         struct ctfp_loss_edge end)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    if (frame->progress.order == CTFP_ORDER_LATE) {
        char *line = add_report(stream, CTFP_LOSS_PACKET_LATE, begin, end)->cause;
        ctfp_line_add(line, "a packet came after its successors, so its events are out of order");
        warn_of_wraps(line, stream->key.stream, "their times may be off");
        return;
    }
    struct ctfp_report *report = add_report(stream, CTFP_LOSS_PACKET_REPEATED, begin, end);
    report->loss.bytes = frame->size;
    ctfp_line_add(report->cause,
                  "skipped %zu bytes that repeat an earlier packet; no event is lost", frame->size);
}

static void report_discarded(struct ctfp_stream *stream, struct ctfp_loss_edge end)
{
    const struct ctfp_progress *progress = &stream->packet->frame.progress;
    uint64_t count = progress->discarded_events;
    struct ctfp_report *report = add_report(stream, CTFP_LOSS_EVENTS_DISCARDED,
                                            progress->is_first ? unknown : stream->edge, end);
    report->loss.events = count;
    report->loss.at_least = progress->at_least;
    ctfp_line_add(report->cause, "the producer dropped %s%" PRIu64 " event%s%s%s",
                  report->loss.at_least ? "at least " : "", count, CTFP_PLURAL(count),
                  progress->is_first ? " since it started" : "",
                  report->loss.at_least ? ": it lost count while its clock was stopped" : "");
}

/* `begin` and `end` are those of the packet that has just been opened. */
void ctfp_report_arrival(struct ctfp_stream *stream, struct ctfp_loss_edge begin,
                         struct ctfp_loss_edge end)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    enum ctfp_order order = frame->progress.order;
    /* What is skipped at a reset is the old run's, unless the new one lacks as many packets. */
    uint64_t missing = frame->progress.missing_packets;
    bool ends_run = frame->skip.bytes && order == CTFP_ORDER_RESET &&
                    (!missing || frame->skip.packets > missing);
    if (ends_run)
        report_skip(stream, unknown, true);
    if (order == CTFP_ORDER_RESET) {
        if (!frame->progress.follows_whole_run)
            report_reset(stream);
        stream->edge = unknown;
    }
    bool is_in_turn = order == CTFP_ORDER_ONWARD || order == CTFP_ORDER_RESET;
    if (frame->skip.bytes && !ends_run)
        report_skip(stream, is_in_turn ? begin : unknown, false);
    else if (missing)
        report_missing(stream, begin);
    if (!is_in_turn)
        report_stray(stream, begin, end);
    if (frame->progress.discarded_events || frame->progress.at_least)
        report_discarded(stream,
                         ctfp_counts_drops_at_begin(stream->key.stream->model) ? begin : end);
    if (stream->packet->source_damage)
        ctfp_line_add(add_report(stream, CTFP_LOSS_CUT_SHORT, stream->edge, unknown)->cause, "%s",
                      stream->packet->source_damage);
}

void ctfp_report_fall(struct ctfp_stream *stream, bool is_reset)
{
    const struct ctfp_decoder *decoder = &stream->decoder;
    uint64_t time = decoder->previous - decoder->fall;
    struct ctfp_report *report =
        is_reset ? report_reset(stream)
                 : add_report(stream, CTFP_LOSS_OUT_OF_ORDER, ctfp_stream_edge(stream, time),
                              ctfp_stream_edge(stream, decoder->previous));
    if (stream->endless)
        report->loss.offset = stream->endless->tail_offset;
    if (!ctfp_is_wrapped(&stream->packet->frame.header))
        report->loss.offset += decoder->position / 8;

    char *line = report->cause;
    if (is_reset) {
        ctfp_line_add(line, " (time falls from cycle %" PRIu64 " to %" PRIu64 ")",
                      decoder->previous, time);
        return;
    }
    ctfp_line_add(line, "time steps back by %" PRIu64 " cycle%s, so events are out of order",
                  decoder->fall, CTFP_PLURAL(decoder->fall));
    if (decoder->stream->slip.mask)
        ctfp_line_add(line, "; that is likelier than a pause of nearly 2^%u cycles",
                      decoder->stream->widest_stamp);
}

static void describe_gap(char *line, const struct ctfp_stream *stream, bool resumes)
{
    const struct ctfp_endless_gap *gap = &stream->endless->gap;
    bool has_entry = resumes || gap->entry;
    if (gap->is_text && gap->is_at_start) {
        ctfp_line_add(line, "the dump starts with text, such as a boot message");
    } else if (gap->is_text) {
        ctfp_line_add(line, "there is text among the events, such as a boot message");
    } else if (gap->is_at_start && (has_entry || gap->fault.kind == CTFP_FAULT_NONE)) {
        ctfp_line_add(line, "the dump starts in the middle of an event, with noise, or with an "
                            "event that is not declared");
    } else if (gap->fault.kind == CTFP_FAULT_NONE) {
        ctfp_line_add(line, "there is unused memory among the events");
    } else {
        ctfp_fault_describe(line, &gap->fault, stream->key.stream->model);
        if (gap->is_at_start)
            ctfp_line_add(line, "; the dump may start in the middle of an event");
    }
}

void ctfp_report_gap(struct ctfp_stream *stream, bool resumes)
{
    const struct ctfp_endless_gap *gap = &stream->endless->gap;
    const struct ctfp_skip *skip = &gap->skip;
    bool is_cut = gap->fault.kind == CTFP_FAULT_OVERRUN && !gap->is_text;
    enum ctfp_loss_kind kind = resumes || is_padding(skip) ? CTFP_LOSS_BYTES_SKIPPED
                               : is_cut                    ? CTFP_LOSS_CUT_SHORT
                                                           : CTFP_LOSS_PACKET_DAMAGED;
    struct ctfp_report *report = add_report(
        stream, kind, gap->is_at_start ? unknown : ctfp_stream_edge(stream, stream->decoder.clock),
        unknown);
    report->loss.offset = skip->offset;
    report->loss.bytes = skip->bytes;

    char *line = report->cause;
    ctfp_line_add(line,
                  "skipped %s%" PRIu64 " byte%s: ", resumes || gap->is_at_start ? "" : "the last ",
                  skip->bytes, CTFP_PLURAL(skip->bytes));
    if (is_padding(skip) && !(resumes && gap->fault.kind != CTFP_FAULT_NONE)) {
        describe_noise(line, skip, false);
    } else if (kind == CTFP_LOSS_CUT_SHORT) {
        ctfp_line_add(line, "the input is cut short, and ");
        ctfp_fault_describe(line, &gap->fault, stream->key.stream->model);
    } else {
        describe_gap(line, stream, resumes);
    }

    if (resumes && !gap->is_at_start)
        warn_of_wraps(line, stream->key.stream, "later times may be off");
    else if (gap->entry)
        ctfp_line_add(line, "; --salvage reads on from byte %" PRIu64, gap->entry);
    else if (kind == CTFP_LOSS_PACKET_DAMAGED)
        ctfp_line_add(line, "; with no packets, nothing shows where the next event starts");
}

static void report_cut(struct ctfp_stream *stream, struct ctfp_report *report)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    struct ctfp_fault cut = {
        .kind = CTFP_FAULT_CUT, .found = frame->size, .expected = frame->header.packet_bytes};
    ctfp_fault_describe(report->cause, &cut, stream->key.stream->model);
    ctfp_line_add(report->cause, "; its whole events are given, unverified");
}

static void report_damaged(struct ctfp_stream *stream, struct ctfp_report *report)
{
    char *line = report->cause;
    ctfp_line_add(line, "skipped %s packet, %" PRIu64 " bytes: ",
                  stream->is_withheld ? "a" : "the rest of a", report->loss.bytes);
    ctfp_fault_describe(line, &stream->decoder.fault, stream->key.stream->model);
    if (!stream->is_withheld || stream->decoder.fault.kind >= CTFP_FAULT_SCHEME)
        return;
    bool is_explained = stream->packet->frame.kind != CTFP_FRAME_CUT &&
                        stream->diagnoses++ < DIAGNOSES &&
                        ctfp_describe_misfit(line, &stream->start);
    if (!is_explained && stream->decoder.plan->model->has_crc_trailer)
        ctfp_line_add(line,
                      "; its CRC is right, so it is the metadata or the producer that is wrong");
    if (!is_explained && stream->withheld_events && !stream->salvage)
        ctfp_line_add(line, "; --salvage shows the %" PRIu64 " event%s before that",
                      stream->withheld_events, CTFP_PLURAL(stream->withheld_events));
}

/* The open packet, which ends at `end`, did not decode to its last bit. */
void ctfp_report_fault(struct ctfp_stream *stream, struct ctfp_loss_edge end)
{
    const struct ctfp_frame *frame = &stream->packet->frame;
    enum ctfp_fault_kind fault = stream->decoder.fault.kind;
    bool is_only_cut = !stream->is_withheld && fault != CTFP_FAULT_UNKNOWN_EVENT;
    struct ctfp_report *report = add_report(
        stream, is_only_cut ? CTFP_LOSS_CUT_SHORT : CTFP_LOSS_PACKET_DAMAGED, stream->edge, end);
    bool has_no_places = stream->is_withheld || ctfp_is_wrapped(&frame->header);
    uint64_t used = has_no_places ? 0 : stream->decoder.position / 8;
    report->loss.offset += used;
    report->loss.bytes = frame->size - used;
    report->loss.packets = stream->is_withheld;
    if (is_only_cut) {
        report_cut(stream, report);
        return;
    }
    report_damaged(stream, report);
    if (frame->kind == CTFP_FRAME_CUT)
        ctfp_line_add(report->cause, "; it is also cut short");
}
