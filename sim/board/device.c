#include "device.h"

#include <errno.h>
#include <string.h>

void device_init(struct device *device, const struct chip_setup *setup, bool has_serial_driver)
{
    *device = (struct device){.has_serial_driver = has_serial_driver, .plugged = true};
    chip_init(&device->chip, setup);
    for (unsigned i = 0; i < setup->type->channels; i++) {
        struct interface *interface = &device->interfaces[i];
        interface->driver = has_serial_driver ? DRIVER_SERIAL : DRIVER_NONE;
        interface->first_driver = interface->driver;
    }
}

const char *driver_name(enum driver driver)
{
    static const char *const names[] = {[DRIVER_SERIAL] = "ftdi_sio", [DRIVER_USBFS] = "usbfs"};
    return names[driver];
}

struct opening *device_opening(struct device *device, UMockdevIoctlClient *client)
{
    for (GList *item = device->openings.head; item; item = item->next) {
        struct opening *opening = item->data;
        g_autoptr(UMockdevIoctlClient) known = g_weak_ref_get(&opening->client);
        if (known == client)
            return opening;
    }
    struct opening *opening = g_new0(struct opening, 1);
    g_weak_ref_init(&opening->client, client);
    g_queue_push_tail(&device->openings, opening);
    return opening;
}

void transfer_finish(struct transfer *transfer, int status)
{
    transfer->urb->status = status;
    g_queue_push_tail(&transfer->opening->finished, transfer);
}

void transfer_free(struct transfer *transfer)
{
    if (transfer->is_bulk_read)
        g_free(transfer->buffer);
    g_clear_pointer(&transfer->urb_data, umockdev_ioctl_data_unref);
    g_free(transfer);
}

void device_release(struct interface *interface, int status)
{
    while (interface->reads.head)
        transfer_finish(g_queue_pop_head(&interface->reads), status);
    while (interface->writes.head)
        transfer_finish(g_queue_pop_head(&interface->writes), status);
    interface->driver = DRIVER_NONE;
    interface->owner = NULL;
}

/* The kernel does not bring the serial driver back: that is the program's job. */
static void forget(struct device *device, struct opening *opening)
{
    for (unsigned i = 0; i < MOST_CHANNELS; i++)
        if (device->interfaces[i].owner == opening)
            device_release(&device->interfaces[i], -ENOENT);
    while (opening->finished.head)
        transfer_free(g_queue_pop_head(&opening->finished));
    g_queue_remove(&device->openings, opening);
    g_weak_ref_clear(&opening->client);
    g_free(opening);
}

void device_forget_closed(struct device *device, bool all)
{
    for (GList *item = device->openings.head, *next; item; item = next) {
        struct opening *opening = item->data;
        next = item->next;
        g_autoptr(UMockdevIoctlClient) client = g_weak_ref_get(&opening->client);
        if (all || !client)
            forget(device, opening);
    }
}

void device_unplug(struct device *device)
{
    device->plugged = false;
    for (unsigned i = 0; i < MOST_CHANNELS; i++)
        device_release(&device->interfaces[i], -ESHUTDOWN);
}

/* A short packet ends a transfer, and one that does not fit is an error. True after a full one. */
static bool carry_to_host(struct interface *interface, struct channel *channel, uint64_t wall)
{
    struct transfer *transfer = g_queue_peek_head(&interface->reads);
    struct usbdevfs_urb *urb = transfer->urb;
    uint8_t packet[USB_PACKET_BYTES];
    size_t size = channel_send(channel, packet, wall);
    size_t room = (size_t)(urb->buffer_length - urb->actual_length);
    if (room > 0)
        memcpy(transfer->buffer + urb->actual_length, packet, MIN(size, room));
    urb->actual_length += (int)MIN(size, room);
    if (size < channel->packet_bytes || size >= room)
        transfer_finish(g_queue_pop_head(&interface->reads), size > room ? -EOVERFLOW : 0);
    return size == channel->packet_bytes;
}

static size_t next_packet_size(const struct transfer *transfer, const struct channel *channel)
{
    const struct usbdevfs_urb *urb = transfer->urb;
    return MIN((size_t)(urb->buffer_length - urb->actual_length), channel->packet_bytes);
}

static void carry_from_host(struct interface *interface, struct channel *channel)
{
    struct transfer *transfer = g_queue_peek_head(&interface->writes);
    size_t size = next_packet_size(transfer, channel);
    if (size > 0) {
        channel_receive(channel, transfer->buffer + transfer->urb->actual_length, size);
        transfer->urb->actual_length += (int)size;
    } else if (channel->head_start == 0) {
        transfer_finish(g_queue_pop_head(&interface->writes), 0);
    }
}

static bool can_write(struct interface *interface, const struct channel *channel)
{
    const struct transfer *transfer = g_queue_peek_head(&interface->writes);
    return transfer && next_packet_size(transfer, channel) <= buffer_room(&channel->from_host);
}

void device_carry(struct device *device, uint64_t wall)
{
    for (unsigned i = 0; i < MOST_CHANNELS; i++) {
        struct interface *interface = &device->interfaces[i];
        struct channel *channel = &device->chip.channels[i];
        for (unsigned left = channel_packets_a_slice(channel);
             left > 0 && interface->reads.head && channel_packet_due(channel) <= wall; left--)
            if (!carry_to_host(interface, channel, wall))
                break;
        if (can_write(interface, channel))
            carry_from_host(interface, channel);
    }
}

bool device_can_write(struct device *device)
{
    for (unsigned i = 0; i < MOST_CHANNELS; i++)
        if (can_write(&device->interfaces[i], &device->chip.channels[i]))
            return true;
    return false;
}

bool device_has_finished_transfers(const struct device *device)
{
    for (const GList *item = device->openings.head; item; item = item->next) {
        const struct opening *opening = item->data;
        if (opening->finished.head)
            return true;
    }
    return false;
}
