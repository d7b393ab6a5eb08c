/* Whatever carries bytes to and from a probe, behind one interface. */
#ifndef CTFP_CAPTURE_LINK_LINK_H
#define CTFP_CAPTURE_LINK_LINK_H

#include <ctfprobe/capture.h>

#include "base/buffer.h"
#include "base/message.h"
#include "capture/instant.h"

enum ctfp_flow {
    CTFP_FLOW_FAILED,
    CTFP_FLOW_ENDED,
    CTFP_FLOW_IDLE,
    CTFP_FLOW_BYTES,
};

struct ctfp_link;

/* Where the host let the link down. */
struct ctfp_link_trouble {
    uint64_t overruns, ignored_datagrams;
    int64_t held_up;
};

struct ctfp_link_type {
    /* Takes up one of the link's ways. NULL if it has only one. */
    bool (*tune)(struct ctfp_link *link, size_t way, struct ctfp_message *error);

    /* Appends what has come, after waiting for it no longer than `milliseconds`. */
    enum ctfp_flow (*read)(struct ctfp_link *link, struct ctfp_buffer *into, int milliseconds,
                           struct ctfp_message *error);

    /* Gives up on what is not taken soon. Another thread may be reading. */
    void (*write)(struct ctfp_link *link, const uint8_t *bytes, size_t size);

    /* Adds to an error's hint why there may be only silence, or only noise. May be NULL. */
    void (*explain)(const struct ctfp_link *link, bool is_noisy, struct ctfp_message *error);

    /* Leaves the device as it was found, and frees the link. */
    void (*close)(struct ctfp_link *link);

    /* Whether nobody is at the other end yet, and that may take any time. May be NULL. */
    bool (*is_waiting)(const struct ctfp_link *link);
};

struct ctfp_link {
    const struct ctfp_link_type *type;
    char name[256];
    bool is_one_way;     /* nothing can be written */
    bool is_network;     /* what is at the other end may be a program that reads nothing */
    bool may_reorder;    /* or repeat what it carries */
    bool is_patient;     /* it loses nothing by being read late */
    bool is_wide;        /* it carries words, so a few zeros may follow each packet */
    bool is_partly_busy; /* another program has a channel that the probe may be on */
    size_t way_count;    /* a way is a channel with a mode or a baud rate */
    char way[64];        /* the one in use, for people */
    uint32_t baud;       /* 0 unless that is a UART */

    /* These belong to the thread that reads. */
    int64_t as_of; /* all that had arrived by then has been read */
    struct ctfp_link_trouble trouble;
};

static inline uint32_t ctfp_timeout_ms(const struct ctfp_capture_options *options)
{
    return options->timeout_ms ? options->timeout_ms : 5000;
}

/* How long a UART takes over so many bytes. */
static inline int64_t ctfp_link_time_for(const struct ctfp_link *link, int64_t bytes)
{
    return link->baud ? bytes * 10 * CTFP_SECOND / link->baud : 0;
}

/* NULL sets `error`. The options and the listener must outlast the link. */
typedef struct ctfp_link *ctfp_link_opener(const struct ctfp_capture_options *options,
                                           const struct ctfp_listener *listener,
                                           struct ctfp_message *error);

/* Opens the back end that wire/links.h gives for the kind of link. */
ctfp_link_opener ctfp_link_open;

/* The first picks among the others by the device's name. */
ctfp_link_opener ctfp_device_open, ctfp_pipe_open, ctfp_serial_open, ctfp_socket_open,
    ctfp_ftdi_open;

ctfp_link_opener ctfp_ethernet_open;

/* In jtag/. The check gives a fault or NULL, and is for any kind of link. */
ctfp_link_opener ctfp_jtag_open;
const char *ctfp_check_jtag_options(const struct ctfp_capture_options *options);

/* The rates to try, fastest first: the one that was asked for, or the usual ones. 0 ends them. */
uint32_t ctfp_baud_to_try(const struct ctfp_capture_options *options, size_t index);
bool ctfp_fail_baud(const char *name, uint32_t wanted, uint32_t real, struct ctfp_message *error);
void ctfp_explain_baud(const struct ctfp_capture_options *options, struct ctfp_message *error);

/* descriptor.c: reading and writing, for the links that have a file descriptor. */
struct ctfp_descriptor_link {
    struct ctfp_link link;
    int descriptor;
};

enum ctfp_flow ctfp_descriptor_read(struct ctfp_link *link, struct ctfp_buffer *into,
                                    int milliseconds, struct ctfp_message *error);
bool ctfp_descriptor_is_ready(int descriptor, int milliseconds);
void ctfp_descriptor_close(struct ctfp_link *link);

/*
 * relay.c: a link that has a thread read `inner` into memory, so that a pause of the disk's does
 * not reach the probe. It takes `inner` over, unless it fails and gives NULL.
 */
struct ctfp_link *ctfp_link_relay_open(struct ctfp_link *inner);

#endif
