/*
 * A file's sparse index: checkpoints along each range in which one stream's packets follow straight
 * on from each other. Between two of them, a reader can leap without a look at the packets.
 */
#ifndef CTFP_FRAMING_INDEX_H
#define CTFP_FRAMING_INDEX_H

#include "framing/history.h"

enum {
    CTFP_WORTH_STORED_INDEX = 4 << 20 /* bytes of a stream */
};

struct ctfp_checkpoint {
    uint64_t offset;
    uint64_t packets; /* of its range, before it: 0 starts one */
    uint64_t begin;   /* in cycles */
    uint64_t losses;  /* how many of those packets, and this one, tell of dropped events */
};

struct ctfp_index {
    struct ctfp_buffer checkpoints;
    _Atomic bool is_complete;      /* one thread may build it while the cursors of others read */
    struct ctfp_checkpoint latest; /* of the packet that was added last */
    uint64_t end;                  /* of that packet */
};

static inline size_t ctfp_checkpoint_count(const struct ctfp_index *index)
{
    return CTFP_ITEM_COUNT(index->checkpoints, struct ctfp_checkpoint);
}

static inline const struct ctfp_checkpoint *ctfp_checkpoint_at(const struct ctfp_index *index,
                                                               size_t at)
{
    return CTFP_ITEMS(index->checkpoints, const struct ctfp_checkpoint) + at;
}

/* The first that is not before `offset`; or the count. */
size_t ctfp_index_find(const struct ctfp_index *index, uint64_t offset);

/* A packet, and how it stands to the one that was added before it. */
struct ctfp_indexed_packet {
    uint64_t offset, size, begin;
    bool goes_straight_on, has_loss;
};

/* One that it has is passed over. If memory is short, the index only has fewer checkpoints. */
void ctfp_index_add(struct ctfp_index *index, struct ctfp_indexed_packet packet);

/*
 * The index of a stream's file is the hidden file .NAME.index beside it. It holds only while the
 * stream has the size that it records, and the same time of modification as itself. One that cannot
 * be written or is no good is done without.
 */
void ctfp_index_store(const struct ctfp_index *index, const char *stream_path);
void ctfp_index_load(struct ctfp_index *index, const char *stream_path);

bool ctfp_is_index_name(const char *name);

#endif
