/*
 * Seeks by hopping from header to header, and by leaping between the checkpoints of an index.
 *
 * It does not search by halves, since a reset anywhere in a file starts a run that a range applies
 * to anew. A packet is passed only if the next one is outside the range too, so the framer still
 * sees the last before it, and a damaged header cannot hide anything that is wanted.
 */
#include "framing/evidence.h"
#include "framing/scanner.h"

enum {
    TAIL_BYTES = 4,
    PEEKED_BYTES = TAIL_BYTES + CTFP_FINGERPRINT_BYTES, /* and a header must fit in that */
    SMALL_PACKET = 6144, /* below this it is cheaper to read them all than to ask for each */
};

bool ctfp_lies_outside(const struct ctfp_header *header, struct ctfp_span span, uint64_t earliest)
{
    const struct ctfp_stream_class *stream = header->stream;
    uint64_t end = header->roles[CTFP_ROLE_PACKET_END];
    if (ctfp_span_is_all(span) || !ctfp_has_full_time(stream, CTFP_ROLE_PACKET_BEGIN) ||
        !ctfp_has_full_time(stream, CTFP_ROLE_PACKET_END) || end == 0)
        return false;
    return earliest > span.last || (end < span.first && span.first - end > ctfp_time_slack(stream));
}

/* A packet's header, and enough of its start to tell it from others. */
struct peeked_packet {
    uint64_t offset;
    struct ctfp_header header;
    uint8_t bytes[PEEKED_BYTES + CTFP_BITS_SLACK]; /* from TAIL_BYTES before it */
};

static bool peek_packet(struct ctfp_scanner *scanner, uint64_t offset, bool is_dense,
                        struct peeked_packet *packet)
{
    struct ctfp_seek *seek = &scanner->seek;
    const struct ctfp_source *source = scanner->source;
    struct ctfp_buffer *peeked = &seek->peeked;
    uint64_t from = offset - TAIL_BYTES;
    uint64_t buffered_from = source->offset - source->taken;
    const uint8_t *bytes;
    if (from >= buffered_from && from + PEEKED_BYTES <= buffered_from + source->buffer.size) {
        bytes = source->buffer.data + (from - buffered_from);
    } else {
        if (from < seek->peeked_offset ||
            from + PEEKED_BYTES > seek->peeked_offset + peeked->size) {
            seek->peeked_offset = from;
            peeked->size = ctfp_source_peek(source, from, peeked->data,
                                            is_dense ? CTFP_SOURCE_CHUNK : PEEKED_BYTES);
        }
        if (from + PEEKED_BYTES > seek->peeked_offset + peeked->size)
            return false;
        bytes = peeked->data + (from - seek->peeked_offset);
    }
    packet->offset = offset;
    memcpy(packet->bytes, bytes, PEEKED_BYTES);
    return ctfp_peek_header(&scanner->framer.decoder, packet->bytes + TAIL_BYTES,
                            CTFP_FINGERPRINT_BYTES, &packet->header) &&
           packet->header.packet_bytes != CTFP_ENDLESS;
}

/* `before` is the packet that has been peeked at just ahead of it, or NULL. */
static bool is_unwanted(struct ctfp_scanner *scanner, const struct peeked_packet *packet,
                        const struct ctfp_header *before)
{
    const struct ctfp_header *header = &packet->header;
    struct ctfp_seek *seek = &scanner->seek;
    const struct ctfp_header *last = before;
    if (!before || !ctfp_same_key(ctfp_key_of(before), ctfp_key_of(header)))
        last = ctfp_history_last(&scanner->framer.history, ctfp_key_of(header));
    if (!last || !header->stream || !header->stream->clock || !ctfp_goes_straight_on(last, header))
        return false;
    if (seek->clock != header->stream->clock) {
        seek->clock = header->stream->clock;
        seek->span = ctfp_span_on(&scanner->settings->range, seek->clock);
    }
    if (packet->offset < seek->tail && ctfp_is_uneventful(last, header))
        return true;
    /* No event slips back further than those of the packet before. */
    uint64_t earliest = last->roles[CTFP_ROLE_PACKET_BEGIN];
    return ctfp_lies_outside(header, seek->span,
                             earliest - CTFP_MIN(earliest, ctfp_time_slack(header->stream)));
}

void ctfp_seek_note(struct ctfp_seek *seek, uint64_t offset, const struct ctfp_header *header)
{
    if (seek->interleaving)
        ctfp_interleaving_add(seek->interleaving, header);
    if (!seek->building || !ctfp_has_full_time(header->stream, CTFP_ROLE_PACKET_BEGIN) ||
        !ctfp_has_full_time(header->stream, CTFP_ROLE_PACKET_END) ||
        !header->roles[CTFP_ROLE_PACKET_END])
        return;
    bool is_uneventful = seek->latest.stream && ctfp_is_uneventful(&seek->latest, header);
    bool goes_on =
        is_uneventful || (seek->latest.stream && ctfp_goes_straight_on(&seek->latest, header));
    ctfp_index_add(seek->building,
                   (struct ctfp_indexed_packet){offset, header->packet_bytes,
                                                header->roles[CTFP_ROLE_PACKET_BEGIN], goes_on,
                                                !is_uneventful});
    seek->latest = *header;
}

