#include "reader/reader.h"

#include <stdlib.h>

#include "base/reserved.h"
#include "input/summary.h"
#include "query/intervals.h"

ctfp_reader *ctfp_reader_new(void)
{
    ctfp_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->inputs.settings = &reader->settings;
    reader->inputs.error = &reader->error;
    reader->settings.meter = &reader->meter;
    reader->meter.is_cancelled = &reader->has_failed;
    reader->settings.workers = &reader->workers;
    reader->shown = &reader->event;
    return reader;
}

void ctfp_reader_rewind(ctfp_reader *reader)
{
    ctfp_merge_free(&reader->merge);
    ctfp_filter_rewind(&reader->filter);
    ctfp_pairing_rewind(reader);
    if (reader->catalog.groups && reader->catalog.groups->intervals)
        ctfp_intervals_end(reader->catalog.groups, CTFP_APART_END);
    reader->burst = NULL;
    reader->has_started = reader->has_ended = false;
}

void ctfp_reader_free(ctfp_reader *reader)
{
    if (!reader)
        return;
    ctfp_reader_rewind(reader);
    ctfp_pairing_free(reader);
    ctfp_groups_free(reader->catalog.groups);
    ctfp_workers_stop(&reader->workers);
    if (reader->is_cursor)
        ctfp_arena_free(&reader->inputs.arena);
    else
        ctfp_inputs_free(&reader->inputs);
    free(reader);
}

bool ctfp_reader_can_read_again(ctfp_reader *reader)
{
    for (size_t i = 0; i < reader->inputs.spec_count && !reader->has_failed; i++)
        if (reader->inputs.specs[i].is_pipe)
            reader->has_failed = !ctfp_fail(&reader->error, reader->inputs.specs[i].files->path,
                                            "a pipe cannot be read again");
    return !reader->has_failed;
}

ctfp_reader *ctfp_reader_cursor(ctfp_reader *reader)
{
    ctfp_reader_seal(reader);
    ctfp_reader *cursor = ctfp_reader_new();
    if (!cursor)
        return NULL;
    cursor->is_cursor = true;
    cursor->inputs = reader->inputs;
    cursor->inputs.arena = (struct ctfp_arena){0};
    cursor->inputs.settings = &cursor->settings;
    cursor->inputs.error = &cursor->error;
    cursor->settings.salvage = reader->settings.salvage;
    cursor->settings.listener = reader->settings.listener;
    cursor->settings.seeks_often = true;
    cursor->workers.threads = reader->workers.threads;
    cursor->wanted_run = reader->wanted_run;
    cursor->has_failed = reader->has_failed;
    cursor->error = reader->error;
    ctfp_reader_can_read_again(cursor);
    return cursor;
}

void ctfp_reader_on_message(ctfp_reader *reader, ctfp_message_handler *handler, void *context)
{
    reader->settings.listener = (struct ctfp_listener){handler, context};
}

void ctfp_reader_on_wait(ctfp_reader *reader, ctfp_wait_handler *handler, void *context)
{
    reader->settings.on_wait = handler;
    reader->settings.wait_context = context;
}

void ctfp_reader_on_progress(ctfp_reader *reader, ctfp_progress_handler *handler, void *context)
{
    reader->meter.handler = handler;
    reader->meter.context = context;
}

bool ctfp_reader_refuse(ctfp_reader *reader, const char *cause)
{
    if (!reader->has_failed) {
        ctfp_fail(&reader->error, NULL, "%s", cause);
        ctfp_blame(&reader->error, CTFP_BAD_CALL);
    }
    reader->has_failed = true;
    reader->burst = NULL;
    return false;
}

void ctfp_reader_cancel(ctfp_reader *reader, const char *cause)
{
    ctfp_reader_refuse(reader, cause);
}

bool ctfp_reader_may_add(ctfp_reader *reader)
{
    if (reader->is_sealed || reader->is_cursor)
        ctfp_reader_refuse(reader,
                           "options and inputs must come before filters, printers and reading");
    return !reader->has_failed;
}

/* What bears on how inputs are looked through. */
static bool may_prepare(ctfp_reader *reader)
{
    return ctfp_reader_may_add(reader) &&
           (!reader->inputs.trace_count ||
            ctfp_reader_refuse(reader, "options and metadata must be set before inputs"));
}

