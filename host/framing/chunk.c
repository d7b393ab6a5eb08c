#include "framing/chunk.h"

#include "framing/evidence.h"
#include "scheme/packet.h"

enum {
    HEADER_BYTES = 1024,                 /* a longer header ends a chunk */
    LARGEST_PACKET = CTFP_AWAITED_BYTES, /* likewise, since each job holds one */
};

struct framing {
    struct ctfp_chunk *chunk;
    struct ctfp_decoder *decoder;
    struct ctfp_magic magic;
    bool has_all_bytes;
    /* Of the packets that each stream remembers. */
    struct extent {
        uint32_t at, size;
    } latest[CTFP_CHUNK_STREAMS][CTFP_REMEMBERED];
};

bool ctfp_has_chunks(const struct ctfp_stream_class *stream)
{
    return stream->model->roles[CTFP_ROLE_MAGIC] && !ctfp_has_schemes(stream) &&
           ctfp_role_mask(stream, CTFP_ROLE_PACKET_BEGIN) == UINT64_MAX;
}

/* As far as there are any. The bytes may move. */
static void read_until(struct framing *f, size_t size)
{
    struct ctfp_chunk *chunk = f->chunk;
    struct ctfp_buffer *bytes = &chunk->bytes;
    if (size <= bytes->size || f->has_all_bytes)
        return;
    size_t more = size - bytes->size;
    bool has_room = ctfp_buffer_reserve(bytes, more + CTFP_PACKED_SLACK);
    if (has_room && chunk->file)
        bytes->size += ctfp_source_peek(chunk->file, chunk->from + bytes->size,
                                        bytes->data + bytes->size, more);
    f->has_all_bytes = bytes->size < size;
    bytes->size = has_room ? bytes->size : 0;
}

static bool read_header(struct framing *f, size_t at, struct ctfp_header *header)
{
    const struct ctfp_buffer *bytes = &f->chunk->bytes;
    read_until(f, at + HEADER_BYTES);
    return at + sizeof f->magic.bytes <= bytes->size &&
           memcmp(bytes->data + at, f->magic.bytes, sizeof f->magic.bytes) == 0 &&
           ctfp_peek_header(f->decoder, bytes->data + at,
                            CTFP_MIN(bytes->size - at, (size_t)HEADER_BYTES), header) &&
           !ctfp_is_sealed(header);
}

/* What is found may be only data. Then the chunk will join nothing. */
static bool find_start(struct framing *f, size_t *at, struct ctfp_header *header)
{
    const struct ctfp_buffer *bytes = &f->chunk->bytes;
    size_t end = (size_t)(f->chunk->until - f->chunk->from);
    read_until(f, end + HEADER_BYTES);
    for (*at = 0; *at < CTFP_MIN(end, bytes->size);) {
        if (read_header(f, *at, header))
            return true;
        *at += 1 + ctfp_magic_find(&f->magic, bytes->data + *at + 1, bytes->size - *at - 1);
    }
    return false;
}

/* A new one starts with this header. NULL if there are too many. */
static struct ctfp_packet_range *stream_of(struct ctfp_chunk *chunk,
                                           const struct ctfp_header *header)
{
    struct ctfp_packet_range *stream = chunk->streams;
    for (; stream < chunk->streams + chunk->stream_count; stream++)
        if (ctfp_same_key(ctfp_key_of(&stream->first), ctfp_key_of(header)))
            return stream;
    if (chunk->stream_count == CTFP_CHUNK_STREAMS || ctfp_has_schemes(header->stream))
        return NULL;
    chunk->stream_count++;
    stream->first = *header;
    stream->count = 0;
    return stream;
}

/* All the evidence that the framer may ask for, once the header after it has been read. */
static bool is_beyond_doubt(const struct framing *f, size_t at, const struct ctfp_header *header)
{
    const uint8_t *packet = f->chunk->bytes.data + at;
    size_t size = (size_t)header->packet_bytes;
    if (header->stream->model->has_crc_trailer)
        return ctfp_crc_matches(packet, size);
    size_t content = (size_t)(header->content_bits + 7) / 8;
    size_t padding = size - content;
    return ctfp_magic_find(&f->magic, packet + content, padding + sizeof f->magic.bytes) >= padding;
}

struct ctfp_content ctfp_content_of(const struct ctfp_decoder *decoder, size_t offset, size_t size)
{
    return (struct ctfp_content){
        .offset = (uint32_t)offset,
        .size = (uint32_t)size,
        .from = (uint32_t)(offset * 8 + decoder->position),
        .to = (uint32_t)(offset * 8 + decoder->end),
        .begin = decoder->packet_begin,
        .end = decoder->packet_end,
        .latest = decoder->latest,
    };
}

