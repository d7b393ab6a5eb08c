/* The ioctls of Linux's usbfs that libusb uses. Each returns a result, or minus an errno. */
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#include "device.h"

/* The kernel's default usbfs_memory_mb. */
#define LARGEST_TRANSFER (16 << 20)

#define CAPABILITIES                                                                               \
    (USBDEVFS_CAP_ZERO_PACKET | USBDEVFS_CAP_BULK_CONTINUATION | USBDEVFS_CAP_NO_PACKET_SIZE_LIM | \
     USBDEVFS_CAP_BULK_SCATTER_GATHER | USBDEVFS_CAP_REAP_AFTER_DISCONNECT)

struct call {
    struct device *device;
    struct opening *opening;
    uintptr_t address;       /* the argument */
    UMockdevIoctlData *data; /* what it points to, for an ioctl that says how much that is */
    void *argument;          /* the bytes of `data` */
};

static struct interface *find_interface(const struct call *call, unsigned number)
{
    struct device *device = call->device;
    return number < device->chip.setup.type->channels ? &device->interfaces[number] : NULL;
}

static int claim(const struct call *call, struct interface *interface)
{
    if (!interface)
        return -ENOENT;
    if (interface->driver != DRIVER_NONE && interface->owner != call->opening)
        return -EBUSY;
    interface->driver = DRIVER_USBFS;
    interface->owner = call->opening;
    return 0;
}

static int get_capabilities(const struct call *call)
{
    *(uint32_t *)call->argument = CAPABILITIES;
    return 0;
}

static int get_driver(const struct call *call)
{
    struct usbdevfs_getdriver *query = call->argument;
    const struct interface *interface = find_interface(call, query->interface);
    if (!interface || interface->driver == DRIVER_NONE)
        return -ENODATA;
    g_strlcpy(query->driver, driver_name(interface->driver), sizeof query->driver);
    return 0;
}

static int claim_interface(const struct call *call)
{
    return claim(call, find_interface(call, *(unsigned *)call->argument));
}

static int release_interface(const struct call *call)
{
    struct interface *interface = find_interface(call, *(unsigned *)call->argument);
    if (!interface || interface->owner != call->opening)
        return -EINVAL;
    device_release(interface, -ENOENT);
    return 0;
}

static int disconnect_and_claim(const struct call *call)
{
    const struct usbdevfs_disconnect_claim *wish = call->argument;
    struct interface *interface = find_interface(call, wish->interface);
    if (!interface)
        return -EINVAL;
    if (interface->driver != DRIVER_NONE) {
        bool named = strcmp(wish->driver, driver_name(interface->driver)) == 0;
        if (wish->flags &
            (named ? USBDEVFS_DISCONNECT_CLAIM_EXCEPT_DRIVER : USBDEVFS_DISCONNECT_CLAIM_IF_DRIVER))
            return -EBUSY;
        device_release(interface, -ENOENT);
    }
    return claim(call, interface);
}

static int connect_or_disconnect(const struct call *call)
{
    const struct usbdevfs_ioctl *inner = call->argument;
    struct interface *interface = find_interface(call, (unsigned)inner->ifno);
    if (!interface)
        return -EINVAL;
    switch (inner->ioctl_code) {
    case USBDEVFS_DISCONNECT:
        if (interface->driver == DRIVER_NONE)
            return -ENODATA;
        device_release(interface, -ENOENT);
        return 0;
    case USBDEVFS_CONNECT:
        if (interface->driver != DRIVER_NONE)
            return -EBUSY;
        if (call->device->has_serial_driver)
            interface->driver = DRIVER_SERIAL;
        return call->device->has_serial_driver;
    default:
        return -ENOTTY;
    }
}

static int submit_control(const struct call *call, struct transfer *transfer)
{
    struct usb_ctrlrequest request;
    size_t size = (size_t)transfer->urb->buffer_length;
    if (size < sizeof request)
        return -EINVAL;
    memcpy(&request, transfer->buffer, sizeof request);
    request.wValue = GUINT16_FROM_LE(request.wValue);
    request.wIndex = GUINT16_FROM_LE(request.wIndex);
    request.wLength = GUINT16_FROM_LE(request.wLength);
    if (request.wLength > size - sizeof request)
        return -EINVAL;
    int length = chip_control(&call->device->chip, &request, transfer->buffer + sizeof request);
    transfer->urb->actual_length = MAX(length, 0);
    transfer_finish(transfer, length < 0 ? -EPIPE : 0);
    return 0;
}

/* Channel A reads on endpoint 1 and writes on 2; B has 3 and 4. An FT60x has both ways on 1 and 2.
 */
static struct interface *interface_of(const struct call *call, unsigned number, bool reads)
{
    if (call->device->chip.setup.type->word_bytes)
        return reads && number == 1 ? NULL : find_interface(call, number - 1);
    return reads == number % 2 ? find_interface(call, (number - 1) / 2) : NULL;
}

static int submit_bulk(const struct call *call, struct transfer *transfer)
{
    unsigned number = transfer->urb->endpoint & USB_ENDPOINT_NUMBER_MASK;
    bool reads = transfer->urb->endpoint & USB_DIR_IN;
    struct interface *interface = interface_of(call, number, reads);
    int result = claim(call, interface);
    if (result == 0)
        g_queue_push_tail(reads ? &interface->reads : &interface->writes, transfer);
    return result;
}

