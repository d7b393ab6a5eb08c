/*
 * Which of a file's streams are interleaved closely enough to be merged in one pass. To reach such
 * a stream's next packet, a reader has to hold only a few MiB of the others.
 */
#ifndef CTFP_FRAMING_INTERLEAVING_H
#define CTFP_FRAMING_INTERLEAVING_H

#include "framing/history.h"

enum {
    CTFP_MOST_INTERLEAVED = 64,
    CTFP_INTERLEAVED_BYTES = 8 << 20, /* of queued packets, which is always enough for them */
};

struct ctfp_interleaving {
    /* The file goes by in windows. These are the latest ends up to now, and up to the last two. */
    uint64_t latest_end, window_ends[2];
    uint64_t window_bytes, windows;
    size_t count;
    struct ctfp_interleaved_stream {
        struct ctfp_stream_key key;
        uint64_t begin; /* of its latest packet */
        bool is_apart;
    } streams[CTFP_MOST_INTERLEAVED];
    bool is_unknown;
};

/* Every packet's header, in the file's order. */
void ctfp_interleaving_add(struct ctfp_interleaving *interleaving,
                           const struct ctfp_header *header);

/* After the last. */
bool ctfp_is_closely_interleaved(const struct ctfp_interleaving *interleaving,
                                 struct ctfp_stream_key key);

#endif
