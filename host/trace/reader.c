#include "trace/reader.h"

#include <stdlib.h>

ctfp_reader *ctfp_reader_new(void)
{
    ctfp_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->inputs.settings = &reader->settings;
    reader->inputs.error = &reader->error;
    reader->merge.listener = &reader->settings.listener;
    return reader;
}

void ctfp_reader_free(ctfp_reader *reader)
{
    if (!reader)
        return;
    ctfp_merge_free(&reader->merge);
    ctfp_inputs_free(&reader->inputs);
    free(reader);
}

void ctfp_reader_on_message(ctfp_reader *reader, ctfp_message_handler *handler, void *context)
{
    reader->settings.listener = (struct ctfp_listener){handler, context};
}

void ctfp_reader_on_wait(ctfp_reader *reader, void (*handler)(void *context), void *context)
{
    reader->settings.on_wait = handler;
    reader->settings.wait_context = context;
}

void ctfp_reader_set_salvage(ctfp_reader *reader, bool salvage)
{
    reader->settings.salvage = salvage;
}

void ctfp_reader_set_run(ctfp_reader *reader, unsigned run)
{
    reader->wanted_run = run;
}

void ctfp_reader_set_saved_as(ctfp_reader *reader, enum ctfp_saved_as form)
{
    reader->settings.saved_as = form;
}

bool ctfp_reader_set_metadata(ctfp_reader *reader, const char *const *paths, size_t count)
{
    reader->has_failed =
        reader->has_failed || !ctfp_inputs_set_metadata(&reader->inputs, paths, count);
    return !reader->has_failed;
}

static bool add_input(ctfp_reader *reader, const char *path)
{
    struct ctfp_inputs *inputs = &reader->inputs;
    size_t first = inputs->order_count;
    if (!ctfp_discover(inputs, path, ctfp_order_feeds, NULL))
        return false;
    for (size_t i = first; i < inputs->order_count; i++) {
        struct ctfp_feed *feed =
            ctfp_feed_new(&inputs->orders[i], &reader->settings, &reader->totals, &reader->error);
        if (!feed || !ctfp_merge_add(&reader->merge, feed))
            return ctfp_fail_memory(&reader->error);
    }
    return true;
}

bool ctfp_reader_add_input(ctfp_reader *reader, const char *path)
{
    reader->has_failed = reader->has_failed || !add_input(reader, path);
    reader->burst = NULL;
    return !reader->has_failed;
}

bool ctfp_reader_reads_file(const ctfp_reader *reader, const char *path)
{
    return ctfp_inputs_has_file(&reader->inputs, path);
}

static enum ctfp_item take_event(ctfp_reader *reader, struct ctfp_lane *lane)
{
    const struct ctfp_record *record = &lane->records[lane->next_record++];
    reader->event = (struct ctfp_event){record->event, record->cycles,
                                        ctfp_decoder_values(&lane->decoder) + record->first_value,
                                        &lane->origin};
    return CTFP_EVENT;
}

static enum ctfp_item finish(ctfp_reader *reader)
{
    unsigned runs = CTFP_MAX(reader->totals.runs, 1);
    if (reader->wanted_run <= runs)
        return CTFP_END;
    ctfp_fail(&reader->error, NULL, "there is no run %u: the input has %u", reader->wanted_run,
              runs);
    reader->has_failed = true;
    return CTFP_FAILED;
}

CTFP_NOINLINE static enum ctfp_item merge_next(ctfp_reader *reader)
{
    reader->burst = NULL;
    while (!reader->has_failed) {
        reader->has_failed = !ctfp_merge_next(&reader->merge, &reader->error);
        struct ctfp_lane *lane = reader->merge.current;
        if (reader->has_failed)
            break;
        if (!lane || (reader->wanted_run && lane->turn.run > reader->wanted_run))
            return finish(reader);

        bool is_wanted = lane->turn.run >= reader->wanted_run;
        if (lane->next_report < lane->report_count) {
            reader->loss = &lane->reports[lane->next_report++].loss;
            /* To one who asks for a run, the reset that starts it is no loss. */
            if (is_wanted && !(reader->wanted_run && reader->loss->kind == CTFP_LOSS_RESET))
                return CTFP_LOSS;
        } else if (is_wanted) {
            reader->burst = ctfp_merge_is_alone(&reader->merge) ? lane : NULL;
            return take_event(reader, lane);
        } else {
            lane->next_record = lane->record_count;
        }
    }
    return CTFP_FAILED;
}

enum ctfp_item ctfp_reader_next(ctfp_reader *reader)
{
    struct ctfp_lane *lane = reader->burst;
    if (lane && lane->next_record < lane->record_count)
        return take_event(reader, lane);
    return merge_next(reader);
}

const ctfp_event *ctfp_reader_event(const ctfp_reader *reader)
{
    return &reader->event;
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
