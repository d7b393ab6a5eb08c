/* How a probe is joined to its host: what the generator builds, and what a capture expects. */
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
    CTFP_LINK_JTAG,
    CTFP_LINK_AXIS,  /* an AXI4-Stream, into a transport of your own */
    CTFP_LINK_FT601, /* or an FT600 */
    CTFP_LINK_ETHERNET,
};

/* As --link takes it, such as "sync-fifo". NULL for CTFP_LINK_ANY, and past the last kind. */
const char *ctfp_link_name(enum ctfp_link_kind link);

#ifdef __cplusplus
}
#endif

#endif
