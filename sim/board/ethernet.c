#include "ethernet.h"

#include <inttypes.h>
#include <unistd.h>

#include "namespace.h"
#include "say.h"
#include "ticks.h"

/* From a network that is set aside for examples. The link's is its module's default. */
#define HOST_ADDRESS "192.0.2.1"
#define LINK_ADDRESS "192.0.2.2"

/* With nothing on the move for so many of the PHY's cycles, only the lease has any use for more. */
#define AWAKE_CYCLES 200

static void settle(struct ethernet *self)
{
    self->outputs = ethernet_model_settle(self->model, &self->inputs);
}

static void cycle_phy(struct ethernet *self)
{
    struct ethernet_inputs *inputs = &self->inputs;
    const struct ethernet_outputs *outputs = &self->outputs;
    inputs->rx_dv = phy_receive(&self->phy, &inputs->rxd);
    inputs->phy_clk = false;
    settle(self);
    inputs->phy_clk = true;
    inputs->skipped = 0;
    settle(self);

    struct frame frame;
    if (phy_transmit(&self->phy, outputs->tx_en, outputs->txd, &frame))
        network_send(&self->network, &frame);
    bool is_busy = inputs->rx_dv || outputs->tx_en || (outputs->leased && outputs->holds_packet);
    self->awake = is_busy ? AWAKE_CYCLES : self->awake - (self->awake > 0);
}

/* A stall stops the PHY's clock. */
static bool has_work(const struct adapter *adapter)
{
    return ((const struct ethernet *)adapter)->awake && !adapter->cable->stalled;
}

static struct link_outputs fall(struct adapter *adapter, bool rst)
{
    struct ethernet *self = (struct ethernet *)adapter;
    self->inputs.clk = false;
    self->inputs.rst = rst;
    settle(self);
    bool works = has_work(adapter);
    self->aged_to += works;
    for (self->phase += works ? self->phy.type->hz : 0; self->phase >= TICKS_PER_S;
         self->phase -= TICKS_PER_S)
        cycle_phy(self);
    const struct ethernet_outputs *outputs = &self->outputs;
    return (struct link_outputs){outputs->tx_ready, outputs->rx_data, outputs->rx_valid,
                                 outputs->rx_valid || (works && outputs->tx_en)};
}

static void rise(struct adapter *adapter, struct demo_outputs probe)
{
    struct ethernet *self = (struct ethernet *)adapter;
    if (probe.tx_valid && probe.tx_last && self->outputs.tx_ready)
        self->awake = AWAKE_CYCLES;
    self->inputs.tx_data = (uint8_t)probe.tx_data;
    self->inputs.tx_last = probe.tx_last;
    self->inputs.tx_valid = probe.tx_valid;
    self->inputs.clk = true;
    settle(self);
}

static bool begin_slice(struct adapter *adapter)
{
    (void)adapter;
    return false;
}

static bool can_receive(const struct ethernet *self)
{
    return !phy_is_receiving(&self->phy) && !self->network.cable.stalled;
}

/* The lease runs out on time, though most cycles are not simulated. */
static void age_lease(struct ethernet *self)
{
    uint64_t now = *self->adapter.now;
    if (self->network.cable.stalled)
        self->aged_to = now;
    if (now < self->aged_to + TICKS_PER_MS)
        return;
    uint64_t cycles = (now - self->aged_to) / TICKS_PER_US * (self->phy.type->hz / 1000000);
    self->inputs.skipped = (uint32_t)MIN(cycles, MOST_SKIPPED);
    self->aged_to = now;
    cycle_phy(self);
}

static void carry(struct adapter *adapter)
{
    struct ethernet *self = (struct ethernet *)adapter;
    age_lease(self);
    struct frame frame;
    if (can_receive(self) && network_receive(&self->network, &frame)) {
        phy_begin_frame(&self->phy, &frame);
        self->awake = AWAKE_CYCLES;
    }
    while ((self->options->faults.no_clock || self->options->canned_path) && has_work(adapter))
        cycle_phy(self);
}

/* Nothing tells a sender of UDP to wait. */
static enum backlog backlog(const struct adapter *adapter)
{
    (void)adapter;
    return BACKLOG_NONE;
}

static unsigned watch(const struct adapter *adapter, struct pollfd watched[ADAPTER_MOST_WATCHED])
{
    const struct ethernet *self = (const struct ethernet *)adapter;
    watched[0] = (struct pollfd){self->network.tap, POLLIN, 0};
    return can_receive(self);
}

static void unplug(struct adapter *adapter)
{
    ((struct ethernet *)adapter)->network.is_unplugged = true;
}

static void reorder(struct adapter *adapter, uint64_t datagrams)
{
    ((struct ethernet *)adapter)->network.delay = datagrams;
}

static void report(const struct adapter *adapter, GString *out)
{
    const struct ethernet *self = (const struct ethernet *)adapter;
    const struct network *network = &self->network;
    g_string_append_printf(out, "plugged=%s\n", network->is_unplugged ? "no" : "yes");
    g_string_append_printf(out, "leased=%s\n", self->outputs.leased ? "yes" : "no");
    g_string_append_printf(out, "frames_to_host=%" PRIu64 "\n", network->frames_to_host);
    g_string_append_printf(out, "refusals=%" PRIu64 "\n", network->refusals);
}

static bool close_ethernet(struct adapter *adapter)
{
    struct ethernet *self = (struct ethernet *)adapter;
    bool well = !self->phy.breach || say("the link broke a rule: %s", self->phy.breach);
    close(self->network.tap);
    ethernet_model_free(self->model);
    g_free(self);
    return well;
}

struct adapter *ethernet_adapter_open(const struct options *options, struct bus *bus)
{
    static const struct adapter_type type = {.fall = fall,
                                             .rise = rise,
                                             .has_work = has_work,
                                             .begin_slice = begin_slice,
                                             .backlog = backlog,
                                             .unplug = unplug,
                                             .report = report,
                                             .close = close_ethernet,
                                             .carry = carry,
                                             .watch = watch,
                                             .reorder = reorder,
                                             .open_canned = ethernet_open_canned};
    (void)bus;
    int tap = namespace_open_tap(HOST_ADDRESS);
    if (tap < 0)
        return NULL;
    g_setenv("CTFPROBE_ETHERNET", LINK_ADDRESS, true);

    struct ethernet *self = g_new0(struct ethernet, 1);
    self->adapter = (struct adapter){.type = &type, .cable = &self->network.cable};
    self->options = options;
    self->network.tap = tap;
    self->phy.type = phy_type_find(options->phy);
    self->model = ethernet_model_new();
    self->inputs.phy_bits = self->phy.type->bits;
    self->awake = AWAKE_CYCLES;
    settle(self);
    return &self->adapter;
}
