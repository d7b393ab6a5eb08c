#include "encode/packer.h"

#include <inttypes.h>

#include "base/limits.h"

enum {
    SEGMENT_BITS = 8 * 64 * 1024, /* of a packet with no size, to hold before passing them on */
};

bool ctfp_packer_init(struct ctfp_packer *packer, const struct ctfp_stream_class *stream,
                      struct ctfp_segment_handler handler, struct ctfp_message *error)
{
    *packer = (struct ctfp_packer){.stream = stream, .handler = handler, .shortest_event = 8};
    bool good = ctfp_encoder_init(&packer->encoder, stream->model, error);
    packer->encoder.slip = ctfp_stamp_slip(stream);
    return good;
}

void ctfp_packer_free(struct ctfp_packer *packer)
{
    ctfp_encoder_free(&packer->encoder);
    ctfp_buffer_free(&packer->scratch);
}

static uint64_t trailer_bits(const struct ctfp_packer *packer)
{
    return packer->stream->model->has_crc_trailer ? 8 * CTFP_TRAILER_BYTES : 0;
}

static unsigned size_unit(const struct ctfp_packer *packer)
{
    return packer->stream->model->has_sizes_in_bytes ? 8 : 1;
}

/* The most that the field with a role can say, or the reader's limit. */
static uint64_t largest_size(const struct ctfp_packer *packer, enum ctfp_role role)
{
    uint64_t limit = (uint64_t)CTFP_MAX_PACKET_BYTES * 8;
    uint64_t mask = ctfp_role_mask(packer->stream, role);
    return mask ? CTFP_MIN(mask, limit / size_unit(packer)) * size_unit(packer) : limit;
}

static uint64_t largest_content(const struct ctfp_packer *packer)
{
    uint64_t packet = largest_size(packer, CTFP_ROLE_PACKET_SIZE) / 8 * 8;
    uint64_t content = CTFP_MIN(packet - CTFP_MIN(packet, trailer_bits(packer)),
                                largest_size(packer, CTFP_ROLE_CONTENT_SIZE));
    return content - CTFP_MIN(content, packer->reserved_bits);
}

static const struct ctfp_fixup *find_fixup(const struct ctfp_encoder *encoder, enum ctfp_role role)
{
    const struct ctfp_fixup *fixups = CTFP_ITEMS(encoder->fixups, struct ctfp_fixup);
    for (size_t i = CTFP_ITEM_COUNT(encoder->fixups, struct ctfp_fixup); i--;)
        if (ctfp_field_roles(fixups[i].field) & CTFP_ROLE_BIT(role))
            return &fixups[i];
    return NULL;
}

uint64_t ctfp_packer_number_mask(const struct ctfp_packer *packer)
{
    const struct ctfp_fixup *bits = find_fixup(&packer->encoder, CTFP_ROLE_SEQUENCE_BITS);
    struct ctfp_header head = {.stream = packer->stream,
                               .roles[CTFP_ROLE_SEQUENCE_BITS] = bits ? bits->value : 0};
    return ctfp_counter_mask(&head, CTFP_ROLE_SEQUENCE);
}

static void start_segment(struct ctfp_packer *packer, bool opens)
{
    const struct ctfp_encoder *encoder = &packer->encoder;
    packer->segment = (struct ctfp_segment){
        .opens = opens, .from = encoder->position, .clock_before = encoder->clock};
}

bool ctfp_packer_open(struct ctfp_packer *packer, const uint64_t *values,
                      const struct ctfp_role_values *roles)
{
    const struct ctfp_stream_class *stream = packer->stream;
    struct ctfp_encoder *encoder = &packer->encoder;
    struct ctfp_role_values plain = *roles;
    ctfp_set_role(&plain, CTFP_ROLE_COMPRESSION, 0);
    ctfp_set_role(&plain, CTFP_ROLE_ENCRYPTION, 0);

    uint64_t clock = encoder->clock;
    encoder->fixups.size = 0;
    encoder->overrides = &plain;
    bool good = ctfp_encode(encoder, stream->model->packet_header, &values) &&
                ctfp_encode(encoder, stream->packet_context, &values);
    encoder->overrides = NULL;

    const struct ctfp_fixup *begin = find_fixup(encoder, CTFP_ROLE_PACKET_BEGIN);
    if (begin)
        clock = ctfp_clock_advance(clock, begin->value, ctfp_mask(begin->field->bits));
    packer->begin = encoder->clock = clock;
    packer->most_bits = largest_content(packer);
    packer->is_open = packer->is_empty = true;
    start_segment(packer, true);
    if (good && encoder->position > CTFP_MIN(packer->most_bits, CTFP_MAX_HEADER_BYTES * 8U))
        return ctfp_fail(encoder->error, NULL, "a packet's header and context are too large");
    return good;
}

