#include "framing/chunk.h"

#include "framing/evidence.h"
#include "scheme/packet.h"

enum {
    HEADER_BYTES = 1024,                 /* a longer header ends a chunk */
    LARGEST_PACKET = CTFP_AWAITED_BYTES, /* likewise, since each job holds one */
    IN_PLAIN = 1 << 30,                  /* marks a position among the unwrapped packets */
};

struct framing {
    struct ctfp_chunk *chunk;
    struct ctfp_decoder *decoder;
    struct ctfp_magic magic;
    bool has_all_bytes;
    uint64_t clock;
    struct ctfp_buffer plain, unwrapped; /* all the packets that have been, and the latest */
    /* Of the packets that each stream remembers. */
    struct extent {
        uint32_t at, size;
    } latest[CTFP_CHUNK_STREAMS][CTFP_REMEMBERED];
};

static uint64_t begin_mask(const struct ctfp_stream_class *stream)
{
    return ctfp_role_mask(stream, CTFP_ROLE_PACKET_BEGIN);
}

/* A narrow begin goes on from the end of the packet before. */
bool ctfp_has_chunks(const struct ctfp_stream_class *stream)
{
    return (begin_mask(stream) == UINT64_MAX ||
            (begin_mask(stream) && stream->roles[CTFP_ROLE_PACKET_END])) &&
           !(ctfp_has_schemes(stream) && ctfp_may_hide_padding(stream));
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
           (!f->magic.exists ||
            memcmp(bytes->data + at, f->magic.bytes, sizeof f->magic.bytes) == 0) &&
           ctfp_peek_header(f->decoder, bytes->data + at,
                            CTFP_MIN(bytes->size - at, (size_t)HEADER_BYTES), header);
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
        if (!f->magic.exists)
            break;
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
    if (chunk->stream_count == CTFP_CHUNK_STREAMS)
        return NULL;
    chunk->stream_count++;
    stream->first = *header;
    stream->count = 0;
    return stream;
}

