/* The perfetto format: Trace Event JSON. A run is a process, and an event class is a thread. */
#include <errno.h>
#include <inttypes.h>

#include "output/format.h"
#include "output/json.h"
#include "output/numbers.h"
#include "output/times.h"
#include "query/columns.h"
#include "query/latency.h"

enum {
    LOSS_TRACK = 1,
    FIRST_EVENT_TRACK = 2,
    COUNTED_ELEMENTS = 4,
    USUAL_PLACE = 64,
};

struct perfetto {
    int64_t origin; /* viewers keep times in doubles, which a date would leave too coarse */
    unsigned run;
    bool has_several_recordings;
    size_t recording; /* of the run's first event, or SIZE_MAX */
    struct ctfp_time now;
    uint64_t slice_count;
    uint64_t *shown; /* how many matches, by pair */
};

struct counter {
    struct ctfp_path path;
    const struct ctfp_step *heading;
};

/* Its body is all the entries of an event. */
struct track {
    struct ctfp_body body;
    unsigned named_in_run;
    const struct ctfp_step *heading;
    struct ctfp_body arguments;
    struct counter *counters;
    size_t counter_count;
};

static void begin(struct ctfp_print *print)
{
    struct perfetto *state = print->state;
    const struct ctfp_catalog *catalog = print->catalog;
    state->origin = state->now.seconds = ctfp_catalog_origin(catalog);
    state->has_several_recordings = print->has_several_recordings;
    state->shown = ctfp_arena_alloc(&print->arena, catalog->pair_count, sizeof *state->shown);
    for (size_t i = 0; i < catalog->pair_count; i++)
        catalog->pairs[i]->latency->keeps_matches = true;
    ctfp_out_print(&print->out,
                   "{\"displayTimeUnit\": \"ns\", \"otherData\": {\"origin_seconds\": %" PRId64
                   "}, \"traceEvents\": [\n",
                   state->origin);
}

/* Each entry but the first starts by ending the line before. */
static const struct ctfp_step *make_heading(struct ctfp_arena *arena, const char *name,
                                            const char *rest)
{
    struct ctfp_builder builder = ctfp_template_start(arena, 0);
    ctfp_add_text(&builder, ",\n{\"name\": ");
    ctfp_add_json_string(&builder, name);
    ctfp_add_text(&builder, rest);
    return ctfp_template_finish(&builder);
}

static void *prepare(struct ctfp_print *print, const struct ctfp_event_class *class)
{
    struct ctfp_arena *arena = &print->arena;
    struct track *track = CTFP_NEW(arena, struct track);
    track->body.needs_order =
        !class->stream->clock || print->has_several_recordings || print->catalog->pair_count;
    track->heading = make_heading(arena, class->name, ", \"ph\": \"i\", \"s\": \"t\"");
    track->arguments = ctfp_json_event_of(arena, class, "}}");

    struct ctfp_columns columns = ctfp_columns_of(arena, class, COUNTED_ELEMENTS);
    for (const struct ctfp_column *column = columns.items;
         column && column < columns.items + columns.count; column++) {
        const struct ctfp_field *field = column->path.field;
        if (column->path.scope == CTFP_SCOPE_PAYLOAD && field->bits && field->bits <= 64)
            *CTFP_PUSH(arena, track->counters, track->counter_count) = (struct counter){
                column->path,
                make_heading(arena, ctfp_arena_join(arena, class->name, ".", column->name),
                             ", \"ph\": \"C\"")};
    }
    return track;
}

/* With three decimals. */
CTFP_INLINE char *put_microseconds(char *at, uint64_t seconds, uint32_t nanoseconds)
{
    if (seconds)
        at = ctfp_put_nine(ctfp_put_unsigned(at, seconds), nanoseconds) - 3;
    else
        at = ctfp_put_unsigned(at, nanoseconds / 1000);
    memcpy(at, ctfp_four_digits[nanoseconds % 1000], 4);
    *at = '.'; /* over the leading 0 */
    return at + 4;
}

