#include <ctfprobe/link.h>
#include <stddef.h>

#include "base/compiler.h"

const char *ctfp_link_name(enum ctfp_link_kind link)
{
    static const char *const names[] = {
        [CTFP_LINK_SYNC_FIFO] = "sync-fifo",
        [CTFP_LINK_ASYNC_FIFO] = "async-fifo",
        [CTFP_LINK_UART] = "uart",
    };
    return (size_t)link < CTFP_COUNT(names) ? names[link] : NULL;
}
