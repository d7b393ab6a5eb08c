/* ctfp_gen_advise(): takes a design from a trace's metadata, and replays the trace's events in it.
 */
#include <ctfprobe/query.h>

#include "decode/event.h"
#include "gen/handle.h"
#include "gen/replay.h"

/*
 * How long one probe ran: from each run's first event to its last. Events that the filters hide
 * count too, or two rare ones that come close together would seem to flood the link.
 */
struct span {
    const uint8_t *uuid;
    uint64_t instance;
    unsigned run;
    uint64_t last, cycles;
};

struct advising {
    ctfp_gen *gen;
    ctfp_reader *reader;
    unsigned flags;
    ctfp_loss_handler *on_loss;
    void *context;

    struct ctfp_replay replay;
    const struct ctfp_stream_class *stream; /* of the first event; NULL until that has come */
    struct ctfp_origin origin;              /* of the latest */
    struct span *spans;                     /* the filters may choose one probe of several */
    size_t span_count;
};

_Noreturn static void refuse(struct advising *a, const char *reason, const char *hint)
{
    ctfp_gen_fail(&a->gen->design, ctfp_whole_file(NULL), hint, "%s", reason);
}

static struct span *span_of(struct advising *a, const struct ctfp_stream_class *stream,
                            uint64_t instance)
{
    for (size_t i = 0; i < a->span_count; i++)
        if (a->spans[i].instance == instance &&
            memcmp(a->spans[i].uuid, stream->model->uuid, CTFP_UUID_BYTES) == 0)
            return &a->spans[i];
    struct span *span = CTFP_PUSH(&a->gen->design.arena, a->spans, a->span_count);
    *span = (struct span){.uuid = stream->model->uuid, .instance = instance};
    return span;
}

static void extend_span(void *context, const ctfp_event *event)
{
    if (!event->class->stream->model->is_probe)
        return;
    struct span *span = span_of(context, event->class->stream, event->origin->stream_instance);
    bool goes_on = span->cycles && span->run == event->origin->run && event->cycles >= span->last;
    span->cycles += goes_on ? event->cycles - span->last : 1;
    span->run = event->origin->run;
    span->last = event->cycles;
}

static void take_classes(struct advising *a)
{
    struct ctfp_design *design = &a->gen->design;
    size_t count = design->point_count = design->events.count = a->stream->event_count;
    design->events.items = ctfp_arena_alloc(&design->arena, count, sizeof *design->events.items);
    design->points = ctfp_arena_alloc(&design->arena, count, sizeof *design->points);
    for (size_t i = 0; i < count; i++) {
        struct ctfp_declared_event *event = &design->events.items[i];
        const struct ctfp_field *payload = a->stream->events[i].payload;
        event->class = a->stream->events[i];
        ctfp_gen_check_width(design, event);
        design->points[i] = (struct ctfp_tracepoint){
            .event = event, .bits = payload ? (uint32_t)ctfp_field_end(payload, 0) : 0, .group = i};
    }
}

static void begin(struct advising *a, const ctfp_event *event)
{
    struct ctfp_design *design = &a->gen->design;
    a->stream = event->class->stream;
    a->origin = *event->origin;
    if (!a->stream->model->is_probe || !a->stream->clock)
        refuse(a, "this is not the trace of a probe, so it does not show what one would need",
               NULL);
    design->options.name = "probe";
    design->options.clock_hz = a->stream->clock->frequency;
    const char *fault = ctfp_gen_check_options(&design->options);
    if (fault)
        refuse(a, fault, NULL);
    take_classes(a);
    ctfp_gen_settle_options(design);
    ctfp_gen_settle_link(design);
    ctfp_replay_start(&a->replay, design);
}

static bool is_same_probe(const struct advising *a, const ctfp_event *event)
{
    const struct ctfp_stream_class *stream = event->class->stream;
    return event->origin->stream_instance == a->origin.stream_instance &&
           (event->origin->run != a->origin.run ||
            (event->origin->recording == a->origin.recording &&
             event->cycles >= a->replay.last_time)) &&
           stream->id == a->stream->id && stream->event_count == a->stream->event_count &&
           memcmp(stream->model->uuid, a->stream->model->uuid, CTFP_UUID_BYTES) == 0;
}

static void take_event(struct advising *a, const ctfp_event *event)
{
    if (!a->stream)
        begin(a, event);
    if (!is_same_probe(a, event))
        refuse(a, "these events are not one probe's, in their order",
               "give the file of one probe at a time");
    if (event->origin->run != a->origin.run)
        ctfp_replay_end_run(&a->replay);
    a->origin = *event->origin;
    extend_span(a, event);
    ctfp_replay_event(&a->replay, (size_t)(event->class - event->class->stream->events),
                      event->cycles);
}

/* What is lost at the end of a run only makes it shorter. */
static void take_loss(struct advising *a, const struct ctfp_loss *loss)
{
    if (a->on_loss)
        a->on_loss(a->context, loss);
    if (loss->kind == CTFP_LOSS_EVENTS_DISCARDED || loss->kind == CTFP_LOSS_PACKETS_MISSING ||
        (loss->packets && loss->end.known))
        refuse(a, "the trace lacks events, so what they all need cannot be known",
               "trace a simulation that loses none, or choose a part with --begin and --end");
}

static void advise(void *context)
{
    struct advising *a = context;
    struct ctfp_design *design = &a->gen->design;
    if (!design->options.link)
        refuse(a, "the advice is for a link, and none is named", NULL);
    ctfp_reader_on_hidden(a->reader, extend_span, a);
    enum ctfp_item item;
    while ((item = ctfp_reader_next(a->reader)) > CTFP_END) {
        if (item == CTFP_EVENT)
            take_event(a, ctfp_reader_event(a->reader));
        else
            take_loss(a, ctfp_reader_loss(a->reader));
    }
    if (item == CTFP_FAILED) {
        *design->error = *ctfp_reader_error(a->reader);
        ctfp_arena_escape(&design->arena);
    }
    if (!a->stream)
        refuse(a, "there are no events to go by", NULL);
    a->replay.cycles = span_of(a, a->stream, a->origin.stream_instance)->cycles;
    ctfp_replay_finish(&a->replay);
    struct ctfp_page page = {.arena = &design->arena};
    ctfp_print_advice(&a->replay, a->flags, &page);
    a->gen->report = page.text;
}

const char *ctfp_gen_advise(ctfp_gen *gen, ctfp_reader *reader,
                            const struct ctfp_gen_options *options, unsigned flags,
                            ctfp_loss_handler *on_loss, void *context)
{
    struct advising advising = {
        .gen = gen, .reader = reader, .flags = flags, .on_loss = on_loss, .context = context};
    gen->design.options = *options;
    gen->design.options.depth = 0;
    bool is_done = ctfp_gen_attempt(gen, advise, &advising);
    ctfp_reader_on_hidden(reader, NULL, NULL);
    return is_done ? gen->report : NULL;
}
