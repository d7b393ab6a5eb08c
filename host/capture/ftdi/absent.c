/* Stands in for the rest of this folder in a build without libftdi1 or libusb. */
#include "capture/link/link.h"

static void refuse(struct ctfp_message *error)
{
    ctfp_fail(error, NULL, "this build of ctfprobe cannot use FTDI devices");
    ctfp_hint(error, "install libftdi1-dev and libusb-1.0-0-dev, and build again; or use the "
                     "chip's UART as a serial port, as in '-d /dev/ttyUSB1'");
}

struct ctfp_link *ctfp_ftdi_open(const struct ctfp_capture_options *options,
                                 const struct ctfp_listener *listener, struct ctfp_message *error)
{
    (void)options;
    (void)listener;
    refuse(error);
    return NULL;
}

bool ctfp_list_devices(ctfp_device_handler *visit, ctfp_message_handler *tell, void *context)
{
    (void)visit;
    struct ctfp_message error;
    refuse(&error);
    if (tell)
        tell(context, &error);
    return false;
}
