#include "capture/ftdi/ring.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    READS = 32, /* 4 MiB at most, of the 16 that Linux allows all programs together */
    STATUS_BYTES = 2,
    OVERRUN_BIT = 1 << 1, /* of the second */
    WRITE_BYTES = 1024,
    WRITE_MILLISECONDS = 100,
    END_WAITS = 20,
    END_WAIT_MILLISECONDS = 100,
    FIRST_READ_PACKETS = 8,
};

struct slot {
    struct libusb_transfer *transfer;
    atomic_int is_done; /* either of two threads may be the one to see it complete */
    int refusal;        /* of libusb_submit_transfer() */
};

struct ctfp_ring {
    struct ctfp_pipes pipes;
    size_t next; /* reads complete in the order in which they were submitted */
    bool was_overrun;
    struct slot slots[READS + 1]; /* the last is for writing */
    uint8_t bytes[];              /* of them all */
};

static void LIBUSB_CALL complete(struct libusb_transfer *transfer)
{
    ((struct slot *)transfer->user_data)->is_done = true;
}

static void submit(struct slot *slot, int bytes)
{
    slot->transfer->length = bytes;
    slot->is_done = false;
    slot->refusal = libusb_submit_transfer(slot->transfer);
    if (slot->refusal)
        slot->is_done = true;
}

static bool wait_for(const struct ctfp_ring *ring, struct slot *slot, int64_t deadline)
{
    for (int64_t left; !slot->is_done && (left = deadline - ctfp_now()) > 0;) {
        struct timeval wait = {left / CTFP_SECOND, left % CTFP_SECOND / 1000};
        libusb_handle_events_timeout_completed(ring->pipes.usb, &wait, (int *)&slot->is_done);
    }
    return slot->is_done;
}

/* For one that is cancelled or has a timeout. In parts, so that a pause of the host's costs one. */
static bool wait_for_end(const struct ctfp_ring *ring, struct slot *slot)
{
    for (int i = 0; i < END_WAITS && !slot->is_done; i++)
        wait_for(ring, slot, ctfp_now() + END_WAIT_MILLISECONDS * CTFP_MILLISECOND);
    return slot->is_done;
}

static void free_ring(struct ctfp_ring *ring)
{
    for (size_t i = 0; i < CTFP_COUNT(ring->slots); i++)
        libusb_free_transfer(ring->slots[i].transfer);
    free(ring);
}

static bool prepare(struct ctfp_ring *ring, size_t index)
{
    const struct ctfp_pipes *pipes = &ring->pipes;
    struct slot *slot = &ring->slots[index];
    bool writes = index == READS;
    slot->is_done = true;
    slot->transfer = libusb_alloc_transfer(0);
    if (slot->transfer)
        libusb_fill_bulk_transfer(slot->transfer, pipes->handle,
                                  writes ? pipes->write_endpoint : pipes->read_endpoint,
                                  ring->bytes + index * (size_t)pipes->read_bytes, 0, complete,
                                  slot, writes ? WRITE_MILLISECONDS : 0);
    return slot->transfer;
}

struct ctfp_ring *ctfp_ring_start(const struct ctfp_pipes *pipes)
{
    struct ctfp_ring *ring =
        calloc(1, sizeof *ring + READS * (size_t)pipes->read_bytes + WRITE_BYTES);
    if (!ring)
        return NULL;
    ring->pipes = *pipes;
    for (size_t i = 0; i < CTFP_COUNT(ring->slots); i++) {
        if (!prepare(ring, i)) {
            free_ring(ring);
            return NULL;
        }
    }
    /* The search does not stay long on a way, and must see its first bytes. */
    for (size_t i = 0; i < READS; i++)
        submit(&ring->slots[i],
               CTFP_MIN(pipes->read_bytes, FIRST_READ_PACKETS * pipes->packet_bytes));
    return ring;
}

