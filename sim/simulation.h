/* The demo with a link and a clock around it, and the moves that scenarios are made of. */
#ifndef CTFP_SIM_SIMULATION_H
#define CTFP_SIM_SIMULATION_H

#include <stdint.h>
#include <stdio.h>

#include "demo_model.h"
#include "rng.h"

/* The span of an event's 27-bit timestamp, in cycles. */
#define TIMESTAMP_PERIOD (UINT64_C(1) << 27)

struct simulation {
    struct demo_model *model;
    struct demo_inputs inputs;
    struct rng rng;
    unsigned link_percent; /* of the cycles in which the link takes a byte */
    FILE *stream;
    FILE *log; /* may be NULL */
    uint64_t events;
    uint64_t bytes;
};

/* Builds and resets the design. Errors in writing are left for the caller to find in the files. */
void simulation_start(struct simulation *sim, uint64_t seed, FILE *stream, FILE *log);

/* Lets the design work for so many cycles. */
void simulation_work(struct simulation *sim, uint64_t cycles);

/* Lets the design finish its job, then leaps to a later cycle without simulating those between. */
void simulation_rest_until(struct simulation *sim, uint64_t later);

/* Rests until the probe has timed out and sent all that it holds, then frees the design. */
void simulation_finish(struct simulation *sim);

#endif
