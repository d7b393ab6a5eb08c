/*
 * What an FT600 or FT601 has in place of the other chips' requests: a configuration, and sessions.
 * Its two interfaces are taken for channels: the first carries requests, and the second is wired.
 */
#ifndef CTFP_BOARD_FT60X_H
#define CTFP_BOARD_FT60X_H

#include "chip.h"

#define FT60X_SESSIONS 0
#define FT60X_DATA     1

extern const struct chip_type ft601, ft601_on_usb2, ft600;

/* For a chip that chip_init() has begun. */
void ft60x_init(struct chip *chip);

/* As chip_control(), for a vendor's request. */
int ft60x_control(struct chip *chip, const struct usb_ctrlrequest *request, uint8_t *data);

/* Acts on the requests that the host has written. */
void ft60x_follow_requests(struct chip *chip);

#endif