void ctfp_packer_set_at_least(struct ctfp_packer *packer)
{
    if (packer->encoder.position > CTFP_AT_LEAST_BIT)
        packer->encoder.bytes.data[CTFP_AT_LEAST_BIT / 8] |= 1 << CTFP_AT_LEAST_BIT % 8;
}

/* Hands the segment to the handler, and forgets its first `size` bytes. */
static bool pass_on(struct ctfp_packer *packer, size_t size, bool closes)
{
    struct ctfp_encoder *encoder = &packer->encoder;
    struct ctfp_segment *segment = &packer->segment;
    segment->closes = closes;
    segment->head = segment->data = encoder->bytes.data;
    segment->head_size = (size_t)(segment->from + 7) / 8;
    segment->size = size;
    segment->to = encoder->position;
    segment->clock_after = encoder->clock;
    if (!packer->handler.take(packer->handler.context, segment))
        return false;
    ctfp_buffer_drop_front(&encoder->bytes, closes ? encoder->bytes.size : size);
    encoder->position = closes ? 0 : encoder->position - (uint64_t)size * 8;
    start_segment(packer, false);
    return ctfp_encoder_reach(encoder, encoder->position);
}

/* A packet with no size may be larger than memory. It leaves in steps that keep its alignment. */
static bool drain(struct ctfp_packer *packer)
{
    const struct ctfp_encoder *encoder = &packer->encoder;
    uint64_t step = CTFP_MAX(packer->stream->model->largest_align, 8U);
    if (ctfp_has_sizes(packer->stream) || encoder->position < SEGMENT_BITS + step ||
        packer->stream->roles[CTFP_ROLE_PACKET_END])
        return true;
    return pass_on(packer, (size_t)(encoder->position / step * step / 8), false);
}

static enum ctfp_outcome encode_event(struct ctfp_packer *packer, const struct ctfp_entry *entry)
{
    struct ctfp_encoder *encoder = &packer->encoder;
    const struct ctfp_event_class *class = entry->class;
    uint64_t start = encoder->position;
    enum ctfp_outcome outcome =
        ctfp_encode_header(encoder, class, entry->cycles, entry->header, &packer->scratch);
    if (outcome != CTFP_WRITTEN)
        return outcome;
    const uint64_t *values = entry->body;
    if (!ctfp_encode(encoder, class->stream->event_context, &values) ||
        !ctfp_encode(encoder, class->context, &values) ||
        !ctfp_encode(encoder, class->payload, &values))
        return CTFP_NOT_WRITTEN;
    if (encoder->position == start) {
        ctfp_fail(encoder->error, NULL, "'%s' takes no bits, so no reader would see it",
                  class->name);
        return CTFP_NOT_WRITTEN;
    }
    packer->shortest_event = CTFP_MIN(packer->shortest_event, encoder->position - start);
    bool is_large = packer->preferred_bits && !packer->is_empty &&
                    encoder->position + trailer_bits(packer) > packer->preferred_bits;
    bool is_full = is_large || encoder->position > packer->most_bits;
    return is_full && ctfp_has_sizes(packer->stream) ? CTFP_PACKET_FULL : CTFP_WRITTEN;
}

enum ctfp_outcome ctfp_packer_add(struct ctfp_packer *packer, const struct ctfp_entry *entry)
{
    struct ctfp_undo mark = ctfp_encoder_mark(&packer->encoder);
    enum ctfp_outcome outcome = encode_event(packer, entry);
    if (outcome != CTFP_WRITTEN) {
        ctfp_encoder_undo(&packer->encoder, mark);
        return outcome;
    }
    packer->is_empty = false;
    return drain(packer) ? CTFP_WRITTEN : CTFP_NOT_WRITTEN;
}

bool ctfp_packer_can_copy(const struct ctfp_packer *packer, const struct ctfp_segment *segment)
{
    const struct ctfp_encoder *encoder = &packer->encoder;
    uint64_t step = CTFP_MAX(packer->stream->model->largest_align, 8U);
    return (!packer->preferred_bits || encoder->position < packer->preferred_bits) &&
           segment->from % 8 == 0 && (encoder->position - segment->from) % step == 0 &&
           encoder->clock == segment->clock_before &&
           encoder->position + (segment->to - segment->from) <= packer->most_bits;
}

