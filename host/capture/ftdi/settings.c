/*
 * The channel is claimed with libusb, and then handed to libftdi. ftdi_usb_open_dev() will not do:
 * it empties the chip, gives one code for every failure to claim, does not bring the serial driver
 * back if it fails later, and sets the baud rate of the wrong channel on some chips.
 */
#include "capture/ftdi/settings.h"

enum {
    LATENCY_MILLISECONDS = 2, /* at 1, chips are known to lose data */
    USUAL_LATENCY = 16,
    USUAL_BAUD = 9600,
    SETTLE_MILLISECONDS = 10, /* from a reset of the bit mode to synchronous mode, as in AN_130 */
    CONTROL_MILLISECONDS = 1000,
};

int ctfp_claim_channel(struct ctfp_claim *claim, int channel)
{
    struct ftdi_context *ftdi = claim->ftdi;
    libusb_device *device = claim->chip->device;
    ftdi_set_interface(ftdi, (enum ftdi_interface)(INTERFACE_A + channel));
    /* A fast chip has small packets too, behind a slow hub. */
    int packet_size = libusb_get_max_packet_size(device, (uint8_t)ftdi->out_ep);
    if (packet_size <= 0)
        return LIBUSB_ERROR_NOT_FOUND;

    libusb_device_handle *handle;
    int result = libusb_open(device, &handle);
    if (result != LIBUSB_SUCCESS)
        return result;
    libusb_set_auto_detach_kernel_driver(handle, true);
    result = libusb_claim_interface(handle, channel);
    if (result != LIBUSB_SUCCESS) {
        libusb_close(handle);
        return result;
    }
    ftdi_set_usbdev(ftdi, handle);
    ftdi->type = claim->chip->model->type;
    ftdi->max_packet_size = (unsigned)packet_size;
    ftdi->usb_read_timeout = ftdi->usb_write_timeout = CONTROL_MILLISECONDS;
    if (ftdi_get_latency_timer(ftdi, &claim->found_latency) < 0)
        claim->found_latency = USUAL_LATENCY;
    return LIBUSB_SUCCESS;
}

int ctfp_hold_channel_b(struct ctfp_claim *claim)
{
    int result = libusb_claim_interface(claim->ftdi->usb_dev, CTFP_CHANNEL_B);
    claim->holds_b = result == LIBUSB_SUCCESS;
    return result;
}

/*
 * libftdi 1.5 leaves the channel out of this chip's request. The rate is 3 MHz over a divisor in
 * eighths; below 2 there are only 1 and 1.5, which are written as 0 and 1.
 */
static bool set_ft2232d_baud(const struct ftdi_context *ftdi, uint32_t baud)
{
    static const uint8_t fraction_codes[] = {0, 3, 2, 4, 1, 5, 6, 7};
    uint32_t eighths = (8 * 3000000 + baud / 2) / baud;
    uint32_t divisor =
        eighths < 16 ? eighths == 12 : eighths / 8 | (uint32_t)fraction_codes[eighths % 8] << 14;
    return libusb_control_transfer(ftdi->usb_dev, FTDI_DEVICE_OUT_REQTYPE, SIO_SET_BAUDRATE_REQUEST,
                                   (uint16_t)divisor,
                                   (uint16_t)(divisor >> 16 << 8 | (uint32_t)ftdi->index), NULL, 0,
                                   CONTROL_MILLISECONDS) >= 0;
}

static bool set_baud(struct ftdi_context *ftdi, uint32_t baud)
{
    return ftdi->type == TYPE_2232C ? set_ft2232d_baud(ftdi, baud)
                                    : ftdi_set_baudrate(ftdi, (int)baud) == 0;
}

/*
 * A FIFO takes the probe's bytes while nobody reads, so the oldest part of a backlog is in the
 * chip. What a UART took came at some other rate. Commands that were never read always go.
 */
static bool empty_buffers(struct ftdi_context *ftdi, const struct ctfp_way *way,
                          const struct ctfp_capture_options *options)
{
    if ((options->backlog || options->dump) && !way->baud)
        return ftdi_tcoflush(ftdi) == 0;
    return ftdi_usb_reset(ftdi) == 0 && ftdi_tcioflush(ftdi) == 0;
}

static bool begin_sync_fifo(struct ftdi_context *ftdi)
{
    struct timespec left = {0, SETTLE_MILLISECONDS * CTFP_MILLISECOND};
    while (nanosleep(&left, &left) != 0) {
    }
    return ftdi_set_bitmode(ftdi, 0xff, BITMODE_SYNCFF) == 0;
}

/* The probe may send from the moment that the mode is set or RTS rises, so the purge is first. */
static bool set_mode(struct ftdi_context *ftdi, const struct ctfp_way *way,
                     const struct ctfp_capture_options *options)
{
    bool is_uart = way->kind == CTFP_LINK_UART;
    bool is_sync = way->kind == CTFP_LINK_SYNC_FIFO;
    bool shakes_hands = is_sync || (is_uart && options->flow_control);
    return (!is_uart || ftdi_set_line_property(ftdi, BITS_8, STOP_BIT_1, NONE) == 0) &&
           empty_buffers(ftdi, way, options) && (!is_sync || begin_sync_fifo(ftdi)) &&
           ftdi_set_latency_timer(ftdi, LATENCY_MILLISECONDS) == 0 &&
           ftdi_setflowctrl(ftdi, shakes_hands ? SIO_RTS_CTS_HS : SIO_DISABLE_FLOW_CTRL) == 0 &&
           (!is_uart || ftdi_setrts(ftdi, 1) == 0);
}

/*
 * The bit mode is reset first, as a killed program may have left one. A FIFO gets a rate too: if
 * it is a UART after all, it must not pass for a FIFO by the rate that it last had.
 */
bool ctfp_set_up_channel(const struct ctfp_claim *claim, const struct ctfp_way *way,
                         const struct ctfp_capture_options *options, const char *name,
                         struct ctfp_message *error)
{
    struct ftdi_context *ftdi = claim->ftdi;
    return (ftdi_set_bitmode(ftdi, 0, BITMODE_RESET) == 0 &&
            set_baud(ftdi, way->baud ? way->baud : USUAL_BAUD) && set_mode(ftdi, way, options)) ||
           ctfp_fail_settings(name, error);
}

void ctfp_release_channel(struct ctfp_claim *claim)
{
    struct ftdi_context *ftdi = claim->ftdi;
    if (!ftdi || !ftdi->usb_dev)
        return;
    /* A chip that is left in synchronous mode cannot program its board. */
    ftdi_set_bitmode(ftdi, 0, BITMODE_RESET);
    ftdi_setflowctrl(ftdi, SIO_DISABLE_FLOW_CTRL);
    ftdi_setrts(ftdi, 0);
    ftdi_set_latency_timer(ftdi, claim->found_latency);
    if (claim->holds_b)
        libusb_release_interface(ftdi->usb_dev, CTFP_CHANNEL_B);
    claim->holds_b = false;
    ftdi_usb_close(ftdi); /* this gives the channel back to the kernel's serial driver */
}
