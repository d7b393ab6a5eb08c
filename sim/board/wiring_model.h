/* The Verilated links and chip pins, for C. */
#ifndef CTFP_BOARD_WIRING_MODEL_H
#define CTFP_BOARD_WIRING_MODEL_H

#ifdef __cplusplus
extern "C" {
#endif

#include <stddef.h>

#include "../demo_model.h"
#include "faults.h"

/* The ports of wiring.sv. */
struct wiring_inputs {
    bool rst;
    bool clkout; /* the synchronous FIFO's clock rises in this cycle */
    bool up_room;
    uint8_t down_data[4];
    size_t down_bytes;
    bool down_valid;
    uint32_t baud;
    bool flow_control;
    bool held_off;
};

struct wiring_outputs {
    bool tx_ready;
    uint8_t rx_data;
    bool rx_valid;
    uint8_t up_data[4];
    size_t up_bytes;
    bool up_valid;
    bool up_framing_error;
    bool down_ready;
    bool breached;
};

struct wiring_model *wiring_model_new(enum mode mode, size_t word_bytes,
                                      const struct data_lines *lines);
void wiring_model_free(struct wiring_model *model);

/*
 * A cycle has two halves, between which the design takes its own. The first gives the outputs as
 * the rising edge will find them; none depends on what the probe offers in the second.
 */
struct wiring_outputs wiring_model_fall(struct wiring_model *model,
                                        const struct wiring_inputs *inputs);
void wiring_model_rise(struct wiring_model *model, struct demo_outputs probe);

#ifdef __cplusplus
}
#endif

#endif
