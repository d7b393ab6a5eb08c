/*
 * Keeps many reads of a channel waiting at once, so that the chip always has one to answer.
 *
 * libftdi's own ways will not do: ftdi_read_data() has one small read in flight and hides overruns,
 * and ftdi_readstream() cannot be stopped.
 */
#ifndef CTFP_CAPTURE_FTDI_RING_H
#define CTFP_CAPTURE_FTDI_RING_H

#include <libusb.h>

#include "capture/link/link.h"

struct ctfp_ring;

/* The two endpoints of a channel that has been claimed. */
struct ctfp_pipes {
    libusb_context *usb;
    libusb_device_handle *handle;
    uint8_t read_endpoint, write_endpoint;
    int packet_bytes;
    int read_bytes;  /* a whole number of packets */
    bool has_status; /* two bytes of it start each packet */
};

/* NULL if memory is short. A read that cannot be submitted fails later. */
struct ctfp_ring *ctfp_ring_start(const struct ctfp_pipes *pipes);

/* As a link's, whose time and overruns it keeps. */
enum ctfp_flow ctfp_ring_read(struct ctfp_ring *ring, struct ctfp_link *link,
                              struct ctfp_buffer *into, int milliseconds,
                              struct ctfp_message *error);

/* As a link's, for a command or a knock. */
void ctfp_ring_write(struct ctfp_ring *ring, const uint8_t *bytes, size_t size);

/* Cancels the reads and waits for them. Takes NULL. */
void ctfp_ring_stop(struct ctfp_ring *ring);

#endif