/* All the evidence that the framer may ask for, once the header after it has been read. */
static bool is_beyond_doubt(const struct framing *f, size_t at, const struct ctfp_header *header,
                            bool *is_proved)
{
    const uint8_t *packet = f->chunk->bytes.data + at;
    size_t size = (size_t)header->packet_bytes;
    enum ctfp_proof proof = ctfp_has_schemes(header->stream)
                                ? ctfp_packet_check(f->decoder, packet, size)
                                : CTFP_UNPROVED;
    *is_proved = proof == CTFP_PROVED;
    if (proof == CTFP_DISPROVED)
        return false;
    if (header->stream->model->has_crc_trailer)
        return ctfp_crc_matches(packet, size);
    size_t content = (size_t)(header->content_bits + 7) / 8;
    size_t padding = size - content;
    return !f->magic.exists ||
           ctfp_magic_find(&f->magic, packet + content, padding + sizeof f->magic.bytes) >= padding;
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

/* With narrow times, the next packet's are right only if the events keep within this one's. */
static void begin_packet(struct ctfp_decoder *decoder, const struct ctfp_header *header,
                         uint64_t clock)
{
    ctfp_decode_begin(decoder, header, (size_t)header->packet_bytes,
                      (struct ctfp_time_before){clock, .last_event = UINT64_MAX}, false);
    if (begin_mask(header->stream) == UINT64_MAX)
        return;
    uint64_t begin = decoder->packet_begin;
    decoder->earliest = begin - CTFP_MIN(begin, ctfp_time_slack(header->stream));
    decoder->latest = CTFP_MIN(decoder->latest, decoder->packet_end);
}

static size_t alignment_of(const struct ctfp_chunk *chunk)
{
    return CTFP_MAX(chunk->key.stream->model->largest_align / 8, 1U);
}

/* Adds the plain packet to `plain`, aligned as the stored one is, and has `content` lead there. */
static bool unwrap(struct framing *f, const struct ctfp_header *header,
                   struct ctfp_content *content)
{
    struct ctfp_decoder *decoder = f->decoder;
    struct ctfp_buffer *plain = &f->plain;
    size_t gap = (content->offset - plain->size) % alignment_of(f->chunk);
    decoder->data = f->chunk->bytes.data + content->offset;
    if (!ctfp_packet_unwrap(decoder, header, content->size, &f->unwrapped) ||
        plain->size + gap + f->unwrapped.size > LARGEST_PACKET || !ctfp_buffer_reserve(plain, gap))
        return false;
    memset(plain->data + plain->size, 0, gap);
    plain->size += gap;
    content->from = (uint32_t)(plain->size * 8 + decoder->position) | IN_PLAIN;
    content->to = (uint32_t)(plain->size * 8 + decoder->end) | IN_PLAIN;
    return ctfp_buffer_append(plain, f->unwrapped.data, f->unwrapped.size);
}

/* Only now is it known where the stored bytes end. False if memory is short. */
static bool place_plain(struct framing *f)
{
    struct ctfp_chunk *chunk = f->chunk;
    size_t start = (size_t)ctfp_align_up(chunk->bytes.size, alignment_of(chunk));
    chunk->plain_bytes = f->plain.size;
    if (!ctfp_buffer_reserve(&chunk->bytes,
                             start - chunk->bytes.size + f->plain.size + CTFP_PACKED_SLACK))
        return false;
    if (!f->plain.size)
        return true;
    memcpy(chunk->bytes.data + start, f->plain.data, f->plain.size);
    struct ctfp_content *packets = CTFP_ITEMS(chunk->packets, struct ctfp_content);
    for (size_t i = 0; i < CTFP_ITEM_COUNT(chunk->packets, struct ctfp_content); i++) {
        uint32_t shift = packets[i].from & IN_PLAIN ? (uint32_t)start * 8 - IN_PLAIN : 0;
        packets[i].from += shift;
        packets[i].to += shift;
    }
    return true;
}

static bool add_content(struct framing *f, size_t at, const struct ctfp_header *header,
                        bool is_proved)
{
    struct ctfp_chunk *chunk = f->chunk;
    struct ctfp_decoder *decoder = f->decoder;
    decoder->stream = &decoder->plan->streams[header->stream - header->stream->model->streams];
    begin_packet(decoder, header, f->clock);
    f->clock = decoder->packet_end;
    struct ctfp_content content = ctfp_content_of(decoder, at, (size_t)header->packet_bytes);
    chunk->is_proved = chunk->packets.size ? chunk->is_proved : is_proved;
    return is_proved == chunk->is_proved &&
           (decoder->packet_end != UINT64_MAX || begin_mask(header->stream) == UINT64_MAX) &&
           decoder->earliest >= chunk->span.first && decoder->latest <= chunk->span.last &&
           (!ctfp_is_wrapped(header) || unwrap(f, header, &content)) &&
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
        bool goes_on = !before || ctfp_is_uneventful(before, next), is_proved;
        if ((!goes_on && !ctfp_leaves_no_gap(before, next)) ||
            !is_beyond_doubt(f, at, header, &is_proved) ||
            (ctfp_same_key(ctfp_key_of(header), chunk->key) &&
             !add_content(f, at, header, is_proved)))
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
    struct framing f = {chunk, decoder, .magic = ctfp_magic_of(decoder->plan->model),
                        .clock = chunk->clock};
    chunk->packets.size = chunk->stream_count = chunk->largest_packet = 0;
    size_t at;
    struct ctfp_header headers[2];
    bool has_start = find_start(&f, &at, headers);
    chunk->start = chunk->end = chunk->from + at;
    if (has_start)
        take_packets(&f, at, headers);
    ctfp_buffer_free(&f.unwrapped);
    if (chunk->end - chunk->from > chunk->bytes.size || !place_plain(&f))
        chunk->packets.size = chunk->stream_count = 0, chunk->end = chunk->start;
    ctfp_buffer_free(&f.plain);

    for (size_t i = 0; i < chunk->stream_count; i++)
        for (size_t k = 0; k < CTFP_MIN(chunk->streams[i].count, (uint64_t)CTFP_REMEMBERED); k++)
            chunk->streams[i].fingerprints[k] =
                ctfp_fingerprint_whole(chunk->bytes.data + f.latest[i][k].at, f.latest[i][k].size);
}

bool ctfp_chunk_open(const struct ctfp_chunk *chunk, const struct ctfp_content *packet,
                     struct ctfp_decoder *decoder)
{
    const uint8_t *bytes = chunk->bytes.data + packet->offset;
    struct ctfp_header header;
    if (!ctfp_peek_header(decoder, bytes, packet->size, &header))
        return false;
    ctfp_decode_context(decoder, bytes, packet->size, header.stream);
    begin_packet(decoder, &header, packet->begin);
    decoder->data = chunk->bytes.data + (packet->from - decoder->position) / 8;
    decoder->end = decoder->position + (packet->to - packet->from);
    ctfp_decode_drop_filler(decoder, false);
    decoder->watches_order = true;
    return true;
}

bool ctfp_chunk_leads_on(const struct ctfp_chunk *chunk, size_t count)
{
    const struct ctfp_content *packets = CTFP_ITEMS(chunk->packets, struct ctfp_content);
    size_t size = CTFP_ITEM_COUNT(chunk->packets, struct ctfp_content);
    uint64_t cycles = size ? packets[size - 1].begin - packets->begin : 0;
    return chunk->key.stream->model->roles[CTFP_ROLE_MAGIC] &&
           cycles <= begin_mask(chunk->key.stream) / 2 / (count + 1);
}

bool ctfp_chunk_joins(const struct ctfp_chunk *chunk, struct ctfp_framer *framer, uint64_t offset,
                      uint64_t clock)
{
    const struct ctfp_content *packet = CTFP_ITEMS(chunk->packets, struct ctfp_content);
    uint64_t mask = begin_mask(chunk->key.stream);
    if (chunk->packets.size &&
        ctfp_clock_advance(clock, packet->begin & mask, mask) != packet->begin)
        return false;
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
    for (const struct ctfp_packet_range *range = chunk->streams;
         range < chunk->streams + chunk->stream_count; range++) {
        if (range->count)
            ctfp_history_pass(&framer->history, range);
        if (range->count && ctfp_has_schemes(range->last.stream))
            framer->locked = 0;
    }
    framer->latest = chunk->latest;
    framer->largest_packet = CTFP_MAX(framer->largest_packet, chunk->largest_packet);
}
