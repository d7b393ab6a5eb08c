/* Cuts what a probe sends into packets, replies and junk. It needs no metadata, and does no I/O. */
#ifndef CTFP_CAPTURE_SLICER_H
#define CTFP_CAPTURE_SLICER_H

#include "base/buffer.h"
#include "capture/packet.h"

enum ctfp_piece_kind {
    CTFP_PIECE_PACKET,
    CTFP_PIECE_REPLY,
    CTFP_PIECE_JUNK,
};

/* The bytes may be changed, and last until the slicer gets more. */
struct ctfp_piece {
    enum ctfp_piece_kind kind;
    unsigned epoch, began; /* not the slicer's to set: see watch.h */
    bool is_stray;         /* likewise: junk that is a good packet out of turn */
    uint8_t *bytes;
    size_t size;
};

/* What is known of the bytes to come. */
enum ctfp_outlook {
    CTFP_MORE_SOON,
    CTFP_PAUSED, /* so a packet that is not complete may have been cut short */
    CTFP_NO_MORE,
};

struct ctfp_slicer {
    struct ctfp_buffer input;
    size_t taken;
    bool skips_padding; /* the zeros that a wide link leaves after a packet are no junk */
    size_t padding;     /* so many have been skipped since the last packet */
};

/* False if it needs more input, and has then made room for it. */
bool ctfp_slice(struct ctfp_slicer *slicer, enum ctfp_outlook outlook, struct ctfp_piece *piece);

/* The first place from `at` on that holds the magic number, or as much of it as fits; or `size`. */
size_t ctfp_find_magic(const uint8_t *bytes, size_t at, size_t size);

#endif