void ctfp_reader_set_salvage(ctfp_reader *reader, bool salvage)
{
    if (may_prepare(reader))
        reader->settings.salvage = salvage;
}

void ctfp_reader_set_threads(ctfp_reader *reader, unsigned count)
{
    if (reader->has_started)
        ctfp_reader_refuse(reader, "threads must be set before reading");
    if (!reader->has_failed && !reader->workers.pool)
        reader->workers.threads = CTFP_MIN(count, (unsigned)CTFP_MOST_THREADS);
}

void ctfp_reader_set_run(ctfp_reader *reader, unsigned run)
{
    if ((reader->is_cursor && !reader->is_sealed) || ctfp_reader_may_add(reader))
        reader->wanted_run = run;
}

void ctfp_note_argument(ctfp_reader *reader, const char *option, const char *value)
{
    struct ctfp_buffer *arguments = &reader->inputs.arguments;
    if (!reader->has_failed && (!ctfp_buffer_append(arguments, option, strlen(option)) ||
                                !ctfp_buffer_append(arguments, value, strlen(value) + 1)))
        reader->has_failed = !ctfp_fail_memory(&reader->error);
}

void ctfp_reader_set_saved_as(ctfp_reader *reader, enum ctfp_saved_as form)
{
    static const char *const names[] = {"",       "raw",    "hex-le", "hex-be",
                                        "swap16", "swap32", "swap64", "ftdi"};
    if (may_prepare(reader) && form > CTFP_SAVED_FTDI)
        reader->has_failed =
            !ctfp_fail(&reader->error, NULL, "this version knows no such form of dump");
    if (!reader->has_failed)
        reader->settings.saved_as = form;
    if (!reader->has_failed && *names[form])
        ctfp_note_argument(reader, "--saved-as=", names[form]);
}

bool ctfp_reader_set_key(ctfp_reader *reader, const char *path)
{
    reader->has_failed =
        !ctfp_reader_may_add(reader) || !ctfp_inputs_set_key(&reader->inputs, path);
    ctfp_note_argument(reader,
                       "--key=", "KEY_FILE"); /* a page is not to tell where a key is kept */
    return !reader->has_failed;
}

bool ctfp_reader_set_metadata(ctfp_reader *reader, const char *const *paths, size_t count)
{
    reader->has_failed =
        !may_prepare(reader) || !ctfp_inputs_set_metadata(&reader->inputs, paths, count);
    for (size_t i = 0; i < count; i++)
        ctfp_note_argument(reader, "--metadata=", paths[i]);
    return !reader->has_failed;
}

bool ctfp_reader_add_input(ctfp_reader *reader, const char *path)
{
    reader->has_failed =
        !ctfp_reader_may_add(reader) || !ctfp_discover(&reader->inputs, path, ctfp_add_files, NULL);
    ctfp_note_argument(reader, path[0] == '-' && path[1] ? "./" : "", path);
    return !reader->has_failed;
}

bool ctfp_reader_add_callbacks(ctfp_reader *reader, const char *name,
                               const struct ctfp_input *input)
{
    const char *wrong = ctfp_check_reserved(input->reserved, CTFP_COUNT(input->reserved));
    if (wrong || !reader->inputs.given || !input->read == !input->read_at)
        return ctfp_reader_refuse(
            reader,
            wrong ? wrong : "callbacks need metadata to have been set, and one way to read");
    reader->has_failed = !ctfp_reader_may_add(reader) ||
                         !ctfp_discover_input(&reader->inputs, name, input, ctfp_add_files);
    return !reader->has_failed;
}

void ctfp_reader_seal(ctfp_reader *reader)
{
    const struct ctfp_filter *filter = &reader->filter;
    reader->is_sealed = true;
    reader->has_failed = reader->has_failed || !ctfp_arrange_inputs(&reader->inputs);
    reader->catalog.classes = CTFP_ITEMS(reader->inputs.classes, const struct ctfp_event_class *);
    reader->catalog.count = ctfp_reader_class_count(reader);
    reader->catalog.is_left_out = filter->before || filter->after ? NULL : filter->is_left_out;
}