/* Where an entry lies: an event's counters all have the same text. */
struct place {
    char text[192];
    size_t length;
};

CTFP_INLINE char *put_where(char *at, const struct perfetto *state, unsigned run, size_t track,
                            struct ctfp_time time)
{
    at = ctfp_put_small(CTFP_PUT(at, ", \"pid\": "), run);
    at = ctfp_put_small(CTFP_PUT(at, ", \"tid\": "), track);
    return put_microseconds(CTFP_PUT(at, ", \"ts\": "),
                            (uint64_t)time.seconds - (uint64_t)state->origin, time.nanoseconds);
}

static void out_where(struct ctfp_print *print, unsigned run, size_t track, struct ctfp_time time)
{
    print->out.at = put_where(ctfp_out_room(&print->out), print->state, run, track, time);
}

static void name_track(struct ctfp_print *print, size_t track, const char *name)
{
    const struct perfetto *state = print->state;
    ctfp_out_print(&print->out,
                   ",\n{\"name\": \"thread_name\", \"ph\": \"M\", \"pid\": %u, \"tid\": %zu, "
                   "\"args\": {\"name\": ",
                   state->run, track);
    ctfp_out_json_text(&print->out, name);
    ctfp_out_text(&print->out, "}}");
}

static void enter_run(struct ctfp_print *print, unsigned run)
{
    struct perfetto *state = print->state;
    if (run == state->run)
        return;
    ctfp_out_print(&print->out,
                   "%s{\"name\": \"process_name\", \"ph\": \"M\", \"pid\": %u, "
                   "\"args\": {\"name\": \"run %u\"}}",
                   state->run ? ",\n" : "", run, run);
    state->run = run;
    state->recording = SIZE_MAX;
    state->now = (struct ctfp_time){state->origin, 0};
    name_track(print, LOSS_TRACK, "lost data");
}

/* The viewer lays overlapping slices out by itself if they are asynchronous. */
static void out_slice(struct ctfp_print *print, const struct ctfp_pair *pair,
                      const struct ctfp_match *match)
{
    struct perfetto *state = print->state;
    struct ctfp_out *out = &print->out;
    char name[CTFP_CAUSE_SIZE] = "";
    ctfp_line_add(name, "%s to %s", pair->start, pair->end);
    state->slice_count++;
    for (int is_end = 0; is_end < 2; is_end++) {
        ctfp_out_text(out, ",\n{\"name\": ");
        ctfp_out_json_text(out, name);
        ctfp_out_text(out, is_end ? ", \"cat\": \"pair\", \"ph\": \"e\""
                                  : ", \"cat\": \"pair\", \"ph\": \"b\"");
        ctfp_out_json_count(out, ", \"id2\": {\"local\": \"", state->slice_count, true);
        ctfp_out_text(out, "\"}");
        out_where(print, match->start.run, LOSS_TRACK,
                  is_end ? match->end.time : match->start.time);
        if (!is_end)
            ctfp_out_json_count(out,
                                pair->clock ? ", \"args\": {\"cycles\": " : ", \"args\": {\"ns\": ",
                                match->latency, true);
        ctfp_out_text(out, is_end ? "}" : "}}");
    }
}

/* A pair comes some time after its events, when it is known to be certain. */
static void out_slices(struct ctfp_print *print)
{
    struct perfetto *state = print->state;
    for (size_t i = 0; i < print->catalog->pair_count && state->run; i++) {
        const struct ctfp_pair *pair = print->catalog->pairs[i];
        for (const struct ctfp_match *match;
             (match = ctfp_latency_next_match(pair->latency, &state->shown[i]));)
            out_slice(print, pair, match);
    }
}

