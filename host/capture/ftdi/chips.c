/*
 * Scans with libusb itself: libftdi's own scan knows only a few product ids, and it stops at a
 * device that cannot be opened or has no serial number.
 */
#include "capture/ftdi/chips.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "capture/ftdi/ft60x.h"
#include "wire/baud.h"

enum {
    FT600_PRODUCT = 0x601e,
    FT601_PRODUCT = 0x601f,
    CONTROL_MILLISECONDS = 1000,
};

static const char udev_cure[] = "copy hw/60-ctfprobe.rules to /etc/udev/rules.d/, run 'sudo "
                                "udevadm control --reload', and plug the board in again";

/* Any other, such as an FT4222H or an FT260, takes other requests and is best left alone. */
static const struct ctfp_chip_model *model_of(const struct libusb_device_descriptor *descriptor)
{
    static const struct ctfp_chip_model ft600 = {"FT600", .channels = 1, .is_ft60x = true};
    static const struct ctfp_chip_model ft601 = {"FT601", .channels = 1, .is_ft60x = true};
    static const struct ctfp_chip_model other = {.name = "FTDI"};
    static const struct ctfp_chip_model models[] = {
        {"FT232B", 0x0200, 1, 0, CTFP_FIFOS_ASYNC, TYPE_BM, false},
        {"FT232B", 0x0400, 1, 0, CTFP_FIFOS_ASYNC, TYPE_BM, false},
        {"FT2232D", 0x0500, 2, 0x07, CTFP_FIFOS_ASYNC, TYPE_2232C, false},
        {"FT232R", 0x0600, 1, 0, CTFP_FIFOS_ASYNC, TYPE_R, false},
        {"FT2232H", 0x0700, 2, 0x07, CTFP_FIFOS_BOTH, TYPE_2232H, false},
        {"FT4232H", 0x0800, 4, 0, CTFP_FIFOS_NONE, TYPE_4232H, false},
        {"FT232H", 0x0900, 1, 0x0f, CTFP_FIFOS_BOTH, TYPE_232H, false},
        {"FT-X", 0x1000, 1, 0, CTFP_FIFOS_ASYNC, TYPE_230X, false},
        {"FT2233HP", 0x2800, 2, 0, CTFP_FIFOS_BOTH, TYPE_2232H, false},
        {"FT4233HP", 0x2900, 4, 0, CTFP_FIFOS_NONE, TYPE_4232H, false},
        {"FT2232HP", 0x3000, 2, 0, CTFP_FIFOS_BOTH, TYPE_2232H, false},
        {"FT4232HP", 0x3100, 4, 0, CTFP_FIFOS_NONE, TYPE_4232H, false},
        {"FT233HP", 0x3200, 1, 0, CTFP_FIFOS_BOTH, TYPE_232H, false},
        {"FT232HP", 0x3300, 1, 0, CTFP_FIFOS_BOTH, TYPE_232H, false},
        {"FT4232HA", 0x3600, 4, 0, CTFP_FIFOS_NONE, TYPE_4232H, false},
    };
    if (descriptor->idProduct == FT600_PRODUCT || descriptor->idProduct == FT601_PRODUCT)
        return descriptor->idProduct == FT600_PRODUCT ? &ft600 : &ft601;
    for (size_t i = 0; i < CTFP_COUNT(models); i++)
        if (models[i].release == descriptor->bcdDevice)
            return &models[i];
    return &other;
}

/*
 * Boards program with channel A of two, and with A or B of four. Programmers that Vivado knows by
 * their maker are on any channel, such as B on a Nexys Video, but their EEPROM marks it as a FIFO.
 */
bool ctfp_may_program(const struct ctfp_chip *chip, int channel)
{
    bool is_for_vivado =
        strstr(chip->manufacturer, "Digilent") || strstr(chip->manufacturer, "Xilinx");
    return channel < (int)chip->model->channels / 2 ||
           (is_for_vivado && chip->modes[channel] == CTFP_MODE_FIFO);
}

const char *ctfp_mode_name(enum ctfp_channel_mode mode)
{
    static const char *const names[] = {"", "UART", "245 FIFO", "600 FIFO", "another mode"};
    return names[mode];
}

