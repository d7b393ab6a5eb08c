/* The adapter of the Ethernet link: a PHY, and behind it Linux's own network stack. */
#ifndef CTFP_BOARD_ETHERNET_H
#define CTFP_BOARD_ETHERNET_H

#include "adapter.h"
#include "ethernet_model.h"
#include "network.h"

struct ethernet {
    struct adapter adapter;
    const struct options *options;
    struct network network;
    struct phy phy;
    struct ethernet_model *model;
    struct ethernet_inputs inputs;
    struct ethernet_outputs outputs;

    uint64_t phase;   /* of the PHY's clock: a cycle is due for each TICKS_PER_S in it */
    unsigned awake;   /* for so many more of those */
    uint64_t aged_to; /* the board's time that the lease has seen pass */
};

/* ethernet_canned.c */
struct source *ethernet_open_canned(struct adapter *adapter);

#endif
