/* The FTDI chips that are attached, and the names that select them. */
#ifndef CTFP_CAPTURE_FTDI_CHIPS_H
#define CTFP_CAPTURE_FTDI_CHIPS_H

#include <ftdi.h>
#include <libusb.h>

#include "capture/link/link.h"

enum {
    CTFP_CHANNEL_B = 1,
    CTFP_MOST_CHANNELS = 4,
    CTFP_CHIP_NAME_SIZE = 144,
};

/* What the EEPROM makes of a channel. */
enum ctfp_channel_mode {
    CTFP_MODE_UNKNOWN,
    CTFP_MODE_UART,
    CTFP_MODE_FIFO,
    CTFP_MODE_600, /* an FT60x's, with several channels on one bus */
    CTFP_MODE_OTHER,
};

enum ctfp_fifos {
    CTFP_FIFOS_NONE,
    CTFP_FIFOS_ASYNC,
    CTFP_FIFOS_BOTH,
};

struct ctfp_chip_model {
    const char *name;
    unsigned release;  /* bcdDevice */
    unsigned channels; /* 0 if it cannot be used */
    uint8_t mode_bits; /* of a channel's byte in the EEPROM; 0 if it has none that is known */
    enum ctfp_fifos fifos;
    enum ftdi_chip_type type; /* the nearest that libftdi 1.5 knows */
    bool is_ft60x;            /* which it does not know at all */
};

struct ctfp_chip {
    libusb_device *device;
    const struct ctfp_chip_model *model;
    int access; /* what libusb_open() gave */
    char port[32];
    char serial[128], product[128], manufacturer[128];
    char name[CTFP_CHIP_NAME_SIZE]; /* selects this chip and no other */
    enum ctfp_channel_mode modes[CTFP_MOST_CHANNELS];
    const char *misfit; /* why an FT60x's configuration will not do, or NULL */
};

struct ctfp_chips {
    libusb_device **devices;
    struct ctfp_chip *items;
    size_t count;
};

/* A chip that cannot be opened is listed too. Free the list either way. */
bool ctfp_chips_scan(struct ctfp_chips *chips, libusb_context *usb, struct ctfp_message *error);
void ctfp_chips_free(struct ctfp_chips *chips);

/* By the options' device and link. `*channel` is -1 if they name none. NULL sets `error`. */
const struct ctfp_chip *ctfp_chips_select(const struct ctfp_chips *chips,
                                          const struct ctfp_capture_options *options, int *channel,
                                          struct ctfp_message *error);

/* Whether the channel may be the one that programs the board. */
bool ctfp_may_program(const struct ctfp_chip *chip, int channel);

const char *ctfp_mode_name(enum ctfp_channel_mode mode);

/* Errors, which return false. `result` is libusb's. */
bool ctfp_fail_usb(struct ctfp_message *error);
bool ctfp_fail_claim(const struct ctfp_chip *chip, const char *name, int result,
                     struct ctfp_message *error);
bool ctfp_fail_settings(const char *name, struct ctfp_message *error);

#endif
