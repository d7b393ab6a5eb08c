/*
 * The USB bus that the command sees: sysfs and /dev in a umockdev testbed. umockdev takes ioctls on
 * a thread of its own; they are passed to the caller's, so that nothing else needs a lock.
 */
#ifndef CTFP_BOARD_BUS_H
#define CTFP_BOARD_BUS_H

#include "device.h"
#include "serial.h"
#include "terminal.h"

#define MOST_DEVICES 8
#define MOST_WATCHED (1 + MOST_DEVICES * MOST_CHANNELS)

/*
 * libusb polls a device's node for output to learn that a transfer has finished. The node is a
 * pseudo-terminal, whose output can be stopped, and which reports an error once its master closes.
 */
struct port {
    struct bus *bus;
    struct device device;
    char *sysfs_path;
    char *node_path; /* the real one, in the testbed */
    struct terminal node;
    bool signalling;
    struct serial_port serial_ports[MOST_CHANNELS];
    unsigned serial_port_count;
};

struct bus {
    UMockdevTestbed *testbed;
    char *root;
    int calls[2]; /* a pipe from umockdev's thread */
    struct port ports[MOST_DEVICES];
    unsigned port_count;
    unsigned serial_port_count;
};

/* A function that returns false or NULL has said why. */
bool bus_open(struct bus *bus);
void bus_close(struct bus *bus);

/* Fills in what to wait for, and returns how many there are. */
unsigned bus_watch(const struct bus *bus, struct pollfd watched[MOST_WATCHED]);

/* Answers the ioctls that wait. */
void bus_answer(struct bus *bus);

/* Wakes the programs that have transfers to reap. */
void bus_signal(struct bus *bus);

/* port.c. A locked device has a node that may not be opened. */
struct port *port_plug(struct bus *bus, const struct chip_setup *setup, bool has_serial_driver,
                       bool locked);
void port_unplug(struct port *port);
void port_free(struct port *port);

/* Lets the serial ports come and go with their driver. */
bool port_update(struct port *port);

/* Carries a slice's packets each way on each channel. */
void port_carry(struct port *port, uint64_t wall);

/* When port_carry() will next have work, on the wall clock. */
uint64_t port_due(struct port *port);

/* What umockdev's thread writes into the pipe. With no client, it only wakes the reader. */
struct waiting_call {
    struct port *port;
    UMockdevIoctlClient *client;
};

#endif
