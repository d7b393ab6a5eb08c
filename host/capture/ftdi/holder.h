/* Taking a channel from the kernel's driver hangs up whoever has its serial port open. */
#ifndef CTFP_CAPTURE_FTDI_HOLDER_H
#define CTFP_CAPTURE_FTDI_HOLDER_H

#include <stdbool.h>

struct ctfp_holder {
    char port[512];
    long process;
};

/*
 * `interface` is the channel's folder in sysfs, and `nodes` is "/dev". False if it has no serial
 * port, or no process that this user may look into has it open.
 */
bool ctfp_find_holder(const char *interface, const char *nodes, struct ctfp_holder *holder);

#endif
