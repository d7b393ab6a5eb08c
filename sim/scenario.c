#include "scenario.h"

#include <string.h>

static void play_demo(struct simulation *sim)
{
    sim->link_percent = 90;
    simulation_work(sim, 300000);
}

static void play_wrap(struct simulation *sim)
{
    /* The last rest is longer than a whole period, which 27 bits alone could not tell. */
    static const unsigned wraps[] = {1, 2, 3, 6};

    simulation_work(sim, 2000);
    for (size_t i = 0; i < sizeof wraps / sizeof *wraps; i++) {
        simulation_rest_until(sim, wraps[i] * TIMESTAMP_PERIOD - 1000);
        simulation_work(sim, 2000);
    }
}

static void play_overflow(struct simulation *sim)
{
    /* The last stall outlasts the work, so no event follows its loss. */
    for (int stall = 0; stall < 3; stall++) {
        sim->link_percent = 90;
        simulation_work(sim, 15000);
        sim->link_percent = 0;
        simulation_work(sim, 10000 + rng_below(&sim->rng, 10000));
    }
    simulation_rest_until(sim, sim->inputs.now);
}

const struct scenario scenarios[] = {
    {"demo", "3 ms of DMA jobs, of which a few time out: find out why", play_demo},
    {"wrap", "work across wraps of the 27-bit timestamp, with long rests between", play_wrap},
    {"overflow", "the link stalls three times, and the probe counts what it drops", play_overflow},
    {NULL, NULL, NULL},
};

const struct scenario *scenario_find(const char *name)
{
    for (const struct scenario *scenario = scenarios; scenario->name; scenario++)
        if (strcmp(scenario->name, name) == 0)
            return scenario;
    return NULL;
}
