#include "output/out.h"

#include <errno.h>

void ctfp_out_flush(struct ctfp_out *out)
{
    size_t size = (size_t)(out->at - out->bytes);
    out->at = out->bytes;
    if (size && !out->error && !out->write(out->context, out->bytes, size))
        out->error = errno ? errno : EIO;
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