/* Counters of one name are drawn as one line, unless their ids differ. */
CTFP_INLINE char *put_counter_id(char *at, const struct perfetto *state,
                                 const struct ctfp_origin *origin)
{
    bool is_other_trace = state->has_several_recordings && origin->recording != state->recording;
    if (!is_other_trace && !origin->stream_instance)
        return at;
    at = ctfp_put_unsigned(CTFP_PUT(at, ", \"id\": \"instance "), origin->stream_instance);
    if (is_other_trace)
        at = ctfp_put_unsigned(CTFP_PUT(at, " of trace "), origin->recording + 1);
    return CTFP_PUT(at, "\"");
}

CTFP_INLINE char *put_place(struct ctfp_out *out, char *at, const struct place *place)
{
    at = ctfp_copy_vectors(ctfp_out_room_at(out, at), place->text, USUAL_PLACE);
    if (CTFP_UNLIKELY(place->length > USUAL_PLACE))
        memcpy(at, place->text, sizeof place->text);
    return at + place->length;
}

CTFP_INLINE char *put_counter(struct ctfp_out *out, char *at, const struct counter *counter,
                              const struct place *place, const uint64_t *values)
{
    const struct ctfp_field *field = counter->path.field;
    if (!values || (field->kind == CTFP_FLOAT && !ctfp_float_split(field, values).is_finite))
        return at;
    at = put_place(out, ctfp_put_text_steps(out, at, counter->heading), place);
    at = CTFP_PUT(at, ", \"args\": {\"value\": ");
    if (CTFP_UNLIKELY(field->kind == CTFP_FLOAT)) {
        out->at = at;
        ctfp_out_float(out, field, values, true);
        at = ctfp_out_room(out);
    } else {
        at = field->is_signed | (field->bits < 64) ? ctfp_put_signed(at, *values)
                                                   : ctfp_put_unsigned(at, *values);
    }
    return CTFP_PUT(at, "}}");
}

CTFP_INLINE void out_entries(struct ctfp_print *print, const struct track *track,
                             const struct ctfp_event *event, struct ctfp_time time)
{
    const struct perfetto *state = print->state;
    const struct ctfp_origin *origin = event->origin;
    const struct ctfp_stream_class *stream = event->class->stream;
    struct ctfp_out *out = &print->out;

    struct place place;
    place.length = (size_t)(put_where(place.text, state, origin->run,
                                      FIRST_EVENT_TRACK + event->class->index, time) -
                            place.text);
    char *at = put_place(out, ctfp_put_text_steps(out, out->at, track->heading), &place);
    at = CTFP_PUT(at, ", \"args\": {\"cycles\": ");
    at = stream->clock ? ctfp_put_unsigned(at, event->cycles) : CTFP_PUT(at, "null");
    at = ctfp_put_json_origin(ctfp_out_room_at(out, at), stream->id, origin);
    at = ctfp_put_body(out, at, &track->arguments, event->values, origin);

    struct ctfp_trail trail;
    ctfp_trail_start(&trail);
    place.length = (size_t)(put_counter_id(place.text + place.length, state, origin) - place.text);
    for (size_t i = 0; i < track->counter_count && origin->trust != CTFP_SALVAGED; i++)
        at = put_counter(out, at, &track->counters[i], &place,
                         ctfp_path_follow_on(&track->counters[i].path, event, &trail));
    out->at = at;
}

CTFP_MULTIVERSION(print_body,
                  (struct ctfp_print * print, const struct ctfp_body *body,
                   const struct ctfp_event *event),
                  (print, body, event))
{
    const struct ctfp_clock *clock = event->class->stream->clock;
    const struct perfetto *state = print->state;
    out_entries(print, (const struct track *)body, event,
                clock ? ctfp_second_time(&print->second, clock, event->cycles) : state->now);
}

