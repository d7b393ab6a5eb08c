#include "output/out.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

void ctfp_out_start(struct ctfp_out *out, unsigned flags, ctfp_write_handler *write, void *context)
{
    out->at = out->start = out->bytes;
    out->limit = out->bytes + CTFP_OUT_BYTES;
    out->kept = NULL;
    out->flags = flags;
    out->error = 0;
    out->written = 0;
    out->write = write;
    out->context = context;
}

void ctfp_out_start_keeping(struct ctfp_out *out, unsigned flags, struct ctfp_buffer *kept)
{
    ctfp_out_start(out, flags, NULL, NULL);
    out->kept = kept;
    ctfp_out_flush(out);
}

static void write_bytes(struct ctfp_out *out, const char *bytes, size_t size)
{
    if (size && !out->error && !out->write(out->context, bytes, size))
        out->error = errno ? errno : EIO;
    out->written += size;
}

/* Others may then change a buffer that it keeps, so it has no room there until it asks again. */
void ctfp_out_flush(struct ctfp_out *out)
{
    size_t size = (size_t)(out->at - out->start);
    out->at = out->start = out->bytes;
    if (out->kept) {
        out->kept->size += out->error ? 0 : size;
        out->limit = out->at;
    } else {
        write_bytes(out, out->bytes, size);
    }
}

void ctfp_out_make_room(struct ctfp_out *out)
{
    if (out->kept) {
        ctfp_out_flush(out);
        if (ctfp_buffer_reserve(out->kept, sizeof out->bytes))
            out->at = out->start = (char *)out->kept->data + out->kept->size;
        else
            out->error = ENOMEM;
        out->limit = out->start + CTFP_OUT_BYTES;
        return;
    }
    size_t size = (size_t)(out->at - out->bytes), rest = (out->written + size) % CTFP_OUT_BYTES;
    write_bytes(out, out->bytes, size - rest);
    out->at = (char *)memmove(out->bytes, out->at - rest, rest) + rest;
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
        size_t piece = CTFP_MIN(size, (size_t)(out->limit + CTFP_OUT_ROOM - at));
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
