/*
 * Quick framing. A chunk is a part of a file in which nothing happens: each packet is whole, and
 * follows straight on from the one before. The framer would report nothing of such packets,
 * whatever came before them, so any thread can find them.
 */
#ifndef CTFP_FRAMING_CHUNK_H
#define CTFP_FRAMING_CHUNK_H

#include "decode/packed.h"
#include "framing/framer.h"
#include "query/span.h"

enum {
    CTFP_CHUNK_STREAMS = 8 /* one more ends it */
};

struct ctfp_chunk {
    const struct ctfp_source *file; /* to read on in, out of turn; NULL if `bytes` must do */
    struct ctfp_stream_key key;     /* the stream whose events are wanted */
    struct ctfp_span span;          /* they must all lie in it */
    uint64_t from, until;           /* between which its packets start */
    struct ctfp_buffer bytes;       /* from `from` on */

    uint64_t start, end;        /* equal if it has no packets */
    struct ctfp_buffer packets; /* a struct ctfp_content for each of that stream's */
    struct ctfp_stream_key latest;
    uint64_t largest_packet;
    size_t stream_count;
    struct ctfp_packet_range streams[CTFP_CHUNK_STREAMS];
};

/* Whether a stream's packets can be found and decoded with no knowledge of those before. */
bool ctfp_has_chunks(const struct ctfp_stream_class *stream);

/* It ends before anything unusual, a lack of memory included, and leaves that to the framer. */
void ctfp_chunk_frame(struct ctfp_chunk *chunk, struct ctfp_decoder *decoder);

/* Whether it follows straight on from what a framer has seen, which ends at `offset`. */
bool ctfp_chunk_joins(const struct ctfp_chunk *chunk, struct ctfp_framer *framer, uint64_t offset);

/* Then leaves the framer as if it had seen each packet. */
void ctfp_chunk_pass(const struct ctfp_chunk *chunk, struct ctfp_framer *framer);

/* Of the packet that the decoder has begun, which lies at that offset among some bytes. */
struct ctfp_content ctfp_content_of(const struct ctfp_decoder *decoder, size_t offset, size_t size);

#endif
