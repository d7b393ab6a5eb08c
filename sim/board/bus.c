#include "bus.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "say.h"

/* The paths of the sockets below the testbed must fit in 108 bytes. */
#define LONGEST_TMPDIR 48

#define BUSY_TRIES    50
#define BUSY_PAUSE_US 5000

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

void bus_close(struct bus *bus)
{
    for (unsigned i = 0; i < bus->port_count; i++)
        port_free(&bus->ports[i]);
    g_clear_object(&bus->testbed);
    g_free(bus->root);
}

unsigned bus_watch(const struct bus *bus, struct pollfd watched[MOST_WATCHED])
{
    unsigned count = 0;
    watched[count++] = (struct pollfd){bus->calls[0], POLLIN, 0};
    for (const struct port *port = bus->ports; port < bus->ports + bus->port_count; port++)
        for (unsigned i = 0; i < port->serial_port_count; i++)
            watched[count++] = serial_watch(&port->serial_ports[i]);
    return count;
}

/* The kernel ends a claim as its owner dies. umockdev's thread may take a moment to hear of that.
 */
static int try_ioctl(struct device *device, UMockdevIoctlClient *client)
{
    int result = usbfs_ioctl(device, client);
    for (int i = 0; i < BUSY_TRIES && result == -EBUSY && device->openings.length > 1; i++) {
        g_usleep(BUSY_PAUSE_US);
        device_forget_closed(device, false);
        result = usbfs_ioctl(device, client);
    }
    return result;
}

void bus_answer(struct bus *bus)
{
    for (unsigned i = 0; i < bus->port_count; i++) {
        device_forget_closed(&bus->ports[i].device, false);
        port_update(&bus->ports[i]);
    }
    struct waiting_call call;
    while (read(bus->calls[0], &call, sizeof call) == sizeof call) {
        if (!call.client)
            continue;
        int result = try_ioctl(&call.port->device, call.client);
        /* A serial port has come or gone by the time that the program knows. */
        port_update(call.port);
        umockdev_ioctl_client_complete(call.client, MAX(result, -1), MAX(-result, 0));
        g_object_unref(call.client);
    }
}

void bus_signal(struct bus *bus)
{
    for (struct port *port = bus->ports; port < bus->ports + bus->port_count; port++) {
        bool wanted = device_has_finished_transfers(&port->device);
        if (port->device.plugged && wanted != port->signalling)
            tcflow(port->node.slave, wanted ? TCOON : TCOOFF);
        port->signalling = wanted;
    }
}
