/* The adapter of the links to an FTDI chip: the chip and its neighbours on the bus, and its pins.
 */
#include "bus.h"
#include "ft60x.h"
#include "pins.h"
#include "report.h"
#include "say.h"
#include "source.h"

struct ftdi {
    struct adapter adapter;
    struct bus *bus;
    struct port *port;
    struct pins pins; /* of the channel that is wired */
};

static struct chip_setup own_setup(const struct options *options)
{
    struct chip_setup setup = {.type = options->chip,
                               .serial = options->serial,
                               .manufacturer = options->manufacturer,
                               .blank_eeprom = options->faults.blank_eeprom,
                               .stubborn = options->faults.stubborn};
    /* Most boards program with A and mark it as a FIFO. Synchronous mode needs B to be one too. */
    setup.fifo[0] = true;
    setup.fifo[1] = options->link->mode == MODE_SYNC_FIFO;
    setup.fifo[options->channel] =
        (options->link->mode != MODE_UART) != options->faults.wrong_eeprom;
    return setup;
}

static bool plug_neighbour(struct ftdi *self, unsigned index)
{
    static const char *const serials[MOST_NEIGHBOURS] = {
        "OTHER001", "OTHER002", "OTHER003", "OTHER004", "OTHER005", "OTHER006", "OTHER007"};
    const struct options *options = self->pins.options;
    enum neighbour kind = options->neighbours[index];
    struct chip_setup setup = own_setup(options);
    setup.mute = kind == NEIGHBOUR_MUTE;
    if (kind != NEIGHBOUR_TWIN) {
        setup.serial = serials[index];
        if (setup.type->word_bytes)
            setup.type = &ft2232h; /* as the board's programmer would be */
    }
    return port_plug(self->bus, &setup, !options->faults.no_driver, kind == NEIGHBOUR_LOCKED);
}

static bool plug_devices(struct ftdi *self)
{
    const struct options *options = self->pins.options;
    const struct faults *faults = &options->faults;
    struct chip_setup setup = own_setup(options);
    self->port = port_plug(self->bus, &setup, !faults->no_driver, faults->no_permission);
    if (!self->port)
        return false;
    self->pins.channel = &self->port->device.chip.channels[options->channel];
    for (unsigned i = 0; i < options->chip->channels; i++) {
        struct interface *interface = &self->port->device.interfaces[i];
        if (i == options->channel ? faults->busy : faults->other_busy)
            interface->driver = interface->first_driver = DRIVER_USBFS;
    }
    for (unsigned i = 0; i < options->neighbour_count; i++)
        if (!plug_neighbour(self, i))
            return false;
    for (unsigned i = 0; i < self->bus->port_count; i++)
        if (!port_update(&self->bus->ports[i]))
            return false;
    return true;
}

static struct link_outputs fall(struct adapter *adapter, bool rst)
{
    struct wiring_outputs pins = pins_fall(&((struct ftdi *)adapter)->pins, rst);
    return (struct link_outputs){pins.tx_ready, pins.rx_data, pins.rx_valid,
                                 pins.up_valid || pins.down_ready};
}

static void rise(struct adapter *adapter, struct demo_outputs probe)
{
    pins_rise(&((struct ftdi *)adapter)->pins, probe);
}

static bool has_work(const struct adapter *adapter)
{
    const struct channel *channel = ((const struct ftdi *)adapter)->pins.channel;
    return channel->disturbed || channel->head_start > 0;
}

static void configure(struct ftdi *self)
{
    pins_configure(&self->pins);
    self->adapter.frame_ticks = self->pins.frame_ticks;
}

static bool begin_slice(struct adapter *adapter)
{
    struct ftdi *self = (struct ftdi *)adapter;
    if (!self->pins.channel->disturbed)
        return false;
    self->pins.channel->disturbed = false;
    configure(self);
    return true;
}

static void end_slice(struct adapter *adapter)
{
    channel_end_slice(((struct ftdi *)adapter)->pins.channel);
}

static enum backlog backlog(const struct adapter *adapter)
{
    const struct channel *channel = ((const struct ftdi *)adapter)->pins.channel;
    if (!channel->has_host || channel->cable.stalled || channel->to_host.level == 0)
        return BACKLOG_NONE;
    return channel_has_packet(channel) && !channel->host_reads && channel->head_start == 0
               ? BACKLOG_FULL
               : BACKLOG_SOME;
}

/* With nothing wired to it, a UART still sends, and a FIFO fills up. */
static void idle_channels(const struct ftdi *self, struct chip *chip)
{
    for (struct channel *channel = chip->channels; channel < chip->channels + MOST_CHANNELS;
         channel++) {
        if (channel == self->pins.channel)
            continue;
        if (channel_mode(channel) == MODE_UART)
            channel->from_host.level = 0;
        channel->head_start = 0;
    }
}

static void carry(struct adapter *adapter)
{
    struct ftdi *self = (struct ftdi *)adapter;
    for (unsigned i = 0; i < self->bus->port_count; i++) {
        struct chip *chip = &self->bus->ports[i].device.chip;
        if (chip->setup.type->word_bytes)
            ft60x_follow_requests(chip);
        idle_channels(self, chip);
    }
}

static void unplug(struct adapter *adapter)
{
    port_unplug(((struct ftdi *)adapter)->port);
}

static void report(const struct adapter *adapter, GString *out)
{
    const struct ftdi *self = (const struct ftdi *)adapter;
    report_write(&self->port->device, self->pins.channel, out);
}

static struct source *open_canned(struct adapter *adapter)
{
    const struct pins *pins = &((struct ftdi *)adapter)->pins;
    return canned_open(pins->options, pins->channel);
}

static bool close_ftdi(struct adapter *adapter)
{
    struct ftdi *self = (struct ftdi *)adapter;
    bool well = !self->pins.breached || say("the link broke a rule of the chip's pins");
    pins_close(&self->pins);
    g_free(self);
    return well;
}

struct adapter *ftdi_adapter_open(const struct options *options, struct bus *bus)
{
    static const struct adapter_type type = {.fall = fall,
                                             .rise = rise,
                                             .has_work = has_work,
                                             .begin_slice = begin_slice,
                                             .backlog = backlog,
                                             .unplug = unplug,
                                             .report = report,
                                             .close = close_ftdi,
                                             .carry = carry,
                                             .end_slice = end_slice,
                                             .open_canned = open_canned};
    struct ftdi *self = g_new0(struct ftdi, 1);
    self->bus = bus;
    self->pins.options = options;
    if (!plug_devices(self)) {
        g_free(self);
        return NULL;
    }
    self->adapter = (struct adapter){.type = &type, .cable = &self->pins.channel->cable};
    pins_open(&self->pins, options, self->pins.channel);
    configure(self);
    return &self->adapter;
}