static bool add_content(struct framing *f, size_t at, const struct ctfp_header *header)
{
    struct ctfp_chunk *chunk = f->chunk;
    struct ctfp_decoder *decoder = f->decoder;
    decoder->stream = &decoder->plan->streams[header->stream - header->stream->model->streams];
    ctfp_decode_begin(decoder, header, (size_t)header->packet_bytes, CTFP_NO_TIME_BEFORE, false);
    struct ctfp_content content = ctfp_content_of(decoder, at, (size_t)header->packet_bytes);
    return decoder->earliest >= chunk->span.first && decoder->latest <= chunk->span.last &&
           ctfp_buffer_append(&chunk->packets, &content, sizeof content);
}

static void take_packets(struct framing *f, size_t at, struct ctfp_header headers[2])
{
    struct ctfp_chunk *chunk = f->chunk;
    struct ctfp_packet_range *stream = stream_of(chunk, headers), *next_stream;
    for (unsigned turn = 0; stream && chunk->end < chunk->until; turn ^= 1, stream = next_stream) {
        const struct ctfp_header *header = &headers[turn];
        struct ctfp_header *next = &headers[turn ^ 1];
        size_t size = (size_t)header->packet_bytes;
        if (header->packet_bytes > LARGEST_PACKET || !read_header(f, at + size, next) ||
            !(next_stream = stream_of(chunk, next)))
            return;
        const struct ctfp_header *before = next_stream == stream ? header
                                           : next_stream->count  ? &next_stream->last
                                                                 : NULL;
        bool goes_on = !before || ctfp_is_uneventful(before, next);
        if ((!goes_on && !ctfp_leaves_no_gap(before, next)) || !is_beyond_doubt(f, at, header) ||
            (ctfp_same_key(ctfp_key_of(header), chunk->key) && !add_content(f, at, header)))
            return;

        f->latest[stream - chunk->streams][stream->count++ % CTFP_REMEMBERED] =
            (struct extent){(uint32_t)at, (uint32_t)size};
        stream->last = *header;
        chunk->latest = ctfp_key_of(header);
        chunk->largest_packet = CTFP_MAX(chunk->largest_packet, size);
        chunk->end += size;
        at += size;
        if (!goes_on)
            return;
    }
}

void ctfp_chunk_frame(struct ctfp_chunk *chunk, struct ctfp_decoder *decoder)
{
    struct framing f = {chunk, decoder, .magic = ctfp_magic_of(decoder->plan->model)};
    chunk->packets.size = chunk->stream_count = chunk->largest_packet = 0;
    size_t at;
    struct ctfp_header headers[2];
    bool has_start = find_start(&f, &at, headers);
    chunk->start = chunk->end = chunk->from + at;
    if (has_start)
        take_packets(&f, at, headers);
    if (chunk->end - chunk->from > chunk->bytes.size ||
        !ctfp_buffer_reserve(&chunk->bytes, CTFP_PACKED_SLACK))
        chunk->packets.size = chunk->stream_count = 0, chunk->end = chunk->start;

    for (size_t i = 0; i < chunk->stream_count; i++)
        for (size_t k = 0; k < CTFP_MIN(chunk->streams[i].count, (uint64_t)CTFP_REMEMBERED); k++)
            chunk->streams[i].fingerprints[k] =
                ctfp_fingerprint_whole(chunk->bytes.data + f.latest[i][k].at, f.latest[i][k].size);
}

bool ctfp_chunk_joins(const struct ctfp_chunk *chunk, struct ctfp_framer *framer, uint64_t offset)
{
    for (size_t i = 0; i < chunk->stream_count; i++) {
        const struct ctfp_header *first = &chunk->streams[i].first;
        const struct ctfp_header *before = ctfp_history_last(&framer->history, ctfp_key_of(first));
        if (!before || !ctfp_is_uneventful(before, first))
            return false;
    }
    return chunk->start == offset && chunk->end > offset;
}

void ctfp_chunk_pass(const struct ctfp_chunk *chunk, struct ctfp_framer *framer)
{
    for (size_t i = 0; i < chunk->stream_count; i++)
        if (chunk->streams[i].count)
            ctfp_history_pass(&framer->history, &chunk->streams[i]);
    framer->latest = chunk->latest;
    framer->largest_packet = CTFP_MAX(framer->largest_packet, chunk->largest_packet);
}
