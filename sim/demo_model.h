/* The Verilated demo, for C. */
#ifndef CTFP_SIM_DEMO_MODEL_H
#define CTFP_SIM_DEMO_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With nothing sent for this long, the probe has no packet under way. */
#define DEMO_QUIET_CYCLES 2000

/* The default of the probe, which the demo keeps. */
#define DEMO_FLUSH_TICKS (UINT64_C(1) << 20)

/* The ports of demo_top. */
struct demo_inputs {
    bool rst;
    uint32_t seed;
    bool run;
    uint64_t now;
    bool tx_ready;
    uint8_t rx_data;
    bool rx_valid;
    bool trigger;
};

struct demo_outputs {
    bool idle;
    uint32_t tx_data; /* a byte, unless the model is wide */
    uint8_t tx_last;
    bool tx_valid;
};

/* Called for each thing the design does, with its name and fields as text. */
typedef void demo_listener(void *context, uint64_t cycle, const char *text);

/*
 * The full demo's probe has its metadata ROM and a longer buffer. The wide one is that with a
 * stream of four bytes. Only the board builds those two.
 */
struct demo_model *demo_model_new(demo_listener *listener, void *context);
struct demo_model *full_demo_model_new(demo_listener *listener, void *context);
struct demo_model *wide_demo_model_new(demo_listener *listener, void *context);
void demo_model_free(struct demo_model *model);

/* Runs one clock cycle, and returns the outputs as its rising edge found them. */
struct demo_outputs demo_model_cycle(struct demo_model *model, const struct demo_inputs *inputs);

#ifdef __cplusplus
}
#endif

#endif