bool ctfp_fail_usb(struct ctfp_message *error)
{
    ctfp_fail(error, NULL, "no FTDI device was found: libusb cannot reach any USB bus");
    return ctfp_hint(error, "a container or virtual machine needs /dev/bus/usb passed in; "
                            "'ctfprobe sim --board' tries capture with no hardware");
}

bool ctfp_fail_claim(const struct ctfp_chip *chip, const char *name, int result,
                     struct ctfp_message *error)
{
    if (result == LIBUSB_ERROR_NO_DEVICE)
        return ctfp_fail(error, name, "the device was unplugged, or lost power");
    if (result != LIBUSB_ERROR_BUSY) {
        ctfp_fail(error, name, "it cannot be opened: %s", libusb_strerror(result));
        return ctfp_hint(error, "plug it in again, or try another cable");
    }
    ctfp_fail(error, name, "it is busy: another program has claimed it");
    return ctfp_hint(
        error, "close any programmer or other capture; 'fuser /dev/bus/usb/%03u/%03u' names it",
        libusb_get_bus_number(chip->device), libusb_get_device_address(chip->device));
}

bool ctfp_fail_settings(const char *name, struct ctfp_message *error)
{
    ctfp_fail(error, name, "the chip does not take its settings, as when it is unplugged");
    return ctfp_hint(error, "plug it in again, or try another cable");
}

/* libusb has put '?' for all but ASCII. */
static void read_string(libusb_device_handle *handle, uint8_t index, char *text, size_t size)
{
    if (!index || libusb_get_string_descriptor_ascii(handle, index, (uint8_t *)text, (int)size) < 0)
        text[0] = '\0';
    for (; *text; text++)
        if (*text < ' ' || *text > '~')
            *text = '?';
}

/* The EEPROM's first word has a byte for each channel. With no EEPROM it is all ones. */
static void read_modes(struct ctfp_chip *chip, libusb_device_handle *handle)
{
    uint8_t word[2];
    if (!chip->model->mode_bits ||
        libusb_control_transfer(handle, FTDI_DEVICE_IN_REQTYPE, SIO_READ_EEPROM_REQUEST, 0, 0, word,
                                sizeof word, CONTROL_MILLISECONDS) != sizeof word)
        return;
    for (size_t i = 0; i < sizeof word; i++) {
        unsigned bits = (word[0] & word[1]) == 0xff ? 0 : word[i] & chip->model->mode_bits;
        chip->modes[i] = bits == 0 ? CTFP_MODE_UART : bits == 1 ? CTFP_MODE_FIFO : CTFP_MODE_OTHER;
    }
}

/* As Linux names it, "1-2.3". Unlike an address, that outlasts plugging in again. */
static void name_port(struct ctfp_chip *chip)
{
    uint8_t ports[7];
    int count = libusb_get_port_numbers(chip->device, ports, sizeof ports);
    char *port = chip->port;
    snprintf(port, sizeof chip->port, "%u", libusb_get_bus_number(chip->device));
    for (int i = 0; i < count; i++)
        snprintf(port + strlen(port), sizeof chip->port - strlen(port), "%c%u", i ? '.' : '-',
                 ports[i]);
}

static void inspect(struct ctfp_chip *chip, const struct libusb_device_descriptor *descriptor)
{
    chip->model = model_of(descriptor);
    name_port(chip);
    libusb_device_handle *handle;
    chip->access = libusb_open(chip->device, &handle);
    if (chip->access != LIBUSB_SUCCESS)
        return;
    read_string(handle, descriptor->iSerialNumber, chip->serial, sizeof chip->serial);
    read_string(handle, descriptor->iProduct, chip->product, sizeof chip->product);
    read_string(handle, descriptor->iManufacturer, chip->manufacturer, sizeof chip->manufacturer);
    (chip->model->is_ft60x ? ctfp_ft60x_inspect : read_modes)(chip, handle);
    libusb_close(handle);
}

