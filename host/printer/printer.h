/* The handle behind <ctfprobe/printer.h>. */
#ifndef CTFP_PRINTER_PRINTER_H
#define CTFP_PRINTER_PRINTER_H

#include "output/format.h"

struct ctfp_printer {
    ctfp_reader *reader;
    const struct ctfp_format *format;
    bool *is_prepared;                    /* by class index */
    const struct ctfp_event_class *class; /* that is being prepared */
    struct ctfp_press *press;             /* while threads are printing */
    struct ctfp_print print;
};

/* Prints on the caller's thread. No other may be printing, since this prepares classes. */
void ctfp_print_slice(ctfp_printer *printer, struct ctfp_slice slice);

/* press.c. NULL if the reader has one thread, if the format needs that, or if memory is short. */
struct ctfp_press *ctfp_press_new(ctfp_printer *printer, ctfp_reader *reader);
void ctfp_press_free(struct ctfp_press *press);

/* The slice is the one that the reader gave last. */
void ctfp_press_slice(struct ctfp_press *press, struct ctfp_slice slice);
void ctfp_press_loss(struct ctfp_press *press, const struct ctfp_loss *loss);

/* Waits until all that it was given is in the printer's own buffer, or written. */
void ctfp_press_settle(struct ctfp_press *press);

#endif
