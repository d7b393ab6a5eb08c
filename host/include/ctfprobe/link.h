/* How a probe is wired to an FTDI chip: what the generator builds, and what a capture expects. */
#ifndef CTFPROBE_LINK_H
#define CTFPROBE_LINK_H

#ifdef __cplusplus
extern "C" {
#endif

enum ctfp_link_kind {
    CTFP_LINK_ANY, /* a generated probe has a plain byte stream; a capture tries each */
    CTFP_LINK_SYNC_FIFO,
    CTFP_LINK_ASYNC_FIFO,
    CTFP_LINK_UART,
};

/* "sync-fifo", "async-fifo" or "uart". NULL for any other value. */
const char *ctfp_link_name(enum ctfp_link_kind link);

#ifdef __cplusplus
}
#endif

#endif