/* By its serial number, if that is its own and a shell would leave it alone. */
static void name_chip(const struct ctfp_chips *chips, struct ctfp_chip *chip)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.";
    bool has_serial = *chip->serial && !chip->serial[strspn(chip->serial, plain)];
    for (const struct ctfp_chip *other = chips->items; other < chips->items + chips->count; other++)
        has_serial &= other == chip || strcmp(other->serial, chip->serial) != 0;
    if (has_serial)
        snprintf(chip->name, sizeof chip->name, "ftdi:%.127s", chip->serial);
    else
        snprintf(chip->name, sizeof chip->name, "usb:%.31s", chip->port);
}

static int by_port(const void *a, const void *b)
{
    return strcmp(((const struct ctfp_chip *)a)->port, ((const struct ctfp_chip *)b)->port);
}

bool ctfp_chips_scan(struct ctfp_chips *chips, libusb_context *usb, struct ctfp_message *error)
{
    *chips = (struct ctfp_chips){0};
    ssize_t count = libusb_get_device_list(usb, &chips->devices);
    if (count < 0)
        return ctfp_fail_usb(error);
    chips->items = calloc((size_t)count + 1, sizeof *chips->items);
    if (!chips->items)
        return ctfp_fail_memory(error);
    for (ssize_t i = 0; i < count; i++) {
        struct libusb_device_descriptor descriptor;
        if (libusb_get_device_descriptor(chips->devices[i], &descriptor) != LIBUSB_SUCCESS ||
            descriptor.idVendor != CTFP_FTDI_VENDOR)
            continue;
        chips->items[chips->count].device = chips->devices[i];
        inspect(&chips->items[chips->count++], &descriptor);
    }
    qsort(chips->items, chips->count, sizeof *chips->items, by_port);
    for (size_t i = 0; i < chips->count; i++)
        name_chip(chips, &chips->items[i]);
    return true;
}

void ctfp_chips_free(struct ctfp_chips *chips)
{
    libusb_free_device_list(chips->devices, true);
    free(chips->items);
    *chips = (struct ctfp_chips){0};
}

static const char *problem_of(const struct ctfp_chip *chip)
{
    if (!chip->model->channels)
        return "libftdi cannot drive this chip";
    if (chip->access == LIBUSB_ERROR_ACCESS)
        return "no permission to open it";
    if (chip->misfit)
        return chip->misfit;
    return chip->access == LIBUSB_SUCCESS ? "" : libusb_strerror(chip->access);
}

static bool has_name(const struct ctfp_chip *chip, const char *device, size_t length)
{
    bool is_port = device && device[0] == 'u';
    const char *own = is_port ? chip->port : chip->serial;
    size_t scheme = strlen(is_port ? "usb:" : "ftdi:");
    return !device || length <= scheme ||
           (strlen(own) == length - scheme && memcmp(own, device + scheme, length - scheme) == 0);
}

/* An FT60x has a link of its own, and no other. */
static bool suits(const struct ctfp_chip *chip, const struct ctfp_capture_options *options)
{
    return (!options->link && !options->baud) ||
           chip->model->is_ft60x == (options->link == CTFP_LINK_FT601);
}

static bool refuse_link(const struct ctfp_chip *chip, struct ctfp_message *error)
{
    if (chip->model->is_ft60x)
        ctfp_fail(error, chip->name, "an %s has only the link ft601", chip->model->name);
    else
        ctfp_fail(error, chip->name, "it is an %s, and this link needs an FT601 or an FT600",
                  chip->model->name);
    return ctfp_hint(error,
                     "leave out --link and --baud to search; 'ctfprobe devices' lists the chips");
}

static void refuse_several(const struct ctfp_chips *chips, const char *device, size_t length,
                           struct ctfp_message *error)
{
    ctfp_fail(error, device,
              device ? "several FTDI devices have this name" : "several FTDI devices are attached");
    ctfp_hint(error, "choose one with -d ('ctfprobe devices' says more):");
    for (size_t i = 0; i < chips->count; i++)
        if (has_name(&chips->items[i], device, length))
            ctfp_hint(error, " %s%s", chips->items[i].name,
                      chips->items[i].access == LIBUSB_ERROR_ACCESS ? " (no permission)" : "");
}

