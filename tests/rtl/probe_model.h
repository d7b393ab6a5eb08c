/* The Verilated probe_bench, in each of the parameter sets, for C. */
#ifndef CTFP_TESTS_PROBE_MODEL_H
#define CTFP_TESTS_PROBE_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MAX_SOURCES   64
#define PAYLOAD_WORDS 32

struct probe_parameters {
    unsigned sources;
    unsigned widths[MAX_SOURCES];
    uint32_t ids[MAX_SOURCES];
    unsigned depths[MAX_SOURCES]; /* of each source, with DEPTH allowed for */
    unsigned pause;               /* before each event, if packets are small */
    unsigned depth, packet_bytes, packets, flush_ticks, stream_id, instance_id, tx_bytes;
    bool external_time;
};

struct probe_inputs {
    bool rst;
    uint64_t fire;
    uint32_t payload[PAYLOAD_WORDS];
    uint64_t time_in;
    bool flush;
    bool tx_ready;
};

struct probe_outputs {
    uint64_t tx_data;
    uint8_t tx_last;
    bool tx_valid;
};

/* Every register and memory starts at random. Returns NULL if there is no such set. */
struct probe_model *probe_model_new(const char *set, struct probe_parameters *parameters);
void probe_model_free(struct probe_model *model);

/* Runs one clock cycle, and returns the outputs as its rising edge found them. */
struct probe_outputs probe_model_cycle(struct probe_model *model,
                                       const struct probe_inputs *inputs);

#ifdef __cplusplus
}
#endif

#endif
