#include "trace/evidence.h"

#include <libdeflate.h>

#include "base/limits.h"

enum {
    CRC_BYTES = 4,
    CONVINCING_HOPS = 2,
    LONGEST_HOP = 1 << 20, /* past the outer packet; waiting for more would cost memory */
};

enum ctfp_answer ctfp_read_head_at(struct ctfp_framer *framer, const struct ctfp_window *window,
                                   size_t at, struct ctfp_head *head)
{
    const uint8_t *bytes = window->bytes + at;
    size_t size = window->size - at;
    if (framer->magic.exists &&
        memcmp(bytes, framer->magic.bytes, CTFP_MIN(size, sizeof framer->magic.bytes)) != 0) {
        *head = (struct ctfp_head){0};
        framer->decoder.fault = (struct ctfp_fault){.kind = CTFP_FAULT_MAGIC};
        return CTFP_NO;
    }
    if (ctfp_decode_head(&framer->decoder, bytes, size, head))
        return CTFP_YES;
    bool is_short =
        framer->decoder.fault.kind == CTFP_FAULT_OVERRUN && size < CTFP_MAX_HEADER_BYTES;
    return is_short ? CTFP_NOT_YET : CTFP_NO;
}

bool ctfp_look_after(struct ctfp_framer *framer, const struct ctfp_window *window, size_t size,
                     struct ctfp_follower *follower)
{
    enum ctfp_answer answer = ctfp_read_head_at(framer, window, size, &follower->head);
    follower->is_header = answer == CTFP_YES;
    follower->is_end = answer == CTFP_NOT_YET && window->is_last;
    follower->is_noise = answer == CTFP_NO;
    return answer != CTFP_NOT_YET || window->is_last || window->is_idle;
}

/* Whether the packet at `at` leads on to others, as one that is only data in a payload does not. */
static enum ctfp_answer starts_chain(struct ctfp_framer *framer, const struct ctfp_window *window,
                                     size_t at, struct ctfp_head head, uint64_t outer_size)
{
    for (unsigned hops = 0; hops < CONVINCING_HOPS; hops++) {
        if (head.packet_bytes > outer_size + LONGEST_HOP)
            return CTFP_NO;
        if (head.packet_bytes > window->size - at)
            return !window->is_last ? CTFP_NOT_YET : hops ? CTFP_YES : CTFP_NO;
        at += (size_t)head.packet_bytes;
        enum ctfp_answer answer = ctfp_read_head_at(framer, window, at, &head);
        if (answer == CTFP_NOT_YET)
            return window->is_last ? CTFP_YES : CTFP_NOT_YET;
        if (answer == CTFP_NO || at >= outer_size)
            return answer;
    }
    return CTFP_YES;
}

static bool is_successor(struct ctfp_framer *framer, const struct ctfp_head *outer,
                         const struct ctfp_head *inner)
{
    /* The outer header may itself be what is damaged. */
    const struct ctfp_head *last = ctfp_history_last(&framer->history, ctfp_key_of(inner));
    return ctfp_follows_soon(outer, inner) || (last && ctfp_follows_soon(last, inner));
}

static enum ctfp_answer is_real(struct ctfp_framer *framer, const struct ctfp_window *window,
                                const struct ctfp_head *outer, size_t at)
{
    const struct ctfp_model *model = framer->decoder.plan->model;
    bool is_whole = outer->packet_bytes <= window->size || window->is_last;
    struct ctfp_head inner;
    enum ctfp_answer answer = ctfp_read_head_at(framer, window, at, &inner);
    if (answer == CTFP_NOT_YET && window->is_last) {
        /* The input ends in what may be a header. Believe it if it reaches past the outer one. */
        bool has_magic = window->size - at >= sizeof framer->magic.bytes;
        return has_magic && window->size > outer->packet_bytes ? CTFP_YES : CTFP_NO;
    }
    if (answer != CTFP_YES)
        return answer;
    if (is_successor(framer, outer, &inner))
        return CTFP_YES;
    if (!is_whole)
        return CTFP_NO;

    /* A last packet that ends where the input does is believed over what its last field holds. */
    if (!model->has_crc_trailer && window->is_last && outer->packet_bytes == window->size &&
        (uint64_t)at * 8 < outer->content_bits)
        return CTFP_NO;

    /* No payload can hold a packet that ends after its own. */
    bool is_strong = model->roles[CTFP_ROLE_UUID] || !inner.stream->roles[CTFP_ROLE_SEQUENCE];
    if (is_strong && inner.packet_bytes > outer->packet_bytes - at)
        return CTFP_YES;
    return starts_chain(framer, window, at, inner, outer->packet_bytes);
}

enum ctfp_answer ctfp_find_inner(struct ctfp_framer *framer, const struct ctfp_window *window,
                                 const struct ctfp_head *outer, size_t *at)
{
    if (!framer->magic.exists)
        return CTFP_NO;
    bool is_whole = outer->packet_bytes <= window->size || window->is_last;
    size_t end = (size_t)CTFP_MIN(outer->packet_bytes, (uint64_t)window->size);
    size_t reach = CTFP_MIN(end + sizeof framer->magic.bytes, window->size);

    /* Go on from where the last look at this packet stopped, if it was a look of the same kind. */
    struct ctfp_search *search = &framer->search;
    if (search->packet != window->offset + 1 || search->was_whole != is_whole)
        *search = (struct ctfp_search){window->offset + 1, 1, is_whole};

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

bool ctfp_crc_matches(const uint8_t *packet, size_t size)
{
    return libdeflate_crc32(0, packet, size - CRC_BYTES) ==
           ctfp_load32(packet + size - CRC_BYTES, false);
}

/* It leaves out the last bytes: the CRC of anything followed by its own CRC is a constant. */
uint64_t ctfp_fingerprint(const uint8_t *packet, size_t size, const uint8_t *last_four)
{
    size_t body = size - CTFP_MIN(size, (size_t)CRC_BYTES);
    uint64_t start = libdeflate_crc32(0, packet, CTFP_MIN(body, (size_t)CTFP_FINGERPRINT_BYTES));
    return start << 32 | (body ? ctfp_load32(last_four, false) : 0);
}

bool ctfp_comes_out_right(struct ctfp_framer *framer, const uint8_t *packet, size_t size)
{
    struct ctfp_decoder *decoder = &framer->decoder;
    struct ctfp_head head;
    if (!ctfp_decode_head(decoder, packet, size, &head))
        return false;
    ctfp_decode_begin(decoder, &head, size, (struct ctfp_time_before){0, UINT64_MAX}, true);
    ctfp_decode_ahead(decoder);
    return decoder->fault.kind == CTFP_FAULT_NONE;
}
