/* Joins a channel's buffers and settings to the model of its pins, cycle by cycle. */
#ifndef CTFP_BOARD_PINS_H
#define CTFP_BOARD_PINS_H

#include "options.h"
#include "wiring_model.h"

struct pins {
    const struct options *options;
    struct channel *channel;
    struct wiring_model *model;
    struct wiring_inputs inputs;
    bool enabled;       /* the chip is in the mode that the link needs */
    bool clear_to_send; /* the chip passes on what the host has written */
    size_t word_bytes;  /* that cross the pins at once */
    unsigned clkout_phase;
    uint64_t frame_ticks; /* the longest that a byte can take to cross the pins */
    bool breached;
};

void pins_open(struct pins *pins, const struct options *options, struct channel *channel);
void pins_close(struct pins *pins);

/* Takes on what the host has set. */
void pins_configure(struct pins *pins);

/* The two halves of a cycle. In the outputs, `up_valid` and `down_ready` say that a byte passed. */
struct wiring_outputs pins_fall(struct pins *pins, bool rst);
void pins_rise(struct pins *pins, struct demo_outputs probe);

#endif
