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
    uint64_t clock;           /* that stream's, for narrow times; a guess if it is read ahead */
    struct ctfp_buffer bytes; /* from `from` on */
    size_t plain_bytes;       /* unwrapped packets, which lie in `bytes` beyond its size */

    uint64_t start, end;        /* equal if it has no packets */
    struct ctfp_buffer packets; /* a struct ctfp_content for each of that stream's */
    struct ctfp_stream_key latest;
    uint64_t largest_packet;
    bool is_proved; /* each of `packets`, by its checksum or key */
    size_t stream_count;
    struct ctfp_packet_range streams[CTFP_CHUNK_STREAMS];
};

/* Whether a stream's packets can be found and decoded from their headers and a clock alone. */
bool ctfp_has_chunks(const struct ctfp_stream_class *stream);

/* It ends before anything unusual, a lack of memory included, and leaves that to the framer. */
void ctfp_chunk_frame(struct ctfp_chunk *chunk, struct ctfp_decoder *decoder);

/* Readies the decoder for the events of one of its packets. */
bool ctfp_chunk_open(const struct ctfp_chunk *chunk, const struct ctfp_content *packet,
                     struct ctfp_decoder *decoder);

/* Whether the start and the clock of so many chunks after this one can be guessed. */
bool ctfp_chunk_leads_on(const struct ctfp_chunk *chunk, size_t count);

/* Whether it follows straight on from what a framer has seen, which ends at `offset` and `clock`.
 */
bool ctfp_chunk_joins(const struct ctfp_chunk *chunk, struct ctfp_framer *framer, uint64_t offset,
                      uint64_t clock);

/* Then leaves the framer as if it had seen each packet. */
void ctfp_chunk_pass(const struct ctfp_chunk *chunk, struct ctfp_framer *framer);

/* Of the packet that the decoder has begun, which lies at that offset among some bytes. */
struct ctfp_content ctfp_content_of(const struct ctfp_decoder *decoder, size_t offset, size_t size);

#endif
