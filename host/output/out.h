/*
 * Buffered output that formats write into directly.
 *
 * After ctfp_out_room(), CTFP_OUT_ROOM bytes may be written with no check. A failed write is
 * remembered, and what follows it is dropped, so formats need not look.
 */
#ifndef CTFP_OUTPUT_OUT_H
#define CTFP_OUTPUT_OUT_H

#include <ctfprobe/printer.h>

#include "base/bits.h"
#include "base/buffer.h"

enum {
    CTFP_OUT_BYTES = 64 * 1024,
    CTFP_OUT_ROOM = 512
};

struct ctfp_out {
    char *at;
    char *start, *limit; /* of what has not been flushed; in `bytes`, or else in `kept` */
    struct ctfp_buffer *kept;
    unsigned flags; /* enum ctfp_print_flag */
    int error;      /* errno, or 0 */
    ctfp_write_handler *write;
    void *context;
    size_t written; /* only its low bits count */
    char bytes[CTFP_OUT_BYTES + CTFP_OUT_ROOM];
};

void ctfp_out_start(struct ctfp_out *out, unsigned flags, ctfp_write_handler *write, void *context);

/* It writes straight into the buffer, whose size a flush brings up to date. */
void ctfp_out_start_keeping(struct ctfp_out *out, unsigned flags, struct ctfp_buffer *kept);
void ctfp_out_flush(struct ctfp_out *out);

/* Flushes up to a multiple of CTFP_OUT_BYTES, since a file takes whole pages far faster. */
void ctfp_out_make_room(struct ctfp_out *out);

/* Flushes, and then writes these bytes without a copy. */
void ctfp_out_pass_on(struct ctfp_out *out, const char *bytes, size_t size);

/* For loops that keep `at` in a variable of their own, and put it back at the end. */
CTFP_INLINE char *ctfp_out_room_at(struct ctfp_out *out, char *at)
{
    if (CTFP_UNLIKELY(at >= out->limit)) {
        out->at = at;
        ctfp_out_make_room(out);
        return out->at;
    }
    return at;
}

CTFP_INLINE char *ctfp_out_room(struct ctfp_out *out)
{
    return out->at = ctfp_out_room_at(out, out->at);
}

/* These make their own room. */
void ctfp_out_bytes(struct ctfp_out *out, const char *bytes, size_t size);

/* Up to CTFP_OUT_ROOM bytes. For what is printed once, and not for each event. */
void ctfp_out_print(struct ctfp_out *out, const char *format, ...) CTFP_PRINTF(2, 3);

/* With control characters and bad UTF-8 as \xNN. */
void ctfp_out_printable(struct ctfp_out *out, const char *text, size_t size);

static inline void ctfp_out_text(struct ctfp_out *out, const char *text)
{
    ctfp_out_bytes(out, text, strlen(text));
}

/* Copies a string literal, with no check. */
#define CTFP_PUT(at, literal)                                                                      \
    ((char *)memcpy(at, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

#endif
