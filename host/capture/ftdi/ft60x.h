/* The FT600 and FT601, which libftdi does not know. */
#ifndef CTFP_CAPTURE_FTDI_FT60X_H
#define CTFP_CAPTURE_FTDI_FT60X_H

#include "capture/ftdi/chips.h"

/* How to give a chip the configuration that the link needs. */
extern const char ctfp_ft60x_cure[];

/* Reads the chip's configuration, for its mode and any misfit. */
void ctfp_ft60x_inspect(struct ctfp_chip *chip, libusb_device_handle *handle);

ctfp_link_opener ctfp_ft60x_open;

#endif