static void refuse_none(const struct ctfp_chips *chips, const char *device,
                        struct ctfp_message *error)
{
    ctfp_fail(error, device, "no %sFTDI device was found", chips->count ? "such " : "");
    for (size_t i = 0; i < chips->count; i++) {
        if (chips->items[i].access == LIBUSB_ERROR_ACCESS) {
            ctfp_hint(error, "it may be %s, which there is no permission to open: %s",
                      chips->items[i].name, udev_cure);
            return;
        }
    }
    ctfp_hint(error, chips->count ? "'ctfprobe devices' lists those that are attached"
                                  : "check the cable, as some carry only power; 'ctfprobe sim "
                                    "--board' tries capture with no hardware");
}

static bool is_usable(const struct ctfp_chip *chip, const struct ctfp_capture_options *options,
                      int channel, struct ctfp_message *error)
{
    if (!suits(chip, options))
        return refuse_link(chip, error);
    if (*problem_of(chip)) {
        ctfp_fail(error, chip->name, "%s", problem_of(chip));
        if (chip->misfit)
            return ctfp_hint(error, "%s", ctfp_ft60x_cure);
        return chip->access == LIBUSB_ERROR_ACCESS && ctfp_hint(error, "%s", udev_cure);
    }
    return channel < (int)chip->model->channels ||
           ctfp_fail(error, chip->name, "an %s has no channel %c", chip->model->name,
                     'A' + channel);
}

const struct ctfp_chip *ctfp_chips_select(const struct ctfp_chips *chips,
                                          const struct ctfp_capture_options *options, int *channel,
                                          struct ctfp_message *error)
{
    const char *device = options->device;
    size_t length = device ? strlen(device) : 0;
    int letter = length > 2 && device[length - 2] == ':' ? (device[length - 1] | 0x20) - 'a' : -1;
    *channel = letter >= 0 && letter < CTFP_MOST_CHANNELS ? letter : -1;
    length -= *channel >= 0 ? 2 : 0;

    /* A board with an FT60x often has another chip for its programmer. */
    const struct ctfp_chip *chosen = NULL;
    size_t matches = 0;
    for (const struct ctfp_chip *chip = chips->items; chip < chips->items + chips->count; chip++) {
        if (has_name(chip, device, length) && (!chosen || suits(chip, options))) {
            chosen = chip;
            matches += suits(chip, options);
        }
    }
    if (!chosen)
        refuse_none(chips, device, error);
    else if (matches > 1)
        refuse_several(chips, device, length, error);
    else if (is_usable(chosen, options, *channel, error))
        return chosen;
    return NULL;
}

static void visit_channels(const struct ctfp_chip *chip, ctfp_device_handler *visit, void *context)
{
    for (unsigned i = 0; i < CTFP_MAX(chip->model->channels, 1); i++) {
        char name[CTFP_CHIP_NAME_SIZE + 2];
        snprintf(name, sizeof name, "%s:%c", chip->name, (char)('A' + i));
        visit(context, &(struct ctfp_device){name, chip->model->name, chip->product,
                                             ctfp_mode_name(chip->modes[i]), problem_of(chip)});
    }
}

bool ctfp_list_devices(ctfp_device_handler *visit, ctfp_message_handler *tell, void *context)
{
    struct ctfp_listener listener = {tell, context};
    struct ctfp_message error;
    struct ctfp_chips chips = {0};
    libusb_context *usb;
    /* A machine with no USB at all has no devices, which is an answer too. */
    if (libusb_init(&usb) != LIBUSB_SUCCESS)
        return true;
    bool good = ctfp_chips_scan(&chips, usb, &error);
    bool is_denied = false, has_misfit = false;
    for (size_t i = 0; i < chips.count; i++) {
        visit_channels(&chips.items[i], visit, context);
        is_denied |= chips.items[i].access == LIBUSB_ERROR_ACCESS;
        has_misfit |= chips.items[i].misfit != NULL;
    }
    if (is_denied)
        ctfp_tell(&listener, CTFP_WARNING, ctfp_whole_file(NULL), udev_cure,
                  "there is no permission to open some of these");
    if (has_misfit)
        ctfp_tell(&listener, CTFP_WARNING, ctfp_whole_file(NULL), ctfp_ft60x_cure,
                  "the configuration of an FT600 or FT601 does not suit the link");
    if (!good && tell)
        tell(context, &error);
    ctfp_chips_free(&chips);
    libusb_exit(usb);
    return good;
}
