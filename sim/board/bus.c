#include "bus.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "say.h"

/* The paths of the sockets below the testbed must fit in 108 bytes. */
#define LONGEST_TMPDIR 48

struct waiting_call {
    struct port *port;
    UMockdevIoctlClient *client;
};

static UMockdevTestbed *new_testbed(void)
{
    g_autofree char *tmpdir = g_strdup(g_getenv("TMPDIR"));
    if (tmpdir && (strlen(tmpdir) > LONGEST_TMPDIR || *tmpdir != '/' || access(tmpdir, W_OK) != 0))
        g_unsetenv("TMPDIR");
    UMockdevTestbed *testbed = umockdev_testbed_new();
    if (tmpdir)
        g_setenv("TMPDIR", tmpdir, true);
    return testbed;
}

/* umockdev takes it for a bug that a program is killed in the middle of an ioctl. */
static void filter_log(const char *domain, GLogLevelFlags level, const char *text, void *context)
{
    if (!strstr(text, "Destroying IoctlClient with open stream"))
        g_log_default_handler(domain, level, text, context);
}

bool bus_open(struct bus *bus)
{
    g_log_set_default_handler(filter_log, NULL);
    if (!g_unix_open_pipe(bus->calls, FD_CLOEXEC, NULL) ||
        !g_unix_set_fd_nonblocking(bus->calls[0], true, NULL))
        return say_errno("make", "a pipe");
    bus->testbed = new_testbed();
    bus->root = umockdev_testbed_get_root_dir(bus->testbed);

    /* An empty bus still has its folder, which hides the real one. */
    g_autofree char *nodes = g_build_filename(bus->root, "dev/bus/usb/001", NULL);
    return g_mkdir_with_parents(nodes, 0755) == 0 || say_errno("create", nodes);
}

static void close_node(struct port *port)
{
    close(port->slave);
    close(port->master);
    port->slave = port->master = -1;
}

void bus_close(struct bus *bus)
{
    for (struct port *port = bus->ports; port < bus->ports + bus->port_count; port++) {
        device_forget_closed(&port->device, true);
        g_free(port->sysfs_path);
        g_free(port->node_path);
    }
    g_clear_object(&bus->testbed);
    g_free(bus->root);
}

/* This alone runs on umockdev's thread. */
static gboolean pass_on(UMockdevIoctlBase *handler, UMockdevIoctlClient *client, gpointer context)
{
    (void)handler;
    struct waiting_call call = {context, g_object_ref(client)};
    return write(call.port->bus->calls[1], &call, sizeof call) == sizeof call;
}

static void set_attribute(const struct port *port, const char *name, const char *value)
{
    g_autofree char *line = g_strconcat(value, "\n", NULL);
    if (value)
        umockdev_testbed_set_attribute(port->bus->testbed, port->sysfs_path, name, line);
}

static void add_to_sysfs(struct port *port, unsigned address, char *node)
{
    const struct chip_setup *setup = &port->device.chip.setup;
    g_autofree char *name = g_strdup_printf("1-%u", address - 1);
    g_autofree char *number = g_strdup_printf("%u", address);
    g_autofree char *product_id = g_strdup_printf("%04x", setup->type->product_id);
    char *properties[] = {"DEVTYPE", "usb_device", "DEVNAME", node, NULL};
    port->sysfs_path = umockdev_testbed_add_devicev(port->bus->testbed, "usb", name, NULL,
                                                    (char *[]){NULL}, properties);
    set_attribute(port, "busnum", "1");
    set_attribute(port, "devnum", number);
    set_attribute(port, "speed", "480");
    set_attribute(port, "bConfigurationValue", "1");
    set_attribute(port, "idVendor", "0403");
    set_attribute(port, "idProduct", product_id);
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

static bool make_node(struct port *port, bool locked)
{
    port->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    const char *name =
        port->master >= 0 && unlockpt(port->master) == 0 ? ptsname(port->master) : NULL;
    port->slave = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    if (port->slave < 0 || tcflow(port->slave, TCOOFF) != 0 ||
        (locked && fchmod(port->slave, 0) != 0))
        return say_errno("make", "a pseudo-terminal");
    unlink(port->node_path);
    return symlink(name, port->node_path) == 0 || say_errno("create", port->node_path);
}

static bool attach_handler(struct port *port, const char *node)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(UMockdevIoctlBase) handler = umockdev_ioctl_base_new();
    g_signal_connect(handler, "handle-ioctl", G_CALLBACK(pass_on), port);
    return umockdev_testbed_attach_ioctl(port->bus->testbed, node, handler, &error) ||
           say("umockdev cannot emulate %s: %s", node, error->message);
}

struct port *bus_plug(struct bus *bus, const struct chip_setup *setup, bool has_serial_driver,
                      bool locked)
{
    struct port *port = &bus->ports[bus->port_count++];
    unsigned address = bus->port_count + 1; /* 1 would be the root hub's */
    g_autofree char *node = g_strdup_printf("/dev/bus/usb/001/%03u", address);
    port->bus = bus;
    port->node_path = g_strconcat(bus->root, node, NULL);
    device_init(&port->device, setup, has_serial_driver);
    add_to_sysfs(port, address, node);
    return make_node(port, locked) && attach_handler(port, node) ? port : NULL;
}

void bus_unplug(struct port *port)
{
    if (!port->device.plugged)
        return;
    device_unplug(&port->device);
    unlink(port->node_path);
    umockdev_testbed_remove_device(port->bus->testbed, port->sysfs_path);
    close_node(port);
}

void bus_answer(struct bus *bus)
{
    for (unsigned i = 0; i < bus->port_count; i++)
        device_forget_closed(&bus->ports[i].device, false);
    struct waiting_call call;
    while (read(bus->calls[0], &call, sizeof call) == sizeof call) {
        usbfs_answer(&call.port->device, call.client);
        g_object_unref(call.client);
    }
}

void bus_signal(struct bus *bus)
{
    for (struct port *port = bus->ports; port < bus->ports + bus->port_count; port++) {
        bool wanted = device_has_finished_transfers(&port->device);
        if (port->device.plugged && wanted != port->signalling)
            tcflow(port->slave, wanted ? TCOON : TCOOFF);
        port->signalling = wanted;
    }
}
