#include <errno.h>
#include <stdlib.h>

#include "output/format.h"

static const struct ctfp_format *const formats[] = {
    &ctfp_text_format,     &ctfp_jsonl_format, &ctfp_csv_format,   &ctfp_vcd_format,
    &ctfp_perfetto_format, &ctfp_html_format,  &ctfp_stats_format, &ctfp_stats_json_format,
};

struct preparation {
    bool is_done;
    void *result;
};

struct ctfp_printer {
    const struct ctfp_format *format;
    struct preparation *preparations;     /* by class index */
    const struct ctfp_event_class *class; /* that is being prepared */
    struct ctfp_print print;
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

static void begin(void *context)
{
    ctfp_printer *printer = context;
    struct ctfp_print *print = &printer->print;
    print->state = ctfp_arena_alloc(&print->arena, 1, printer->format->state_size);
    printer->preparations =
        ctfp_arena_alloc(&print->arena, print->catalog->count, sizeof(struct preparation));
    if (printer->format->begin)
        printer->format->begin(print);
}

ctfp_printer *ctfp_printer_new(const char *format, const ctfp_catalog *catalog, unsigned flags,
                               ctfp_write_handler *write, void *context)
{
    size_t index = 0;
    while (index < CTFP_COUNT(formats) && strcmp(formats[index]->name, format) != 0)
        index++;
    if (index == CTFP_COUNT(formats)) {
        errno = EINVAL;
        return NULL;
    }
    ctfp_printer *printer = calloc(1, sizeof *printer);
    if (!printer)
        return NULL;
    printer->format = formats[index];
    printer->print.catalog = catalog;
    struct ctfp_out *out = &printer->print.out;
    out->at = out->bytes;
    out->flags = flags;
    out->write = write;
    out->context = context;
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
    free(printer);
}

static void prepare(void *context)
{
    ctfp_printer *printer = context;
    struct preparation *preparation = &printer->preparations[printer->class->index];
    if (printer->format->prepare)
        preparation->result = printer->format->prepare(&printer->print, printer->class);
    preparation->is_done = true;
}

bool ctfp_printer_event(ctfp_printer *printer, const ctfp_event *event)
{
    if (!succeeded(printer))
        return false;
    const struct preparation *preparation = &printer->preparations[event->class->index];
    if (CTFP_UNLIKELY(!preparation->is_done)) {
        printer->class = event->class;
        if (!attempt(printer, prepare))
            return false;
    }
    printer->format->event(&printer->print, preparation->result, event);
    return succeeded(printer);
}

bool ctfp_printer_loss(ctfp_printer *printer, const struct ctfp_loss *loss)
{
    if (succeeded(printer) && printer->format->loss)
        printer->format->loss(&printer->print, loss);
    return succeeded(printer);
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
    return ctfp_printer_flush(printer);
}
