/*
 * A demultiplexer reads a file, or the files into which one stream was rotated, and deals the
 * packets out to their streams.
 */
#ifndef CTFP_READER_DEMUX_H
#define CTFP_READER_DEMUX_H

#include <ctfprobe/reader.h>

#include "input/inputs.h"
#include "reader/stream.h"

struct ctfp_demux {
    struct ctfp_demux_spec spec;
    uint64_t shares;   /* a bit for each of the keys whose stream it gives */
    size_t serial;     /* of its spec, among the reader's */
    unsigned last_run; /* in which it has had a packet; 0 if there is none */
    struct ctfp_totals *totals;

    struct ctfp_scanner scanner;
    struct ctfp_read_ahead ahead;
    size_t next_file;
    size_t tail_file; /* where the last matches are known to start, if only those are wanted */
    uint64_t tail_offset;
    bool is_over;
    struct ctfp_buffer streams;    /* pointers */
    struct ctfp_stream_key latest; /* the stream of the latest good packet */
    uint64_t alone_until; /* of a pipe: all packets before this offset are of its one stream */
    uint64_t look_again;  /* the offset from which to try to move that on */
    bool merges_blindly;  /* it may give events while a stream's next packet is still unread */
    bool has_warned;
};

/* NULL sets `error`. */
struct ctfp_demux *ctfp_demux_new(const struct ctfp_demux_spec *spec, uint64_t shares,
                                  const struct ctfp_settings *settings, struct ctfp_totals *totals,
                                  struct ctfp_message *error);
void ctfp_demux_free(struct ctfp_demux *demux);

static inline size_t ctfp_demux_stream_count(const struct ctfp_demux *demux)
{
    return CTFP_ITEM_COUNT(demux->streams, struct ctfp_stream *);
}

static inline struct ctfp_stream *ctfp_demux_stream(const struct ctfp_demux *demux, size_t index)
{
    return CTFP_ITEMS(demux->streams, struct ctfp_stream *)[index];
}

/*
 * Reads on. If `must`, waits until some stream has gained something or the demux is over. A pipe
 * that may hold several streams is also read ahead a little, so that they can be merged.
 */
bool ctfp_demux_read(struct ctfp_demux *demux, bool must, struct ctfp_message *error);

/* tail.c. Sets the tail, if there is one. */
void ctfp_find_tail(struct ctfp_demux *demux);

/* Whether the packets of that stream are this demux's to give. */
bool ctfp_demux_takes(const struct ctfp_demux *demux, struct ctfp_stream_key key);

/* Whether it gives several streams of a file, and must read on before any of them can be merged. */
bool ctfp_demux_is_starved(struct ctfp_demux *demux);

/* Adds a frame to the totals, when its stream comes to it. */
void ctfp_demux_count_frame(struct ctfp_stream *stream, const struct ctfp_frame *frame);

/* Adds them to the totals. */
void ctfp_demux_count_packets(struct ctfp_demux *demux, uint64_t packets, uint64_t bytes);

/* The demux has met that run. */
void ctfp_demux_count_run(struct ctfp_demux *demux, unsigned run);

#endif
