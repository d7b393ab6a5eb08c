/*
 * The Ethernet link, at ADDRESS[:PORT]. It sends only while this host holds its lease, which each
 * read renews when that is due. The socket is connected, so it has no dealings with anyone else.
 */
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>

#include "capture/link/udp.h"
#include "wire/ethernet.h"

enum {
    ASK_MILLISECONDS = 200 /* so several may be lost before a lease ends */
};

enum lease_state {
    UNANSWERED,
    TURNED_AWAY, /* another host has the lease */
    OFFERED,
    SERVED,    /* the probe has been heard */
    DISPLACED, /* after that, the lease ran out and another host took it */
};

struct ethernet {
    struct ctfp_descriptor_link base;
    struct ctfp_udp udp;
    const struct ctfp_listener *listener;
    int64_t asked_at;
    _Atomic enum lease_state state;
    _Atomic uint32_t cookie;
};

/* Any failure is as a datagram that was lost, since a cable or a route may come back. */
static void request(struct ethernet *self, enum ctfp_lease_type type, const uint8_t *commands,
                    size_t size)
{
    struct ctfp_lease_message header = {CTFP_LEASE_MAGIC, (uint8_t)type, self->cookie, 0};
    struct iovec parts[] = {{&header, sizeof header}, {(void *)commands, size}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = CTFP_COUNT(parts)};
    if (sendmsg(self->base.descriptor, &message, 0) < 0)
        self->udp.refusal = errno;
}

static bool take_answer(struct ctfp_link *link, const uint8_t *bytes, size_t size)
{
    struct ethernet *self = (struct ethernet *)link;
    if (!ctfp_is_lease_answer(bytes, size)) {
        self->state = self->state == OFFERED ? SERVED : self->state;
        return false;
    }
    struct ctfp_lease_message answer;
    memcpy(&answer, bytes, sizeof answer);
    if (answer.cookie != self->cookie)
        return true; /* to a request that has been overtaken */
    if (answer.type == CTFP_LEASE_BUSY)
        self->state = self->state >= SERVED ? DISPLACED : TURNED_AWAY;
    if (answer.type == CTFP_LEASE_OFFER) {
        self->cookie = answer.offer;
        self->state = CTFP_MAX(self->state, OFFERED);
        request(self, CTFP_LEASE_COMMANDS, NULL, 0);
    }
    return true;
}

static enum ctfp_flow read_ethernet(struct ctfp_link *link, struct ctfp_buffer *into,
                                    int milliseconds, struct ctfp_message *error)
{
    struct ethernet *self = (struct ethernet *)link;
    if (self->state == DISPLACED) {
        ctfp_fail(error, link->name, "another host has taken the link");
        ctfp_hint(error, "it is free to any host once this one has not been heard for a second");
        return CTFP_FLOW_FAILED;
    }
    if (ctfp_now() - self->asked_at > ASK_MILLISECONDS * CTFP_MILLISECOND) {
        self->asked_at = ctfp_now();
        request(self, CTFP_LEASE_ASK, NULL, 0);
    }
    return ctfp_udp_read(&self->udp, &self->base, into, milliseconds, error);
}

static void write_ethernet(struct ctfp_link *link, const uint8_t *bytes, size_t size)
{
    struct ethernet *self = (struct ethernet *)link;
    if (self->state >= OFFERED)
        request(self, CTFP_LEASE_COMMANDS, bytes, size);
}

static void explain(const struct ctfp_link *link, bool is_noisy, struct ctfp_message *error)
{
    const struct ethernet *self = (const struct ethernet *)link;
    if (is_noisy)
        return;
    if (self->state == TURNED_AWAY)
        ctfp_hint(error, "another host is capturing from it; it is free a second after that ends");
    else if (self->state != UNANSWERED)
        ctfp_hint(error, "the link answers, so the probe may be in reset or have no clock");
    else if (self->udp.refusal == ECONNREFUSED)
        ctfp_hint(error, "the port is closed, so that address is a computer's and not the link's");
    else if (self->udp.refusal)
        ctfp_hint(error, "the network says: %s", strerror(self->udp.refusal));
    else
        ctfp_hint(error, "if it answers ping, check the port and any firewall; if not, check the "
                         "address, the cable, and the PHY's reset, clocks and speed");
}

