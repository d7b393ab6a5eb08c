#include "simulation.h"

#include <inttypes.h>

static void log_event(void *context, uint64_t cycle, const char *text)
{
    struct simulation *sim = context;
    sim->events++;
    if (sim->log)
        fprintf(sim->log, "%" PRIu64 " %s\n", cycle, text);
}

static struct demo_outputs cycle(struct simulation *sim)
{
    sim->inputs.tx_ready = rng_chance(&sim->rng, sim->link_percent);
    struct demo_outputs outputs = demo_model_cycle(sim->model, &sim->inputs);
    if (outputs.tx_valid && sim->inputs.tx_ready) {
        putc((int)outputs.tx_data, sim->stream);
        sim->bytes++;
    }
    sim->inputs.now++;
    return outputs;
}

static void come_to_rest(struct simulation *sim)
{
    sim->inputs.run = false;
    while (!cycle(sim).idle)
        continue;
}

void simulation_start(struct simulation *sim, uint64_t seed, FILE *stream, FILE *log)
{
    *sim = (struct simulation){.rng = {seed}, .link_percent = 100, .stream = stream, .log = log};
    sim->model = demo_model_new(log_event, sim);
    struct demo_inputs reset = {.rst = true, .seed = (uint32_t)rng_next(&sim->rng) | 1};
    demo_model_cycle(sim->model, &reset);
}

void simulation_work(struct simulation *sim, uint64_t cycles)
{
    sim->inputs.run = true;
    for (uint64_t i = 0; i < cycles; i++)
        cycle(sim);
}

void simulation_rest_until(struct simulation *sim, uint64_t later)
{
    come_to_rest(sim);
    if (later > sim->inputs.now)
        sim->inputs.now = later;
}

void simulation_finish(struct simulation *sim)
{
    sim->link_percent = 100;
    come_to_rest(sim);
    sim->inputs.now = (sim->inputs.now / DEMO_FLUSH_TICKS + 1) * DEMO_FLUSH_TICKS;
    for (unsigned quiet = 0; quiet < DEMO_QUIET_CYCLES;)
        quiet = cycle(sim).tx_valid ? 0 : quiet + 1;
    demo_model_free(sim->model);
    sim->model = NULL;
}
