#include "view/pass.h"

enum {
    HELD_SLICES = 4096 /* by the reader's thread, before it hands them on */
};

struct reading {
    struct ctfp_pass *pass;
    ctfp_reader *cursor;
    ctfp_reader *searcher; /* never read: it has the `where`, if the cursor does not */
    bool has_stopped;

    unsigned run, polled_run;
    struct ctfp_axis axis;
    struct ctfp_second second;
    uint64_t clockless_events; /* in the run */

    struct ctfp_slicing *held;
    uint64_t held_section;
};

static bool go_on(struct reading *reading, bool wish)
{
    reading->has_stopped |= !wish;
    return !reading->has_stopped;
}

static bool is_wanted(const struct reading *reading, uint64_t section)
{
    const struct ctfp_excerpt *excerpt = &reading->pass->excerpt;
    return section >= excerpt->first_section && section <= excerpt->last_section;
}

static bool hand_on(struct reading *reading, uint64_t section, struct ctfp_slicing *slicing)
{
    struct ctfp_pass *pass = reading->pass;
    if (!slicing || reading->has_stopped)
        return !reading->has_stopped;
    size_t count = CTFP_ITEM_COUNT(slicing->slices, struct ctfp_slice);
    go_on(reading, ctfp_pass_needs(pass, !slicing->has_failed) &&
                       (!count || !is_wanted(reading, section) ||
                        pass->on_slices(pass, section,
                                        CTFP_ITEMS(slicing->slices, struct ctfp_slice), count)));
    ctfp_slicing_empty(slicing);
    return !reading->has_stopped;
}

static bool flush(struct reading *reading)
{
    return hand_on(reading, reading->held_section, reading->held);
}

static bool finish(struct reading *reading)
{
    flush(reading);
    return go_on(reading, false);
}

/* False if it is past the excerpt. */
static bool enter_run(struct reading *reading, unsigned run)
{
    if (run != reading->run) {
        reading->run = run;
        reading->axis = ctfp_axis_of(&reading->pass->snapshot->reader->inputs, run);
        reading->clockless_events = 0;
    }
    return run <= ctfp_section_run(reading->pass->excerpt.last_section) || finish(reading);
}

static uint64_t tick_of(struct reading *reading, const struct ctfp_event *event)
{
    const struct ctfp_clock *clock = event->class->stream->clock;
    if (!clock)
        return ++reading->clockless_events;
    return reading->axis.clock
               ? event->cycles
               : ctfp_axis_tick(&reading->axis, 0,
                                ctfp_second_time(&reading->second, clock, event->cycles));
}

static bool take_event(struct reading *reading, const struct ctfp_event *event, uint64_t section)
{
    struct ctfp_pass *pass = reading->pass;
    uint64_t tick = tick_of(reading, event);
    if (tick < pass->excerpt.ticks.first)
        return true;
    if (tick > pass->excerpt.ticks.last)
        return !ctfp_is_clockless(section) || finish(reading);
    bool is_match = !reading->searcher ||
                    ctfp_filter_event(&reading->searcher->filter, event) == CTFP_FILTER_PASSED;
    if (pass->on_event)
        return go_on(reading, pass->on_event(pass, event, tick, is_match));
    if (is_match)
        ctfp_slice_event(reading->held, event, tick);
    return true;
}

static bool take_batch(void *context, const struct ctfp_batch *batch)
{
    struct reading *reading = context;
    uint64_t section = ctfp_section(batch->origin.run, !batch->records->event->stream->clock);
    if (!enter_run(reading, batch->origin.run))
        return false;
    if (batch->is_consumed || !is_wanted(reading, section) ||
        (reading->pass->snapshot->is_live && batch->origin.trust == CTFP_UNVERIFIED))
        return true;
    if (reading->held && (section != reading->held_section ||
                          reading->held->slices.size > HELD_SLICES * sizeof(struct ctfp_slice)))
        flush(reading);
    reading->held_section = section;
    for (size_t i = 0; i < batch->count && !reading->has_stopped; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        take_event(reading, &event, section);
    }
    return !reading->has_stopped;
}

static bool take_loss(void *context, const struct ctfp_loss *loss)
{
    struct reading *reading = context;
    struct ctfp_pass *pass = reading->pass;
    const struct ctfp_inputs *inputs = &reading->cursor->inputs;
    size_t listed = reading->cursor->next_listed_loss;
    if (!pass->on_loss || loss->run < ctfp_section_run(pass->excerpt.first_section) ||
        loss->run > ctfp_section_run(pass->excerpt.last_section) ||
        (pass->snapshot->is_live && loss->kind == CTFP_LOSS_CUT_SHORT))
        return true;
    struct ctfp_axis axis = loss->run == reading->run
                                ? reading->axis
                                : ctfp_axis_of(&pass->snapshot->reader->inputs, loss->run);
    return flush(reading) &&
           go_on(reading, pass->on_loss(pass, &axis, loss,
                                        listed && loss == &inputs->listed_losses[listed - 1]));
}

