/*
 * An FT600 or FT601 as a link. FTDI documents the fields of its configuration, but not its
 * requests: those are as ft60x-rs, LeechCore and Lime Suite send them.
 */
#include "capture/ftdi/ft60x.h"

#include <stdio.h>
#include <stdlib.h>

#include "capture/ftdi/ring.h"

enum {
    INTERFACES = 2, /* one for sessions, and one for data */
    SESSION_ENDPOINT = 0x01,
    WRITE_ENDPOINT = 0x02,
    READ_ENDPOINT = 0x82,
    PACKET_BYTES = 1024,    /* and a whole number of packets on USB 2 as well */
    READ_BYTES = 128 << 10, /* so the ring holds 11 ms at the full rate */
    REQUEST_MILLISECONDS = 1000,
};

/* The configuration, of which only these bytes matter here. */
enum {
    CONFIGURATION_REQUEST = 0xcf,
    CONFIGURATION_READ = 1, /* as wValue */
    CONFIGURATION_BYTES = 152,

    AT_FIFO_MODE = 138,
    MODE_245 = 0,

    AT_CHANNELS = 139,
    ONE_CHANNEL = 2,

    AT_FEATURES = 140,
    IGNORES_UNDERRUN = 1 << 1,
    NOTIFIES = 1 << 2, /* for the first channel */
};

/* The chip takes the FPGA's words only in a session, which the host asks for. */
enum session_command {
    END_SESSION = 0,
    STREAM = 2,
};

struct ft60x_link {
    struct ctfp_link link;
    libusb_context *usb;
    libusb_device_handle *handle;
    int claimed; /* interfaces */
    uint8_t requests;
    struct ctfp_ring *ring;
};

const char ctfp_ft60x_cure[] =
    "ctfprobe never changes a chip's configuration. With FTDI's FT60X Chip Configuration "
    "Programmer, set 245 FIFO mode and 1 channel, ignore session underruns, and turn "
    "notifications off";

/* FTDI's own programs for Linux change the same two features before they stream. */
static const char *misfit_of(const uint8_t configuration[CONFIGURATION_BYTES])
{
    if (configuration[AT_FIFO_MODE] != MODE_245)
        return "it is configured for 600 mode, and the link needs 245 FIFO mode";
    if (configuration[AT_CHANNELS] != ONE_CHANNEL)
        return "it is not configured for one channel in both directions";
    if (!(configuration[AT_FEATURES] & IGNORES_UNDERRUN))
        return "it is configured to end the stream when the FPGA pauses";
    if (configuration[AT_FEATURES] & NOTIFIES)
        return "it is configured to send notifications";
    return NULL;
}

void ctfp_ft60x_inspect(struct ctfp_chip *chip, libusb_device_handle *handle)
{
    uint8_t configuration[CONFIGURATION_BYTES];
    if (libusb_control_transfer(handle, LIBUSB_ENDPOINT_IN | LIBUSB_REQUEST_TYPE_VENDOR,
                                CONFIGURATION_REQUEST, CONFIGURATION_READ, 0, configuration,
                                sizeof configuration, REQUEST_MILLISECONDS) != sizeof configuration)
        return;
    chip->modes[0] = configuration[AT_FIFO_MODE] == MODE_245 ? CTFP_MODE_FIFO : CTFP_MODE_600;
    chip->misfit = misfit_of(configuration);
}

/* A request has a running number at byte 0, the endpoint at 4, the command at 5, and a length at 8.
 */
static bool ask_session(struct ft60x_link *self, enum session_command command)
{
    uint8_t request[20] = {[0] = ++self->requests, [4] = READ_ENDPOINT, [5] = (uint8_t)command};
    request[11] = command == STREAM ? 0x40 : 0; /* 1 GiB, which begins again by itself */
    int sent;
    return libusb_bulk_transfer(self->handle, SESSION_ENDPOINT, request, sizeof request, &sent,
                                REQUEST_MILLISECONDS) == LIBUSB_SUCCESS;
}

static enum ctfp_flow read_chip(struct ctfp_link *link, struct ctfp_buffer *into, int milliseconds,
                                struct ctfp_message *error)
{
    return ctfp_ring_read(((struct ft60x_link *)link)->ring, link, into, milliseconds, error);
}

