/* The standard descriptors of USB 2.0, section 9.6. */
#include <string.h>

#include "chip.h"

#define WORD(value) (uint8_t)((value)&0xFF), (uint8_t)((value) >> 8)

#define INTERFACE_BYTES (USB_DT_INTERFACE_SIZE + 2 * USB_DT_ENDPOINT_SIZE)
#define US_ENGLISH      0x0409

/* Adds a descriptor, with its length before it. */
#define ADD(out, ...) add(out, (const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]){__VA_ARGS__})

static void add(GByteArray *out, const uint8_t *fields, guint size)
{
    uint8_t length = (uint8_t)(size + 1);
    g_byte_array_append(out, &length, 1);
    g_byte_array_append(out, fields, size);
}

const char *chip_string(const struct chip_setup *setup, unsigned index)
{
    switch (index) {
    case STRING_MANUFACTURER:
        return setup->blank_eeprom ? "FTDI" : setup->manufacturer;
    case STRING_PRODUCT:
        return setup->type->product;
    case STRING_SERIAL:
        return *setup->serial ? setup->serial : NULL;
    default:
        return NULL;
    }
}

void describe_device(const struct chip_setup *setup, GByteArray *out)
{
    bool is_usb3 = setup->type->packet_bytes == USB_PACKET_BYTES;
    ADD(out, USB_DT_DEVICE, WORD(is_usb3 ? 0x0310 : 0x0200), 0, 0, 0, is_usb3 ? 9 : 64,
        WORD(CTFP_FTDI_VENDOR), WORD(setup->type->product_id), WORD(setup->type->release),
        STRING_MANUFACTURER, STRING_PRODUCT, *setup->serial ? STRING_SERIAL : 0, 1);
}

static void describe_endpoint(const struct chip_setup *setup, unsigned address, GByteArray *out)
{
    ADD(out, USB_DT_ENDPOINT, (uint8_t)address, USB_ENDPOINT_XFER_BULK,
        WORD(setup->type->packet_bytes), 0);
}

void describe_configuration(const struct chip_setup *setup, GByteArray *out)
{
    unsigned channels = setup->type->channels;
    ADD(out, USB_DT_CONFIG, WORD(USB_DT_CONFIG_SIZE + channels * INTERFACE_BYTES),
        (uint8_t)channels, 1, 0, USB_CONFIG_ATT_ONE, 250);
    for (unsigned channel = 0; channel < channels; channel++) {
        ADD(out, USB_DT_INTERFACE, (uint8_t)channel, 0, 2, USB_CLASS_VENDOR_SPEC, 0xFF, 0xFF,
            STRING_PRODUCT);
        bool is_ft60x = setup->type->word_bytes;
        describe_endpoint(setup, USB_DIR_IN | (is_ft60x ? channel + 1 : 2 * channel + 1), out);
        describe_endpoint(setup, USB_DIR_OUT | (is_ft60x ? channel + 1 : 2 * channel + 2), out);
    }
}

void describe_string(const struct chip_setup *setup, unsigned index, GByteArray *out)
{
    const char *text = chip_string(setup, index);
    if (index == STRING_LANGUAGES)
        ADD(out, USB_DT_STRING, WORD(US_ENGLISH));
    if (!text)
        return;
    const uint8_t head[] = {(uint8_t)(2 + 2 * strlen(text)), USB_DT_STRING};
    g_byte_array_append(out, head, sizeof head);
    for (; *text; text++)
        g_byte_array_append(out, (const uint8_t[]){(uint8_t)*text, 0}, 2);
}
