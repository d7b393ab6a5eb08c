#include "pins.h"

#include <string.h>

#include "ticks.h"

#define CLKOUT_MHZ 60
#define FRAME_BITS 10

/* As many bytes or words as may still come once the chip has said that it is full. */
#define ROOM_FOR_STRAGGLERS 4

void pins_open(struct pins *pins, const struct options *options, struct channel *channel)
{
    *pins = (struct pins){.options = options, .channel = channel};
    pins->word_bytes = MAX(options->chip->word_bytes, 1);
    pins->model = wiring_model_new(options->link->mode, pins->word_bytes, &options->faults.lines);
}

void pins_close(struct pins *pins)
{
    wiring_model_free(pins->model);
}

/* The link is built for one rate. For another, the chip's is scaled by as much the other way. */
static void configure_uart(struct pins *pins)
{
    const struct channel *channel = pins->channel;
    struct wiring_inputs *inputs = &pins->inputs;
    uint64_t baud = (uint64_t)channel->baud * BUILT_BAUD / pins->options->baud;
    inputs->baud = (uint32_t)MIN(baud, UINT32_MAX);
    pins->frame_ticks = FRAME_BITS * TICKS_PER_S / MIN(baud, BUILT_BAUD);

    bool wired = !pins->options->faults.no_flow_control;
    bool handshake = channel->flow_control == FLOW_RTS_CTS;
    pins->clear_to_send &= wired || !handshake;
    inputs->flow_control = wired && handshake;
    inputs->held_off = wired && !(pins->enabled && (inputs->flow_control || channel->rts));
}

void pins_configure(struct pins *pins)
{
    const struct options *options = pins->options;
    enum mode mode = channel_mode(pins->channel);
    pins->enabled = mode == options->link->mode && !options->faults.no_clock;
    pins->clear_to_send = pins->enabled;
    if (options->link->mode == MODE_UART)
        configure_uart(pins);
    /* A UART sends even if nothing listens. */
    if (mode == MODE_UART && !pins->enabled)
        pins->channel->from_host.level = 0;
}

static bool clkout_rises(struct pins *pins)
{
    pins->clkout_phase = pins->clkout_phase % TICKS_PER_US + CLKOUT_MHZ;
    return pins->enabled && pins->clkout_phase >= TICKS_PER_US;
}

static void receive(const struct pins *pins, const struct wiring_outputs *outputs)
{
    struct channel *channel = pins->channel;
    channel->ends_transfer |= outputs->up_bytes < pins->word_bytes;
    if (outputs->up_framing_error)
        channel->line_errors |= LINE_FRAMING_ERROR;
    if (buffer_put(&channel->to_host, outputs->up_data, outputs->up_bytes) < outputs->up_bytes) {
        channel->line_errors |= LINE_OVERRUN;
        channel->overruns++;
    }
}

struct wiring_outputs pins_fall(struct pins *pins, bool rst)
{
    struct channel *channel = pins->channel;
    struct wiring_inputs *inputs = &pins->inputs;
    bool synchronous = pins->options->link->mode == MODE_SYNC_FIFO;
    inputs->rst = rst;
    inputs->clkout = synchronous && clkout_rises(pins);
    inputs->up_room =
        pins->enabled && channel_has_room(channel, (1 + ROOM_FOR_STRAGGLERS) * pins->word_bytes);
    inputs->down_valid = pins->clear_to_send && channel->from_host.level > 0;
    inputs->down_bytes = MIN(channel->from_host.level, pins->word_bytes);
    memcpy(inputs->down_data, channel->from_host.bytes, sizeof inputs->down_data);

    struct wiring_outputs outputs = wiring_model_fall(pins->model, inputs);
    bool chip_runs = synchronous ? inputs->clkout : pins->enabled;
    outputs.up_valid &= chip_runs;
    outputs.down_ready &= chip_runs && inputs->down_valid;
    if (outputs.up_valid)
        receive(pins, &outputs);
    if (outputs.down_ready)
        buffer_take(&channel->from_host, inputs->down_data, inputs->down_bytes);
    pins->breached |= outputs.breached;
    return outputs;
}

void pins_rise(struct pins *pins, struct demo_outputs probe)
{
    wiring_model_rise(pins->model, probe);
}
