/*
 * The demo, the probe and a link. Cycles are simulated only while something moves, and for a while
 * after. Between such times the board leaps, which the probe sees through its time input.
 */
#include "../demo_model.h"
#include "../rng.h"
#include "event_log.h"
#include "source.h"
#include "ticks.h"

/* Enough work to fill the chip's buffer and all of the probe's, twice over. */
#define OVERFLOW_TICKS 40000

/* A probe that waits for its UART gets one cycle in so many. */
#define WAITING_STRIDE 16

struct fpga {
    struct source source;
    const struct options *options;
    const struct scenario *scenario;
    struct demo_model *demo;
    struct demo_inputs inputs;
    bool working; /* the design, in its last cycle */
    struct rng rng;
    struct adapter *adapter;
    struct event_log log;

    /* The design's time is the board's plus this, modulo 2^64. The others are in the design's. */
    uint64_t offset;
    uint64_t busy_until;
    uint64_t flush_due;
    uint64_t frame_ends;
};

static void note_event(void *context, uint64_t cycle, const char *text)
{
    struct fpga *fpga = context;
    fpga->source.events++;
    event_log_write(&fpga->log, cycle, text);
}

static uint64_t next_multiple(uint64_t time, uint64_t period)
{
    return (time + period - 1) / period * period;
}

static void stay_awake(struct fpga *fpga, uint64_t longer)
{
    uint64_t now = fpga->inputs.now;
    fpga->busy_until = MAX(fpga->busy_until, now + DEMO_QUIET_CYCLES + longer);
    fpga->flush_due = next_multiple(now + 1, DEMO_FLUSH_TICKS);
}

/*
 * The probe is most of the cost, and a UART's frame keeps it waiting for 83 cycles. While the
 * design rests, the probe sits out most of those: to it they are small leaps of time.
 */
static bool probe_can_wait(const struct fpga *fpga)
{
    const struct demo_inputs *inputs = &fpga->inputs;
    return inputs->now < fpga->frame_ends && inputs->now % WAITING_STRIDE != 0 && !fpga->working &&
           !(inputs->run || inputs->trigger || inputs->tx_ready || inputs->rx_valid);
}

static struct demo_outputs cycle_design(struct fpga *fpga)
{
    struct demo_inputs *inputs = &fpga->inputs;
    struct demo_outputs outputs = demo_model_cycle(fpga->demo, inputs);
    fpga->working = inputs->run || !outputs.idle;
    if (fpga->working || inputs->trigger)
        stay_awake(fpga, 0);
    inputs->trigger = false;
    return outputs;
}

static void cycle(struct fpga *fpga)
{
    struct demo_inputs *inputs = &fpga->inputs;
    struct adapter *adapter = fpga->adapter;
    struct link_outputs link = adapter->type->fall(adapter, inputs->rst);
    inputs->tx_ready = link.tx_ready;
    inputs->rx_data = link.rx_data;
    inputs->rx_valid = link.rx_valid && !fpga->options->faults.transmit_only;
    struct demo_outputs demo = probe_can_wait(fpga) ? (struct demo_outputs){0} : cycle_design(fpga);
    adapter->type->rise(adapter, demo);

    bool sent = demo.tx_valid && link.tx_ready;
    if (sent)
        fpga->frame_ends = inputs->now + adapter->frame_ticks;
    if (sent || link.moved)
        stay_awake(fpga, adapter->frame_ticks);
}

/* Simulates the design's cycles from `inputs.now` on. */
static void work_until(struct fpga *fpga, uint64_t end)
{
    struct demo_inputs *inputs = &fpga->inputs;
    uint64_t period = scenario_period(fpga->scenario, fpga->options->link);
    for (; inputs->now < end; inputs->now++) {
        if (inputs->now >= fpga->flush_due) {
            stay_awake(fpga, 0);
            fpga->flush_due = NEVER;
        }
        inputs->run = period > 0 && inputs->now % period < SHIFT_TICKS;
        cycle(fpga);
    }
}

static void reset(struct fpga *fpga)
{
    event_log_begin_run(&fpga->log);
    fpga->inputs = (struct demo_inputs){.rst = true, .seed = (uint32_t)rng_next(&fpga->rng) | 1};
    fpga->frame_ends = 0;
    fpga->adapter->type->begin_slice(fpga->adapter);
    cycle(fpga);
    fpga->inputs.rst = false;
    fpga->offset = 0 - fpga->source.now;
    fpga->busy_until = 0;
    stay_awake(fpga, 0);
}

static uint64_t fpga_due(const struct source *source)
{
    const struct fpga *fpga = (const struct fpga *)source;
    uint64_t now = source->now + fpga->offset;
    if (fpga->adapter->type->has_work(fpga->adapter))
        return 0;
    if (fpga->options->faults.no_clock)
        return NEVER;
    if (now < fpga->busy_until || fpga->inputs.trigger)
        return 0;
    uint64_t period = scenario_period(fpga->scenario, fpga->options->link);
    uint64_t due = MIN(fpga->flush_due, period > 0 ? next_multiple(now, period) : NEVER);
    return due == NEVER ? NEVER : MAX(due, now) - fpga->offset;
}

static void fpga_run(struct source *source, uint64_t until)
{
    struct fpga *fpga = (struct fpga *)source;
    fpga->inputs.now = source->now + fpga->offset;
    if (fpga->adapter->type->begin_slice(fpga->adapter))
        stay_awake(fpga, 0);
    if (!fpga->options->faults.no_clock)
        work_until(fpga, until + fpga->offset);
    source->now = until;
}

static void fpga_act(struct source *source, const struct action *action)
{
    struct fpga *fpga = (struct fpga *)source;
    if (action->kind == ACTION_RESET)
        reset(fpga);
    else if (action->kind == ACTION_TRIGGER)
        fpga->inputs.trigger = true;
    else
        fpga->scenario = action->scenario;
}

static bool fpga_close(struct source *source)
{
    struct fpga *fpga = (struct fpga *)source;
    event_log_close(&fpga->log);
    demo_model_free(fpga->demo);
    bool well = !fpga->log.failed;
    g_free(fpga);
    return well;
}

static void have_been_running(struct fpga *fpga, uint64_t uptime)
{
    fpga->scenario = scenario_find("overflow");
    work_until(fpga, MIN(uptime, OVERFLOW_TICKS));
    fpga->scenario = scenario_find("idle");
    while (fpga->inputs.now < MIN(uptime, fpga->busy_until))
        work_until(fpga, MIN(uptime, fpga->busy_until));
    fpga->offset = uptime;
}

static struct demo_model *new_demo(struct fpga *fpga)
{
    if (fpga->options->link->mode == MODE_FT60X)
        return wide_demo_model_new(note_event, fpga);
    return (fpga->options->faults.no_rom ? demo_model_new : full_demo_model_new)(note_event, fpga);
}

struct source *fpga_open(const struct options *options, struct adapter *adapter)
{
    struct fpga *fpga = g_new0(struct fpga, 1);
    fpga->source =
        (struct source){.due = fpga_due, .run = fpga_run, .act = fpga_act, .close = fpga_close};
    fpga->options = options;
    fpga->rng.state = options->seed;
    fpga->log.first_path = options->log_path;
    fpga->demo = new_demo(fpga);
    fpga->adapter = adapter;
    reset(fpga);
    if (fpga->log.failed) {
        fpga_close(&fpga->source);
        return NULL;
    }
    if (!options->faults.no_clock)
        have_been_running(fpga, options->uptime);
    fpga->scenario = options->scenario;
    return &fpga->source;
}
