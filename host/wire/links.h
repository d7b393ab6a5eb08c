/*
 * The table of links. A row has the kind, its name, whether it has a baud rate, what gen builds for
 * it (gen/link/link.h) and the back end that opens it (capture/link/link.h). Each layer expands the
 * columns that it knows.
 */
#ifndef CTFP_WIRE_LINKS_H
#define CTFP_WIRE_LINKS_H

#include <ctfprobe/link.h>
#include <stdbool.h>

/* clang-format off */
#define CTFP_LINKS(ROW)                                                                      \
    ROW(CTFP_LINK_SYNC_FIFO,  "sync-fifo",  false, ctfp_gen_sync_fifo,  ctfp_device_open)    \
    ROW(CTFP_LINK_ASYNC_FIFO, "async-fifo", false, ctfp_gen_async_fifo, ctfp_device_open)    \
    ROW(CTFP_LINK_UART,       "uart",       true,  ctfp_gen_uart,       ctfp_device_open)    \
    ROW(CTFP_LINK_JTAG,       "jtag",       false, ctfp_gen_jtag,       ctfp_jtag_open)      \
    ROW(CTFP_LINK_AXIS,       "axis",       false, ctfp_gen_axis,       ctfp_transport_open) \
    ROW(CTFP_LINK_FT601,      "ft601",      false, ctfp_gen_ft601,      ctfp_wide_open)      \
    ROW(CTFP_LINK_ETHERNET,   "ethernet",   false, ctfp_gen_ethernet,   ctfp_ethernet_open)
/* clang-format on */

/* False also for what is no kind of link. */
bool ctfp_link_has_baud(enum ctfp_link_kind link);

#endif
