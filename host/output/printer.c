#include <errno.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "output/format.h"

static const struct ctfp_format *const formats[] = {&ctfp_text_format, &ctfp_jsonl_format};

struct ctfp_printer {
    const struct ctfp_format *format;
    void *state;
    struct ctfp_arena arena;
    struct ctfp_buffer templates; /* by class index; `body` is NULL until it is prepared */
    struct ctfp_out out;
};

const char *ctfp_printer_format(size_t index)
{
    return index < CTFP_COUNT(formats) ? formats[index]->name : NULL;
}

ctfp_printer *ctfp_printer_new(const char *format, unsigned flags, ctfp_write_handler *write,
                               void *context)
{
    size_t index = 0;
    while (index < CTFP_COUNT(formats) && strcmp(formats[index]->name, format) != 0)
        index++;
    if (index == CTFP_COUNT(formats)) {
        errno = EINVAL;
        return NULL;
    }
    ctfp_printer *printer = calloc(1, sizeof *printer);
    void *state = calloc(1, formats[index]->state_size + 1);
    if (!printer || !state) {
        free(printer);
        free(state);
        return NULL;
    }
    printer->format = formats[index];
    printer->state = state;
    printer->out.at = printer->out.bytes;
    printer->out.flags = flags;
    printer->out.write = write;
    printer->out.context = context;
    return printer;
}

void ctfp_printer_free(ctfp_printer *printer)
{
    if (!printer)
        return;
    ctfp_buffer_free(&printer->templates);
    ctfp_arena_free(&printer->arena);
    free(printer->state);
    free(printer);
}

static bool succeeded(const ctfp_printer *printer)
{
    if (CTFP_UNLIKELY(printer->out.error))
        errno = printer->out.error;
    return !printer->out.error;
}

static struct ctfp_templates *templates_of(const ctfp_printer *printer, size_t index)
{
    return &CTFP_ITEMS(printer->templates, struct ctfp_templates)[index];
}

static size_t template_count(const ctfp_printer *printer)
{
    return CTFP_ITEM_COUNT(printer->templates, struct ctfp_templates);
}

struct preparation {
    ctfp_printer *printer;
    const struct ctfp_event_class *class;
};

static void build_templates(void *context)
{
    const struct preparation *job = context;
    ctfp_printer *printer = job->printer;
    struct ctfp_templates templates = {0};
    printer->format->prepare(&templates, job->class, &printer->arena, printer->out.flags);
    *templates_of(printer, job->class->index) = templates;
}

CTFP_NOINLINE static bool prepare(ctfp_printer *printer, const struct ctfp_event_class *class)
{
    static const struct ctfp_templates none;
    bool good = true;
    while (good && template_count(printer) <= class->index)
        good = ctfp_buffer_append(&printer->templates, &none, sizeof none);
    if (!good ||
        !ctfp_arena_try(&printer->arena, build_templates, &(struct preparation){printer, class}))
        printer->out.error = ENOMEM;
    return succeeded(printer);
}

bool ctfp_printer_event(ctfp_printer *printer, const ctfp_event *event)
{
    size_t index = event->class->index;
    bool is_prepared = index < template_count(printer) && templates_of(printer, index)->body;
    if (!is_prepared && !prepare(printer, event->class))
        return false;
    printer->format->event(&printer->out, printer->state, templates_of(printer, index), event);
    return succeeded(printer);
}

bool ctfp_printer_loss(ctfp_printer *printer, const struct ctfp_loss *loss)
{
    if (printer->format->loss)
        printer->format->loss(&printer->out, loss);
    return succeeded(printer);
}

bool ctfp_printer_flush(ctfp_printer *printer)
{
    ctfp_out_flush(&printer->out);
    return succeeded(printer);
}
