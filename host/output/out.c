#include "output/out.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

void ctfp_out_start(struct ctfp_out *out, unsigned flags, ctfp_write_handler *write, void *context)
{
    out->at = out->bytes;
    out->flags = flags;
    out->error = 0;
    out->written = 0;
    out->write = write;
    out->context = context;
}

static void write_bytes(struct ctfp_out *out, const char *bytes, size_t size)
{
    if (size && !out->error && !out->write(out->context, bytes, size))
        out->error = errno ? errno : EIO;
    out->written += size;
}

void ctfp_out_flush(struct ctfp_out *out)
{
    size_t size = (size_t)(out->at - out->bytes);
    out->at = out->bytes;
    write_bytes(out, out->bytes, size);
}

void ctfp_out_make_room(struct ctfp_out *out)
{
    size_t size = (size_t)(out->at - out->bytes), kept = (out->written + size) % CTFP_OUT_BYTES;
    write_bytes(out, out->bytes, size - kept);
    out->at = (char *)memmove(out->bytes, out->at - kept, kept) + kept;
}

void ctfp_out_pass_on(struct ctfp_out *out, const char *bytes, size_t size)
{
    ctfp_out_flush(out);
    write_bytes(out, bytes, size);
}

void ctfp_out_bytes(struct ctfp_out *out, const char *bytes, size_t size)
{
    while (size) {
        char *at = ctfp_out_room(out);
        size_t piece = CTFP_MIN(size, (size_t)(out->bytes + sizeof out->bytes - at));
        out->at = (char *)memcpy(at, bytes, piece) + piece;
        bytes += piece;
        size -= piece;
    }
}

void ctfp_out_print(struct ctfp_out *out, const char *format, ...)
{
    char *at = ctfp_out_room(out);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(at, CTFP_OUT_ROOM, format, arguments);
    va_end(arguments);
    out->at += strlen(at);
}

void ctfp_out_printable(struct ctfp_out *out, const char *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        uint32_t code;
        size_t length = CTFP_MAX(ctfp_utf8_read(text + at, size - at, &code), 1);
        char *room = ctfp_out_room(out);
        ctfp_copy_printable(room, CTFP_OUT_ROOM, text + at, length);
        out->at += strlen(room);
        at += length;
    }
}
