/* A network of the board's own, which has one TAP device and no way out. */
#ifndef CTFP_BOARD_NAMESPACE_H
#define CTFP_BOARD_NAMESPACE_H

#include <stdbool.h>

/* Each says why if it fails. */

/* Moves this process, and so the command, into it. There must be no other thread yet. */
bool namespace_enter(void);

/* Makes the device, with that address in a network of 256. Returns its descriptor, or -1. */
int namespace_open_tap(const char *address);

#endif
