/* A chip on the bus, with what the kernel keeps for it: drivers, claims and transfers. */
#ifndef CTFP_BOARD_DEVICE_H
#define CTFP_BOARD_DEVICE_H

#include <linux/usbdevice_fs.h>
#include <umockdev.h>

#include "chip.h"

enum driver {
    DRIVER_NONE,
    DRIVER_SERIAL,
    DRIVER_USBFS,
};

/* A URB, and our copies of what the program passed. umockdev writes them back at the reap. */
struct transfer {
    struct opening *opening;
    uintptr_t address; /* in the program */
    UMockdevIoctlData *urb_data;
    struct usbdevfs_urb *urb;
    uint8_t *buffer;
    bool is_bulk_read; /* the buffer is then our own, and only what it gets is handed over */
};

/* A program's open file. umockdev lets go of its client when the file is closed, and only then. */
struct opening {
    GWeakRef client;
    GQueue finished; /* of transfers */
};

/* A channel's USB interface. */
struct interface {
    enum driver driver;
    enum driver first_driver;
    struct opening *owner; /* NULL too if a program outside the simulation has it */
    GQueue reads;
    GQueue writes;
};

struct device {
    struct chip chip;
    bool has_serial_driver;
    bool plugged;
    struct interface interfaces[MOST_CHANNELS];
    GQueue openings;
};

void device_init(struct device *device, const struct chip_setup *setup, bool has_serial_driver);

/* NULL for none. */
const char *driver_name(enum driver driver);

/* Finds or makes the opening. */
struct opening *device_opening(struct device *device, UMockdevIoctlClient *client);

/* Does what the kernel does when a file is closed: for those that have been, or for all. */
void device_forget_closed(struct device *device, bool all);

/* Ends an interface's transfers, and leaves it with no driver. */
void device_release(struct interface *interface, int status);

void device_unplug(struct device *device);

/* Hands a transfer to its opening, to be reaped. */
void transfer_finish(struct transfer *transfer, int status);
void transfer_free(struct transfer *transfer);

/* Carries a slice's packets each way on each channel. */
void device_carry(struct device *device, uint64_t wall);

/* Whether device_carry() has a write to go on with. */
bool device_can_write(struct device *device);

bool device_has_finished_transfers(const struct device *device);

/* usbfs.c: does the ioctl that the client waits in. Returns its result, or minus an errno. */
int usbfs_ioctl(struct device *device, UMockdevIoctlClient *client);

#endif
