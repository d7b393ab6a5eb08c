/*
 * The USB bus that the command sees: sysfs and /dev in a umockdev testbed. umockdev takes ioctls on
 * a thread of its own; they are passed to the caller's, so that nothing else needs a lock.
 */
#ifndef CTFP_BOARD_BUS_H
#define CTFP_BOARD_BUS_H

#include "device.h"

#define MOST_DEVICES 8

/*
 * libusb polls a device's node for output to learn that a transfer has finished. The node is a
 * pseudo-terminal, whose output can be stopped, and which reports an error once its master closes.
 */
struct port {
    struct bus *bus;
    struct device device;
    char *sysfs_path;
    char *node_path; /* the real one, in the testbed */
    int master;
    int slave;
    bool signalling;
};

struct bus {
    UMockdevTestbed *testbed;
    char *root;
    int calls[2]; /* a pipe; its first end is readable while an ioctl waits */
    struct port ports[MOST_DEVICES];
    unsigned port_count;
};

/* A function that returns false or NULL has said why. */
bool bus_open(struct bus *bus);
void bus_close(struct bus *bus);

/* A locked device has a node that may not be opened. */
struct port *bus_plug(struct bus *bus, const struct chip_setup *setup, bool has_serial_driver,
                      bool locked);
void bus_unplug(struct port *port);

/* Answers the ioctls that wait. */
void bus_answer(struct bus *bus);

/* Wakes the programs that have transfers to reap. */
void bus_signal(struct bus *bus);

#endif
