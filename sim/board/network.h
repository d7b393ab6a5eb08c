/* What lies between the PHY and the TAP device: a switch that can be made to misbehave. */
#ifndef CTFP_BOARD_NETWORK_H
#define CTFP_BOARD_NETWORK_H

#include "cable.h"
#include "phy.h"

#define DATAGRAM_AT 42 /* in a frame */

struct network {
    int tap;
    struct cable cable; /* it counts the probe's bytes and the commands, and no header */
    bool is_unplugged;
    uint64_t frames_to_host, refusals;
    struct frame offer; /* the link's latest, which has the addresses of its host */

    struct frame delayed;
    uint64_t delay; /* datagrams that have yet to overtake that one, or the next if it is empty */
};

/* Returns false if no frame is waiting. */
bool network_receive(struct network *network, struct frame *frame);
void network_send(struct network *network, struct frame *frame);

/* Sends a datagram as the link would, to the host of its latest offer. */
void network_send_datagram(struct network *network, const uint8_t *bytes, size_t size);

#endif