/* Whether nothing is wanted of the packets from an unwanted one at `from` up to `to`. */
static bool may_leap(const struct ctfp_seek *seek, const struct ctfp_stream_class *stream,
                     const struct ctfp_checkpoint *from, const struct ctfp_checkpoint *to)
{
    uint64_t slack = ctfp_time_slack(stream);
    return to->packets && ((to->offset < seek->tail && to->losses == from->losses) ||
                           from->begin - CTFP_MIN(from->begin, slack) > seek->span.last ||
                           (to->begin < seek->span.first && seek->span.first - to->begin > slack));
}

/* In the same stream, and numbered so much later if it is numbered. */
static bool lies_ahead_by(const struct ctfp_header *header, const struct ctfp_header *later,
                          uint64_t packets)
{
    uint64_t step = later->roles[CTFP_ROLE_SEQUENCE] - header->roles[CTFP_ROLE_SEQUENCE];
    return ctfp_same_key(ctfp_key_of(header), ctfp_key_of(later)) &&
           ((step - packets) & ctfp_counter_mask(header, CTFP_ROLE_SEQUENCE)) == 0;
}

static bool is_at(const struct peeked_packet *packet, const struct ctfp_checkpoint *checkpoint)
{
    return packet->header.roles[CTFP_ROLE_PACKET_BEGIN] == checkpoint->begin;
}

/*
 * From the checkpoint that `front` is at, to the last but one that it may, so that the packets up
 * to the last are still seen. The header there must bear the index out.
 */
static void leap(struct ctfp_scanner *scanner, size_t at, struct peeked_packet *front)
{
    struct ctfp_seek *seek = &scanner->seek;
    const struct ctfp_checkpoint *from = ctfp_checkpoint_at(seek->index, at), *to = from;
    const struct ctfp_checkpoint *end =
        ctfp_checkpoint_at(seek->index, ctfp_checkpoint_count(seek->index));
    const struct ctfp_header *header = &front->header;
    while (to + 1 < end && may_leap(seek, header->stream, from, to + 1))
        to++;
    if (to - from < 2)
        return;
    to--;

    struct peeked_packet landing = {0}, next = {0};
    uint64_t packets = to->packets - from->packets;
    if (is_at(front, from) && peek_packet(scanner, to->offset, false, &landing) &&
        is_at(&landing, to) && lies_ahead_by(header, &landing.header, packets) &&
        peek_packet(scanner, to->offset + landing.header.packet_bytes, false, &next) &&
        ctfp_goes_straight_on(&landing.header, &next.header) &&
        is_unwanted(scanner, &next, &landing.header)) {
        ctfp_history_pass(&scanner->framer.history,
                          &(struct ctfp_packet_range){packets + 1, .last = landing.header});
        *front = next;
        if (seek->interleaving)
            seek->interleaving->is_unknown = true;
    } else {
        seek->index = NULL;
    }
}

void ctfp_seek(struct ctfp_scanner *scanner)
{
    struct ctfp_seek *seek = &scanner->seek;
    struct ctfp_source *source = scanner->source;
    struct ctfp_framer *framer = &scanner->framer;
    if (!ctfp_source_is_seekable(source) || !ctfp_framer_is_between_packets(framer) ||
        source->offset < TAIL_BYTES ||
        (!seek->peeked.data && !ctfp_buffer_reserve(&seek->peeked, CTFP_SOURCE_CHUNK)))
        return;

    struct peeked_packet packets[2] = {{0}};
    struct peeked_packet *front = &packets[0];
    struct peeked_packet *next = &packets[1];
    if (!peek_packet(scanner, source->offset, false, front) || !is_unwanted(scanner, front, NULL))
        return;
    for (uint64_t checkpoint = 0;;) {
        if (seek->index && front->offset >= checkpoint) {
            const struct ctfp_index *index = seek->index;
            size_t at = ctfp_index_find(index, front->offset);
            checkpoint = at < ctfp_checkpoint_count(index) ? ctfp_checkpoint_at(index, at)->offset
                                                           : UINT64_MAX;
            if (checkpoint == front->offset)
                leap(scanner, at, front);
        }
        size_t size = (size_t)front->header.packet_bytes;
        if (ctfp_is_cancelled(scanner->settings->meter) ||
            !peek_packet(scanner, front->offset + size, size < SMALL_PACKET, next) ||
            !is_unwanted(scanner, next, &front->header))
            break;
        struct ctfp_arrival arrival = {
            .header = &front->header,
            .fingerprint = ctfp_fingerprint(front->bytes + TAIL_BYTES, size, next->bytes),
        };
        ctfp_history_add(&framer->history, &arrival, CTFP_ORDER_ONWARD);
        ctfp_seek_note(seek, front->offset, &front->header);
        ctfp_scanner_meter(scanner, next->offset);
        struct peeked_packet *passed = front;
        front = next;
        next = passed;
    }
    ctfp_source_jump(source, front->offset);
}