/* An event that is wanted as context has no more than so many matches after it. */
static uint64_t tail_of(const ctfp_reader *reader)
{
    const struct ctfp_filter *filter = &reader->filter;
    if (!reader->wants_tail || filter->has_first || reader->wanted_run || reader->is_pairing ||
        !reader->workers.filter)
        return 0;
    return CTFP_MIN(filter->last, UINT64_MAX / 4) + CTFP_MIN(filter->before, UINT64_MAX / 4) + 1;
}

static bool start(ctfp_reader *reader)
{
    ctfp_reader_seal(reader);
    ctfp_pairing_start(reader);
    reader->workers.filter =
        reader->settings.tap.segment || reader->has_no_jobs ? NULL : &reader->filter;
    reader->settings.tail = tail_of(reader);
    reader->workers.consumed_run = reader->wanted_run;
    reader->has_started = true;
    reader->next_listed_loss = 0;
    reader->totals = (struct ctfp_totals){0};
    reader->meter.done = reader->meter.total = reader->meter.reported = 0;
    const struct ctfp_inputs *inputs = &reader->inputs;
    for (size_t i = 0; i < inputs->spec_count; i++)
        for (size_t file = 0; file < inputs->specs[i].file_count; file++)
            reader->meter.total += inputs->specs[i].files[file].size;
    return !reader->has_failed &&
           (ctfp_merge_init(&reader->merge, inputs->specs, inputs->spec_count, &reader->settings,
                            &reader->totals) ||
            ctfp_fail_memory(&reader->error));
}

bool ctfp_reader_reads_file(const ctfp_reader *reader, const char *path)
{
    return ctfp_inputs_has_file(&reader->inputs, path);
}

static enum ctfp_item take_event(ctfp_reader *reader, struct ctfp_stream *stream)
{
    const struct ctfp_record *record = ctfp_stream_record(stream);
    stream->next_record++;
    reader->event =
        (struct ctfp_event){record->event, record->cycles, stream->values + record->first_value,
                            &stream->origin, record->bits};
    return CTFP_EVENT;
}

/* Whether there are folders for later runs but not for the wanted one, as after rotation. */
static bool lacks_wanted_run(const ctfp_reader *reader)
{
    bool has_later = false;
    for (size_t i = 0; i < reader->inputs.spec_count; i++) {
        if (reader->inputs.specs[i].first_run == reader->wanted_run)
            return false;
        has_later |= reader->inputs.specs[i].first_run > reader->wanted_run;
    }
    return reader->wanted_run && has_later && !reader->has_met_wanted_run;
}

static enum ctfp_item finish(ctfp_reader *reader)
{
    unsigned runs = CTFP_MAX(reader->totals.runs, 1);
    if (lacks_wanted_run(reader))
        ctfp_fail(&reader->error, NULL, "the input has later runs, but nothing of run %u",
                  reader->wanted_run);
    else if (reader->wanted_run > runs)
        ctfp_fail(&reader->error, NULL, "there is no run %u: the input has %u", reader->wanted_run,
                  runs);
    else
        return CTFP_END;
    reader->has_failed = true;
    return CTFP_FAILED;
}

/* A loss that a manifest lists has no place among the events, and comes when its run is over. */
static bool take_listed_loss(ctfp_reader *reader, const struct ctfp_stream *next)
{
    while (reader->next_listed_loss < reader->inputs.listed_loss_count) {
        const struct ctfp_loss *loss = &reader->inputs.listed_losses[reader->next_listed_loss];
        if (next && next->turn.run <= loss->run)
            break;
        reader->next_listed_loss++;
        reader->loss = loss;
        if (!reader->wanted_run || loss->run == reader->wanted_run)
            return true;
    }
    return false;
}