/* With no templates, bodies follow each other in order, and go out in long pieces. */
static void print_batch(struct ctfp_print *print, const struct ctfp_batch *batch)
{
    struct perfetto *state = print->state;
    const struct ctfp_clock *clock = batch->records->event->stream->clock;
    enter_run(print, batch->origin.run);
    if (state->recording == SIZE_MAX)
        state->recording = batch->origin.recording;
    struct ctfp_text piece = {print->bodies, 0};
    for (size_t i = 0; i < batch->count && !print->out.error; i++) {
        const struct ctfp_record *record = &batch->records[i];
        struct track *track = ctfp_prepared(print, record->event);
        if (!track)
            return;
        if (track->named_in_run != state->run) {
            if (piece.length)
                ctfp_out_pass_on(&print->out, piece.bytes, piece.length);
            piece = (struct ctfp_text){piece.length ? piece.bytes + piece.length : piece.bytes, 0};
            name_track(print, FIRST_EVENT_TRACK + record->event->index, record->event->name);
            track->named_in_run = state->run;
        }
        if (print->bodies) {
            piece.length += ctfp_record_body(print->bodies, record).length;
            continue;
        }
        /* Events with no time are a nanosecond apart. */
        if (!clock && ++state->now.nanoseconds == CTFP_NS_PER_SECOND)
            state->now = (struct ctfp_time){state->now.seconds + 1, 0};
        struct ctfp_event event = ctfp_batch_event(batch, i);
        print_body(print, &track->body, &event);
        out_slices(print);
    }
    if (piece.length)
        ctfp_out_pass_on(&print->out, piece.bytes, piece.length);
    if (clock)
        state->now =
            ctfp_second_time(&print->second, clock, batch->records[batch->count - 1].cycles);
}

static void print_loss(struct ctfp_print *print, const struct ctfp_loss *loss)
{
    struct perfetto *state = print->state;
    struct ctfp_out *out = &print->out;
    enter_run(print, loss->run);

    struct ctfp_time from = loss->begin.known ? loss->begin.time
                            : loss->end.known ? loss->end.time
                                              : state->now;
    struct ctfp_time to =
        loss->end.known && ctfp_time_compare(loss->end.time, from) > 0 ? loss->end.time : from;
    bool borrows = to.nanoseconds < from.nanoseconds;
    ctfp_out_print(out, ",\n{\"name\": \"%s\", \"cat\": \"loss\", \"ph\": \"X\"",
                   ctfp_loss_name(loss->kind));
    out_where(print, state->run, LOSS_TRACK, from);
    out->at = put_microseconds(CTFP_PUT(ctfp_out_room(out), ", \"dur\": "),
                               (uint64_t)to.seconds - (uint64_t)from.seconds - borrows,
                               to.nanoseconds + borrows * CTFP_NS_PER_SECOND - from.nanoseconds);
    ctfp_out_text(out, ", \"args\": ");
    ctfp_out_json_loss(out, loss);
    ctfp_out_text(out, "}");
}

static void finish(struct ctfp_print *print)
{
    for (size_t i = 0; i < print->catalog->pair_count; i++) {
        const struct ctfp_pair *pair = print->catalog->pairs[i];
        if (!ctfp_latency_settle(pair->latency))
            print->out.error = ENOMEM;
        struct ctfp_remarks remarks = ctfp_latency_remarks(pair->latency);
        for (size_t k = 0; k < remarks.count; k++)
            ctfp_tell(print->listener, CTFP_WARNING, ctfp_whole_file(NULL), NULL, "%s to %s: %s",
                      pair->start, pair->end, remarks.lines[k]);
    }
    out_slices(print);
    ctfp_out_text(&print->out, "\n]}\n");
}

const struct ctfp_format ctfp_perfetto_format = {
    .name = "perfetto",
    .state_size = sizeof(struct perfetto),
    .has_bodies = true,
    .is_bulky = true,
    .begin = begin,
    .prepare = prepare,
    .print = print_batch,
    .print_body = print_body,
    .loss = print_loss,
    .finish = finish,
};
