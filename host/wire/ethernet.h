/* How a host asks the Ethernet link for packets. rtl/link/ctfp_ethernet_lease.v has the rules. */
#ifndef CTFP_WIRE_ETHERNET_H
#define CTFP_WIRE_ETHERNET_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    CTFP_ETHERNET_PORT = 49660
};

enum ctfp_lease_type {
    CTFP_LEASE_ASK = 1,
    CTFP_LEASE_COMMANDS,
    CTFP_LEASE_LEAVE,
    CTFP_LEASE_OFFER,
    CTFP_LEASE_BUSY,
};

#define CTFP_LEASE_MAGIC "ctf"

/* An answer is the request with another type. A cookie is four bytes in no particular order. */
struct ctfp_lease_message {
    char magic[3];
    uint8_t type;
    uint32_t cookie;
    uint32_t offer;
};

static inline bool ctfp_is_lease_answer(const uint8_t *bytes, size_t size)
{
    return size == sizeof(struct ctfp_lease_message) &&
           memcmp(bytes, CTFP_LEASE_MAGIC, strlen(CTFP_LEASE_MAGIC)) == 0;
}

#endif
