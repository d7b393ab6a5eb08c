#include "framing/evidence.h"

#include <libdeflate.h>

#include "base/limits.h"
#include "scheme/packet.h"

enum {
    WASTE_FACTOR = 8,
    WASTE_ALLOWANCE = 1 << 20,
    CONVINCING_HOPS = 2,
    LONGEST_HOP = 1 << 20, /* past the outer packet; waiting for more would cost memory */
};

enum ctfp_answer ctfp_read_header_at(struct ctfp_framer *framer, const struct ctfp_window *window,
                                     size_t at, struct ctfp_header *header)
{
    const uint8_t *bytes = window->bytes + at;
    size_t size = window->size - at;
    if (framer->magic.exists &&
        memcmp(bytes, framer->magic.bytes, CTFP_MIN(size, sizeof framer->magic.bytes)) != 0) {
        *header = (struct ctfp_header){0};
        framer->decoder.fault = (struct ctfp_fault){.kind = CTFP_FAULT_MAGIC};
        return CTFP_NO;
    }
    if (ctfp_peek_header(&framer->decoder, bytes, size, header))
        return CTFP_YES;
    bool is_short =
        framer->decoder.fault.kind == CTFP_FAULT_OVERRUN && size < CTFP_MAX_HEADER_BYTES;
    return is_short ? CTFP_NOT_YET : CTFP_NO;
}

bool ctfp_look_after(struct ctfp_framer *framer, const struct ctfp_window *window, size_t size,
                     struct ctfp_after_packet *after)
{
    enum ctfp_answer answer = ctfp_read_header_at(framer, window, size, &after->header);
    after->is_header = answer == CTFP_YES;
    after->is_end = answer == CTFP_NOT_YET && window->is_last;
    after->is_noise = answer == CTFP_NO;
    return answer != CTFP_NOT_YET || window->is_last || window->is_idle;
}

bool ctfp_look_ahead(struct ctfp_framer *framer, const struct ctfp_window *window, size_t size,
                     struct ctfp_header headers[CTFP_FOLLOWERS], size_t *count)
{
    uint64_t at = size;
    for (*count = 0; *count < CTFP_FOLLOWERS && at - size <= CTFP_MAX(size, (size_t)LONGEST_HOP);) {
        enum ctfp_answer answer =
            at <= window->size ? ctfp_read_header_at(framer, window, (size_t)at, &headers[*count])
                               : CTFP_NOT_YET;
        if (answer != CTFP_YES)
            return answer == CTFP_NO || window->is_last || window->is_idle;
        at += CTFP_MIN(headers[*count].packet_bytes, (uint64_t)CTFP_MAX_PACKET_BYTES);
        ++*count;
    }
    return true;
}

bool ctfp_has_wasted_much(const struct ctfp_framer *framer, const struct ctfp_window *window,
                          size_t size)
{
    return framer->wasted_bytes > WASTE_FACTOR * window->offset + WASTE_ALLOWANCE + size;
}

/* Whether the packet at `at` leads on to others, as one that is only data in a payload does not. */
static enum ctfp_answer starts_chain(struct ctfp_framer *framer, const struct ctfp_window *window,
                                     size_t at, struct ctfp_header header, uint64_t outer_size)
{
    for (unsigned hops = 0; hops < CONVINCING_HOPS; hops++) {
        if (header.packet_bytes > outer_size + LONGEST_HOP)
            return CTFP_NO;
        if (header.packet_bytes > window->size - at)
            return !window->is_last ? CTFP_NOT_YET : hops ? CTFP_YES : CTFP_NO;
        at += (size_t)header.packet_bytes;
        enum ctfp_answer answer = ctfp_read_header_at(framer, window, at, &header);
        if (answer == CTFP_NOT_YET)
            return window->is_last ? CTFP_YES : CTFP_NOT_YET;
        if (answer == CTFP_NO || at >= outer_size)
            return answer;
    }
    return CTFP_YES;
}

