/*
 * Tells the probe's datagrams from others. The first sender is the probe. A forwarder that is
 * restarted comes back on another port, and is known by its host and by how its packets begin.
 */
#ifndef CTFP_CAPTURE_LINK_UDP_H
#define CTFP_CAPTURE_LINK_UDP_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>

#include "capture/link/link.h"
#include "capture/link/reorder.h"

struct ctfp_sender {
    struct sockaddr_storage address;
    socklen_t size; /* 0 for none */
};

struct ctfp_udp {
    pthread_mutex_t lock; /* over `probe`, to which another thread sends */
    struct ctfp_sender probe;
    struct ctfp_sender former, rival; /* one that it replaced; one that only seemed to replace it */
    bool has_signature;
    uint8_t signature[CTFP_MAGIC_BYTES + CTFP_UUID_BYTES];

    /* Sees each datagram first, and gives true for one that is none of the probe's. May be NULL. */
    bool (*intercept)(struct ctfp_link *link, const uint8_t *bytes, size_t size);
    atomic_int refusal; /* the latest errno with which the network turned a datagram back */

    struct ctfp_reorder reorder;
    int64_t in_order_at; /* when nothing last waited there */
    uint8_t datagram[64 << 10];
};

/* In socket.c */
bool ctfp_is_port(const char *text);

void ctfp_udp_enlarge_buffer(int descriptor);
enum ctfp_flow ctfp_udp_read(struct ctfp_udp *udp, struct ctfp_descriptor_link *base,
                             struct ctfp_buffer *into, int milliseconds,
                             struct ctfp_message *error);
void ctfp_udp_write(struct ctfp_udp *udp, int descriptor, const uint8_t *bytes, size_t size);

#endif
