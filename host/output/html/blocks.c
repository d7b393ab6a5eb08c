#include "output/html/blocks.h"

/* Takes one to three bytes. */
static char *put_group(char *at, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t group = 0;
    for (size_t i = 0; i < 3; i++)
        group = group << 8 | (i < size ? bytes[i] : 0);
    memset(at, '=', 4);
    for (size_t i = 0; i <= size; i++)
        at[i] = digits[group >> (18 - 6 * i) & 63];
    return at + 4;
}

static bool write_block(void *context, const char *data, size_t size)
{
    struct ctfp_html_blocks *blocks = context;
    struct ctfp_out *file = blocks->file;
    const uint8_t *bytes = (const uint8_t *)data;
    ctfp_out_text(file, "<script type=\"application/x-ctfprobe\">");
    for (size_t at = 0; at < size; at += 3)
        file->at = put_group(ctfp_out_room(file), bytes + at, size - at < 3 ? size - at : 3);
    ctfp_out_text(file, "</script>\n");
    blocks->flushed += size;
    return true; /* `file` remembers its own failure */
}

void ctfp_html_blocks_start(struct ctfp_html_blocks *blocks, struct ctfp_out *file)
{
    blocks->file = file;
    ctfp_out_start(&blocks->records, 0, write_block, blocks);
}
