/* The Verilated demo, for C. */
#ifndef CTFP_SIM_DEMO_MODEL_H
#define CTFP_SIM_DEMO_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The ports of demo_top. */
struct demo_inputs {
    bool rst;
    uint32_t seed;
    bool run;
    uint64_t now;
    bool tx_ready;
};

struct demo_outputs {
    bool idle;
    uint8_t tx_data;
    bool tx_valid;
};

/* Called for each thing the design does, with its name and fields as text. */
typedef void demo_listener(void *context, uint64_t cycle, const char *text);

struct demo_model *demo_model_new(demo_listener *listener, void *context);
void demo_model_free(struct demo_model *model);

/* Runs one clock cycle, and returns the outputs as its rising edge found them. */
struct demo_outputs demo_model_cycle(struct demo_model *model, const struct demo_inputs *inputs);

#ifdef __cplusplus
}
#endif

#endif
