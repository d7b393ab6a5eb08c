/*
 * HTTP, and its guards. Other users of the machine can reach the port, and so can any page in the
 * browser. The token keeps both out; so that it cannot leak, a request must also name this host,
 * which one through a rebound name does not, and must not come from another origin.
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for POLLRDHUP */
#include <arpa/inet.h>
#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "view/request.h"

enum {
    TOKEN_BYTES = 16,
    PREFIX_LENGTH = 2 * TOKEN_BYTES + 2,
    MOST_CONNECTIONS = 64,
    REQUEST_BYTES = 256 << 10,
    IDLE_SECONDS = 60,
};

/* embed.cmake makes it of the html format's page, and the scripts in served/. */
extern const unsigned char ctfp_view_page[];
extern const size_t ctfp_view_page_size;

struct ctfp_server {
    ctfp_view *view;
    struct MHD_Daemon *daemon;
    unsigned port;
    char prefix[PREFIX_LENGTH + 1]; /* of every path: the token between slashes */
};

static enum MHD_Result send_response(struct MHD_Connection *connection, unsigned status,
                                     const char *type, struct MHD_Response *response)
{
    static const char *const headers[][2] = {
        {"Cache-Control", "no-store"},
        {"Referrer-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
        {"Content-Security-Policy", "frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
    };
    if (!response)
        return MHD_NO;
    bool good = MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    for (size_t i = 0; i < CTFP_COUNT(headers); i++)
        good = good && MHD_add_response_header(response, headers[i][0], headers[i][1]);
    good = good && MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return good ? MHD_YES : MHD_NO;
}

static struct MHD_Response *lasting(const void *bytes, size_t size)
{
    return MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT);
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *why)
{
    return send_response(connection, status, "text/plain; charset=utf-8",
                         lasting(why, strlen(why)));
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* A browser leaves out port 80. */
static bool is_own_host(const struct ctfp_server *server, const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < CTFP_COUNT(names); i++) {
        char own[CTFP_VIEW_ADDRESS_SIZE];
        snprintf(own, sizeof own, "%s:%u", names[i], server->port);
        if (strcmp(host, own) == 0 || (server->port == 80 && strcmp(host, names[i]) == 0))
            return true;
    }
    return false;
}

static bool is_from_own_page(const struct ctfp_server *server, struct MHD_Connection *connection)
{
    static const char scheme[] = "http://";
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    const char *origin = header(connection, MHD_HTTP_HEADER_ORIGIN);
    return is_own_host(server, host) && (!origin || (strncmp(origin, scheme, strlen(scheme)) == 0 &&
                                                     strcmp(origin + strlen(scheme), host) == 0));
}

/* It takes as long however much of it is right. */
static bool has_token(const struct ctfp_server *server, const char *path)
{
    unsigned difference = strlen(path) < PREFIX_LENGTH;
    for (size_t i = 0, length = difference ? 0 : PREFIX_LENGTH; i < length; i++)
        difference |= (uint8_t)(path[i] ^ server->prefix[i]);
    return !difference;
}

static const char *argument(void *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static bool is_abandoned(void *connection)
{
    struct pollfd watch = {
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .events = POLLRDHUP};
    return poll(&watch, 1, 0) > 0;
}

/* A question that cannot be answered is no fault of HTTP's, so its message has a status of success.
 */
static enum MHD_Result answer(const struct ctfp_server *server, struct MHD_Connection *connection,
                              const struct ctfp_question *question)
{
    struct ctfp_request request = {server->view, connection, argument,
                                   .is_abandoned = is_abandoned};
    struct ctfp_buffer body = {0};
    ctfp_answer(question, &request, &body);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.size, body.data, MHD_RESPMEM_MUST_COPY);
    ctfp_buffer_free(&body);
    return send_response(connection, MHD_HTTP_OK, "application/json", response);
}

static enum MHD_Result route(const struct ctfp_server *server, struct MHD_Connection *connection,
                             const char *name, const char *method)
{
    const struct ctfp_question *question = ctfp_find_question(name);
    if (*name && !question)
        return refuse(connection, MHD_HTTP_NOT_FOUND, "There is nothing here but the trace.\n");
    if (strcmp(method,
               question && question->has_effect ? MHD_HTTP_METHOD_POST : MHD_HTTP_METHOD_GET) != 0)
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "That is the wrong method.\n");
    return question ? answer(server, connection, question)
                    : send_response(connection, MHD_HTTP_OK, "text/html; charset=utf-8",
                                    lasting(ctfp_view_page, ctfp_view_page_size));
}

/* It is called for the headers, for any body, and once more. An earlier answer ends the connection.
 */
static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *body,
                             size_t *body_size, void **state)
{
    (void)version;
    (void)body;
    struct ctfp_server *server = context;
    if (*state && !*body_size)
        return route(server, connection, path + PREFIX_LENGTH, method);
    *body_size = 0;
    *state = server;
    if (!is_from_own_page(server, connection))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "ctfprobe view answers only its own page, at 127.0.0.1 or localhost.\n");
    if (!has_token(server, path))
        return refuse(
            connection, MHD_HTTP_FORBIDDEN,
            "Use the whole address that ctfprobe view printed. Each start has another.\n");
    return MHD_YES;
}

static bool draw_token(struct ctfp_server *server, struct ctfp_message *error)
{
    uint64_t words[TOKEN_BYTES / sizeof(uint64_t)];
    if (getentropy(words, sizeof words) != 0)
        return ctfp_fail_errno(error, "random numbers");
    snprintf(server->prefix, sizeof server->prefix, "/%016" PRIx64 "%016" PRIx64 "/", words[0],
             words[1]);
    return true;
}

/* Gives the socket, or -1. */
static int listen_on_loopback(struct ctfp_server *server, struct ctfp_message *error)
{
    uint16_t port = server->view->options.port;
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0) {
        server->port = ntohs(address.sin_port);
        return listener;
    }
    int cause = errno;
    char name[CTFP_VIEW_ADDRESS_SIZE];
    snprintf(name, sizeof name, "port %u", port);
    if (listener >= 0)
        close(listener);
    errno = cause;
    ctfp_fail_errno(error, name);
    return -1;
}

static bool start(struct ctfp_server *server)
{
    ctfp_view *view = server->view;
    int listener = draw_token(server, &view->error) ? listen_on_loopback(server, &view->error) : -1;
    if (listener < 0)
        return false;
    snprintf(view->address, sizeof view->address, "http://127.0.0.1:%u%s", server->port,
             server->prefix);
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        serve, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)REQUEST_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon || ctfp_fail(&view->error, NULL, "the HTTP server could not start");
}

struct ctfp_server *ctfp_server_start(ctfp_view *view)
{
    struct ctfp_server *server = calloc(1, sizeof *server);
    if (!server) {
        ctfp_fail_memory(&view->error);
        return NULL;
    }
    server->view = view;
    if (start(server))
        return server;
    free(server);
    return NULL;
}

void ctfp_server_stop(struct ctfp_server *server)
{
    if (server)
        MHD_stop_daemon(server->daemon);
    free(server);
}
