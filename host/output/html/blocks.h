/*
 * Records reach the file as base64, a block to an element. That alphabet cannot end an element or
 * start a comment, so nothing in a trace can.
 */
#ifndef CTFP_OUTPUT_HTML_BLOCKS_H
#define CTFP_OUTPUT_HTML_BLOCKS_H

#include "output/out.h"

struct ctfp_html_blocks {
    struct ctfp_out records; /* write here */
    struct ctfp_out *file;
    uint64_t flushed; /* bytes of records */
};

void ctfp_html_blocks_start(struct ctfp_html_blocks *blocks, struct ctfp_out *file);

static inline uint64_t ctfp_html_blocks_size(const struct ctfp_html_blocks *blocks)
{
    return blocks->flushed + (uint64_t)(blocks->records.at - blocks->records.bytes);
}

#endif
