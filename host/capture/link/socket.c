/*
 * tcp:HOST:PORT connects. tcp:PORT and udp:PORT listen on loopback; tcp-listen:ADDRESS:PORT and
 * udp:ADDRESS:PORT listen elsewhere. The first to connect or send is the probe.
 */
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "capture/link/udp.h"

struct network {
    struct ctfp_descriptor_link base;
    bool is_udp, listens;
    atomic_bool has_peer;
    const struct ctfp_capture_options *options;
    struct ctfp_udp udp;
};

static void set_option(int descriptor, int level, int option, int value)
{
    setsockopt(descriptor, level, option, &value, sizeof value);
}

/* Commands must go at once, and a peer that has lost power must be noticed. */
static void tune_connection(int descriptor)
{
    set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(descriptor, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, 10);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, 5);
}

static bool meet_peer(struct network *network)
{
    int descriptor = network->base.descriptor;
    int connection = accept(descriptor, NULL, NULL);
    if (connection < 0)
        return false;
    fcntl(connection, F_SETFD, FD_CLOEXEC);
    tune_connection(connection);
    close(descriptor);
    network->base.descriptor = connection;
    return true;
}

static enum ctfp_flow read_socket(struct ctfp_link *link, struct ctfp_buffer *into,
                                  int milliseconds, struct ctfp_message *error)
{
    struct network *network = (struct network *)link;
    if (network->is_udp) {
        enum ctfp_flow flow =
            ctfp_udp_read(&network->udp, &network->base, into, milliseconds, error);
        network->has_peer = network->udp.probe.size > 0;
        return flow;
    }
    if (!network->has_peer) {
        network->has_peer =
            ctfp_descriptor_is_ready(network->base.descriptor, milliseconds) && meet_peer(network);
        link->as_of = ctfp_now();
        return CTFP_FLOW_IDLE;
    }
    return ctfp_descriptor_read(link, into, milliseconds, error);
}

static void write_socket(struct ctfp_link *link, const uint8_t *bytes, size_t size)
{
    struct network *network = (struct network *)link;
    if (network->is_udp)
        ctfp_udp_write(&network->udp, network->base.descriptor, bytes, size);
    else if (network->has_peer)
        send(network->base.descriptor, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static bool connect_in_time(int descriptor, const struct addrinfo *address, int milliseconds)
{
    if (connect(descriptor, address->ai_addr, address->ai_addrlen) != 0 && errno != EINPROGRESS)
        return false;
    struct pollfd watch = {.fd = descriptor, .events = POLLOUT};
    int result = ETIMEDOUT;
    socklen_t size = sizeof result;
    if (poll(&watch, 1, milliseconds) > 0)
        getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &result, &size);
    errno = result;
    return result == 0;
}

static bool take_address(struct network *network, const struct addrinfo *address)
{
    if (network->base.descriptor >= 0)
        close(network->base.descriptor);
    int descriptor = network->base.descriptor =
        socket(address->ai_family, address->ai_socktype | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor < 0)
        return false;
    if (!network->listens) {
        tune_connection(descriptor);
        uint32_t patience = CTFP_MIN(ctfp_timeout_ms(network->options), (uint32_t)INT32_MAX);
        network->has_peer = connect_in_time(descriptor, address, (int)patience);
        return network->has_peer;
    }
    if (network->is_udp)
        ctfp_udp_enlarge_buffer(descriptor);
    else
        set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
    return bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
           (network->is_udp || listen(descriptor, 1) == 0);
}

bool ctfp_is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && digits <= 5 && !text[digits] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

/* The address of IPv6 is in brackets. */
static void copy_host(char *host, size_t size, const char *from, const char *to)
{
    bool has_brackets = to - from > 2 && *from == '[' && to[-1] == ']';
    snprintf(host, size, "%.*s", (int)(to - from) - 2 * has_brackets, from + has_brackets);
}

static bool open_socket(struct network *network, const char *device, struct ctfp_message *error)
{
    const char *rest = strchr(device, ':') + 1;
    const char *port = strrchr(device, ':') + 1;
    if (!ctfp_is_port(port)) {
        ctfp_fail(error, device, "this does not end in a port, from 0 to 65535");
        return ctfp_hint(error,
                         "write tcp:HOST:PORT to connect, or tcp:PORT or udp:PORT to listen");
    }
    char host[256] = "127.0.0.1";
    bool has_host = port - rest > 1;
    if (has_host)
        copy_host(host, sizeof host, rest, port - 1);
    network->is_udp = device[0] == 'u';
    network->listens = !has_host || strncmp(device, "tcp:", strlen("tcp:")) != 0;

    struct addrinfo wanted = {.ai_flags = AI_NUMERICSERV,
                              .ai_socktype = network->is_udp ? SOCK_DGRAM : SOCK_STREAM};
    struct addrinfo *addresses;
    int result = getaddrinfo(host, port, &wanted, &addresses);
    if (result != 0)
        return ctfp_fail(error, device, "%s", gai_strerror(result));
    const struct addrinfo *address = addresses;
    while (address && !take_address(network, address))
        address = address->ai_next;
    int reason = errno;
    freeaddrinfo(addresses);
    if (address)
        return true;

    errno = reason;
    ctfp_fail_errno(error, device);
    if (reason == ECONNREFUSED)
        ctfp_hint(error, "nothing listens there; to wait for the other end, write tcp:%s", port);
    if (reason == EADDRNOTAVAIL && network->listens)
        ctfp_hint(error, "the address is the one to listen on, so it must be this machine's");
    return false;
}

/* Port 0 asks for any that is free, so it is worth saying which. */
static void announce(const struct network *network, const struct ctfp_listener *listener)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char host[64], port[8];
    if (getsockname(network->base.descriptor, (struct sockaddr *)&address, &size) == 0 &&
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        ctfp_tell(listener, CTFP_NOTE, ctfp_whole_file(NULL), NULL, "listening on %s, %s port %s",
                  host, network->is_udp ? "UDP" : "TCP", port);
}

/* The sender is often started by hand, so only a timeout that was asked for applies to that. */
static bool is_waiting(const struct ctfp_link *link)
{
    const struct network *network = (const struct network *)link;
    return !network->has_peer && !network->options->timeout_ms;
}

static void explain(const struct ctfp_link *link, bool is_noisy, struct ctfp_message *error)
{
    (void)is_noisy;
    if (!((const struct network *)link)->has_peer)
        ctfp_hint(error,
                  "no sender has reached this port; without --timeout, capture waits for one");
}

static void close_socket(struct ctfp_link *link)
{
    ctfp_reorder_free(&((struct network *)link)->udp.reorder);
    ctfp_descriptor_close(link);
}

struct ctfp_link *ctfp_socket_open(const struct ctfp_capture_options *options,
                                   const struct ctfp_listener *listener, struct ctfp_message *error)
{
    static const struct ctfp_link_type type = {.read = read_socket,
                                               .write = write_socket,
                                               .explain = explain,
                                               .close = close_socket,
                                               .is_waiting = is_waiting};
    struct network *network = calloc(1, sizeof *network);
    if (!network) {
        ctfp_fail_memory(error);
        return NULL;
    }
    struct ctfp_link *link = &network->base.link;
    *link = (struct ctfp_link){.type = &type, .is_network = true, .way_count = 1};
    snprintf(link->name, sizeof link->name, "%s", options->device);
    network->base.descriptor = -1;
    network->options = options;
    network->udp.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (!open_socket(network, options->device, error)) {
        ctfp_descriptor_close(link);
        return NULL;
    }
    link->may_reorder = network->is_udp;
    if (network->listens)
        announce(network, listener);
    return link;
}