static bool is_successor(struct ctfp_framer *framer, const struct ctfp_header *outer,
                         const struct ctfp_header *inner, size_t at)
{
    /* The outer header may itself be what is damaged. */
    const struct ctfp_header *last = ctfp_history_last(&framer->history, ctfp_key_of(inner));
    if (ctfp_follows_soon(outer, inner) || (last && ctfp_follows_soon(last, inner)))
        return true;

    /* Padding may hold what a buffer held before, but nothing that is yet to come. */
    bool is_same = ctfp_same_key(ctfp_key_of(outer), ctfp_key_of(inner));
    uint64_t begin = inner->roles[CTFP_ROLE_PACKET_BEGIN];
    return (uint64_t)at * 8 >= outer->content_bits &&
           ctfp_has_full_time(inner->stream, CTFP_ROLE_PACKET_BEGIN) &&
           (is_same ? begin > outer->roles[CTFP_ROLE_PACKET_BEGIN] &&
                          begin >= outer->roles[CTFP_ROLE_PACKET_END]
                    : !last || ctfp_history_expects(&framer->history, inner));
}

/* All of it is there, its CRC is right, and it is no copy of an earlier one. */
static bool is_verified(struct ctfp_framer *framer, const struct ctfp_window *window, size_t at,
                        const struct ctfp_header *header)
{
    if (!framer->decoder.plan->model->has_crc_trailer || header->packet_bytes > window->size - at ||
        ctfp_has_wasted_much(framer, window, (size_t)header->packet_bytes))
        return false;
    const uint8_t *packet = window->bytes + at;
    size_t size = (size_t)header->packet_bytes;
    if (ctfp_crc_matches(packet, size))
        return header->roles[CTFP_ROLE_SEQUENCE] == 0 ||
               !ctfp_history_has_duplicate(&framer->history, header,
                                           ctfp_fingerprint_whole(packet, size));
    framer->wasted_bytes += size;
    return false;
}

/* The outer packet may yet turn out good, so this takes more than it would in a bad one. */
static enum ctfp_answer is_real_so_far(struct ctfp_framer *framer, const struct ctfp_window *window,
                                       const struct ctfp_header *outer, size_t at,
                                       const struct ctfp_header *inner)
{
    if (!window->is_idle && window->size <= LONGEST_HOP)
        return CTFP_NO;
    if (window->is_idle && inner->packet_bytes == window->size - at &&
        is_verified(framer, window, at, inner))
        return CTFP_YES;
    enum ctfp_answer chain = starts_chain(framer, window, at, *inner, outer->packet_bytes);
    return chain == CTFP_NOT_YET && window->is_idle && is_verified(framer, window, at, inner)
               ? CTFP_YES
               : chain;
}

static enum ctfp_answer is_real_in_whole(struct ctfp_framer *framer,
                                         const struct ctfp_window *window,
                                         const struct ctfp_header *outer, size_t at,
                                         const struct ctfp_header *inner)
{
    /* A last packet that ends where the input does is believed over what its last field holds. */
    const struct ctfp_model *model = framer->decoder.plan->model;
    if (!model->has_crc_trailer && window->is_last && outer->packet_bytes == window->size &&
        (uint64_t)at * 8 < outer->content_bits)
        return CTFP_NO;

    /* No payload can hold a packet that ends after its own. */
    bool is_strong = model->roles[CTFP_ROLE_UUID] || !inner->stream->roles[CTFP_ROLE_SEQUENCE];
    if (is_strong && inner->packet_bytes > outer->packet_bytes - at)
        return CTFP_YES;
    enum ctfp_answer chain = starts_chain(framer, window, at, *inner, outer->packet_bytes);
    if (chain != CTFP_NO || !is_verified(framer, window, at, inner))
        return chain;

    /* A good packet is only data if a header shows that the outer one ends where it says. */
    struct ctfp_header after;
    if (outer->packet_bytes > window->size)
        return CTFP_YES;
    enum ctfp_answer answer =
        ctfp_read_header_at(framer, window, (size_t)outer->packet_bytes, &after);
    if (answer == CTFP_NOT_YET)
        return window->is_last ? CTFP_NO : CTFP_NOT_YET;
    return answer == CTFP_NO ? CTFP_YES : CTFP_NO;
}

static enum ctfp_answer is_real(struct ctfp_framer *framer, const struct ctfp_window *window,
                                const struct ctfp_header *outer, size_t at)
{
    struct ctfp_header inner;
    enum ctfp_answer answer = ctfp_read_header_at(framer, window, at, &inner);
    if (answer == CTFP_NOT_YET && window->is_last) {
        /* The input ends in what may be a header. Believe it if it reaches past the outer one. */
        bool has_magic = window->size - at >= sizeof framer->magic.bytes;
        return has_magic && window->size > outer->packet_bytes ? CTFP_YES : CTFP_NO;
    }
    if (answer != CTFP_YES)
        return answer;
    if (is_successor(framer, outer, &inner, at))
        return CTFP_YES;
    bool is_whole = outer->packet_bytes <= window->size || window->is_last;
    return (is_whole ? is_real_in_whole : is_real_so_far)(framer, window, outer, at, &inner);
}

