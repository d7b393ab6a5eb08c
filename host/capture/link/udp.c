#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem() */
#include "capture/link/udp.h"

#include <errno.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>

enum {
    LATENESS_MILLISECONDS = 100, /* after which a datagram is taken for lost */
    BUFFER_BYTES = 16 << 20,     /* or as much of it as the system allows */
    DATAGRAMS_A_READ = 128,      /* since each read costs a wake-up and a write to the disk */
};

static bool is_same(const struct ctfp_sender *one, const struct ctfp_sender *other)
{
    return one->size == other->size && memcmp(&one->address, &other->address, one->size) == 0;
}

/* IPv4 and IPv6 have the port in the same place. */
static bool is_same_host(struct ctfp_sender one, const struct ctfp_sender *other)
{
    size_t port = offsetof(struct sockaddr_in, sin_port);
    memcpy((char *)&one.address + port, (const char *)&other->address + port, sizeof(in_port_t));
    return is_same(&one, other);
}

/* A forwarder's datagrams need not begin with a packet. */
static void learn_signature(struct ctfp_udp *udp, const uint8_t *bytes, size_t size)
{
    const uint8_t *magic = memmem(bytes, size, ctfp_magic_bytes, CTFP_MAGIC_BYTES);
    if (!magic || (size_t)(bytes + size - magic) < sizeof udp->signature)
        return;
    memcpy(udp->signature, magic, sizeof udp->signature);
    udp->has_signature = true;
}

static bool may_take_over(const struct ctfp_udp *udp, const struct ctfp_sender *sender,
                          const uint8_t *bytes, size_t size)
{
    return is_same_host(*sender, &udp->probe) && !is_same(sender, &udp->rival) &&
           (!udp->has_signature || memmem(bytes, size, udp->signature, sizeof udp->signature));
}

/* If the former sender speaks again there are two probes, and the first is the one to keep. */
static bool admit(struct ctfp_udp *udp, const struct ctfp_sender *sender, const uint8_t *bytes,
                  size_t size)
{
    if (!is_same(sender, &udp->probe)) {
        if (udp->probe.size && !may_take_over(udp, sender, bytes, size))
            return false;
        if (is_same(sender, &udp->former))
            udp->rival = udp->probe;
        udp->former = udp->probe;
        pthread_mutex_lock(&udp->lock);
        udp->probe = *sender;
        pthread_mutex_unlock(&udp->lock);
    }
    learn_signature(udp, bytes, size);
    return true;
}

static uint64_t overruns_of(int descriptor)
{
    uint32_t counts[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof counts;
    getsockopt(descriptor, SOL_SOCKET, SO_MEMINFO, counts, &size);
    return counts[SK_MEMINFO_DROPS];
}

void ctfp_udp_enlarge_buffer(int descriptor)
{
    setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &(int){BUFFER_BYTES}, sizeof(int));
}

/* What ICMP tells a connected socket. It is about a datagram that was sent, and may not last. */
static bool is_refusal(int error)
{
    return error == ECONNREFUSED || error == EHOSTUNREACH || error == ENETUNREACH ||
           error == EHOSTDOWN || error == ENONET || error == ENOPROTOOPT;
}

/* Takes one datagram. Idle means that none was waiting. */
static enum ctfp_flow receive(struct ctfp_udp *udp, struct ctfp_descriptor_link *base,
                              struct ctfp_buffer *into, struct ctfp_message *error)
{
    struct ctfp_link *link = &base->link;
    uint8_t *bytes = udp->datagram;
    struct ctfp_sender sender = {.size = sizeof sender.address};
    ssize_t got = recvfrom(base->descriptor, bytes, sizeof udp->datagram, 0,
                           (struct sockaddr *)&sender.address, &sender.size);
    if (got < 0 && is_refusal(errno)) {
        udp->refusal = errno;
        return CTFP_FLOW_BYTES;
    }
    if (got < 0 && errno != EAGAIN && errno != EINTR) {
        ctfp_fail_errno(error, link->name);
        return CTFP_FLOW_FAILED;
    }
    if (got < 0)
        return CTFP_FLOW_IDLE;

    size_t size = (size_t)got;
    if (udp->intercept && udp->intercept(link, bytes, size))
        return CTFP_FLOW_BYTES;
    if (udp->reorder.count == 0)
        udp->in_order_at = link->as_of;
    bool is_admitted = admit(udp, &sender, bytes, size);
    link->trouble.ignored_datagrams += size && !is_admitted;
    if (!is_admitted || !size || ctfp_reorder_take(&udp->reorder, bytes, size, into))
        return CTFP_FLOW_BYTES;
    ctfp_fail_memory(error);
    return CTFP_FLOW_FAILED;
}

enum ctfp_flow ctfp_udp_read(struct ctfp_udp *udp, struct ctfp_descriptor_link *base,
                             struct ctfp_buffer *into, int milliseconds, struct ctfp_message *error)
{
    struct ctfp_link *link = &base->link;
    size_t had = into->size;
    ctfp_descriptor_is_ready(base->descriptor, milliseconds);
    link->as_of = ctfp_now();
    enum ctfp_flow flow = CTFP_FLOW_BYTES;
    for (int i = 0; i < DATAGRAMS_A_READ && flow == CTFP_FLOW_BYTES; i++)
        flow = receive(udp, base, into, error);
    if (flow == CTFP_FLOW_FAILED)
        return flow;
    link->as_of = ctfp_now();
    link->trouble.overruns = overruns_of(base->descriptor);

    bool is_overdue = link->as_of - udp->in_order_at > LATENESS_MILLISECONDS * CTFP_MILLISECOND;
    if (flow == CTFP_FLOW_IDLE && is_overdue && !ctfp_reorder_release(&udp->reorder, into)) {
        ctfp_fail_memory(error);
        return CTFP_FLOW_FAILED;
    }
    return into->size > had ? CTFP_FLOW_BYTES : CTFP_FLOW_IDLE;
}

void ctfp_udp_write(struct ctfp_udp *udp, int descriptor, const uint8_t *bytes, size_t size)
{
    pthread_mutex_lock(&udp->lock);
    if (udp->probe.size)
        sendto(descriptor, bytes, size, 0, (struct sockaddr *)&udp->probe.address, udp->probe.size);
    pthread_mutex_unlock(&udp->lock);
}