static void close_ethernet(struct ctfp_link *link)
{
    struct ethernet *self = (struct ethernet *)link;
    if (self->state == OFFERED || self->state == SERVED)
        request(self, CTFP_LEASE_LEAVE, NULL, 0);
    if (link->trouble.overruns)
        ctfp_tell(self->listener, CTFP_NOTE, ctfp_whole_file(link->name),
                  "'sysctl net.core.rmem_max=16777216' allows the largest that capture asks for",
                  "datagrams overran the socket's buffer");
    ctfp_reorder_free(&self->udp.reorder);
    ctfp_descriptor_close(link);
}

static bool resolve(const char *device, struct sockaddr_in *address, struct ctfp_message *error)
{
    char host[256];
    const char *colon = strchr(device, ':');
    snprintf(host, sizeof host, "%.*s", (int)strcspn(device, ":"), device);
    unsigned long port = colon ? strtoul(colon + 1, NULL, 10) : CTFP_ETHERNET_PORT;
    if (!*host || (colon && !(ctfp_is_port(colon + 1) && port)))
        return ctfp_fail(error, device, "this is not ADDRESS or ADDRESS:PORT, as 192.168.1.50 is");

    struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM}, *found;
    int result = getaddrinfo(host, NULL, &wanted, &found);
    if (result != 0)
        return ctfp_fail(error, device, "%s", gai_strerror(result));
    memcpy(address, found->ai_addr, sizeof *address);
    freeaddrinfo(found);
    address->sin_port = htons((uint16_t)port);
    return true;
}

/* Linux refuses to connect to a broadcast address. */
static bool connect_to(struct ethernet *self, const char *device, struct ctfp_message *error)
{
    struct sockaddr_in address = {0};
    if (!resolve(device, &address, error))
        return false;
    int descriptor = self->base.descriptor =
        socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor < 0)
        return ctfp_fail_errno(error, device);
    ctfp_udp_enlarge_buffer(descriptor);

    uint32_t number = ntohl(address.sin_addr.s_addr);
    bool names_one = number != INADDR_ANY && !IN_MULTICAST(number);
    if (names_one && connect(descriptor, (struct sockaddr *)&address, sizeof address) == 0)
        return true;
    if (!names_one || errno == EACCES)
        return ctfp_fail(error, device, "this is not the address of one device");
    ctfp_fail_errno(error, device);
    return ctfp_hint(error, "this host needs an address on the board's network, or a route to it");
}

struct ctfp_link *ctfp_ethernet_open(const struct ctfp_capture_options *options,
                                     const struct ctfp_listener *listener,
                                     struct ctfp_message *error)
{
    static const struct ctfp_link_type type = {.read = read_ethernet,
                                               .write = write_ethernet,
                                               .explain = explain,
                                               .close = close_ethernet};
    const char *device = options->device ? options->device : getenv("CTFPROBE_ETHERNET");
    if (!device || !*device) {
        ctfp_fail(error, NULL, "Ethernet needs the link's address, as capture searches no network");
        ctfp_hint(error, "give -d the one that 'gen --ip' was given");
        return NULL;
    }
    struct ethernet *self = calloc(1, sizeof *self);
    if (!self) {
        ctfp_fail_memory(error);
        return NULL;
    }
    struct ctfp_link *link = &self->base.link;
    *link = (struct ctfp_link){.type = &type, .may_reorder = true, .way_count = 1};
    snprintf(link->name, sizeof link->name, "%s", device);
    self->base.descriptor = -1;
    self->listener = listener;
    self->udp.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    self->udp.intercept = take_answer;
    if (connect_to(self, device, error))
        return link;
    close_ethernet(link);
    return NULL;
}