CTFP_NOINLINE static enum ctfp_item merge_next(ctfp_reader *reader)
{
    reader->burst = NULL;
    if (!reader->has_started && !reader->has_failed)
        reader->has_failed = !start(reader);
    while (!reader->has_failed) {
        if (!ctfp_merge_next(&reader->merge, &reader->error))
            reader->has_failed = true;
        struct ctfp_stream *stream = reader->merge.current;
        if (reader->has_failed)
            break;
        if (take_listed_loss(reader, stream))
            return CTFP_LOSS;
        if (!stream || (reader->wanted_run && stream->turn.run > reader->wanted_run))
            return finish(reader);

        bool is_wanted = stream->turn.run >= reader->wanted_run;
        reader->has_met_wanted_run |= is_wanted;
        if (stream->next_report < stream->report_count) {
            reader->loss = &stream->reports[stream->next_report++].loss;
            if (reader->loss->kind == CTFP_LOSS_RESET && ctfp_merge_repeats_reset(&reader->merge))
                continue;
            if (reader->settings.tap.loss)
                reader->settings.tap.loss(reader->settings.tap.context, stream, reader->loss);
            /* To one who asks for a run, the reset that starts it is no loss. */
            if (is_wanted && !(reader->wanted_run && reader->loss->kind == CTFP_LOSS_RESET))
                return CTFP_LOSS;
        } else if (is_wanted) {
            reader->burst = stream;
            reader->reach = ctfp_merge_reach(&reader->merge);
            return take_event(reader, stream);
        } else {
            stream->next_record = stream->record_count;
        }
    }
    return CTFP_FAILED;
}

CTFP_INLINE enum ctfp_item next_unfiltered(ctfp_reader *reader)
{
    struct ctfp_stream *stream = reader->burst;
    if (stream && stream->next_record < reader->reach)
        return take_event(reader, stream);
    return merge_next(reader);
}

CTFP_NOINLINE static enum ctfp_item next_filtered(ctfp_reader *reader)
{
    struct ctfp_filter *filter = &reader->filter;
    for (;;) {
        const struct ctfp_held *held = filter->ready.first ? ctfp_filter_take(filter) : NULL;
        if (held) {
            reader->shown = &held->event;
            reader->loss = &held->loss;
            if (reader->is_pairing && !held->is_loss)
                ctfp_pairing_choose(reader, held->ordinal);
            return held->is_loss ? CTFP_LOSS : CTFP_EVENT;
        }
        if (reader->has_ended)
            return reader->has_failed ? CTFP_FAILED : CTFP_END;

        reader->shown = &reader->event;
        enum ctfp_item item = ctfp_filter_is_full(filter) ? CTFP_END : next_unfiltered(reader);
        if (reader->is_pairing && !ctfp_pairing_take(reader, item))
            continue;
        enum ctfp_filtering outcome = item == CTFP_EVENT ? ctfp_filter_event(filter, &reader->event)
                                      : item == CTFP_LOSS ? ctfp_filter_loss(filter, reader->loss)
                                                          : CTFP_FILTER_TAKEN;
        if (outcome == CTFP_FILTER_PASSED && reader->is_pairing && item == CTFP_EVENT)
            ctfp_pairing_choose(reader, filter->ordinal);
        if (outcome == CTFP_FILTER_PASSED)
            return item;
        if (reader->on_hidden && item == CTFP_EVENT)
            reader->on_hidden(reader->hidden_context, &reader->event);
        if (outcome == CTFP_FILTER_NO_MEMORY)
            reader->has_failed = !ctfp_fail_memory(&reader->error);
        reader->has_ended = item <= CTFP_END || reader->has_failed;
        if (reader->has_ended)
            ctfp_filter_drain(filter);
    }
}

CTFP_NOINLINE static enum ctfp_item next_grouped(ctfp_reader *reader)
{
    enum ctfp_item item = next_filtered(reader);
    struct ctfp_batch batch = {0};
    if (item == CTFP_EVENT)
        batch = ctfp_batch_of(reader->shown, &reader->held_record);
    return ctfp_grouping_take(reader, item, &batch);
}

enum ctfp_item ctfp_reader_next(ctfp_reader *reader)
{
    if (!reader->filter.is_active)
        return next_unfiltered(reader);
    return reader->catalog.groups ? next_grouped(reader) : next_filtered(reader);
}

static enum ctfp_item next_batch(ctfp_reader *reader, struct ctfp_batch *batch)
{
    enum ctfp_item item =
        reader->filter.is_active ? next_filtered(reader) : next_unfiltered(reader);
    if (item != CTFP_EVENT)
        return item;
    if (reader->shown != &reader->event) {
        *batch = ctfp_batch_of(reader->shown, &reader->held_record);
        return item;
    }
    struct ctfp_stream *stream = reader->merge.current;
    struct ctfp_record *rest = ctfp_stream_record(stream);
    *batch = (struct ctfp_batch){rest - 1, 1, stream->values, stream->origin, stream->is_consumed};

