/* The Verilated control_bench, for C. */
#ifndef CTFP_TESTS_CONTROL_MODEL_H
#define CTFP_TESTS_CONTROL_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct control_inputs {
    bool rst, lean, flush, trigger, rx_valid, tx_ready;
    uint8_t fire, rx_data;
    uint32_t payload[4];
    uint64_t time_in;
};

/* Every register and memory starts at random. */
struct control_model *control_model_new(void);
void control_model_free(struct control_model *model);

/* Runs one cycle. Gives the byte that was on offer at its rising edge, or -1. */
int control_model_cycle(struct control_model *model, const struct control_inputs *inputs);

/* Whether there can be cycles with no byte within a packet. */
bool control_model_may_pause(const struct control_model *model);

#ifdef __cplusplus
}
#endif

#endif