enum ctfp_answer ctfp_find_inner(struct ctfp_framer *framer, const struct ctfp_window *window,
                                 const struct ctfp_header *outer, size_t from, size_t *at)
{
    if (!framer->magic.exists)
        return CTFP_NO;
    bool is_whole = outer->packet_bytes <= window->size || window->is_last;
    size_t end = (size_t)CTFP_MIN(outer->packet_bytes, (uint64_t)window->size);
    size_t reach = CTFP_MIN(end + sizeof framer->magic.bytes, window->size);

    /* Go on from where the last look at this packet stopped, if it was a look of the same kind. */
    struct ctfp_search *search = &framer->search;
    unsigned kind =
        is_whole ? 1U + (from > 1) : 3U + (window->is_idle || window->size > LONGEST_HOP);
    if (search->packet != window->offset + 1 || search->kind != kind)
        *search = (struct ctfp_search){window->offset + 1, from, kind};

    for (; search->at < end; search->at++) {
        search->at +=
            ctfp_magic_find(&framer->magic, window->bytes + search->at, reach - search->at);
        if (search->at >= end)
            break;
        *at = search->at;
        enum ctfp_answer answer = is_real(framer, window, outer, *at);
        if (answer != CTFP_NO)
            return answer;
    }
    search->at = CTFP_MIN(search->at, end);
    return CTFP_NO;
}

static uint32_t wrong_crc_bits(const uint8_t *packet, size_t size)
{
    return libdeflate_crc32(0, packet, size - CTFP_TRAILER_BYTES) ^
           ctfp_load32(packet + size - CTFP_TRAILER_BYTES, false);
}

bool ctfp_crc_matches(const uint8_t *packet, size_t size)
{
    return !wrong_crc_bits(packet, size);
}

void ctfp_check_packet(struct ctfp_framer *framer, const struct ctfp_window *window,
                       const struct ctfp_header *header)
{
    struct ctfp_checked *checked = &framer->checked;
    size_t size = (size_t)header->packet_bytes;
    *checked = (struct ctfp_checked){.packet = window->offset + 1};
    bool has_crc = framer->decoder.plan->model->has_crc_trailer;
    uint32_t wrong_bits = has_crc ? wrong_crc_bits(window->bytes, size) : 0;
    if (wrong_bits) {
        checked->fault = (struct ctfp_fault){.kind = CTFP_FAULT_CRC, .found = wrong_bits};
    } else if (ctfp_has_schemes(header->stream)) {
        checked->is_proved =
            ctfp_packet_check(&framer->decoder, window->bytes, size) == CTFP_PROVED;
        checked->fault = framer->decoder.fault;
    }
    if (checked->fault.kind == CTFP_FAULT_NONE) {
        framer->locked = 0;
        return;
    }
    framer->wasted_bytes += size;
    framer->locked += ctfp_is_lock(checked->fault.kind);
}

/* It leaves out the last bytes: the CRC of anything followed by its own CRC is a constant. */
uint64_t ctfp_fingerprint(const uint8_t *packet, size_t size, const uint8_t *last_four)
{
    size_t body = size - CTFP_MIN(size, (size_t)CTFP_TRAILER_BYTES);
    uint64_t start = libdeflate_crc32(0, packet, CTFP_MIN(body, (size_t)CTFP_FINGERPRINT_BYTES));
    return start << 32 | (body ? ctfp_load32(last_four, false) : 0);
}

bool ctfp_comes_out_right(struct ctfp_framer *framer, const uint8_t *packet, size_t size)
{
    struct ctfp_decoder *decoder = &framer->decoder;
    struct ctfp_header header;
    if (!ctfp_decode_header(decoder, packet, size, &header))
        return false;
    ctfp_decode_begin(decoder, &header, size, CTFP_NO_TIME_BEFORE, true);
    struct ctfp_buffer plain = {0};
    if (!ctfp_is_wrapped(&header) || ctfp_packet_unwrap(decoder, &header, size, &plain))
        ctfp_decode_ahead(decoder);
    ctfp_buffer_free(&plain);
    return decoder->fault.kind == CTFP_FAULT_NONE;
}