/* Bits past the end in the last byte come too. They are padding, or else the next segment's own. */
bool ctfp_packer_copy(struct ctfp_packer *packer, const struct ctfp_segment *segment)
{
    struct ctfp_encoder *encoder = &packer->encoder;
    uint64_t bits = segment->to - segment->from;
    if (!ctfp_encoder_reach(encoder, encoder->position + bits))
        return false;
    memcpy(encoder->bytes.data + encoder->position / 8, segment->data + segment->from / 8,
           (size_t)(bits + 7) / 8);
    encoder->position += bits;
    encoder->clock = segment->clock_after;
    encoder->last = NULL;
    packer->is_empty &= bits == 0;
    return drain(packer);
}

static uint64_t packet_bits(const struct ctfp_packer *packer, uint64_t bytes)
{
    const struct ctfp_field *const *roles = packer->stream->roles;
    uint64_t least = ctfp_align_up(packer->encoder.position, 8) + trailer_bits(packer);
    bool can_pad = roles[CTFP_ROLE_PACKET_SIZE] && roles[CTFP_ROLE_CONTENT_SIZE] &&
                   roles[CTFP_ROLE_PACKET_SIZE] != roles[CTFP_ROLE_CONTENT_SIZE] &&
                   bytes <= largest_size(packer, CTFP_ROLE_PACKET_SIZE) / 8;
    return can_pad ? CTFP_MAX(least, bytes * 8) : least;
}

static void fill_fixups(struct ctfp_packer *packer, uint64_t end, uint64_t bits)
{
    struct ctfp_encoder *encoder = &packer->encoder;
    const struct ctfp_fixup *fixups = CTFP_ITEMS(encoder->fixups, struct ctfp_fixup);
    unsigned unit = size_unit(packer);
    for (size_t i = 0; i < CTFP_ITEM_COUNT(encoder->fixups, struct ctfp_fixup); i++) {
        uint32_t roles = ctfp_field_roles(fixups[i].field);
        if (roles & CTFP_ROLE_BIT(CTFP_ROLE_PACKET_SIZE))
            ctfp_encoder_fill(encoder, &fixups[i], bits / unit);
        else if (roles & CTFP_ROLE_BIT(CTFP_ROLE_CONTENT_SIZE))
            ctfp_encoder_fill(encoder, &fixups[i], (encoder->position + unit - 1) / unit);
        else if (roles & CTFP_ROLE_BIT(CTFP_ROLE_PACKET_END))
            ctfp_encoder_fill(encoder, &fixups[i], end);
    }
}

/* Where a reader's clock is after the packet. It takes a narrow end to follow the last event. */
static uint64_t clock_after_packet(const struct ctfp_packer *packer, uint64_t end)
{
    const struct ctfp_stream_class *stream = packer->stream;
    uint64_t mask = ctfp_role_mask(stream, CTFP_ROLE_PACKET_END);
    uint64_t last = packer->encoder.clock;
    if (ctfp_has_full_time(stream, CTFP_ROLE_PACKET_END))
        return end & mask ? ctfp_clock_advance(packer->begin, end, mask) : last;
    uint64_t from = last - CTFP_MIN(last - packer->begin, ctfp_time_slack(stream));
    return mask ? ctfp_clock_advance(from, end, mask) : last;
}

bool ctfp_packer_close(struct ctfp_packer *packer, uint64_t end, uint64_t bytes)
{
    struct ctfp_encoder *encoder = &packer->encoder;
    const struct ctfp_field *const *roles = packer->stream->roles;
    uint64_t bits = packet_bits(packer, bytes);
    uint64_t spare = ctfp_align_up(encoder->position, 8) - encoder->position;
    bool shows_padding = roles[CTFP_ROLE_CONTENT_SIZE] && size_unit(packer) == 1 &&
                         roles[CTFP_ROLE_CONTENT_SIZE] != roles[CTFP_ROLE_PACKET_SIZE];
    if (!shows_padding && spare >= packer->shortest_event) {
        ctfp_fail(encoder->error, NULL,
                  "the %" PRIu64 " bits that fill the last byte could be read as an event", spare);
        return ctfp_hint(encoder->error, "give the packet context a 'content_size'");
    }
    if (!ctfp_encoder_reach(encoder, bits))
        return false;
    fill_fixups(packer, end, bits);

    uint64_t clock = clock_after_packet(packer, end);
    packer->is_open = false;
    bool good = pass_on(packer, (size_t)(bits / 8), true);
    encoder->clock = clock;
    return good;
}
