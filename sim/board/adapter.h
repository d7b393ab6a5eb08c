/*
 * All that lies between the probe's byte stream and the command: the link's Verilog, what its pins
 * are wired to, and the way in which the command reaches that.
 */
#ifndef CTFP_BOARD_ADAPTER_H
#define CTFP_BOARD_ADAPTER_H

#include <poll.h>

#include "../demo_model.h"
#include "cable.h"
#include "options.h"

#define ADAPTER_MOST_WATCHED 4

/* What the probe finds at a rising edge of its clock. */
struct link_outputs {
    bool tx_ready;
    uint8_t rx_data;
    bool rx_valid;
    bool moved; /* a byte passed the pins */
};

enum backlog {
    BACKLOG_NONE,
    BACKLOG_SOME, /* the host is expected to read it, so the board's time may not leap */
    BACKLOG_FULL, /* the board's time stands still, since a host that is slow must lose nothing */
};

struct adapter {
    const struct adapter_type *type;
    struct cable *cable;
    const uint64_t *now;  /* the board's time, once the command runs */
    uint64_t frame_ticks; /* the probe need not be simulated for so long after it gave a byte */
};

struct adapter_type {
    /* The FPGA's side. A cycle has two halves, between which the design takes its own. */
    struct link_outputs (*fall)(struct adapter *adapter, bool rst);
    void (*rise)(struct adapter *adapter, struct demo_outputs probe);

    /* Whether the host has done something for which cycles must be simulated. */
    bool (*has_work)(const struct adapter *adapter);

    /* Comes before each slice of cycles. Returns whether the FPGA is to stay awake. */
    bool (*begin_slice)(struct adapter *adapter);

    /* The host's side. */
    enum backlog (*backlog)(const struct adapter *adapter);
    void (*unplug)(struct adapter *adapter);

    /* Lines of NAME=VALUE. */
    void (*report)(const struct adapter *adapter, GString *out);

    /* Frees it. Returns false if the link broke a rule, having said so. */
    bool (*close)(struct adapter *adapter);

    /* The others may be NULL. */

    /* Moves what can be moved to and from the host, without waiting. */
    void (*carry)(struct adapter *adapter);
    void (*end_slice)(struct adapter *adapter);

    /* The next datagram comes after so many others. */
    void (*reorder)(struct adapter *adapter, uint64_t datagrams);

    /* Fills in what to wait for beside the USB bus, and returns how many there are. */
    unsigned (*watch)(const struct adapter *adapter, struct pollfd watched[ADAPTER_MOST_WATCHED]);

    /* What stands in for the FPGA with --canned. Returns NULL on failure, having said why. */
    struct source *(*open_canned)(struct adapter *adapter);
};

struct adapter *ftdi_adapter_open(const struct options *options, struct bus *bus);
struct adapter *jtag_adapter_open(const struct options *options, struct bus *bus);
struct adapter *ethernet_adapter_open(const struct options *options, struct bus *bus);
bool jtag_knows_fpga(const char *name); /* and says so if not */

#endif
