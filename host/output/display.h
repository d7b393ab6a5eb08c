/* The text that a $display printed, from its event. Where simulators differ, it follows Icarus. */
#ifndef CTFP_OUTPUT_DISPLAY_H
#define CTFP_OUTPUT_DISPLAY_H

#include "base/map.h"
#include "decode/event.h"
#include "output/out.h"

/* Zero it, and set `arena`. */
struct ctfp_displays {
    struct ctfp_arena *arena;
    struct ctfp_map env;     /* of each model that has been asked about */
    struct ctfp_out scratch; /* a value before it is padded; the widest fits without a flush */
};

/* Within ctfp_arena_try(). NULL unless the class is a $display. */
const char *ctfp_display_format(struct ctfp_displays *displays,
                                const struct ctfp_event_class *class);

/* Likewise. It is also NULL if the format does not suit the fields. */
const struct ctfp_display *ctfp_display_new(struct ctfp_displays *displays,
                                            const struct ctfp_event_class *class);

void ctfp_out_display(struct ctfp_out *out, struct ctfp_displays *displays,
                      const struct ctfp_display *display, const struct ctfp_event *event);

#endif