static void write_chip(struct ctfp_link *link, const uint8_t *bytes, size_t size)
{
    ctfp_ring_write(((struct ft60x_link *)link)->ring, bytes, size);
}

static void explain(const struct ctfp_link *link, bool is_noisy, struct ctfp_message *error)
{
    (void)link;
    if (!is_noisy)
        ctfp_hint(error, "check that the FPGA is configured, has a clock and is out of reset, and "
                         "that the chip's CLK reaches it. Then ");
    ctfp_hint(error, "check the pins of the data lines and byte enables, their timing, and that "
                     "the link was built for this chip's width");
}

static void close_chip(struct ctfp_link *link)
{
    struct ft60x_link *self = (struct ft60x_link *)link;
    if (self->ring)
        ask_session(self, END_SESSION);
    ctfp_ring_stop(self->ring);
    while (self->claimed > 0)
        libusb_release_interface(self->handle, --self->claimed);
    libusb_close(self->handle);
    libusb_exit(self->usb);
    free(self);
}

static bool claim(struct ft60x_link *self, const struct ctfp_chip *chip, struct ctfp_message *error)
{
    int result = libusb_open(chip->device, &self->handle);
    if (result == LIBUSB_SUCCESS)
        libusb_set_auto_detach_kernel_driver(self->handle, true);
    while (result == LIBUSB_SUCCESS && self->claimed < INTERFACES) {
        result = libusb_claim_interface(self->handle, self->claimed);
        self->claimed += result == LIBUSB_SUCCESS;
    }
    return result == LIBUSB_SUCCESS || ctfp_fail_claim(chip, self->link.name, result, error);
}

/* A program that was killed has left its session open. */
static bool start(struct ft60x_link *self, struct ctfp_message *error)
{
    if (!ask_session(self, END_SESSION) || !ask_session(self, STREAM))
        return ctfp_fail_settings(self->link.name, error);
    self->ring = ctfp_ring_start(&(struct ctfp_pipes){.usb = self->usb,
                                                      .handle = self->handle,
                                                      .read_endpoint = READ_ENDPOINT,
                                                      .write_endpoint = WRITE_ENDPOINT,
                                                      .packet_bytes = PACKET_BYTES,
                                                      .read_bytes = READ_BYTES});
    return self->ring || ctfp_fail_memory(error);
}

static bool take(struct ft60x_link *self, const struct ctfp_chip *chip,
                 const struct ctfp_listener *listener, struct ctfp_message *error)
{
    snprintf(self->link.name, sizeof self->link.name, "%s", chip->name);
    snprintf(self->link.way, sizeof self->link.way, "%s", chip->model->name);
    enum libusb_speed speed = libusb_get_device_speed(chip->device);
    if (speed != LIBUSB_SPEED_UNKNOWN && speed < LIBUSB_SPEED_SUPER)
        ctfp_tell(listener, CTFP_WARNING, ctfp_whole_file(chip->name), "use a USB 3 port and cable",
                  "the chip is connected by USB 2, which carries about 40 MB/s at most");
    return claim(self, chip, error) && start(self, error);
}

struct ctfp_link *ctfp_ft60x_open(const struct ctfp_capture_options *options,
                                  const struct ctfp_listener *listener, struct ctfp_message *error)
{
    static const struct ctfp_link_type type = {
        .read = read_chip, .write = write_chip, .explain = explain, .close = close_chip};
    struct ft60x_link *self = malloc(sizeof *self);
    if (!self) {
        ctfp_fail_memory(error);
        return NULL;
    }
    *self = (struct ft60x_link){.link = {.type = &type, .way_count = 1, .is_wide = true}};
    if (libusb_init(&self->usb) != LIBUSB_SUCCESS) {
        ctfp_fail_usb(error);
        free(self);
        return NULL;
    }
    struct ctfp_chips chips;
    struct ctfp_capture_options wish = {.device = options->device, .link = CTFP_LINK_FT601};
    int channel;
    const struct ctfp_chip *chip = ctfp_chips_scan(&chips, self->usb, error)
                                       ? ctfp_chips_select(&chips, &wish, &channel, error)
                                       : NULL;
    bool good = chip && take(self, chip, listener, error);
    ctfp_chips_free(&chips);
    if (good)
        return &self->link;
    close_chip(&self->link);
    return NULL;
}
