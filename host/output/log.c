/* The log format: the text of each $display. */
#include "output/display.h"
#include "output/format.h"

static void begin(struct ctfp_print *print)
{
    struct ctfp_displays *displays = print->state;
    displays->arena = &print->arena;
    for (size_t i = 0; i < print->catalog->count; i++)
        if (ctfp_display_format(displays, print->catalog->classes[i]))
            return;
    ctfp_tell(print->listener, CTFP_WARNING, ctfp_whole_file(NULL),
              "'ctfprobe insert --displays' makes such events, and -f text prints the others",
              "no event of this trace is a $display, so the log is empty");
}

static void *prepare(struct ctfp_print *print, const struct ctfp_event_class *class)
{
    const struct ctfp_display **display = CTFP_NEW(&print->arena, const struct ctfp_display *);
    *display = ctfp_display_new(print->state, class);
    if (!*display && ctfp_display_format(print->state, class))
        ctfp_tell(print->listener, CTFP_WARNING, class->place, "-f text prints its fields",
                  "the text of '%s' does not suit its fields, so the log leaves it out",
                  class->name);
    return display;
}

static void print_event(struct ctfp_print *print, void *prepared, const struct ctfp_event *event)
{
    const struct ctfp_display *const *display = prepared;
    if (*display)
        ctfp_out_display(&print->out, print->state, *display, event);
}

static void print_batch(struct ctfp_print *print, const struct ctfp_batch *batch)
{
    ctfp_print_each(print, batch, print_event);
}

const struct ctfp_format ctfp_log_format = {
    .name = "log",
    .state_size = sizeof(struct ctfp_displays),
    .begin = begin,
    .prepare = prepare,
    .print = print_batch,
};