    const struct ctfp_filter *filter = &reader->filter;
    if (!ctfp_filter_is_memoryless(filter))
        return item;
    struct ctfp_batch all = *batch;
    all.records = rest;
    all.count = reader->reach - stream->next_record;
    stream->next_record += all.count;
    if (reader->is_pairing)
        batch->count += ctfp_pairing_filter(reader, &all, rest);
    else
        batch->count += filter->is_left_out && !stream->is_filtered
                            ? ctfp_filter_batch(filter, &all, rest)
                            : all.count;
    return item;
}

enum ctfp_item ctfp_reader_next_batch(ctfp_reader *reader, struct ctfp_batch *batch)
{
    enum ctfp_item item = next_batch(reader, batch);
    return reader->catalog.groups ? ctfp_grouping_take(reader, item, batch) : item;
}

/* Whether a job can tell by itself which events the reader would give. */
static bool may_consume_in_jobs(const ctfp_reader *reader)
{
    bool has_range = reader->range.has_begin || reader->range.has_end;
    return ctfp_filter_is_memoryless(&reader->filter) && !(reader->catalog.pair_count && has_range);
}

static void start_draining(ctfp_reader *reader, const struct ctfp_consumer *consumer)
{
    reader->is_draining = true;
    reader->workers.consumer = consumer->start && may_consume_in_jobs(reader) ? consumer : NULL;
}

/* Groups have to see every event. */
void ctfp_reader_attach(ctfp_reader *reader, const struct ctfp_consumer *consumer)
{
    static const struct ctfp_consumer none;
    start_draining(reader, reader->catalog.groups ? &none : consumer);
}

void ctfp_reader_detach(ctfp_reader *reader)
{
    ctfp_merge_cancel_jobs(&reader->merge);
    ctfp_workers_drop_spares(&reader->workers);
    reader->workers.consumer = NULL;
    reader->is_draining = false;
}

bool ctfp_reader_drain(ctfp_reader *reader, const struct ctfp_taker *taker,
                       const struct ctfp_consumer *consumer)
{
    if (reader->is_draining)
        return ctfp_reader_refuse(reader, "a handler cannot read from the reader that called it");
    struct ctfp_grouping_jobs jobs = {reader->catalog.groups, consumer};
    struct ctfp_consumer grouping = ctfp_grouping_consumer(&jobs);
    start_draining(reader, jobs.groups ? &grouping : consumer);
    struct ctfp_batch batch;
    enum ctfp_item item;
    while ((item = ctfp_reader_next_batch(reader, &batch)) > CTFP_END &&
           (item == CTFP_EVENT ? taker->batch(taker->context, &batch)
                               : taker->loss(taker->context, reader->loss)))
        continue;
    ctfp_reader_detach(reader);
    return !reader->has_failed;
}

const ctfp_event *ctfp_reader_event(const ctfp_reader *reader)
{
    return reader->shown;
}

const struct ctfp_loss *ctfp_reader_loss(const ctfp_reader *reader)
{
    return reader->loss;
}

const ctfp_message *ctfp_reader_error(const ctfp_reader *reader)
{
    return reader->has_failed ? &reader->error : NULL;
}

size_t ctfp_reader_class_count(const ctfp_reader *reader)
{
    return CTFP_ITEM_COUNT(reader->inputs.classes, struct ctfp_event_class *);
}

const char *ctfp_reader_class_name(const ctfp_reader *reader, size_t index)
{
    if (index >= ctfp_reader_class_count(reader))
        return NULL;
    return CTFP_ITEMS(reader->inputs.classes, struct ctfp_event_class *)[index]->name;
}

const struct ctfp_totals *ctfp_reader_totals(const ctfp_reader *reader)
{
    return &reader->totals;
}

void ctfp_store_indexes(const char *folder)
{
    ctfp_reader *reader = ctfp_reader_new();
    bool good = reader && ctfp_reader_add_input(reader, folder);
    for (size_t i = 0; good && i < reader->inputs.summary_count; i++) {
        const struct ctfp_file_summary *summary = &reader->inputs.summaries[i];
        if (ctfp_index_file(&summary->file, reader->inputs.traces[summary->trace].plan,
                            &reader->settings))
            ctfp_index_store(summary->file.index, summary->file.path);
    }
    ctfp_reader_free(reader);
}
