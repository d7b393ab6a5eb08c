/*
 * Pairs events before any is chosen, since a start that a filter hides still takes its end. So with
 * pairs the streams give every event, and the range of time is applied here.
 */
#include "query/latency.h"
#include "reader/reader.h"

static void end_stream(void *context, const struct ctfp_stream *stream)
{
    ctfp_reader *reader = context;
    if (!stream->edge.known || !stream->key.stream->clock)
        return;
    for (size_t i = 0; i < reader->catalog.pair_count; i++)
        ctfp_matcher_silence(&reader->catalog.pairs[i]->latency->matcher, stream->key.stream,
                             &stream->origin, stream->edge.cycles);
}

void ctfp_pairing_start(ctfp_reader *reader)
{
    reader->is_pairing = reader->catalog.pair_count && !reader->settings.tap.segment;
    if (reader->is_pairing)
        reader->settings.tap = (struct ctfp_tap){.end = end_stream, .context = reader};
    reader->settings.range = reader->is_pairing ? (struct ctfp_time_range){0} : reader->range;
    reader->workers.is_paired = reader->is_pairing ? reader->is_paired : NULL;
    for (size_t i = 0; i < reader->catalog.pair_count; i++)
        reader->workers.has_keys |=
            reader->catalog.pairs[i]->key || reader->catalog.pairs[i]->groups;
    reader->span_clock = NULL;
    reader->span = ctfp_span_on(&reader->range, NULL);
}

static void end_run(ctfp_reader *reader, bool has_ended)
{
    for (size_t i = 0; i < reader->catalog.pair_count; i++)
        ctfp_matcher_end(&reader->catalog.pairs[i]->latency->matcher,
                         has_ended ? CTFP_UNANSWERED : CTFP_INTERRUPTED);
}

static struct ctfp_span span_on(ctfp_reader *reader, const struct ctfp_clock *clock)
{
    if (clock != reader->span_clock)
        reader->span = ctfp_span_on(&reader->range, clock);
    reader->span_clock = clock;
    return reader->span;
}

static bool is_in_range(ctfp_reader *reader, const struct ctfp_event *event)
{
    struct ctfp_span span = span_on(reader, event->class->stream->clock);
    return event->cycles >= span.first && event->cycles <= span.last;
}

static void take_batch(ctfp_reader *reader, const struct ctfp_batch *batch,
                       struct ctfp_pair_standing standing)
{
    for (size_t i = 0; i < reader->catalog.pair_count; i++)
        ctfp_matcher_batch(&reader->catalog.pairs[i]->latency->matcher, batch, standing);
}

static bool take_event(ctfp_reader *reader, const struct ctfp_event *event)
{
    struct ctfp_record record;
    struct ctfp_batch batch = ctfp_batch_of(event, &record);
    bool is_wanted = is_in_range(reader, event);
    take_batch(reader, &batch,
               (struct ctfp_pair_standing){is_wanted ? reader->filter.ordinal + 1 : 0, false,
                                           ctfp_filter_lets_pair(&reader->filter, event)});
    return is_wanted;
}

size_t ctfp_pairing_filter(ctfp_reader *reader, const struct ctfp_batch *batch,
                           struct ctfp_record *passed)
{
    struct ctfp_filter *filter = &reader->filter;
    if (batch->count && !filter->is_left_out && !reader->range.has_begin &&
        !reader->range.has_end) {
        take_batch(reader, batch, (struct ctfp_pair_standing){0, reader->has_printer, true});
        return batch->count;
    }
    size_t count = 0;
    struct ctfp_batch one = *batch;
    for (size_t i = 0; i < batch->count; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        bool passes =
            is_in_range(reader, &event) && ctfp_filter_event(filter, &event) == CTFP_FILTER_PASSED;
        one.records = batch->records + i, one.count = 1;
        /* One that is in no pair only shows that time passes, as the last does too. */
        if (reader->is_paired[event.class->index] || i + 1 == batch->count)
            take_batch(reader, &one,
                       (struct ctfp_pair_standing){0, passes && reader->has_printer,
                                                   ctfp_filter_lets_pair(filter, &event)});
        passed[count] = batch->records[i];
        count += passes;
    }
    return count;
}

/* Drops may lie anywhere in the packet that counts them, even if it does not say when it ends. */
static struct ctfp_loss_edge end_of(const struct ctfp_stream *stream, const struct ctfp_loss *loss)
{
    if (loss->end.known || loss->kind != CTFP_LOSS_EVENTS_DISCARDED || !stream->record_count)
        return loss->end;
    return ctfp_stream_edge(stream, stream->ready[stream->record_count - 1].cycles);
}

const struct ctfp_stream *ctfp_place_loss(const ctfp_reader *reader, struct ctfp_loss *loss)
{
    const struct ctfp_stream *stream = reader->merge.current;
    if (!stream || !stream->next_report ||
        reader->loss != &stream->reports[stream->next_report - 1].loss)
        return NULL;
    *loss = *reader->loss;
    loss->end = end_of(stream, loss);
    return stream;
}

static bool take_loss(ctfp_reader *reader)
{
    struct ctfp_loss loss;
    const struct ctfp_stream *stream = ctfp_place_loss(reader, &loss);
    if (!stream) {
        /* It comes when its run is over. */
        end_run(reader, false);
        return true;
    }
    for (size_t i = 0; i < reader->catalog.pair_count; i++)
        ctfp_matcher_loss(&reader->catalog.pairs[i]->latency->matcher, &loss, stream->key.stream,
                          stream->origin.recording);
    return ctfp_span_meets(span_on(reader, stream->key.stream->clock), reader->loss);
}

bool ctfp_pairing_take(ctfp_reader *reader, enum ctfp_item item)
{
    if (item > CTFP_END)
        return item == CTFP_EVENT ? take_event(reader, &reader->event) : take_loss(reader);
    /* A run that was asked for may have ended in a reset. */
    bool has_ended =
        item == CTFP_END && !ctfp_filter_is_full(&reader->filter) && !reader->merge.current;
    end_run(reader, has_ended);
    return true;
}

void ctfp_pairing_choose(ctfp_reader *reader, uint64_t ordinal)
{
    for (size_t i = 0; i < reader->catalog.pair_count && reader->has_printer; i++)
        ctfp_latency_choose(reader->catalog.pairs[i]->latency, ordinal);
}

void ctfp_pairing_rewind(ctfp_reader *reader)
{
    for (size_t i = 0; i < reader->catalog.pair_count; i++)
        ctfp_latency_settle(reader->catalog.pairs[i]->latency);
}

void ctfp_pairing_free(ctfp_reader *reader)
{
    for (size_t i = 0; i < reader->catalog.pair_count; i++)
        ctfp_latency_free(reader->catalog.pairs[i]->latency);
}