/* `into` has room. */
static void unwrap(struct ctfp_ring *ring, const struct slot *slot, struct ctfp_link *link,
                   struct ctfp_buffer *into)
{
    const uint8_t *bytes = slot->transfer->buffer;
    size_t size = slot->refusal ? 0 : (size_t)slot->transfer->actual_length;
    if (!ring->pipes.has_status) {
        ctfp_buffer_append(into, bytes, size);
        return;
    }
    size_t step = (size_t)CTFP_MAX(ring->pipes.packet_bytes, STATUS_BYTES);
    for (size_t at = 0; at + STATUS_BYTES <= size; at += step) {
        /* The bit means nothing in a FIFO mode, and may stay up until there is data again. */
        bool is_overrun = link->baud && bytes[at + 1] & OVERRUN_BIT;
        link->trouble.overruns += is_overrun && !ring->was_overrun;
        ring->was_overrun = is_overrun;
        ctfp_buffer_append(into, bytes + at + STATUS_BYTES,
                           CTFP_MIN(step, size - at) - STATUS_BYTES);
    }
}

/* A pulled cable often shows as a fault of the protocol before it shows as a missing device. */
static void fail_read(const struct slot *slot, const char *name, struct ctfp_message *error)
{
    if (slot->refusal == LIBUSB_ERROR_NO_MEM) {
        ctfp_fail(error, name, "the kernel has no memory left for USB transfers");
        ctfp_hint(error, "raise /sys/module/usbcore/parameters/usbfs_memory_mb");
        return;
    }
    if (slot->refusal == LIBUSB_ERROR_NO_DEVICE ||
        (!slot->refusal && slot->transfer->status == LIBUSB_TRANSFER_NO_DEVICE))
        ctfp_fail(error, name, "the device was unplugged, or lost power");
    else
        ctfp_fail(error, name, "a USB read failed (%s), as when the device is unplugged",
                  libusb_error_name(slot->refusal ? slot->refusal : (int)slot->transfer->status));
    ctfp_hint(error, "if nobody touched it, try another cable, or a port with no hub");
}

enum ctfp_flow ctfp_ring_read(struct ctfp_ring *ring, struct ctfp_link *link,
                              struct ctfp_buffer *into, int milliseconds,
                              struct ctfp_message *error)
{
    int64_t deadline = ctfp_now() + milliseconds * CTFP_MILLISECOND;
    size_t had = into->size;
    if (!ctfp_buffer_reserve(into, (size_t)ring->pipes.read_bytes)) {
        ctfp_fail_memory(error);
        return CTFP_FLOW_FAILED;
    }
    while (into->size == had && wait_for(ring, &ring->slots[ring->next], deadline)) {
        struct slot *slot = &ring->slots[ring->next];
        unwrap(ring, slot, link, into);
        if (slot->refusal || slot->transfer->status != LIBUSB_TRANSFER_COMPLETED) {
            fail_read(slot, link->name, error);
            return CTFP_FLOW_FAILED;
        }
        submit(slot, ring->pipes.read_bytes);
        ring->next = (ring->next + 1) % READS;
    }
    link->as_of = ctfp_now();
    return into->size > had ? CTFP_FLOW_BYTES : CTFP_FLOW_IDLE;
}

/*
 * libusb_bulk_transfer() will not do while another thread handles events: in libusb 1.0.26 that
 * thread still uses the transfer after it has let this one free it.
 */
void ctfp_ring_write(struct ctfp_ring *ring, const uint8_t *bytes, size_t size)
{
    struct slot *slot = &ring->slots[READS];
    if (!slot->is_done)
        return;
    memcpy(slot->transfer->buffer, bytes, size);
    submit(slot, (int)size);
    wait_for_end(ring, slot);
}

void ctfp_ring_stop(struct ctfp_ring *ring)
{
    if (!ring)
        return;
    for (size_t i = READS; i-- > 0;) {
        struct slot *slot = &ring->slots[(ring->next + i) % READS];
        if (!slot->is_done)
            libusb_cancel_transfer(slot->transfer);
    }
    /* What the kernel never gives back, it may still write to: that must not be freed. */
    for (size_t i = 0; i < CTFP_COUNT(ring->slots); i++)
        if (!wait_for_end(ring, &ring->slots[i]))
            return;
    free_ring(ring);
}
