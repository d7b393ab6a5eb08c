/* An FTDI chip: its descriptors, its EEPROM and its control requests. */
#ifndef CTFP_BOARD_CHIP_H
#define CTFP_BOARD_CHIP_H

#include <glib.h>
#include <linux/usb/ch9.h>

#include "channel.h"
#include "wire/baud.h"

#define MOST_CHANNELS  2
#define EEPROM_BYTES   256
#define LONGEST_STRING 16

struct chip_type {
    const char *name;
    const char *product;
    uint16_t product_id;
    uint16_t release; /* by which libftdi knows the type */
    unsigned channels;
    size_t buffer_bytes;
    size_t packet_bytes; /* 64 at full speed, 512 at high speed, and 1,024 on USB 3 */
    uint8_t vcp_flag;    /* in a channel's byte of the EEPROM */
    uint8_t strings_at;  /* in the EEPROM */
    unsigned word_bytes; /* of an FT60x's bus; 0 for the others */
};

extern const struct chip_type ft232h;
extern const struct chip_type ft2232h;
extern const struct chip_type ft2232d;

/* How a chip was made and programmed. */
struct chip_setup {
    const struct chip_type *type;
    const char *manufacturer;
    const char *serial; /* empty for none */
    bool fifo[MOST_CHANNELS];
    bool blank_eeprom; /* which overrides the two above */
    bool mute;         /* it fails requests for its strings */
    bool stubborn;     /* it fails requests to a channel */
};

enum string_index {
    STRING_LANGUAGES,
    STRING_MANUFACTURER,
    STRING_PRODUCT,
    STRING_SERIAL,
    STRINGS,
};

struct chip {
    struct chip_setup setup;
    uint8_t eeprom[EEPROM_BYTES];
    bool eeprom_written;
    struct channel channels[MOST_CHANNELS];
};

void chip_init(struct chip *chip, const struct chip_setup *setup);

/* Returns how many bytes of `data` it has filled, or -1 to stall. The request is in host order. */
int chip_control(struct chip *chip, const struct usb_ctrlrequest *request, uint8_t *data);

/* descriptors.c. A string that the chip lacks is NULL, and adds nothing. */
const char *chip_string(const struct chip_setup *setup, unsigned index);
void describe_device(const struct chip_setup *setup, GByteArray *out);
void describe_configuration(const struct chip_setup *setup, GByteArray *out);
void describe_string(const struct chip_setup *setup, unsigned index, GByteArray *out);

/* eeprom.c */
void eeprom_build(const struct chip_setup *setup, uint8_t eeprom[EEPROM_BYTES]);

#endif