/* The cursor's own event is the last that it has met, whether or not that passed the filter. */
static void note_progress(void *context, uint64_t done, uint64_t total)
{
    struct reading *reading = context;
    struct ctfp_pass *pass = reading->pass;
    ctfp_reader *cursor = reading->cursor;
    flush(reading);
    bool has_cycle = pass->snapshot->is_plain && reading->polled_run == cursor->merge.run;
    pass->reached = (struct ctfp_position){ctfp_section(cursor->merge.run, false),
                                           has_cycle ? cursor->event.cycles : 0};
    reading->polled_run = cursor->merge.run;
    if (!go_on(reading, !pass->on_progress ||
                            pass->on_progress(pass, total ? (double)done / (double)total : 0)))
        ctfp_reader_refuse(cursor, "stopped");
}

static bool start_job(void *context, void **result)
{
    const struct reading *reading = context;
    *result =
        *result ? *result : ctfp_slicing_new(&reading->pass->measures, reading->held->class_count);
    if (*result)
        ctfp_slicing_empty(*result);
    return *result;
}

static bool add_packed(void *result, struct ctfp_packed *packed)
{
    return ctfp_slice_packed(result, packed);
}

static size_t size_of_job(const void *result)
{
    return ((const struct ctfp_slicing *)result)->slices.size;
}

static size_t add_rows(void *result, const struct ctfp_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        ctfp_slice_event(result, &event, event.cycles);
    }
    return size_of_job(result);
}

static bool commit_job(void *context, void *result)
{
    struct reading *reading = context;
    return flush(reading) &&
           hand_on(reading, ctfp_section(reading->cursor->workers.lone_run, false), result);
}

static void release_job(void *result)
{
    ctfp_slicing_free(result);
}

/* Events with no clock are numbered whether they match or not, so the cursor must give them all. */
static bool open_cursors(struct reading *reading)
{
    struct ctfp_pass *pass = reading->pass;
    struct ctfp_excerpt excerpt = pass->excerpt;
    if (excerpt.where && (pass->on_event || !pass->snapshot->is_plain)) {
        if (!(reading->searcher = ctfp_snapshot_cursor(pass->snapshot, &excerpt, &pass->error)))
            return false;
        excerpt.where = NULL;
    }
    return (reading->cursor = ctfp_snapshot_cursor(pass->snapshot, &excerpt, &pass->error));
}

static void read_all(struct reading *reading)
{
    struct ctfp_pass *pass = reading->pass;
    const struct ctfp_view_options *options = pass->snapshot->options;
    struct ctfp_consumer consumer = {0};
    if (pass->on_event) {
        ctfp_reader_set_threads(reading->cursor, 1);
    } else {
        reading->held = ctfp_slicing_new(&pass->measures, pass->snapshot->reader->catalog.count);
        if (!ctfp_pass_needs(pass, reading->held))
            return;
        if (pass->snapshot->is_plain)
            consumer = (struct ctfp_consumer){.context = reading,
                                              .needs_order = true,
                                              .start = start_job,
                                              .add_packed = add_packed,
                                              .add = add_rows,
                                              .commit = commit_job,
                                              .release = release_job,
                                              .size = size_of_job};
    }
    if (pass->tells_messages)
        ctfp_reader_on_message(reading->cursor, options->on_message, options->context);
    ctfp_reader_on_progress(reading->cursor, note_progress, reading);
    bool has_read = ctfp_reader_drain(
        reading->cursor, &(struct ctfp_taker){reading, take_batch, take_loss}, &consumer);
    if (!has_read && !reading->has_stopped) {
        pass->error = reading->cursor->error;
        pass->has_failed = true;
    }
    flush(reading);
    pass->runs = CTFP_MAX(reading->cursor->totals.runs, reading->run);
}

bool ctfp_pass_run(struct ctfp_pass *pass)
{
    struct reading reading = {.pass = pass};
    if (open_cursors(&reading))
        read_all(&reading);
    else
        pass->has_failed = true;
    ctfp_slicing_free(reading.held);
    ctfp_reader_free(reading.cursor);
    ctfp_reader_free(reading.searcher);
    return !pass->has_failed;
}
