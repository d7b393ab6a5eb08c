#include "ft60x.h"

#include <string.h>

#include "say.h"

#define PRODUCT "FTDI SuperSpeed-FIFO Bridge"

const struct chip_type ft601 = {"ft601", PRODUCT, 0x601F, 0, 2, 8192, 1024, .word_bytes = 4};
const struct chip_type ft601_on_usb2 = {"ft601-usb2", PRODUCT, 0x601F,         0, 2,
                                        8192,         512,     .word_bytes = 4};
const struct chip_type ft600 = {"ft600", PRODUCT, 0x601E, 0, 2, 8192, 1024, .word_bytes = 2};

#define CONFIGURATION_REQUEST 0xCF
#define REQUEST_BYTES         20
#define DATA_TO_HOST          0x82

/* FT_60XCONFIGURATION of FTDI's D3XX. The strings are left empty. */
struct configuration {
    uint16_t vendor, product;
    uint8_t strings[128];
    uint8_t interval, power_attributes;
    uint16_t power;
    uint8_t reserved, clock, fifo_mode, channels;
    uint16_t features;
    uint8_t battery_pins, memory;
    uint32_t msio_pins, gpio_pins;
};

enum {
    FIFO_MODE_245,
    FIFO_MODE_600
};
enum {
    CHANNELS_4,
    CHANNELS_2,
    CHANNELS_1
};
enum {
    COMMAND_END,
    COMMAND_READ_ONCE,
    COMMAND_STREAM
};

#define FEATURE_IGNORE_UNDERRUN 0x0002

/* From the factory it is in 600 mode. `fifo` says that it has all that the link needs. */
void ft60x_init(struct chip *chip)
{
    const struct chip_setup *setup = &chip->setup;
    struct channel *channel = &chip->channels[FT60X_DATA];
    channel->is_ft60x = true;
    channel->fifo_in_eeprom = !setup->blank_eeprom;
    channel->ignores_underrun = setup->fifo[FT60X_DATA] && !setup->blank_eeprom;
}

int ft60x_control(struct chip *chip, const struct usb_ctrlrequest *request, uint8_t *data)
{
    const struct channel *channel = &chip->channels[FT60X_DATA];
    const struct configuration configuration = {
        .vendor = GUINT16_TO_LE(CTFP_FTDI_VENDOR),
        .product = GUINT16_TO_LE(chip->setup.type->product_id),
        .fifo_mode = channel->fifo_in_eeprom ? FIFO_MODE_245 : FIFO_MODE_600,
        .channels = channel->fifo_in_eeprom ? CHANNELS_1 : CHANNELS_4,
        .features = GUINT16_TO_LE(channel->ignores_underrun ? FEATURE_IGNORE_UNDERRUN : 0)};
    if (request->bRequest != CONFIGURATION_REQUEST || request->wLength != sizeof configuration ||
        chip->setup.stubborn)
        return -1;
    if (request->bRequestType & USB_DIR_IN && request->wValue == 1)
        memcpy(data, &configuration, sizeof configuration);
    else
        chip->eeprom_written = true;
    return sizeof configuration;
}

/* Nothing says that the chip keeps what it holds when a session is ended, so here it does not. */
static void follow(struct channel *channel, const uint8_t request[REQUEST_BYTES])
{
    uint8_t endpoint = request[4], command = request[5];
    bool has_length = request[8] | request[9] | request[10] | request[11];
    channel->disturbed = true;
    if (endpoint == DATA_TO_HOST && command == COMMAND_STREAM && has_length) {
        channel->has_session = true;
    } else if (endpoint == DATA_TO_HOST && command == COMMAND_END) {
        channel->has_session = channel->ends_transfer = false;
        channel->to_host.level = 0;
    } else {
        say("warning: the chip's model ignores command %u for endpoint 0x%02x", command, endpoint);
    }
}

void ft60x_follow_requests(struct chip *chip)
{
    uint8_t request[REQUEST_BYTES];
    while (buffer_take(&chip->channels[FT60X_SESSIONS].from_host, request, sizeof request) ==
           sizeof request)
        follow(&chip->channels[FT60X_DATA], request);
}
