/* What a channel's pins speak. */
#ifndef CTFP_BOARD_LINK_H
#define CTFP_BOARD_LINK_H

enum link {
    LINK_SYNC_FIFO,
    LINK_ASYNC_FIFO,
    LINK_UART,
    LINK_NONE,
};

#endif
