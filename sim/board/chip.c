#include "chip.h"

#include <string.h>

#include "ft60x.h"

#define STALL (-1)

const struct chip_type ft232h = {
    "ft232h", "Single RS232-HS", 0x6014, 0x0900, 1, 1024, 512, 0x10, 0xA0, 0};
const struct chip_type ft2232h = {
    "ft2232h", "Dual RS232-HS", 0x6010, 0x0700, 2, 4096, 512, 0x08, 0x9A, 0};
const struct chip_type ft2232d = {"ft2232d", "Dual RS232", 0x6010, 0x0500, 2,
                                  384,       64,           0x08,   0x96,   0};

enum vendor_request {
    RESET = 0x00,
    SET_MODEM_LINES = 0x01,
    SET_FLOW_CONTROL = 0x02,
    SET_BAUD_RATE = 0x03,
    SET_FRAME = 0x04,
    GET_STATUS = 0x05,
    SET_EVENT_CHARACTER = 0x06,
    SET_ERROR_CHARACTER = 0x07,
    SET_LATENCY = 0x09,
    GET_LATENCY = 0x0A,
    SET_BIT_MODE = 0x0B,
    READ_EEPROM = 0x90,
    WRITE_EEPROM = 0x91,
    ERASE_EEPROM = 0x92,
};

enum reset_kind {
    RESET_ALL,
    PURGE_FROM_HOST,
    PURGE_TO_HOST,
};

#define RTS_LEVEL  0x0002
#define RTS_CHOSEN 0x0200

void chip_init(struct chip *chip, const struct chip_setup *setup)
{
    *chip = (struct chip){.setup = *setup};
    if (setup->blank_eeprom)
        chip->setup.serial = "";
    for (unsigned i = 0; i < setup->type->channels; i++)
        channel_init(&chip->channels[i], setup->type->buffer_bytes, setup->type->packet_bytes,
                     setup->fifo[i] && !setup->blank_eeprom, i == 0);
    if (setup->type->word_bytes)
        ft60x_init(chip);
    else
        eeprom_build(setup, chip->eeprom);
}

static int answer(const struct usb_ctrlrequest *request, uint8_t *data, const uint8_t *bytes,
                  size_t size)
{
    size = MIN(size, request->wLength);
    memcpy(data, bytes, size);
    return (int)size;
}

static int get_descriptor(const struct chip_setup *setup, const struct usb_ctrlrequest *request,
                          uint8_t *data)
{
    g_autoptr(GByteArray) descriptor = g_byte_array_new();
    unsigned type = request->wValue >> 8;
    if (type == USB_DT_DEVICE)
        describe_device(setup, descriptor);
    else if (type == USB_DT_CONFIG)
        describe_configuration(setup, descriptor);
    else if (type == USB_DT_STRING && !setup->mute)
        describe_string(setup, request->wValue & 0xFF, descriptor);
    return descriptor->len > 0 ? answer(request, data, descriptor->data, descriptor->len) : STALL;
}

static int standard_request(const struct chip *chip, const struct usb_ctrlrequest *request,
                            uint8_t *data)
{
    switch (request->bRequest) {
    case USB_REQ_GET_DESCRIPTOR:
        return get_descriptor(&chip->setup, request, data);
    case USB_REQ_GET_STATUS:
        return answer(request, data, (const uint8_t[]){0, 0}, 2);
    case USB_REQ_GET_CONFIGURATION:
        return answer(request, data, (const uint8_t[]){1}, 1);
    default:
        return STALL;
    }
}

/* A divisor has 14 whole bits, 3 that encode eighths, and one for the 12 MHz base. */
static uint32_t decode_baud(const struct usb_ctrlrequest *request)
{
    static const unsigned eighths_of[] = {0, 4, 2, 1, 3, 5, 6, 7};
    unsigned whole = request->wValue & 0x3FFF;
    unsigned fraction = (request->wValue >> 14) | (request->wIndex >> 6 & 4);
    unsigned eighths = 8 * whole + eighths_of[fraction];
    if (whole < 2)
        eighths = whole == 0 ? 8 : 12;
    uint32_t base = request->wIndex & 0x200 ? 12000000 : 3000000;
    return (8 * base + eighths / 2) / eighths;
}

static int reset(struct channel *channel, unsigned kind)
{
    if (kind == RESET_ALL)
        channel_reset(channel);
    else if (kind == PURGE_FROM_HOST)
        channel->from_host.level = 0;
    else if (kind == PURGE_TO_HOST)
        channel->to_host.level = 0;
    else
        return STALL;
    return 0;
}

static int channel_request(struct channel *channel, const struct usb_ctrlrequest *request,
                           uint8_t *data)
{
    uint8_t low_byte = (uint8_t)request->wValue;
    channel->disturbed = channel->touched = true;
    switch (request->bRequest) {
    case RESET:
        return reset(channel, request->wValue);
    case SET_MODEM_LINES:
        if (request->wValue & RTS_CHOSEN)
            channel->rts = request->wValue & RTS_LEVEL;
        return 0;
    case SET_FLOW_CONTROL:
        channel->flow_control = (uint8_t)(request->wIndex >> 8);
        return 0;
    case SET_BAUD_RATE:
        channel->baud = decode_baud(request);
        return 0;
    case SET_FRAME: /* the pins always speak 8N1 */
    case SET_EVENT_CHARACTER:
    case SET_ERROR_CHARACTER:
        return 0;
    case GET_STATUS: {
        uint8_t status[STATUS_BYTES];
        channel_status(channel, status);
        return answer(request, data, status, sizeof status);
    }
    case SET_LATENCY:
        if (low_byte == 0)
            return STALL;
        channel->latency_ms = low_byte;
        channel->least_latency_ms = MIN(channel->least_latency_ms, low_byte);
        return 0;
    case GET_LATENCY:
        return answer(request, data, &channel->latency_ms, 1);
    case SET_BIT_MODE:
        channel->bit_mode = (uint8_t)(request->wValue >> 8);
        return 0;
    default:
        return STALL;
    }
}

/* A real chip, too, goes on as it was until it is plugged in again. */
static int eeprom_request(struct chip *chip, const struct usb_ctrlrequest *request, uint8_t *data)
{
    uint8_t *word = chip->eeprom + 2 * request->wIndex % EEPROM_BYTES;
    if (request->bRequest == READ_EEPROM)
        return answer(request, data, word, 2);
    chip->eeprom_written = true;
    if (request->bRequest == ERASE_EEPROM) {
        memset(chip->eeprom, 0xFF, EEPROM_BYTES);
    } else {
        word[0] = (uint8_t)request->wValue;
        word[1] = (uint8_t)(request->wValue >> 8);
    }
    return 0;
}

int chip_control(struct chip *chip, const struct usb_ctrlrequest *request, uint8_t *data)
{
    unsigned type = request->bRequestType & USB_TYPE_MASK;
    if (type == USB_TYPE_STANDARD)
        return standard_request(chip, request, data);
    if (type != USB_TYPE_VENDOR)
        return STALL;
    if (chip->setup.type->word_bytes)
        return ft60x_control(chip, request, data);
    if (request->bRequest >= READ_EEPROM && request->bRequest <= ERASE_EEPROM)
        return eeprom_request(chip, request, data);

    /* Channels count from 1 here, and 0 means A too. */
    unsigned number = MAX(request->wIndex & 0xFF, 1);
    if (number > chip->setup.type->channels || chip->setup.stubborn)
        return STALL;
    int result = channel_request(&chip->channels[number - 1], request, data);
    chip->channels[1].touched |= channel_mode(chip->channels) == MODE_SYNC_FIFO;
    return result;
}
