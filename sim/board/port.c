/* A device's presence in the testbed: its entry in sysfs, its node and its serial ports. */
#include <termios.h>
#include <unistd.h>

#include "bus.h"
#include "say.h"
#include "ticks.h"

/* As an ioctl's result, this makes umockdev pass the ioctl on to the real node. */
#define UNHANDLED (-100)

/* These three alone run on umockdev's thread. */
static gboolean pass_on(UMockdevIoctlBase *handler, UMockdevIoctlClient *client, gpointer context)
{
    (void)handler;
    struct waiting_call call = {context, client ? g_object_ref(client) : NULL};
    return write(call.port->bus->calls[1], &call, sizeof call) == sizeof call;
}

static void wake(UMockdevIoctlBase *handler, UMockdevIoctlClient *client, gpointer context)
{
    (void)client;
    pass_on(handler, NULL, context);
}

static gboolean leave_to_terminal(UMockdevIoctlBase *handler, UMockdevIoctlClient *client,
                                  gpointer context)
{
    (void)handler;
    (void)context;
    umockdev_ioctl_client_complete(client, UNHANDLED, 0);
    return true;
}

static bool attach_handler(struct port *port, const char *node, GCallback handle_ioctl)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(UMockdevIoctlBase) handler = umockdev_ioctl_base_new();
    g_signal_connect(handler, "handle-ioctl", handle_ioctl, port);
    g_signal_connect(handler, "client-connected", G_CALLBACK(wake), port);
    return umockdev_testbed_attach_ioctl(port->bus->testbed, node, handler, &error) ||
           say("umockdev cannot emulate %s: %s", node, error->message);
}

static void set_attribute(const struct port *port, const char *name, const char *value)
{
    g_autofree char *line = g_strconcat(value, "\n", NULL);
    if (value)
        umockdev_testbed_set_attribute(port->bus->testbed, port->sysfs_path, name, line);
}

static const char *megabits_of(const struct chip_type *type)
{
    return type->packet_bytes == 1024 ? "5000" : type->packet_bytes == 512 ? "480" : "12";
}

static void add_to_sysfs(struct port *port, unsigned address, char *node)
{
    const struct chip_setup *setup = &port->device.chip.setup;
    g_autofree char *name = g_strdup_printf("1-%u", address - 1);
    g_autofree char *number = g_strdup_printf("%u", address);
    g_autofree char *product_id = g_strdup_printf("%04x", setup->type->product_id);
    g_autofree char *release = g_strdup_printf("%04x", setup->type->release);
    char *properties[] = {"DEVTYPE", "usb_device", "DEVNAME", node, NULL};
    port->sysfs_path = umockdev_testbed_add_devicev(port->bus->testbed, "usb", name, NULL,
                                                    (char *[]){NULL}, properties);
    set_attribute(port, "busnum", "1");
    set_attribute(port, "devnum", number);
    set_attribute(port, "speed", megabits_of(setup->type));
    set_attribute(port, "bConfigurationValue", "1");
    set_attribute(port, "idVendor", "0403");
    set_attribute(port, "idProduct", product_id);
    set_attribute(port, "bcdDevice", release);
    if (!setup->mute) {
        set_attribute(port, "manufacturer", chip_string(setup, STRING_MANUFACTURER));
        set_attribute(port, "product", chip_string(setup, STRING_PRODUCT));
        set_attribute(port, "serial", chip_string(setup, STRING_SERIAL));
    }

    g_autoptr(GByteArray) descriptors = g_byte_array_new();
    describe_device(setup, descriptors);
    describe_configuration(setup, descriptors);
    umockdev_testbed_set_attribute_binary(port->bus->testbed, port->sysfs_path, "descriptors",
                                          descriptors->data, (gint)descriptors->len);
}

static bool make_node(struct port *port, const char *node, bool locked)
{
    port->node_path = g_strconcat(port->bus->root, node, NULL);
    if (!terminal_make(&port->node, port->node_path, locked))
        return false;
    if (tcflow(port->node.slave, TCOOFF) != 0)
        return say_errno("set up", node);
    return attach_handler(port, node, G_CALLBACK(pass_on));
}

static bool add_serial_ports(struct port *port, bool locked)
{
    struct chip *chip = &port->device.chip;
    for (unsigned i = 0; i < chip->setup.type->channels; i++) {
        g_autofree char *node = g_strdup_printf("/dev/ttyUSB%u", port->bus->serial_port_count++);
        port->serial_ports[port->serial_port_count++] =
            (struct serial_port){.channel = &chip->channels[i],
                                 .node_path = g_strconcat(port->bus->root, node, NULL),
                                 .root = port->bus->root,
                                 .sysfs_path = g_strdup_printf("%s/1.%u/port", port->sysfs_path, i),
                                 .fastest_baud = ctfp_fastest_baud(chip->setup.type->release),
                                 .locked = locked,
                                 .master = -1};
        if (!attach_handler(port, node, G_CALLBACK(leave_to_terminal)))
            return false;
    }
    return true;
}

struct port *port_plug(struct bus *bus, const struct chip_setup *setup, bool has_serial_driver,
                       bool locked)
{
    struct port *port = &bus->ports[bus->port_count++];
    unsigned address = bus->port_count + 1; /* 1 would be the root hub's */
    g_autofree char *node = g_strdup_printf("/dev/bus/usb/001/%03u", address);
    port->bus = bus;
    device_init(&port->device, setup, has_serial_driver && !setup->type->word_bytes);
    add_to_sysfs(port, address, node);
    return make_node(port, node, locked) && add_serial_ports(port, locked) ? port : NULL;
}

void port_unplug(struct port *port)
{
    if (!port->device.plugged)
        return;
    device_unplug(&port->device);
    port_update(port);
    unlink(port->node_path);
    umockdev_testbed_remove_device(port->bus->testbed, port->sysfs_path);
    close(port->node.slave);
    close(port->node.master);
}

void port_free(struct port *port)
{
    device_forget_closed(&port->device, true);
    for (unsigned i = 0; i < port->serial_port_count; i++) {
        g_free(port->serial_ports[i].node_path);
        g_free(port->serial_ports[i].sysfs_path);
    }
    g_free(port->sysfs_path);
    g_free(port->node_path);
}

bool port_update(struct port *port)
{
    for (unsigned i = 0; i < port->serial_port_count; i++)
        if (!serial_update(&port->serial_ports[i],
                           port->device.interfaces[i].driver == DRIVER_SERIAL))
            return false;
    return true;
}

void port_carry(struct port *port, uint64_t wall)
{
    device_carry(&port->device, wall);
    for (unsigned i = 0; i < port->serial_port_count; i++) {
        const struct interface *interface = &port->device.interfaces[i];
        struct serial_port *serial = &port->serial_ports[i];
        serial_carry(serial, wall);
        serial->channel->has_host = interface->owner || serial->open;
        serial->channel->touched |= serial->channel->has_host;
        serial->channel->host_reads = interface->reads.head || serial_reads(serial);
        serial->channel->host_is_behind = interface->owner && interface->owner->finished.head;
    }
}

uint64_t port_due(struct port *port)
{
    uint64_t due = device_can_write(&port->device) ? 0 : NEVER;
    for (unsigned i = 0; i < MOST_CHANNELS; i++) {
        const struct channel *channel = &port->device.chip.channels[i];
        uint64_t packet = channel->host_reads ? channel_packet_due(channel) : NEVER;
        due = MIN(due, packet);
    }
    return due;
}
