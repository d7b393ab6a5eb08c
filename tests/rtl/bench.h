/*
 * Drives one probe and watches its link. In every cycle it fails the running test if the output
 * changes under back-pressure or pauses inside a packet, or if a packet breaks a rule.
 */
#ifndef CTFP_TESTS_BENCH_H
#define CTFP_TESTS_BENCH_H

#include "packet_reader.h"
#include "probe_model.h"
#include "recording.h"
#include "rng.h"

struct bench {
    struct probe_model *model;
    struct probe_parameters parameters;
    struct recording recording;
    struct packet_reader reader;
    struct rng rng;

    /* For tests to set. `flush` lasts one cycle. */
    unsigned link_percent;
    bool flush;

    uint64_t now;
    struct probe_inputs inputs;   /* of the latest cycle */
    struct probe_outputs outputs; /* likewise */
};

/* Resets the probe for one cycle and begins a recording, in place of any that is under way. */
void bench_start(struct bench *bench, const char *name);
void bench_stop(struct bench *bench);

/* One cycle, with random payloads. */
void bench_cycle(struct bench *bench, uint64_t fire);
void bench_idle(struct bench *bench, uint64_t cycles);

/* Makes the next cycle this one: in a leap if the time is external, and otherwise by waiting. */
void bench_skip_to(struct bench *bench, uint64_t later);

/* Opens the link until nothing more comes. The open packet stays. */
void bench_settle(struct bench *bench);

/* Flushes, and then settles. */
void bench_drain(struct bench *bench);

uint64_t bench_all_sources(const struct bench *bench);

/* At least one. */
uint64_t bench_some_sources(struct bench *bench);

#endif
