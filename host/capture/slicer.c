#include "capture/slicer.h"

enum {
    MOST_PADDING = 4, /* the rest of a word, and the byte with which the link flushes */
};

enum verdict {
    BAD,
    INCOMPLETE,
    GOOD
};

size_t ctfp_find_magic(const uint8_t *bytes, size_t at, size_t size)
{
    for (const uint8_t *found;
         at < size && (found = memchr(bytes + at, *ctfp_magic_bytes, size - at)); at++) {
        at = (size_t)(found - bytes);
        if (memcmp(found, ctfp_magic_bytes, CTFP_MIN(size - at, (size_t)CTFP_MAGIC_BYTES)) == 0)
            return at;
    }
    return size;
}

static enum verdict judge(const struct ctfp_buffer *input, size_t at)
{
    size_t left = input->size - at;
    if (left < CTFP_SIZES_END)
        return INCOMPLETE;
    size_t size = ctfp_packet_size(input->data + at);
    if (size > left)
        return INCOMPLETE;
    return size && ctfp_packet_is_intact(input->data + at, size) ? GOOD : BAD;
}

static bool has_good_packet(const struct ctfp_buffer *input, size_t at)
{
    for (; (at = ctfp_find_magic(input->data, at, input->size)) < input->size; at++)
        if (judge(input, at) == GOOD)
            return true;
    return false;
}

/*
 * A packet that was cut short claims what follows it. If little does, waiting for the rest would
 * hold up replies and rare events, so in a pause a good packet within it shows it to be bad.
 */
static bool is_worth_waiting(const struct ctfp_buffer *input, size_t at, enum ctfp_outlook outlook)
{
    return outlook == CTFP_MORE_SOON || (outlook == CTFP_PAUSED && !has_good_packet(input, at + 1));
}

static void skip_padding(struct ctfp_slicer *slicer)
{
    const struct ctfp_buffer *input = &slicer->input;
    for (; slicer->padding < MOST_PADDING && slicer->taken < input->size &&
           input->data[slicer->taken] == 0;
         slicer->padding++)
        slicer->taken++;
}

bool ctfp_slice(struct ctfp_slicer *slicer, enum ctfp_outlook outlook, struct ctfp_piece *piece)
{
    struct ctfp_buffer *input = &slicer->input;
    if (slicer->skips_padding)
        skip_padding(slicer);
    enum verdict verdict = BAD;
    size_t at = slicer->taken;
    for (; (at = ctfp_find_magic(input->data, at, input->size)) < input->size; at++) {
        verdict = judge(input, at);
        if (verdict == GOOD || (verdict == INCOMPLETE && is_worth_waiting(input, at, outlook)))
            break;
    }
    if (at == slicer->taken && verdict != GOOD) {
        ctfp_buffer_drop_front(input, slicer->taken);
        slicer->taken = 0;
        return false;
    }
    *piece = (struct ctfp_piece){
        .kind = CTFP_PIECE_JUNK, .bytes = input->data + slicer->taken, .size = at - slicer->taken};
    if (piece->size == 0) {
        piece->kind = ctfp_packet_is_reply(piece->bytes) ? CTFP_PIECE_REPLY : CTFP_PIECE_PACKET;
        piece->size = ctfp_packet_size(piece->bytes);
    }
    slicer->taken += piece->size;
    slicer->padding = piece->kind == CTFP_PIECE_JUNK ? MOST_PADDING : 0;
    return true;
}
