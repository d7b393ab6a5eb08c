#include "printer/printer.h"

#include <errno.h>
#include <stdlib.h>

#include "reader/reader.h"

static const struct ctfp_format *const formats[] = {
    &ctfp_text_format,  &ctfp_jsonl_format,      &ctfp_csv_format,
    &ctfp_vcd_format,   &ctfp_perfetto_format,   &ctfp_html_format,
    &ctfp_stats_format, &ctfp_stats_json_format, &ctfp_log_format,
};

const char *ctfp_printer_format(size_t index)
{
    return index < CTFP_COUNT(formats) ? formats[index]->name : NULL;
}

static bool succeeded(const ctfp_printer *printer)
{
    if (CTFP_UNLIKELY(printer->print.out.error))
        errno = printer->print.out.error;
    return !printer->print.out.error;
}

static bool attempt(ctfp_printer *printer, void (*step)(void *printer))
{
    if (succeeded(printer) && !ctfp_arena_try(&printer->print.arena, step, printer))
        printer->print.out.error = ENOMEM;
    return succeeded(printer);
}

static void list_streams(struct ctfp_print *print, const struct ctfp_inputs *inputs)
{
    for (size_t i = 0; i < inputs->spec_count; i++) {
        const struct ctfp_demux_spec *spec = &inputs->specs[i];
        const struct ctfp_stream_key *key = spec->keys ? &spec->keys[spec->share] : NULL;
        print->has_several_recordings |= spec->recording != 0;
        if (key)
            *CTFP_PUSH(&print->arena, print->streams, print->stream_count) =
                (struct ctfp_known_stream){key->stream, key->instance, spec->recording};
    }
}

static void begin(void *context)
{
    ctfp_printer *printer = context;
    struct ctfp_print *print = &printer->print;
    print->state = ctfp_arena_alloc(&print->arena, 1, printer->format->state_size);
    print->prepared =
        ctfp_arena_alloc(&print->arena, print->catalog->count, sizeof *print->prepared);
    list_streams(print, &printer->reader->inputs);
    if (printer->format->begin)
        printer->format->begin(print);
}

static void prepare(void *context)
{
    ctfp_printer *printer = context;
    const struct ctfp_format *format = printer->format;
    void *prepared = format->prepare ? format->prepare(&printer->print, printer->class) : NULL;
    printer->print.prepared[printer->class->index] = prepared ? prepared : printer;
}

/* For the printer's own `print`, or a job's. */
static void *prepare_class(struct ctfp_print *print, const struct ctfp_event_class *class)
{
    ctfp_printer *printer = print->printer;
    pthread_mutex_lock(&printer->lock);
    printer->class = class;
    if (!print->prepared[class->index] && !ctfp_arena_try(&printer->print.arena, prepare, printer))
        print->out.error = ENOMEM;
    pthread_mutex_unlock(&printer->lock);
    return print->prepared[class->index];
}

ctfp_printer *ctfp_printer_new(ctfp_reader *reader, const char *format, unsigned flags,
                               ctfp_write_handler *write, void *context)
{
    size_t index = 0;
    while (index < CTFP_COUNT(formats) && strcmp(formats[index]->name, format) != 0)
        index++;
    if (index == CTFP_COUNT(formats) || flags >= 2U * CTFP_PRINT_COLOR) {
        errno = EINVAL;
        return NULL;
    }
    ctfp_printer *printer = calloc(1, sizeof *printer);
    if (!printer)
        return NULL;
    printer->format = formats[index];
    printer->reader = reader;
    pthread_mutex_init(&printer->lock, NULL);
    printer->print.printer = printer;
    printer->print.prepare = prepare_class;
    ctfp_reader_seal(reader);
    reader->has_printer = true;
    printer->print.catalog = &reader->catalog;
    printer->print.arguments = &reader->inputs.arguments;
    printer->print.listener = &reader->settings.listener;
    ctfp_out_start(&printer->print.out, flags, write, context);
    attempt(printer, begin); /* a failure shows at the next call */
    return printer;
}

void ctfp_printer_free(ctfp_printer *printer)
{
    if (!printer)
        return;
    if (printer->format->release && printer->print.state)
        printer->format->release(printer->print.state);
    ctfp_arena_free(&printer->print.arena);
    pthread_mutex_destroy(&printer->lock);
    free(printer);
}

/* An event of another reader is not, nor the one that a reader has before its first. */
static bool is_known(const ctfp_printer *printer, const struct ctfp_event_class *class)
{
    const struct ctfp_catalog *catalog = printer->print.catalog;
    return class && class->index < catalog->count && catalog->classes[class->index] == class;
}

bool ctfp_printer_event(ctfp_printer *printer, const ctfp_event *event)
{
    struct ctfp_record record;
    if (succeeded(printer) && !is_known(printer, event->class))
        printer->print.out.error = EINVAL;
    if (!succeeded(printer))
        return false;
    struct ctfp_batch batch = ctfp_batch_of(event, &record);
    printer->format->print(&printer->print, &batch);
    return succeeded(printer);
}

bool ctfp_printer_loss(ctfp_printer *printer, const struct ctfp_loss *loss)
{
    if (succeeded(printer) && printer->format->loss)
        printer->format->loss(&printer->print, loss);
    return succeeded(printer);
}

struct reading {
    ctfp_printer *printer;
    ctfp_loss_handler *on_loss;
    void *context;
};

static bool take_batch(void *context, const struct ctfp_batch *batch)
{
    ctfp_printer *printer = ((const struct reading *)context)->printer;
    if (succeeded(printer) && (!batch->is_consumed || printer->format->consumer))
        printer->format->print(&printer->print, batch);
    return succeeded(printer);
}

static bool take_loss(void *context, const struct ctfp_loss *loss)
{
    const struct reading *reading = context;
    if (ctfp_printer_loss(reading->printer, loss) && reading->on_loss)
        reading->on_loss(reading->context, loss);
    return succeeded(reading->printer);
}

bool ctfp_printer_read_all(ctfp_printer *printer, ctfp_loss_handler *on_loss, void *context)
{
    const struct ctfp_format *format = printer->format;
    if (!succeeded(printer))
        return false;
    struct ctfp_consumer consumer = {0};
    if (format->consumer)
        consumer = format->consumer(&printer->print);
    else if (format->has_bodies && (!format->is_bulky || printer->reader->workers.threads > 1))
        consumer = ctfp_printing_consumer(printer);
    struct ctfp_taker taker = {&(struct reading){printer, on_loss, context}, take_batch, take_loss};
    bool has_read = ctfp_reader_drain(printer->reader, &taker, &consumer);
    errno = ECANCELED;
    return succeeded(printer) && has_read;
}

bool ctfp_printer_flush(ctfp_printer *printer)
{
    ctfp_out_flush(&printer->print.out);
    return succeeded(printer);
}

static void finish(void *context)
{
    ctfp_printer *printer = context;
    if (printer->format->finish)
        printer->format->finish(&printer->print);
}

bool ctfp_printer_finish(ctfp_printer *printer)
{
    attempt(printer, finish);
    bool good = ctfp_printer_flush(printer);
    if (good)
        printer->print.out.error = EINVAL; /* for any later call */
    return good;
}