/* umockdev fetches so much of the program's buffer. The copy lasts as long as the URB's. */
static uint8_t *fetch_buffer(const struct transfer *transfer, int size)
{
    UMockdevIoctlData *data = umockdev_ioctl_data_resolve(
        transfer->urb_data, offsetof(struct usbdevfs_urb, buffer), (gsize)size, NULL);
    if (!data)
        return NULL;
    uint8_t *bytes = data->data;
    umockdev_ioctl_data_unref(data);
    return bytes;
}

/* Most reads bring a few bytes into a large buffer, which is not worth fetching whole. */
static int prepare_buffer(struct transfer *transfer)
{
    const struct usbdevfs_urb *urb = transfer->urb;
    if (urb->buffer_length < 0 || urb->buffer_length > LARGEST_TRANSFER)
        return urb->buffer_length < 0 ? -EINVAL : -ENOMEM;
    if (urb->buffer_length == 0)
        return 0;
    transfer->is_bulk_read = urb->type != USBDEVFS_URB_TYPE_CONTROL && urb->endpoint & USB_DIR_IN;
    transfer->buffer = transfer->is_bulk_read ? g_malloc((gsize)urb->buffer_length)
                                              : fetch_buffer(transfer, urb->buffer_length);
    return transfer->buffer ? 0 : -EFAULT;
}

static int hand_over_buffer(const struct transfer *transfer)
{
    int size = transfer->urb->actual_length;
    if (!transfer->is_bulk_read || size == 0)
        return 0;
    uint8_t *bytes = fetch_buffer(transfer, size);
    if (!bytes)
        return -EFAULT;
    memcpy(bytes, transfer->buffer, (size_t)size);
    return 0;
}

static int submit(const struct call *call)
{
    struct transfer *transfer = g_new(struct transfer, 1);
    *transfer = (struct transfer){.opening = call->opening,
                                  .address = call->address,
                                  .urb_data = umockdev_ioctl_data_ref(call->data),
                                  .urb = call->argument};
    transfer->urb->actual_length = 0;
    int result = prepare_buffer(transfer);
    if (result == 0)
        result = transfer->urb->type == USBDEVFS_URB_TYPE_CONTROL ? submit_control(call, transfer)
                                                                  : submit_bulk(call, transfer);
    if (result != 0)
        transfer_free(transfer);
    return result;
}

static bool discard_from(const struct call *call, GQueue *queue)
{
    for (GList *item = queue->head; item; item = item->next) {
        struct transfer *transfer = item->data;
        if (transfer->opening == call->opening && transfer->address == call->address) {
            g_queue_delete_link(queue, item);
            transfer_finish(transfer, -ENOENT);
            return true;
        }
    }
    return false;
}

static int discard(const struct call *call)
{
    for (unsigned i = 0; i < MOST_CHANNELS; i++) {
        struct interface *interface = &call->device->interfaces[i];
        if (discard_from(call, &interface->reads) || discard_from(call, &interface->writes))
            return 0;
    }
    return -EINVAL;
}

static int reap(const struct call *call)
{
    struct transfer *transfer = g_queue_pop_head(&call->opening->finished);
    if (!transfer)
        return call->device->plugged ? -EAGAIN : -ENODEV;
    int result = hand_over_buffer(transfer);
    umockdev_ioctl_data_set_ptr(call->data, 0, transfer->urb_data);
    transfer_free(transfer);
    return result;
}

/* For what a chip with one configuration, and endpoints that never halt, has no work in. */
static int succeed(const struct call *call)
{
    (void)call;
    return 0;
}

static const struct {
    unsigned long request;
    int (*answer)(const struct call *call);
} ioctls[] = {
    {USBDEVFS_REAPURBNDELAY, reap},
    {USBDEVFS_SUBMITURB, submit},
    {USBDEVFS_DISCARDURB, discard},
    {USBDEVFS_GET_CAPABILITIES, get_capabilities},
    {USBDEVFS_GETDRIVER, get_driver},
    {USBDEVFS_CLAIMINTERFACE, claim_interface},
    {USBDEVFS_RELEASEINTERFACE, release_interface},
    {USBDEVFS_DISCONNECT_CLAIM, disconnect_and_claim},
    {USBDEVFS_IOCTL, connect_or_disconnect},
    {USBDEVFS_SETCONFIGURATION, succeed},
    {USBDEVFS_SETINTERFACE, succeed},
    {USBDEVFS_CLEAR_HALT, succeed},
};

int usbfs_ioctl(struct device *device, UMockdevIoctlClient *client)
{
    unsigned long request = (uint32_t)umockdev_ioctl_client_get_request(client);
    if (!device->plugged && request != USBDEVFS_REAPURBNDELAY)
        return -ENODEV;
    size_t i = 0;
    while (ioctls[i].request != request)
        if (++i == G_N_ELEMENTS(ioctls))
            return -ENOTTY;

    UMockdevIoctlData *argument = umockdev_ioctl_client_get_arg(client);
    struct call call = {.device = device, .opening = device_opening(device, client)};
    memcpy(&call.address, argument->data, sizeof call.address);
    if (_IOC_SIZE(request) > 0) {
        call.data = umockdev_ioctl_data_resolve(argument, 0, _IOC_SIZE(request), NULL);
        if (!call.data)
            return -EFAULT;
        call.argument = call.data->data;
    }
    int result = ioctls[i].answer(&call);
    g_clear_pointer(&call.data, umockdev_ioctl_data_unref);
    return result;
}
